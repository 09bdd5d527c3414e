// The user's identity decisions: lines of `same A B...`, `different A B...` and `name A "Name"`.
#ifndef BW_IDENTITY_COMMON_RULES_H
#define BW_IDENTITY_COMMON_RULES_H

#include "base/diag.h"
#include "base/table.h"

typedef enum { BW_RULE_SAME, BW_RULE_DIFFERENT, BW_RULE_NAME } BwRuleKind;

// One word of a rule that picks out works or entities.
typedef struct {
    BwRuleKind kind;
    uint32_t rule;
    const char *text;
    const char *name; // of a name rule
    BwPlace place;
    uint32_t next_alike; // another selector with this hash, as index + 1
    bool matched;
    BwPlace target;  // of a word that reads as FILE:LINE, with an absolute path; else zeroed
    bool is_written; // it is looked up among the keys and IRIs that the works are written under
    // "NAME"@PAPER makes two selectors. One stands in its rule, and answers to no text...
    bool is_byline_place;
    // ...and one for PAPER follows that rule. It has NAME, and the index of the first.
    const char *person;
    uint32_t owner;
} BwSelector;

// Ties a record to a word that its content does not answer to: a place, or a written key or IRI.
typedef struct {
    uint32_t selector;
    uint32_t next; // another pin of that record, as index + 1
} BwPin;

// Zeroed means none.
typedef struct {
    BwArena arena;
    BW_VEC(BwSelector) selectors;
    BwMap by_hash;      // to index + 1
    const char *folder; // where a relative FILE starts; NULL is the working folder
    BW_VEC(BwPin) pins;
    BwMap first_pin;     // the hash of a packed record to index + 1
    uint64_t pins_hash;  // of all pins, whatever their order
    bool is_provisional; // the rules with a written word are left out, to find what that names
} BwRules;

// Adds the rules of a text. False, after an error was reported, if a line is no rule.
bool bw_rules_parse(BwRules *rules, BwStr text, const char *file, BwDiag *diag);
// Adds a rule of one word, which only asks what that names. Gives the selector's index.
uint32_t bw_rules_add_word(BwRules *rules, const char *text);
bool bw_rules_have_places(const BwRules *rules);
// The one name of an input, however it was typed. `folder` is as in BwRules.
const char *bw_input_identity(BwArena *arena, const char *folder, const char *file);
void bw_rules_pin(BwRules *rules, uint32_t selector, BwStr packed);
void bw_rules_unpin(BwRules *rules); // all
size_t bw_rules_count(const BwRules *rules);
void bw_report_unmatched(const BwSelector *word, BwSeverity severity, const char *code,
                         BwDiag *diag);
void bw_rules_report_unmatched(const BwRules *rules, BwDiag *diag);
void bw_rules_free(BwRules *rules);

// What a key, DOI, IRI or name is compared by, whichever way it is spelled.
uint64_t bw_selector_hash(BwArena *arena, const char *text);
// Appends an entry (selector index, item) for each selector that `text` answers to. Takes NULLs.
void bw_rules_select(BwRules *rules, BwArena *arena, const char *text, uint32_t item,
                     BwEntries *selected);
// The same for a selector that is known by its index.
void bw_rules_select_index(BwRules *rules, uint32_t selector, uint32_t item, BwEntries *selected);
// The index after the last selector of the rule that starts at `rule`.
size_t bw_rule_end(const BwRules *rules, size_t rule);
// What all the selectors of one rule share.
static inline uint64_t bw_rule_key(const BwRules *rules, size_t selector) {
    return bw_mix(rules->selectors.at[selector].rule + 1);
}
void bw_put_selector(BwBuffer *out, const char *text); // quoted if need be

// Keeps apart the sets that a `different` rule parts. Zeroed means no barriers.
typedef struct {
    const BwRules *rules;
    BwMap of_set; // a set's leader to index + 1
    BW_VEC(BwIndexes) selectors;
    BwArena arena;
} BwBarriers;

void bw_barriers_init(BwBarriers *barriers, const BwRules *rules, const BwEntries *selected);
bool bw_barriers_hold(const BwBarriers *barriers, uint32_t leader); // whether such a rule names it
bool bw_barriers_part(const BwBarriers *barriers, uint32_t leader, uint32_t other_leader);
BwIndexes bw_barriers_of(const BwBarriers *barriers, uint32_t leader); // its selectors
void bw_barriers_join(BwBarriers *barriers, uint32_t leader, uint32_t former_leader);
void bw_barriers_free(BwBarriers *barriers);
// Calls `join` for the items that each `same` rule names.
void bw_rules_apply_same(const BwRules *rules, const BwEntries *selected,
                         void (*join)(void *context, uint32_t a, uint32_t b, const BwSelector *why),
                         void *context);

#endif
