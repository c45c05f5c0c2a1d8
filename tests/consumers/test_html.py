# SPDX-License-Identifier: GPL-2.0-only
"""report.html in headless Chromium."""
import json

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

from fixture import FAILING, PASSING, STAND_INS, ConsumerTest


class Report(ConsumerTest):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        for flag in "--headless=new", "--no-sandbox", "--disable-dev-shm-usage", "--disable-background-networking":
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"performance": "ALL"})
        cls.browser = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def open(self, width=1200, scheme="light"):
        """Loads the report, which must ask for nothing but itself."""
        page = (self.folder / "out/report.html").as_uri()
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                     dict(width=width, height=2000, deviceScaleFactor=1, mobile=False))
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia",
                                     {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
        self.browser.get("about:blank")
        self.browser.get_log("performance")
        self.browser.get(page)
        events = [json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance")]
        asked = {event["params"]["request"]["url"] for event in events
                 if event["method"] == "Network.requestWillBeSent"}
        self.assertEqual(asked - {"data:,"}, {page})

    def find(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return [element.get_attribute("textContent").strip() for element in self.find(selector)]

    def is_seen(self, element):
        """Selenium's own test does not know that a closed <details> hides what it holds."""
        return self.browser.execute_script("return arguments[0].checkVisibility()", element)

    def test_failures_lead_and_green_topics_are_folded_away(self):
        self.run_mixed()
        self.open()
        self.assertEqual(self.texts("#totals .chip"), ["1 skip", "1 pass", "1 fail", "1 xfail"])
        self.assertRegex(" ".join(self.texts("h2")), "^Failures of .* Known defects Topics ")
        self.assertEqual(self.texts("#red-topics summary b"), [FAILING.split(".")[0]])
        green = self.find("#green-topics summary")[0]
        self.assertFalse(self.is_seen(green))
        self.find("#folded > summary")[0].click()
        self.assertTrue(self.is_seen(green))

    def test_a_defect_is_a_row_that_opens_to_right_and_wrong(self):
        defect, example = "graph-function-skips-call", "text.sim-pt.graph-function-twice"
        self.call("perfvet", "run", example, "--out", "had")
        results = json.loads((self.folder / "had/results.json").read_text())
        results["cases"] = [dict(name=example, source="sim-pt", verdict="pass")]
        (self.folder / "lacked").mkdir()
        (self.folder / "lacked/results.json").write_text(json.dumps(results))
        for runs, states in (("had", "lacked"), ["present", "fixed"]), (("lacked", "had"), ["absent", "new"]):
            self.call("perfvet", "report", *runs, "--out", "out")
            self.open()
            self.assertEqual(self.texts(f"#{defect} summary .chip"), states)
        right, wrong = self.find(f"#{defect} .trees mark")
        self.assertFalse(self.is_seen(right))
        self.find(f"#{defect} summary")[0].click()
        self.assertEqual((right.text.split(), wrong.text), (["call", "f1"], "(nothing)"))

    def test_a_failure_has_its_trees_side_by_side(self):
        self.run_mixed()
        self.open()
        self.find("#red-topics summary")[0].click()
        self.find("#red-topics a.fail")[0].click()
        expected, actual = (tree.rect for tree in self.find("section:target .trees pre"))
        self.assertEqual(expected["y"], actual["y"])
        self.assertLess(expected["x"] + expected["width"], actual["x"])
        self.assertEqual(self.texts("section mark"), ["call    main+0x1 -> outer", "call    main+0x1 -> other"])
        self.assertIn("\n    call    outer+0x8 -> middle\n      call    middle", self.texts(".trees pre")[0])
        self.assertRegex(self.texts("section code")[0], f"^perfvet run {FAILING} --perf ")

    def test_the_plot_has_ratios_samples_and_switches(self):
        self.env["MISPRINT"] = "5d"
        self.call("perfvet", "run", "--perf", STAND_INS / "misprint", PASSING, status=1)
        self.open()
        self.assertEqual(self.texts("svg circle"), ["cbr 24", "cbr 32", "cbr 12"])
        (bar,), (line,) = self.find("svg rect"), self.find("svg path")
        first, second, third = (dot.rect for dot in self.find("svg circle"))
        self.assertTrue(first["x"] < second["x"] < third["x"] < bar.rect["x"] + bar.rect["width"])
        self.assertTrue(bar.rect["y"] < second["y"] < first["y"] < third["y"])
        self.assertAlmostEqual(line.rect["height"], third["y"] - second["y"], delta=3)
        self.assertEqual(len(self.find("svg line")), 1)

    def test_runs_are_columns(self):
        self.call("perfvet", "run", FAILING, PASSING, "--label", "stock", "--out", "a")
        self.run_mixed("--label", "patched", "--out", "b")
        self.call("perfvet", "report", "a", "b", "--out", "out", status=1)
        self.open()
        self.assertEqual(self.texts("#runs tr:first-child th"), ["", "1 · stock", "2 · patched"])
        self.assertEqual(self.texts("#red-topics details > div:first-of-type > *"), [FAILING, "pass", "fail"])

    def test_perfs_words_stay_text(self):
        self.run_garbled()
        self.open()
        self.assertEqual(self.find("img, script, i"), [])
        self.assertIn("<img src=x><script>", self.texts("section pre")[0])

    def test_it_follows_the_colour_scheme_and_fits_a_phone(self):
        self.run_mixed()
        for scheme, colour in ("light", "rgba(255, 255, 255, 1)"), ("dark", "rgba(18, 22, 27, 1)"):
            self.open(380, scheme)
            self.assertEqual(self.find("body")[0].value_of_css_property("background-color"), colour)
            self.assertLessEqual(self.find("html")[0].get_property("scrollWidth"), 380)
