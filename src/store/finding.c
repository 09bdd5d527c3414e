#include "store/finding.h"

#include "base/minted.h"
#include "identity/common/mint.h"
#include "identity/works/naming.h"

typedef struct {
    BwChange *change;
    BwPairTable table;
    uint32_t item;
    BwArena *scratch;
    uint64_t known[2]; // the hashes by which another table leads to the item
    const char *first; // of its words, which often comes again
} Filer;

static void file_word(Filer *filer, const char *word) {
    if (!word || bw_same(word, filer->first))
        return;
    filer->first = bw_either(filer->first, word);
    const uint64_t hash = bw_selector_hash(filer->scratch, word);
    if (hash != filer->known[0] && hash != filer->known[1])
        bw_change_put(filer->change, (BwTable)filer->table,
                      bw_pair(bw_short_key(hash), filer->item));
}

static void file_record_word(void *filer, BwNaming naming, const char *word) {
    (void)naming;
    file_word(filer, word);
}

void bw_file_work_words(BwChange *change, uint32_t number, const BwStoredWork *work,
                        BwArena *scratch) {
    Filer filer = {
        change, BW_WORKS_BY_WORD, number, scratch,
        .known = {bw_hash_text(work->work.iri, 0), bw_wanted_path_hash(work->work.path)}};
    BwRecord record;
    bw_record_unpack(scratch, work->work.packed, &record);
    bw_visit_record_words(scratch, &record, NULL, file_record_word, &filer);
    BW_EACH (link, record.list[BW_SAME_AS])
        file_word(&filer, *link);
    BW_EACH (member, work->members) {
        const BwStr packed = bw_change_item(change, BW_STORED_RECORDS, *member);
        if (bw_str_equal(packed, work->work.packed))
            continue;
        bw_record_unpack(scratch, packed, &record);
        bw_visit_record_words(scratch, &record, bw_work_path(scratch, scratch, &record),
                              file_record_word, &filer);
    }
}

static void file_identifiers(Filer *filer, const char *identifiers) {
    BwStr rest = bw_str(identifiers);
    for (BwStr id; bw_str_split(&rest, " ", &id);)
        file_word(filer, bw_arena_str(filer->scratch, id));
}

void bw_file_entity_words(BwChange *change, uint32_t number, const BwEntity *entity,
                          uint64_t wanted_path, BwArena *scratch) {
    if (bw_entity_is_own(entity))
        return;
    Filer filer = {change, BW_ENTITIES_BY_WORD, number, scratch, .known = {wanted_path}};
    const char *iri = entity->part[BW_ENTITY_IRI];
    // A minted IRI is the same word as its path.
    file_word(&filer, bw_starts(iri, BW_DEFAULT_BASE) ? NULL : iri);
    file_word(&filer, entity->part[BW_ENTITY_PATH]);
    file_word(&filer, entity->part[BW_ENTITY_NAME]);
    file_identifiers(&filer, entity->part[BW_ENTITY_IDS]);
}

void bw_file_member_words(BwChange *change, uint32_t mention, uint32_t number,
                          const BwEntity *entity, BwArena *scratch) {
    BwEntity member;
    bw_entity_unpack(bw_change_item(change, BW_STORED_MENTIONS, mention), &member);
    if (bw_entity_is_own(entity) && !bw_entity_is_own(&member))
        bw_change_put(change, BW_MENTIONS_OF_OWN, bw_pair(number, mention));
    if (bw_entity_class(&member) == BW_CLASS_WORK)
        return;
    Filer filer = {change, BW_ENTITIES_BY_WORD, number, .scratch = scratch};
    if (!bw_same(member.part[BW_ENTITY_NAME], entity->part[BW_ENTITY_NAME]))
        file_word(&filer, member.part[BW_ENTITY_NAME]);
    if (!bw_same(member.part[BW_ENTITY_IDS], entity->part[BW_ENTITY_IDS]))
        file_identifiers(&filer, member.part[BW_ENTITY_IDS]);
}
