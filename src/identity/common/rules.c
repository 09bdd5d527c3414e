#include "identity/common/rules.h"

#include "base/minted.h"
#include "record/ids.h"
#include "text/unicode.h"

uint64_t bw_selector_hash(BwArena *arena, const char *text) {
    const BwStr str = bw_str(text);
    const char *path = bw_minted_path(str);
    if (path)
        return bw_hash((BwStr){path, strlen(path) - strlen(BW_MINTED_END)}, 0);
    const char *doi = bw_starts(text, "10.") || bw_str_starts_nocase(str, "doi:")
                          ? bw_doi_iri(arena, bw_doi_parse(arena, text))
                          : NULL;
    const char *dblp = bw_iri_under(arena, BW_DBLP_RECORDS, bw_dblp_key_parse(arena, text));
    if (doi || dblp)
        return bw_hash_text(bw_either(doi, dblp), 0);
    if (bw_starts(text, "http"))
        return bw_hash_text(bw_either(bw_canonical_iri(arena, text), text), 0);
    return bw_hash_text(strchr(text, ' ') ? bw_fold(arena, text) : text, 0);
}

// False at the line's end or at a comment. A quote that is not closed leaves `*word` NULL.
static bool take_word(BwArena *arena, BwStr *line, const char **word) {
    *line = bw_str_trim(*line);
    if (!line->size || line->data[0] == '#')
        return false;
    const bool quoted = line->data[0] == '"';
    BwBuffer text = {0};
    size_t i = quoted;
    for (; i < line->size && (quoted ? line->data[i] != '"' : !bw_is_space(line->data[i])); i++) {
        i += quoted && line->data[i] == '\\' && i + 1 < line->size;
        bw_put_char(&text, line->data[i]);
    }
    const bool bracketed = !quoted && line->data[0] == '<' && bw_buffer_last(&text) == '>';
    text.size -= bracketed;
    *word = bw_buffer_finish(&text, arena) + bracketed;
    if (quoted && i == line->size)
        *word = NULL;
    *line = bw_str_from(*line, BW_MIN(i + 1, line->size));
    return true;
}

static bool parse_line(BwRules *rules, BwStr line, BwPlace place, BwDiag *diag) {
    static const char *const KINDS[] = {"same", "different", "name"};
    BwTexts words = {0};
    for (const char *word; take_word(&rules->arena, &line, &word);) {
        if (!word)
            return BW_FAIL(diag, place, "rules", "a quote is not closed");
        BW_APPEND(&rules->arena, words, word);
    }
    if (!words.count)
        return true;
    BwRuleKind kind = BW_RULE_SAME;
    while (kind < BW_COUNT(KINDS) && !bw_str_is_nocase(bw_str(words.at[0]), KINDS[kind]))
        kind++;
    if (kind == BW_COUNT(KINDS))
        return BW_FAIL(diag, place, "rules",
                       "'%.40s' is no rule; a line starts with same, different or name",
                       words.at[0]);
    if (words.count < 3 || (kind == BW_RULE_NAME && words.count > 3))
        return BW_FAIL(
            diag, place, "rules",
            kind == BW_RULE_NAME
                ? "'%s' takes one key, IRI or name, and then the preferred name in quotes"
                : "'%s' takes two or more keys, DOIs, IRIs or names in quotes",
            KINDS[kind]);
    const uint32_t rule = (uint32_t)rules->selectors.count;
    for (size_t i = 1; i < words.count - (kind == BW_RULE_NAME); i++) {
        uint64_t *first = bw_map_at(&rules->by_hash, bw_selector_hash(&rules->arena, words.at[i]));
        BW_APPEND(
            &rules->arena, rules->selectors,
            (BwSelector){kind, rule, words.at[i], BW_LAST(words), place, (uint32_t)*first, false});
        *first = rules->selectors.count;
    }
    return true;
}

bool bw_rules_parse(BwRules *rules, BwStr text, const char *file, BwDiag *diag) {
    bool ok = true;
    BwPlace place = {bw_arena_text(&rules->arena, file), 1, 1};
    for (BwStr line; bw_str_split(&text, "\n", &line); place.line++)
        ok = parse_line(rules, line, place, diag) && ok;
    return ok;
}

size_t bw_rules_count(const BwRules *rules) {
    size_t count = 0;
    for (size_t i = 0; i < rules->selectors.count; i++) {
        if (rules->selectors.at[i].rule == i)
            count++;
    }
    return count;
}

void bw_rules_report_unmatched(const BwRules *rules, BwDiag *diag) {
    BW_EACH (selector, rules->selectors) {
        if (!selector->matched)
            bw_report(diag, BW_WARNING, selector->place, "rules",
                      "'%.100s' is no key, DOI, IRI or name of the inputs", selector->text);
    }
}

void bw_rules_free(BwRules *rules) {
    bw_arena_free(&rules->arena);
    bw_map_free(&rules->by_hash);
}

void bw_rules_select(BwRules *rules, BwArena *arena, const char *text, uint32_t item,
                     BwEntries *selected) {
    if (!rules || !rules->selectors.count || !text)
        return;
    for (uint64_t number = bw_map_get(&rules->by_hash, bw_selector_hash(arena, text)); number;
         number = rules->selectors.at[number - 1].next_alike) {
        rules->selectors.at[number - 1].matched = true;
        BW_PUSH(*selected, (BwEntry){number - 1, item});
    }
}

void bw_put_selector(BwBuffer *out, const char *text) {
    const bool quoted = strpbrk(text, " \"") || bw_is_one_of(*text, "#<");
    bw_put(out, quoted ? "\"" : "");
    for (; *text; text++) {
        if (quoted && bw_is_one_of(*text, "\"\\"))
            bw_put_char(out, '\\');
        bw_put_char(out, *text);
    }
    bw_put(out, quoted ? "\"" : "");
}

static void add_barrier(BwBarriers *barriers, uint32_t leader, uint32_t selector) {
    uint64_t *number = bw_map_at(&barriers->of_set, leader);
    if (!*number) {
        BW_APPEND(&barriers->arena, barriers->selectors, (BwIndexes){0});
        *number = barriers->selectors.count;
    }
    BwIndexes *held = &barriers->selectors.at[*number - 1];
    BW_EACH (other, *held) {
        if (*other == selector)
            return;
    }
    BW_APPEND(&barriers->arena, *held, selector);
}

void bw_barriers_init(BwBarriers *barriers, const BwRules *rules, const BwEntries *selected) {
    *barriers = (BwBarriers){.rules = rules};
    BW_EACH (entry, *selected) {
        if (rules->selectors.at[entry->key].kind == BW_RULE_DIFFERENT)
            add_barrier(barriers, (uint32_t)entry->value, (uint32_t)entry->key);
    }
}

static BwIndexes barriers_of(const BwBarriers *barriers, uint32_t leader) {
    const uint64_t number = barriers->selectors.count ? bw_map_get(&barriers->of_set, leader) : 0;
    return number ? barriers->selectors.at[number - 1] : (BwIndexes){0};
}

bool bw_barriers_hold(const BwBarriers *barriers, uint32_t leader) {
    return barriers_of(barriers, leader).count > 0;
}

bool bw_barriers_part(const BwBarriers *barriers, uint32_t leader, uint32_t other_leader) {
    const BwIndexes ours = barriers_of(barriers, leader);
    const BwIndexes theirs = barriers_of(barriers, other_leader);
    BW_EACH (a, ours) {
        BW_EACH (b, theirs) {
            if (leader != other_leader && *a != *b &&
                barriers->rules->selectors.at[*a].rule == barriers->rules->selectors.at[*b].rule)
                return true;
        }
    }
    return false;
}

void bw_barriers_join(BwBarriers *barriers, uint32_t leader, uint32_t former_leader) {
    const BwIndexes moved = barriers_of(barriers, former_leader);
    BW_EACH (selector, moved)
        add_barrier(barriers, leader, *selector);
}

void bw_barriers_free(BwBarriers *barriers) {
    bw_map_free(&barriers->of_set);
    bw_arena_free(&barriers->arena);
}

void bw_rules_apply_same(const BwRules *rules, const BwEntries *selected,
                         void (*join)(void *context, uint32_t a, uint32_t b, const BwSelector *why),
                         void *context) {
    BwMap first = {0};
    BW_EACH (entry, *selected) {
        const BwSelector *selector = &rules->selectors.at[entry->key];
        if (selector->kind != BW_RULE_SAME)
            continue;
        uint64_t *other = bw_map_at(&first, selector->rule);
        if (*other)
            join(context, (uint32_t)*other - 1, (uint32_t)entry->value, selector);
        else
            *other = entry->value + 1;
    }
    bw_map_free(&first);
}
