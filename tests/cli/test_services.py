"""Reading what dblp, OpenAlex and DataCite serve."""

import json

from support import TestCase, csl, data, run


def article(key, title):
    return f'<article key="journals/x/{key}"><title>{title}</title><year>2001</year></article>\n'


class DblpXml(TestCase):
    def test_entities_spans_and_identifiers(self):
        text = """<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE dblp SYSTEM "dblp.dtd">
<dblp><article key="journals/x/A" publtype="withdrawn">
<author pid="12/34" orcid="0000-0002-1825-0097">J&ouml;rg Weiß 0002</author>
<title>H<sub>2</sub>O &amp; <i>ice</i>.</title><month>May</month><year>2001</year>
<ee>https://doi.org/10.1000/ABC</ee></article></dblp>""".encode("latin-1")
        (work,) = csl("-", stdin=text)
        self.assertEqual(work["title"], "H<sub>2</sub>O & <i>ice</i>")
        self.assertEqual(work["author"][0]["given"], "Jörg")
        self.assertEqual(work["author"][0]["family"], "Weiß")
        self.assertEqual(work["issued"]["date-parts"], [[2001, 5]])
        self.assertEqual(work["DOI"], "10.1000/abc")
        triples = run("convert", "-", "-t", "ntriples", stdin=text).stdout
        for part in ("<https://dblp.org/pid/12/34>", "0000-0002-1825-0097", "#Withdrawn>"):
            self.assertIn(part, triples)

    def test_a_broken_record_costs_only_itself(self):
        for broken in (article("B", "a & b"), article("B", "&nosuch;"), "<article><title>Cut\n"):
            text = f"<dblp>\n{article('A', 'One')}{broken}{article('C', 'Two')}</dblp>"
            result = run("convert", self.write("a.xml", text), "-t", "csl", status=3)
            self.assertEqual(sorted(w["title"] for w in json.loads(result.stdout)), ["One", "Two"])
            self.assertIn("a.xml:3:", result.stderr)

    def test_a_cut_file_is_reported(self):
        result = run("convert", "-", "-t", "csl", stdin="<dblp>" + article("A", "One"), status=3)
        self.assertIn("breaks off", result.stderr)

    def test_person_page(self):
        text = f"""<dblpperson name="Ann Lee" pid="1/2"><person key="homepages/1/2">
<author pid="1/2">Ann Lee</author><url>https://orcid.org/0000-0002-1825-0097</url></person>
<r>{article("A", "One")}</r><coauthors><co><na pid="3/4">Bo Li</na></co></coauthors></dblpperson>"""
        self.assertEqual([work["title"] for work in csl("-", stdin=text)], ["One"])
        triples = run("convert", "-", "-t", "ntriples", stdin=text).stdout
        self.assertRegex(triples, r"<https://dblp.org/pid/1/2> .*0000-0002-1825-0097")


class Replies(TestCase):
    def test_dblp_search_without_hits(self):
        reply = {"result": {"query": "x", "hits": {"@total": "0", "@sent": "0"}}}
        self.assertEqual(csl("-", stdin=json.dumps(reply)), [])

    def test_every_dblp_hit(self):
        for path in data("dblp-json").rglob("*.json"):
            hits = json.loads(path.read_text())["result"]["hits"]["hit"]
            self.assertEqual(
                {work["id"] for work in csl(path)}, {"DBLP:" + hit["info"]["key"] for hit in hits}
            )

    def test_openalex_abstract(self):
        work = {"id": "https://openalex.org/W1", "title": "T", "publication_year": 2001}
        work["abstract_inverted_index"] = {"be": [1, 4], "to": [0, 3], "or": [2]}
        self.assertEqual(csl("-", stdin=json.dumps(work))[0]["abstract"], "to be or to be")
        work["abstract_inverted_index"]["far"] = [10**12]
        result = run("convert", "-", "-t", "csl", stdin=json.dumps(work))
        self.assertIn("left out the abstract", result.stderr)

    def test_datacite_in_both_forms(self):
        path = data("datacite/10.4230_lipics.tqc.2013.93.json")
        (work,) = csl(path)
        self.assertEqual((work["type"], work["page"]), ("paper-conference", "93-105"))
        self.assertEqual([name["family"] for name in work["editor"]], ["Severini", "Brandao"])
        bare = json.loads(path.read_text())["data"]["attributes"]
        self.assertEqual(csl("-", stdin=json.dumps(bare)), [work])
