"""Generated queries have the same answers with and without the planner's rewrites."""

import os
from concurrent.futures import ThreadPoolExecutor
from random import Random

from random_queries import Generator, dataset
from support import TestCase, run, select

SEEDS = range(int(os.environ.get("BIBWEAVE_PLANNER_SEEDS", 600)))


class Planner(TestCase):
    def answers(self, seed):
        random = Random(seed)
        path = self.write(f"{seed}.nq", dataset(random))
        query = Generator(random).query()
        outputs = [
            run("query", "--raw", path, "-e", query, *options).stdout.splitlines()[1:]
            for options in ([], ["--unoptimized"])
        ]
        is_ordered = "ORDER BY" in query.rpartition("}")[2]
        return [f"{seed}: {query}", *(rows if is_ordered else sorted(rows) for rows in outputs)]

    def test_rewrites_keep_the_answer(self):
        with ThreadPoolExecutor(4) as pool:
            cases = list(pool.map(self.answers, SEEDS))
        wrong = sorted((name for name, planned, plain in cases if planned != plain), key=len)
        self.assertEqual(len(wrong), 0, "\n" + "\n".join(wrong[:5]))
        self.assertGreater(sum(bool(plain) for _, _, plain in cases), 0.6 * len(cases))

    def test_an_exists_outside_graph_looks_at_the_default_graph(self):
        path = self.write("a.nq", "<urn:c> <urn:q> <urn:b> .\n<urn:a> <urn:r> <urn:b> <urn:g> .\n")
        for test, rows in ("EXISTS", [{"a": "urn:a"}]), ("NOT EXISTS", []):
            query = "SELECT ?a { GRAPH <urn:g> { ?a <urn:r> ?b } FILTER %s { <urn:c> <urn:q> ?b } }"
            self.assertEqual(select(query % test, "--raw", path), rows)
