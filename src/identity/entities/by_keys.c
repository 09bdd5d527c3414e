// Joins the mentions that share an identifier or a name, or that fit each other and nothing else.
#include "identity/entities/resolver.h"

// More entities than this under one key are noise, and are not all compared.
enum { MOST_RIVALS = 16 };

typedef bool (*Join)(BwResolver *resolver, uint32_t a, uint32_t b);

// Joins each mention of a key's run to the first set there that it agrees with.
static void join_run(BwResolver *resolver, const BwEntry *run, size_t count, Join join,
                     bool (*takes)(BwResolver *, uint32_t)) {
    uint32_t rivals[MOST_RIVALS];
    size_t rival_count = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t mention = (uint32_t)run[i].value;
        if (takes && !takes(resolver, mention))
            continue;
        size_t rival = 0;
        while (rival < rival_count && !join(resolver, rivals[rival], mention))
            rival++;
        if (rival == rival_count && rival_count < MOST_RIVALS)
            rivals[rival_count++] = mention;
    }
}

static bool all_agree(BwResolver *resolver, const BwEntry *run, size_t count) {
    BwClaims all = {0};
    for (size_t i = 0; i < count; i++) {
        const BwClaims *claims =
            &resolver->claims[bw_sets_find(resolver->sets, (uint32_t)run[i].value)];
        if (!bw_claims_agree(&all, claims))
            return false;
        bw_claims_add(&all, *claims);
    }
    return true;
}

static bool is_not_own(BwResolver *resolver, uint32_t mention) {
    return !resolver->claims[bw_sets_find(resolver->sets, mention)].own;
}

static bool is_unidentified(BwResolver *resolver, uint32_t mention) {
    return !resolver->claims[bw_sets_find(resolver->sets, mention)].identified;
}

// Where a key's mentions cannot all be one entity, it only joins those that `in_doubt` takes.
static void join_by_keys(BwResolver *resolver, BwEntries *keys, Join join,
                         bool (*in_doubt)(BwResolver *, uint32_t)) {
    bw_sort_entries(keys);
    for (size_t start = 0, end = 0; start < keys->count; start = end) {
        end = bw_entries_run_end(keys, start);
        if (end > start + 1)
            join_run(resolver, keys->at + start, end - start, join,
                     all_agree(resolver, keys->at + start, end - start) ? NULL : in_doubt);
    }
    free(keys->at);
}

void bw_resolve_by_ids(BwResolver *resolver, BwEntries *keys) {
    join_by_keys(resolver, keys, bw_resolver_join, is_not_own);
}

void bw_resolve_by_names(BwResolver *resolver, BwEntries *keys) {
    join_by_keys(resolver, keys, bw_resolver_join_alike, is_unidentified);
}

// The contenders of one block that differ in form or in set. A block with more is left alone.
enum { MOST_FORMS = 64 };
typedef struct {
    BwResolver *resolver;
    const BwContender *at[MOST_FORMS];
    uint32_t set[MOST_FORMS];
    uint64_t fits[MOST_FORMS]; // a bit for each whose set fits this one's
    size_t count;
} Block;

static uint64_t bit(size_t index) {
    return (uint64_t)1 << index;
}

// Sets that an identifier parts do not take each other's namesakes.
static void join_equal_forms(BwResolver *resolver, const BwContender *contenders, BwEntries run) {
    BwEntries forms = {0};
    BW_EACH (entry, run)
        BW_PUSH(forms, (BwEntry){contenders[entry->value].form, contenders[entry->value].mention});
    bw_resolve_by_names(resolver, &forms);
}

static bool add_form(Block *block, const BwContender *contender) {
    const uint32_t set = bw_sets_find(block->resolver->sets, contender->mention);
    for (size_t i = 0; i < block->count; i++) {
        if (block->set[i] == set && block->at[i]->form == contender->form)
            return true;
    }
    if (block->count == MOST_FORMS)
        return false;
    block->at[block->count] = contender;
    block->set[block->count++] = set;
    return true;
}

// Two sets fit if any two of their forms do.
static void compare_forms(Block *block, bool (*fit)(const void *, const void *)) {
    uint64_t members[MOST_FORMS] = {0};
    for (size_t i = 0; i < block->count; i++) {
        for (size_t j = 0; j < block->count; j++)
            members[i] |= block->set[i] == block->set[j] ? bit(j) : 0;
        block->fits[i] = members[i];
    }
    for (size_t i = 0; i < block->count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (block->fits[i] & bit(j) || !fit(block->at[i]->facts, block->at[j]->facts) ||
                !bw_resolver_can_join_alike(block->resolver, block->set[i], block->set[j]))
                continue;
            for (size_t k = 0; k < block->count; k++) {
                block->fits[k] |= members[i] & bit(k) ? members[j] : 0;
                block->fits[k] |= members[j] & bit(k) ? members[i] : 0;
            }
        }
    }
}

static bool fits_two_rivals(const Block *block, size_t index) {
    for (size_t i = 0; i < block->count; i++) {
        if (block->fits[index] & bit(i) && block->fits[index] & ~block->fits[i])
            return true;
    }
    return false;
}

static void join_block(BwResolver *resolver, const BwContender *contenders, BwEntries run,
                       bool (*fit)(const void *, const void *)) {
    join_equal_forms(resolver, contenders, run);
    Block block = {.resolver = resolver};
    BW_EACH (entry, run) {
        if (!add_form(&block, &contenders[entry->value]))
            return;
    }
    compare_forms(&block, fit);
    uint64_t clear = 0;
    for (size_t i = 0; i < block.count; i++) {
        if (fits_two_rivals(&block, i))
            continue;
        const uint64_t partners = block.fits[i] & clear;
        if (partners)
            bw_resolver_join_alike(resolver, block.set[i], block.set[__builtin_ctzll(partners)]);
        clear |= bit(i);
    }
}

void bw_join_unrivalled(BwResolver *resolver, BwContenders *contenders,
                        bool (*fit)(const void *facts, const void *other_facts)) {
    BwEntries blocks = {0};
    for (size_t i = 0; i < contenders->count; i++)
        BW_PUSH(blocks, (BwEntry){contenders->at[i].block, i});
    bw_sort_entries(&blocks);
    for (size_t start = 0, end = 0; start < blocks.count; start = end) {
        end = bw_entries_run_end(&blocks, start);
        if (end > start + 1)
            join_block(resolver, contenders->at, (BwEntries){blocks.at + start, end - start, 0},
                       fit);
    }
    free(blocks.at);
    free(contenders->at);
}
