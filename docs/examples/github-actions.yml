# Gates pull requests in a repository whose CMake project builds a Fairshot plug-in. Save it in .github/workflows, set
# the repository variable FAIRSHOT_DEB_URL to where you keep Fairshot's .deb, and change the paths under `env`.
name: fairness
on: pull_request

permissions:
  contents: read

jobs:
  fairness:
    runs-on: ubuntu-latest
    container: debian:12
    env:
      FAIRSHOT_DEB_URL: ${{ vars.FAIRSHOT_DEB_URL }}
      PLUGIN: build/libmy_game.so
      SUITE: scenarios/gate
      # Without this file, the base commit is built and played, and its results are the baseline.
      BASELINE: baselines/gate.json
    steps:
      - name: Install Fairshot, and what your game needs
        run: |
          deb=$(mktemp -d)/fairshot.deb
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates cmake curl g++ git ninja-build
          curl -fsSL -o "$deb" "${FAIRSHOT_DEB_URL:?set it to the address of the Fairshot package}"
          apt-get install -y --no-install-recommends "$deb"
      - uses: actions/checkout@v4
      - name: Build the plug-in
        run: |
          cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release
          cmake --build build
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base-commit
      - name: Play the base commit, if no baseline is committed
        run: |
          if [ ! -e "$BASELINE" ]; then
            cd base-commit
            cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release
            cmake --build build
            # Status 1 is a limit that the base fails, which this change may be here to mend.
            fairshot run "$SUITE" --plugin "$PLUGIN" --out results || [ $? -eq 1 ]
          fi
      - name: Play the suite, and compare it with the baseline
        run: |
          [ -e "$BASELINE" ] || BASELINE=base-commit/results
          # A failed limit fails the job too, once the gate has reported.
          played=0
          fairshot run "$SUITE" --plugin "$PLUGIN" --out results || played=$?
          fairshot gate "$BASELINE" results --out results
          [ "$played" -eq 0 ]
      - name: Show the verdict
        if: always()
        run: if [ -e results/gate.md ]; then cat results/gate.md >>"$GITHUB_STEP_SUMMARY"; fi
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: fairness
          path: results
