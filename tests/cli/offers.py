"""What the build under test offers, found by using it. Each topic is a set of lines, and a line says
one thing that stays true when a later build adds another.

`offers.py FOLDER` freezes them in FOLDER/offers; see tests/release/README.md.
"""

import json
import re
import sys
import tempfile
from pathlib import Path
from urllib.parse import urlencode

from installed import BUILD, call
from rdflib import RDF, BNode, Graph, Literal
from serving import FORMS, Server, sparql
from sites import contents, entry, publish
from support import BW, DBLP, PROGRAM, ROOT, SCHEMA, graph, run

LIBRARY = BUILD / "libbibweave.so"
ARGUMENTS = {"author": "Nora Quill", "text": "twill", "work": "10.5555/weave.1"}
QUERIES = {
    "select": "SELECT ?work { ?work a dblp:Publication }",
    "ask": "ASK { ?work a dblp:Publication }",
    "construct": "CONSTRUCT WHERE { ?work dblp:title ?title }",
    "describe": "DESCRIBE <https://doi.org/10.5555/weave.1>",
}
RESULT_FORMATS = "table tsv csv json xml".split()
RESULT_TYPES = """application/sparql-results+json application/sparql-results+xml application/json
    application/xml text/csv text/tab-separated-values""".split()
ENDPOINT_FORMATS = "json srj xml srx csv tsv html turtle ttl n3 ntriples nt jsonld json-ld rdfxml rdf".split()
# Predicates are also listed for the things of each of these classes.
SUBJECTS = [DBLP[name] for name in "Publication Signature Person Group Stream".split()] + [
    SCHEMA[name] for name in "Organization Book Event Grant PublicationIssue PublicationVolume".split()
]
PREFIXES = {"dblp:": DBLP, "schema:": SCHEMA, "bw:": BW, "xsd:": "http://www.w3.org/2001/XMLSchema#"}
SLUG = re.compile(r"^(pub|person|venue|org)/[^/]+/")


def succeeds(*args):
    result = run(*args, status=None)
    return result.returncode == 0 and result.stdout != ""


def command_names():
    listed = run("--help").stdout.partition("Commands:\n")[2].partition("\n\n")[0]
    return re.findall(r"^  (\S+)", listed, re.M)


def format_rows():
    """Each format's name, whether it is read, whether it is written, and its extensions."""
    for line in run("formats").stdout.splitlines()[1:]:
        name, read, written, *extensions = line.split()
        yield name, read == "yes", written == "yes", [word for word in extensions if word != "-"]


def short(iri):
    for prefix, namespace in PREFIXES.items():
        if iri.startswith(str(namespace)):
            return prefix + iri[len(namespace) :]
    return f"<{iri}>"


def kind(term):
    if isinstance(term, Literal):
        return short(term.datatype) if term.datatype else "string with a language" if term.language else "string"
    return "blank node" if isinstance(term, BNode) else "IRI"


def commands(inputs, scratch):
    for name in command_names():
        if succeeds("help", name):
            yield name
    for words in "--help", "--version", "--generate man", "--generate bash", "--generate zsh":
        if succeeds(*words.split()):
            yield words


def options(inputs, scratch):
    for command in command_names():
        rows = re.findall(r"^ +(?:(-\w), )?(--[\w-]+)( \S)?", run(command, "--help").stdout, re.M)
        words = []
        for letter, name, value in rows:
            yield f"{command} {name}{' VALUE' if value else ''}"
            if letter:
                yield f"{command} {letter} is {name}"
            for spelling in filter(None, (letter, name)):
                words += [spelling, "1"] if value else [spelling]
        # The words hold --help, so they are parsed and nothing is done.
        run(command, *words, "--help")
    if succeeds("query", inputs, "--engine", "rasqal", "-e", QUERIES["select"]):
        yield "query --engine rasqal"


def formats(inputs, scratch):
    for name, is_read, is_written, extensions in format_rows():
        yield from (f"{name} has the extension .{extension}" for extension in extensions)
        if is_read:
            yield f"{name} is read"
        if not is_written:
            continue
        text = run("convert", inputs, "-t", name).stdout
        if "Counting Threads" in text:
            yield f"{name} is written"
        if is_read and "Counting Threads" in run("convert", "-f", name, stdin=text).stdout:
            yield f"{name} is read back"
        for extension in extensions:
            path = scratch / f"output.{extension}"
            run("convert", inputs, "-o", path)
            if path.read_bytes() == text.encode():
                yield f"{name} is written to .{extension}"


def queries(inputs, scratch):
    for line in run("query", "--list").stdout.splitlines():
        name, needs = re.match(r"(\S+)((?: -p \S+)*)", line).groups()
        variables = sorted(re.findall(r"-p (\w+)=", needs))
        yield f"{name} needs {' and '.join(variables) or 'no parameter'}"
        if not set(variables) <= set(ARGUMENTS):
            continue
        given = [word for variable in variables for word in ("-p", f"{variable}={ARGUMENTS[variable]}")]
        answer = json.loads(run("query", inputs, "-n", name, *given, "-t", "json").stdout)
        for place, column in enumerate(answer["head"]["vars"], 1):
            yield f"{name} column {place} is {column}"
        for row in answer["results"]["bindings"]:
            for column, term in row.items():
                held = short(term["datatype"]) if "datatype" in term else term["type"]
                yield f"{name} has {held} in {column}"


def results(inputs, scratch):
    written = [name for name, _, is_written, _ in format_rows() if is_written]
    for form, query in QUERIES.items():
        for name in RESULT_FORMATS + written:
            if succeeds("query", inputs, "-e", query, "-t", name):
                yield f"{form} as {name}"
    for name in RESULT_FORMATS:
        path, select = scratch / f"rows.{name}", ("query", inputs, "-e", QUERIES["select"])
        is_written = run(*select, "-o", path, status=None).returncode == 0
        if is_written and path.read_bytes() == run(*select, "-t", name).stdout.encode():
            yield f"select to .{name}"


def terms(inputs, scratch):
    for term, class_ in Graph().parse(ROOT / "vocab/bibweave.ttl").subject_objects(RDF.type):
        yield f"vocabulary: {short(term)} a {short(class_)}"
    for view in "both", "dblp", "schema":
        triples = graph(inputs, "--vocab", view)
        for subject, predicate, value in triples:
            if predicate == RDF.type:
                yield f"{view}: a {short(value)}"
                continue
            use = f"{short(predicate)} {kind(value)}"
            yield f"{view}: {use}"
            if view == "both":
                classes = set(triples.objects(subject, RDF.type)).intersection(SUBJECTS)
                yield from (f"on {short(class_)}: {use}" for class_ in classes)


def site_paths(inputs, site):
    publish(site, inputs)
    return sorted(contents(site))


def paths(inputs, scratch):
    # More works than fit on one page of a list.
    many = "".join(entry(f"k{n}", f"Sampler {n}", year=1500 + n) for n in range(250))
    publish(scratch / "long", "-", stdin=many)
    for path in site_paths(inputs, scratch / "site") + list(contents(scratch / "long")):
        yield SLUG.sub(r"\1/SLUG/", path)


def page_requests(files):
    """Each is a description, a path, and the other arguments of `Server.ask`."""
    for path in files:
        yield "GET /" + SLUG.sub(r"\1/SLUG/", path), f"/{path}", {}
        if path.endswith("index.html"):
            folder = path.removesuffix("index.html")
            shown = SLUG.sub(r"\1/SLUG/", folder)
            for form in FORMS:
                yield f"GET /{shown} accepting {form}", f"/{folder}", {"Accept": form}
    for method in "HEAD", "OPTIONS":
        yield f"{method} /", "/", {"method": method}


def endpoint_requests():
    for accepted in FORMS:
        yield f"GET /sparql accepting {accepted}", "/sparql", {"Accept": accepted}
    for form in "select", "construct":
        query, shown = QUERIES[form], f"GET /sparql?query={form.upper()}"
        yield shown, sparql(query), {}
        for accepted in RESULT_TYPES + FORMS:
            yield f"{shown} accepting {accepted}", sparql(query), {"Accept": accepted}
        for parameter in "format", "download":
            for name in ENDPOINT_FORMATS:
                yield f"{shown}&{parameter}={name}", sparql(query, **{parameter: name}), {}
    yield "GET /sparql?name=search&$text=TEXT", "/sparql?name=search&$text=twill", {}
    yield "OPTIONS /sparql", "/sparql", {"method": "OPTIONS"}
    for media_type, body in [
        ("application/sparql-query", QUERIES["select"]),
        ("application/x-www-form-urlencoded", urlencode({"query": QUERIES["select"]})),
    ]:
        yield f"POST /sparql of {media_type}", "/sparql", {
            "method": "POST", "body": body.encode(), "Content_Type": media_type}


def routes(inputs, scratch):
    requests = [*page_requests(site_paths(inputs, scratch / "site")), *endpoint_requests()]
    server = Server(PROGRAM, inputs)
    try:
        for shown, path, more in requests:
            reply = server.ask(path, **more)
            if reply.status < 300:
                yield f"{shown} gives {reply.type if 'Content-Type' in reply.headers else reply.status}"
    finally:
        server.stop()


def exports(inputs, scratch):
    yield "soname " + re.search(r"SONAME.*\[(.*)\]", call("readelf", "-d", LIBRARY).stdout)[1]
    for line in call("nm", "-D", "--defined-only", LIBRARY).stdout.splitlines():
        _, section, symbol = line.split()
        # An old program finds its version of a function whether or not that is still the default.
        if section == "T":
            yield symbol.replace("@@", "@")


TOPICS = commands, options, formats, queries, results, terms, paths, routes, exports


def survey(topic, release):
    with tempfile.TemporaryDirectory() as scratch:
        return set(topic(release / "inputs", Path(scratch)))


def frozen_file(topic, release):
    return release / "offers" / f"{topic.__name__}.txt"


def freeze(release):
    (release / "offers").mkdir()
    for topic in TOPICS:
        lines = sorted(survey(topic, release))
        frozen_file(topic, release).write_text("".join(f"{line}\n" for line in lines), "utf-8")


if __name__ == "__main__":
    freeze(Path(sys.argv[1]))
