// Which records the rules name, and matching by them.
#include "identity/common/mint.h"
#include "identity/works/match.h"
#include "identity/works/matcher.h"
#include "record/ids.h"

void bw_record_selectors(BwArena *arena, const BwRecord *record, BwTexts *selectors) {
    const char *const own[] = {record->field[BW_KEY], record->field[BW_DOI],
                               bw_iri_under(arena, BW_DBLP_RECORDS, record->field[BW_DBLP_KEY]),
                               bw_work_path(arena, arena, record)};
    for (size_t i = 0; i < BW_COUNT(own); i++) {
        if (own[i])
            BW_APPEND(arena, *selectors, own[i]);
    }
    BW_EACH (key, record->list[BW_OTHER_KEYS])
        BW_APPEND(arena, *selectors, *key);
}

static void join_by_rule(void *context, uint32_t a, uint32_t b, const BwSelector *why) {
    BwMatcher *matcher = context;
    if (bw_matcher_parted(matcher, a, b))
        bw_report(matcher->options->diag, BW_WARNING, why->place, "rules",
                  "this rule contradicts a 'different' rule, which wins");
    else
        bw_matcher_join(matcher, a, b,
                        bw_arena_format(&matcher->weave->arena, "the rule at %s:%u",
                                        why->place.file, why->place.line));
}

void bw_rules_select_record(BwRules *rules, BwArena *scratch, BwStr packed, uint32_t item,
                            BwEntries *selected) {
    if (!rules || !rules->selectors.count)
        return;
    BwRecord record;
    BwTexts selectors = {0};
    bw_record_unpack(scratch, packed, &record);
    if (record.kind == BW_WORK)
        bw_record_selectors(scratch, &record, &selectors);
    BW_EACH (text, selectors)
        bw_rules_select(rules, scratch, *text, item, selected);
    bw_arena_clear(scratch);
}

void bw_match_by_rules(BwMatcher *matcher) {
    BwRules *rules = matcher->options->rules;
    BwEntries selected = {0};
    for (uint32_t i = 0; i < matcher->items.count; i++)
        bw_rules_select_record(rules, &matcher->scratch,
                               matcher->records[matcher->items.at[i].record].packed, i, &selected);
    bw_barriers_init(&matcher->barriers, rules, &selected);
    bw_rules_apply_same(rules, &selected, join_by_rule, matcher);
    free(selected.at);
}
