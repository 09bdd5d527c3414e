#include "remote/http.h"

#include "base/clock.h"
#include "base/escape.h"

#include <curl/curl.h>
#include <time.h>

enum {
    MAX_ATTEMPTS = 5,
    MAX_WAIT_SECONDS = 120,
    CONNECT_SECONDS = 30,
    MAX_QUOTED_BYTES = 300,
    MAX_BODY_MIB = 512,
    MAX_REDIRECTS = 5,
};
static const double FIRST_WAIT_SECONDS = 0.25;

struct BwHttp {
    const BwEndpoint *endpoint;
    BwDiag *diag;
    char *name;
    bool was_reached;
    bool sends_basic;
    double told_gap;  // the longest that the server has asked for
    double last_sent; // by bw_seconds
    // Of the last request.
    char *url;
    unsigned redirects;
    const char *cause;
    // Of the last attempt.
    long status;
    CURL *curl;
    BwArena arena;
    BwBuffer body;
    char error[CURL_ERROR_SIZE];
};

typedef struct {
    BwHttpOutcome outcome;
    bool may_pass; // another attempt could go better
    const char *cause;
} Attempt;

const char *bw_http_url_fault(const char *url) {
    if (!bw_str_starts_nocase(bw_str(url), "http://") &&
        !bw_str_starts_nocase(bw_str(url), "https://"))
        return "must start with http:// or https://";
    CURLU *parsed = bw_must(curl_url());
    char *user = NULL;
    const char *fault = NULL;
    if (curl_url_set(parsed, CURLUPART_URL, url, 0) || strchr(url, '#'))
        fault = "is not a valid URL, or has a #";
    else if (!curl_url_get(parsed, CURLUPART_USER, &user, 0))
        fault = "must not hold credentials: set BIBWEAVE_USER and BIBWEAVE_PASSWORD";
    curl_free(user);
    curl_url_cleanup(parsed);
    return fault;
}

BwHttp *bw_http_new(const BwEndpoint *endpoint, BwDiag *diag) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    BwHttp *http = bw_alloc(1, sizeof *http);
    *http = (BwHttp){.endpoint = endpoint,
                     .diag = diag,
                     .name = bw_duplicate(endpoint->url),
                     .sends_basic = endpoint->sends_basic};
    http->name[strcspn(http->name, "?")] = '\0';
    return http;
}

void bw_http_free(BwHttp *http) {
    curl_easy_cleanup(http->curl);
    curl_global_cleanup();
    bw_arena_free(&http->arena);
    free(http->body.data);
    free(http->name);
    free(http->url);
    free(http);
}

BwStr bw_http_body(BwHttp *http) {
    return bw_buffer_str(&http->body);
}

const char *bw_http_header(BwHttp *http, const char *name) {
    struct curl_header *header = NULL;
    return curl_easy_header(http->curl, name, 0, CURLH_HEADER, -1, &header)
               ? NULL
               : bw_arena_text(&http->arena, header->value);
}

const char *bw_http_cause(const BwHttp *http) {
    return http->cause;
}

long bw_http_status(const BwHttp *http) {
    return http->status;
}

bool bw_http_was_redirected(const BwHttp *http) {
    return http->redirects > 0;
}

bool bw_http_is_web_page(BwHttp *http) {
    const BwStr body = bw_str_trim(bw_http_body(http));
    if (bw_str_starts_nocase(body, "<!doctype html") || bw_str_starts_nocase(body, "<html"))
        return true;
    return bw_str_starts(body, "<") &&
           bw_str_find_nocase(bw_str(bw_http_header(http, "Content-Type")), "html");
}

BwPlace bw_http_place(const BwHttp *http) {
    return bw_in_file(http->name);
}

// How many bytes at the start of `text` give the credentials away: a server may echo a request.
static size_t secret_size(const BwEndpoint *endpoint, BwStr text) {
    if (endpoint->token && bw_str_starts(text, endpoint->token))
        return strlen(endpoint->token);
    if (!endpoint->user)
        return 0;
    if (*endpoint->password && bw_str_starts(text, endpoint->password))
        return strlen(endpoint->password);
    const size_t scheme = strlen("Basic ");
    const size_t encoded = (strlen(endpoint->user) + 1 + strlen(endpoint->password) + 2) / 3 * 4;
    size_t size = bw_str_starts(text, "Basic ") ? scheme : text.size;
    while (size < text.size &&
           (bw_is_alnum(text.data[size]) || bw_is_one_of(text.data[size], "+/=")))
        size++;
    return bw_str_starts(text, "Basic ") && size == scheme + encoded ? size : 0;
}

const char *bw_http_quote(BwHttp *http, BwStr text) {
    text = bw_str_trim(text);
    const bool is_markup = bw_str_starts(text, "<");
    bool in_tag = false;
    BwBuffer out = {0};
    while (text.size && out.size < MAX_QUOTED_BYTES) {
        const size_t secret = in_tag ? 0 : secret_size(http->endpoint, text);
        const char *next = text.data + secret;
        const uint32_t c = secret ? '*' : bw_utf8_next(&next, text.data + text.size);
        in_tag = in_tag || (is_markup && c == '<');
        if (!in_tag && c > ' ')
            bw_put_utf8(&out, c);
        else if (out.size && bw_buffer_last(&out) != ' ')
            bw_put_char(&out, ' ');
        in_tag = in_tag && c != '>';
        text = bw_span(next, text.data + text.size);
    }
    out.size -= bw_buffer_last(&out) == ' ';
    bw_put(&out, text.size ? "..." : "");
    return bw_buffer_finish(&out, &http->arena);
}

static bool is_stopped(const BwHttp *http) {
    const BwStopTest is = http->endpoint->is_stopped;
    return is.test && is.test(is.context);
}

static void sleep_until(const BwHttp *http, double end) {
    static const double STEP_SECONDS = 0.05;
    while (bw_seconds() < end && !is_stopped(http)) {
        const double step = BW_MIN(BW_MAX(end - bw_seconds(), 0.0), STEP_SECONDS);
        nanosleep(&(struct timespec){.tv_nsec = (long)(step * 1e9)}, NULL);
    }
}

static size_t most_bytes(const BwHttp *http) {
    const size_t most = (size_t)MAX_BODY_MIB << 20;
    return http->endpoint->most_bytes ? BW_MIN(http->endpoint->most_bytes, most) : most;
}

// Its scheme, host and port; or NULL.
static const char *origin_of(BwArena *arena, const char *url) {
    static const CURLUPart PARTS[] = {CURLUPART_SCHEME, CURLUPART_HOST, CURLUPART_PORT};
    CURLU *parsed = bw_must(curl_url());
    const char *origin = curl_url_set(parsed, CURLUPART_URL, url, 0) ? NULL : "";
    for (size_t i = 0; origin && i < BW_COUNT(PARTS); i++) {
        char *part = NULL;
        origin = curl_url_get(parsed, PARTS[i], &part, CURLU_DEFAULT_PORT)
                     ? NULL
                     : bw_arena_format(arena, "%s %s", origin, bw_arena_lower(arena, bw_str(part)));
        curl_free(part);
    }
    curl_url_cleanup(parsed);
    return origin;
}

static bool is_at_home(BwHttp *http, const char *url) {
    const char *origin = origin_of(&http->arena, url);
    return origin && bw_same(origin, origin_of(&http->arena, http->endpoint->url));
}

static size_t on_bytes(const char *data, size_t size, size_t count, void *context) {
    BwHttp *http = context;
    if (http->body.size + size * count > most_bytes(http))
        return 0;
    bw_put_bytes(&http->body, data, size * count);
    return size * count;
}

static int on_progress(void *context, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                       curl_off_t sent) {
    (void)to_get;
    (void)got;
    (void)to_send;
    (void)sent;
    return is_stopped(context);
}

static void set_up_connection(BwHttp *http, double seconds) {
    const BwEndpoint *endpoint = http->endpoint;
    CURL *curl = http->curl;
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    // When a reused connection dies, libcurl sends the request again without asking.
    curl_easy_setopt(curl, CURLOPT_FORBID_REUSE, 1L);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    if (endpoint->timeout > 0)
        curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS,
                         (long)BW_MIN(BW_MAX(seconds * 1000, 1), INT32_MAX));
    curl_easy_setopt(curl, CURLOPT_USERAGENT,
                     endpoint->mailto
                         ? bw_arena_format(&http->arena,
                                           "bibweave/" BW_PROGRAM_VERSION " (mailto:%s)",
                                           endpoint->mailto)
                         : "bibweave/" BW_PROGRAM_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, http->error);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_bytes);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, http);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, http);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    if (!endpoint->user || !is_at_home(http, http->url))
        return;
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH,
                     http->sends_basic ? CURLAUTH_BASIC : CURLAUTH_BASIC | CURLAUTH_DIGEST);
    curl_easy_setopt(curl, CURLOPT_USERNAME, endpoint->user);
    curl_easy_setopt(curl, CURLOPT_PASSWORD, endpoint->password);
}

static struct curl_slist *with_header(BwHttp *http, struct curl_slist *rest, const char *start,
                                      const char *value) {
    if (!start || !value)
        return rest;
    struct curl_slist *header = bw_arena_alloc(&http->arena, 1, sizeof *header);
    *header = (struct curl_slist){bw_arena_format(&http->arena, "%s%s", start, value), rest};
    return header;
}

// Crossref tells how many requests it takes in an interval, and PubMed how many in a second.
static void learn_from_reply(BwHttp *http) {
    const char *limit = bw_either(bw_http_header(http, "X-Rate-Limit-Limit"),
                                  bw_http_header(http, "X-RateLimit-Limit"));
    const double requests = (double)strtoul(bw_either(limit, "0"), NULL, 10);
    char *unit = NULL;
    const double interval =
        (double)strtoul(bw_either(bw_http_header(http, "X-Rate-Limit-Interval"), "1s"), &unit, 10);
    const double seconds = bw_same(unit, "ms") ? interval / 1000
                           : *unit == 'm'      ? 60 * interval
                                               : interval;
    if (requests > 0 && http->endpoint->is_public)
        http->told_gap =
            BW_MAX(http->told_gap, BW_MIN(seconds / requests, (double)MAX_WAIT_SECONDS));
    // A server that has asked for Basic gets it at once from now on, and no body twice.
    long offered = 0;
    curl_easy_getinfo(http->curl, CURLINFO_HTTPAUTH_AVAIL, &offered);
    http->sends_basic = http->sends_basic || (unsigned long)offered == CURLAUTH_BASIC;
}

static CURLcode perform(BwHttp *http, const BwHttpRequest *request, double deadline) {
    const BwEndpoint *endpoint = http->endpoint;
    if (http->last_sent > 0)
        sleep_until(http, http->last_sent + (http->told_gap > 0 ? http->told_gap : endpoint->gap));
    curl_easy_cleanup(http->curl);
    bw_arena_clear(&http->arena);
    http->body.size = 0;
    http->status = 0;
    http->curl = bw_must(curl_easy_init());
    set_up_connection(http, deadline - bw_seconds());
    struct curl_slist *headers = with_header(http, NULL, "Accept: ", request->accept);
    headers = with_header(http, headers, "Content-Type: ", request->content_type);
    if (is_at_home(http, http->url))
        headers = with_header(http, headers, endpoint->token_header, endpoint->token);
    curl_easy_setopt(http->curl, CURLOPT_URL, http->url);
    curl_easy_setopt(http->curl, CURLOPT_HTTPHEADER, headers);
    if (request->content_type) {
        curl_easy_setopt(http->curl, CURLOPT_CUSTOMREQUEST, request->method);
        curl_easy_setopt(http->curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.size);
        curl_easy_setopt(http->curl, CURLOPT_POSTFIELDS, request->body.data);
    }
    const CURLcode code = curl_easy_perform(http->curl);
    curl_easy_setopt(http->curl, CURLOPT_HTTPHEADER, NULL);
    http->last_sent = bw_seconds();
    if (!code)
        curl_easy_getinfo(http->curl, CURLINFO_RESPONSE_CODE, &http->status);
    learn_from_reply(http);
    return code;
}

// Makes the last reply's target the next address, if it has one that may be asked.
static bool follows_redirect(BwHttp *http) {
    const BwEndpoint *endpoint = http->endpoint;
    char *target = NULL;
    curl_easy_getinfo(http->curl, CURLINFO_REDIRECT_URL, &target);
    if (http->status / 100 != 3 || !target || http->redirects == MAX_REDIRECTS ||
        bw_http_url_fault(target))
        return false;
    if (endpoint->is_public ? !is_at_home(http, target)
                            : !endpoint->may_follow.test ||
                                  !endpoint->may_follow.test(endpoint->may_follow.context, target))
        return false;
    free(http->url);
    http->url = bw_duplicate(target);
    http->redirects++;
    return true;
}

static Attempt judge_failure(BwHttp *http, CURLcode code) {
    long sent = 0;
    curl_easy_getinfo(http->curl, CURLINFO_REQUEST_SIZE, &sent);
    const BwHttpOutcome outcome =
        sent && code != CURLE_COULDNT_CONNECT ? BW_HTTP_UNKNOWN : BW_HTTP_UNDONE;
    http->was_reached = http->was_reached || sent;
    if (code == CURLE_ABORTED_BY_CALLBACK)
        return (Attempt){outcome, false, "interrupted"};
    if (code == CURLE_WRITE_ERROR)
        return (Attempt){outcome, false,
                         bw_arena_format(&http->arena,
                                         "the answer is larger than the limit of %.3g MiB",
                                         (double)most_bytes(http) / (1 << 20))};
    if (code == CURLE_OPERATION_TIMEDOUT && sent)
        return (Attempt){outcome, false,
                         bw_arena_format(&http->arena,
                                         "no whole answer came within %g s; see --timeout",
                                         http->endpoint->timeout)};
    // A server that was never reached is more likely mistyped than restarting.
    return (Attempt){outcome, http->was_reached,
                     *http->error ? http->error : curl_easy_strerror(code)};
}

static const char *explain_status(BwHttp *http, long status) {
    const BwEndpoint *endpoint = http->endpoint;
    const bool is_users = !endpoint->is_public && !endpoint->may_follow.test;
    if (status == 401 && is_users)
        return http->endpoint->user
                   ? "it refused BIBWEAVE_USER and BIBWEAVE_PASSWORD"
                   : "it needs credentials: set BIBWEAVE_USER and BIBWEAVE_PASSWORD";
    const char *location = bw_http_header(http, "Location");
    if (status / 100 == 3 && location)
        return bw_arena_format(&http->arena, "it redirects to %s%s",
                               bw_http_quote(http, (BwStr){location, strcspn(location, "?")}),
                               is_users ? "; give that as --endpoint if you trust it"
                                        : ", which may not be asked");
    // PubMed's errors have the user's key or address in them.
    if (endpoint->is_public)
        return "";
    // Virtuoso repeats the query after its message.
    const BwStr body = bw_http_body(http);
    const char *echo = bw_str_find(body, "\nSPARQL query:");
    return bw_http_quote(http, echo ? bw_span(body.data, echo) : body);
}

static Attempt judge_response(BwHttp *http) {
    const long status = http->status;
    http->was_reached = true;
    if (status == 200 || status == 201 || status == 202 || status == 204)
        return (Attempt){BW_HTTP_DONE, false, NULL};
    const bool is_busy = status == 408 || status == 429 || status == 503;
    // 302 and 303 are also how some servers answer a request that they have carried out.
    const bool is_refused = is_busy || status / 100 == 4 || status == 501 || status == 301 ||
                            status == 307 || status == 308;
    const char *reason = explain_status(http, status);
    const bool is_passing_fault =
        status == 500 && http->endpoint->is_public && !bw_http_is_web_page(http);
    return (Attempt){is_refused ? BW_HTTP_UNDONE : BW_HTTP_UNKNOWN,
                     is_busy || is_passing_fault || status == 502 || status == 504,
                     bw_arena_format(&http->arena, "the server answered %ld%s%s", status,
                                     *reason ? ": " : "", reason)};
}

// False, perhaps with a new cause, if there is to be no other attempt.
static bool wait_to_retry(BwHttp *http, Attempt *attempt, unsigned number, double deadline) {
    curl_off_t asked = 0;
    curl_easy_getinfo(http->curl, CURLINFO_RETRY_AFTER, &asked);
    const double first =
        http->status == 429 && http->endpoint->is_public && !asked ? 1 : FIRST_WAIT_SECONDS;
    const double seconds = BW_MAX((double)asked, first * (1U << (number - 1)));
    const double end = bw_seconds() + seconds;
    if (seconds > MAX_WAIT_SECONDS || (http->endpoint->timeout > 0 && end >= deadline)) {
        attempt->cause =
            bw_arena_format(&http->arena, "%s; %g s is too long to wait for another attempt",
                            attempt->cause, seconds);
        return false;
    }
    bw_report(http->diag, BW_NOTE, bw_http_place(http), "retry", "%s; trying again in %g s",
              attempt->cause, seconds);
    sleep_until(http, end);
    return true;
}

static void begin_request(BwHttp *http, const BwHttpRequest *request) {
    BwBuffer url = {0};
    bw_put(&url, http->endpoint->url);
    bw_put(&url, request->path);
    if (request->parameter)
        bw_put_format(&url, "%c%s", strchr(bw_buffer_text(&url), '?') ? '&' : '?',
                      request->parameter);
    free(http->url);
    http->url = bw_buffer_text(&url);
    http->redirects = 0;
    http->status = 0;
}

BwHttpOutcome bw_http_try(BwHttp *http, const BwHttpRequest *request) {
    const double deadline = bw_seconds() + http->endpoint->timeout;
    bool may_have_arrived = false;
    Attempt attempt = {0};
    begin_request(http, request);
    for (unsigned number = 1;; number++) {
        if (is_stopped(http)) {
            attempt.cause = "interrupted";
            break;
        }
        CURLcode code = perform(http, request, deadline);
        while (!code && follows_redirect(http))
            code = perform(http, request, deadline);
        attempt = code ? judge_failure(http, code) : judge_response(http);
        if (attempt.outcome == BW_HTTP_DONE)
            return BW_HTTP_DONE;
        may_have_arrived = may_have_arrived || attempt.outcome == BW_HTTP_UNKNOWN;
        if (!attempt.may_pass || (may_have_arrived && !request->is_repeatable) ||
            number == MAX_ATTEMPTS || !wait_to_retry(http, &attempt, number, deadline))
            break;
    }
    http->cause = attempt.cause;
    return may_have_arrived ? BW_HTTP_UNKNOWN : BW_HTTP_UNDONE;
}

BwHttpOutcome bw_http_send(BwHttp *http, const BwHttpRequest *request) {
    const BwHttpOutcome outcome = bw_http_try(http, request);
    if (outcome != BW_HTTP_DONE)
        bw_report(http->diag, BW_ERROR, bw_http_place(http), "endpoint", "%s", http->cause);
    return outcome;
}
