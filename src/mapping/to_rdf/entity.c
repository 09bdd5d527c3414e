#include "mapping/to_rdf/map.h"

#include "base/minted.h"
#include "record/ids.h"

static const BwTermId TYPES[BW_ENTITY_KIND_COUNT][3] = {
    [BW_PERSON] = {BW_dblp_Person, BW_dblp_Creator, BW_schema_Person},
    [BW_ORGANIZATION] = {BW_schema_Organization},
    [BW_GROUP] = {BW_dblp_Group, BW_dblp_Creator, BW_schema_Organization},
    [BW_JOURNAL] = {BW_dblp_Journal, BW_dblp_Stream, BW_schema_Periodical},
    [BW_CONFERENCE] = {BW_dblp_Conference, BW_dblp_Stream, BW_schema_CreativeWorkSeries},
    [BW_BOOK_SERIES] = {BW_dblp_Series, BW_dblp_Stream, BW_schema_BookSeries},
    [BW_BOOK] = {BW_schema_Book},
    [BW_CITED] = {BW_schema_CreativeWork},
    [BW_AMBIGUOUS_NAME] = {BW_dblp_AmbiguousCreator, BW_dblp_Creator},
};

static void add_identifiers(BwMapper *mapper, const BwEntity *entity, const raptor_term *node) {
    BwStr ids = bw_str(entity->part[BW_ENTITY_IDS]);
    for (BwStr word; bw_str_split(&ids, " ", &word);) {
        const char *id = bw_arena_str(&mapper->nodes.arena, word);
        if (bw_starts(id, BW_ORCIDS))
            bw_mapper_add(mapper, node, BW_dblp_orcid, bw_mapper_iri(mapper, id));
        if (bw_starts(id, "urn:issn:"))
            bw_mapper_add_text(mapper, node, BW_dblp_issn, strrchr(id, ':') + 1);
        if (bw_starts(id, "urn:is"))
            bw_mapper_add_text(mapper, node,
                               bw_starts(id, "urn:issn:") ? BW_schema_issn : BW_schema_isbn,
                               strrchr(id, ':') + 1);
        else if (!bw_same(id, entity->part[BW_ENTITY_IRI]))
            bw_mapper_add(mapper, node, BW_schema_sameAs, bw_mapper_iri(mapper, id));
    }
    BwStr nodes = bw_str(entity->part[BW_ENTITY_NODES]);
    for (BwStr word; bw_str_split(&nodes, " ", &word);) {
        if (!bw_str_starts(word, "_:") && !bw_minted_path(word) &&
            !bw_str_is(word, entity->part[BW_ENTITY_IRI]))
            bw_mapper_add(mapper, node, BW_schema_sameAs,
                          bw_mapper_iri(mapper, bw_arena_str(&mapper->nodes.arena, word)));
    }
}

void bw_map_entity(BwMapper *mapper, const BwEntity *entity) {
    static const struct {
        BwEntityPart part;
        BwTermId predicate;
    } PARTS[] = {{BW_ENTITY_NAME, BW_schema_name},
                 {BW_ENTITY_GIVEN, BW_schema_givenName},
                 {BW_ENTITY_FAMILY, BW_schema_familyName},
                 {BW_ENTITY_SHORT_NAME, BW_schema_alternateName},
                 {BW_ENTITY_AUTHOR, BW_bw_firstAuthor},
                 {BW_ENTITY_CONTAINER, BW_bw_containerTitle},
                 {BW_ENTITY_VOLUME, BW_bw_volume},
                 {BW_ENTITY_NUMBER, BW_bw_number},
                 {BW_ENTITY_PAGE, BW_bw_page},
                 {BW_ENTITY_TEXT, BW_bw_referenceText},
                 {BW_ENTITY_KEY, BW_bw_referenceKey}};
    const bool is_only_schema = entity->kind == BW_ORGANIZATION || entity->kind == BW_CITED;
    if (bw_entity_is_own(entity) || (is_only_schema && mapper->vocabulary == BW_VOCAB_DBLP))
        return;
    const char *const *part = entity->part;
    const raptor_term *node = bw_mapper_iri(mapper, part[BW_ENTITY_IRI]);
    for (size_t i = 0; i < BW_COUNT(TYPES[0]); i++)
        bw_mapper_add_type(mapper, node, TYPES[entity->kind][i]);
    const raptor_term *name = bw_mapper_value(mapper, part[BW_ENTITY_NAME], BW_AS_TEXT);
    const bool is_creator = bw_entity_class(entity) == BW_CLASS_PERSON || entity->kind == BW_GROUP;
    if (!is_only_schema && entity->kind != BW_AMBIGUOUS_NAME)
        bw_mapper_add(
            mapper, node, BW_rdfs_label,
            name && part[BW_ENTITY_HOMONYM]
                ? bw_mapper_value(mapper,
                                  bw_arena_format(&mapper->nodes.arena, "%s %s",
                                                  part[BW_ENTITY_NAME], part[BW_ENTITY_HOMONYM]),
                                  BW_AS_TEXT)
                : name);
    if (!is_only_schema && entity->kind != BW_BOOK) {
        bw_mapper_add(mapper, node,
                      is_creator ? BW_dblp_primaryCreatorName : BW_dblp_primaryStreamTitle, name);
        bw_mapper_add(mapper, node, is_creator ? BW_dblp_creatorName : BW_dblp_streamTitle, name);
    }
    for (size_t i = 0; i < BW_COUNT(PARTS); i++)
        bw_mapper_add_text(mapper, node, PARTS[i].predicate, part[PARTS[i].part]);
    bw_mapper_add(mapper, node, BW_schema_datePublished,
                  bw_mapper_value(mapper, part[BW_ENTITY_YEAR], BW_AS_DATE));
    add_identifiers(mapper, entity, node);
    bw_mapper_finish_subject(mapper, node);
    bw_nodes_clear(&mapper->nodes);
}
