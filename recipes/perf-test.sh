#!/bin/sh
# perfvet: exact samples, branches and CBR events
# SPDX-License-Identifier: GPL-2.0-only
#
# Copy this to tools/perf/tests/shell/perfvet.sh. `perf test` takes its description from line 2,
# and puts the perf under test first in PATH. $PERFVET_ARGS adds options and patterns.
set -f
SKIP=2

command -v perfvet >/dev/null || exit $SKIP
out=$(mktemp -d) || exit 1
# shellcheck disable=SC2086
perfvet run --out "$out" $PERFVET_ARGS
case $? in
0) status=0 ;;
4) status=$SKIP ;;
*) exit 1 ;; # The failures' files stay.
esac
rm -r "$out"
exit $status
