// The shared library, through its header. The core only makes a store for it.
#include "api/bibweave.h"
#include "folders.h"
#include "store/store.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <stdio.h>
#include <unistd.h>

#define TITLE "https://dblp.org/rdf/schema#title"
#define TITLES "SELECT ?t { ?w dblp:title ?t } ORDER BY ?t"
#define BIB                                                                                        \
    "@article{a, title={Alpha}, author={Ann Lee}, year=2001}\n@article{b, title={Beta}, "          \
    "author={Bo Ray}, year=2002}\n"
#define MORE "@article{c, title={Gamma}, year=2003}\n"

typedef struct {
    bibweave_corpus *corpus;
    BwArena arena;
    BwBuffer messages;
    BwBuffer out;
    char folder[32];
} Fixture;

static void keep_message(void *context, const bibweave_message *message) {
    bw_put_format(&((Fixture *)context)->messages, "%d %s %s:%lu %s", message->severity,
                  message->code, bw_either(message->file, ""), message->line, message->formatted);
}

static int keep_bytes(void *context, const char *bytes, size_t size) {
    bw_put_bytes(&((Fixture *)context)->out, bytes, size);
    return 0;
}

static int keep_row(void *context, const bibweave_term *const *terms, size_t count) {
    BwBuffer *out = &((Fixture *)context)->out;
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(terms[i]->size, strlen(terms[i]->text));
        bw_put_format(out, "%s=%d:%s%s%s;", terms[i]->variable, terms[i]->kind, terms[i]->text,
                      bw_either(terms[i]->language, ""), bw_either(terms[i]->datatype, ""));
    }
    return 0;
}

static int keep_first_row(void *context, const bibweave_term *const *terms, size_t count) {
    return !keep_row(context, terms, count);
}

static const char *take(Fixture *f, BwBuffer *buffer) {
    const char *text = bw_arena_str(&f->arena, bw_buffer_str(buffer));
    buffer->size = 0;
    return text;
}

static void assert_has(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("'%s' is not in: %s", part, text);
}

static void assert_reported(Fixture *f, const char *part) {
    assert_has(take(f, &f->messages), part);
}

static bibweave_status add(Fixture *f, const char *text) {
    return bibweave_add_bytes(f->corpus, text, strlen(text), "in.txt", NULL);
}

static bibweave_corpus *reopen(Fixture *f, const char *const *options) {
    bibweave_close(f->corpus);
    return f->corpus = bibweave_open(options, keep_message, f);
}

// Gives what a query writes, or with no format its rows.
static const char *answer(Fixture *f, const char *sparql, const char *format) {
    bibweave_query *query = bibweave_query_new(sparql);
    const bibweave_status status =
        format ? bibweave_query_write(f->corpus, query, format, keep_bytes, f)
               : bibweave_query_rows(f->corpus, query, keep_row, f);
    bibweave_query_free(query);
    return status ? bw_arena_format(&f->arena, "status %d", status) : take(f, &f->out);
}

static const char *written(Fixture *f, const char *format) {
    assert_int_equal(bibweave_write(f->corpus, format, keep_bytes, f), BIBWEAVE_OK);
    return take(f, &f->out);
}

static const char *path_of(Fixture *f, const char *name) {
    return bw_arena_format(&f->arena, "%s/%s", f->folder, name);
}

static int set_up(void **state) {
    Fixture *f = *state = bw_alloc(1, sizeof *f);
    *f = (Fixture){.folder = "/tmp/bibweave-XXXXXX"};
    return !mkdtemp(f->folder) || !reopen(f, NULL) || add(f, BIB);
}

static int tear_down(void **state) {
    Fixture *f = *state;
    bibweave_close(f->corpus);
    const int failed = remove_folder(f->folder);
    bw_arena_free(&f->arena);
    free(f->messages.data);
    free(f->out.data);
    free(f);
    return failed;
}

static void every_form_of_query_gives_rows(void **state) {
    Fixture *f = *state;
    assert_string_equal(answer(f, TITLES, NULL), "t=3:Alpha.;t=3:Beta.;");
    assert_string_equal(answer(f, "SELECT ?l ?n ?u { BIND('x'@en AS ?l) BIND(1 AS ?n) }", NULL),
                        "l=3:xen;n=3:1" BW_XSD "integer;u=0:;");
    assert_string_equal(answer(f, "ASK { ?w dblp:title 'None' }", NULL),
                        "boolean=3:false" BW_XSD "boolean;");
    assert_string_equal(answer(f, "CONSTRUCT { <a:s> <a:p> 'o' } {}", NULL),
                        "subject=1:a:s;predicate=1:a:p;object=3:o;");
    bibweave_query *query = bibweave_query_new(TITLES);
    assert_int_equal(bibweave_query_rows(f->corpus, query, keep_first_row, f), BIBWEAVE_OK);
    assert_string_equal(take(f, &f->out), "t=3:Alpha.;");
    bibweave_query_free(query);
}

static void answers_are_written_in_a_format_that_fits(void **state) {
    Fixture *f = *state;
    assert_string_equal(answer(f, TITLES, "csv"), "t\r\nAlpha.\r\nBeta.\r\n");
    assert_has(answer(f, "SELECT ('=1' AS ?x) {}", "safe-csv"), "'=1");
    assert_string_equal(answer(f, "CONSTRUCT { <a:s> <a:p> 'o' } {}", "ntriples"),
                        "<a:s> <a:p> \"o\" .\n");
    const char *selection = answer(f, "SELECT ?w { ?w dblp:title 'Beta.' }", "bibtex");
    assert_has(selection, "@article{b,");
    assert_null(strstr(selection, "Alpha"));
    assert_string_equal(answer(f, TITLES, "turtle"), "status 2");
    assert_string_equal(answer(f, "ASK {}", "bibtex"), "status 2");
    assert_string_equal(answer(f, "DESCRIBE <a:s>", "csv"), "status 2");
    assert_string_equal(answer(f, "SELECT {", "csv"), "status 1");
    assert_reported(f, "<query>:1");
    assert_string_equal(answer(f, "ASK { ?w dblp:title 'Beta.' }", NULL),
                        "boolean=3:true" BW_XSD "boolean;");
}

static void a_bound_text_stays_text(void **state) {
    Fixture *f = *state;
    bibweave_query *query = bibweave_query_new("SELECT ?y { BIND(?x AS ?y) }");
    const struct {
        bibweave_kind kind;
        const char *text;
        const char *tag;
        const char *row; // NULL if it is refused
    } cases[] = {{BIBWEAVE_LITERAL, "<a:b>", NULL, "y=3:<a:b>;"},
                 {BIBWEAVE_LITERAL, "12", NULL, "y=3:12;"},
                 {BIBWEAVE_LITERAL, "\" }\n\\u0022 \xc3\xa9", NULL, "y=3:\" }\n\\u0022 \xc3\xa9;"},
                 {BIBWEAVE_LITERAL, "x", "de-1996", "y=3:xde-1996;"},
                 {BIBWEAVE_LITERAL, "x", "a:t", "y=3:xa:t;"},
                 {BIBWEAVE_IRI, "a:b", NULL, "y=1:a:b;"},
                 {BIBWEAVE_IRI, "a:b c", NULL, NULL},
                 {BIBWEAVE_IRI, "relative", NULL, NULL},
                 {BIBWEAVE_LITERAL, "x", "e n", NULL},
                 {BIBWEAVE_LITERAL, "\xff", NULL, NULL},
                 {BIBWEAVE_BLANK, "b", NULL, NULL}};
    for (size_t i = 0; i < BW_COUNT(cases); i++) {
        assert_int_equal(
            bibweave_query_bind(query, "x", cases[i].kind, cases[i].text, cases[i].tag),
            cases[i].row ? BIBWEAVE_OK : BIBWEAVE_MISUSE);
        if (!cases[i].row)
            continue;
        assert_int_equal(bibweave_query_rows(f->corpus, query, keep_row, f), BIBWEAVE_OK);
        assert_string_equal(take(f, &f->out), cases[i].row);
    }
    bibweave_query_free(query);
}

static void a_built_in_query_needs_its_parameters(void **state) {
    Fixture *f = *state;
    assert_null(bibweave_built_in("none"));
    assert_string_equal(answer(f, bibweave_built_in("search"), NULL), "status 2");
    assert_reported(f, "needs a value for ?text");
    assert_has(answer(f, bibweave_built_in("papers-per-year"), "csv"), "2002,1");
}

static void a_query_stops_at_its_timeout(void **state) {
    Fixture *f = *state;
    bibweave_query *query = bibweave_query_new(
        "ASK { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?n ?o . ?p ?q ?r "
        "FILTER(CONCAT(STR(?c), STR(?f), STR(?i), STR(?l), STR(?o), STR(?r)) = 'none') }");
    assert_int_equal(bibweave_query_limit(query, -1, 0), BIBWEAVE_MISUSE);
    assert_int_equal(bibweave_query_limit(query, 0.01, 0), BIBWEAVE_OK);
    assert_int_equal(bibweave_query_rows(f->corpus, query, keep_row, f), BIBWEAVE_FAILED);
    assert_reported(f, "3 query-stopped");
    bibweave_query_free(query);
}

static void bad_input_is_reported_and_the_corpus_goes_on(void **state) {
    Fixture *f = *state;
    assert_int_equal(bibweave_add_path(f->corpus, path_of(f, "none.bib"), NULL), BIBWEAVE_FAILED);
    assert_reported(f, "3 unreadable");
    assert_int_equal(add(f, "Dear diary"), BIBWEAVE_FAILED);
    assert_reported(f, "3 unknown-format in.txt:0");
    assert_int_equal(bibweave_add_bytes(f->corpus, NULL, 0, NULL, NULL), BIBWEAVE_FAILED);
    assert_int_equal(bibweave_add_bytes(f->corpus, "x", 1, NULL, "word"), BIBWEAVE_MISUSE);
    assert_int_equal(bibweave_add_path(f->corpus, NULL, NULL), BIBWEAVE_MISUSE);
    assert_int_equal(bibweave_add_path(NULL, "x", NULL), BIBWEAVE_MISUSE);
    assert_int_equal(add(f, "\n@article{x, title = {\n\n" MORE), BIBWEAVE_PARTIAL);
    assert_reported(f, "in.txt:2");
    assert_string_equal(answer(f, TITLES, NULL), "t=3:Alpha.;t=3:Beta.;t=3:Gamma.;");
    assert_int_equal(add(f, MORE), BIBWEAVE_MISUSE);
    assert_reported(f, "input cannot be added");
}

static void options_apply_or_are_refused(void **state) {
    Fixture *f = *state;
    const char *const wrong[][3] = {{"bass", "x"},
                                    {"base", "no url"},
                                    {"vocab", "foaf"},
                                    {"no-merge", "1"},
                                    {"base"},
                                    {"rules", path_of(f, "none")},
                                    {"store", path_of(f, "none")}};
    for (size_t i = 0; i < BW_COUNT(wrong); i++) {
        assert_null(reopen(f, wrong[i]));
        assert_reported(f, ": error: ");
    }
    reopen(f, (const char *[]){"base", "https://example.org/x", "vocab", "schema", NULL});
    assert_int_equal(add(f, BIB), BIBWEAVE_OK);
    const char *triples = written(f, "ntriples");
    assert_has(triples, "<https://example.org/x/pub/");
    assert_null(strstr(triples, TITLE));
}

static int refuse_bytes(void *context, const char *bytes, size_t size) {
    const Fixture *f = context;
    assert_int_equal(bibweave_add_bytes(f->corpus, bytes, size, NULL, NULL), BIBWEAVE_MISUSE);
    return 1;
}

static void writing_can_be_repeated_and_can_fail(void **state) {
    Fixture *f = *state;
    assert_int_equal(add(f, "<a:s> <a:p> [ <a:q> 1 ] ."), BIBWEAVE_OK);
    const char *first[64];
    for (size_t i = 0; BW_FORMATS[i]; i++) {
        assert_true(i < BW_COUNT(first));
        first[i] = bw_format_writes(BW_FORMATS[i]) ? written(f, BW_FORMATS[i]->name) : NULL;
    }
    assert_string_equal(answer(f, "SELECT ?n { <a:s> <a:p>/<a:q> ?n }", "csv"), "n\r\n1\r\n");
    for (size_t i = 0; BW_FORMATS[i]; i++) {
        if (!first[i])
            continue;
        assert_has(first[i], "Alpha");
        assert_string_equal(written(f, BW_FORMATS[i]->name), first[i]);
    }
    assert_int_equal(bibweave_write(f->corpus, "bibtex", refuse_bytes, f), BIBWEAVE_FAILED);
    assert_reported(f, "the write callback failed");
    assert_int_equal(bibweave_write(f->corpus, "html", keep_bytes, f), BIBWEAVE_MISUSE);
    assert_int_equal(bibweave_write_file(f->corpus, NULL, path_of(f, "x.what")), BIBWEAVE_MISUSE);
    assert_int_equal(bibweave_write_file(f->corpus, NULL, path_of(f, "no/x.bib")), BIBWEAVE_FAILED);
    assert_int_equal(bibweave_write_file(f->corpus, NULL, path_of(f, "x.ris.gz")), BIBWEAVE_OK);
    assert_int_equal(bibweave_add_path(reopen(f, NULL), f->folder, "ris"), BIBWEAVE_OK);
    assert_string_equal(answer(f, TITLES, NULL), "t=3:Alpha.;t=3:Beta.;");
}

// Writes the corpus to the file, and loads that.
static void make_store(Fixture *f, const char *file, const char *folder) {
    assert_int_equal(bibweave_write_file(f->corpus, NULL, file), BIBWEAVE_OK);
    BwDiag diag = {0};
    BwSettings loader = {.diag = &diag, .world = bw_world_new()};
    assert_true(bw_store_update(&loader, folder,
                                &(BwStoreRequest){.inputs = &(BwTexts){&file, 1, 0}},
                                &(BwStoreOutcome){0}));
    bw_settings_free(&loader);
    bw_world_free(loader.world);
}

static void a_store_is_read_alone_or_with_more(void **state) {
    Fixture *f = *state;
    const char *file = path_of(f, "a.bib");
    const char *const options[] = {"store", path_of(f, "store"), NULL};
    make_store(f, file, options[1]);
    const char *triples = written(f, "ntriples");

    librdf_model *model = bibweave_model(reopen(f, options));
    const int size = librdf_model_size(model);
    assert_true(size > 10);
    assert_has(answer(f, "SELECT ?w { ?w dblp:title 'Beta.' }", "bibtex"), "Beta");
    assert_has(answer(f, "SELECT ?w { ?w dblp:title 'Alpha.' }", "bibtex"), "Alpha");
    assert_string_equal(written(f, "ntriples"), triples);
    assert_string_equal(answer(f, TITLES, NULL), "t=3:Alpha.;t=3:Beta.;");
    assert_int_equal(librdf_model_size(model), size);

    reopen(f, (const char *[]){"no-merge", "true", "store", options[1], NULL});
    assert_int_equal(add(f, MORE), BIBWEAVE_OK);
    assert_int_equal(bibweave_add_path(f->corpus, file, NULL), BIBWEAVE_OK);
    assert_string_equal(answer(f, "SELECT (COUNT(*) AS ?n) { ?w dblp:title ?t }", "csv"),
                        "n\r\n5\r\n");
}

static const char *file_with(Fixture *f, const char *name, const char *text) {
    const char *path = path_of(f, name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
    return path;
}

static void provenance_names_files_and_not_bytes(void **state) {
    Fixture *f = *state;
    reopen(f, (const char *[]){"provenance", "true", NULL});
    assert_int_equal(add(f, BIB), BIBWEAVE_OK);
    assert_int_equal(bibweave_add_path(f->corpus, file_with(f, "more.bib", MORE), NULL),
                     BIBWEAVE_OK);
    assert_string_equal(answer(f,
                               "SELECT (STRENDS(STR(?f), '/more.bib') AS ?is) { ?w "
                               "<http://www.w3.org/ns/prov#wasDerivedFrom> ?f }",
                               "csv"),
                        "is\r\ntrue\r\n");
}

static void a_refused_rule_fails_every_later_call(void **state) {
    Fixture *f = *state;
    reopen(f, (const char *[]){"rules", file_with(f, "rules", "same a b"), NULL});
    assert_int_equal(add(f, BIB "@article{a, title={Gamma}}"), BIBWEAVE_OK);
    for (int call = 0; call < 2; call++) {
        assert_string_equal(answer(f, TITLES, NULL), "status 1");
        assert_reported(f, "[ambiguous]");
        f->out.size = 0;
        assert_int_equal(bibweave_write_report(f->corpus, keep_bytes, f), BIBWEAVE_FAILED);
        assert_string_equal(take(f, &f->out), "");
    }
}

static void redland_calls_work_on_the_model(void **state) {
    Fixture *f = *state;
    librdf_model *model = bibweave_model(f->corpus);
    librdf_world *world = bibweave_world(f->corpus);
    librdf_node *title = librdf_new_node_from_uri_string(world, (const unsigned char *)TITLE);
    librdf_node *beta =
        librdf_new_node_from_literal(world, (const unsigned char *)"Beta.", NULL, 0);
    librdf_node *work = librdf_model_get_source(model, title, beta);
    librdf_node *found = librdf_model_get_target(model, work, title);
    assert_true(librdf_node_equals(found, beta));
    assert_true(librdf_model_has_arc_out(model, work, title));
    librdf_free_node(found);
    librdf_statement *statement = librdf_new_statement_from_nodes(world, work, title, beta);
    assert_int_not_equal(librdf_model_remove_statement(model, statement), 0);
    assert_int_not_equal(librdf_model_add_statement(model, statement), 0);
    assert_true(librdf_model_contains_statement(model, statement));
    librdf_free_statement(statement);

    librdf_serializer *serializer = librdf_new_serializer(world, "ntriples", NULL, NULL);
    unsigned char *text = librdf_serializer_serialize_model_to_string(serializer, NULL, model);
    assert_has((const char *)text, "<" TITLE "> \"Alpha.\" .");
    librdf_free_memory(text);
    librdf_free_serializer(serializer);

    assert_string_equal(answer(f, TITLES, NULL), "t=3:Alpha.;t=3:Beta.;");
    librdf_query *query = librdf_new_query(
        world, "sparql", NULL, (const unsigned char *)"ASK { ?w <" TITLE "> 'Alpha.' }", NULL);
    librdf_query_results *results = librdf_model_query_execute(model, query);
    assert_int_equal(librdf_query_results_get_boolean(results), 1);
    librdf_free_query_results(results);
    librdf_free_query(query);
    assert_null(librdf_new_storage(world, "none", NULL, NULL));
    assert_reported(f, "3 redland");
}

static void corpora_close_in_any_order(void **state) {
    Fixture *f = *state;
    const char *xml = written(f, "rdfxml");
    bibweave_corpus *first = f->corpus;
    f->corpus = bibweave_open(NULL, keep_message, f);
    assert_non_null(bibweave_model(first));
    assert_non_null(bibweave_world(f->corpus));
    bibweave_close(first);
    assert_int_equal(add(f, xml), BIBWEAVE_OK);
    assert_int_not_equal(
        add(f, bw_arena_format(&f->arena, "%.*s</wrong>", (int)strlen(xml) - 12, xml)),
        BIBWEAVE_OK);
    assert_has(answer(f, TITLES, NULL), "t=3:Beta.;");
}

static int keep_title(void *context, const bibweave_term *const *terms, size_t count) {
    assert_int_equal(count, 4);
    bw_put_format(&((Fixture *)context)->out, "%s %s;", terms[2]->text, terms[3]->text);
    return 0;
}

static const char *found(Fixture *f, const char *words, size_t limit) {
    assert_int_equal(bibweave_search_rows(f->corpus, words, limit, keep_title, f), BIBWEAVE_OK);
    return take(f, &f->out);
}

static const char *found_as(Fixture *f, const char *words, const char *format) {
    assert_int_equal(bibweave_search_write(f->corpus, words, 0, format, keep_bytes, f),
                     BIBWEAVE_OK);
    return take(f, &f->out);
}

static const char *report_of(Fixture *f) {
    assert_int_equal(bibweave_write_report(f->corpus, keep_bytes, f), BIBWEAVE_OK);
    return take(f, &f->out);
}

static void a_search_gives_the_best_works_first(void **state) {
    Fixture *f = *state;
    assert_int_equal(add(f, "@book{d, title={Weaving beta rays}, doi={10.5555/d}}"), BIBWEAVE_OK);
    assert_string_equal(found(f, "BETA", 0), "2002 Beta; Weaving beta rays;");
    assert_string_equal(found(f, "beta", 1), "2002 Beta;");
    assert_string_equal(found(f, "lee alpha", SIZE_MAX), "2001 Alpha;");
    assert_int_equal(bibweave_search_rows(f->corpus, "weaves", 0, keep_row, f), BIBWEAVE_OK);
    const char *row = take(f, &f->out);
    assert_has(row, "work=1:https://doi.org/10.5555/d;score=3:");
    assert_has(row, "decimal;year=0:;title=3:Weaving beta rays;");
    assert_int_equal(bibweave_search_rows(f->corpus, "beta", 0, keep_first_row, f), BIBWEAVE_OK);
    assert_null(strstr(take(f, &f->out), "Weaving"));
    assert_has(found_as(f, "alpha", "csv"), "work,score,year,title\r\n");
    const char *entries = found_as(f, "alpha", "bibtex");
    assert_has(entries, "@article{a,");
    assert_null(strstr(entries, "Beta"));
    assert_string_equal(found(f, "alpah", 0), "");
    assert_reported(f, "did you mean 'alpha'?");
    assert_int_equal(add(f, MORE), BIBWEAVE_MISUSE);
}

static void a_wrong_search_or_report_is_refused(void **state) {
    Fixture *f = *state;
    const bibweave_status misuses[] = {
        bibweave_search_rows(NULL, "a", 0, keep_row, f),
        bibweave_search_rows(f->corpus, NULL, 0, keep_row, f),
        bibweave_search_rows(f->corpus, "\xFF", 0, keep_row, f),
        bibweave_search_rows(f->corpus, "a", 0, NULL, f),
        bibweave_search_write(f->corpus, "a", 0, NULL, keep_bytes, f),
        bibweave_search_write(f->corpus, "a", 0, "turtle", keep_bytes, f),
        bibweave_search_write(f->corpus, "a", 0, "csv", NULL, f),
        bibweave_write_report(NULL, keep_bytes, f),
        bibweave_write_report(f->corpus, NULL, f)};
    for (size_t i = 0; i < BW_COUNT(misuses); i++)
        assert_int_equal(misuses[i], BIBWEAVE_MISUSE);
    assert_int_equal(add(f, MORE), BIBWEAVE_OK);
    BwBuffer words = {0};
    for (size_t i = 0; i < 201; i++)
        bw_put(&words, "alpha ");
    assert_int_equal(
        bibweave_search_rows(f->corpus, bw_buffer_finish(&words, &f->arena), 0, keep_row, f),
        BIBWEAVE_FAILED);
    assert_reported(f, "200 words at most");
    assert_int_equal(bibweave_search_write(f->corpus, "alpha", 0, "csv", refuse_bytes, f),
                     BIBWEAVE_FAILED);
    assert_int_equal(bibweave_write_report(f->corpus, refuse_bytes, f), BIBWEAVE_FAILED);
}

static void the_report_has_a_row_for_each_record(void **state) {
    Fixture *f = *state;
    reopen(f, NULL);
    assert_int_equal(add(f, "@book{a, title={Silt}, doi={10.5555/a}}\n"
                            "@book{b, title={Silt}, doi={10.5555/a}}\n"
                            "@book{c, title={Clay, wet}, doi={10.5555/c}}\n"),
                     BIBWEAVE_OK);
    const char *expected =
        "work,key,file,line,title,reason\r\n"
        "https://doi.org/10.5555/a,a,in.txt,1,Silt,merged with in.txt:2: they have the same DOI\r\n"
        "https://doi.org/10.5555/a,b,in.txt,2,Silt,merged with in.txt:1: they have the same DOI\r\n"
        "https://doi.org/10.5555/c,c,in.txt,3,\"Clay, wet\",\r\n";
    assert_string_equal(report_of(f), expected);
    assert_int_equal(add(f, MORE), BIBWEAVE_MISUSE);
    assert_string_equal(found(f, "silt", 0), " Silt;");
    assert_string_equal(report_of(f), expected);
}

static void a_store_is_searched_and_reported(void **state) {
    Fixture *f = *state;
    const char *const options[] = {"store", path_of(f, "store"), NULL};
    make_store(f, path_of(f, "a.bib"), options[1]);
    reopen(f, options);
    assert_string_equal(found(f, "beta", 0), "2002 Beta;");
    assert_has(found_as(f, "alpha", "ris"), "TI  - Alpha");
    const char *report = report_of(f);
    assert_has(report, "a.bib,1,Alpha,\r\n");
    assert_has(report, ",Beta,\r\n");
    assert_string_equal(found(f, "beta", 0), "2002 Beta;");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_form_of_query_gives_rows),
                                       TEST(answers_are_written_in_a_format_that_fits),
                                       TEST(a_bound_text_stays_text),
                                       TEST(a_built_in_query_needs_its_parameters),
                                       TEST(a_query_stops_at_its_timeout),
                                       TEST(bad_input_is_reported_and_the_corpus_goes_on),
                                       TEST(options_apply_or_are_refused),
                                       TEST(writing_can_be_repeated_and_can_fail),
                                       TEST(a_store_is_read_alone_or_with_more),
                                       TEST(provenance_names_files_and_not_bytes),
                                       TEST(a_refused_rule_fails_every_later_call),
                                       TEST(redland_calls_work_on_the_model),
                                       TEST(corpora_close_in_any_order),
                                       TEST(a_search_gives_the_best_works_first),
                                       TEST(a_wrong_search_or_report_is_refused),
                                       TEST(the_report_has_a_row_for_each_record),
                                       TEST(a_store_is_searched_and_reported)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
