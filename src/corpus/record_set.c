#include "corpus/record_set.h"

typedef struct {
    const BwSourceRecord *records;
    bool (*test)(const BwRecord *fields);
    BwIndexes found;
} Search;

static void test_records(void *context, BwSlice *slice) {
    const Search *search = context;
    for (size_t i = slice->start; i < slice->end; i++) {
        BwRecord record;
        bw_record_unpack_fields(search->records[i].packed, &record);
        if (search->test(&record))
            BW_PUSH(slice->found, (BwEntry){i, 0});
    }
}

static void take_found(void *context, BwSlice *slice) {
    BW_EACH (entry, slice->found)
        BW_PUSH(((Search *)context)->found, (uint32_t)entry->key);
}

BwIndexes bw_find_records(const BwRecordSet *set, bool (*test)(const BwRecord *fields)) {
    Search search = {set->records.at, test, {0}};
    bw_loop(
        (BwLoop){set->records.count, BW_MENTION_GRAIN, test_records, &search, .take = take_found});
    return search.found;
}
