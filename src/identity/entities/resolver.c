#include "identity/entities/resolver.h"

#include "text/unicode.h"

void bw_resolver_get(const BwResolver *resolver, uint32_t mention, BwEntity *entity) {
    bw_entity_unpack(bw_interned(resolver->packed[mention]), entity);
}

bool bw_claims_agree(const BwClaims *a, const BwClaims *b) {
    return !bw_hashes_differ(a->own, b->own) && !bw_hashes_differ(a->dblp, b->dblp) &&
           !bw_hashes_differ(a->single, b->single) && !bw_hashes_differ(a->homonym, b->homonym);
}

void bw_claims_add(BwClaims *into, BwClaims from) {
    into->own = into->own ? into->own : from.own;
    into->dblp = into->dblp ? into->dblp : from.dblp;
    into->single = into->single ? into->single : from.single;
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
    bw_sets_join(resolver->sets, a, b);
}

bool bw_resolver_join(BwResolver *resolver, uint32_t a, uint32_t b) {
    const bool can = bw_resolver_can_join(resolver, a, b);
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
