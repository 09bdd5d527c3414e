// The JSON-LD scripts of a web page.
#include "formats/common/format.h"

#include "base/limits.h"
#include "formats/common/bib_start.h"
#include "formats/common/json_values.h"
#include "rdf/jsonld/read.h"

static bool sniff(BwStr text) {
    static const char *const OPENINGS[] = {"<!doctype html", "<html", "<head", "<body",
                                           "<script",        "<meta", "<div"};
    for (size_t i = 0; i < BW_COUNT(OPENINGS); i++) {
        if (bw_str_starts_nocase(text, OPENINGS[i]) &&
            bw_is_one_of(text.data[strlen(OPENINGS[i])], "> \t\r\n"))
            return true;
    }
    return false;
}

// Takes the next JSON-LD script off `rest`, passing over comments and other scripts.
static bool next_script(BwStr *rest, BwStr *script) {
    const char *end = rest->data + rest->size;
    for (const char *at = rest->data; at && (at = memchr(at, '<', (size_t)(end - at)));) {
        const BwStr here = bw_span(at, end);
        if (bw_str_starts(here, "<!--"))
            at = bw_str_find(here, "-->");
        else if (!bw_str_starts_nocase(here, "<script"))
            at++;
        else {
            const char *tag_end = memchr(at, '>', here.size);
            if (!tag_end)
                return false;
            const BwStr tag = bw_span(at, tag_end);
            at = tag_end + 1;
            const char *close = bw_str_find_nocase(bw_span(at, end), "</script");
            *script = bw_span(at, close ? close : end);
            at += script->size;
            *rest = bw_span(at, end);
            if (bw_str_find_nocase(tag, "application/ld+json") ||
                bw_str_find_nocase(tag, "application/ld&#x2B;json"))
                return true;
        }
    }
    return false;
}

// Pages wrap their JSON in CDATA or comment marks, and break lines inside its strings.
static json_t *parse_script(BwStr script, json_error_t *error) {
    static const char *const WRAPPERS[] = {"//", "/*", "<![CDATA[", "*/", "<!--"};
    BwStr text = bw_str_trim(script);
    for (size_t i = 0; i < BW_COUNT(WRAPPERS); i++) {
        if (bw_str_starts(text, WRAPPERS[i]))
            text = bw_str_trim(bw_str_from(text, strlen(WRAPPERS[i])));
    }
    BwBuffer json = {0};
    for (size_t i = 0; i < text.size; i++)
        bw_put_char(&json, (char)(bw_is_space(text.data[i]) ? ' ' : text.data[i]));
    json_t *value =
        bw_json_parse(bw_buffer_str(&json), JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, error);
    const char *after = json.data + (value ? (size_t)error->position : json.size);
    if (strchr(after, '{')) {
        json_decref(value);
        value = bw_json_parse(bw_buffer_str(&json), JSON_ALLOW_NUL, error);
    }
    free(json.data);
    return value;
}

static void read_script(BwReading *reading, BwStr script) {
    const char *excess = bw_json_excess(script);
    json_error_t error = {0};
    json_t *value = excess ? NULL : parse_script(script, &error);
    if (value)
        bw_read_jsonld(&reading->rdf, value);
    else
        bw_report(reading->diag, BW_SKIPPED, reading->rdf.place, "json-syntax",
                  "skipped this JSON-LD script: %s", bw_either(excess, error.text));
    json_decref(value);
}

// BibTeX or RIS that merely has HTML around it. Sniffing sees too little of a file to tell.
static bool read_wrapped(const BwReading *reading) {
    BwStr rest = reading->input->window;
    bool found = bw_str_find(rest, "TY  - ") != NULL;
    for (BwStr line; !found && bw_str_split(&rest, "\n", &line);)
        found = bw_bib_find_entry(line) != NULL;
    return found && reading->read_embedded(reading);
}

static void read_page(BwReading *reading) {
    BwInput *input = reading->input;
    bw_input_want(input, BW_MAX_RECORD_BYTES);
    BwStr rest = input->window;
    bool any = false;
    for (BwStr script; next_script(&rest, &script); any = true) {
        bw_input_consume(input, (size_t)(script.data - input->window.data));
        reading->rdf.place = input->place;
        read_script(reading, script);
    }
    if (!any && !read_wrapped(reading))
        bw_report(reading->diag, reading->is_one_of_many ? BW_SKIPPED : BW_ERROR,
                  bw_in_file(input->place.file), "no-jsonld",
                  "this is a web page with no <script type=\"application/ld+json\"> in it; "
                  "look on it for a link to BibTeX or RIS");
    else if (any && !input->ended)
        bw_report(reading->diag, BW_SKIPPED, input->place, "too-large",
                  "skipped what this page holds beyond the limit of 64 MB");
}

const BwFormat BW_HTML = {.name = "html",
                          .extensions = "html htm xhtml",
                          .sniff = sniff,
                          .read = read_page,
                          .whole_file = true};
