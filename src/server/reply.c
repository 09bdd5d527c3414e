// Statuses, headers and bodies.
#include "server/exchange.h"

#include "base/table.h"
#include "server/negotiate.h"

enum { CHUNK_BYTES = 64 << 10 };

static const BwArgument ALWAYS[] = {
    {"Access-Control-Allow-Origin", "*"},
    {"Access-Control-Expose-Headers", "ETag, Content-Disposition, Retry-After"},
    {"Cache-Control", "no-cache"},
    {"Content-Security-Policy", "default-src 'self'; img-src 'self' data:; style-src 'self' "
                                "'unsafe-inline'; object-src 'none'; "
                                "base-uri 'none'; form-action 'self'; frame-ancestors 'self'"},
    {"Referrer-Policy", "strict-origin-when-cross-origin"},
    {"X-Content-Type-Options", "nosniff"},
};

void bw_add_header(BwExchange *exchange, const char *name, const char *value) {
    BW_APPEND(&exchange->arena, exchange->headers, (BwArgument){name, value});
}

void bw_add_value(BwExchange *exchange, BwTexts *values, const char *name, const char *text) {
    BW_APPEND(&exchange->arena, *values, name);
    BW_APPEND(&exchange->arena, *values, text);
}

static void send_response(BwExchange *exchange, unsigned status, const char *media_type,
                          struct MHD_Response *response) {
    const bool is_good = status == MHD_HTTP_OK;
    if (is_good && exchange->tag && !bw_same(exchange->method, "POST")) {
        bw_add_header(exchange, "ETag", exchange->tag);
        if (bw_matches_tag(bw_request_header(exchange, "If-None-Match"), exchange->tag))
            status = MHD_HTTP_NOT_MODIFIED;
    }
    // libmicrohttpd 0.9.75 ends a chunked reply with a last chunk even where it has no body, and
    // the client takes that for the start of the next reply. This flag closes the connection
    // instead.
    if (exchange->is_streaming &&
        (status == MHD_HTTP_NOT_MODIFIED || bw_same(exchange->method, "HEAD")))
        MHD_set_response_options(response, MHD_RF_HTTP_VERSION_1_0_ONLY, MHD_RO_END);
    if (bw_starts(media_type, "text/") || bw_same(media_type, "application/x-bibtex"))
        media_type = bw_arena_format(&exchange->arena, "%s; charset=utf-8", media_type);
    if (media_type && status != MHD_HTTP_NOT_MODIFIED)
        bw_add_header(exchange, "Content-Type", media_type);
    for (size_t i = 0; i < BW_COUNT(ALWAYS); i++)
        bw_add_header(exchange, ALWAYS[i].name, ALWAYS[i].value);
    BW_EACH (header, exchange->headers) {
        if (is_good || !bw_same(header->name, "Content-Disposition"))
            MHD_add_response_header(response, header->name, header->value);
    }
    exchange->is_queued = MHD_queue_response(exchange->connection, status, response) == MHD_YES;
    MHD_destroy_response(response);
}

void bw_reply(BwExchange *exchange, unsigned status, const char *media_type, BwStr body) {
    if (!exchange->tag)
        exchange->tag =
            bw_arena_format(&exchange->arena, "\"%016llx\"",
                            (unsigned long long)bw_hash(body, bw_hash(bw_str(media_type), 0)));
    send_response(exchange, status, media_type,
                  bw_must(MHD_create_response_from_buffer(body.size, (void *)body.data,
                                                          MHD_RESPMEM_MUST_COPY)));
}

static void reply_text(BwExchange *exchange, unsigned status, const char *message) {
    bw_reply(exchange, status, "text/plain",
             bw_str(bw_arena_format(&exchange->arena, "%s%s", message,
                                    bw_ends(message, "\n") ? "" : "\n")));
}

void bw_reply_template(BwExchange *exchange, unsigned status, const char *name,
                       const BwTexts *values) {
    bw_lease_frame(exchange->server->pool, &exchange->lease);
    const BwRenderer renderer = bw_lease_renderer(&exchange->lease);
    BwOutput page = {0};
    if (bw_render_template(&renderer, name, exchange->place, values, &page))
        bw_reply(exchange, status, BW_HTML, bw_buffer_str(&page.buffer));
    else
        reply_text(exchange, MHD_HTTP_INTERNAL_SERVER_ERROR, "The page's template is faulty.");
    free(page.buffer.data);
}

static void vary(BwExchange *exchange) {
    BW_EACH (header, exchange->headers) {
        if (bw_same(header->name, "Vary"))
            return;
    }
    bw_add_header(exchange, "Vary", "Accept");
}

void bw_reply_error(BwExchange *exchange, unsigned status, const char *message) {
    vary(exchange);
    if (bw_preference(exchange->accept, BW_HTML) <= bw_preference(exchange->accept, "text/plain")) {
        reply_text(exchange, status, message);
        return;
    }
    BwTexts values = {0};
    bw_add_value(exchange, &values, "status", bw_arena_format(&exchange->arena, "%u", status));
    bw_add_value(exchange, &values, "page_title", MHD_get_reason_phrase_for(status));
    bw_add_value(exchange, &values, "message", message);
    bw_add_value(exchange, &values, "stylesheets", "assets/query.css");
    bw_reply_template(exchange, status, "error", &values);
}

void bw_reply_busy(BwExchange *exchange, const char *message) {
    bw_add_header(exchange, "Retry-After", "1");
    bw_reply_error(exchange, MHD_HTTP_SERVICE_UNAVAILABLE, message);
}

void bw_reply_failure(BwExchange *exchange) {
    bw_reply_error(exchange, bw_failure_status(exchange),
                   bw_arena_str(&exchange->arena, bw_buffer_str(&exchange->errors)));
}

void bw_reply_unacceptable(BwExchange *exchange, const BwTexts *offers) {
    BwBuffer message = {0};
    bw_put(&message, "This is available only as:");
    BW_EACH (offer, *offers)
        bw_put_format(&message, "\n%s", *offer);
    bw_reply_error(exchange, MHD_HTTP_NOT_ACCEPTABLE, bw_buffer_finish(&message, &exchange->arena));
}

static ssize_t read_stream(void *context, uint64_t position, char *into, size_t room) {
    BwExchange *exchange = context;
    BwFlow flow = BW_FLOWING;
    (void)position;
    // The client is not idle while it waits for the producer.
    MHD_set_connection_option(exchange->connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    const size_t size = bw_stream_read(exchange->stream, into, room, &flow);
    MHD_set_connection_option(exchange->connection, MHD_CONNECTION_OPTION_TIMEOUT,
                              (unsigned)BW_IDLE_SECONDS);
    if (size)
        return (ssize_t)size;
    if (flow == BW_WHOLE)
        return MHD_CONTENT_READER_END_OF_STREAM;
    // Without chunks, a closed connection looks like the end. This resets it.
    if (!exchange->has_chunks)
        (void)!connect(exchange->socket, &(struct sockaddr){.sa_family = AF_UNSPEC},
                       sizeof(struct sockaddr));
    return MHD_CONTENT_READER_END_WITH_ERROR;
}

void bw_reply_stream(BwExchange *exchange, const char *media_type, BwProducer *produce,
                     void *context, bool compress) {
    exchange->stream = bw_stream_start(produce, context, compress);
    if (!exchange->stream) {
        bw_reply_busy(exchange, "The server cannot start another thread.");
        return;
    }
    const BwFlow flow = bw_stream_settle(exchange->stream);
    exchange->is_streaming = flow == BW_FLOWING;
    if (flow == BW_BROKEN) {
        bw_reply_failure(exchange);
    } else if (flow == BW_WHOLE) {
        bw_reply(exchange, MHD_HTTP_OK, media_type, bw_stream_held(exchange->stream));
    } else {
        send_response(exchange, MHD_HTTP_OK, media_type,
                      bw_must(MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, CHUNK_BYTES,
                                                                read_stream, exchange, NULL)));
    }
}
