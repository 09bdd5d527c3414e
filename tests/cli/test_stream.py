"""With --stream, shards convert apart and concatenate."""

import gzip
import json

from support import TestCase, run

BIBTEX = [
    f"@inproceedings{{k{n}, author={{Ann Ash and B. Elm{'s' * n}}}, editor={{Cy Oak}}, "
    f"title={{Part {n // 2}}}, booktitle={{Weaving}}, year=2001, pages={{{n}}}}}\n"
    for n in range(4)
]
CROSSREF = [
    json.dumps(
        {
            "DOI": f"10.1000/{n}",
            "type": "journal-article",
            "title": [f"Part {n}"],
            "author": [{"given": "Ann", "family": "Ash", "affiliation": [{"name": f"Lab {n}"}]}],
            "container-title": ["Weaving"],
            "volume": "1",
            "issue": str(n // 2),
            "funder": [{"name": "Loom Trust", "award": [str(n)]}],
            "reference": [{"key": "a", "DOI": "10.1000/0"}, {"key": "b", "unstructured": "Oak"}],
        }
    )
    + "\n"
    for n in range(4)
]
RDF = [
    f'@prefix s: <https://schema.org/> .\n<urn:w{n}> a s:ScholarlyArticle ; s:name "Part {n}" ;\n'
    f' s:author [ a s:Person ; s:name "Ann Ash" ] ; <urn:note> [ <urn:says> "{n}" ] .\n'
    for n in range(4)
]


def triples(*inputs, stdin=""):
    result = run("convert", "--stream", *inputs, "-t", "ntriples", stdin=stdin)
    return set(result.stdout.splitlines())


def apart(shards):
    return set().union(*(triples(stdin=shard) for shard in shards))


class Stream(TestCase):
    def as_files(self, shards):
        return [self.write(f"shard-{n}", shard) for n, shard in enumerate(shards)]

    def test_a_record_stands_alone(self):
        for records in BIBTEX, CROSSREF, RDF:
            with self.subTest(records[0][:14]):
                whole = triples(stdin="".join(records))
                self.assertTrue(any(line.startswith("_:") for line in whole))
                self.assertEqual(apart(records), whole)
                self.assertEqual(triples(stdin="".join(reversed(records))), whole)

    def test_several_files_in_one_process(self):
        self.assertEqual(triples(*self.as_files(BIBTEX + CROSSREF)), apart(BIBTEX + CROSSREF))

    def test_several_rdf_files_in_one_process(self):
        self.assertEqual(triples(*self.as_files(RDF)), apart(RDF))

    def test_one_label_in_two_shards_is_two_nodes(self):
        lines = apart([f'_:b <urn:says> "{n}" .\n' for n in range(2)])
        self.assertEqual(len({line.split()[0] for line in lines}), 2)

    def test_compressed_shards_concatenate(self):
        joined = b""
        for shard in self.as_files(BIBTEX):
            run("convert", "--stream", shard, "-o", self.folder / "out.nt.gz")
            joined += (self.folder / "out.nt.gz").read_bytes()
        self.assertEqual(set(gzip.decompress(joined).decode().splitlines()), apart(BIBTEX))
