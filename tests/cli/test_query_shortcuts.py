"""The executor's shortcuts, on a graph that is large enough to take them, against Python's answers."""

from collections import Counter
from random import Random

from support import TestCase, run, select

RANDOM = Random(1)
LINKS = sorted({(RANDOM.randrange(2500), int(RANDOM.paretovariate(0.5)) % 900) for _ in range(6000)})
SIZES = {work: work % 7 for work in range(0, 2500, 2)} | {work: 3 for work in range(1, 2500, 2)}
TEXTS = [
    "a long beginning that many share " * RANDOM.choice([0, 1, 9])
    + "".join(RANDOM.choices("abé", k=RANDOM.randrange(12)))
    for _ in range(900)
]


class Shortcuts(TestCase):
    def setUp(self):
        super().setUp()
        lines = [f"<urn:w{work}> <urn:by> <urn:p{person}> .\n" for work, person in LINKS]
        lines += [f"<urn:w{work}> <urn:size> {size} .\n" for work, size in SIZES.items()]
        lines += [f'<urn:p{person}> <urn:name> "{text}" .\n' for person, text in enumerate(TEXTS)]
        self.graph = self.write("graph.ttl", "".join(lines))

    def rows(self, query):
        return [tuple(row.values()) for row in select(query, "--raw", self.graph)]

    def test_matches_that_nothing_looks_at_still_count(self):
        works = Counter(person for _, person in LINKS)
        authors = Counter(work for work, _ in LINKS)
        for query, expected in {
            "(COUNT(?w) AS ?n) { ?w <urn:by> ?p }": len(LINKS),
            "(COUNT(*) AS ?n) { ?w <urn:by> ?p . ?x <urn:by> ?p }": sum(n * n for n in works.values()),
            "(COUNT(*) AS ?n) { ?w <urn:size> ?s OPTIONAL { ?w <urn:by> ?p } }": sum(
                max(authors[work], 1) for work in SIZES
            ),
            "(COUNT(?p) AS ?n) { ?w <urn:size> ?s OPTIONAL { ?w <urn:by> ?p } }": len(LINKS),
            "(SUM(?s) AS ?n) { ?w <urn:size> ?s ; <urn:by> ?p }": sum(SIZES[w] for w, _ in LINKS),
            "(SUM(DISTINCT ?s) AS ?n) { ?w <urn:size> ?s }": sum(set(SIZES.values())),
            "(COUNT(DISTINCT ?w) AS ?n) { ?w <urn:by> ?p }": len(authors),
            "(COUNT(DISTINCT *) AS ?n) { ?w <urn:by> ?p }": len(LINKS),
            "(COUNT(DISTINCT ?b) AS ?n) { ?w <urn:by> ?p BIND(BNODE() AS ?b) }": len(LINKS),
            "(COUNT(*) AS ?n) { ?w <urn:by> ?a, ?p . ?x <urn:by> ?p }": sum(
                authors[work] * works[person] for work, person in LINKS
            ),
        }.items():
            with self.subTest(query):
                self.assertEqual(self.rows("SELECT " + query), [(str(expected),)])

    def test_a_count_that_overflows_is_an_error(self):
        star = " ".join(f"?w{i} <urn:by> ?p ." for i in range(9))
        query = f"SELECT (COUNT(*) AS ?n) {{ {star} }}"
        result = run("query", "--raw", self.graph, "-e", query, status=1)
        self.assertIn("more solutions than 64 bits hold", result.stderr)

    def test_texts_with_long_common_beginnings_sort(self):
        query = "SELECT %s ?t { ?p <urn:name> ?t } ORDER BY %s"
        self.assertEqual(self.rows(query % ("", "?t")), [(text,) for text in sorted(TEXTS)])
        self.assertEqual(
            self.rows(query % ("DISTINCT", "DESC(?t) LIMIT 40 OFFSET 5")),
            [(text,) for text in sorted(set(TEXTS), reverse=True)[5:45]],
        )

    def test_distinct_keeps_the_order_of_a_key_that_it_hides(self):
        rows = self.rows("SELECT DISTINCT ?s { ?w <urn:size> ?s } ORDER BY DESC(STR(?w))")
        by_work = sorted(SIZES, key=str, reverse=True)
        self.assertEqual(rows, [(str(s),) for s in dict.fromkeys(SIZES[w] for w in by_work)])

    def test_a_computed_term_equals_the_same_term_from_the_graph(self):
        mixed = "{ ?w <urn:size> ?s BIND(IF(STRENDS(STR(?w), '0'), ?s, ?s + 0) AS ?x) %s }"
        sizes = [(str(size),) for size in range(7)]
        self.assertEqual(self.rows(f"SELECT DISTINCT ?x {mixed % ''} ORDER BY ?x"), sizes)
        self.assertEqual(self.rows(f"SELECT DISTINCT ?x {mixed % '<urn:w1> ?p ?x'}"), [("3",)])
        either = "{ { ?w <urn:size> ?x } UNION { ?w <urn:size> ?s BIND(?s + 0 AS ?x) } }"
        self.assertEqual(self.rows(f"SELECT DISTINCT ?x {either} ORDER BY ?x"), sizes)

    def test_computed_columns_are_forgotten_once_they_are_written(self):
        pad = "x" * 1000
        query = f"""SELECT ?w ?p (CONCAT(STR(?w), STR(?p), '{pad}') AS ?a) (CONCAT(STR(?s), '!') AS ?b)
                    {{ ?w <urn:by> ?p ; <urn:size> ?s }} OFFSET 7"""
        rows = select(query, "--raw", self.graph, "--memory", "2M")
        self.assertEqual(len({(row["w"], row["p"]) for row in rows}), len(LINKS) - 7)
        self.assertGreater(len(rows) * len(pad), 4 << 20)
        for row in rows:
            self.assertEqual(row["a"], row["w"] + row["p"] + pad)
            self.assertEqual(row["b"], f"{SIZES[int(row['w'].removeprefix('urn:w'))]}!")

    def test_computed_columns_that_a_step_keeps_are_not_forgotten(self):
        pad = "x" * 1000
        padded = f"(CONCAT(STR(?p), '{pad}') AS ?a)"
        people = [f"urn:p{person}{pad}" for _, person in LINKS]
        for query, expected in {
            f"SELECT DISTINCT {padded} {{ ?w <urn:by> ?p }}": set(people),
            f"SELECT {padded} {{ ?w <urn:by> ?p }} ORDER BY ?w": people,
            f"SELECT ?a {{ ?w <urn:by> ?p BIND{padded} ?w <urn:size> ?s }}": people,
            f"SELECT ?a (STR(?w) AS ?b) {{ {{ SELECT ?w {padded} {{ ?w <urn:by> ?p }} ORDER BY ?w }} }}": people,
        }.items():
            with self.subTest(query.replace(pad, "x")):
                rows = self.rows(query.replace("STR(?p)", "STR(?p), SUBSTR(STR(?w), 1, 0)"))
                self.assertCountEqual([row[0] for row in rows], expected)

    def test_a_pattern_and_a_replacement_may_change_from_row_to_row(self):
        query = """SELECT (REPLACE('abc', IF(?computed, CONCAT(?p), ?p), ?r) AS ?t) {
                   VALUES (?p ?computed ?r) { ('a' false '-') ('a' false '$0$0') ('b' true '') ('c' true '-')
                                              ('a' false '\\\\$') ('b' false '-') ('b' true '+') } }"""
        expected = ["-bc", "aabc", "ac", "ab-", "$bc", "a-c", "a+c"]
        self.assertEqual(self.rows(query), [(text,) for text in expected])

    def test_the_top_rows_by_a_key_of_two_variables(self):
        query = "SELECT ?w { ?w <urn:size> ?s } ORDER BY DESC(?s * STRLEN(STR(?w))) ?w LIMIT 300"
        best = sorted((-size * len(f"urn:w{work}"), f"urn:w{work}") for work, size in SIZES.items())
        self.assertEqual(self.rows(query), [(work,) for _, work in best[:300]])

    def plan(self, query):
        """The true row count and the label of each step."""
        lines = run("query", "--raw", self.graph, "-e", query, "--explain").stdout.splitlines()[1:]
        return [(int(rows), label) for _, rows, label in (line.split(None, 2) for line in lines)]

    def test_labels_are_looked_up_for_the_top_rows_only(self):
        # The person with the most works gets two labels, and the next none.
        ranked = sorted(Counter(f"urn:p{p}" for _, p in LINKS).items(), key=lambda x: (-x[1], x[0]))
        labels = {person: [f"{person}!"] for person, _ in ranked[2:]} | {ranked[0][0]: ["a", "b"]}
        with self.graph.open("a") as file:
            file.writelines(f'<{p}> <urn:label> "{x}" .\n' for p in labels for x in labels[p])
        rows = [(p, str(n), *x) for p, n in ranked for x in [[x] for x in labels.get(p, [])] or [[]]]
        query = """SELECT ?p (COUNT(%s) AS ?n) ?x { ?w <urn:by> ?p OPTIONAL { ?p <urn:label> ?x } }
                   GROUP BY ?p ?x ORDER BY DESC(?n) %s"""
        self.assertCountEqual(self.rows(query % ("*", "?p LIMIT 5")), rows[:5])
        self.assertEqual(self.rows(query % ("*", "?p LIMIT 4 OFFSET 2")), rows[2:6])
        self.assertIn((6, "optional"), self.plan(query % ("*", "?p LIMIT 5")))
        # Here the labels do decide.
        self.assertEqual(self.rows(query % ("?x", "?p LIMIT 2 OFFSET 2")), rows[3:5])
        self.assertEqual(self.rows(query % ("*", "DESC(?x) ?p LIMIT 1")), [rows[1]])

    def test_a_union_under_distinct_passes_each_value_on_once(self):
        pattern = "{ { ?v <urn:by> ?p } UNION { ?p <urn:name> ?t } OPTIONAL { ?w <urn:by> ?p } }"
        query = f"SELECT DISTINCT ?w {pattern}"
        self.assertCountEqual(self.rows(query), {(), *((f"urn:w{work}",) for work, _ in LINKS)})
        self.assertIn((len(TEXTS), "distinct ?p"), self.plan(query))
        pairs = sum(n * (n + 1) for n in Counter(person for _, person in LINKS).values())
        self.assertEqual(self.rows(f"SELECT (COUNT(?w) AS ?n) {pattern}"), [(str(pairs),)])

    def test_a_closure_goes_on_where_it_stopped(self):
        self.graph = self.write("a.nt", "".join(f"<urn:{n}> <urn:to> <urn:{n + 1}> .\n" for n in range(50)))
        query = "SELECT ?b { VALUES ?b { <urn:12> <urn:3> <urn:50> <urn:10> } FILTER EXISTS { %s } }"
        self.assertEqual(self.rows(query % "<urn:10> <urn:to>+ ?b"), [("urn:12",), ("urn:50",)])
        rows = self.rows(query % "<urn:10> <urn:to>* ?x FILTER(?x = ?b)")
        self.assertEqual(rows, [("urn:12",), ("urn:50",), ("urn:10",)])
