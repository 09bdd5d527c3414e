"""A published site in Chromium, under a sub-path and a strict content security policy."""

import contextlib
import json
import tempfile
import unittest
from pathlib import Path

import browser
from browser import select, wait_for
from sites import publish, works

HOSTILE = "</title></script><img src=x onerror=alert(1)> \"' {{root}} <!-- & <script>alert(2)</script>"
HOSTILE_RDF = f"""@prefix s: <https://schema.org/> .
[] a s:ScholarlyArticle; s:name {json.dumps(HOSTILE)}; s:abstract {json.dumps(HOSTILE)};
   s:url <javascript:alert(3)>; s:datePublished "2024";
   s:author [ a s:Organization; s:name {json.dumps(HOSTILE)} ] ."""


def work(title, given, family, year):
    author = [{"given": given, "family": family}]
    return {"id": title, "type": "report", "title": title, "author": author, "issued": {"date-parts": [[year]]}}


class Browser(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        stack = contextlib.ExitStack()
        cls.addClassCleanup(stack.close)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        records = [work(f"Filler {i}", "Ada", "Lovelace", 1900 + i) for i in range(120)]
        records += [work("Über Größen", "Łucja", "Żółć", 2020), work("W" * 200, "Max", "Mu", 2021)]
        (folder / "hostile.ttl").write_text(HOSTILE_RDF)
        cls.site = folder / "~lab/papers"
        cls.site.parent.mkdir()
        publish(cls.site, "-", folder / "hostile.ttl", stdin=json.dumps(records))
        cls.works = works(cls.site)
        cls.driver = stack.enter_context(browser.chromium())
        cls.url = stack.enter_context(browser.static_host(folder)) + "~lab/papers/"

    def tearDown(self):
        self.assertEqual(browser.errors(self.driver), [])

    def texts(self, css):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.driver.execute_script(script, css)

    def search(self, words, status, start=""):
        self.driver.get(self.url + start)
        select(self.driver, "#q")[0].send_keys(words)
        wait_for(self.driver, lambda: self.driver.current_url.count("%20") == words.count(" "))
        wait_for(self.driver, lambda: self.texts("#search-status") == [status])
        return self.texts("#search-results .entry-title")

    def test_search_ignores_accents_and_leads_to_the_page(self):
        self.assertEqual(self.search("lucja zolc", "2 results"), ["Łucja Żółć", "Über Größen"])
        self.assertEqual(self.search("GROSSEN 2020", "1 result", "people/"), ["Über Größen"])
        self.assertFalse(select(self.driver, "#listing")[0].is_displayed())
        select(self.driver, "#search-results a")[0].click()
        wait_for(self.driver, lambda: self.texts("h1") == ["Über Größen"])
        self.driver.back()
        wait_for(self.driver, lambda: self.texts("#search-status") == ["1 result"])
        self.assertEqual(self.search("filler zolc", "No results"), [])

    def test_many_results_come_in_batches(self):
        self.driver.get(self.url + "?q=filler")
        wait_for(self.driver, lambda: self.texts("#search-status") == ["120 results"])
        for shown in 50, 100:
            self.assertEqual(len(self.texts("#search-results .entry")), shown)
            select(self.driver, "#search-results button")[0].click()
        self.assertEqual(len(set(self.texts("#search-results .entry-title"))), 120)

    def test_a_hostile_title_stays_text(self):
        self.assertEqual(self.search("onerror", "2 results"), [HOSTILE, HOSTILE])
        self.assertEqual(self.texts("img"), [])
        self.driver.get(self.url + self.works[HOSTILE])
        self.assertEqual(self.texts("h1, .abstract, .byline"), [HOSTILE] * 3)
        self.assertEqual(self.driver.title, HOSTILE + " · Publications")
        self.assertEqual(self.texts("img, body script, [href^=javascript]"), [])
        (block,) = self.texts("script:not([src])")
        self.assertEqual(json.loads(block)["name"], HOSTILE)

    def test_bibtex_is_copied(self):
        folder = self.works["Über Größen"]
        self.driver.get(self.url + folder)
        permissions = {"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}
        self.driver.execute_cdp_cmd("Browser.grantPermissions", permissions)
        select(self.driver, "[data-copy]")[0].click()
        wait_for(self.driver, lambda: self.texts("[data-copy]") == ["Copied"])
        copied = self.driver.execute_script("return navigator.clipboard.readText()")
        self.assertEqual(copied.strip(), (self.site / folder / "index.bib").read_text("utf-8").strip())

    def test_nothing_is_wider_than_a_phone(self):
        browser.emulate(self.driver, 320)
        self.addCleanup(browser.emulate, self.driver, 1200)
        person = next(self.site.glob("person/ada-*")).name
        for path in "", "people/", "data/", f"person/{person}/", self.works["W" * 200]:
            self.driver.get(self.url + path)
            excess = "const page = document.documentElement; return page.scrollWidth - page.clientWidth"
            self.assertEqual(self.driver.execute_script(excess), 0, path)
