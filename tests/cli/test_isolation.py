"""No input makes bibweave read another file or open a connection."""

import json
import os
import socket
import threading

from support import TestCase, run

SECRET = "Hidden Lentils"
RDF = (
    '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="https://schema.org/">'
    '<s:Book rdf:about="urn:b"><s:name>Moss %s</s:name></s:Book></rdf:RDF>'
)
DBLP = '<dblp><article key="a/b"><title>Moss %s</title></article></dblp>'
BOOK = {"@type": "https://schema.org/Book", "https://schema.org/name": "Moss"}
SCRIPT = '<script type="application/ld+json">%s</script>'
PAGE = "<html><body>%s" + SCRIPT % json.dumps(BOOK) + "</body></html>"


def xml_inputs(target):
    include = f'<xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="{target}" parse="text"/>'
    for name, document in ("rdfxml", RDF), ("dblp-xml", DBLP), ("html", PAGE):
        for prolog, content in (
            (f'<!DOCTYPE r [<!ENTITY x SYSTEM "{target}">]>', "&x;"),
            (f'<!DOCTYPE r [<!ENTITY x PUBLIC "p" "{target}">]>', "&x;"),
            (f'<!DOCTYPE r [<!ENTITY % x SYSTEM "{target}"> %x;]>', ""),
            (f'<!DOCTYPE r SYSTEM "{target}">', ""),
            (f"<!DOCTYPE r PUBLIC 'p' '{target}' []>", "&x;"),
            (f'<!-- <!DOCTYPE old> --><!DOCTYPE r SYSTEM "{target}">', "&x;"),
            (f'<?xml-stylesheet href="{target}"?>', ""),
            ("", include),
        ):
            yield name, prolog + document % content


def other_inputs(target):
    for context in target, [target], {"@import": target}, {"https://schema.org/name": {"@context": target}}:
        document = json.dumps({"@context": context, **BOOK})
        yield "jsonld", document
        yield "html", "<html>" + SCRIPT % document
    yield "html", PAGE % f'<script type="application/ld+json" src="{target}"></script>'
    yield "turtle", f"<urn:a> <http://www.w3.org/2002/07/owl#imports> <{target}> ."
    tex = f"\\input{{{target}}} \\include{{{target}}} \\input {target} "
    yield "bibtex", f'@preamble{{"{tex}"}} @book{{b, title={{{tex}}}, crossref={{{target}}}, file={{{target}}}}}'


def queries(target):
    for clause in "FROM", "FROM NAMED":
        yield f"SELECT * {clause} <{target}> {{ {{ ?s ?p ?o }} UNION {{ GRAPH ?g {{ ?s ?p ?o }} }} }}"
    yield f"DESCRIBE <{target}> FROM <{target}>"
    yield f"SELECT * {{ GRAPH <{target}> {{ ?s ?p ?o }} }}"
    yield f"SELECT * {{ SERVICE <{target}> {{ ?s ?p ?o }} }}"
    yield f"SELECT * {{ OPTIONAL {{ SERVICE SILENT <{target}> {{ ?s ?p ?o }} }} }}"
    yield f"LOAD <{target}>"


class Isolation(TestCase):
    """Three baits: a file whose text would show, a FIFO that tells of being opened, and a listener."""

    def setUp(self):
        super().setUp()
        self.touched = []
        self.is_over = False
        self.secret = self.write("secret.ttl", f'<urn:s> <urn:p> "{SECRET}" .\n')
        self.fifo = self.folder / "fifo"
        os.mkfifo(self.fifo)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}/x"
        self.watchers = [threading.Thread(target=watch) for watch in (self.watch_fifo, self.watch_port)]
        for watcher in self.watchers:
            watcher.start()
        self.targets = self.secret.as_uri(), self.fifo.as_uri(), "fifo", self.url

    def tearDown(self):
        self.is_over = True
        reader = os.open(self.fifo, os.O_RDONLY | os.O_NONBLOCK)
        self.listener.shutdown(socket.SHUT_RDWR)
        for watcher in self.watchers:
            watcher.join()
        os.close(reader)
        self.listener.close()

    def watch_fifo(self):
        while not self.is_over:
            with open(self.fifo, "wb"):
                self.touched.append("fifo")

    def watch_port(self):
        while True:
            try:
                connection, _ = self.listener.accept()
            except OSError:
                return
            self.touched.append("port")
            connection.close()

    def baits_taken(self, *args):
        self.touched.clear()
        result = run(*args, status=None, cwd=self.folder, env={"no_proxy": "*"}, timeout=60)
        self.assertNotEqual(result.returncode, 2, result.stderr)
        return set(self.touched) | ({"secret"} if SECRET in result.stdout + result.stderr else set())

    def test_each_bait_tells_when_it_is_asked_for(self):
        self.assertEqual(self.baits_taken("convert", self.secret), {"secret"})
        self.assertEqual(self.baits_taken("query", "--endpoint", self.url, "-e", "ASK {}"), {"port"})
        self.assertEqual(self.baits_taken("convert", "fifo"), {"fifo"})

    def test_inputs(self):
        for target in self.targets:
            for name, text in *xml_inputs(target), *other_inputs(target):
                with self.subTest(text):
                    self.assertEqual(self.baits_taken("convert", "-f", name, self.write("input", text)), set())

    def test_queries(self):
        source = self.write("a.bib", "@book{b, title={Moss}}")
        for target in self.targets:
            for query in queries(target):
                for engine in "default", "rasqal":
                    with self.subTest(query, engine=engine):
                        self.assertEqual(self.baits_taken("query", source, "--engine", engine, "-e", query), set())

    def test_the_documents_are_read_when_they_ask_for_nothing(self):
        for name, document in ("rdfxml", RDF), ("dblp-xml", DBLP), ("html", PAGE):
            self.assertIn("Moss", run("convert", "-f", name, stdin=document % "").stdout)
