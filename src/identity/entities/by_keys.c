// Joins the mentions that share an identifier or a name.
#include "identity/entities/resolver.h"

// More entities than this under one key are noise, and are not all compared.
enum { MOST_RIVALS = 16 };

// Joins each mention of a key's run to the first set there that it agrees with.
static void join_run(BwResolver *resolver, const BwEntry *run, size_t count,
                     bool (*takes)(BwResolver *, uint32_t)) {
    uint32_t rivals[MOST_RIVALS];
    size_t rival_count = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t mention = (uint32_t)run[i].value;
        if (takes && !takes(resolver, mention))
            continue;
        size_t rival = 0;
        while (rival < rival_count && !bw_resolver_join(resolver, rivals[rival], mention))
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
static void join_by_keys(BwResolver *resolver, BwEntries *keys,
                         bool (*in_doubt)(BwResolver *, uint32_t)) {
    bw_sort_entries(keys);
    for (size_t start = 0, end = 0; start < keys->count; start = end) {
        end = bw_entries_run_end(keys, start);
        if (end > start + 1)
            join_run(resolver, keys->at + start, end - start,
                     all_agree(resolver, keys->at + start, end - start) ? NULL : in_doubt);
    }
    free(keys->at);
}

void bw_resolve_by_ids(BwResolver *resolver, BwEntries *keys) {
    join_by_keys(resolver, keys, is_not_own);
}

void bw_resolve_by_names(BwResolver *resolver, BwEntries *keys) {
    join_by_keys(resolver, keys, is_unidentified);
}
