// What a record says of each place in its byline.

#include "identity/entities/mention_parts.h"
#include "record/ids.h"

static unsigned weight_of(const BwRecord *record, size_t index) {
    // The further names on a person's record are aliases.
    if (record->kind == BW_AUTHORITY)
        return index ? BW_WEIGHT_GUESSED : BW_WEIGHT_AUTHORITY;
    return bw_starts(record->names.at[index].part[BW_AGENT], BW_DBLP_PEOPLE) ? BW_WEIGHT_DBLP
                                                                             : BW_WEIGHT_PLAIN;
}

const BwEntity *bw_agent_mention(BwArena *arena, const BwCompany *company, size_t index) {
    const BwRecord *record = company->record;
    const BwName *name = &record->names.at[index];
    if (bw_name_is_others(name))
        return NULL;
    if (name->part[BW_LITERAL] && !name->part[BW_ORCID])
        return bw_organization_mention(arena, BW_GROUP, name->part[BW_LITERAL],
                                       name->part[BW_AGENT]);
    BwEntity *mention = bw_mention_new(arena, BW_PERSON, bw_name_display(arena, name, false));
    if (record->kind == BW_AUTHORITY && record->field[BW_DBLP_CLASS]) {
        mention->kind = BW_AMBIGUOUS_NAME;
        bw_mention_add_iri(arena, mention, name->part[BW_AGENT]);
        mention->part[BW_ENTITY_COMPANY] = bw_evidence_pack(arena, company, index);
        return index ? NULL : mention;
    }
    mention->weight = weight_of(record, index);
    mention->part[BW_ENTITY_GIVEN] = name->part[BW_GIVEN];
    mention->part[BW_ENTITY_FAMILY] = bw_name_family(arena, name);
    mention->part[BW_ENTITY_HOMONYM] = name->part[BW_HOMONYM];
    bw_mention_add_iri(arena, mention, name->part[BW_AGENT]);
    bw_mention_add_iri(arena, mention, bw_iri_under(arena, BW_ORCIDS, name->part[BW_ORCID]));
    bw_mention_add_iri(arena, mention, name->part[BW_PROFILE]);
    mention->part[BW_ENTITY_COMPANY] = bw_evidence_pack(arena, company, index);
    return mention;
}
