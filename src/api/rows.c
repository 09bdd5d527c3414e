#include "api/rows.h"

typedef struct {
    bibweave_corpus *corpus;
    bibweave_row_fn *row;
    void *context;
    BwArena head;
    BwArena texts; // of one row
    bibweave_term *terms;
    const bibweave_term **pointers;
    bool is_stopped;
} Rows;

static void take_head(void *context, const BwStr *variables, size_t count) {
    Rows *rows = context;
    rows->terms = bw_arena_alloc(&rows->head, count + 1, sizeof *rows->terms);
    rows->pointers = bw_arena_alloc(&rows->head, count + 1, sizeof *rows->pointers);
    for (size_t i = 0; i < count; i++) {
        rows->terms[i].variable = bw_arena_str(&rows->head, variables[i]);
        rows->pointers[i] = &rows->terms[i];
    }
}

static bibweave_kind kind_of(BwTerm term) {
    if (bw_term_is_literal(term))
        return BIBWEAVE_LITERAL;
    return term.kind == BW_IRI     ? BIBWEAVE_IRI
           : term.kind == BW_BLANK ? BIBWEAVE_BLANK
                                   : BIBWEAVE_UNBOUND;
}

static bool take_row(void *context, const BwTerm *terms, size_t count) {
    Rows *rows = context;
    if (rows->is_stopped)
        return false;
    for (size_t i = 0; i < count; i++) {
        const BwTerm term = terms[i];
        rows->terms[i] = (bibweave_term){
            .variable = rows->terms[i].variable,
            .kind = kind_of(term),
            .text = bw_arena_str(&rows->texts, term.text),
            .size = term.text.size,
            .language = term.kind == BW_TAGGED ? bw_arena_str(&rows->texts, term.tag) : NULL,
            .datatype = term.kind == BW_TYPED ? bw_arena_str(&rows->texts, term.tag) : NULL};
    }
    const locale_t ours = uselocale(rows->corpus->callers_locale);
    rows->is_stopped = rows->row(rows->context, rows->pointers, count);
    uselocale(ours);
    bw_arena_clear(&rows->texts);
    return !rows->is_stopped;
}

static void take_boolean(void *context, bool value) {
    take_head(context, &BW_STR("boolean"), 1);
    take_row(context,
             &(BwTerm){BW_TYPED, bw_str(value ? "true" : "false"), BW_STR(BW_XSD "boolean")}, 1);
}

static void take_triple(void *context, const raptor_statement *statement, BwNesting nesting) {
    const Rows *rows = context;
    (void)nesting;
    if (!rows->terms)
        take_head(context, (BwStr[]){BW_STR("subject"), BW_STR("predicate"), BW_STR("object")}, 3);
    take_row(context,
             (BwTerm[]){bw_term_of_node(statement->subject), bw_term_of_node(statement->predicate),
                        bw_term_of_node(statement->object)},
             3);
}

bool bw_api_pass_rows(bibweave_corpus *corpus, BwAnswerer answerer, bibweave_row_fn *row,
                      void *context) {
    if (!row)
        return BW_MISUSE(corpus, "the row callback is NULL");
    bw_api_seal_for_graph(corpus);
    Rows rows = {.corpus = corpus, .row = row, .context = context};
    const BwAnswer answer = {take_head, take_row, take_boolean, &rows, {take_triple, &rows, NULL}};
    const bool ok =
        answerer.run(answerer.context, bw_corpus_graph(&corpus->inner), &answer, &corpus->diag);
    bw_arena_free(&rows.head);
    bw_arena_free(&rows.texts);
    return ok;
}
