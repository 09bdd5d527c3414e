"""Every term that the mapping writes is defined."""

import re

from rdflib import Graph, URIRef
from support import BW, DBLP, ROOT, SAMPLES, SCHEMA, TestCase, data, run


def within(namespace, iris):
    return {str(iri) for iri in iris if str(iri).startswith(str(namespace))} - {str(namespace)}


class Vocabulary(TestCase):
    @classmethod
    def setUpClass(cls):
        cases = sorted((ROOT / "tests/cases").glob("*/"))
        inputs = [SAMPLES, *(path for path in cases if path.is_dir())]
        text = run("convert", *inputs, "-t", "ntriples", status=None).stdout
        cls.written = set(re.findall(r"<([^<>\s]+)>", text))

        # The inputs reach only some terms, and the table lists the rest.
        table = (ROOT / "src/rdf/vocab.h").read_text().split("#define BW_FORMER_TERMS")[0]
        spaces = {"dblp": DBLP, "schema": SCHEMA, "bw": BW}
        listed = re.findall(r"X\((dblp|schema|bw), (\w+)\)", table)
        cls.listed = {str(spaces[prefix]) + name for prefix, name in listed}

    def assertDefined(self, namespace, path):
        defined = {s for s in Graph().parse(path).subjects() if isinstance(s, URIRef)}
        self.assertGreater(len(within(namespace, self.written)), 5)
        used = within(namespace, self.written | self.listed)
        self.assertEqual(used - within(namespace, defined), set())

    def test_dblp(self):
        self.assertDefined(DBLP, str(data("schema/dblp-schema-2024-06-14.ttl")))

    def test_schema_org(self):
        self.assertDefined(SCHEMA, str(data("schema/schemaorg-current-https.ttl")))

    def test_our_own(self):
        self.assertDefined(BW, str(ROOT / "vocab/bibweave.ttl"))
