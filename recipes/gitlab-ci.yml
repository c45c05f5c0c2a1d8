# SPDX-License-Identifier: GPL-2.0-only
# For a Linux tree: builds its perf, tests that in four shards, and joins them.
variables:
  PERFVET_GIT: https://git.example.org/perfvet.git # yours
  PERFVET_ARGS: --full

stages: [build, test, report]

default:
  image: debian:12
  before_script:
    - apt-get update
    - apt-get install -y git make flex bison python3 libdw-dev libtraceevent-dev
    - git clone --depth 1 "$PERFVET_GIT" /tmp/perfvet
    - make -C /tmp/perfvet -j"$(nproc)" deps install

perf:
  stage: build
  script:
    - make -C tools/perf -j"$(nproc)" CORESIGHT=1 WERROR=0
  artifacts:
    paths: [tools/perf/perf]

shard:
  stage: test
  parallel: 4
  script:
    - perfvet run --perf tools/perf/perf --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "shard-$CI_NODE_INDEX" $PERFVET_ARGS
  allow_failure: true # The report decides.
  artifacts:
    when: always
    paths: [shard-*]

report:
  stage: report
  script:
    - perfvet report shard-* --require sim-pt --out report
  artifacts:
    when: always
    paths: [report]
    reports:
      junit: report/junit.xml
