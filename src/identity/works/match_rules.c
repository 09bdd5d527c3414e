// Gives the matcher the barriers of the `different` rules.
#include "identity/works/matcher.h"

void bw_match_by_rules(BwMatcher *matcher) {
    const BwEntries *parted = matcher->options->parted;
    if (!parted || !parted->count)
        return;
    BwMap item_of = {0}; // a record to its item + 1; of those with the same bytes, only one has any
    for (size_t i = 0; i < matcher->items.count; i++)
        *bw_map_at(&item_of, matcher->items.at[i].record) = i + 1;
    BwEntries selected = {0};
    BW_EACH (entry, *parted) {
        const uint64_t number = bw_map_get(&item_of, entry->value);
        if (number)
            BW_PUSH(selected, (BwEntry){entry->key, number - 1});
    }
    bw_barriers_init(&matcher->barriers, matcher->options->rules, &selected);
    free(selected.at);
    bw_map_free(&item_of);
}
