#include "sparql/query.h"

#include "sparql/execute.h"
#include "sparql/parse/parse.h"
#include "sparql/rasqal/engine.h"

struct BwQuery {
    BwWorld *world;
    BwArena arena;
    BwQuerySource settings; // the source without what only parsing needs
    BwParsedQuery parsed;   // only its form, if rasqal runs the query
    BwRasqalQuery *rasqal;
};

static const char *setting_that_rasqal_lacks(const BwQuerySource *source) {
    if (source->timeout > 0)
        return "rasqal cannot be stopped, so a time limit";
    if (source->memory_limit)
        return "rasqal cannot be stopped, so a memory limit";
    return source->explanation ? "rasqal shows no plan, so an explanation" : NULL;
}

static bool prepare_for_rasqal(BwQuery *query, const BwQuerySource *source, BwDiag *diag) {
    const char *lacking = setting_that_rasqal_lacks(source);
    if (lacking)
        return BW_FAIL(diag, bw_in_file(source->name), "query-unsupported",
                       "%s needs the default engine", lacking);
    query->rasqal = bw_rasqal_prepare(query->world, source, &query->parsed.form, diag);
    return query->rasqal != NULL;
}

BwQuery *bw_query_prepare(BwWorld *world, const BwQuerySource *source, BwDiag *diag) {
    BwQuery *query = bw_alloc(1, sizeof *query);
    query->world = world;
    query->settings = *source;
    query->settings.name = bw_arena_text(&query->arena, source->name);
    query->settings.text = BW_STR("");
    query->settings.base = NULL;
    query->settings.parameters = NULL;
    query->settings.default_graphs = query->settings.named_graphs = (BwTexts){0};
    if (source->engine == BW_ENGINE_RASQAL
            ? prepare_for_rasqal(query, source, diag)
            : bw_parse_query(world, &query->arena, source, &query->parsed, diag))
        return query;
    bw_query_free(query);
    return NULL;
}

BwQueryForm bw_query_form(const BwQuery *query) {
    return query->parsed.form;
}

bool bw_query_run(BwQuery *query, BwGraph *graph, const BwAnswer *answer, BwDiag *diag) {
    if (query->rasqal)
        return bw_rasqal_run(query->rasqal, graph, answer, diag);
    return bw_execute(query->world, &query->parsed, &query->settings, graph, answer, diag);
}

void bw_query_free(BwQuery *query) {
    if (!query)
        return;
    bw_rasqal_free(query->rasqal);
    bw_arena_free(&query->arena);
    free(query);
}
