#include "server/result_table.h"

#include "base/clock.h"
#include "base/escape.h"

enum { MAX_TABLE_BYTES = 4 << 20, MAX_CELL_BYTES = 4000, COUNTING_SECONDS = 2 };

static void put_name(BwBuffer *html, BwStr iri) {
    const BwPrefix *prefix = bw_prefix_of(iri);
    if (prefix)
        bw_put_format(html, "%s:", prefix->prefix);
    bw_put_xml(html, bw_str_from(iri, prefix ? prefix->iri.size : 0));
}

// A link to one of our own addresses is relative, so that it works however the server is reached.
static void put_iri(BwBuffer *html, const char *base, BwStr iri) {
    const bool is_own = bw_str_starts(iri, base) && iri.size > strlen(base);
    if (!bw_str_starts_nocase(iri, "http://") && !bw_str_starts_nocase(iri, "https://")) {
        put_name(html, iri);
        return;
    }
    iri = bw_str_from(iri, is_own ? strlen(base) : 0);
    bw_put(html, is_own ? "<a href=\"./" : "<a rel=\"nofollow\" href=\"");
    bw_put_xml(html, iri);
    bw_put(html, "\">");
    put_name(html, iri);
    bw_put(html, "</a>");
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

// A public identifier says something that the name does not, so it stands beneath.
static void put_link(BwBuffer *html, const char *base, BwTerm term, BwPageLink link) {
    bw_put_format(html, "<a dir=\"auto\" href=\"./%s\">", link.folder);
    put_literal(html, (BwTerm){BW_STRING, bw_str(link.name), BW_STR("")});
    bw_put(html, "</a>");
    if (bw_str_starts(term.text, base))
        return;
    bw_put(html, " <small class=\"identifier\">");
    bw_put_xml(html, term.text);
    bw_put(html, "</small>");
}

static void note_cell(BwResultTable *table, BwTerm term, BwPageLink link) {
    enum { MOST_DIGITS = 15 };
    const char *text = link.name ? link.name
                                 : bw_arena_copy(&table->exchange->arena, term.text.data,
                                                 BW_MIN(term.text.size, (size_t)MAX_CELL_BYTES));
    const bool is_number = *text && strspn(text, "0123456789") == term.text.size && !link.name;
    const bool is_integer = term.kind == BW_TYPED && bw_str_is(term.tag, BW_XSD "integer");
    const BwCell cell = {text, term.kind == BW_STRING || term.kind == BW_TAGGED,
                         is_number && is_integer && term.text.size <= MOST_DIGITS,
                         is_number && term.text.size == 4 && strcmp(text, "1400") > 0 &&
                             strcmp(text, "2100") < 0};
    BW_APPEND(&table->exchange->arena, table->cells, cell);
}

static void put_cell(BwResultTable *table, BwTerm term, size_t column) {
    BwExchange *exchange = table->exchange;
    BwBuffer *html = &table->html;
    const BwRenderer renderer = bw_lease_renderer(&exchange->lease);
    const BwPageLink link = bw_page_of_term(&renderer, &exchange->arena, term);
    if (link.is_work && (!table->work_column || column < table->work_column))
        table->work_column = column + 1;
    if (!table->offset && table->shown < BW_CHARTED_ROWS &&
        table->columns.count <= BW_CHARTED_COLUMNS)
        note_cell(table, term, link);
    bw_put(html, term.kind == BW_IRI ? "<td class=\"iri\"" : "<td");
    if (term.kind == BW_TYPED) {
        bw_put(html, " class=\"typed\" title=\"");
        put_name(html, term.tag);
        bw_put_char(html, '"');
    }
    bw_put_char(html, '>');
    if (link.folder)
        put_link(html, exchange->server->base, term, link);
    else if (term.kind == BW_IRI)
        put_iri(html, exchange->server->base, term.text);
    else
        put_literal(html, term);
    bw_put(html, "</td>");
}

static void on_head(void *context, const BwStr *variables, size_t count) {
    BwResultTable *table = context;
    bw_put(&table->html, "<thead><tr>");
    for (size_t i = 0; i < count; i++) {
        BW_APPEND(&table->exchange->arena, table->columns,
                  bw_arena_str(&table->exchange->arena, variables[i]));
        bw_put(&table->html, "<th scope=\"col\">");
        bw_put_xml(&table->html, variables[i]);
        bw_put(&table->html, "</th>");
    }
    bw_put(&table->html, "</tr></thead>\n");
}

static bool on_row(void *context, const BwTerm *terms, size_t count) {
    BwResultTable *table = context;
    table->total++;
    if (table->total <= table->offset)
        return true;
    if (!table->is_full &&
        (table->shown == BW_ROWS_PER_PAGE || table->html.size > MAX_TABLE_BYTES)) {
        // From here on, the query's own end is early and no error.
        table->is_full = true;
        table->exchange->deadline =
            BW_MIN(table->exchange->deadline, bw_seconds() + COUNTING_SECONDS);
    }
    if (table->is_full)
        return true;
    bw_put(&table->html, "<tr>");
    for (size_t i = 0; i < count; i++)
        put_cell(table, terms[i], i);
    bw_put(&table->html, "</tr>\n");
    table->shown++;
    return true;
}

static void on_boolean(void *context, bool value) {
    ((BwResultTable *)context)->boolean = value ? "Yes" : "No";
}

static void on_triple(void *context, const raptor_statement *statement, BwNesting nesting) {
    const BwTerm terms[] = {bw_term_of_node(statement->subject),
                            bw_term_of_node(statement->predicate),
                            bw_term_of_node(statement->object)};
    (void)nesting;
    on_row(context, terms, BW_COUNT(terms));
}

bool bw_fill_table(BwResultTable *table) {
    BwExchange *exchange = table->exchange;
    const BwAnswer answer = {on_head, on_row, on_boolean, table, {on_triple, table, NULL}};
    if (bw_gives_graph(exchange->query))
        on_head(table, (BwStr[]){BW_STR("subject"), BW_STR("predicate"), BW_STR("object")}, 3);
    table->is_cut = !bw_query_run(exchange->query, exchange->lease.graph, &answer, &exchange->diag);
    return (!table->is_cut || table->is_full) && bw_corpus_is_sound(&exchange->lease.view);
}
