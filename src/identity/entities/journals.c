// Joins the names of a journal or a book series that differ in abbreviations, stop words or tails.
#include "identity/entities/journal_name.h"
#include "identity/entities/venues.h"

typedef struct {
    BwJournalName name;
    bool has_issn; // any mention of its set has
} Journal;

static bool is_named_journal(const BwEntity *mention) {
    return (mention->kind == BW_JOURNAL || mention->kind == BW_BOOK_SERIES) &&
           mention->part[BW_ENTITY_NAME];
}

void bw_add_journal_keys(BwEntries *keys, BwArena *arena, const BwEntity *mention) {
    if (!is_named_journal(mention))
        return;
    const BwJournalName journal = bw_journal_name(arena, mention->part[BW_ENTITY_NAME]);
    if (journal.name.words.count)
        BW_PUSH(*keys, (BwEntry){bw_venue_words_block(&journal.name), 0});
}

// Two that both have ISSNs would have been joined by one, so their words must be the very same.
static bool fit(const void *left, const void *right) {
    const Journal *a = left;
    const Journal *b = right;
    return bw_journal_names_fit(&a->name, &b->name) &&
           (!a->has_issn || !b->has_issn ||
            bw_venue_words_hash(&a->name.name) == bw_venue_words_hash(&b->name.name));
}

static void mark_sets_with_issns(BwResolver *resolver, const BwIndexes *venues, BwMap *sets) {
    BW_EACH (index, *venues) {
        BwEntity mention;
        bw_resolver_get(resolver, *index, &mention);
        if (bw_starts(mention.part[BW_ENTITY_IDS], "urn:issn:"))
            *bw_map_at(sets, bw_sets_find(resolver->sets, *index)) = 1;
    }
}

void bw_resolve_journals(BwResolver *resolver, const BwIndexes *venues) {
    BwArena arena = {0};
    BwMap with_issn = {0};
    BwContenders contenders = {0};
    mark_sets_with_issns(resolver, venues, &with_issn);
    BW_EACH (index, *venues) {
        BwEntity mention;
        bw_resolver_get(resolver, *index, &mention);
        if (!is_named_journal(&mention))
            continue;
        Journal *journal = bw_arena_alloc(&arena, 1, sizeof *journal);
        journal->name = bw_journal_name(&arena, mention.part[BW_ENTITY_NAME]);
        journal->has_issn = bw_map_get(&with_issn, bw_sets_find(resolver->sets, *index));
        const BwJournalName *name = &journal->name;
        if (!name->name.words.count)
            continue;
        const uint64_t marks =
            bw_combine(name->prepositions, name->place + name->name.may_be_abbreviated);
        BW_PUSH(contenders,
                (BwContender){.block = bw_venue_words_block(&name->name),
                              .form = bw_combine(bw_venue_words_hash(&name->name), marks),
                              .mention = *index,
                              .facts = journal});
    }
    bw_join_unrivalled(resolver, &contenders, fit);
    bw_map_free(&with_issn);
    bw_arena_free(&arena);
}
