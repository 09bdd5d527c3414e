// BibTeX's crossref: a parent is looked for in the child's own file, and then in all of them.
#include "corpus/record_set.h"

#include "base/limits.h"

typedef struct {
    BwRecordSet *set;
    BwDiag *diag;
    BwMap by_key; // to a record's index + 1

    BwMap heirs; // a key's hash to the number of entries that name it
    BwMap twins; // the indexes + 1 of records that another file has alike
    BwArena scratch;
} Resolver;

static uint64_t key_hash(BwArena *arena, const char *key, const char *file) {
    return bw_hash_text(bw_arena_lower(arena, bw_str(key)), file ? bw_hash_text(file, 0) : 0);
}

static void index_key(Resolver *resolver, uint64_t hash, size_t index) {
    const BwSourceRecord *records = resolver->set->records.at;
    uint64_t *held = bw_map_at(&resolver->by_key, hash);
    if (*held && records[index].is_lookup && !records[*held - 1].is_lookup)
        return;
    const int order = *held ? bw_str_compare(records[index].packed, records[*held - 1].packed) : -1;
    if (order < 0)
        *held = index + 1;
    else if (!order && !bw_same(records[index].place.file, records[*held - 1].place.file))
        bw_map_first_visit(&resolver->twins, *held);
}

// The index + 1 of the record's parent, or 0. `*key` is its crossref, unless it has inherited.
// `*file` is where to look first, and becomes the parent's; one that several files have is in none.
static size_t parent_of(Resolver *resolver, size_t index, const char **key, const char **file) {
    const BwSourceRecord *records = resolver->set->records.at;
    BwRecord child;
    bw_record_unpack_fields(records[index].packed, &child);
    *key = child.field[BW_INHERITED] ? NULL : child.field[BW_CROSSREF];
    if (!*key)
        return 0;
    const uint64_t near =
        *file ? bw_map_get(&resolver->by_key, key_hash(&resolver->scratch, *key, *file)) : 0;
    const uint64_t found =
        near ? near : bw_map_get(&resolver->by_key, key_hash(&resolver->scratch, *key, NULL));
    if (found && !near)
        *file = bw_map_get(&resolver->twins, found) ? NULL : records[found - 1].place.file;
    return found;
}

// Each child follows its own chain through the records as they were read, so that no circle or
// limit makes the result depend on their order.
static BwStr resolve(Resolver *resolver, size_t index) {
    const BwSourceRecord *records = resolver->set->records.at;
    size_t chain[BW_MAX_CROSSREF_DEPTH + 1] = {index};
    size_t count = 1;
    const char *key = NULL;
    const char *later_key = NULL;
    const char *file = records[index].place.file;
    size_t next = parent_of(resolver, index, &key, &file);
    const char *problem = next ? NULL : "no input has that key";
    uint64_t heirs = 0;
    for (; next && !problem; next = parent_of(resolver, next - 1, &later_key, &file)) {
        heirs = BW_MAX(heirs,
                       bw_map_get(&resolver->heirs,
                                  key_hash(&resolver->scratch, bw_either(later_key, key), NULL)));
        size_t place = 0;
        while (place < count && chain[place] != next - 1)
            place++;
        if (place < count && count > 1)
            break;
        if (place < count || count == BW_COUNT(chain))
            problem = count == 1 ? "it is this entry"
                                 : "the chain of crossrefs is longer than the limit of 16";
        else if (heirs * records[next - 1].packed.size > BW_MAX_ADDED_BYTES)
            problem = "a copy for each entry that names it would pass the limit of 64 MB";
        else
            chain[count++] = next - 1;
    }
    if (problem) {
        bw_report(records[index].is_lookup ? &(BwDiag){0} : resolver->diag, BW_WARNING,
                  records[index].place, "crossref",
                  "nothing is inherited from the crossref '%.80s': %s", key, problem);
        return records[index].packed;
    }
    *bw_map_at(&resolver->set->parents, index) = chain[1] + 1;
    BwStr packed = records[chain[--count]].packed;
    while (count--) {
        BwRecord parent;
        BwRecord child;
        bw_record_unpack(&resolver->scratch, packed, &parent);
        bw_record_unpack(&resolver->scratch, records[chain[count]].packed, &child);
        bw_record_inherit(&resolver->scratch, &child, &parent);
        packed = bw_record_pack_into(count ? &resolver->scratch : &resolver->set->arena, &child);
    }
    return packed;
}

// An entry's ids count only where no entry has that key as its own.
static void index_ids(Resolver *resolver, const BwMap *missing) {
    const BwSourceRecords records = resolver->set->records;
    for (size_t i = 0; i < records.count; i++) {
        BwRecord record;
        bw_record_unpack(&resolver->scratch, records.at[i].packed, &record);
        BW_EACH (key, record.list[BW_OTHER_KEYS]) {
            const uint64_t hash = key_hash(&resolver->scratch, *key, NULL);
            if (record.kind != BW_WORK || !bw_map_get(missing, hash))
                continue;
            index_key(resolver, hash, i);
            index_key(resolver, key_hash(&resolver->scratch, *key, records.at[i].place.file), i);
        }
        bw_arena_clear(&resolver->scratch);
    }
}

static void index_missing_parents(Resolver *resolver, const BwIndexes *children) {
    BwMap missing = {0};
    BW_EACH (child, *children) {
        BwRecord record;
        bw_record_unpack_fields(resolver->set->records.at[*child].packed, &record);
        const uint64_t hash = key_hash(&resolver->scratch, record.field[BW_CROSSREF], NULL);
        if (!bw_map_get(&resolver->by_key, hash))
            *bw_map_at(&missing, hash) = 1;
        bw_arena_clear(&resolver->scratch);
    }
    if (missing.count)
        index_ids(resolver, &missing);
    bw_map_free(&missing);
}

static bool wants_parent(const BwRecord *record) {
    return record->kind == BW_WORK && record->field[BW_CROSSREF] && !record->field[BW_INHERITED];
}

void bw_resolve_bibtex_parents(BwRecordSet *set, BwDiag *diag) {
    Resolver resolver = {.set = set, .diag = diag};
    bw_resolve_xdata(set, diag);

    const BwIndexes children = bw_find_records(set, wants_parent);
    BwRecord record;
    BW_EACH (child, children) {
        bw_record_unpack_fields(set->records.at[*child].packed, &record);
        ++*bw_map_at(&resolver.heirs, key_hash(&resolver.scratch, record.field[BW_CROSSREF], NULL));
        bw_arena_clear(&resolver.scratch);
    }
    for (size_t i = 0; i < set->records.count && children.count; i++) {
        bw_arena_clear(&resolver.scratch);
        bw_record_unpack_fields(set->records.at[i].packed, &record);
        const uint64_t hash = key_hash(&resolver.scratch, record.field[BW_KEY], NULL);
        if (record.kind != BW_WORK || !record.field[BW_KEY] || !bw_map_get(&resolver.heirs, hash))
            continue;
        index_key(&resolver, hash, i);
        index_key(&resolver,
                  key_hash(&resolver.scratch, record.field[BW_KEY], set->records.at[i].place.file),
                  i);
    }
    index_missing_parents(&resolver, &children);
    BwStr *resolved = bw_alloc(children.count, sizeof *resolved);
    for (size_t i = 0; i < children.count; i++) {
        resolved[i] = resolve(&resolver, children.at[i]);
        bw_arena_clear(&resolver.scratch);
    }
    for (size_t i = 0; i < children.count; i++)
        set->records.at[children.at[i]].packed = resolved[i];
    bw_arena_free(&resolver.scratch);
    bw_map_free(&resolver.by_key);
    bw_map_free(&resolver.heirs);
    bw_map_free(&resolver.twins);
    free(resolved);
    free(children.at);
}

uint32_t bw_parent_record(const BwWeave *weave, const BwRecordSet *set, const BwWork *work) {
    BwRecord merged;
    bw_record_unpack_fields(work->packed, &merged);
    for (size_t i = 0; merged.field[BW_INHERITED] && i < work->member_count; i++) {
        const uint32_t index = weave->members.at[work->first_member + i];
        BwRecord member;
        bw_record_unpack_fields(set->records.at[index].packed, &member);
        if (bw_same(member.field[BW_CROSSREF], merged.field[BW_CROSSREF]))
            return (uint32_t)bw_map_get(&set->parents, index);
    }
    return 0;
}
