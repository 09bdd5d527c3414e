// Where a work appeared: issue, volume and journal, or book, series and event.
#include "mapping/to_rdf/map.h"

// The chain of nodes from a work to its journal. Those that it lacks are NULL.
typedef struct {
    const raptor_term *issue;
    const raptor_term *volume;
    const raptor_term *journal;
} Chain;

static Chain chain_of(BwMapper *mapper, const BwRecord *record) {
    const char *journal = record->venue_link[BW_LINK_STREAM];
    Chain chain = {.journal = bw_mapper_iri(mapper, journal)};
    if (!journal || bw_record_shape(record) != BW_IN_JOURNAL)
        return chain;
    const char *volume = bw_plain(&mapper->nodes.arena, record->field[BW_VOLUME]);
    const char *issue = bw_plain(&mapper->nodes.arena, record->field[BW_NUMBER]);
    const uint64_t hash = bw_hash_text(volume, bw_hash_text(journal, 0));
    if (volume)
        chain.volume = bw_mapper_blank(mapper, 'v', hash);
    if (issue)
        chain.issue = bw_mapper_blank(mapper, 'n', bw_hash_text(issue, hash));
    return chain;
}

static const raptor_term *event_of(BwMapper *mapper, const BwRecord *record) {
    uint64_t hash = 0;
    for (size_t i = 0; i < BW_EVENT_ROW_COUNT; i++) {
        if (record->field[BW_EVENT_ROWS[i].slot])
            hash = bw_hash_text(record->field[BW_EVENT_ROWS[i].slot], hash + i);
    }
    return hash && mapper->vocabulary != BW_VOCAB_DBLP ? bw_mapper_blank(mapper, 'e', hash) : NULL;
}

void bw_map_venue(BwMapper *mapper, const BwRecord *record, const raptor_term *work) {
    const char *const *field = record->field;
    const BwShape shape = bw_record_shape(record);
    const raptor_term *name = bw_mapper_value(
        mapper, bw_either(field[BW_VENUE], bw_either(field[BW_CONTAINER], field[BW_SERIES])),
        BW_AS_TEXT);
    const raptor_term *book = bw_mapper_iri(mapper, record->venue_link[BW_LINK_VOLUME]);
    const Chain chain = chain_of(mapper, record);
    bw_mapper_add(mapper, work, BW_dblp_publishedIn, name);
    if (shape == BW_IN_BOOK && field[BW_CONTAINER])
        bw_mapper_add(mapper, work, BW_dblp_publishedInBook, name);
    if (field[BW_VENUE] || shape == BW_STANDS_ALONE || shape == BW_IS_BOOK)
        bw_mapper_add_text(mapper, work, BW_bw_containerTitle, field[BW_CONTAINER]);
    bw_mapper_add(mapper, work, BW_dblp_publishedInStream, chain.journal);
    bw_mapper_add(mapper, work, BW_dblp_publishedAsPartOf, book);
    const raptor_term *const wholes[] = {book, chain.issue, chain.volume, chain.journal};
    size_t nearest = 0;
    while (!wholes[nearest] && nearest + 1 < BW_COUNT(wholes))
        nearest++;
    bw_mapper_add(mapper, work, BW_schema_isPartOf, wholes[nearest]);
    if (!book && !bw_same(record->venue_link[BW_LINK_SERIES], record->venue_link[BW_LINK_STREAM]))
        bw_mapper_add(mapper, work, BW_schema_isPartOf,
                      bw_mapper_iri(mapper, record->venue_link[BW_LINK_SERIES]));
    bw_mapper_add(mapper, work, BW_schema_recordedAt, event_of(mapper, record));
}

void bw_map_shared_venue(BwMapper *mapper, const BwRecord *record) {
    const Chain chain = chain_of(mapper, record);
    const raptor_term *event = event_of(mapper, record);
    const raptor_term *book =
        record->volume_is_own ? NULL : bw_mapper_iri(mapper, record->venue_link[BW_LINK_VOLUME]);
    bw_mapper_add(mapper, book, BW_schema_isPartOf, chain.journal);
    bw_mapper_add(mapper, book, BW_schema_isPartOf,
                  bw_mapper_iri(mapper, record->venue_link[BW_LINK_SERIES]));
    bw_mapper_add(mapper, book, BW_schema_recordedAt, event);
    bw_mapper_add_type(mapper, event, BW_schema_Event);
    for (size_t i = 0; event && i < BW_EVENT_ROW_COUNT; i++)
        bw_mapper_add(
            mapper, event, BW_EVENT_ROWS[i].predicate,
            bw_mapper_value(mapper, record->field[BW_EVENT_ROWS[i].slot], BW_EVENT_ROWS[i].form));
    bw_mapper_add_type(mapper, chain.issue, BW_schema_PublicationIssue);
    bw_mapper_add_text(mapper, chain.issue, BW_schema_issueNumber, record->field[BW_NUMBER]);
    bw_mapper_add(mapper, chain.issue, BW_schema_isPartOf,
                  chain.volume ? chain.volume : chain.journal);
    bw_mapper_add_type(mapper, chain.volume, BW_schema_PublicationVolume);
    bw_mapper_add_text(mapper, chain.volume, BW_schema_volumeNumber, record->field[BW_VOLUME]);
    bw_mapper_add(mapper, chain.volume, BW_schema_isPartOf, chain.journal);
}
