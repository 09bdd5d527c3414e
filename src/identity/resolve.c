#include "identity/resolve.h"

#include "record/ids.h"
#include "text/unicode.h"

// More entities than this under one key are noise, and are not all compared.
enum { MOST_RIVALS = 16 };

void bw_resolver_get(const BwResolver *resolver, uint32_t mention, BwEntity *entity) {
    bw_entity_unpack(bw_interner_get(&resolver->weave->mentions, resolver->number[mention]),
                     entity);
}

static bool differ(uint64_t a, uint64_t b) {
    return a && b && a != b;
}

static bool claims_agree(const BwClaims *a, const BwClaims *b) {
    return !differ(a->own, b->own) && !differ(a->dblp, b->dblp) && !differ(a->single, b->single) &&
           !differ(a->homonym, b->homonym);
}

static void add_claims(BwClaims *into, BwClaims from) {
    *into = (BwClaims){into->own ? into->own : from.own, into->dblp ? into->dblp : from.dblp,
                       into->single ? into->single : from.single,
                       into->homonym ? into->homonym : from.homonym,
                       into->identified || from.identified};
}

bool bw_resolver_can_join(BwResolver *resolver, uint32_t a, uint32_t b) {
    return claims_agree(&resolver->claims[bw_sets_find(resolver->sets, a)],
                        &resolver->claims[bw_sets_find(resolver->sets, b)]);
}

static void join(BwResolver *resolver, uint32_t a, uint32_t b) {
    a = bw_sets_find(resolver->sets, a);
    b = bw_sets_find(resolver->sets, b);
    add_claims(&resolver->claims[BW_MIN(a, b)], resolver->claims[BW_MAX(a, b)]);
    bw_sets_join(resolver->sets, a, b);
}

bool bw_resolver_join(BwResolver *resolver, uint32_t a, uint32_t b) {
    const bool can = bw_resolver_can_join(resolver, a, b);
    if (can)
        join(resolver, a, b);
    return can;
}

// Mentions of different classes never meet.
static uint64_t class_of(BwEntityKind kind) {
    return kind == BW_PERSON ? 1 : kind <= BW_GROUP ? 2 : kind <= BW_BOOK_SERIES ? 3 : 4;
}

const char *bw_mention_name_key(BwArena *arena, const BwEntity *mention) {
    const char *const *part = mention->part;
    const char *name = bw_fold(arena, part[BW_ENTITY_NAME]);
    if (mention->kind >= BW_JOURNAL && mention->kind <= BW_BOOK && bw_starts(name, "the "))
        name += 4;
    if (mention->kind == BW_BOOK || mention->kind == BW_OWN_BOOK)
        return *name ? bw_arena_format(arena, "%s %s", name, bw_either(part[BW_ENTITY_YEAR], ""))
                     : name;
    if (mention->kind < BW_CITED)
        return *name || !part[BW_ENTITY_NAME] ? name : part[BW_ENTITY_NAME];
    if (part[BW_ENTITY_KEY])
        return bw_fold(arena, part[BW_ENTITY_KEY]);
    const char *what = *name ? name : bw_either(part[BW_ENTITY_TEXT], part[BW_ENTITY_PAGE]);
    return what ? bw_fold(arena,
                          bw_arena_format(arena, "%s %s %s", bw_either(part[BW_ENTITY_AUTHOR], ""),
                                          bw_either(part[BW_ENTITY_YEAR], ""), what))
                : "";
}

static void add_keys(BwEntries *keys, const char *words, uint64_t seed, uint32_t mention) {
    BwStr rest = bw_str(words);
    for (BwStr word; bw_str_split(&rest, " ", &word);)
        BW_PUSH(*keys, (BwEntry){bw_hash(word, seed), mention});
}

static BwClaims claims_of(const BwEntity *mention) {
    const char *const *part = mention->part;
    BwClaims claims = {.identified = part[BW_ENTITY_IRI] || part[BW_ENTITY_DBLP] ||
                                     part[BW_ENTITY_IDS] || part[BW_ENTITY_HOMONYM]};
    if (part[BW_ENTITY_IRI])
        claims.own = bw_hash_text(part[BW_ENTITY_IRI], 0);
    if (part[BW_ENTITY_DBLP])
        claims.dblp = bw_hash_text(part[BW_ENTITY_DBLP], 0);
    if (part[BW_ENTITY_HOMONYM])
        claims.homonym = (uint16_t)(strtoul(part[BW_ENTITY_HOMONYM], NULL, 10) + 1);
    if (bw_starts(part[BW_ENTITY_IDS], "https:"))
        claims.single = bw_hash((BwStr){part[BW_ENTITY_IDS], strcspn(part[BW_ENTITY_IDS], " ")}, 0);
    return claims;
}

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
        if (!claims_agree(&all, claims))
            return false;
        add_claims(&all, *claims);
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

// Mentions of one dblp IRI are one entity whatever else they say.
static void join_by_dblp(BwResolver *resolver) {
    BwMap first = {0};
    for (uint32_t i = 0; i < resolver->count; i++) {
        const BwClaims claims = resolver->claims[i];
        uint64_t *other = claims.dblp ? bw_map_at(&first, claims.dblp) : NULL;
        if (!other || (claims.own && claims.own != claims.dblp))
            continue;
        if (*other)
            join(resolver, (uint32_t)*other - 1, i);
        else
            *other = i + 1;
    }
    bw_map_free(&first);
}

static void order_mentions(BwResolver *resolver) {
    BwEntries order = {0};
    for (uint32_t number = 1; number <= resolver->count; number++)
        BW_PUSH(order,
                (BwEntry){bw_hash(bw_interner_get(&resolver->weave->mentions, number), 0), number});
    bw_sort_entries(&order);
    for (size_t i = 0; i < order.count; i++)
        resolver->number[i] = (uint32_t)order.at[i].value;
    free(order.at);
}

void bw_resolve_mentions(BwWeave *weave, const BwWeaveOptions *options) {
    const size_t count = bw_interner_count(&weave->mentions);
    BwResolver resolver = {weave,
                           options,
                           count,
                           bw_alloc(count, sizeof(uint32_t)),
                           bw_sets_new(count),
                           bw_alloc(count, sizeof(BwClaims)),
                           {0}};
    order_mentions(&resolver);
    BwEntries ids = {0};
    BwEntries names = {0};
    for (uint32_t i = 0; i < count; i++) {
        BwEntity mention;
        bw_resolver_get(&resolver, i, &mention);
        resolver.claims[i] = claims_of(&mention);
        const uint64_t class = class_of(mention.kind);
        add_keys(&ids, mention.part[BW_ENTITY_IDS], class, i);
        add_keys(&ids, mention.part[BW_ENTITY_NODES], class, i);
        const char *name = bw_mention_name_key(&resolver.scratch, &mention);
        if (*name)
            BW_PUSH(names, (BwEntry){bw_hash_text(name, class), i});
        bw_arena_clear(&resolver.scratch);
    }
    join_by_dblp(&resolver);
    join_by_keys(&resolver, &ids, is_not_own);
    join_by_keys(&resolver, &names, is_unidentified);
    bw_describe_entities(&resolver);
    bw_arena_free(&resolver.scratch);
    free(resolver.number);
    free(resolver.sets);
    free(resolver.claims);
}
