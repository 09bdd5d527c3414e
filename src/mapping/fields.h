// The fields and lists that map to one predicate each, in both directions.
#ifndef BW_MAPPING_FIELDS_H
#define BW_MAPPING_FIELDS_H

#include "rdf/vocab.h"
#include "record/record.h"

typedef enum { BW_AS_TEXT, BW_AS_DATE, BW_AS_INTEGER, BW_AS_LINK } BwValueForm;

typedef enum {
    BW_ALWAYS,
    BW_IF_JOURNAL, // it is an article
    BW_IF_NOT_JOURNAL,
    BW_IF_IN_SERIES,
    BW_IF_BOOK,
    BW_IF_NOT_BOOK,
    BW_IF_THESIS,
    BW_READ_ONLY,
} BwRowCondition;

typedef struct {
    unsigned slot; // a BwField or a BwList
    BwTermId predicate;
    BwValueForm form;
    BwRowCondition condition;
} BwMappingRow;

// Of the rows for one field, the first that has a value is the one that is read.
extern const BwMappingRow BW_FIELD_ROWS[];
extern const size_t BW_FIELD_ROW_COUNT;
extern const BwMappingRow BW_LIST_ROWS[];
extern const size_t BW_LIST_ROW_COUNT;
extern const BwMappingRow BW_EVENT_ROWS[]; // on the schema:Event
extern const size_t BW_EVENT_ROW_COUNT;
extern const BwTermId BW_NAME_PREDICATES[BW_NAME_PART_COUNT];     // on a signature
extern const BwTermId BW_REFERENCE_PREDICATES[BW_REF_PART_COUNT]; // on a cited work

#endif
