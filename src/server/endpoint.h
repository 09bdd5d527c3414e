// /sparql: the SPARQL 1.1 Protocol, and the query page.
#ifndef BW_SERVER_ENDPOINT_H
#define BW_SERVER_ENDPOINT_H

#include "ops/answer.h"
#include "server/exchange.h"
#include "sparql/built_in.h"

typedef struct {
    const char *names; // for `format` and `download`, parted by spaces; the first is its extension
    const char *media_type;
    const char *iri;          // of the format, if the service description lists it
    const char *graph_format; // its name in the table of formats; NULL for results
    BwResultFormat results;
} BwOffer;

extern const BwOffer BW_OFFERS[]; // ends with NULL names

void bw_serve_endpoint(BwExchange *exchange);
// `text` is NULL if there is no query yet.
void bw_serve_query_page(BwExchange *exchange, const char *text);
void bw_describe_service(const BwServer *server, BwWorld *world, BwSink sink);

// The value of the argument `$variable`; NULL if it is missing or empty.
const char *bw_parameter_value(BwExchange *exchange, const char *variable);
// Prepares the exchange's query under the server's limits, and leases the graph. With `needs` those
// are its parameters, and else all that the request has. Gives 0, or a status, and then the
// exchange's errors tell why.
unsigned bw_begin_query(BwExchange *exchange, const char *text, const BwNeeds *needs);

static inline bool bw_gives_graph(const BwQuery *query) {
    return bw_form_gives_graph(bw_query_form(query));
}

#endif
