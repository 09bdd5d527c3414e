// A query: parsed, planned, and run for a bounded number of steps. Or a remote store's results.
#include "fuzz.h"

#include "ops/answer.h"
#include "remote/query.h"
#include "remote/results.h"
#include "sparql/rasqal/unsupported.h"

static const char GRAPH[] =
    "<x:a> <x:p> <x:b> .\n<x:b> <x:p> <x:a> .\n<x:b> <x:q> _:c .\n"
    "_:c <x:p> \"Z\xC3\xBCrich\"@de .\n<x:a> <x:q> \"text\" .\n<x:a> <x:p> <x:c> <x:g> .\n"
    "<x:a> <x:n> \"-7\"^^<http://www.w3.org/2001/XMLSchema#integer> .\n"
    "<x:b> <x:n> \"2.5\"^^<http://www.w3.org/2001/XMLSchema#decimal> .\n"
    "<x:b> <x:n> \"1e300\"^^<http://www.w3.org/2001/XMLSchema#double> .\n"
    "<x:a> <x:t> \"2020-02-29T23:59:59.5+01:00\"^^<http://www.w3.org/2001/XMLSchema#dateTime> .\n";

static const char *count_step(void *context, size_t memory) {
    (void)memory;
    unsigned *steps = context;
    return ++*steps > 20 ? "it took too many steps" : NULL;
}

static void answer(BwCorpusView *corpus, BwQuery *query, BwResultFormat results) {
    const bool gives_graph =
        bw_query_form(query) == BW_CONSTRUCT || bw_query_form(query) == BW_DESCRIBE;
    BwOutput output = {0};
    BwReader reader = bw_corpus_reader(corpus);
    reader.statements = bw_woven_graph_sink(&corpus->woven);
    fuzz_require(bw_read_source(&reader, bw_source_of_bytes(BW_STR(GRAPH)), "graph",
                                "file:///graph", BW_ERROR) == BW_FILE_READ,
                 "the graph is read");
    bw_write_answer(corpus, bw_query_answerer(query),
                    (BwAnswerFormat){gives_graph ? bw_format_named("turtle") : NULL, results},
                    &output);
    free(output.buffer.data);
}

static void run_query(BwStr text, unsigned variant, BwResultFormat results) {
    const BwTexts parameters = {(const char *[]){"o=7", "name=Ada"}, 2, 0};
    unsigned steps = 0;
    BwBuffer plan = {0};
    const BwQuerySource source = {.text = text,
                                  .name = "query",
                                  .base = "file:///query",
                                  .parameters = variant % 11 == 10 ? &parameters : NULL,
                                  .memory_limit = 16 << 20,
                                  .unoptimized = variant % 7 == 6,
                                  .explanation = variant % 5 == 4 ? &plan : NULL,
                                  .watch = {count_step, &steps}};
    BwDiag diag = fuzz_diag();
    BwCorpusView corpus;
    BwWorld *world = bw_world_new();
    bw_corpus_init(&corpus, &(BwCorpusOptions){.raw = true}, world, &diag);
    BwQuery *query = bw_query_prepare(world, &source, &diag);
    if (query)
        answer(&corpus, query, results);
    bw_query_free(query);
    BwRemoteQuery remote;
    bw_remote_prepare(&corpus.set.arena, &source, &remote, &diag);
    BwOutline outline;
    BwQueryForm form = BW_SELECT;
    if (bw_outline(&outline, &corpus.set.arena, &source, &diag) && bw_outline_form(&outline, &form))
        bw_rasqal_supports(&outline, &(BwParameters){0});
    bw_outline_free(&outline);
    bw_corpus_free(&corpus);
    bw_world_free(world);
    free(plan.data);
}

static void read_results(BwStr text, bool is_boolean, BwResultFormat format) {
    BwRemoteResults results = {0};
    if (!bw_remote_results_read(&results, text, is_boolean)) {
        BwOutput output = {0};
        BwResultWriter *writer = bw_result_writer_new(format, &output);
        const BwAnswer to_writer = bw_result_writer_answer(writer);
        bw_remote_results_pass(&results, &to_writer);
        bw_result_writer_finish(writer, true);
        free(output.buffer.data);
    }
    bw_remote_results_free(&results);
}

void fuzz_one(BwStr input, unsigned variant) {
    const BwResultFormat results = variant % BW_RESULTS_COUNT;
    BwBuffer text = {0};
    bw_put_str(&text, input);
    if (bw_str_starts(input, "{"))
        read_results(bw_buffer_str(&text), bw_str_find(input, "boolean"), results);
    else
        run_query(bw_buffer_str(&text), variant, results);
    free(text.data);
}
