# Add to .gitlab-ci.yml, and set the CI variable LAUNCHLINT_REPOSITORY to launchlint's git URL.
# Set LAUNCHLINT_REF to the tag of a release, which is then downloaded and not built.
# On an image that has launchlint and nvcc already, leave out image, cache and before_script.
launchlint:
  image: condaforge/miniforge3
  variables:
    GIT_DEPTH: "0"
  cache:
    key: launchlint
    paths: [.launchlint-install]
    when: always
  before_script:
    - git clone --depth 1 ${LAUNCHLINT_REF:+--branch "$LAUNCHLINT_REF"}
      "$LAUNCHLINT_REPOSITORY" /tmp/launchlint
    - variables=$(/tmp/launchlint/integrations/install .launchlint-install)
    - eval "$variables"
  script:
    - cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    - test ! -f launchlint-baseline.json || baseline=--baseline=launchlint-baseline.json
    - launchlint -p build --report=gitlab:gl-code-quality-report.json ${baseline:-}
      ${CI_MERGE_REQUEST_DIFF_BASE_SHA:+--diff=$CI_MERGE_REQUEST_DIFF_BASE_SHA}
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
