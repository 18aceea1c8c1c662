# Save as .github/workflows/launchlint.yml. OWNER is where you got launchlint from.
name: launchlint
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  launchlint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: OWNER/launchlint@main
        with:
          configure: cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
