#include "identity/common/rules.h"

#include "base/files.h"
#include "base/minted.h"
#include "record/ids.h"
#include "text/unicode.h"

static const char *bare_orcid(BwArena *arena, BwStr text) {
    const bool has_its_shape =
        text.size == strlen("0000-0002-1825-0097") && text.data[4] == '-' && text.data[9] == '-';
    return has_its_shape ? bw_orcid_parse(arena, text.data) : NULL;
}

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
    const char *orcid = bw_iri_under(arena, BW_ORCIDS, bare_orcid(arena, str));
    if (orcid)
        return bw_hash_text(orcid, 0);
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

typedef struct {
    const char *text;
    const char *paper; // of "TEXT"@PAPER; else NULL
} Word;

// Takes the @ and the word right after it.
static bool take_paper(BwArena *arena, BwStr *line, const char **paper) {
    *line = bw_str_from(*line, 1);
    return line->size && !bw_is_space(line->data[0]) && take_word(arena, line, paper) && *paper;
}

const char *bw_input_identity(BwArena *arena, const char *folder, const char *file) {
    if (bw_is_listed(file, "- <stdin>"))
        return "<stdin>";
    const bool is_relative = folder && *file != '/';
    return bw_absolute_path(arena,
                            is_relative ? bw_arena_format(arena, "%s/%s", folder, file) : file);
}

// Takes `:NUMBER` off the end of a text. Gives 0 if there is none.
static uint32_t take_last_number(BwStr *text) {
    enum { MOST_DIGITS = 9 };
    const char *colon = memrchr(text->data, ':', text->size);
    const BwStr digits = colon ? bw_span(colon + 1, text->data + text->size) : BW_STR("");
    if (colon == text->data || !bw_str_is_digits(digits) || digits.size > MOST_DIGITS)
        return 0;
    *text = bw_span(text->data, colon);
    return (uint32_t)strtoul(digits.data, NULL, 10);
}

// From FILE:LINE or FILE:LINE:COLUMN.
static BwPlace target_of(BwRules *rules, const char *word) {
    BwStr file = bw_str(word);
    const uint32_t last = take_last_number(&file);
    if (!last)
        return bw_in_file(NULL);
    const uint32_t line = take_last_number(&file);
    const char *path =
        bw_input_identity(&rules->arena, rules->folder, bw_arena_str(&rules->arena, file));
    return line ? (BwPlace){path, line, last} : (BwPlace){path, last, 0};
}

static void add_selector(BwRules *rules, BwSelector selector) {
    uint64_t *first = bw_map_at(&rules->by_hash, bw_selector_hash(&rules->arena, selector.text));
    selector.next_alike = (uint32_t)*first;
    selector.target = target_of(rules, selector.text);
    BW_APPEND(&rules->arena, rules->selectors, selector);
    *first = rules->selectors.count;
}

uint32_t bw_rules_add_word(BwRules *rules, const char *text) {
    const uint32_t index = (uint32_t)rules->selectors.count;
    add_selector(rules, (BwSelector){.rule = index, .text = bw_arena_text(&rules->arena, text)});
    return index;
}

static bool parse_line(BwRules *rules, BwStr line, BwPlace place, BwDiag *diag) {
    static const char *const KINDS[] = {"same", "different", "name"};
    BW_VEC(Word) words = {0};
    for (Word word = {0}; take_word(&rules->arena, &line, &word.text); word.paper = NULL) {
        if (!word.text)
            return BW_FAIL(diag, place, "rules", "a quote is not closed");
        const bool names_paper = bw_str_starts(line, "@") && line.data[-1] == '"';
        if (names_paper && !take_paper(&rules->arena, &line, &word.paper))
            return BW_FAIL(diag, place, "rules",
                           "a paper's key, DOI or place must follow the @ after \"%.60s\"",
                           word.text);
        BW_APPEND(&rules->arena, words, word);
    }
    if (!words.count)
        return true;
    BwRuleKind kind = BW_RULE_SAME;
    while (kind < BW_COUNT(KINDS) && !bw_str_is_nocase(bw_str(words.at[0].text), KINDS[kind]))
        kind++;
    if (kind == BW_COUNT(KINDS))
        return BW_FAIL(diag, place, "rules",
                       "'%.40s' is no rule; a line starts with same, different or name",
                       words.at[0].text);
    if (words.count < 3 || (kind == BW_RULE_NAME && words.count > 3))
        return BW_FAIL(
            diag, place, "rules",
            kind == BW_RULE_NAME
                ? "'%s' takes one key, IRI or name, and then the preferred name in quotes"
                : "'%s' takes two or more keys, DOIs, IRIs or names in quotes",
            KINDS[kind]);
    const uint32_t rule = (uint32_t)rules->selectors.count;
    const size_t end = words.count - (kind == BW_RULE_NAME);
    for (const Word *word = words.at + 1; word < words.at + end; word++) {
        BwSelector selector = {.kind = kind,
                               .rule = rule,
                               .text = word->text,
                               .name = BW_LAST(words).text,
                               .place = place};
        if (!word->paper) {
            add_selector(rules, selector);
            continue;
        }
        selector.text = bw_arena_format(&rules->arena, "\"%s\"@%s", word->text, word->paper);
        selector.is_byline_place = true;
        BW_APPEND(&rules->arena, rules->selectors, selector);
    }
    for (uint32_t i = 1; i < end; i++) {
        if (words.at[i].paper)
            add_selector(rules, (BwSelector){.rule = (uint32_t)rules->selectors.count,
                                             .text = words.at[i].paper,
                                             .place = place,
                                             .person = words.at[i].text,
                                             .owner = rule + i - 1});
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
        if (rules->selectors.at[i].rule == i && !rules->selectors.at[i].person)
            count++;
    }
    return count;
}

size_t bw_rule_end(const BwRules *rules, size_t rule) {
    size_t end = rule + 1;
    while (end < rules->selectors.count && rules->selectors.at[end].rule == rule)
        end++;
    return end;
}

bool bw_rules_have_places(const BwRules *rules) {
    BW_EACH (selector, rules->selectors) {
        if (selector->target.file)
            return true;
    }
    return false;
}

void bw_rules_pin(BwRules *rules, uint32_t selector, BwStr packed) {
    const uint64_t hash = bw_hash(packed, 0);
    uint64_t *first = bw_map_at(&rules->first_pin, hash);
    BW_APPEND(&rules->arena, rules->pins, (BwPin){selector, (uint32_t)*first});
    *first = rules->pins.count;
    rules->pins_hash += bw_combine(selector, hash);
}

void bw_rules_unpin(BwRules *rules) {
    bw_map_free(&rules->first_pin);
    rules->pins.count = 0;
    rules->pins_hash = 0;
    BW_EACH (selector, rules->selectors)
        selector->is_written = false;
}

void bw_report_unmatched(const BwSelector *word, BwSeverity severity, const char *code,
                         BwDiag *diag) {
    if (word->is_byline_place)
        bw_report(diag, severity, word->place, code,
                  "%.160s names nobody: no such paper has that name in its byline", word->text);
    else if (word->target.file)
        bw_report(diag, severity, word->place, code,
                  "no record of the inputs is at '%.200s', or has that key", word->text);
    else
        bw_report(diag, severity, word->place, code,
                  "'%.100s' is no key, DOI, IRI or name of the inputs, nor a title or a number",
                  word->text);
}

void bw_rules_report_unmatched(const BwRules *rules, BwDiag *diag) {
    BW_EACH (selector, rules->selectors) {
        if (!selector->matched && !selector->person)
            bw_report_unmatched(selector, BW_WARNING, "rules", diag);
    }
}

void bw_rules_free(BwRules *rules) {
    bw_arena_free(&rules->arena);
    bw_map_free(&rules->by_hash);
    bw_map_free(&rules->first_pin);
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

void bw_rules_select_index(BwRules *rules, uint32_t selector, uint32_t item, BwEntries *selected) {
    if (selector >= rules->selectors.count)
        return;
    rules->selectors.at[selector].matched = true;
    BW_PUSH(*selected, (BwEntry){selector, item});
}

void bw_put_selector(BwBuffer *out, const char *text) {
    const bool quoted = strpbrk(text, " \t\"") || bw_is_one_of(*text, "#<");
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

BwIndexes bw_barriers_of(const BwBarriers *barriers, uint32_t leader) {
    const uint64_t number = barriers->selectors.count ? bw_map_get(&barriers->of_set, leader) : 0;
    return number ? barriers->selectors.at[number - 1] : (BwIndexes){0};
}

bool bw_barriers_hold(const BwBarriers *barriers, uint32_t leader) {
    return bw_barriers_of(barriers, leader).count > 0;
}

bool bw_barriers_part(const BwBarriers *barriers, uint32_t leader, uint32_t other_leader) {
    const BwIndexes ours = bw_barriers_of(barriers, leader);
    const BwIndexes theirs = bw_barriers_of(barriers, other_leader);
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
    const BwIndexes moved = bw_barriers_of(barriers, former_leader);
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
