# Two ways to gate merge requests. Keep the job that suits you. Both assume that `./run` builds your Fairshot, with your
# netcode and games, and that the suite is in scenarios/gate.
.fairness:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  artifacts:
    when: always
    paths: [results]
    reports:
      junit: results/gate.xml

committed-baseline:
  extends: .fairness
  script:
    # Status 1 is a scenario's own limit, which is not this job's question.
    - ./run run scenarios/gate --out results || test $? -eq 1
    - ./run gate reports/baselines/gate.json results --out results

base-and-head:
  extends: .fairness
  variables:
    GIT_DEPTH: 0
  script:
    - apt-get update && apt-get install -y git
    - mkdir /tmp/base && git archive "$CI_MERGE_REQUEST_DIFF_BASE_SHA" | tar -x -C /tmp/base
    - (cd /tmp/base && ./run run scenarios/gate --out "$CI_PROJECT_DIR/results/base") || test $? -eq 1
    - ./run run scenarios/gate --out results/head || test $? -eq 1
    - ./run gate results/base results/head --out results
