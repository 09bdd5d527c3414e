// The small parsers, each on the same input: encodings, rules, templates, and the headers and
// arguments of a request.
#include "fuzz.h"

#include "pages/template.h"
#include "server/exchange.h"
#include "server/negotiate.h"
#include "text/encoding.h"

static void decode(BwStr bytes, unsigned variant, BwDiag *diag, BwBuffer *text) {
    static const char *const ENCODINGS[] = {"latin1", "utf-16", "shift_jis", "utf-8"};
    const BwSource source =
        bw_decode(fuzz_trickle(bytes), variant < BW_COUNT(ENCODINGS) ? ENCODINGS[variant] : NULL,
                  "input", diag);
    while (source.read(source.context, text)) {
    }
    source.close(source.context);
    fuzz_require(bw_is_utf8(bw_buffer_str(text)), "decoded text is UTF-8");
}

static void read_rules(BwStr text, BwDiag *diag) {
    BwRules rules = {0};
    if (bw_rules_parse(&rules, text, "rules", diag))
        bw_rules_report_unmatched(&rules, diag);
    bw_rules_free(&rules);
}

static void render_template(BwStr text, BwDiag *diag) {
    BwTemplates templates = {0};
    BwDatum *values = bw_datum_root(&templates.arena);
    bw_set_text(values, "title", "<\"&>");
    bw_set_html(values, "title_html", "<i>a</i>");
    bw_set_text(bw_set_object(bw_set_list(values, "links"), NULL), "name", "b");
    bw_templates_add(&templates, "header", "header", BW_STR("{{title}}"), diag);
    BwOutput output = {0};
    if (bw_templates_add(&templates, "page", "page", text, diag) &&
        bw_templates_link(&templates, diag))
        fuzz_require(bw_templates_render(&templates, BW_STR("page"), values, &output),
                     "the template is found");
    free(output.buffer.data);
    bw_templates_free(&templates);
}

static void read_request(BwStr text) {
    BwExchange exchange = {0};
    bw_preference(text.data, "text/turtle");
    bw_matches_tag(text.data, "\"tag\"");
    bw_read_arguments(&exchange, text);
    BW_EACH (argument, exchange.arguments)
        fuzz_require(bw_is_utf8(bw_str(argument->value)), "an argument is UTF-8");
    const char *host = NULL;
    const char *port = NULL;
    bw_split_address(&exchange.arena, text.data, &host, &port);
    bw_arena_free(&exchange.arena);
}

void fuzz_one(BwStr input, unsigned variant) {
    BwDiag diag = fuzz_diag();
    BwBuffer text = {0};
    decode(input, variant, &diag, &text);
    read_rules(bw_buffer_str(&text), &diag);
    render_template(bw_buffer_str(&text), &diag);
    text.size = 0;
    bw_put_str(&text, input);
    read_request(bw_buffer_str(&text));
    free(text.data);
}
