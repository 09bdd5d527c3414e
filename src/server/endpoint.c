#include "server/endpoint.h"

#include "base/escape.h"
#include "ops/answer.h"
#include "server/negotiate.h"

#define READ_ONLY "This endpoint is read-only: it takes no SPARQL Update."

typedef struct {
    BwExchange *exchange;
    const BwFormat *format;
    BwResultFormat results;
} Job;

static const char *named_format(BwExchange *exchange) {
    return bw_either(bw_argument(exchange, "download"), bw_argument(exchange, "format"));
}

static bool wants_page(BwExchange *exchange) {
    const unsigned html = bw_preference(exchange->accept, BW_HTML);
    if (named_format(exchange))
        return bw_same(named_format(exchange), "html");
    for (const BwOffer *offer = BW_OFFERS; offer->names; offer++) {
        if (bw_preference(exchange->accept, offer->media_type) >= html)
            return false;
    }
    return true;
}

// NULL once it has replied that none fits.
static const BwOffer *choose(BwExchange *exchange, bool is_graph) {
    const char *name = named_format(exchange);
    const BwOffer *chosen = NULL;
    BwTexts offers = {0};
    unsigned best = 0;
    for (const BwOffer *offer = BW_OFFERS; offer->names; offer++) {
        if (is_graph != (offer->graph_format != NULL))
            continue;
        BW_APPEND(&exchange->arena, offers, offer->media_type);
        const unsigned preference =
            name ? bw_is_listed(name, offer->names) || bw_same(name, offer->media_type)
                 : bw_preference(exchange->accept, offer->media_type);
        if (preference > best)
            chosen = offer;
        best = BW_MAX(best, preference);
    }
    if (!chosen)
        bw_reply_unacceptable(exchange, &offers);
    return chosen;
}

static void send_description(BwExchange *exchange) {
    const BwOffer *offer = choose(exchange, true);
    if (!offer)
        return;
    BwOutput output = {0};
    bw_lease_world(exchange->server->pool, &exchange->lease);
    BwWorld *world = exchange->lease.world;
    BwRdfWriter *writer = bw_rdf_writer_new(world, bw_format_named(offer->graph_format)->syntax,
                                            &output, &exchange->diag);
    bw_describe_service(exchange->server, world, bw_rdf_writer_sink(writer));
    if (bw_rdf_writer_finish(writer))
        bw_reply(exchange, MHD_HTTP_OK, offer->media_type, bw_buffer_str(&output.buffer));
    else
        bw_reply_failure(exchange);
    free(output.buffer.data);
}

static bool write_answer(void *context, BwOutput *output) {
    const Job *job = context;
    BwLease *lease = &job->exchange->lease;
    return bw_answer_on_graph(lease->world, lease->graph, job->exchange->query, job->format,
                              job->results, output, lease->diag) &&
           bw_corpus_is_sound(&lease->view);
}

static void send_answer(BwExchange *exchange, const char *text) {
    BwArena *arena = &exchange->arena;
    const bool is_download = bw_argument(exchange, "download");
    const BwNeeds needs = bw_query_needs(arena, bw_str(text));
    const unsigned status = bw_begin_query(
        exchange, text, is_download || bw_argument(exchange, "name") ? &needs : NULL);
    if (status) {
        bw_reply_error(exchange, status, bw_buffer_text(&exchange->errors));
        return;
    }
    const BwOffer *offer = choose(exchange, bw_gives_graph(exchange->query));
    if (!offer)
        return;
    Job *job = bw_arena_alloc(arena, 1, sizeof *job);
    *job = (Job){exchange, offer->graph_format ? bw_format_named(offer->graph_format) : NULL,
                 is_download && offer->results == BW_RESULTS_CSV ? BW_RESULTS_SAFE_CSV
                                                                 : offer->results};
    if (is_download)
        bw_add_header(exchange, "Content-Disposition",
                      bw_arena_format(arena, "attachment; filename=\"results.%.*s\"",
                                      (int)strcspn(offer->names, " "), offer->names));
    bw_reply_stream(exchange, offer->media_type, write_answer, job, false);
}

// These two give 0, or the status of a refusal and its reason.
static unsigned read_body(BwExchange *exchange, const char **reason) {
    const char *header = bw_either(bw_request_header(exchange, "Content-Type"), "");
    const BwStr type = bw_str_trim((BwStr){header, strcspn(header, ";")});
    const BwStr body = bw_buffer_str(&exchange->body);
    *reason = "The request's body is not text in UTF-8.";
    if (bw_str_is_nocase(type, "application/x-www-form-urlencoded"))
        return bw_read_arguments(exchange, body) ? 0 : MHD_HTTP_BAD_REQUEST;
    if (bw_str_is_nocase(type, "application/sparql-query")) {
        const char *text = bw_checked_text(&exchange->arena, body);
        BW_APPEND(&exchange->arena, exchange->arguments, (BwArgument){"query", text});
        return text ? 0 : MHD_HTTP_BAD_REQUEST;
    }
    *reason = READ_ONLY;
    if (bw_str_is_nocase(type, "application/sparql-update"))
        return MHD_HTTP_FORBIDDEN;
    *reason = "POST a query as application/sparql-query or application/x-www-form-urlencoded.";
    return MHD_HTTP_UNSUPPORTED_MEDIA_TYPE;
}

static unsigned read_query(BwExchange *exchange, const char **text, const char **reason) {
    const char *mark = strchr(exchange->target, '?');
    const bool is_post = bw_same(exchange->method, "POST");
    *reason = "The address's parameters are not text in UTF-8.";
    if (mark && !bw_read_arguments(exchange, bw_str(mark + 1)))
        return MHD_HTTP_BAD_REQUEST;
    const unsigned status = is_post ? read_body(exchange, reason) : 0;
    if (status)
        return status;
    *reason = READ_ONLY;
    if (bw_argument(exchange, "update"))
        return MHD_HTTP_FORBIDDEN;
    const size_t count =
        bw_arguments(exchange, "query").count + bw_arguments(exchange, "name").count;
    *reason = "Give one query: its text as `query`, or a built-in one as `name`.";
    if (count > 1 || (is_post && !count))
        return MHD_HTTP_BAD_REQUEST;
    const char *name = bw_argument(exchange, "name");
    const BwBuiltIn *built_in = name ? bw_built_in(&exchange->arena, name) : NULL;
    *text = built_in ? built_in->text.data : bw_argument(exchange, "query");
    *reason = "There is no built-in query of that name.";
    return name && !built_in ? MHD_HTTP_BAD_REQUEST : 0;
}

void bw_serve_endpoint(BwExchange *exchange) {
    const char *text = NULL;
    const char *reason = NULL;
    const unsigned refusal = read_query(exchange, &text, &reason);
    bw_add_header(exchange, "Vary", "Accept");
    if (refusal)
        bw_reply_error(exchange, refusal, reason);
    else if (wants_page(exchange))
        bw_serve_query_page(exchange, text);
    else if (text)
        send_answer(exchange, text);
    else
        send_description(exchange);
}
