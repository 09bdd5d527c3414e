// Finds the records whose identifier and name belong to two journals, or to two organizations, so
// that they fuse nothing. A journal keeps its name then, and an organization its identifier.
#include "identity/common/likeness.h"
#include "identity/entities/conference_name.h"
#include "identity/entities/mention_parts.h"
#include "identity/entities/resolver.h"
#include "record/ids.h"
#include "text/unicode.h"

// One identifier of one mention.
typedef struct {
    uint32_t mention;
    const char *name;
    uint64_t name_key;
    BwStr id;
    uint64_t id_key;
    bool is_journal;
} Use;

// Each map counts works.
typedef struct {
    BwResolver *resolver;
    BwArena arena;
    BW_VEC(Use) uses;
    BwMap by_name;
    BwMap by_name_with_id;
    BwMap by_name_and_id;
} Tally;

typedef struct {
    int64_t with;    // the works that give this name with this identifier,
    int64_t against; // with others only,
    int64_t all;     // and at all
} Votes;

static Votes votes_for(const Tally *tally, const Use *use) {
    const uint64_t with =
        bw_map_get(&tally->by_name_and_id, bw_combine(use->name_key, use->id_key));
    return (Votes){(int64_t)with,
                   (int64_t)(bw_map_get(&tally->by_name_with_id, use->name_key) - with),
                   (int64_t)bw_map_get(&tally->by_name, use->name_key)};
}

static uint64_t name_key_of(BwArena *arena, const BwEntity *mention) {
    if (bw_entity_class(mention) == BW_CLASS_ORGANIZATION)
        return bw_hash_text(bw_mention_name_key(arena, mention), BW_CLASS_ORGANIZATION);
    const BwJournalName journal = bw_journal_name(arena, mention->part[BW_ENTITY_NAME]);
    return journal.name.words.count ? bw_venue_words_hash(&journal.name) : 0;
}

static void count_mention(Tally *tally, uint32_t index) {
    BwEntity mention;
    bw_resolver_get(tally->resolver, index, &mention);
    if (!mention.part[BW_ENTITY_NAME] || mention.kind == BW_CONFERENCE || mention.kind == BW_BOOK)
        return;
    const uint32_t works = bw_resolver_uses(tally->resolver, index, &mention);
    Use use = {.mention = index,
               .name = mention.part[BW_ENTITY_NAME],
               .name_key = name_key_of(&tally->arena, &mention),
               .is_journal = bw_entity_class(&mention) == BW_CLASS_PERIODICAL};
    bw_arena_clear(&tally->arena);
    if (!use.name_key)
        return;
    *bw_map_at(&tally->by_name, use.name_key) += works;
    if (mention.part[BW_ENTITY_IDS])
        *bw_map_at(&tally->by_name_with_id, use.name_key) += works;
    BwStr ids = bw_str(mention.part[BW_ENTITY_IDS]);
    while (bw_str_split(&ids, " ", &use.id)) {
        use.id_key = bw_hash(use.id, 0);
        *bw_map_at(&tally->by_name_and_id, bw_combine(use.name_key, use.id_key)) += works;
        BW_PUSH(tally->uses, use);
    }
}

static bool has_better_claim(const Tally *tally, const Use *use, const Use *other) {
    const Votes a = votes_for(tally, use);
    const Votes b = votes_for(tally, other);
    if (use->is_journal && a.with - a.against != b.with - b.against)
        return a.with - a.against > b.with - b.against;
    return a.with != b.with ? a.with > b.with : a.all < b.all;
}

// "TLB" for "Textile Loom Bulletin".
static bool is_acronym_of(const char *brief, const char *name) {
    return !brief[strspn(brief, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")] &&
           bw_acronym_grows_into(brief, name);
}

static bool is_wrong_issn(Tally *tally, const Use *use, const Use *owner) {
    const BwJournalName ours = bw_journal_name(&tally->arena, use->name);
    const BwJournalName theirs = bw_journal_name(&tally->arena, owner->name);
    const Votes votes = votes_for(tally, use);
    if (bw_journal_names_fit(&ours, &theirs))
        return false;
    if (votes.with <= votes.against)
        return true;
    if (votes.with > 1 || is_acronym_of(use->name, owner->name) ||
        is_acronym_of(owner->name, use->name))
        return false;
    if (bw_venues_agree(bw_fold(&tally->arena, use->name), bw_fold(&tally->arena, owner->name)))
        return ours.name.words.count > 1 && votes.all > 1;
    return votes.all > 1 || votes_for(tally, owner).with > 1;
}

static bool is_wrong_name(Tally *tally, const Use *use, const Use *owner, bool owns_another_id) {
    const Votes votes = votes_for(tally, use);
    if (owns_another_id || votes.with < votes.against)
        return true;
    const char *ours = bw_fold(&tally->arena, use->name);
    const char *theirs = bw_fold(&tally->arena, owner->name);
    const bool is_acronym = !strchr(ours, ' ') && bw_venues_agree(ours, theirs);
    return votes.with == 1 && votes.all > 1 && !is_acronym && !strstr(ours, theirs);
}

static void drop_id(BwResolver *resolver, uint32_t index, BwStr dropped) {
    BwEntity mention;
    bw_resolver_get(resolver, index, &mention);
    BwStr ids = bw_str(mention.part[BW_ENTITY_IDS]);
    mention.part[BW_ENTITY_IDS] = NULL;
    for (BwStr id; bw_str_split(&ids, " ", &id);) {
        if (!bw_str_equal(id, dropped))
            bw_add_word(&resolver->scratch, &mention.part[BW_ENTITY_IDS],
                        bw_arena_str(&resolver->scratch, id));
    }
    bw_resolver_amend(resolver, index, &mention);
}

static void doubt_name(BwResolver *resolver, uint32_t index) {
    BwEntity mention;
    bw_resolver_get(resolver, index, &mention);
    mention.weight = BW_WEIGHT_GUESSED;
    bw_resolver_amend(resolver, index, &mention);
}

static void settle_names_and_ids(Tally *tally) {
    BwMap owners = {0}; // an identifier's use with the best claim to it, as an index + 1
    BwMap owning_names = {0};
    const Use *uses = tally->uses.at;
    for (size_t i = 0; i < tally->uses.count; i++) {
        uint64_t *owner = bw_map_at(&owners, uses[i].id_key);
        if (!*owner || has_better_claim(tally, &uses[i], &uses[*owner - 1]))
            *owner = i + 1;
    }
    BW_EACH (use, tally->uses)
        *bw_map_at(&owning_names, uses[bw_map_get(&owners, use->id_key) - 1].name_key) = 1;
    BW_EACH (use, tally->uses) {
        const Use *owner = &uses[bw_map_get(&owners, use->id_key) - 1];
        if (owner->name_key == use->name_key)
            continue;
        if (use->is_journal && is_wrong_issn(tally, use, owner))
            drop_id(tally->resolver, use->mention, use->id);
        if (!use->is_journal &&
            is_wrong_name(tally, use, owner, bw_map_get(&owning_names, use->name_key)))
            doubt_name(tally->resolver, use->mention);
        bw_arena_clear(&tally->arena);
    }
    bw_map_free(&owners);
    bw_map_free(&owning_names);
}

// A DOI and a ROR are one funder's if most works that pair either with anything pair these two.
static void settle_pairs(BwResolver *resolver, const BwIndexes *mentions) {
    BwMap works = {0};
    BwIndexes paired = {0};
    BW_EACH (index, *mentions) {
        const BwClaims claims = resolver->claims[*index];
        if (!claims.single || !claims.ror)
            continue;
        BwEntity mention;
        bw_resolver_get(resolver, *index, &mention);
        const uint64_t keys[] = {claims.single, claims.ror, bw_combine(claims.single, claims.ror)};
        for (size_t i = 0; i < BW_COUNT(keys); i++)
            *bw_map_at(&works, keys[i]) += bw_resolver_uses(resolver, *index, &mention);
        BW_PUSH(paired, *index);
    }
    BW_EACH (index, paired) {
        const BwClaims claims = resolver->claims[*index];
        const uint64_t together = bw_map_get(&works, bw_combine(claims.single, claims.ror));
        if (together * 2 >
            BW_MAX(bw_map_get(&works, claims.single), bw_map_get(&works, claims.ror)))
            continue;
        BwEntity mention;
        bw_resolver_get(resolver, *index, &mention);
        drop_id(resolver, *index, bw_str(strstr(mention.part[BW_ENTITY_IDS], BW_RORS)));
    }
    free(paired.at);
    bw_map_free(&works);
}

void bw_settle_doubtful_ids(BwResolver *resolver, const BwIndexes *mentions) {
    settle_pairs(resolver, mentions);
    Tally tally = {.resolver = resolver};
    BW_EACH (index, *mentions)
        count_mention(&tally, *index);
    settle_names_and_ids(&tally);
    bw_arena_clear(&resolver->scratch);
    bw_arena_free(&tally.arena);
    free(tally.uses.at);
    bw_map_free(&tally.by_name);
    bw_map_free(&tally.by_name_with_id);
    bw_map_free(&tally.by_name_and_id);
}
