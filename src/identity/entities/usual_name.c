// Which of its names an entity is shown under.
#include "identity/entities/journal_name.h"
#include "identity/entities/mention_parts.h"
#include "identity/entities/resolver.h"
#include "text/unicode.h"

// Of two spellings the fuller is better, and one in mixed case or with accents.
static size_t name_quality(const BwEntity *mention) {
    const char *name = mention->part[BW_ENTITY_NAME];
    size_t letters = 0;
    bool has_lower = false;
    for (const char *at = name; at && *at; at++) {
        letters += bw_is_alnum(*at) || !bw_is_ascii(*at);
        has_lower = has_lower || bw_is_lower(*at);
    }
    // A conference's workshops carry its name and more.
    if (mention->kind == BW_CONFERENCE)
        letters = 1000 - BW_MIN(letters, (size_t)1000);
    if (mention->kind == BW_JOURNAL && bw_meeting_tail(name))
        letters = 0;
    return (size_t)bw_entity_is_own(mention) << 28 |
           (name ? (size_t)(mention->weight + 1) << 24 : 0) | (size_t)has_lower << 20 |
           BW_MIN(letters, (size_t)0xFFFF);
}

bool bw_has_fuller_name(const BwEntity *mention, const BwEntity *best) {
    const size_t quality = name_quality(mention);
    const size_t best_quality = name_quality(best);
    if (quality != best_quality)
        return quality > best_quality;
    const int order = bw_compare(mention->part[BW_ENTITY_NAME], best->part[BW_ENTITY_NAME]);
    return order ? order < 0
                 : bw_compare(mention->part[BW_ENTITY_FAMILY], best->part[BW_ENTITY_FAMILY]) < 0;
}

typedef struct {
    BwEntity mention;
    uint64_t votes;
    uint64_t folded; // a hash
} Spelling;

static bool has_lower_case(const char *text) {
    for (const char *at = text, *end = at + bw_str(text).size; at && at < end;) {
        if (bw_letter_case(bw_utf8_next(&at, end)) == BW_LOWER_CASE)
            return true;
    }
    return false;
}

static bool has_full_given_name(BwArena *arena, const BwEntity *mention) {
    BwStr words = bw_str(bw_fold(arena, mention->part[BW_ENTITY_GIVEN]));
    for (BwStr word; bw_str_split(&words, " ", &word);) {
        if (bw_utf8_length(word) > 1)
            return has_lower_case(mention->part[BW_ENTITY_GIVEN]) || word.size > 3;
    }
    return false;
}

// No number of votes lifts a name over one of a higher standing.
static unsigned standing_of(BwArena *arena, const BwEntity *mention) {
    if (mention->weight == BW_WEIGHT_GUESSED)
        return 0;
    if (mention->weight == BW_WEIGHT_AUTHORITY)
        return 3;
    return mention->kind != BW_PERSON || has_full_given_name(arena, mention) ? 2 : 1;
}

// Spellings that differ only in case, accents or punctuation pool their votes against the others.
static bool is_more_usual(BwArena *arena, const BwMap *pooled, const Spelling *a,
                          const Spelling *b) {
    const Spelling *const both[] = {a, b};
    uint64_t ranks[2][4];
    for (size_t i = 0; i < 2; i++) {
        ranks[i][0] = standing_of(arena, &both[i]->mention);
        ranks[i][1] = bw_map_get(pooled, both[i]->folded);
        // Some databases write everything in capitals. An acronym is meant to be.
        ranks[i][2] = has_lower_case(both[i]->mention.part[BW_ENTITY_NAME]) ||
                      !strchr(both[i]->mention.part[BW_ENTITY_NAME], ' ');
        ranks[i][3] = both[i]->votes;
    }
    for (size_t i = 0; i < BW_COUNT(ranks[0]); i++) {
        if (ranks[0][i] != ranks[1][i])
            return ranks[0][i] > ranks[1][i];
    }
    return bw_has_fuller_name(&a->mention, &b->mention);
}

void bw_take_usual_name(BwResolver *resolver, const BwEntry *members, size_t count,
                        BwEntity *entity) {
    BwArena *arena = &resolver->scratch;
    BW_VEC(Spelling) spellings = {0};
    BwMap number_of = {0};
    for (size_t i = 0; i < count; i++) {
        BwEntity mention;
        bw_resolver_get(resolver, (uint32_t)members[i].value, &mention);
        const char *const *part = mention.part;
        if (!part[BW_ENTITY_NAME])
            continue;
        const char *tail =
            mention.kind == BW_JOURNAL ? bw_meeting_tail(part[BW_ENTITY_NAME]) : NULL;
        if (tail)
            mention.part[BW_ENTITY_NAME] =
                bw_arena_str(resolver->arena, bw_span(part[BW_ENTITY_NAME], tail));
        uint64_t *number =
            bw_map_at(&number_of, bw_hash_text(part[BW_ENTITY_NAME], standing_of(arena, &mention)));
        if (!*number) {
            BW_APPEND(
                arena, spellings,
                (Spelling){mention, 0, bw_hash_text(bw_fold(arena, part[BW_ENTITY_NAME]), 0)});
            *number = spellings.count;
        }
        Spelling *spelling = &spellings.at[*number - 1];
        spelling->votes += bw_resolver_uses(resolver, (uint32_t)members[i].value, &mention);
        if (bw_has_fuller_name(&mention, &spelling->mention))
            spelling->mention = mention;
    }
    BwMap pooled = {0};
    BW_EACH (spelling, spellings)
        *bw_map_at(&pooled, spelling->folded) += spelling->votes;
    const Spelling *best = spellings.at;
    BW_EACH (spelling, spellings) {
        if (is_more_usual(arena, &pooled, spelling, best))
            best = spelling;
    }
    if (best) {
        entity->part[BW_ENTITY_NAME] = best->mention.part[BW_ENTITY_NAME];
        entity->part[BW_ENTITY_GIVEN] = best->mention.part[BW_ENTITY_GIVEN];
        entity->part[BW_ENTITY_FAMILY] = best->mention.part[BW_ENTITY_FAMILY];
    }
    bw_map_free(&number_of);
    bw_map_free(&pooled);
}
