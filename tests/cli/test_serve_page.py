"""The query page, in a browser."""

from urllib.parse import urlencode

from browser import chromium, errors, select, wait_for
from serving import FLOOD, sparql
from test_serve import ServerCase

TITLE = "=1+1 </textarea><script>window.hacked=1</script>"


def texts(driver, css):
    return [element.text for element in select(driver, css)]


class QueryPage(ServerCase):
    def enter(self, driver, query):
        driver.execute_script("document.querySelector('.CodeMirror').CodeMirror.setValue(arguments[0])", query)
        select(driver, ".query-run button")[0].click()

    def test_in_a_browser(self):
        server = self.serve()
        with chromium() as driver:
            driver.get(server.url + "sparql")
            self.assertIn("SELECT", texts(driver, ".cm-keyword"))

            hostile = f'SELECT ?w ?t (<javascript:x> AS ?j) {{ ?w schema:name ?t FILTER(?t = "{TITLE}") }}'
            self.enter(driver, hostile)
            self.assertEqual(wait_for(driver, lambda: texts(driver, "#results td"))[1:], [TITLE, "javascript:x"])
            self.assertEqual(select(driver, "#query-text")[0].get_attribute("value"), hostile)
            self.assertIsNone(driver.execute_script("return window.hacked"))

            driver.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(self.folder)})
            select(driver, "button[value=csv]")[0].click()
            download = self.folder / "results.csv"
            wait_for(driver, lambda: download.exists() and download.read_text())
            self.assertIn(f",'{TITLE},", download.read_text())

            (link,) = select(driver, "#results td a")
            link.click()
            wait_for(driver, lambda: texts(driver, "h1") == [TITLE])

            driver.get(server.url + "sparql")
            self.enter(driver, "ASK {} #" + "long " * 2000)
            wait_for(driver, lambda: texts(driver, "#results h2") == ["Yes"])
            self.assertNotIn("?", driver.current_url)
            self.assertEqual(errors(driver), [])

            self.enter(driver, "SELECT {")
            self.assertIn("query:1:", wait_for(driver, lambda: texts(driver, ".query-error"))[0])

            driver.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
            driver.get(server.url + "sparql")
            self.assertEqual(select(driver, ".CodeMirror"), [])
            select(driver, "a[href='?name=coauthors']")[0].click()
            wait_for(driver, lambda: select(driver, "input[name='$author']"))[0].send_keys("Ada Lovelace\n")
            self.assertEqual(wait_for(driver, lambda: texts(driver, "#results td"))[:2], ["Charles Babbage", "1"])

    def test_long_answers_are_cut(self):
        server = self.serve()
        for query, words in [
            (FLOOD, "The first 1000 rows"),
            (FLOOD + " LIMIT 1000", ">1000 rows"),
            (FLOOD.replace("SELECT *", "CONSTRUCT { [] ?b ?c }"), "The first 1000 triples"),
        ]:
            page = server.ask(sparql(query), Accept="text/html")
            self.assertEqual((page.status, page.text.count("<tr><td")), (200, 1000))
            self.assertIn(words, page.text)

    def test_parameters_stay_text(self):
        query = urlencode({"query": "# -p x=X: <b>\nSELECT (?x AS ?y) {}", "$x": '"><i>'})
        page = self.serve().ask("/sparql?" + query, Accept="text/html").text
        self.assertIn('<span>&lt;b&gt;</span> <input type="text" name="$x" value="&quot;&gt;&lt;i&gt;">', page)
        self.assertIn("<td>&quot;&gt;&lt;i&gt;</td>", page)
