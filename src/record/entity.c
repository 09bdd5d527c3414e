#include "record/entity.h"

#include "base/pack.h"

void bw_entity_pack(BwBuffer *out, const BwEntity *entity) {
    bw_pack_number(out, entity->kind);
    bw_pack_number(out, entity->weight);
    bw_pack_texts(out, entity->part, BW_ENTITY_PART_COUNT);
}

void bw_entity_unpack(BwStr packed, BwEntity *entity) {
    entity->kind = (BwEntityKind)(bw_unpack_number(&packed) % BW_ENTITY_KIND_COUNT);
    entity->weight = (unsigned)bw_unpack_number(&packed);
    bw_unpack_texts(&packed, entity->part, BW_ENTITY_PART_COUNT);
}
