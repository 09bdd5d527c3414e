// A request's query, and the watch over it.
#include "server/endpoint.h"

#include "base/clock.h"

#include <poll.h>

static const double SECONDS_BETWEEN_LOOKS = 0.25;

static bool has_client_left(BwExchange *exchange) {
    const double now = bw_seconds();
    if (now < exchange->next_look)
        return false;
    exchange->next_look = now + SECONDS_BETWEEN_LOOKS;
    return poll(&(struct pollfd){.fd = exchange->socket, .events = POLLRDHUP}, 1, 0) > 0;
}

static const char *watch(void *context, size_t memory) {
    BwExchange *exchange = context;
    BwServer *server = exchange->server;
    const size_t change = memory - exchange->memory;
    const size_t total = atomic_fetch_add(&server->query_memory, change) + change;
    exchange->memory = memory;
    if (server->is_stopping)
        return "the server is stopping";
    if (total > server->shared_memory && memory > server->shared_memory / BW_MAX_QUERIES)
        return "the queries that are running need more memory than the server has for them";
    return exchange->is_over || has_client_left(exchange) ? "its client has left" : NULL;
}

const char *bw_parameter_value(BwExchange *exchange, const char *variable) {
    BW_EACH (argument, exchange->arguments) {
        if (argument->name[0] == '$' && bw_same(argument->name + 1, variable))
            return *argument->value ? argument->value : NULL;
    }
    return NULL;
}

static bool find_parameters(BwExchange *exchange, const BwNeeds *needs, BwTexts *parameters) {
    BwArena *arena = &exchange->arena;
    if (!needs) {
        BW_EACH (argument, exchange->arguments) {
            if (argument->name[0] == '$')
                BW_APPEND(arena, *parameters,
                          bw_arena_format(arena, "%s=%s", argument->name, argument->value));
        }
        return true;
    }
    BW_EACH (need, *needs) {
        const char *value = bw_parameter_value(exchange, need->variable);
        if (!value)
            return BW_FAIL(&exchange->diag, bw_in_file("query"), "query-parameter",
                           "the query needs a value for $%.60s: %.200s", need->variable,
                           need->meaning);
        const char *parameter = bw_arena_format(arena, "%s=%s", need->variable, value);
        if (bw_texts_contain(parameters, parameter))
            return BW_FAIL(&exchange->diag, bw_in_file("query"), "query-parameter",
                           "the parameter %.60s is declared twice", need->variable);
        BW_APPEND(arena, *parameters, parameter);
    }
    return true;
}

unsigned bw_begin_query(BwExchange *exchange, const char *text, const BwNeeds *needs) {
    BwServer *server = exchange->server;
    BwTexts parameters = {0};
    if (!bw_take_slot(exchange, &server->queries, BW_MAX_QUERIES)) {
        bw_add_header(exchange, "Retry-After", "1");
        bw_put(&exchange->errors, "Too many queries are running. Try again in a moment.");
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    }
    if (!find_parameters(exchange, needs, &parameters))
        return MHD_HTTP_BAD_REQUEST;
    const BwQuerySource source = {.text = bw_str(text),
                                  .name = "query",
                                  .base = server->base,
                                  .parameters = &parameters,
                                  .timeout = server->options.timeout,
                                  .memory_limit = server->options.memory_limit,
                                  .default_graphs = bw_arguments(exchange, "default-graph-uri"),
                                  .named_graphs = bw_arguments(exchange, "named-graph-uri"),
                                  .watch = {watch, exchange}};
    bw_lease_world(server->pool, &exchange->lease);
    exchange->query = bw_query_prepare(exchange->lease.world, &source, &exchange->diag);
    if (!exchange->query)
        return MHD_HTTP_BAD_REQUEST;
    exchange->next_look = bw_seconds() + SECONDS_BETWEEN_LOOKS;
    return bw_lease_graph(server->pool, &exchange->lease) ? 0 : MHD_HTTP_INTERNAL_SERVER_ERROR;
}
