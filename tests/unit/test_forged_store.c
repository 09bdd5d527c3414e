// A store whose checksums hold may still say what no load writes. Its readers must not crash.
#include "unit.h"

#include "folders.h"
#include "ops/convert.h"
#include "ops/explain.h"
#include "store/layout.h"

#include <stdio.h>

static const char ENTRIES[] =
    "@book{a, title={Silt}, author={Ila Vorn and Ivo Pell}, doi={10.5555/a}}\n"
    "@book{b, title={Silt}, author={Ila Vorn and Ivo Pell}, doi={10.5555/a}, year=2020}\n"
    "@book{c, title={Clay}, author={I. Vorn and Ivo Pell}, year=2021}\n";

typedef struct {
    char parent[32];
    BwArena arena;
    const char *folder;
    BwDiag diag;
    BwBuffer messages;
    BwWorld *world;
    BwCorpusView corpus;
    BwDisk *disk;
    BwOutput output;
} Fixture;

static void keep_message(void *context, const BwMessage *message) {
    bw_message_format(context, message);
}

static int set_up(void **state) {
    Fixture *f = *state = bw_alloc(1, sizeof *f);
    *f = (Fixture){.parent = "/tmp/bibweave-XXXXXX",
                   .diag = {.report = keep_message, .context = &f->messages},
                   .world = bw_world_new()};
    bw_corpus_init(&f->corpus, &(BwCorpusOptions){0}, f->world, &f->diag);
    return !mkdtemp(f->parent);
}

static int tear_down(void **state) {
    Fixture *f = *state;
    const int failed = remove_folder(f->parent);
    bw_corpus_free(&f->corpus);
    bw_disk_close(f->disk);
    bw_world_free(f->world);
    bw_arena_free(&f->arena);
    free(f->messages.data);
    free(f->output.buffer.data);
    free(f);
    return failed;
}

static void assert_has(BwBuffer *text, const char *part) {
    if (!strstr(bw_buffer_text(text), part))
        fail_msg("'%s' is not in: %s", part, bw_buffer_text(text));
}

// Loads ENTRIES, and opens the store after a commit that has emptied one of its tables.
static void open_store_without(Fixture *f, BwPairTable table) {
    const char *path = bw_arena_format(&f->arena, "%s/in.bib", f->parent);
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(ENTRIES, file) >= 0 && !fclose(file));
    f->folder = bw_arena_format(&f->arena, "%s/store", f->parent);
    assert_true(bw_store_update(&f->corpus.settings, f->folder,
                                &(BwStoreRequest){.inputs = &(BwTexts){&path, 1, 0}},
                                &(BwStoreOutcome){0}));
    f->disk = bw_disk_open(f->folder, BW_TO_WRITE, &f->diag);
    BwState *base = bw_disk_state(f->disk, &f->diag);
    BwChange *change = bw_change_new(base);
    BwKeys pairs = {0};
    bw_state_pairs(base, (BwTable)table, 0, UINT64_MAX, &pairs);
    BW_EACH (pair, pairs)
        bw_change_drop(change, (BwTable)table, *pair);
    assert_true(bw_disk_commit(f->disk, change, &f->diag));
    free(pairs.at);
    bw_change_free(change);
    bw_state_free(base);
    assert_true(bw_corpus_use_store(&f->corpus, f->disk, f->folder));
}

static void a_person_whose_records_are_nowhere_is_damage(void **state) {
    Fixture *f = *state;
    open_store_without(f, BW_RECORD_SOURCES);
    assert_false(bw_explain(&f->corpus, &(BwTexts){0}, "Ila Vorn", &f->output.buffer));
    assert_false(bw_corpus_is_sound(&f->corpus));
    assert_has(&f->messages, "[store-damaged]");
}

// As a store's reader would give it.
static void add_record(Fixture *f, const BwRecord *record) {
    BW_PUSH(f->corpus.set.records,
            (BwSourceRecord){bw_record_pack_into(&f->arena, record), {"in", 1, 1}, 1, false});
}

static void write_as(Fixture *f, const char *format) {
    assert_true(
        bw_convert(&f->corpus, &(BwTexts){0}, NULL, false, bw_format_named(format), &f->output));
}

static void a_record_may_lack_what_every_reader_gives(void **state) {
    Fixture *f = *state;
    BwOrganization places[] = {{.name = "Reed Institute"}, {.country = "NO"}};
    BwName name = {.part[BW_FAMILY] = "Vorn", .affiliations = {places, BW_COUNT(places), 0}};
    add_record(f, &(BwRecord){.field = {[BW_KEY] = "a", [BW_TITLE] = "", [BW_TYPE] = "book"},
                              .names = {&name, 1, 0}});
    assert_true(bw_explain(&f->corpus, &(BwTexts){0}, "a", &f->output.buffer));
    assert_has(&f->output.buffer, "Reed Institute");
    write_as(f, "bibtex");
    assert_has(&f->output.buffer, "@book{a,");
    write_as(f, "turtle");
    assert_has(&f->output.buffer, "dblp:Book");
}

static void a_work_may_have_too_few_links(void **state) {
    Fixture *f = *state;
    BwName name = {.part[BW_FAMILY] = "Vorn"};
    add_record(f, &(BwRecord){.field[BW_TITLE] = "Silt", .names = {&name, 1, 0}});
    const BwWeave *weave = bw_corpus_weave(&f->corpus);
    BwWork work = weave->works.at[0];
    BwRecord record;
    bw_weave_record(weave, &work, &f->arena, &record);
    assert_non_null(record.names.at->link);
    work.link_count = 0;
    bw_weave_record(weave, &work, &f->arena, &record);
    assert_null(record.names.at->link);
}

static void a_work_and_its_record_may_be_of_different_kinds(void **state) {
    Fixture *f = *state;
    BwName name = {.part[BW_FAMILY] = "Vorn"};
    add_record(
        f, &(BwRecord){.field = {[BW_TITLE] = "Silt", [BW_TYPE] = "book"}, .names = {&name, 1, 0}});
    BwWork *work = bw_corpus_weave(&f->corpus)->works.at;
    BwRecord record;
    bw_weave_record(&f->corpus.woven.weave, work, &f->arena, &record);
    record.iri = NULL;
    BwRdfWriter *writer =
        bw_rdf_writer_new(f->world, bw_format_named("ntriples")->syntax, &f->output, &f->diag);
    BwMapper mapper = {.sink = bw_rdf_writer_sink(writer), .nodes.world = f->world};
    bw_map_record(&mapper, &record);
    bw_mapper_free(&mapper);
    assert_true(bw_rdf_writer_finish(writer));
    assert_has(&f->output.buffer, "<about:blank> <https://dblp.org/rdf/schema#title> \"Silt.\"");
    f->output.buffer.size = 0;
    work->packed =
        bw_record_pack_into(&f->arena, &(BwRecord){BW_PREAMBLE, .field[BW_ENTRY_TYPE] = "book"});
    write_as(f, "bibtex");
    assert_string_equal(bw_buffer_text(&f->output.buffer), "");
}

static void a_statement_may_lack_its_terms(void **state) {
    Fixture *f = *state;
    bw_intern(&f->corpus.set.passthrough, BW_STR("\2<\0\0"));
    write_as(f, "ntriples");
    assert_string_equal(bw_buffer_text(&f->output.buffer),
                        "<about:blank> <urn:bibweave:damaged> <urn:bibweave:damaged> .\n");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_person_whose_records_are_nowhere_is_damage),
                                       TEST(a_record_may_lack_what_every_reader_gives),
                                       TEST(a_work_may_have_too_few_links),
                                       TEST(a_work_and_its_record_may_be_of_different_kinds),
                                       TEST(a_statement_may_lack_its_terms)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
