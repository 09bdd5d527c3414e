#include "identity/ruled_people.h"

#include "identity/entities/mention_parts.h"
#include "identity/works/naming.h"
#include "text/unicode.h"

static bool names_bylines(const BwRules *rules) {
    BW_EACH (selector, rules->selectors) {
        if (selector->person)
            return true;
    }
    return false;
}

void bw_find_ruled_bylines(BwWeave *weave, BwSourceRecords records, BwRules *rules) {
    if (!rules || !names_bylines(rules))
        return;
    BwArena arena = {0};
    const BwChoice *choices = bw_choose_records(rules, records, &arena);
    uint32_t *work_of = bw_weave_work_of(weave);
    for (uint32_t i = 0; i < rules->selectors.count; i++) {
        if (!rules->selectors.at[i].person)
            continue;
        BW_EACH (record, choices[i].records)
            BW_PUSH(weave->ruled_bylines, bw_pair(work_of[*record], i));
    }
    bw_keys_sort_unique(&weave->ruled_bylines);
    weave->rules = rules;
    free(work_of);
    bw_arena_free(&arena);
}

static bool is_called(BwArena *arena, const BwEntity *mention, const char *name) {
    const char *const *part = mention->part;
    const char *const spellings[] = {
        part[BW_ENTITY_NAME],
        bw_arena_format(arena, "%s %s", bw_either(part[BW_ENTITY_NAME], ""),
                        bw_either(part[BW_ENTITY_HOMONYM], "")),
        bw_arena_format(arena, "%s %s", bw_either(part[BW_ENTITY_FAMILY], ""),
                        bw_either(part[BW_ENTITY_GIVEN], ""))};
    const char *wanted = bw_fold(arena, name);
    for (size_t i = 0; i < BW_COUNT(spellings); i++) {
        if (bw_same(bw_fold(arena, spellings[i]), wanted))
            return true;
    }
    return false;
}

const BwEntity *bw_ruled_mention(const BwWeave *weave, const BwWork *work, BwArena *arena,
                                 const BwEntity *mention) {
    const BwKeys *ruled = &weave->ruled_bylines;
    if (!ruled->count || !mention || mention->kind != BW_PERSON)
        return mention;
    const uint32_t index = (uint32_t)(work - weave->works.at);
    BwEntity *copy = bw_arena_alloc(arena, 1, sizeof *copy);
    *copy = *mention;
    for (size_t i = bw_keys_lower_bound(ruled, bw_pair(index, 0));
         i < ruled->count && bw_first(ruled->at[i]) == index; i++) {
        const BwSelector *paper = &weave->rules->selectors.at[bw_second(ruled->at[i])];
        if (is_called(arena, mention, paper->person))
            bw_add_word(arena, &copy->part[BW_ENTITY_RULED],
                        bw_arena_format(arena, "%u", paper->owner));
    }
    return copy;
}
