// Through which keys a person's mention can meet others in people.c.
#include "identity/entities/namesakes.h"

// What bylines print where the author is unknown. Two such places are not one person.
static bool is_placeholder(BwNameWords name) {
    enum { SHORTEST = sizeof "anon" - 1 };
    if (name.last.size < SHORTEST || !bw_is_one_of(name.last.data[0], "au"))
        return false;
    if (!name.words.size)
        return bw_is_listed(name.last.data, "anonymous anon anonym anonyme unknown author authors");
    return (bw_is_listed(name.last.data, "author authors") &&
            (bw_str_is(name.words, "anonymous") || bw_str_is(name.words, "unknown"))) ||
           (bw_str_is(name.last, "available") && bw_str_starts(name.words, "no author"));
}

uint64_t bw_person_block(const BwEntity *mention, BwBuffer *scratch) {
    const BwNameWords name = bw_mention_words(scratch, mention);
    const char *at = name.words.data;
    const uint32_t initial = name.words.size ? bw_utf8_next(&at, at + name.words.size) : 0;
    return name.last.size && !is_placeholder(name) ? bw_hash(name.last, initial) : 0;
}

uint64_t bw_name_tag_key(BwNameTag tag) {
    return bw_mix(~tag);
}

static void add_key(BwMentionKeys *keys, uint64_t key) {
    BW_PUSH(keys->filed, key);
    BW_PUSH(keys->sought, key);
}

void bw_add_person_keys(BwMentionKeys *keys, const BwEntity *mention, BwCensus *census) {
    const BwMember member = bw_member_of(&keys->scratch, &keys->words, mention, 0);
    const BwEvidence *evidence = &member.evidence;
    const uint64_t block = bw_person_block(mention, &keys->words);
    if (evidence->tag)
        BW_PUSH(keys->filed, bw_name_tag_key(evidence->tag));
    if (!block)
        return;
    if (!bw_standing(census, evidence->tag).is_crowded) {
        add_key(keys, block);
        return;
    }
    const bool is_initial = member.spelling.starts_with_initial;
    add_key(keys, bw_combine(block, member.spelling.form));
    if (!is_initial)
        BW_PUSH(keys->sought, bw_name_tag_key(evidence->tag));
    // First names are filed under a witness's key, and initials under its complement.
    for (size_t i = 0; i < evidence->witness_count; i++) {
        const uint64_t key = bw_combine(block, bw_witness_key(evidence, i));
        BW_PUSH(keys->filed, is_initial ? ~key : key);
        BW_PUSH(keys->sought, ~key);
        if (is_initial)
            BW_PUSH(keys->sought, key);
    }
}
