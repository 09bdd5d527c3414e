#include "remote/bundles.h"

#include "corpus/settings.h"

BwBundles bw_bundles_new(void) {
    BwBundles bundles = {.spill = bw_temporary_spill()};
    bundles.arena.backing = bw_spill_backing(bundles.spill, BW_FOR_TEXTS);
    bw_spill_back_interner(bundles.spill, &bundles.terms);
    return bundles;
}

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
    if (bundles->count % BW_BUNDLED_BLOCK == 0)
        BW_PUSH(bundles->blocks, bw_arena_alloc(&bundles->arena, BW_BUNDLED_BLOCK, sizeof added));
    *bw_bundled(bundles, bundles->count++) = added;
}

BwSink bw_bundles_sink(BwBundles *bundles) {
    return (BwSink){add_statement, bundles, NULL};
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
    BwBacking *backing = bw_spill_backing(bundles->spill, BW_FOR_TABLES);
    uint32_t *sets = bw_backed_alloc(backing, count, sizeof *sets);
    uint32_t *last = bw_backed_alloc(backing, count, sizeof *last); // by leader: an index + 1
    for (uint32_t term = 0; term < count; term++)
        sets[term] = term;
    for (size_t i = 0; i < bundles->count; i++)
        join_blanks(bundles, sets, bw_bundled(bundles, i));
    for (uint32_t i = 0; i < bundles->count; i++) {
        const uint32_t leader = join_blanks(bundles, sets, bw_bundled(bundles, i));
        bw_bundled(bundles, i)->is_first = !last[leader];
        if (last[leader])
            bw_bundled(bundles, last[leader] - 1)->next = i;
        if (leader)
            last[leader] = i + 1;
    }
    bw_backed_free(backing, last, count, sizeof *last);
    bw_backed_free(backing, sets, count, sizeof *sets);
}

void bw_bundles_free(BwBundles *bundles) {
    bw_interner_free(&bundles->terms);
    bw_arena_free(&bundles->arena);
    bw_spill_free(bundles->spill);
    free((void *)bundles->blocks.at);
    free(bundles->scratch.data);
}
