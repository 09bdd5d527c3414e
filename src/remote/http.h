// Requests to one endpoint, through libcurl. Redirects are never followed, so credentials and data
// go only where the user sent them.
#ifndef BW_REMOTE_HTTP_H
#define BW_REMOTE_HTTP_H

#include "base/diag.h"

#include <signal.h>

typedef struct {
    const char *url;
    const char *graph; // NULL for the default graph
    const char *user;  // NULL for no credentials
    const char *password;
    double timeout;                    // seconds for a request with its retries; 0 for none
    const volatile sig_atomic_t *stop; // if not NULL, a request ends soon after it is set
} BwEndpoint;

typedef struct {
    const char *method;
    const char *parameter; // to add to the URL, already encoded; may be NULL
    const char *content_type;
    const char *accept;
    BwStr body;
    bool is_repeatable; // arriving twice does no harm
} BwHttpRequest;

typedef enum {
    BW_HTTP_DONE,
    BW_HTTP_UNDONE,  // it did not reach the server, or was refused
    BW_HTTP_UNKNOWN, // the server may have acted on it, or on a part
} BwHttpOutcome;

typedef struct BwHttp BwHttp;

// What is wrong with the URL of an endpoint, or NULL. It never quotes the URL.
const char *bw_http_url_fault(const char *url);

BwHttp *bw_http_new(const BwEndpoint *endpoint, BwDiag *diag); // borrows both
// Retries where that is safe. Any outcome but BW_HTTP_DONE is reported as an error.
BwHttpOutcome bw_http_send(BwHttp *http, const BwHttpRequest *request);
// These borrow from the last response.
BwStr bw_http_body(BwHttp *http);
const char *bw_http_header(BwHttp *http, const char *name); // or NULL
const char *bw_http_quote(BwHttp *http, BwStr text);        // the server's words, fit for a message
BwPlace bw_http_place(const BwHttp *http); // the URL without its query, which may hold a key
void bw_http_free(BwHttp *http);

#endif
