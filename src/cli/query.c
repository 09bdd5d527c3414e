#include "cli/cli.h"

#include "base/assets.h"
#include "base/files.h"
#include "base/limits.h"
#include "corpus/answer.h"
#include "text/encoding.h"

#include <unistd.h>

static BwExit find_built_in(BwCli *cli, const char *name, BwQuerySource *source) {
    source->name = bw_arena_format(&cli->arena, "queries/%s.rq", name);
    if (bw_asset(source->name)) {
        source->text = bw_asset(source->name)->content;
        return BW_EXIT_DONE;
    }
    BwTexts names = {0};
    for (const BwAsset *asset = BW_ASSETS; asset->path; asset++) {
        if (bw_starts(asset->path, "queries/"))
            BW_APPEND(&cli->arena, names,
                      bw_arena_str(&cli->arena, bw_span(strchr(asset->path, '/') + 1,
                                                        strrchr(asset->path, '.'))));
    }
    return bw_cli_unknown(cli, "query", name, &names);
}

static BwExit read_query_file(BwCli *cli, const char *path, BwQuerySource *source) {
    BwBuffer text = {0};
    bw_read_text_file(path, BW_MAX_QUERY_BYTES, &text, &cli->diag);
    source->text.size = text.size;
    source->text.data = bw_buffer_finish(&text, &cli->arena);
    source->name = path;
    source->base = bw_file_iri(&cli->arena, path);

    return cli->diag.count[BW_ERROR] ? BW_EXIT_FAILED : BW_EXIT_DONE;
}

static BwExit find_source(BwCli *cli, BwQuerySource *source) {
    const char *engine = bw_option(cli, BW_OPT_ENGINE);
    *source =
        (BwQuerySource){.text = bw_str(bw_option(cli, BW_OPT_EXPRESSION)),
                        .name = "<query>",
                        .base = bw_file_iri(&cli->arena, "query"),
                        .engine = bw_same(engine, "rasqal") ? BW_ENGINE_RASQAL : BW_ENGINE_DEFAULT,
                        .parameters = &cli->values[BW_OPT_PARAMETER]};
    if (engine && !bw_is_listed(engine, "rasqal default"))
        return bw_cli_unknown(cli, "engine", engine,
                              &(BwTexts){(const char *[]){"default", "rasqal"}, 2, 0});
    if (cli->values[BW_OPT_EXPRESSION].count + cli->values[BW_OPT_QUERY].count +
            cli->values[BW_OPT_NAME].count !=
        1)
        return bw_cli_misuse(cli, "give one query: -e SPARQL, -q FILE or -n NAME");
    BW_EACH (parameter, cli->values[BW_OPT_PARAMETER]) {
        if (!strchr(*parameter, '='))
            return bw_cli_misuse(cli, "-p takes VAR=VALUE, not '%.60s'", *parameter);
    }
    if (bw_option(cli, BW_OPT_NAME))
        return find_built_in(cli, bw_option(cli, BW_OPT_NAME), source);
    return bw_option(cli, BW_OPT_QUERY) ? read_query_file(cli, bw_option(cli, BW_OPT_QUERY), source)
                                        : BW_EXIT_DONE;
}

static BwExit choose_format(BwCli *cli, BwQueryForm form, const BwFormat **format,
                            BwResultFormat *results) {
    const char *to = bw_option(cli, BW_OPT_TO);
    const char *path = bw_option(cli, BW_OPT_OUTPUT);
    const bool gives_graph = form == BW_CONSTRUCT || form == BW_DESCRIBE;
    BwTexts names = {0};
    *results = !path && isatty(STDOUT_FILENO) ? BW_RESULTS_TABLE : BW_RESULTS_TSV;
    bool is_named = false;
    for (BwResultFormat i = 0; i < BW_RESULTS_COUNT; i++) {
        const char *name = bw_result_format_name(i);
        BW_APPEND(&cli->arena, names, name);
        if (to ? !bw_same(to, name)
               : gives_graph || (!bw_ends(path, bw_arena_format(&cli->arena, ".%s", name)) &&
                                 !bw_ends(path, bw_arena_format(&cli->arena, ".%s.gz", name))))
            continue;
        *results = i;
        is_named = true;
    }
    if (!is_named && bw_cli_output_format(cli, &names, format))
        return BW_EXIT_USAGE;
    if (gives_graph && (is_named || (*format && !(*format)->writes_graph)))
        return bw_cli_misuse(
            cli, "this query gives a graph: use -t turtle, ntriples, nquads, rdfxml or jsonld");
    if (gives_graph && !*format)
        *format = bw_format_named("turtle");
    if (!gives_graph && *format && ((*format)->writes_graph || form == BW_ASK))
        return bw_cli_misuse(
            cli, "-t %s needs a %s query; for this one use table, tsv, csv, json or xml",
            (*format)->name, (*format)->writes_graph ? "CONSTRUCT or DESCRIBE" : "SELECT");
    return BW_EXIT_DONE;
}

BwExit bw_run_query(BwCli *cli) {
    BwQuerySource source;
    BwExit status = find_source(cli, &source);
    if (!status)
        status = bw_cli_open_corpus(cli);
    if (status)
        return status;
    BwQuery *query = bw_query_prepare(cli->corpus.world, &source, &cli->diag);
    if (!query)
        return BW_EXIT_FAILED;
    const BwFormat *format = NULL;
    BwResultFormat results = BW_RESULTS_TSV;
    BwOutput output;
    status = choose_format(cli, bw_query_form(query), &format, &results);
    if (!status)
        status = bw_cli_open_output(cli, &output);
    if (!status)
        status = bw_cli_finish(
            cli, &output,
            bw_corpus_read_for_query(&cli->corpus, &cli->inputs, &cli->values[BW_OPT_NAMED]) &&
                bw_answer_query(&cli->corpus, query, format, results, &output));
    bw_query_free(query);
    return status;
}
