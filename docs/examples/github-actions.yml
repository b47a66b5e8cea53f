# Two ways to gate pull requests. Keep the job that suits you. Both assume that `./run` builds your Fairshot, with your
# netcode and games, and that the suite is in scenarios/gate.
name: fairness
on: pull_request

permissions:
  contents: read

jobs:
  committed-baseline:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - name: Play the suite
        # Status 1 is a scenario's own limit, which is not this job's question.
        run: ./run run scenarios/gate --out results || test $? -eq 1
      - name: Compare with the baseline
        run: ./run gate reports/baselines/gate.json results --out results
      - if: always()
        run: cat results/gate.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: fairness
          path: results

  base-and-head:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
        with:
          path: head
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
      - name: Play each commit's suite with its own build
        run: |
          for side in base head; do
            (cd $side && ./run run scenarios/gate --out ../results/$side) || test $? -eq 1
          done
      - name: Compare them
        run: head/run gate results/base results/head --out results
      - if: always()
        run: cat results/gate.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: fairness-base-and-head
          path: results
