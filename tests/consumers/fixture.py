# SPDX-License-Identifier: GPL-2.0-only
"""Runs the perfvet of $BUILD, and the tools that fetch-tools has put there, in a scratch folder."""
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("BUILD", "build")
TOOLS = BUILD / "consumers"
LAVA = TOOLS / "lava/usr/lib/python3/dist-packages"
STAND_INS = ROOT / "tests/stand-ins"

# Their verdicts on a perf that misprints as below.
FAILING = "branch-filter.sim-pt.cr"
PASSING = "cbr.sim-pt.skip-10"
DEFECTIVE = "branch-filter.sim-pt.nesting-scheduled-two-cpus"
SKIPPED = "coresight.sim-etm.last-branch"

sys.path.append(str(LAVA))


def lava_results(log):
    """What LAVA's dispatcher makes of a console log."""
    from lava_dispatcher.actions.test.shell import SignalMatch, TestShellAction, handle_testcase

    action = TestShellAction()
    action._reset_patterns()
    found = [SignalMatch().match(handle_testcase(params.split()))
             for name, params in re.findall(action.patterns["signal"], log) if name == "TESTCASE"]
    return {result["test_case_id"]: result["result"] for result in found}


class ConsumerTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.env = dict(os.environ, HOME=scratch.name, TMPDIR=scratch.name,
                        PATH=f"{BUILD}:{os.environ['PATH']}")

    def call(self, *argv, status=0, input=None):
        """All that the program printed. It must exit with `status`, unless that is None."""
        done = subprocess.run(argv, cwd=self.folder, env=self.env, input=input, text=True, timeout=300,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if status is not None:
            self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755)
        return path

    def results(self, out="out"):
        return json.loads((self.folder / out / "results.json").read_text())

    def run_mixed(self, *options, status=1):
        """A run with one case of each of fail, pass, xfail and skip."""
        self.env.update(MISPRINT="/_start.*main/,+1s/outer/other/",
                        MISREPORT="/libopencsd/d; 1a\\   libopencsd: [ OFF ]")
        perf = self.write("mixed", f'#!/bin/sh\n[ "$1" = version ] && exec "{STAND_INS}/misreport" "$@"\n'
                                   f'exec "{STAND_INS}/misprint" "$@"\n')
        return self.call("perfvet", "run", "--perf", perf, FAILING, PASSING, DEFECTIVE, SKIPPED, *options,
                         status=status)

    def run_garbled(self, *options):
        return self.call("perfvet", "run", "--perf", STAND_INS / "garble", FAILING, *options, status=1)

    def report_half(self, *options):
        """The report of a green run that lacks a shard."""
        self.call("perfvet", "run", "--shard", "1/2", "--out", "half", PASSING)
        return self.call("perfvet", "report", "half", "--out", "out", *options, status=99)
