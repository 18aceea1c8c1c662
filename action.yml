name: launchlint
description: Checks what crosses from host to device at CUDA kernel launches
branding:
  icon: cpu
  color: green

inputs:
  configure:
    description: >-
      A shell command that writes the compile database. It runs with nvcc on PATH. Leave it out if
      an earlier step has made the database.
    default: ''
  build-dir:
    description: The folder of compile_commands.json.
    default: build
  diff:
    description: >-
      Report only what is new since the merge base with this revision. 'auto' means the target
      branch in a pull request and the whole project otherwise; 'none' means the whole project.
    default: auto
  baseline:
    description: A baseline file. By default launchlint-baseline.json, if the project has one.
    default: ''
  sarif-file:
    description: Also write the findings to this file, as SARIF.
    default: ''
  shard:
    description: Analyse only part I/N, and write launchlint-shard-I.json for a later merge.
    default: ''
  merge:
    description: A folder of shard files to merge and report, in place of analysing.
    default: ''
  args:
    description: Further options for launchlint, separated by white space.
    default: ''

outputs:
  status:
    description: 0 clean, 1 findings, 2 something could not be analysed.
    value: ${{ steps.lint.outputs.status || '2' }}

runs:
  using: composite
  steps:
    # There is no key, and so nothing to install, where launchlint is on PATH.
    - id: find
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github-action" key'
    - id: restore
      if: steps.find.outputs.key != ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/launchlint
        key: ${{ steps.find.outputs.key }}
    # This also fetches the release, since what else is needed depends on whether there is one.
    - id: conda
      if: steps.find.outputs.key != ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github-action" conda'
      # A composite action's steps learn their repository only from the context.
      env:
        LAUNCHLINT_ACTION_REPOSITORY: ${{ github.action_repository }}
    - if: steps.conda.outputs.lacking == 'true'
      uses: mamba-org/setup-micromamba@d7c9bd84e824b79d2af72a2d4196c7f4300d3476 # v3.0.0
      with:
        init-shell: none
        post-cleanup: none
    - id: install
      if: steps.find.outputs.key != ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github-action" install'
      env:
        LAUNCHLINT_ACTION_REPOSITORY: ${{ github.action_repository }}
    # Saved here, since actions/cache saves only at the end of a job that passed.
    - if: steps.find.outputs.key != '' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/launchlint
        key: ${{ steps.find.outputs.key }}
    # Inputs travel in the environment, since text put into a script would run as code.
    - id: lint
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github-action" lint'
      env:
        INPUT_CONFIGURE: ${{ inputs.configure }}
        INPUT_BUILD_DIR: ${{ inputs.build-dir }}
        INPUT_DIFF: ${{ inputs.diff }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_MERGE: ${{ inputs.merge }}
        INPUT_ARGS: ${{ inputs.args }}
