#include "remote/bundles.h"

static void add_statement(void *context, const raptor_statement *statement, BwNesting nesting) {
    (void)nesting;
    BwBundles *bundles = context;
    const raptor_term *const nodes[BW_POSITIONS] = {statement->subject, statement->predicate,
                                                    statement->object, statement->graph};
    BwBundled added = {0};
    for (size_t i = 0; i < BW_POSITIONS && nodes[i]; i++) {
        bundles->scratch.size = 0;
        bw_term_encode(&bundles->scratch, bw_term_of_node(nodes[i]));
        added.term[i] = bw_intern(&bundles->terms, bw_buffer_str(&bundles->scratch));
        added.has_blank = added.has_blank || nodes[i]->type == RAPTOR_TERM_TYPE_BLANK;
    }
    BW_PUSH(bundles->statements, added);
}

BwSink bw_bundles_sink(BwBundles *bundles) {
    return (BwSink){add_statement, bundles};
}

// Joins the sets of a statement's blank nodes. Gives their leader, or 0 if it has none.
static uint32_t join_blanks(const BwBundles *bundles, uint32_t *sets, const BwBundled *statement) {
    uint32_t leader = 0;
    for (size_t i = 0; statement->has_blank && i < BW_POSITIONS; i++) {
        const uint32_t term = statement->term[i];
        if (bw_bundles_term(bundles, term).kind == BW_BLANK)
            leader = leader ? bw_sets_join(sets, leader, term) : bw_sets_find(sets, term);
    }
    return leader;
}

void bw_bundles_tie(BwBundles *bundles) {
    const size_t count = bw_interner_count(&bundles->terms) + 1;
    uint32_t *sets = bw_sets_new(count);
    uint32_t *last = bw_alloc(count, sizeof *last); // by leader: an index + 1
    BW_EACH (statement, bundles->statements)
        join_blanks(bundles, sets, statement);
    for (uint32_t i = 0; i < bundles->statements.count; i++) {
        const uint32_t leader = join_blanks(bundles, sets, bundles->statements.at + i);
        bundles->statements.at[i].is_first = !last[leader];
        if (last[leader])
            bundles->statements.at[last[leader] - 1].next = i;
        if (leader)
            last[leader] = i + 1;
    }
    free(last);
    free(sets);
}

void bw_bundles_free(BwBundles *bundles) {
    bw_interner_free(&bundles->terms);
    free(bundles->statements.at);
    free(bundles->scratch.data);
    *bundles = (BwBundles){0};
}
