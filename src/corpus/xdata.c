// BibLaTeX's xdata: an entry takes the fields of the @xdata entries that it names. Each is looked
// for in the entry's own file, and then in all of them.
#include "corpus/record_set.h"

#include "base/limits.h"

typedef struct {
    BwRecordSet *set;
    BwMap by_key; // to a record's index + 1
    BwArena scratch;
    size_t allowance; // of bytes, for the entry in hand
    const char *problem;
    const char *key; // that has the problem
} Resolver;

static uint64_t key_hash(const char *key, const char *file) {
    return bw_hash_text(key, file ? bw_hash_text(file, 0) : 0);
}

// Of several under one key, the choice goes by content, and so not by their order.
static void index_key(Resolver *resolver, uint64_t hash, size_t index) {
    const BwSourceRecord *records = resolver->set->records.at;
    uint64_t *held = bw_map_at(&resolver->by_key, hash);
    if (!*held || bw_str_compare(records[index].packed, records[*held - 1].packed) < 0)
        *held = index + 1;
}

static bool fail(Resolver *resolver, const char *key, const char *problem) {
    resolver->key = key;
    resolver->problem = problem;
    return false;
}

// Gives `record` the fields of all that `naming` names, which may name others in turn.
static bool take_all(Resolver *resolver, BwRecord *record, const BwRecord *naming, const char *file,
                     unsigned depth) {
    const BwTexts keys = bw_record_xdata_keys(&resolver->scratch, naming);
    BW_EACH (key, keys) {
        const uint64_t near = bw_map_get(&resolver->by_key, key_hash(*key, file));
        const uint64_t found = near ? near : bw_map_get(&resolver->by_key, key_hash(*key, NULL));
        if (!found)
            return fail(resolver, *key, "no input has an @xdata with that key");
        const BwStr packed = resolver->set->records.at[found - 1].packed;
        if (depth == BW_MAX_CROSSREF_DEPTH || packed.size > resolver->allowance)
            return fail(resolver, *key,
                        "it names itself, or passes the limit of 16 levels or 256 KB");
        resolver->allowance -= packed.size;
        BwRecord shared;
        bw_record_unpack(&resolver->scratch, packed, &shared);
        bw_record_take_shared(&resolver->scratch, record, &shared);
        if (!take_all(resolver, record, &shared, file, depth + 1))
            return false;
    }
    return true;
}

static bool takes_or_shares(const BwRecord *record) {
    return record->kind == BW_SHARED_FIELDS || (record->kind == BW_WORK && record->field[BW_XDATA]);
}

void bw_resolve_xdata(BwRecordSet *set, BwDiag *diag) {
    enum { MOST_SHARED_BYTES = 1 << 18 };
    Resolver resolver = {.set = set};
    BwIndexes takers = {0};
    BwRecord record;
    const BwIndexes found = bw_find_records(set, takes_or_shares);
    BW_EACH (index, found) {
        const BwSourceRecord *source = &set->records.at[*index];
        bw_record_unpack_fields(source->packed, &record);
        if (record.kind == BW_WORK) {
            BW_PUSH(takers, *index);
            continue;
        }
        index_key(&resolver, key_hash(record.field[BW_KEY], NULL), *index);
        index_key(&resolver, key_hash(record.field[BW_KEY], source->place.file), *index);
    }
    free(found.at);
    BW_EACH (index, takers) {
        BwSourceRecord *source = &set->records.at[*index];
        bw_record_unpack(&resolver.scratch, source->packed, &record);
        resolver.allowance = MOST_SHARED_BYTES;
        if (take_all(&resolver, &record, &record, source->place.file, 0))
            record.field[BW_XDATA] = NULL;
        else
            bw_report(diag, BW_WARNING, source->place, "crossref",
                      "nothing is taken from the xdata '%.80s': %s", resolver.key,
                      resolver.problem);
        source->packed = bw_record_pack_into(&set->arena, &record);
        bw_arena_clear(&resolver.scratch);
    }
    bw_arena_free(&resolver.scratch);
    bw_map_free(&resolver.by_key);
    free(takers.at);
}
