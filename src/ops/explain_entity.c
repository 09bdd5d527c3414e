// Where a person, a venue or an organization is named.
#include "ops/explain_parts.h"

static void explain_entity(BwAudit *audit, const BwEntity *entity) {
    const BwWeave *weave = &audit->woven->weave;
    bw_put_format(audit->out, "%s\n  name: %s\n  identifiers: %s\n  named in:\n",
                  bw_audit_iri(audit, entity->part[BW_ENTITY_IRI]),
                  bw_either(entity->part[BW_ENTITY_NAME], "none"),
                  bw_either(entity->part[BW_ENTITY_IDS], "none"));
    BW_EACH (work, weave->works) {
        const size_t end = work == &BW_LAST(weave->works) ? weave->links.count : work[1].first_link;
        for (size_t link = work->first_link; link < end; link++) {
            const uint32_t number = weave->links.at[link];
            if (!number || &weave->entities.at[weave->entity_of.at[number - 1]] != entity)
                continue;
            BwEntity mention;
            bw_entity_unpack(bw_interner_get(&weave->mentions, number), &mention);
            bw_put_format(audit->out, "    %s  as %s  %s\n",
                          bw_audit_place(audit, weave->members.at[work->first_member]),
                          bw_either(mention.part[BW_ENTITY_NAME],
                                    bw_either(mention.part[BW_ENTITY_TEXT], "an identifier")),
                          bw_either(mention.part[BW_ENTITY_DBLP],
                                    bw_either(mention.part[BW_ENTITY_IDS], "")));
        }
    }
}

static bool answers_to(BwArena *arena, const BwEntity *entity, uint64_t wanted) {
    BwTexts names = {0};
    BW_APPEND(arena, names, entity->part[BW_ENTITY_IRI]);
    BW_APPEND(arena, names, entity->part[BW_ENTITY_NAME]);
    BwStr ids = bw_str(entity->part[BW_ENTITY_IDS]);
    for (BwStr id; bw_str_split(&ids, " ", &id);)
        BW_APPEND(arena, names, bw_arena_str(arena, id));
    BW_EACH (name, names) {
        if (*name && bw_selector_hash(arena, *name) == wanted)
            return true;
    }
    return false;
}

bool bw_explain_entities(BwAudit *audit, const char *about) {
    const uint64_t wanted = bw_selector_hash(&audit->arena, about);
    const size_t start = audit->out->size;
    BW_EACH (entity, audit->woven->weave.entities) {
        if (!bw_entity_is_own(entity) && answers_to(&audit->arena, entity, wanted))
            explain_entity(audit, entity);
        bw_arena_clear(&audit->arena);
    }
    return audit->out->size > start;
}
