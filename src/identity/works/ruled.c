#include "identity/works/ruled.h"

#include "identity/works/match.h"

typedef struct {
    BwWeave *weave;
    BwSourceRecords records;
    BwRules *rules;
    BwDiag *diag;
    BwChoice *choices; // by selector
    uint32_t *sets;
    BwBarriers barriers; // between those sets
    BwMap joined_places; // of the records that `same` rules name
    BwArena arena;
} Ruling;

static bool is_precise(const Ruling *ruling, const BwChoice *choice) {
    return choice->naming == BW_NAMED_AS_WRITTEN || bw_choice_is_single(choice, ruling->records);
}

static void leave_out(Ruling *ruling, BwChoice *choice, const BwMap *taken) {
    BwIndexes left = {0};
    BW_EACH (record, choice->records) {
        if (!bw_map_get(taken, *record))
            BW_APPEND(&ruling->arena, left, *record);
    }
    if (left.count)
        choice->records = left;
}

// In `same smith2020 smith2020-2`, the first word stands for the record that the second does not.
static void narrow(Ruling *ruling, BwChoice *words, size_t count) {
    BwMap of_single = {0};
    BwMap of_precise = {0};
    for (const BwChoice *word = words; word < words + count; word++) {
        const bool is_single = bw_choice_is_single(word, ruling->records);
        if (!is_single && word->naming != BW_NAMED_AS_WRITTEN)
            continue;
        BW_EACH (record, word->records) {
            bw_map_first_visit(&of_precise, *record);
            if (is_single)
                bw_map_first_visit(&of_single, *record);
        }
    }
    for (BwChoice *word = words; word < words + count; word++)
        leave_out(ruling, word, word->naming == BW_NAMED_AS_WRITTEN ? &of_single : &of_precise);
    bw_map_free(&of_single);
    bw_map_free(&of_precise);
}

// A rule about people or venues may have a word that is also some work's title.
static void settle_rule(Ruling *ruling, size_t start, size_t end) {
    size_t naming_words = 0;
    bool waits = false;
    for (size_t i = start; i < end; i++) {
        naming_words += ruling->choices[i].records.count > 0;
        waits =
            waits || (ruling->rules->is_provisional && ruling->rules->selectors.at[i].is_written);
    }
    const bool is_void = waits || ruling->rules->selectors.at[start].kind == BW_RULE_NAME;
    for (size_t i = start; i < end; i++) {
        if (is_void || (naming_words < 2 && ruling->choices[i].naming == BW_NAMED_BY_TITLE))
            ruling->choices[i].records.count = 0;
    }
    narrow(ruling, ruling->choices + start, end - start);
}

// An entry (selector, record) for each record of each word of such rules. The caller frees them.
static BwEntries named_by(const Ruling *ruling, BwRuleKind kind) {
    BwEntries named = {0};
    for (size_t i = 0; i < ruling->rules->selectors.count; i++) {
        if (ruling->rules->selectors.at[i].kind != kind)
            continue;
        BW_EACH (record, ruling->choices[i].records)
            BW_PUSH(named, (BwEntry){i, *record});
    }
    return named;
}

// Takes over the sets.
static void begin_joins(Ruling *ruling, uint32_t *sets) {
    BwEntries parted = named_by(ruling, BW_RULE_DIFFERENT);
    BW_EACH (entry, parted)
        entry->value = bw_sets_find(sets, (uint32_t)entry->value);
    ruling->sets = sets;
    bw_barriers_init(&ruling->barriers, ruling->rules, &parted);
    free(parted.at);
}

// False if a `different` rule forbids it.
static bool join(Ruling *ruling, uint32_t a, uint32_t b) {
    const uint32_t first = bw_sets_find(ruling->sets, a);
    const uint32_t second = bw_sets_find(ruling->sets, b);
    if (bw_barriers_part(&ruling->barriers, first, second))
        return false;
    if (first != second)
        bw_barriers_join(&ruling->barriers, bw_sets_join(ruling->sets, first, second),
                         BW_MAX(first, second));
    return true;
}

static void join_quietly(void *context, uint32_t a, uint32_t b, const BwSelector *why) {
    (void)why;
    join(context, a, b);
}

static void join_with_reason(void *context, uint32_t a, uint32_t b, const BwSelector *why) {
    Ruling *ruling = context;
    if (bw_sets_find(ruling->sets, a) == bw_sets_find(ruling->sets, b))
        return;
    if (!join(ruling, a, b)) {
        bw_report(ruling->diag, BW_WARNING, why->place, "rules",
                  "this rule contradicts a 'different' rule, which wins");
        return;
    }
    const char *reason = bw_arena_format(&ruling->weave->arena, "the rule at %s:%u",
                                         why->place.file, why->place.line);
    BW_PUSH(ruling->weave->reasons, (BwRecordPair){a, b, reason});
}

// What is to be one work with a record is also kept from all that this record is kept from. The
// caller frees the entries.
static BwEntries barriers_for_matcher(Ruling *ruling) {
    BwEntries parted = named_by(ruling, BW_RULE_DIFFERENT);
    const BwEntries joined = named_by(ruling, BW_RULE_SAME);
    begin_joins(ruling, bw_sets_new(ruling->records.count));
    bw_rules_apply_same(ruling->rules, &joined, join_quietly, ruling);
    BW_EACH (entry, joined) {
        const uint32_t leader = bw_sets_find(ruling->sets, (uint32_t)entry->value);
        const BwIndexes selectors = bw_barriers_of(&ruling->barriers, leader);
        BW_EACH (selector, selectors)
            BW_PUSH(parted, (BwEntry){*selector, entry->value});
    }
    free(joined.at);
    free(ruling->sets);
    bw_barriers_free(&ruling->barriers);
    return parted;
}

static uint64_t place_hash(BwPlace place) {
    return bw_hash_text(place.file, bw_pair(place.line, place.column));
}

// The matcher's warning that two records with one DOI stay apart is not true once a rule joins
// them.
static void pass_message(void *context, const BwMessage *message) {
    Ruling *ruling = context;
    const bool is_settled = bw_same(message->code, "shared-doi") && message->place.line &&
                            bw_map_get(&ruling->joined_places, place_hash(message->place));
    if (!is_settled)
        bw_diag_send(ruling->diag, message);
}

static uint32_t *match(Ruling *ruling, BwWeaveOptions options) {
    const BwEntries joined = named_by(ruling, BW_RULE_SAME);
    BW_EACH (entry, joined)
        bw_map_first_visit(&ruling->joined_places,
                           place_hash(ruling->records.at[entry->value].place));
    free(joined.at);
    const BwEntries parted = barriers_for_matcher(ruling);
    BwDiag filter = {.report = pass_message, .context = ruling};
    options.parted = &parted;
    options.diag = &filter;
    uint32_t *sets =
        bw_match_works(ruling->weave, ruling->records.at, ruling->records.count, &options);
    free(parted.at);
    return sets;
}

static bool names_one_work(const Ruling *ruling, const BwChoice *choice) {
    BW_EACH (record, choice->records) {
        if (bw_sets_find(ruling->sets, *record) !=
            bw_sets_find(ruling->sets, choice->records.at[0]))
            return is_precise(ruling, choice) || bw_choice_is_of_copies(choice, ruling->records);
    }
    return true;
}

static void apply_rule(Ruling *ruling, size_t start, size_t end) {
    BwEntries named = {0};
    bool is_sound = true;
    for (size_t i = start; i < end; i++) {
        const BwChoice *choice = &ruling->choices[i];
        if (!names_one_work(ruling, choice)) {
            bw_refuse_choice(&ruling->rules->selectors.at[i], choice, ruling->records,
                             ruling->diag);
            is_sound = false;
        }
        BW_EACH (record, choice->records)
            BW_PUSH(named, (BwEntry){i, *record});
    }
    if (is_sound)
        bw_rules_apply_same(ruling->rules, &named, join_with_reason, ruling);
    free(named.at);
}

static void drop_settled_pairs(Ruling *ruling) {
    BwRecordPairs *pairs = &ruling->weave->near_pairs;
    BwMap listed = {0};
    size_t kept = 0;
    BW_EACH (pair, *pairs) {
        const uint32_t a = bw_sets_find(ruling->sets, pair->a);
        const uint32_t b = bw_sets_find(ruling->sets, pair->b);
        if (a != b && !bw_barriers_part(&ruling->barriers, a, b) &&
            bw_map_first_visit(&listed, bw_pair(BW_MIN(a, b), BW_MAX(a, b))))
            pairs->at[kept++] = *pair;
    }
    pairs->count = kept;
    bw_map_free(&listed);
}

uint32_t *bw_match_with_rules(BwWeave *weave, const BwSourceRecord *records, size_t count,
                              const BwWeaveOptions *options) {
    BwRules *rules = options->rules;
    if (!rules || !rules->selectors.count || options->no_merge)
        return bw_match_works(weave, records, count, options);
    Ruling ruling = {.weave = weave,
                     .records = {(BwSourceRecord *)records, count, 0},
                     .rules = rules,
                     .diag = options->diag};
    ruling.choices = bw_choose_records(rules, ruling.records, &ruling.arena);
    for (size_t rule = 0; rule < rules->selectors.count; rule = bw_rule_end(rules, rule))
        settle_rule(&ruling, rule, bw_rule_end(rules, rule));
    begin_joins(&ruling, match(&ruling, *options));
    for (size_t rule = 0; rule < rules->selectors.count; rule = bw_rule_end(rules, rule))
        apply_rule(&ruling, rule, bw_rule_end(rules, rule));
    drop_settled_pairs(&ruling);
    bw_barriers_free(&ruling.barriers);
    bw_map_free(&ruling.joined_places);
    bw_arena_free(&ruling.arena);
    return ruling.sets;
}
