# SPDX-License-Identifier: GPL-2.0-only
"""Each format, read by the program that it is meant for."""
import json
import sys

import jsonschema
from junitparser import Error, Failure, JUnitXml, Skipped

from fixture import DEFECTIVE, FAILING, PASSING, ROOT, SKIPPED, TOOLS, ConsumerTest, lava_results

TAP = "--format", "tap"
LAVA = "--format", "lava"


class Tap(ConsumerTest):
    def assert_read_as(self, tap, status, by_prove, by_kunit):
        self.write("saved", tap)
        self.assertIn(by_prove, self.call("prove", "--norc", "-e", "cat", "saved", status=status))
        self.assertIn(by_kunit, self.call(sys.executable, TOOLS / "tools/testing/kunit/kunit.py", "parse",
                                          input=tap, status=status))

    def test_verdicts(self):
        self.assert_read_as(self.run_mixed(*TAP), 1, "Tests: 4 Failed: 1",
                            "Ran 4 tests: passed: 2, failed: 1, skipped: 1")

    def test_a_failure_of_the_baseline_is_green(self):
        self.run_mixed()
        self.assert_read_as(self.run_mixed(*TAP, "--baseline", "out", status=0), 0, "Tests=4",
                            "Ran 4 tests: passed: 3, skipped: 1")

    def test_perf_cannot_forge_a_result(self):
        self.assert_read_as(self.run_garbled(*TAP), 1, "Tests: 1 Failed: 1", "Ran 1 tests: failed: 1")

    def test_a_missing_shard_is_red(self):
        self.assert_read_as(self.report_half(*TAP), 1, "Tests: 2 Failed: 1", "passed: 1, failed: 1")


class Junit(ConsumerTest):
    def read(self):
        self.call("xmllint", "--noout", "out/junit.xml")
        suites = JUnitXml.fromfile(str(self.folder / "out/junit.xml"))
        for suite in suites:
            stated = suite.tests, suite.failures, suite.errors, suite.skipped
            suite.update_statistics()
            self.assertEqual(stated, (suite.tests, suite.failures, suite.errors, suite.skipped))
        return {case.name: case.result for suite in suites for case in suite}

    def kinds(self):
        return {name: [type(part) for part in parts] for name, parts in self.read().items()}

    def test_verdicts(self):
        self.run_mixed()
        self.assertEqual(self.kinds(), {FAILING: [Failure], PASSING: [], DEFECTIVE: [], SKIPPED: [Skipped]})
        self.assertIn(f"again: perfvet run {FAILING}", self.read()[FAILING][0].text)

    def test_a_failure_of_the_baseline_is_green(self):
        self.run_mixed()
        self.run_mixed("--baseline", "out", status=0)
        self.assertEqual(self.kinds()[FAILING], [])

    def test_perfs_words_stay_text(self):
        self.run_garbled()
        self.assertIn('</script>]]>&amp;"\\x1b[31m', self.read()[FAILING][0].text)

    def test_a_missing_shard_is_red(self):
        self.report_half()
        self.assertEqual(self.kinds(), {PASSING: [], "perfvet.run.complete": [Error]})


class Lava(ConsumerTest):
    def test_verdicts(self):
        self.assertEqual(lava_results(self.run_mixed(*LAVA)),
                         {FAILING: "fail", PASSING: "pass", DEFECTIVE: "pass", SKIPPED: "skip"})

    def test_perf_cannot_forge_a_result(self):
        self.assertEqual(lava_results(self.run_garbled(*LAVA)), {FAILING: "fail"})

    def test_a_missing_shard_is_red(self):
        self.assertEqual(lava_results(self.report_half(*LAVA)), {PASSING: "pass", "perfvet.run.complete": "fail"})


class Schema(ConsumerTest):
    def validate(self, results):
        """The schema allows members that it does not name. Here none may go undocumented."""
        schema = json.loads((ROOT / "docs/results.schema.json").read_text(), object_hook=lambda part: (
            dict(part, additionalProperties=False) if "properties" in part else part))
        jsonschema.validate(results, schema)

    def test_all_that_a_run_writes_is_documented(self):
        self.run_mixed()
        self.run_mixed("--baseline", "out", "--repeat", "2", "--shard", "1/1", "--label", "x", "--wrap", "env",
                       status=0)
        self.validate(self.results())
        self.report_half()
        self.validate(self.results())

    def test_early_results_fit_and_spoilt_ones_do_not(self):
        results = json.loads((ROOT / "tests/samples/early-results.json").read_text())
        self.validate(results)
        results["cases"][0]["verdict"] = "fine"
        self.assertRaises(jsonschema.ValidationError, self.validate, results)
