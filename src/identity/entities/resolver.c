#include "identity/entities/resolver.h"

#include "identity/entities/evidence.h"
#include "record/ids.h"
#include "text/unicode.h"

typedef struct {
    BwResolver resolver; // as it was before the loop
    BwLoop loop;
} Lending;

static void work_with_copy(void *context, BwSlice *slice) {
    const Lending *lending = context;
    BwResolver *copy = slice->state;
    if (!copy->weave)
        *copy = lending->resolver;
    copy->arena = slice->arena;
    lending->loop.work(lending->loop.context, slice);
}

static void take_slice(void *context, BwSlice *slice) {
    const Lending *lending = context;
    if (lending->loop.take)
        lending->loop.take(lending->loop.context, slice);
}

static void free_copy(void *state) {
    BwResolver *copy = state;
    bw_arena_free(&copy->scratch);
    free(copy->words.data);
}

void bw_resolver_loop(const BwResolver *resolver, BwLoop loop) {
    Lending lending = {*resolver, loop};
    lending.resolver.scratch = (BwArena){0};
    lending.resolver.words = (BwBuffer){0};
    bw_loop((BwLoop){loop.count, loop.grain, work_with_copy, &lending, take_slice, loop.found,
                     resolver->arena, sizeof(BwResolver), .end = free_copy});
}

void bw_resolver_get(const BwResolver *resolver, uint32_t mention, BwEntity *entity) {
    bw_entity_unpack(bw_interned(resolver->packed[mention]), entity);
}

void bw_resolver_amend(BwResolver *resolver, uint32_t mention, const BwEntity *entity) {
    BwBuffer packed = {0};
    bw_entity_pack(&packed, entity);
    // Laid out as an interner's string.
    const uint32_t size = (uint32_t)packed.size;
    char *copy = bw_arena_alloc(resolver->arena, sizeof size + size + 1, 1);
    memcpy(copy, &size, sizeof size);
    memcpy(copy + sizeof size, packed.data, size);
    free(packed.data);
    resolver->packed[mention] = copy + sizeof size;
    resolver->claims[mention] = bw_claims_of(entity);
}

uint32_t bw_first_number(const char *text) {
    const char *digits = text ? strpbrk(text, "0123456789") : NULL;
    uint32_t number = 0;
    for (; digits && bw_is_digit(*digits); digits++)
        number = number * 10 + (uint32_t)(*digits - '0');
    return number;
}

static uint32_t subtitle_hash(const char *title) {
    uint32_t hash = 0;
    for (const char *at = title ? strchr(title, ':') : NULL; at && *at; at++) {
        if (bw_is_alnum(*at))
            hash = hash * 131 + (unsigned char)bw_lower(*at);
    }
    return hash;
}

BwClaims bw_claims_of(const BwEntity *mention) {
    const char *const *part = mention->part;
    BwClaims claims = {.identified = part[BW_ENTITY_IRI] || part[BW_ENTITY_DBLP] ||
                                     part[BW_ENTITY_IDS] || part[BW_ENTITY_HOMONYM]};
    if (part[BW_ENTITY_IRI])
        claims.own = bw_hash_text(part[BW_ENTITY_IRI], 0);
    if (part[BW_ENTITY_DBLP])
        claims.dblp = bw_hash_text(part[BW_ENTITY_DBLP], 0);
    claims.homonym = bw_homonym_number(mention);
    const char *profile = strstr(bw_either(part[BW_ENTITY_NODES], ""), BW_OPENALEX_AUTHORS);
    if (profile) {
        claims.profile = bw_hash((BwStr){profile, strcspn(profile, " ")}, 0);
        claims.identified = true;
    }
    BwStr ids = bw_str(part[BW_ENTITY_IDS]);
    for (BwStr id; bw_str_split(&ids, " ", &id) && bw_str_starts(id, "https:");) {
        const bool is_ror =
            bw_entity_class(mention) == BW_CLASS_ORGANIZATION && bw_str_starts(id, BW_RORS);
        uint64_t *claim = is_ror ? &claims.ror : &claims.single;
        *claim = *claim ? *claim : bw_hash(id, 0);
    }
    if (bw_entity_is_citable(mention)) {
        claims.volume = bw_first_number(part[BW_ENTITY_VOLUME]);
        claims.page = bw_first_number(part[BW_ENTITY_PAGE]);
        claims.subtitle = subtitle_hash(part[BW_ENTITY_NAME]);
    }
    return claims;
}

bool bw_claims_agree(const BwClaims *a, const BwClaims *b) {
    return !bw_hashes_differ(a->own, b->own) && !bw_hashes_differ(a->dblp, b->dblp) &&
           !bw_hashes_differ(a->single, b->single) && !bw_hashes_differ(a->ror, b->ror) &&
           !bw_hashes_differ(a->homonym, b->homonym);
}

void bw_claims_add(BwClaims *into, BwClaims from) {
    into->own = into->own ? into->own : from.own;
    into->dblp = into->dblp ? into->dblp : from.dblp;
    into->single = into->single ? into->single : from.single;
    into->ror = into->ror ? into->ror : from.ror;
    into->volume = into->volume ? into->volume : from.volume;
    into->page = into->page ? into->page : from.page;
    into->subtitle = into->subtitle ? into->subtitle : from.subtitle;
    into->profile = into->profile ? into->profile : from.profile;
    into->homonym = into->homonym ? into->homonym : from.homonym;
    into->identified |= from.identified;
    into->is_ambiguous |= from.is_ambiguous;
}

void bw_resolver_note(BwResolver *resolver, uint32_t a, uint32_t b, const char *why) {
    if (resolver->options->finds_near_pairs)
        BW_PUSH(resolver->weave->person_reasons,
                (BwRecordPair){resolver->number[a], resolver->number[b], why});
}

bool bw_resolver_can_join(BwResolver *resolver, uint32_t a, uint32_t b) {
    a = bw_sets_find(resolver->sets, a);
    b = bw_sets_find(resolver->sets, b);
    return bw_claims_agree(&resolver->claims[a], &resolver->claims[b]) &&
           !bw_barriers_part(&resolver->barriers, a, b);
}

void bw_resolver_force_join(BwResolver *resolver, uint32_t a, uint32_t b) {
    a = bw_sets_find(resolver->sets, a);
    b = bw_sets_find(resolver->sets, b);
    bw_claims_add(&resolver->claims[BW_MIN(a, b)], resolver->claims[BW_MAX(a, b)]);
    if (a != b)
        bw_barriers_join(&resolver->barriers, BW_MIN(a, b), BW_MAX(a, b));
    if (a != b && resolver->rings) {
        const uint32_t next = resolver->rings[a].next_in_set;
        resolver->rings[a].next_in_set = resolver->rings[b].next_in_set;
        resolver->rings[b].next_in_set = next;
    }
    bw_sets_join(resolver->sets, a, b);
}

bool bw_resolver_join(BwResolver *resolver, uint32_t a, uint32_t b) {
    const bool can = bw_resolver_can_join(resolver, a, b);
    if (can)
        bw_resolver_force_join(resolver, a, b);
    return can;
}

void bw_resolver_part_lists(BwResolver *resolver, const BwIndexes *references) {
    if (!references->count)
        return;
    BwRings *rings = resolver->rings = bw_alloc(resolver->count, sizeof *rings);
    for (uint32_t i = 0; i < resolver->count; i++)
        rings[i] = (BwRings){i, i, 0};
    BwMap lists = {0}; // a member of each, + 1
    BW_EACH (index, *references) {
        BwEntity mention;
        bw_resolver_get(resolver, *index, &mention);
        const char *mark = mention.part[BW_ENTITY_LIST];
        const size_t size = strcspn(mark, " ");
        uint64_t *list = bw_map_at(&lists, bw_hash((BwStr){mark, size}, 0));
        rings[*index].wording = (uint32_t)bw_hash_text(mark + size, 0);
        if (*list) {
            rings[*index].next_in_list = rings[*list - 1].next_in_list;
            rings[*list - 1].next_in_list = *index;
        }
        *list = *index + 1;
    }
    bw_map_free(&lists);
}

static bool has_rival_in(BwResolver *resolver, uint32_t mention, uint32_t set) {
    const BwRings *rings = resolver->rings;
    for (uint32_t i = rings[mention].next_in_list; i != mention; i = rings[i].next_in_list) {
        if (rings[i].wording != rings[mention].wording && bw_sets_find(resolver->sets, i) == set)
            return true;
    }
    return false;
}

// Walks both sets in step, since the smaller one decides.
static bool share_a_list(BwResolver *resolver, uint32_t a, uint32_t b) {
    uint32_t ours = a;
    uint32_t theirs = b;
    do {
        if (has_rival_in(resolver, ours, b) || has_rival_in(resolver, theirs, a))
            return true;
        ours = resolver->rings[ours].next_in_set;
        theirs = resolver->rings[theirs].next_in_set;
    } while (ours != a && theirs != b);
    return false;
}

bool bw_resolver_can_join_alike(BwResolver *resolver, uint32_t a, uint32_t b) {
    a = bw_sets_find(resolver->sets, a);
    b = bw_sets_find(resolver->sets, b);
    const BwClaims *ours = &resolver->claims[a];
    const BwClaims *theirs = &resolver->claims[b];
    if (bw_hashes_differ(ours->volume, theirs->volume) &&
        bw_hashes_differ(ours->page, theirs->page))
        return false;
    return bw_resolver_can_join(resolver, a, b) &&
           (a == b || !resolver->rings || !share_a_list(resolver, a, b));
}

bool bw_resolver_join_alike(BwResolver *resolver, uint32_t a, uint32_t b) {
    const bool can = bw_resolver_can_join_alike(resolver, a, b);
    if (can)
        bw_resolver_force_join(resolver, a, b);
    return can;
}

const char *bw_mention_name_key(BwArena *arena, const BwEntity *mention) {
    const char *const *part = mention->part;
    const char *name = bw_fold(arena, part[BW_ENTITY_NAME]);
    const bool is_venue =
        bw_entity_class(mention) == BW_CLASS_PERIODICAL || mention->kind == BW_BOOK;
    if (is_venue && bw_starts(name, "the "))
        name += 4;
    if (mention->kind == BW_BOOK || mention->kind == BW_OWN_BOOK)
        return *name ? bw_arena_format(arena, "%s %s", name, bw_either(part[BW_ENTITY_YEAR], ""))
                     : name;
    if (!bw_entity_is_citable(mention))
        return *name || !part[BW_ENTITY_NAME] ? name : part[BW_ENTITY_NAME];
    if (part[BW_ENTITY_KEY])
        return bw_fold(arena, part[BW_ENTITY_KEY]);
    const char *what = *name ? name : bw_either(part[BW_ENTITY_TEXT], part[BW_ENTITY_PAGE]);
    return what ? bw_fold(arena,
                          bw_arena_format(arena, "%s %s %s", bw_either(part[BW_ENTITY_AUTHOR], ""),
                                          bw_either(part[BW_ENTITY_YEAR], ""), what))
                : "";
}
