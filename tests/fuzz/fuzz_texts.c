// Texts that hold no records, each reader on the same input: the documents of --cited, the words of
// a search, a typed name, an identifier for fetch, TeX's formulas, and a site's manifest and
// journal.
#include "fuzz.h"

#include "corpus/citations/documents.h"
#include "ops/search.h"
#include "pages/addresses/traits.h"
#include "remote/fetch/ask.h"
#include "search/people.h"
#include "search/words.h"
#include "site/manifest.h"
#include "text/encoding.h"
#include "text/html.h"

#include <unistd.h>

// Only a .bcf is read as a file, since the others could name any file to include.
static void scan_citations(BwStr text, unsigned variant, BwDiag *diag) {
    BwCitations citations = {0};
    BwCitingText citing = {&citations, text, text.data, .place = {"input", 1, 1}};
    if (bw_str_starts(text, "<?"))
        bw_read_citations(&citations, fuzz_file(&citations.arena, "input.bcf", text), diag);
    bw_scan_tex(&citing, variant % 2);
    citing.counted = text.data;
    bw_scan_markdown(&citing);
    fuzz_require(citations.places.count == bw_interner_count(&citations.keys),
                 "each key has a place");
    for (uint32_t i = 1; i <= citations.places.count; i++)
        fuzz_require(bw_is_utf8(bw_interner_get(&citations.keys, i)), "a key is UTF-8");
    bw_citations_free(&citations);
}

static BwCorpusView *library(void) {
    static BwCorpusView corpus;
    static BwDiag diag;
    if (corpus.has_read)
        return &corpus;
    diag = fuzz_diag();
    bw_corpus_init(&corpus, &(BwCorpusOptions){0}, bw_world_new(), &diag);
    const BwReader reader = bw_corpus_reader(&corpus);
    fuzz_require(bw_read_source(&reader, bw_source_of_bytes(bw_str(FUZZ_LIBRARY)), "library",
                                "file:///library", BW_ERROR) == BW_FILE_READ,
                 "the library is read");
    return &corpus;
}

static void search(const char *words) {
    BwOutput output = {0};
    bw_write_answer(library(), bw_search_answerer(&(BwSearch){.words = words}),
                    (BwAnswerFormat){.results = BW_RESULTS_TSV}, &output);
    free(output.buffer.data);
    BwBuffer name = {0};
    BwKeys people = {0};
    bw_put_search_words(&name, words);
    fuzz_require(bw_is_utf8(bw_buffer_str(&name)), "words are UTF-8");
    bw_people_named(bw_corpus_graph(library()), bw_buffer_text(&name), &people);
    free(people.at);
    free(name.data);
}

static void read_identifier(BwArena *arena, const char *text) {
    BwAsk ask;
    if (bw_ask_of_text(arena, text, &ask))
        fuzz_require(*ask.id && bw_is_utf8(bw_str(bw_ask_name(arena, &ask))),
                     "an identifier is UTF-8, and not empty");
}

static void render_formulas(BwArena *arena, BwStr tex) {
    BwBuffer html = {0};
    bw_put_html(&html, bw_from_tex(arena, tex, NULL, NULL));
    fuzz_require(bw_is_utf8(bw_buffer_str(&html)), "a page is UTF-8");
    fuzz_require(!bw_str_find(bw_buffer_str(&html), "<script"), "a page has no script");
    free(html.data);
}

static void read_manifest(BwStr text, const char *name, BwDiag *diag) {
    BwTree folder;
    fuzz_require(bw_tree_open(&folder, fuzz_folder(), diag), "the folder opens");
    BwManifest manifest = {0};
    const char *path = fuzz_file(&manifest.arena, name, text);
    bw_manifest_read(&manifest, &folder, diag);
    BW_EACH (page, manifest.pages)
        bw_traits_of_former(&manifest.arena, page);
    unlink(path);
    bw_manifest_free(&manifest);
    bw_tree_close(&folder);
}

// In memory of its exact size, so that a read past its NUL is seen. The caller frees it.
static BwStr decoded(BwStr input, BwDiag *diag) {
    BwBuffer text = {0};
    const BwSource source = bw_decode(bw_source_of_bytes(input), NULL, "input", diag);
    while (source.read(source.context, &text)) {
    }
    source.close(source.context);
    char *exact = bw_alloc(text.size + 1, 1);
    memcpy(exact, bw_buffer_text(&text), text.size);
    free(text.data);
    return (BwStr){exact, text.size};
}

void fuzz_one(BwStr input, unsigned variant) {
    BwDiag diag = fuzz_diag();
    BwArena arena = {0};
    const BwStr text = decoded(input, &diag);
    fuzz_forbid_loading();
    scan_citations(text, variant, &diag);
    search(text.data);
    read_identifier(&arena, text.data);
    render_formulas(&arena, text);
    if (bw_str_starts(input, "bibweave"))
        read_manifest(input, BW_MANIFEST_NAME, &diag);
    if (bw_str_starts(input, "file"))
        read_manifest(input, BW_JOURNAL_NAME, &diag);
    free((char *)text.data);
    bw_arena_free(&arena);
}
