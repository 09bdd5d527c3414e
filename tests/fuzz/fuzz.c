#include "fuzz.h"

#include "../unit/folders.h"
#include "base/files.h"
#include "base/unzstd.h"
#include "ops/check.h"
#include "ops/view.h"

#include <fcntl.h>
#include <libxml/parser.h>
#include <stdio.h>
#include <unistd.h>

const char FUZZ_LIBRARY[] =
    "@preamble{\"\\def\\x{y}\"} @string{mud = {Journal of Mud}}\n"
    "@article{silt, author = {Vorn, Ila and de Wit, Jr, Jan and {Loom Guild}}, journal = mud,\n"
    "  title = {Silt-laden rivers at $\\alpha^2$}, year = 2020, doi = {10.5555/a}, shelf = {3},\n"
    "  keywords = {silt, C++}, abstract = {\xE6\xB2\xB3\xE6\xB5\x81 and weaving}}\n"
    "@inproceedings{clay, author = {I. Vorn and M\\\"uller, Ada}, title = {Clay},\n"
    "  crossref = {days}, eprint = {2001.99999}, archiveprefix = {arXiv}}\n"
    "@proceedings{days, editor = {Pell, Ivo}, title = {Loom Days}, year = 2021}\n"
    "TY  - JOUR\nTI  - Silt-laden rivers\nDO  - 10.5555/a\nVL  - 27\nER  - \n"
    "{\"DOI\": \"10.5555/b\", \"type\": \"journal-article\", \"title\": [\"Reeds\"],\n"
    " \"author\": [{\"family\": \"Vorn\", \"given\": \"Ila\", \"ORCID\": \"0000-0002-1825-0097\",\n"
    "  \"affiliation\": [{\"name\": \"Reed Institute\"}]}], \"container-title\": [\"Mud\"],\n"
    " \"funder\": [{\"name\": \"Yarn Trust\", \"award\": [\"Y-1\"]}],\n"
    " \"reference\": [{\"key\": \"r\", \"DOI\": \"10.5555/a\"}]}\n"
    "{\"@id\": \"urn:x:a\", \"urn:x:p\": [7, {\"urn:x:q\": {\"@value\": \"b\", \"@language\": "
    "\"de\"}}]}\n";

void fuzz_require(bool holds, const char *claim) {
    if (holds)
        return;
    fprintf(stderr, "untrue: %s\n", claim);
    abort();
}

static void drop_message(void *context, const BwMessage *message) {
    (void)context;
    BwBuffer line = {0};
    bw_message_format(&line, message);
    free(line.data);
}

BwDiag fuzz_diag(void) {
    return (BwDiag){.report = drop_message};
}

static bool read_a_little(void *context, BwBuffer *into) {
    BwStr *rest = context;
    const size_t size = BW_MIN(rest->size, (size_t)61);
    bw_put_bytes(into, rest->data, size);
    *rest = bw_str_from(*rest, size);
    return size;
}

BwSource fuzz_trickle(BwStr bytes) {
    BwStr *rest = bw_alloc(1, sizeof *rest);
    *rest = bytes;
    return (BwSource){read_a_little, free, rest};
}

static char folder[] = "/tmp/bibweave-fuzz-XXXXXX";

static void remove_own_folder(void) {
    remove_folder(folder);
}

const char *fuzz_folder(void) {
    static bool is_made;
    fuzz_require(is_made || (mkdtemp(folder) && !atexit(remove_own_folder)), "a folder is made");
    is_made = true;
    return folder;
}

// A new file, since some file systems flush one that is emptied and written again.
const char *fuzz_file(BwArena *arena, const char *name, BwStr bytes) {
    const char *path = bw_path_join(arena, fuzz_folder(), name);
    unlink(path);
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    fuzz_require(descriptor >= 0 && !bw_write_all(descriptor, bytes), "a file is written");
    close(descriptor);
    return path;
}

static void write_as(BwCorpusView *corpus, const char *name) {
    const BwFormat *format = bw_format_named(name);
    BwOutput output = {0};
    if (format->writes_graph) {
        BwRdfWriter *writer = bw_rdf_writer_new(corpus->settings.world, format->syntax, &output,
                                                corpus->settings.diag);
        bw_woven_emit(&corpus->woven, bw_rdf_writer_sink(writer));
        bw_rdf_writer_finish(writer);
    } else {
        bw_write_records(&corpus->woven, NULL, format, &output);
    }
    fuzz_require(bw_is_utf8(bw_buffer_str(&output.buffer)), "the output is UTF-8");
    free(output.buffer.data);
}

static xmlParserInput *forbid_loading(const char *url, const char *id, xmlParserCtxt *parser) {
    (void)url;
    (void)id;
    (void)parser;
    fuzz_require(false, "libxml2 loads nothing");
    return NULL;
}

void fuzz_forbid_loading(void) {
    xmlSetExternalEntityLoader(forbid_loading);
}

void fuzz_convert(BwStr input, const char *format, unsigned variant) {
    static const char *const WRITERS[] = {"turtle", "bibtex",   "jsonld", "ris",      "ntriples",
                                          "csl",    "biblatex", "rdfxml", "crossref", "csv"};
    const size_t round = variant / BW_COUNT(WRITERS);
    const BwCorpusOptions options = {.from = format && round % 2 ? bw_format_named(format) : NULL,
                                     .raw = round == 2};
    BwDiag diag = fuzz_diag();
    BwCorpusView corpus;
    fuzz_forbid_loading();
    BwWorld *world = bw_world_new();
    bw_corpus_init(&corpus, &options, world, &diag);
    const BwReader reader = bw_corpus_reader(&corpus);
    const BwSource source = bw_source_unzstd(fuzz_trickle(input), "input", &diag);
    if (bw_read_source(&reader, source, "input", "file:///input", BW_ERROR) == BW_FILE_READ) {
        if (round == 3)
            bw_check(&corpus.woven);
        write_as(&corpus, WRITERS[variant % BW_COUNT(WRITERS)]);
    }
    bw_corpus_free(&corpus);
    bw_world_free(world);
}
