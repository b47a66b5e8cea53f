# Gates merge requests in a repository whose CMake project builds a Fairshot plug-in. Add it to .gitlab-ci.yml, set the
# CI/CD variable FAIRSHOT_DEB_URL to where you keep Fairshot's .deb, and change the paths under `variables`.
fairness:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    PLUGIN: build/libmy_game.so
    SUITE: scenarios/gate
    # Without this file, the base commit is built and played, and its results are the baseline.
    BASELINE: baselines/gate.json
  before_script:
    # Install Fairshot, and what your game needs.
    - deb=$(mktemp -d)/fairshot.deb
    - apt-get update
    - apt-get install -y --no-install-recommends ca-certificates cmake curl g++ git ninja-build
    - curl -fsSL -o "$deb" "${FAIRSHOT_DEB_URL:?set it to the address of the Fairshot package}"
    - apt-get install -y --no-install-recommends "$deb"
  script:
    - cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release
    - cmake --build build
    - |
      if [ ! -e "$BASELINE" ]; then
        git archive --prefix=base-commit/ "$CI_MERGE_REQUEST_DIFF_BASE_SHA" | tar -x
        cd base-commit
        cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release
        cmake --build build
        # Status 1 is a limit that the base fails, which this change may be here to mend.
        fairshot run "$SUITE" --plugin "$PLUGIN" --out results || [ $? -eq 1 ]
        cd ..
        BASELINE=base-commit/results
      fi
    # A failed limit fails the job too, once the gate has reported.
    - played=0
    - fairshot run "$SUITE" --plugin "$PLUGIN" --out results || played=$?
    - fairshot gate "$BASELINE" results --out results
    - test "$played" -eq 0
  artifacts:
    when: always
    paths: [results]
    reports:
      junit: [results/junit.xml, results/gate.xml]
