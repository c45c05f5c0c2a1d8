# SPDX-License-Identifier: GPL-2.0-only
# For a Linux tree: builds its perf, tests that in four shards, and joins them.
name: perfvet
on: [push, pull_request]

env:
  PERFVET_GIT: https://git.example.org/perfvet.git # yours
  PERFVET_ARGS: --full
  SETUP: |
    apt-get update
    apt-get install -y git make flex bison python3 libdw-dev libtraceevent-dev
    git clone --depth 1 "$PERFVET_GIT" /tmp/perfvet
    make -C /tmp/perfvet -j"$(nproc)" deps install

jobs:
  perf:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: sh -ec "$SETUP"
      - uses: actions/checkout@v4
      - run: make -C tools/perf -j"$(nproc)" CORESIGHT=1 WERROR=0
      - uses: actions/upload-artifact@v4
        with: { name: perf, path: tools/perf/perf }

  shard:
    needs: perf
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - run: sh -ec "$SETUP"
      - uses: actions/download-artifact@v4
        with: { name: perf, path: tools/perf }
      - run: chmod +x tools/perf/perf
      - run: |
          # shellcheck disable=SC2086
          perfvet run --perf tools/perf/perf --shard "$SHARD/4" --out "shard-$SHARD" $PERFVET_ARGS
        continue-on-error: true # The report decides.
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}

  report:
    needs: shard
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: sh -ec "$SETUP"
      - uses: actions/download-artifact@v4
        with: { pattern: shard-* }
      - run: perfvet report shard-* --require sim-pt --out report
      - uses: actions/upload-artifact@v4
        if: always()
        with: { name: report, path: report }
