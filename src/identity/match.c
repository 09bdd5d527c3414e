#include "identity/match.h"

uint32_t *bw_match_works(BwWeave *weave, const BwSourceRecord *records, size_t count,
                         const BwWeaveOptions *options) {
    (void)weave;
    uint32_t *sets = bw_sets_new(count);
    BwMap first = {0};
    for (uint32_t i = 0; i < count; i++) {
        BwRecord record;
        bw_record_unpack_fields(records[i].packed, &record);
        if (options->no_merge && record.kind == BW_WORK)
            continue;
        const uint64_t keys[] = {
            bw_hash(records[i].packed, 0),
            record.field[BW_DBLP_KEY] ? bw_hash_text(record.field[BW_DBLP_KEY], 1) : 0,
            record.field[BW_DOI] ? bw_hash_text(record.field[BW_DOI], 2) : 0};
        for (size_t k = 0; k < BW_COUNT(keys); k++) {
            uint64_t *other = keys[k] ? bw_map_at(&first, keys[k]) : NULL;
            if (other && *other)
                bw_sets_join(sets, i, (uint32_t)*other - 1);
            else if (other)
                *other = i + 1;
        }
    }
    bw_map_free(&first);
    return sets;
}
