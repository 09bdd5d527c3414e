// Building a query, and running it on a corpus.
#include "api/handle.h"

#include "api/rows.h"
#include "base/escape.h"
#include "base/files.h"
#include "ops/answer.h"
#include "rdf/iri.h"
#include "sparql/built_in.h"

struct bibweave_query {
    BwArena arena;
    const char *text;
    BwTexts variables;
    BwTexts parameters; // VAR=TERM, for each of `variables`
    double timeout;
    size_t memory_limit;
};

const char *bibweave_built_in(const char *name) {
    BwArena arena = {0};
    const BwBuiltIn *query = bw_built_in(&arena, name);
    const char *text = query ? query->text.data : NULL;
    bw_arena_free(&arena);
    return text;
}

bibweave_query *bibweave_query_new(const char *sparql) {
    if (!sparql)
        return NULL;
    bibweave_query *query = bw_alloc(1, sizeof *query);
    query->text = bw_arena_text(&query->arena, sparql);
    return query;
}

// Letters, and then any number of hyphens, each with letters or digits after it.
static bool is_language(const char *tag) {
    const char *at = tag;
    while (bw_is_alpha(*at))
        at++;
    if (at == tag)
        return false;
    while (*at == '-' && bw_is_alnum(at[1])) {
        for (at++; bw_is_alnum(*at);)
            at++;
    }
    return !*at;
}

// What is not one whole term would be taken for a string, so it is refused here.
static bool put_term(BwBuffer *out, bibweave_kind kind, const char *text, const char *tag) {
    if (!text || !bw_is_utf8(bw_str(text)) || !bw_is_utf8(bw_str(tag)))
        return false;
    if (kind == BIBWEAVE_IRI) {
        bw_put_format(out, "<%s>", text);
        return !tag && bw_iri_is_absolute(text);
    }
    bw_put_quoted(out, bw_str(text));
    if (tag)
        bw_put_format(out, bw_iri_is_absolute(tag) ? "^^<%s>" : "@%s", tag);
    return kind == BIBWEAVE_LITERAL && (!tag || bw_iri_is_absolute(tag) || is_language(tag));
}

bibweave_status bibweave_query_bind(bibweave_query *query, const char *variable, bibweave_kind kind,
                                    const char *text, const char *tag) {
    if (!query || !variable || strchr(variable, '='))
        return BIBWEAVE_MISUSE;
    variable += bw_is_one_of(*variable, "?$");
    BwBuffer parameter = {0};
    bw_put_format(&parameter, "%s=", variable);
    if (!put_term(&parameter, kind, text, tag)) {
        free(parameter.data);
        return BIBWEAVE_MISUSE;
    }
    size_t index = 0;
    while (index < query->variables.count && !bw_same(query->variables.at[index], variable))
        index++;
    if (index == query->variables.count) {
        BW_APPEND(&query->arena, query->variables, bw_arena_text(&query->arena, variable));
        BW_APPEND(&query->arena, query->parameters, NULL);
    }
    free((char *)query->parameters.at[index]);
    query->parameters.at[index] = bw_buffer_text(&parameter);
    return BIBWEAVE_OK;
}

bibweave_status bibweave_query_limit(bibweave_query *query, double seconds, size_t bytes) {
    if (!query || !(seconds >= 0))
        return BIBWEAVE_MISUSE;
    query->timeout = seconds;
    query->memory_limit = bytes;
    return BIBWEAVE_OK;
}

void bibweave_query_free(bibweave_query *query) {
    if (!query)
        return;
    BW_EACH (parameter, query->parameters)
        free((char *)*parameter);
    bw_arena_free(&query->arena);
    free(query);
}

static bool has_what_it_needs(bibweave_corpus *corpus, BwArena *arena,
                              const bibweave_query *query) {
    if (!query)
        return BW_MISUSE(corpus, "the query is NULL");
    const BwNeeds needs = bw_query_needs(arena, bw_str(query->text));
    BW_EACH (need, needs) {
        if (!need->is_optional && !bw_texts_contain(&query->variables, need->variable))
            return BW_MISUSE(corpus, "the query needs a value for ?%s: %s", need->variable,
                             need->meaning);
    }
    return true;
}

static BwQuery *prepare(bibweave_corpus *corpus, const bibweave_query *query) {
    BwArena arena = {0};
    BwQuery *prepared = NULL;
    if (has_what_it_needs(corpus, &arena, query)) {
        const BwQuerySource source = {.text = bw_str(query->text),
                                      .name = "<query>",
                                      .base = bw_file_iri(&arena, "query"),
                                      .parameters = &query->parameters,
                                      .timeout = query->timeout,
                                      .memory_limit = query->memory_limit};
        prepared = bw_query_prepare(corpus->world, &source, &corpus->diag);
    }
    bw_arena_free(&arena);
    return prepared;
}

bibweave_status bibweave_query_rows(bibweave_corpus *corpus, const bibweave_query *query,
                                    bibweave_row_fn *row, void *context) {
    if (!bw_api_enter(corpus))
        return BIBWEAVE_MISUSE;
    BwQuery *prepared = prepare(corpus, query);
    const bool ok = prepared && bw_api_pass_rows(corpus, bw_query_answerer(prepared), row, context);
    bw_query_free(prepared);
    return bw_api_leave(corpus, ok);
}

bibweave_status bibweave_query_write(bibweave_corpus *corpus, const bibweave_query *query,
                                     const char *format, bibweave_write_fn *write, void *context) {
    if (!bw_api_enter(corpus))
        return BIBWEAVE_MISUSE;
    BwQuery *prepared = prepare(corpus, query);
    BwAnswerFormat to;
    const bool ok =
        prepared && bw_api_answer_format(corpus, bw_query_form(prepared), format, &to) &&
        bw_api_write_answer(corpus, bw_query_answerer(prepared),
                            bw_answer_format_for(to, bw_str(query->text)), write, context);
    bw_query_free(prepared);
    return bw_api_leave(corpus, ok);
}
