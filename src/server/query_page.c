// The query page. It is all made here, so that it needs no JavaScript.
#include "server/endpoint.h"

#include "base/assets.h"
#include "base/escape.h"

enum { MAX_ROWS = 1000, MAX_TABLE_BYTES = 4 << 20, MAX_CELL_BYTES = 4000 };

#define FIRST_QUERY "papers-per-year"

typedef struct {
    BwExchange *exchange;
    BwBuffer html;
    size_t rows;
    bool is_cut;
    const char *boolean;
} Table;

static void put_name(BwBuffer *html, BwStr iri) {
    const BwPrefix *prefix = bw_prefix_of(iri);
    if (prefix)
        bw_put_format(html, "%s:", prefix->prefix);
    bw_put_xml(html, bw_str_from(iri, prefix ? prefix->iri.size : 0));
}

// A link to one of our pages is relative, so that it works however the server is reached.
static void put_iri(Table *table, BwStr iri) {
    const char *base = table->exchange->server->base;
    const bool is_own = bw_str_starts(iri, base) && iri.size > strlen(base);
    if (!bw_str_starts_nocase(iri, "http://") && !bw_str_starts_nocase(iri, "https://")) {
        put_name(&table->html, iri);
        return;
    }
    iri = bw_str_from(iri, is_own ? strlen(base) : 0);
    bw_put(&table->html, is_own ? "<a href=\"./" : "<a rel=\"nofollow\" href=\"");
    bw_put_xml(&table->html, iri);
    bw_put(&table->html, "\">");
    put_name(&table->html, iri);
    bw_put(&table->html, "</a>");
}

static void put_literal(BwBuffer *html, BwTerm term) {
    BwStr shown = {term.text.data, BW_MIN(term.text.size, (size_t)MAX_CELL_BYTES)};
    while (shown.size && shown.size < term.text.size &&
           !bw_utf8_size(shown.data + shown.size, term.text.data + term.text.size))
        shown.size--;
    bw_put(html, term.kind == BW_BLANK ? "_:" : "");
    bw_put_xml(html, shown);
    bw_put(html, shown.size < term.text.size ? "…" : "");
    if (term.kind == BW_TAGGED) {
        bw_put(html, " <small>@");
        bw_put_xml(html, term.tag);
        bw_put(html, "</small>");
    }
}

static void put_cell(Table *table, BwTerm term) {
    bw_put(&table->html, term.kind == BW_IRI ? "<td class=\"iri\"" : "<td");
    if (term.kind == BW_TYPED) {
        bw_put(&table->html, " class=\"typed\" title=\"");
        put_name(&table->html, term.tag);
        bw_put_char(&table->html, '"');
    }
    bw_put_char(&table->html, '>');
    if (term.kind == BW_IRI)
        put_iri(table, term.text);
    else
        put_literal(&table->html, term);
    bw_put(&table->html, "</td>");
}

static void on_head(void *context, const BwStr *variables, size_t count) {
    Table *table = context;
    bw_put(&table->html, "<thead><tr>");
    for (size_t i = 0; i < count; i++) {
        bw_put(&table->html, "<th scope=\"col\">");
        bw_put_xml(&table->html, variables[i]);
        bw_put(&table->html, "</th>");
    }
    bw_put(&table->html, "</tr></thead>\n");
}

static bool on_row(void *context, const BwTerm *terms, size_t count) {
    Table *table = context;
    table->is_cut = table->rows == MAX_ROWS || table->html.size > MAX_TABLE_BYTES;
    if (table->is_cut)
        return false;
    bw_put(&table->html, "<tr>");
    for (size_t i = 0; i < count; i++)
        put_cell(table, terms[i]);
    bw_put(&table->html, "</tr>\n");
    table->rows++;
    return true;
}

static void on_boolean(void *context, bool value) {
    ((Table *)context)->boolean = value ? "Yes" : "No";
}

// A sink cannot stop a query, so the watch does.
static void on_triple(void *context, const raptor_statement *statement, BwNesting nesting) {
    Table *table = context;
    const BwTerm terms[] = {bw_term_of_node(statement->subject),
                            bw_term_of_node(statement->predicate),
                            bw_term_of_node(statement->object)};
    (void)nesting;
    if (!on_row(table, terms, BW_COUNT(terms)))
        table->exchange->is_over = true;
}

static void add_table(BwExchange *exchange, Table *table, BwTexts *values) {
    const bool is_graph = bw_gives_graph(exchange->query);
    if (table->boolean) {
        bw_add_value(exchange, values, "boolean", table->boolean);
        return;
    }
    bw_add_value(exchange, values, "count",
                 bw_arena_format(&exchange->arena, "%s%zu %s%s", table->is_cut ? "The first " : "",
                                 table->rows, is_graph ? "triple" : "row", bw_plural(table->rows)));
    if (table->rows)
        bw_add_value(exchange, values, "table_html",
                     bw_arena_str(&exchange->arena, bw_buffer_str(&table->html)));
    if (is_graph)
        bw_add_value(exchange, values, "is_graph", "yes");
}

static unsigned add_results(BwExchange *exchange, BwTexts *values) {
    Table table = {.exchange = exchange};
    const BwAnswer answer = {on_head, on_row, on_boolean, &table, {on_triple, &table}};
    if (bw_gives_graph(exchange->query))
        on_head(&table, (BwStr[]){BW_STR("subject"), BW_STR("predicate"), BW_STR("object")}, 3);
    const bool ok =
        (bw_query_run(exchange->query, exchange->lease.graph, &answer, &exchange->diag) ||
         table.is_cut) &&
        bw_corpus_is_sound(&exchange->lease.view);
    if (ok)
        add_table(exchange, &table, values);
    free(table.html.data);
    return ok ? MHD_HTTP_OK : bw_failure_status(exchange);
}

// True if each has a value.
static bool add_fields(BwExchange *exchange, const BwNeeds *needs, BwTexts *values) {
    BwBuffer html = {0};
    bool is_complete = true;
    BW_EACH (need, *needs) {
        const char *value = bw_parameter_value(exchange, need->variable);
        const char *const parts[][2] = {{"<label><code>?", need->variable},
                                        {"</code> <span>", need->meaning},
                                        {"</span> <input type=\"text\" name=\"$", need->variable},
                                        {"\" value=\"", value},
                                        {"\"></label>\n", NULL}};
        for (size_t i = 0; i < BW_COUNT(parts); i++) {
            bw_put(&html, parts[i][0]);
            bw_put_xml(&html, bw_str(parts[i][1]));
        }
        is_complete = is_complete && value;
    }
    bw_add_value(exchange, values, "fields_html", bw_buffer_finish(&html, &exchange->arena));
    return is_complete;
}

static void add_examples(BwExchange *exchange, BwTexts *values) {
    const BwBuiltIns all = bw_built_ins(&exchange->arena);
    BwBuffer html = {0};
    BW_EACH (query, all) {
        bw_put_format(&html, "<li><a href=\"?name=%s\"%s>%s</a> <span>", query->name,
                      bw_same(query->name, bw_argument(exchange, "name")) ? " aria-current=\"true\""
                                                                          : "",
                      query->name);
        bw_put_xml(&html, bw_str(query->summary));
        bw_put(&html, "</span></li>\n");
    }
    bw_add_value(exchange, values, "examples_html", bw_buffer_finish(&html, &exchange->arena));
}

void bw_serve_query_page(BwExchange *exchange, const char *text) {
    BwTexts values = {0};
    const BwNeeds needs = bw_query_needs(&exchange->arena, bw_str(text));
    unsigned status = MHD_HTTP_OK;
    bw_add_value(exchange, &values, "page_title", "Query");
    bw_add_value(exchange, &values, "query",
                 text ? text : bw_built_in(&exchange->arena, FIRST_QUERY)->text.data);
    if (bw_asset("src/pages/web/assets/codemirror/codemirror.js")) {
        bw_add_value(exchange, &values, "has_editor", "yes");
        bw_add_value(exchange, &values, "stylesheets", "assets/codemirror/codemirror.css");
    }
    bw_add_value(exchange, &values, "stylesheets", "assets/query.css");
    add_examples(exchange, &values);
    if (!add_fields(exchange, &needs, &values)) {
        bw_add_value(exchange, &values, "lacks_values", "yes");
    } else if (text) {
        const unsigned refusal = bw_begin_query(exchange, text, &needs);
        status = refusal ? refusal : add_results(exchange, &values);
    }
    if (status != MHD_HTTP_OK)
        bw_add_value(exchange, &values, "error",
                     bw_arena_str(&exchange->arena, bw_buffer_str(&exchange->errors)));
    bw_reply_template(exchange, status, "query", &values);
}
