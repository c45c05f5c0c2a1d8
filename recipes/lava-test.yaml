# SPDX-License-Identifier: GPL-2.0-only
# For a root file system that has perf and perfvet. Each case becomes a result of LAVA's, and so
# does the exit status, which a run of nothing or a missing source would otherwise hide.
metadata:
  format: Lava-Test Test Definition 1.0
  name: perfvet
  description: Checks that perf records and decodes correctly.

params:
  PERFVET_ARGS: --require live

run:
  steps:
    - export TERM=dumb # no colours and no progress line on the console
    - lava-test-case perfvet.run.green --shell perfvet run --format lava "$PERFVET_ARGS"
