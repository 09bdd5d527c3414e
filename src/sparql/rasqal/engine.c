#include "sparql/rasqal/engine.h"

#include "graph/storage.h"
#include "sparql/common/rasqal_world.h"
#include "sparql/rasqal/rewrite.h"
#include "sparql/rasqal/unsupported.h"

struct BwRasqalQuery {
    BwWorld *world;
    BwArena arena;
    BwOutline outline;
    BwRewritten rewritten;
    BwQueryForm form;
    BW_VEC(BwStr) variables; // librdf forgets them when there is no row
    const char *error;       // the first that Redland logged
    int error_line;
};

static void on_log(void *context, bool is_error, int line, const char *text) {
    BwRasqalQuery *query = context;
    if (!is_error || query->error)
        return;
    query->error = bw_arena_text(&query->arena, text);
    query->error_line = line;
}

static void listen_to_log(BwRasqalQuery *query, bool on) {
    if (on)
        query->error = NULL;
    query->world->log = on ? on_log : NULL;
    query->world->log_context = on ? query : NULL;
}

static bool report_syntax_error(const BwRasqalQuery *query) {
    const BwQueryText *source = &query->outline.source;
    const char *why = bw_either(query->error, "rasqal cannot prepare the query");
    if (query->error_line < 1)
        return bw_query_error(source, query->outline.form->offset, "query-syntax", "%s", why);
    const BwToken *token =
        query->rewritten.lines
            .at[BW_MIN((size_t)query->error_line, query->rewritten.lines.count) - 1];
    // Other errors are found once the parser has moved on, so their line says nothing.
    if (!strcasestr(why, "syntax error"))
        return BW_FAIL(source->diag, bw_in_file(source->name), "query-syntax", "%s", why);
    if (token->kind == BW_TOKEN_END)
        return bw_query_error(source, token->offset, "query-syntax",
                              "syntax error: the query ends too early");
    return bw_query_error(source, token->offset, "query-syntax",
                          "syntax error: unexpected '%.*s'%s", BW_SHOW(token->text),
                          bw_either(strstr(why, ", expecting"), ""));
}

static void keep_variables(BwRasqalQuery *query, rasqal_query *parsed) {
    raptor_sequence *variables = rasqal_query_get_bound_variable_sequence(parsed);
    for (int i = 0; variables && i < raptor_sequence_size(variables); i++) {
        const rasqal_variable *variable = raptor_sequence_get_at(variables, i);
        BW_APPEND(&query->arena, query->variables,
                  bw_str(bw_arena_text(&query->arena, (const char *)variable->name)));
    }
}

// librdf parses a query only when it runs it, so its rasqal world is asked directly.
static bool check_syntax(BwRasqalQuery *query) {
    rasqal_query *parsed =
        bw_must(rasqal_new_query(bw_claim_rasqal(query->world), "sparql11-query", NULL));
    raptor_uri *base =
        raptor_new_uri(query->world->raptor, (const unsigned char *)query->outline.base);
    listen_to_log(query, true);
    const bool failed =
        rasqal_query_prepare(parsed, (const unsigned char *)query->rewritten.text, base) != 0;
    listen_to_log(query, false);
    if (!failed)
        keep_variables(query, parsed);
    rasqal_free_query(parsed);
    raptor_free_uri(base);
    return (!failed && !query->error) || report_syntax_error(query);
}

BwRasqalQuery *bw_rasqal_prepare(BwWorld *world, const BwQuerySource *source, BwQueryForm *form,
                                 BwDiag *diag) {
    BwRasqalQuery *query = bw_alloc(1, sizeof *query);
    BwArena *arena = &query->arena;
    query->world = world;
    BwParameters parameters = {0};
    if (bw_outline(&query->outline, arena, source, diag) &&
        bw_outline_form(&query->outline, &query->form) &&
        bw_read_parameters(&query->outline, source->parameters, &parameters) &&
        bw_rasqal_supports(&query->outline, &parameters)) {
        query->rewritten = bw_rewrite_query(&query->outline, &parameters);
        *form = query->form;
        if (check_syntax(query))
            return query;
    }
    bw_rasqal_free(query);
    return NULL;
}

static bool cuts_off_first_row(const BwToken *token) {
    if (bw_token_is(token, "LIMIT"))
        return bw_str_is(token[1].text, "0");
    return bw_token_is(token, "OFFSET") && !bw_str_is(token[1].text, "0");
}

// Aggregates without GROUP BY have one row even when nothing matches, and rasqal leaves it out.
static bool fill_empty_group(const BwOutline *outline, BwTerm *terms, size_t count) {
    for (const BwToken *token = outline->form; token->kind != BW_TOKEN_END;
         token = token->last + 1) {
        if (bw_token_is(token, "GROUP HAVING") || cuts_off_first_row(token))
            return false;
    }
    const BwToken *item = outline->form + 1;
    if (bw_token_is(item, "DISTINCT REDUCED"))
        item++;
    for (size_t i = 0; i < count; i++, item = item->last + 1) {
        if (!bw_token_is(item, "(") || !bw_token_is(item + 1, BW_AGGREGATES) ||
            !bw_token_is(item[2].last + 1, "AS"))
            return false;
        if (bw_token_is(item + 1, "COUNT SUM AVG"))
            terms[i] = (BwTerm){BW_TYPED, BW_STR("0"), BW_STR(BW_XSD "integer")};
        else
            terms[i] = bw_term_decode(bw_str(bw_token_is(item + 1, "GROUP_CONCAT") ? "\"" : ""));
    }
    return count > 0;
}

static void send_no_match(const BwRasqalQuery *query, const BwAnswer *answer) {
    const size_t count = query->variables.count;
    BwTerm *terms = bw_alloc(count + 1, sizeof *terms);
    answer->head(answer->context, query->variables.at, count);
    if (fill_empty_group(&query->outline, terms, count))
        answer->row(answer->context, terms, count);
    free(terms);
}

static void send_rows(const BwRasqalQuery *query, librdf_query_results *results,
                      const BwAnswer *answer) {
    const size_t count = query->variables.count;
    BwTerm *terms = bw_alloc(count + 1, sizeof *terms);
    librdf_node **nodes = bw_alloc(count + 1, sizeof(librdf_node *));
    answer->head(answer->context, query->variables.at, count);
    bool more = !librdf_query_results_finished(results);
    while (more) {
        for (size_t i = 0; i < count; i++) {
            nodes[i] = librdf_query_results_get_binding_value_by_name(results,
                                                                      query->variables.at[i].data);
            terms[i] = bw_term_of_node(nodes[i]);
            if (terms[i].kind == BW_TYPED && bw_str_is(terms[i].tag, BW_XSD "string"))
                terms[i] = (BwTerm){BW_STRING, terms[i].text, BW_STR("")};
        }
        more = answer->row(answer->context, terms, count);
        for (size_t i = 0; i < count; i++)
            raptor_free_term(nodes[i]);
        more =
            more && !librdf_query_results_next(results) && !librdf_query_results_finished(results);
    }
    free(terms);
    free((void *)nodes);
}

// A graph is a set, but rasqal repeats a triple for each solution that gives it.
static void send_triples(librdf_query_results *results, BwSink sink) {
    librdf_stream *stream = librdf_query_results_as_stream(results);
    if (!stream)
        return;
    BwInterner seen = {0};
    BwBuffer key = {0};
    for (; !librdf_stream_end(stream); librdf_stream_next(stream)) {
        const librdf_statement *triple = librdf_stream_get_object(stream);
        if (!triple || !triple->subject || !triple->predicate || !triple->object)
            continue;
        if (triple->subject->type == RAPTOR_TERM_TYPE_LITERAL ||
            triple->predicate->type != RAPTOR_TERM_TYPE_URI)
            continue;
        const raptor_term *nodes[] = {triple->subject, triple->predicate, triple->object};
        key.size = 0;
        for (size_t i = 0; i < BW_COUNT(nodes); i++) {
            bw_term_encode(&key, bw_term_of_node(nodes[i]));
            bw_put_char(&key, '\0');
        }
        const size_t known = bw_interner_count(&seen);
        if (bw_intern(&seen, bw_buffer_str(&key)) > known)
            bw_sink_add(sink, nodes[0], nodes[1], nodes[2], NULL, BW_PLAIN);
    }
    free(key.data);
    bw_interner_free(&seen);
    librdf_free_stream(stream);
}

static bool send_answer(const BwRasqalQuery *query, librdf_query_results *results, BwQueryForm form,
                        const BwAnswer *answer) {
    if (form == BW_SELECT)
        send_rows(query, results, answer);
    else if (form != BW_ASK)
        send_triples(results, answer->triples);
    else {
        const int value = librdf_query_results_get_boolean(results);
        if (value < 0 || query->error)
            return false;
        answer->boolean(answer->context, value > 0);
    }
    return !query->error;
}

static bool execute(const BwRasqalQuery *query, librdf_model *model, const char *text,
                    BwQueryForm form, const BwAnswer *answer) {
    raptor_uri *base =
        raptor_new_uri(query->world->raptor, (const unsigned char *)query->outline.base);
    librdf_query *handle = librdf_new_query(bw_world_redland(query->world), "sparql11-query", NULL,
                                            (const unsigned char *)text, base);
    bw_claim_rasqal(query->world);
    librdf_query_results *results = handle ? librdf_query_execute(handle, model) : NULL;
    const bool done = results && send_answer(query, results, form, answer);
    if (results)
        librdf_free_query_results(results);
    if (handle)
        librdf_free_query(handle);
    raptor_free_uri(base);
    return done;
}

static void keep_boolean(void *context, bool value) {
    *(bool *)context = value;
}

bool bw_rasqal_run(BwRasqalQuery *query, BwGraph *graph, const BwAnswer *answer, BwDiag *diag) {
    librdf_model *model = bw_model_read_only(query->world, graph);
    listen_to_log(query, true);
    // When nothing matches, rasqal invents a group with a count of 1, so that case is found first.
    bool matches = true;
    bool done = !query->rewritten.probe ||
                execute(query, model, query->rewritten.probe, BW_ASK,
                        &(BwAnswer){.boolean = keep_boolean, .context = &matches});
    if (!matches)
        send_no_match(query, answer);
    else
        done = done && execute(query, model, query->rewritten.text, query->form, answer);
    listen_to_log(query, false);
    librdf_free_model(model);
    return done || BW_FAIL(diag, bw_in_file(query->outline.source.name), "query-failed",
                           "rasqal could not run the query: %s",
                           bw_either(query->error, "it gave no reason"));
}

void bw_rasqal_free(BwRasqalQuery *query) {
    if (!query)
        return;
    bw_outline_free(&query->outline);
    bw_arena_free(&query->arena);
    free(query);
}
