"""The shared library leaves its host's use of jansson and libxml2 alone."""

import subprocess

from installed import InstalledTestCase, call
from support import PROGRAM

SANITIZERS = {b"__asan_init": "-fsanitize=address,undefined", b"__tsan_init": "-fsanitize=thread"}
FLAGS = ["-Wall", "-Wextra", "-Werror"]
FLAGS += [flag for symbol, flag in SANITIZERS.items() if symbol in PROGRAM.read_bytes()]

JANSSON_HOST = r"""
#include <bibweave.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

static long made, freed;

static void *counted_malloc(size_t size) {
    made++;
    return malloc(size);
}

static void counted_free(void *memory) {
    freed++;
    free(memory);
}

static void show_allocator(void) {
    json_malloc_t allocate;
    json_free_t release;
    json_get_alloc_funcs(&allocate, &release);
    if (allocate == malloc && release == free)
        puts("default");
    else
        puts(allocate == counted_malloc && release == counted_free ? "host's" : "another");
}

static void read_json(const char *path) {
    bibweave_corpus *corpus = bibweave_open(NULL, NULL, NULL);
    printf("status %d\n", bibweave_add_path(corpus, path, NULL));
    bibweave_close(corpus);
}

int main(int argc, char **argv) {
    show_allocator();
    read_json(argv[argc - 1]);
    show_allocator();
    json_set_alloc_funcs(counted_malloc, counted_free);
    read_json(argv[argc - 1]);
    show_allocator();
    printf("used %d, left %ld\n", made > 0, made - freed);
}
"""

# Arguments: "generic", "structured" or "none" for the handlers that the host sets; then inputs.
LIBXML_HOST = r"""
#include <bibweave.h>
#include <libxml/globals.h>
#include <libxml/parser.h>
#include <stdio.h>
#include <string.h>

static int generic_calls, structured_calls;
static xmlGenericErrorFunc generic;
static xmlStructuredErrorFunc structured;
static void *generic_context, *structured_context;

static void on_generic(void *calls, const char *format, ...) {
    (void)format;
    ++*(int *)calls;
}

static void on_structured(void *calls, const xmlError *error) {
    (void)error;
    ++*(int *)calls;
}

static void check_handlers(const char *when) {
    if (xmlGenericError != generic || xmlGenericErrorContext != generic_context ||
        xmlStructuredError != structured || xmlStructuredErrorContext != structured_context)
        printf("the handlers were changed %s\n", when);
}

static void report(void *context, const bibweave_message *message) {
    (void)context;
    check_handlers("while reading");
    fputs(message->formatted, stdout);
}

static int print_row(void *context, const bibweave_term *const *terms, size_t count) {
    (void)context;
    check_handlers("while querying");
    return printf("title %s\n", terms[count - 1]->text) < 0;
}

static void parse(const char *xml) {
    xmlDoc *document = xmlReadMemory(xml, (int)strlen(xml), "host.xml", NULL, 0);
    printf("root %s\n", document ? (const char *)xmlDocGetRootElement(document)->name : "none");
    xmlFreeDoc(document);
}

int main(int argc, char **argv) {
    xmlInitParser();
    if (strcmp(argv[1], "none"))
        xmlSetGenericErrorFunc(&generic_calls, on_generic);
    if (!strcmp(argv[1], "structured"))
        xmlSetStructuredErrorFunc(&structured_calls, (xmlStructuredErrorFunc)on_structured);
    generic = xmlGenericError;
    generic_context = xmlGenericErrorContext;
    structured = xmlStructuredError;
    structured_context = xmlStructuredErrorContext;

    bibweave_corpus *a = bibweave_open(NULL, report, NULL);
    bibweave_corpus *b = bibweave_open(NULL, report, NULL);
    check_handlers("by opening");
    for (int i = 2; i < argc; i++)
        printf("status %d\n", bibweave_add_path(a, argv[i], NULL));
    bibweave_query *query = bibweave_query_new("SELECT ?title { ?work dblp:title ?title }");
    bibweave_query_rows(a, query, print_row, NULL);
    bibweave_query_free(query);
    if (!bibweave_model(a) || !bibweave_world(b))
        return 1;
    check_handlers("by Redland");
    bibweave_close(a);
    bibweave_close(b);
    check_handlers("by closing");
    printf("generic %d, structured %d\n", generic_calls, structured_calls);

    parse("<?xml version='1.0' encoding='ISO-8859-1'?><caf\xE9/>");
    if (strcmp(argv[1], "none")) {
        parse("<a><b></a>");
        printf("generic %d, structured %d\n", generic_calls > 0, structured_calls > 0);
    }
}
"""

# Every close comes in the middle of one of the host's documents.
STREAMING_HOST = r"""
#include <bibweave.h>
#include <libxml/parser.h>
#include <stdio.h>
#include <string.h>

static void feed(xmlParserCtxt *parser, const char *xml, int is_last) {
    xmlParseChunk(parser, xml, (int)strlen(xml), is_last);
}

int main(void) {
    xmlAddEncodingAlias("ISO-8859-1", "western");
    xmlParserCtxt *parser = xmlCreatePushParserCtxt(NULL, NULL, NULL, 0, NULL);
    feed(parser, "<?xml version='1.0' encoding='ISO-8859-1'?><a>", 0);
    for (int i = 0; i < 3; i++) {
        bibweave_close(bibweave_open(NULL, NULL, NULL));
        feed(parser, "\xE9", 0);
    }
    feed(parser, "</a>", 1);
    printf("%s %s\n", xmlDocGetRootElement(parser->myDoc)->children->content, xmlGetEncodingAlias("western"));
    xmlFreeDoc(parser->myDoc);
    xmlFreeParserCtxt(parser);
}
"""

RDF_XML = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Bag rdf:about="urn:a"/><a:b xmlns:a="urn:a:"></a:c></rdf:RDF>"""
DBLP_XML = """<dblp><article key="journals/a/One"><title>Broken</b></article>
<article key="journals/a/Two"><title>Moss.</title></article></dblp>"""
OUR_PART = """\
a.rdf:2:1: warning: a part of the file was skipped: XML parser error: Opening and ending tag \
mismatch: a:b line 0 and a:c [rdf-syntax]
status 3
a.xml:1:7: warning: skipped this <article> record: Opening and ending tag mismatch: title line 1 \
and b (line 1) [xml-syntax]
status 3
title Moss.
generic 0, structured 0
root café
"""


class Host(InstalledTestCase):
    def build(self, source, package):
        [library] = self.prefix.glob("**/libbibweave.so")
        env = {"PKG_CONFIG_PATH": str(library.parent / "pkgconfig")}
        flags = call("pkg-config", "--cflags", "--libs", "bibweave", package, env=env).stdout.split()
        program = self.folder / "host"
        call("cc", *FLAGS, self.write("host.c", source), "-o", program, *flags, f"-Wl,-rpath,{library.parent}")
        return program

    def assertPrints(self, expected, *command):
        result = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=self.folder, timeout=60)
        self.assertEqual((result.stdout, result.stderr, result.returncode), (expected, "", 0))

    def test_the_allocator_of_jansson_stays_the_host_s(self):
        works = self.write("a.json", '[{"id": "a", "type": "book", "title": "Moss"}]')
        expected = "default\nstatus 0\ndefault\nstatus 0\nhost's\nused 1, left 0\n"
        self.assertPrints(expected, self.build(JANSSON_HOST, "jansson"), works)

    def test_the_error_handlers_of_libxml2_stay_the_host_s(self):
        host = self.build(LIBXML_HOST, "libxml-2.0")
        self.write("a.rdf", RDF_XML)
        self.write("a.xml", DBLP_XML)
        for handlers, own_error in (
            ("none", ""),
            ("generic", "root none\ngeneric 1, structured 0\n"),
            ("structured", "root none\ngeneric 0, structured 1\n"),
        ):
            with self.subTest(handlers):
                self.assertPrints(OUR_PART + own_error, host, handlers, "a.rdf", "a.xml")

    def test_closing_frees_nothing_that_the_host_s_parser_uses(self):
        self.assertPrints("ééé ISO-8859-1\n", self.build(STREAMING_HOST, "libxml-2.0"))
