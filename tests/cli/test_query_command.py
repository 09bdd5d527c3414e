"""What `query` adds to SPARQL: limits, plans, messages, years, and the choice of an engine."""

import re

from support import TestCase, run, select

WORKS = """
@article{a, author = {Ada Quill}, title = {Looms}, journal = {Threads}, year = 999}
@article{b, author = {Ada Quill}, title = {Knots}, journal = {Threads}, year = 2023}
@article{c, author = {Dov Heddle}, title = {Felt}, journal = {Threads}, year = 2024}
"""
YEARS = "?w schema:name ?title ; dblp:yearOfPublication ?y"

# On a ring of 3,000 nodes these have 8.1e13 rows, and a filter that no plan can move or skip.
PRODUCT = "?a <urn:p> ?b . ?c <urn:p> ?d . ?e <urn:p> ?f . ?g <urn:p> ?h ."
NEVER = 'FILTER(CONCAT(STR(?a), STR(?c), STR(?e), STR(?g)) = "none")'
ENDLESS = {
    "filter": f"SELECT * {{ {PRODUCT} {NEVER} }}",
    "ask": f"ASK {{ {PRODUCT} {NEVER} }}",
    "construct": f"CONSTRUCT {{ ?a ?c ?e }} {{ {PRODUCT} {NEVER} }}",
    "count": f"SELECT (COUNT(*) AS ?n) {{ {PRODUCT} {NEVER} }}",
    "top-k": f"SELECT * {{ {PRODUCT} }} ORDER BY MD5(CONCAT(STR(?a), STR(?c), STR(?g))) LIMIT 1",
    "optional": f"SELECT * {{ ?a <urn:p> ?b OPTIONAL {{ {PRODUCT} {NEVER} }} }}",
    "not exists": f"SELECT * {{ ?a <urn:p> ?b FILTER NOT EXISTS {{ {PRODUCT} {NEVER} }} }}",
    "minus": f"SELECT * {{ ?a <urn:p> ?b MINUS {{ {PRODUCT} {NEVER} }} }}",
    "path": f"SELECT * {{ ?a <urn:p>+ ?c . ?c <urn:p>* ?e . ?e <urn:p>+ ?g {NEVER} }}",
}
PAIRS = "?a <urn:p> ?b . ?c <urn:p> ?d"
GREEDY = {
    "order": f"SELECT * {{ {PAIRS} }} ORDER BY ?d ?a",
    "distinct": f"SELECT (COUNT(*) AS ?n) {{ SELECT DISTINCT ?a ?d {{ {PAIRS} }} }}",
    "group": f"SELECT (COUNT(*) AS ?n) {{ {PAIRS} }} GROUP BY ?a ?d",
    "group_concat": f"SELECT (GROUP_CONCAT(STR(?a)) AS ?all) {{ {PAIRS} }}",
    "new terms": f"SELECT (COUNT(DISTINCT CONCAT(STR(?a), STR(?c))) AS ?n) {{ {PAIRS} }}",
    "construct": f"CONSTRUCT {{ ?a <urn:q> ?d }} {{ {PAIRS} }}",
}


class Limits(TestCase):
    def setUp(self):
        super().setUp()
        links = (f"<urn:n{i}> <urn:p> <urn:n{(i + 1) % 3000}> .\n" for i in range(3000))
        self.ring = self.write("ring.nt", "".join(links))

    def assertStopped(self, queries, cause, *limit):
        for name, query in queries.items():
            with self.subTest(name):
                options = "-e", query, *limit, "-o", self.folder / "answer"
                result = run("query", "--raw", self.ring, *options, status=1, timeout=60)
                self.assertRegex(result.stderr, "error: .*" + cause)
                self.assertEqual(list(self.folder.iterdir()), [self.ring])

    def test_timeout(self):
        self.assertStopped(ENDLESS, "time", "--timeout", "0.1")

    def test_memory(self):
        self.assertStopped(GREEDY, "memory", "--memory", "4M")

    def test_a_stopped_answer_is_no_whole_document(self):
        options = "-e", ENDLESS["filter"], "--timeout", "0.1", "-t", "xml"
        self.assertNotIn("</sparql>", run("query", "--raw", self.ring, *options, status=1).stdout)

    def test_limits_that_are_not_reached(self):
        query = "SELECT (COUNT(DISTINCT ?b) AS ?n) { <urn:n0> <urn:p>+ ?b }"
        for size in "4M", "4096k", "1GiB", "0.5GB", "4000000":
            rows = select(query, "--raw", self.ring, "--timeout", "600", "--memory", size)
            self.assertEqual(rows, [{"n": "3000"}])

    def test_limit_ends_an_endless_join(self):
        rows = select(f"SELECT ?a {{ {PRODUCT} }} LIMIT 3", "--raw", self.ring, "--memory", "64M")
        self.assertEqual(len(rows), 3)

    def test_wrong_limits(self):
        for option in "--timeout", "--memory":
            for value in "0", "-1", "", "soon", "nan", "inf", "1e3", "5 minutes":
                result = run("query", "-e", "ASK {}", option, value, status=2)
                self.assertIn(f"{option} takes", result.stderr)


class OnWorks(TestCase):
    def setUp(self):
        super().setUp()
        self.works = self.write("works.bib", WORKS)

    def query(self, text, *options, status=0):
        return run("query", self.works, "--quiet", "-e", text, *options, status=status)

    def titles(self, rest, *options):
        rows = select(f"SELECT ?title {{ {YEARS} {rest}", self.works, *options)
        return [row["title"] for row in rows]

    def test_years_compare_with_integers_and_years(self):
        for test, titles in {
            "?y >= 2023": ["Felt", "Knots"],
            "2023 > ?y": ["Looms"],
            "?y = 2023": ["Knots"],
            "?y != 2023": ["Felt", "Looms"],
            "?y IN (999, 2024)": ["Felt", "Looms"],
            '?y > "2023"^^xsd:gYear': ["Felt"],
            "YEAR(?y) = 2024": ["Felt"],
            "xsd:integer(?y) + 1 = 1000": ["Looms"],
        }.items():
            with self.subTest(test):
                self.assertEqual(self.titles(f"FILTER({test}) }} ORDER BY ?title"), titles)

    def test_years_order(self):
        self.assertEqual(self.titles("} ORDER BY DESC(?y)"), ["Felt", "Knots", "Looms"])
        rows = select(f"SELECT (MAX(?y) AS ?last) {{ {YEARS} }}", self.works)
        self.assertEqual(rows, [{"last": "2024"}])

    def test_a_year_as_a_parameter(self):
        self.assertEqual(self.titles("FILTER(?y > ?after) }", "-p", "after=2023"), ["Felt"])

    def test_explain_prints_the_plan_in_place_of_the_results(self):
        for form in "SELECT ?title", "ASK", "CONSTRUCT { ?w rdfs:label ?title }", "DESCRIBE ?w":
            with self.subTest(form):
                plan = self.query(f"{form} WHERE {{ {YEARS} }}", "--explain").stdout
                self.assertIn("yearOfPublication", plan)
                self.assertNotIn("Knots", plan)

    def test_explain_has_true_row_counts(self):
        numbers = " ".join(map(str, range(1000, 1100)))
        query = f"SELECT ?n {{ VALUES ?n {{ {numbers} }} FILTER(?n < 1037) }}"
        self.assertLessEqual({"100", "37"}, set(re.findall(r"\d+", self.query(query, "--explain").stdout)))

    def test_the_order_of_patterns_does_not_change_the_plan(self):
        patterns = ["?w dblp:title ?t .", "?w dblp:authoredBy ?p .", '?p schema:name "Dov Heddle" .']
        queries = [f"SELECT ?t {{ {' '.join(order)} }}" for order in (patterns, patterns[::-1])]
        planned = [self.query(query, "--explain").stdout for query in queries]
        written = [self.query(query, "--explain", "--unoptimized").stdout for query in queries]
        self.assertEqual(planned[0], planned[1])
        self.assertNotEqual(written[0], written[1])

    def test_a_syntax_error_has_a_caret_under_the_users_text(self):
        line = "  ?w dblp:authoredBy/schema:name 'Zoë' . FILTER NOT EXISTS { ?w ?p ?o ?extra }"
        result = self.query("SELECT ?w {\n" + line + "\n}", status=1)
        message, shown, caret = result.stderr.splitlines()[:3]
        self.assertRegex(message, r"^<query>:2:\d+: error: .*\[query-syntax\]$")
        self.assertEqual(shown[caret.index("^") :], "?extra }")
        self.assertEqual(result.stdout, "")

    def test_a_term_in_no_triple_gets_the_nearest_one(self):
        for typed, meant in ("dblp:authorBy", "dblp:authoredBy"), ("schema:Name", "schema:name"):
            result = self.query(f"SELECT ?o {{ ?s {typed} ?o }}")
            self.assertRegex(result.stderr, rf"warning: .*{typed}.*{meant}.*\[unknown-term\]")
            self.assertEqual(result.stdout, "?o\n")

    def test_other_terms_get_no_hint(self):
        self.assertEqual(self.query("ASK { ?s dblp:title ?t ; <urn:x:none> ?o }").stderr, "")

    def test_service_and_updates_are_refused(self):
        self.assertIn("SERVICE", self.query("ASK { SERVICE <urn:x:s> { ?s ?p ?o } }", status=1).stderr)
        self.assertRegex(self.query("DELETE WHERE { ?s ?p ?o }", status=1).stderr, "(?i)update")

    def test_from_reads_no_file(self):
        path = self.write("other.nt", "<urn:x:s> <urn:x:p> <urn:x:o> .\n")
        query = f"SELECT ?s FROM <{path.as_uri()}> {{ ?s ?p ?o }}"
        self.assertEqual(select(query, self.works), [])
        self.assertEqual(select(query, self.works, "--named", path), [{"s": "urn:x:s"}])

    def test_rasqal_gives_the_same_answer(self):
        for engine in "default", "rasqal":
            titles = self.titles("} ORDER BY ?title", "--engine", engine)
            self.assertEqual(titles, ["Felt", "Knots", "Looms"])

    def test_rasqal_refuses_what_it_gets_wrong(self):
        for rest in "FILTER(?y > 2000)", "FILTER NOT EXISTS { ?w dblp:doi ?d }", "; schema:isPartOf+ ?j":
            result = self.query(f"SELECT ?w {{ {YEARS} {rest} }}", "--engine", "rasqal", status=1)
            self.assertIn("[query-unsupported]", result.stderr)

    def test_rasqal_does_not_ignore_a_limit(self):
        result = self.query("ASK {}", "--engine", "rasqal", "--timeout", "1", status=2)
        self.assertIn("--timeout does not work with --engine rasqal", result.stderr)
