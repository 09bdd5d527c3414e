"""query --endpoint against a server that misbehaves."""

import json
from urllib.parse import parse_qs

from remotes import ANONYMOUS, DROP, HANG, Mock
from support import TestCase, run

SELECT, CONSTRUCT = "SELECT ?s { ?s ?p ?o }", "CONSTRUCT WHERE { ?s ?p ?o }"
ROW = {"s": {"type": "uri", "value": "urn:a"}}
ROWS = json.dumps({"head": {"vars": ["s"]}, "results": {"bindings": [ROW]}})


def query(mock, text, *options, status=0):
    command = "query", "--endpoint", mock.url, "-e", text, *options
    return run(*command, status=status, env=ANONYMOUS, timeout=30)


class Remote(TestCase):
    def test_parameters_are_terms_and_prefixes_are_expanded(self):
        mock = Mock(self, DROP, (200, {}, ROWS))
        result = query(mock, "SELECT ?s { ?s dblp:title ?t }", "-p", 't=" } #', "--graph", "urn:g")
        self.assertEqual(result.stdout, "?s\n<urn:a>\n")
        form = parse_qs(mock.requests[1].body)
        self.assertEqual(form["default-graph-uri"], ["urn:g"])
        self.assertEqual(
            " ".join(form["query"][0].split()),
            r'SELECT ?s { ?s <https://dblp.org/rdf/schema#title> "\" } #" }',
        )

    def test_a_part_is_never_taken_for_the_whole(self):
        triples = {"Content-Type": "application/n-triples"}
        for text, reply, cause in [
            (SELECT, (200, {"X-SQL-State": "S1TAT", "X-SQL-Message": "late"}, ROWS), "partial: late"),
            (SELECT, (200, {"X-SPARQL-MaxRows": "1"}, ROWS), "limit of 1 rows"),
            (SELECT, (200, {}, ROWS[:-3]), "not a whole"),
            (SELECT, (200, {}, ROWS.replace("uri", "triple")), "row 1 has no RDF term"),
            (SELECT, (206, {}, ROWS), "206"),
            (SELECT, HANG, "within 2 s"),
            ("ASK {}", (200, {}, ROWS), "no boolean"),
            (CONSTRUCT, (200, triples, "<a:s> <a:p> <a:o> .\n<a:s> <a:"), "not a whole graph"),
            (CONSTRUCT, (200, {"Content-Type": "text/html"}, ""), "text/html"),
        ]:
            with self.subTest(cause):
                result = query(Mock(self, reply), text, "--timeout", 2, status=1)
                self.assertIn(cause, result.stderr)
                self.assertEqual(result.stdout, "")

    def test_what_cannot_work_remotely_is_refused(self):
        mock = Mock(self)
        for options in ["a.bib"], ["--explain"], ["-t", "bibtex"], ["--graph", "papers"]:
            query(mock, SELECT, *options, status=2)
        query(mock, "DROP ALL", status=1)
        self.assertEqual(mock.requests, [])
