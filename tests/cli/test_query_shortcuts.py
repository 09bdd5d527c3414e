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
