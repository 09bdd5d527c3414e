"""What the command tests share: running the program, scratch files, graphs and public data."""

import gzip
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import rdflib
from rdflib.compare import graph_diff, isomorphic

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "samples"
PROGRAM = Path(os.environ.get("BIBWEAVE", ROOT / "build/bibweave")).resolve()
DATA = Path(os.environ.get("BIBWEAVE_TEST_DATA", ROOT.parent / "shared/data")).resolve()

DBLP = rdflib.Namespace("https://dblp.org/rdf/schema#")
SCHEMA = rdflib.Namespace("https://schema.org/")
BW = rdflib.Namespace("urn:bibweave:vocab#")

SANITIZER_REPORT = re.compile(r"(ERROR|WARNING): \w+Sanitizer|:\d+:\d+: runtime error: ")
RDFLIB_NAMES = {"ntriples": "nt", "rdfxml": "xml", "jsonld": "json-ld"}

# rdflib would rewrite a gYear as a full date.
rdflib.NORMALIZE_LITERALS = False


def data(path):
    """A file or folder of the public data. Without that data, the test is skipped."""
    if not DATA.is_dir():
        raise unittest.SkipTest("no public data: set BIBWEAVE_TEST_DATA")
    return DATA / path


def require_all(program):
    """Skips a test that needs a large program, which only `scripts/test --all` installs."""
    if os.environ.get("BIBWEAVE_TEST_ALL") != "true":
        raise unittest.SkipTest(f"needs {program}: run scripts/test --all")


def corpus():
    """The large BibTeX corpus. Sanitizers find as much in its first eighth, so they get that."""
    text = gzip.decompress(data("dblp-bibtex/corpus.bib.gz").read_bytes())
    if b"__asan_init" in PROGRAM.read_bytes():
        return text[: text.index(b"\n@", len(text) // 8) + 1]
    return text


def run(*args, stdin="", status=0, env=None, cwd=None, timeout=300):
    """Runs bibweave, and requires the exit status unless `status` is None."""
    if args[:1] == ("fetch",) and "--help" not in args and args.count("--service") < 5:
        raise AssertionError("a test of fetch must name a stand-in for each service")
    result = subprocess.run(
        [PROGRAM, *map(str, args)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env={**os.environ, **(env or {})},
        cwd=cwd,
        timeout=timeout,
    )
    result.stdout = result.stdout.decode()
    result.stderr = result.stderr.decode(errors="replace")
    crashed = result.returncode < 0 or SANITIZER_REPORT.search(result.stderr)
    if crashed or status not in (None, result.returncode):
        command = " ".join(map(str, args))[:300]
        raise AssertionError(
            f"bibweave {command}: status {result.returncode}\n{result.stderr[-4000:]}"
        )
    return result


def parse(text, syntax="turtle"):
    """The triples of `text`, as rdflib reads them, with named graphs folded in."""
    dataset = rdflib.ConjunctiveGraph()
    dataset.parse(data=text, format=RDFLIB_NAMES.get(syntax, syntax))
    triples = rdflib.Graph()
    triples += dataset.triples((None, None, None))
    return triples


def graph(*args, **options):
    return parse(run("convert", *args, "-t", "ntriples", **options).stdout, "ntriples")


def csl(*args, **options):
    return json.loads(run("convert", *args, "-t", "csl", **options).stdout)


def select(query, *args, **options):
    """The rows of a SELECT, each a dict from a variable to the text of its value."""
    answer = json.loads(run("query", *args, "-e", query, "-t", "json", **options).stdout)
    return [{k: v["value"] for k, v in row.items()} for row in answer["results"]["bindings"]]


def byline(triples, work):
    """The names on a work's signatures, by their ordinals."""
    places = [
        (int(triples.value(s, DBLP.signatureOrdinal)), str(triples.value(s, DBLP.signatureDblpName)))
        for s in triples.objects(work, DBLP.hasSignature)
    ]
    return [name for _, name in sorted(places)]


def plain(text):
    """`text` without CSL's rich-text tags."""
    return re.sub(r"</?(?:i|b|sc|sub|sup|span)(?: [^>]*)?>", "", text)


class TestCase(unittest.TestCase):
    """A test with a scratch folder, `self.folder`."""

    maxDiff = 3000

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def assertSameGraph(self, first, second):
        if not isomorphic(first, second):
            _, lost, gained = graph_diff(first, second)
            self.fail(f"only in the first: {sorted(lost)[:5]}\nin the second: {sorted(gained)[:5]}")
