#include "store/census.h"

#include "identity/entities/evidence.h"
#include "identity/entities/resolve.h"

// The caller frees them.
static BwKeys tags_of_family(BwChange *view, uint32_t family) {
    BwKeys tags = {0};
    bw_store_lookup(view, BW_GIVENS_OF_FAMILY, family, &tags);
    BW_EACH (tag, tags)
        *tag = bw_tag_of_halves(family, (uint32_t)*tag);
    return tags;
}

static BwKeys tags_of_given(BwChange *view, uint32_t given) {
    BwKeys tags = {0};
    bw_store_lookup(view, BW_FAMILIES_OF_GIVEN, given, &tags);
    BW_EACH (tag, tags)
        *tag = bw_tag_of_halves((uint32_t)*tag, given);
    return tags;
}

static BwKeys all_tags(BwChange *view) {
    BwKeys tags = {0};
    bw_change_pairs(view, BW_GIVENS_OF_FAMILY, 0, UINT64_MAX, &tags);
    BW_EACH (tag, tags)
        *tag = bw_tag_of_halves(bw_first(*tag), bw_second(*tag));
    return tags;
}

static void fetch_family(BwCensus *census, uint32_t family) {
    const BwKeys tags = tags_of_family(census->context, family);
    BW_EACH (tag, tags)
        bw_census_count_family(census, *tag);
    free(tags.at);
}

static void fetch_given(BwCensus *census, uint32_t given) {
    const BwKeys tags = tags_of_given(census->context, given);
    BW_EACH (tag, tags)
        bw_census_count_given(census, *tag);
    free(tags.at);
}

static uint64_t stored_total(BwChange *view) {
    BwStr stored = bw_change_value(view, BW_STORED_TAG_COUNT, 0);
    return bw_unpack_number(&stored);
}

BwCensus bw_stored_census(BwChange *view) {
    return (BwCensus){.total = stored_total(view),
                      .fetch_family = fetch_family,
                      .fetch_given = fetch_given,
                      .context = view};
}

static BwNameTag tag_of(const BwUpdate *update, uint64_t number) {
    BwEntity mention;
    bw_entity_unpack(bw_change_item(update->after, BW_STORED_MENTIONS, (uint32_t)number), &mention);
    return bw_evidence_of(&mention).tag;
}

static BwKeys tags_of(const BwUpdate *update, const BwKeys *mentions) {
    BwKeys tags = {0};
    BW_EACH (mention, *mentions) {
        const BwNameTag tag = tag_of(update, *mention);
        if (tag)
            BW_PUSH(tags, tag);
    }
    return tags;
}

void bw_mentions_with_tag(BwUpdate *update, BwNameTag tag, BwKeys *found) {
    bw_store_lookup(update->before, BW_MENTIONS_BY_KEY, bw_short_key(bw_name_tag_key(tag)), found);
    size_t kept = 0;
    BW_EACH (mention, *found) {
        if (!bw_keys_contain(&update->mentions.removed, *mention) &&
            tag_of(update, *mention) == tag)
            found->at[kept++] = *mention;
    }
    found->count = kept;
}

static bool was_known(const BwUpdate *update, BwNameTag tag, BwKeys *scratch) {
    const uint64_t pair = bw_pair(bw_tag_family(tag), bw_tag_given(tag));
    scratch->count = 0;
    if (!update->is_rebuild)
        bw_change_pairs(update->before, BW_GIVENS_OF_FAMILY, pair, pair, scratch);
    return scratch->count > 0;
}

static void file_tag(BwUpdate *update, BwNameTag tag, bool is_added) {
    bw_update_file(update, BW_GIVENS_OF_FAMILY, bw_pair(bw_tag_family(tag), bw_tag_given(tag)),
                   is_added);
    if (bw_tag_is_full(tag))
        bw_update_file(update, BW_FAMILIES_OF_GIVEN, bw_pair(bw_tag_given(tag), bw_tag_family(tag)),
                       is_added);
}

BwKeys bw_update_census(BwUpdate *update) {
    const BwDelta tags = bw_delta_between(tags_of(update, &update->mentions.removed),
                                          tags_of(update, &update->mentions.added));
    uint64_t total = stored_total(update->before);
    BwKeys changed = {0};
    BwKeys found = {0};
    BW_EACH (tag, tags.removed) {
        bw_mentions_with_tag(update, *tag, &found);
        if (found.count)
            continue;
        file_tag(update, *tag, false);
        BW_PUSH(changed, *tag);
        total--;
    }
    BW_EACH (tag, tags.added) {
        if (was_known(update, *tag, &found))
            continue;
        file_tag(update, *tag, true);
        BW_PUSH(changed, *tag);
        total++;
    }
    BwBuffer value = {0};
    bw_pack_number(&value, total);
    bw_change_set(update->after, BW_STORED_TAG_COUNT, 0, bw_buffer_str(&value));
    free(value.data);
    free(found.at);
    free(tags.added.at);
    free(tags.removed.at);
    return changed;
}

// Frees `tags`.
static void add_shifted(BwCensus *before, BwCensus *after, BwKeys tags, BwKeys *shifted) {
    BW_EACH (tag, tags) {
        const BwStanding old = bw_standing(before, *tag);
        const BwStanding now = bw_standing(after, *tag);
        if (old.level != now.level || old.level_as_initial != now.level_as_initial ||
            old.is_crowded != now.is_crowded || old.is_plain != now.is_plain)
            BW_PUSH(*shifted, *tag);
    }
    free(tags.at);
}

BwKeys bw_shifted_tags(BwUpdate *update, BwCensus *before, BwCensus *after, const BwKeys *changed) {
    BwKeys shifted = {0};
    if (!bw_census_same_total(before, after)) {
        add_shifted(before, after, all_tags(update->before), &shifted);
        return shifted;
    }
    BwMap families = {0};
    BwMap givens = {0};
    BW_EACH (tag, *changed) {
        const uint32_t family = bw_tag_family(*tag);
        const uint32_t given = bw_tag_given(*tag);
        if (!bw_census_same_family(before, after, *tag) && bw_map_first_visit(&families, family))
            add_shifted(before, after, tags_of_family(update->before, family), &shifted);
        if (!bw_census_same_given(before, after, *tag) && bw_map_first_visit(&givens, given))
            add_shifted(before, after, tags_of_given(update->before, given), &shifted);
    }
    bw_map_free(&families);
    bw_map_free(&givens);
    bw_keys_sort_unique(&shifted);
    return shifted;
}
