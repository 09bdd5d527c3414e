"""Any number of threads gives the same bytes and the same messages, in the order of the input."""

import gzip
import json
import random
import re
import subprocess
import zlib
from pathlib import Path

from support import PROGRAM, TestCase, run

COUNT = 1500
JOBS = (2, 7)
SYLLABLES = "ba den ko li mar nu os pra ri su tel vo wen ya zu".split()


def word(rng, syllables=2):
    return "".join(rng.choices(SYLLABLES, k=syllables))


class Work:
    """An invented work. Its editors, journal, affiliations and references are also other works'."""

    def __init__(self, number):
        rng = random.Random(number)
        self.number = number
        self.title = f"Work {number} on " + " ".join(word(rng, 3) for _ in range(4))
        self.year = 1990 + number % 30
        self.doi = f"10.5555/w.{number}"
        self.people = [(word(rng, 1).title(), word(rng).title()) for _ in range(rng.randint(1, 6))]
        self.volume = rng.randrange(40)
        self.cited = [rng.randrange(COUNT * 2) for _ in range(4)]

    def bibtex(self, more=""):
        names = " and ".join(f"{given} {family}" for given, family in self.people)
        return (
            f"@inproceedings{{w{self.number},\n title = {{{self.title}}},\n author = {{{names}}},\n"
            f" editor = {{Eda Loom{self.volume} and Ed Warp{self.volume % 7}}}, year = {self.year},\n"
            f" booktitle = {{Proceedings of Looms {self.volume}}}, own{self.number % 50} = {{x}},{more}\n}}\n"
        )

    def crossref(self, **more):
        def reference(cited):
            text = f"{cited.people[0][1]}, A. {cited.title}. Loom Letters, {cited.year}."
            return {"DOI": cited.doi} if cited.number % 2 else {"unstructured": text}

        return json.dumps({
            "DOI": self.doi, "type": "journal-article", "member": "1", "title": [self.title],
            "container-title": [f"Loom Letters {'ABC'[self.volume % 3]}"], "volume": str(self.volume),
            "issued": {"date-parts": [[self.year]]},
            "author": [{"given": given[0] + ".", "family": family,
                        "affiliation": [{"name": f"University of {family}"}]}
                       for given, family in self.people],
            "reference": [reference(Work(number)) for number in self.cited], **more,
        }) + "\n"

    def ris(self, doi=None):
        names = "".join(f"AU  - {family}, {given}\n" for given, family in self.people)
        return f"TY  - JOUR\nTI  - {self.title}\n{names}PY  - {self.year}\nDO  - {doi or self.doi}\nER  - \n"

    def dblp(self, more=""):
        names = "".join(f"<author>{given} {family}</author>" for given, family in self.people)
        return (f'<article key="journals/loom/W{self.number}">{names}<title>{self.title}.</title>'
                f"<year>{self.year}</year><journal>Loom</journal>{more}</article>\n")

    def pubmed(self, more=""):
        return (f"<PubmedArticle><MedlineCitation><PMID>{self.number + 1}</PMID><Article>"
                f"<ArticleTitle>{self.title}</ArticleTitle>{more}</Article></MedlineCitation></PubmedArticle>\n")


WORKS = [Work(number) for number in range(COUNT)]


class Jobs(TestCase):
    def outcome(self, jobs, *args):
        result = run(*args, "--jobs", jobs, status=None)
        return result.returncode, result.stderr, result.stdout

    def same(self, *args):
        """The outcome with one thread, which is also that with more."""
        alone = self.outcome(1, *args)
        for jobs in JOBS:
            together = self.outcome(jobs, *args)
            self.assertEqual(together[:2], alone[:2], jobs)
            self.assertTrue(together[2] == alone[2], f"{jobs} threads: other bytes from {args}")
        return alone

    def mixed(self):
        self.write("in/a.bib", "".join(work.bibtex() for work in WORKS))
        self.write("in/b.jsonl", "".join(work.crossref() for work in WORKS[::2]))
        self.write("in/c.ris", "".join(work.ris() for work in WORKS[::3]))
        self.write("in/d.xml", "<dblp>" + "".join(work.dblp() for work in WORKS[::4]) + "</dblp>")
        return self.folder / "in"


class Bytes(Jobs):
    def test_graphs(self):
        inputs = self.mixed()
        for syntax in "turtle", "ntriples":
            status, messages, _ = self.same("convert", inputs, "-t", syntax)
            self.assertEqual(status, 0)
            self.assertIn("3125 records read", messages)
        few = self.write("few.bib", "".join(work.bibtex() for work in WORKS[:400]))
        self.same("convert", few, "-t", "rdfxml", "--provenance", "--base", "https://example.org/")
        self.same("convert", few, "-t", "trig", "--vocab", "schema")
        nodes = json.loads(self.same("convert", few, "-t", "jsonld")[2])["@graph"]
        self.assertEqual(sum("dblp:title" in node for node in nodes), 400)

    def test_what_works_share_is_said_once(self):
        lines = run("convert", self.mixed(), "-t", "ntriples", "--jobs", 7).stdout.splitlines()
        self.assertGreater(sum("#editedBy>" in line for line in lines), 40)
        self.assertEqual(len(lines), len(set(lines)))

    def test_records(self):
        inputs = self.mixed()
        for name in "bibtex", "ris", "csv":
            self.same("convert", inputs, "-t", name)
        _, messages, items = self.same("convert", inputs / "a.bib", "-t", "csl")
        self.assertEqual([item["title"] for item in json.loads(items)], [work.title for work in WORKS])
        self.assertEqual(re.findall(r"own(\d+)", messages), [str(number) for number in range(30)])

    def test_rules_and_reports(self):
        inputs = self.mixed()
        first, second = (" ".join(WORKS[number].people[0]) for number in (1, 5))
        rules = self.write("rules", f'same w1 w5\ndifferent w7 w11\ndifferent "{first}" "{second}"\n')
        self.assertEqual(self.same("convert", inputs, "--rules", rules, "-t", "ntriples")[0], 0)
        report = self.same("check", inputs, "--report", "/dev/stdout")[2]
        self.assertEqual(len(re.findall(r"^(?:https|urn):", report, re.M)), 3125)

    def test_answers(self):
        inputs = self.mixed()
        self.assertEqual(self.same("query", inputs, "-e", "SELECT * { ?s ?p ?o }", "-t", "tsv")[0], 0)
        self.assertIn("Work 77 on", self.same("search", "work 77", inputs)[2])

    def test_stores(self):
        inputs = self.mixed()
        expected = run("convert", inputs, "-t", "turtle", "--jobs", 1).stdout
        more = self.write("more.bib", "".join(Work(COUNT + n).bibtex() for n in range(300)))
        few = self.write("few.bib", "".join(Work(COUNT + n).bibtex() for n in range(300, 310)))
        answers = set()
        for jobs, memory in (1, "1G"), (7, "1G"), (3, "1M"):
            store = ("--store", self.folder / f"store-{jobs}", "--jobs", jobs)
            run("load", inputs, *store, "--memory", memory)
            self.assertTrue(run("convert", *store, "-t", "turtle").stdout == expected, jobs)
            run("load", more, *store, "--memory", memory)
            run("load", few, *store, "--memory", memory)
            run("info", *store, "--verify")
            triples = run("query", *store, "-e", "SELECT * { ?s ?p ?o }", "-t", "tsv").stdout
            answers.add((*sorted(triples.splitlines()), run("search", "work", *store).stdout))
        self.assertEqual(len(answers), 1)

    def test_gzip_is_one_stream(self):
        source = self.mixed() / "a.bib"
        packed = set()
        for jobs in 1, *JOBS:
            run("convert", source, "-o", self.folder / "out.nt.gz", "--jobs", jobs)
            packed.add((self.folder / "out.nt.gz").read_bytes())
        self.assertEqual(len(packed), 1)
        stream = zlib.decompressobj(wbits=31)
        text = stream.decompress(packed.pop())
        self.assertEqual((stream.eof, stream.unused_data), (True, b""))
        self.assertTrue(text.decode() == run("convert", source, "-t", "ntriples").stdout)
        run("query", source, "-e", "CONSTRUCT WHERE { ?s <urn:none> ?o }", "-o", self.folder / "none.nt.gz")
        self.assertEqual(gzip.decompress((self.folder / "none.nt.gz").read_bytes()), b"")


class Order(Jobs):
    def read(self, name, parts, encoding="utf-8"):
        """The titles, and each message's code with the index of the part that it is about."""
        starts = [1]
        for part in parts:
            starts.append(starts[-1] + part.count("\n"))
        source = self.write(name, "".join(parts).encode(encoding))
        self.same("convert", source, "--stream", "-t", "ntriples")
        _, messages, items = self.same("convert", source, "--no-merge", "-t", "csl")
        found = re.findall(r":(\d+):\d+: .*\[([a-z-]+)\]", messages)
        return json.loads(items), [
            (sum(start <= int(line) for start in starts) - 1, code) for line, code in found
        ]

    def test_bibtex_macros_count_from_where_they_stand(self):
        parts = [work.bibtex(" publisher = press, note = {\\brand}") for work in WORKS]
        parts[500] = '@string{press = "First"}\n'
        parts[900] = '@string{press = "Second"} @preamble{"\\newcommand{\\brand}{Warp}"}\n'
        items, messages = self.read("a.bib", parts)
        self.assertEqual([item["publisher"] for item in items],
                         ["press"] * 500 + ["First"] * 399 + ["Second"] * 599)
        self.assertEqual([item.get("note") == "Warp" for item in items], [False] * 899 + [True] * 599)
        self.assertEqual(messages, [(0, "undefined-macro")])

    def test_bibtex_faults(self):
        parts = [work.bibtex() for work in WORKS]
        parts[300] = WORKS[300].bibtex(" doi = {none}")
        parts[301] = WORKS[301].bibtex(" note = {a} pages = {1}")
        parts[302] = WORKS[302].bibtex(" doi = {none}")
        parts[303] = WORKS[303].bibtex(" note")
        parts[304] = WORKS[304].bibtex().replace("{w304,", "{w3,")
        parts[305] = WORKS[305].bibtex(" note = nowhere")
        parts[306] = WORKS[306].bibtex(" note = nowhere, doi = {none}")
        parts[1400] = WORKS[1400].bibtex(" doi = {none}, abstract = {" + "long " * 300_000 + "}")
        items, messages = self.read("a.bib", parts)
        self.assertEqual([item["title"] for item in items], [w.title for w in WORKS if w.number != 303])
        self.assertEqual(messages, [
            (300, "invalid-doi"), (301, "bibtex-syntax"), (302, "invalid-doi"), (303, "bibtex-syntax"),
            (304, "repeated-key"), (305, "undefined-macro"), (306, "invalid-doi"), (1400, "invalid-doi"),
            (304, "renamed-key")])

    def test_a_message_about_the_bytes_waits_for_the_records_before_it(self):
        parts = [work.bibtex(" doi = {none}" if work.number == 20 else "") for work in WORKS]
        parts[1400] = WORKS[1400].bibtex(" note = {café}")
        self.assertEqual(self.read("a.bib", parts, "latin-1")[1], [(20, "invalid-doi"), (1400, "encoding")])

    def test_json_of_several_kinds(self):
        parts = [work.crossref() for work in WORKS[:600]]
        parts[200] = WORKS[200].crossref(ISSN=["none"])
        parts[201] = '{"colour": "red"}\n'
        parts[202] = WORKS[202].crossref().replace('"member": "1"', '"member": tru')
        parts[203] = WORKS[203].crossref(ISSN=["none"])
        parts[204] = '{"@id": "urn:a", "urn:p": "a graph among the records"}\n'
        parts[205] = WORKS[205].ris(doi="none").replace("ER  - \n", "\n") + WORKS[700].ris()
        items, messages = self.read("a.jsonl", parts)
        self.assertEqual(len(items), 598)
        self.assertEqual(messages, [(200, "invalid-issn"), (201, "unknown-json"), (202, "json-syntax"),
                                    (203, "invalid-issn"), (205, "ris-no-end"), (205, "invalid-doi")])

    def test_xml_faults(self):
        for root, form in ("dblp", Work.dblp), ("PubmedArticleSet", Work.pubmed):
            parts = [form(work) for work in WORKS]
            parts[0] = f"<{root}>{parts[0]}"
            parts[700] = form(WORKS[700], "<open>")
            parts[701] = form(WORKS[701]).rsplit("<", 1)[0] + "\n"
            parts[702] = form(WORKS[702], "<open>")
            items, messages = self.read("a.xml", [*parts, f"</{root}>"])
            self.assertEqual([item["title"] for item in items],
                             [work.title for work in WORKS if not 700 <= work.number <= 702])
            self.assertEqual(messages, [(number, "xml-syntax") for number in (700, 701, 702)])


class Option(Jobs):
    def threads(self, jobs):
        """How many there are once more has been read than a pipe holds."""
        command = [PROGRAM, "convert", "-", "-t", "csl", "--jobs", str(jobs)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as process:
            process.stdin.write("".join(work.bibtex() for work in WORKS).encode() * 4)
            process.stdin.flush()
            return len(list(Path(f"/proc/{process.pid}/task").iterdir()))

    def test_it_limits_the_threads(self):
        # ThreadSanitizer starts one of its own beside the program's second.
        extra = b"__tsan_init" in PROGRAM.read_bytes()
        self.assertEqual(self.threads(1), 1)
        self.assertEqual(self.threads(2), 2 + extra)
        self.assertIn(self.threads(3) - extra, (2, 3))

    def test_it_takes_a_whole_number(self):
        for wrong in "0", "-1", "two", "1.5", "":
            self.assertIn("--jobs takes a whole number above 0",
                          run("convert", "-", f"--jobs={wrong}", status=2).stderr)
        self.assertIn("bibtex", run("formats", "-j", "99999999999999999999999").stdout)
