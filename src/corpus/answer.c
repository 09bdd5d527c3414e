#include "corpus/answer.h"

#include "base/minted.h"

bool bw_corpus_read_for_query(BwCorpus *corpus, const BwTexts *inputs, const BwTexts *named) {
    corpus->statement_sink = bw_model_sink(bw_corpus_model(corpus));
    bool ok = bw_corpus_read(corpus, inputs);
    BW_EACH (path, *named)
        ok = ok && bw_corpus_read_named(corpus, *path);
    return ok;
}

typedef struct {
    const char *base;
    BwMap works; // an IRI's hash, or a minted one's path's, to the work's index + 1
    BwMap taken;
    BwIndexes selection;
    size_t others;
} Selector;

static uint64_t iri_hash(BwStr iri, const char *base) {
    const char *path = bw_minted_path_under(iri, base);
    return bw_hash(path ? bw_span(path, iri.data + iri.size) : iri, path != NULL);
}

static void ignore_head(void *context, const BwStr *variables, size_t count) {
    (void)context;
    (void)variables;
    (void)count;
}

static bool select_work(void *context, const BwTerm *terms, size_t count) {
    Selector *selector = context;
    const uint64_t number =
        count && terms[0].kind == BW_IRI
            ? bw_map_get(&selector->works, iri_hash(terms[0].text, selector->base))
            : 0;
    if (!number)
        selector->others++;
    else if (bw_map_first_visit(&selector->taken, number))
        BW_PUSH(selector->selection, (uint32_t)number - 1);
    return true;
}

static bool write_works(BwCorpus *corpus, BwQuery *query, BwGraph *graph, const BwFormat *format,
                        BwOutput *output) {
    Selector selector = {.base = bw_either(corpus->options.base, BW_DEFAULT_BASE)};
    const BwWeave *weave = bw_corpus_works(corpus);
    for (size_t i = 0; i < weave->works.count; i++) {
        if (weave->works.at[i].iri)
            *bw_map_at(&selector.works, iri_hash(bw_str(weave->works.at[i].iri), BW_DEFAULT_BASE)) =
                i + 1;
    }
    bool ok = bw_query_run(
        query, graph, &(BwAnswer){.head = ignore_head, .row = select_work, .context = &selector},
        corpus->diag);
    if (ok && selector.others)
        bw_report(
            corpus->diag, selector.selection.count ? BW_WARNING : BW_ERROR, bw_in_file(NULL),
            "not-a-work",
            "-t %s writes the works in the first column, but %zu row%s no work of the corpus there",
            format->name, selector.others, selector.others == 1 ? " has" : "s have");
    ok = ok && (selector.selection.count || !selector.others);
    if (ok)
        bw_corpus_write_records(corpus, &selector.selection, format, output);
    bw_map_free(&selector.works);
    bw_map_free(&selector.taken);
    free(selector.selection.at);
    return ok;
}

bool bw_answer_query(BwCorpus *corpus, BwQuery *query, const BwFormat *format,
                     BwResultFormat results, BwOutput *output) {
    BwGraph *graph = bw_corpus_graph(corpus);
    if (format && !format->writes_graph)
        return write_works(corpus, query, graph, format, output);
    if (format) {
        BwRdfWriter *writer =
            bw_rdf_writer_new(corpus->world, format->syntax, output, corpus->diag);
        const bool ok = bw_query_run(
            query, graph, &(BwAnswer){.triples = bw_rdf_writer_sink(writer)}, corpus->diag);
        return bw_rdf_writer_finish(writer) && ok;
    }
    BwResultWriter *writer = bw_result_writer_new(results, output);
    const BwAnswer answer = bw_result_writer_answer(writer);
    const bool ok = bw_query_run(query, graph, &answer, corpus->diag);
    bw_result_writer_finish(writer, ok);
    return ok;
}

static bool ignore_row(void *context, const BwTerm *terms, size_t count) {
    (void)context;
    (void)terms;
    (void)count;
    return true;
}

static void ignore_boolean(void *context, bool value) {
    (void)context;
    (void)value;
}

static void ignore_triple(void *context, const raptor_statement *statement, BwNesting nesting) {
    (void)context;
    (void)statement;
    (void)nesting;
}

bool bw_answer_with_plan(BwCorpus *corpus, BwQuery *query, BwBuffer *plan, BwOutput *output) {
    const BwAnswer dropped = {.head = ignore_head,
                              .row = ignore_row,
                              .boolean = ignore_boolean,
                              .triples.add = ignore_triple};
    const bool ok = bw_query_run(query, bw_corpus_graph(corpus), &dropped, corpus->diag);
    bw_put_str(&output->buffer, bw_buffer_str(plan));
    return ok;
}
