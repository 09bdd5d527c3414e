// The things that records name: people, organizations, venues and cited works. One type serves
// both for a single mention and for the entity that identity makes of several.
// Stores hold the numbers of the enums here: add new members at the end.
#ifndef BW_RECORD_ENTITY_H
#define BW_RECORD_ENTITY_H

#include "base/str.h"

typedef enum {
    BW_PERSON,
    BW_ORGANIZATION,
    BW_GROUP, // an organization in a byline
    BW_JOURNAL,
    BW_CONFERENCE,
    BW_BOOK_SERIES,
    BW_BOOK, // a container
    BW_CITED,
    BW_OWN_WORK, // a work of the corpus, which books and citations may turn out to be
    BW_OWN_BOOK,
    BW_AMBIGUOUS_NAME, // a disambiguation page of dblp, which holds the papers of unrelated people
    BW_ENTITY_KIND_COUNT
} BwEntityKind;

typedef enum {
    BW_ENTITY_IRI,   // of an entity, or of a mention of an own work
    BW_ENTITY_PATH,  // of its page: person/SLUG
    BW_ENTITY_DBLP,  // an IRI
    BW_ENTITY_IDS,   // other identifiers, as IRIs parted by spaces
    BW_ENTITY_NODES, // the sources' own nodes for it, likewise
    BW_ENTITY_NAME,
    BW_ENTITY_GIVEN,
    BW_ENTITY_FAMILY,
    BW_ENTITY_HOMONYM,
    BW_ENTITY_YEAR,
    BW_ENTITY_AUTHOR,
    BW_ENTITY_CONTAINER,
    BW_ENTITY_VOLUME,
    BW_ENTITY_NUMBER,
    BW_ENTITY_PAGE,
    BW_ENTITY_TEXT,
    BW_ENTITY_KEY,
    BW_ENTITY_SHORT_NAME,
    BW_ENTITY_COMPANY,     // of a person's mention: see identity/entities/evidence.h
    BW_ENTITY_PROCEEDINGS, // of a conference's or its volume's mention: the volume's title
    BW_ENTITY_LIST, // of a reference with rivals in its list: a hash of the list, and one of itself
    BW_ENTITY_RULED, // of a person's mention: the rules' words that name it by its paper, as
                     // indexes
    BW_ENTITY_PART_COUNT
} BwEntityPart;

typedef struct {
    BwEntityKind kind;
    unsigned weight; // how much its name counts against other mentions' names
    const char *part[BW_ENTITY_PART_COUNT];
} BwEntity;

// Mentions of different classes never meet. The numbers seed hashes, so they stay as they are.
typedef enum {
    BW_CLASS_PERSON = 1,
    BW_CLASS_ORGANIZATION,
    BW_CLASS_PERIODICAL,
    BW_CLASS_WORK
} BwEntityClass;

static inline BwEntityClass bw_entity_class(const BwEntity *entity) {
    switch (entity->kind) {
    case BW_PERSON:
    case BW_AMBIGUOUS_NAME:
        return BW_CLASS_PERSON;
    case BW_ORGANIZATION:
    case BW_GROUP:
        return BW_CLASS_ORGANIZATION;
    case BW_JOURNAL:
    case BW_CONFERENCE:
    case BW_BOOK_SERIES:
        return BW_CLASS_PERIODICAL;
    default:
        return BW_CLASS_WORK;
    }
}
// A work that is cited, or one that may be.
static inline bool bw_entity_is_citable(const BwEntity *entity) {
    return bw_entity_class(entity) == BW_CLASS_WORK && entity->kind != BW_BOOK;
}
// Whether it matters how many works have a mention. One of a person stands for one work anyway.
static inline bool bw_counts_uses(const BwEntity *mention) {
    return mention->kind != BW_PERSON && !bw_entity_is_citable(mention);
}
static inline bool bw_entity_is_own(const BwEntity *entity) {
    return entity->kind == BW_OWN_WORK || entity->kind == BW_OWN_BOOK;
}
static inline uint16_t bw_homonym_number(const BwEntity *entity) { // 0 if it has none
    const char *digits = entity->part[BW_ENTITY_HOMONYM];
    return digits ? (uint16_t)(strtoul(digits, NULL, 10) + 1) : 0;
}
void bw_entity_pack(BwBuffer *out, const BwEntity *entity);
void bw_entity_unpack(BwStr packed, BwEntity *entity); // borrows `packed`

#endif
