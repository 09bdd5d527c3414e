// Statements to records: the reverse of the mapping, and also dblp's own RDF in all its
// generations and other sites' schema.org.
#ifndef BW_MAPPING_FROM_RDF_LIFT_H
#define BW_MAPPING_FROM_RDF_LIFT_H

#include "mapping/fields.h"
#include "mapping/from_rdf/triples.h"

// Indexes the triples, makes a record of each work, dblp person and preamble, and marks what those
// hold as used.
void bw_lift(BwTriples *triples, const char *file, BwRecordSink sink);

// What the files of this step share.
typedef struct {
    BwTriples *triples;
    BwArena arena;
    uint8_t *is_work; // by node
    BwRecord record;
    BwNode node;
    bool has_dblp_view; // then its venue's nodes add nothing to what the work itself says
} BwLifter;

#define BW_EACH_VALUE(triple, lifter, node, wanted)                                                \
    BW_EACH (triple, bw_triples_about((lifter)->triples, node))                                    \
        if ((triple)->predicate == (wanted))

BwNode bw_lift_peek(const BwLifter *lifter, BwNode node, BwTermId predicate); // any object
bool bw_lift_has(const BwLifter *lifter, BwNode node, BwTermId predicate, BwNode object);
// A literal's text, an IRI, or the name of a described node.
const char *bw_lift_text(BwLifter *lifter, BwNode node);
// One value, chosen by content. The others lose the conflict, except those in another language.
const char *bw_lift_take(BwLifter *lifter, BwNode node, BwTermId predicate);
void bw_lift_use(const BwLifter *lifter, BwNode node, BwTermId predicate,
                 BwNode object); // 0 is any
// Marks what the mapping says of a person, organization, venue or cited work.
void bw_lift_use_entity(const BwLifter *lifter, BwNode node);
BwOrganization bw_lift_organization(BwLifter *lifter, BwNode node);

void bw_lift_byline(BwLifter *lifter);
void bw_lift_authority(BwLifter *lifter);
void bw_lift_venue(BwLifter *lifter);
void bw_lift_references(BwLifter *lifter);

#endif
