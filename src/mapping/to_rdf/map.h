// Records and entities to statements in the dblp and schema.org vocabularies.
#ifndef BW_MAPPING_TO_RDF_MAP_H
#define BW_MAPPING_TO_RDF_MAP_H

#include "mapping/fields.h"
#include "rdf/world.h"
#include "record/entity.h"

typedef enum { BW_VOCAB_BOTH, BW_VOCAB_DBLP, BW_VOCAB_SCHEMA } BwVocabulary;
extern const char *const BW_VOCABULARY_NAMES[BW_VOCAB_SCHEMA + 1];

typedef struct {
    BwSink sink;
    BwVocabulary vocabulary;
    const char *base; // NULL is the default
    // Statements that several works imply, such as a volume's editors, are remembered here and
    // made once. Without it, each work makes its own.
    BwMap *shared;
    // If set, those statements are made for each work, except a volume's editor: this says whether
    // to make the one that `key` stands for. It is for a sink that counts repeats.
    bool (*wants_editor)(void *context, uint64_t key);
    // Called after the statements of a work or entity, to add more about its node. May be NULL.
    void (*more)(void *context, const raptor_term *subject);
    void *context; // of those two
    BwNodes nodes; // set its world
    BwMap seen;
    bool is_sharing;
    bool is_at_editor; // of a volume, whose statements all hang on `wants_editor`
} BwMapper;

void bw_map_record(BwMapper *mapper, const BwRecord *record); // its IRI and links must be set
void bw_map_entity(BwMapper *mapper, const BwEntity *entity);
void bw_mapper_free(BwMapper *mapper);

// The label of the signature for one of a record's names.
const char *bw_signature_label(BwArena *arena, const BwRecord *record, const BwName *name);

// What the files of this folder share.
const raptor_term *bw_mapper_iri(BwMapper *mapper, const char *iri); // NULL stays NULL
const raptor_term *bw_mapper_blank(BwMapper *mapper, char letter, uint64_t hash);
const raptor_term *bw_mapper_value(BwMapper *mapper, const char *text, BwValueForm form);
const raptor_term *bw_mapper_number(BwMapper *mapper, size_t number);
// These pass over a NULL, and over a term that the chosen vocabulary leaves out.
void bw_mapper_add(BwMapper *mapper, const raptor_term *subject, BwTermId predicate,
                   const raptor_term *object);
void bw_mapper_add_once(BwMapper *mapper, const raptor_term *subject, BwTermId predicate,
                        const raptor_term *object); // in this record
void bw_mapper_add_text(BwMapper *mapper, const raptor_term *subject, BwTermId predicate,
                        const char *text);
void bw_mapper_add_type(BwMapper *mapper, const raptor_term *subject, BwTermId type);
bool bw_mapper_nest(BwMapper *mapper, const raptor_term *subject, BwTermId predicate,
                    const raptor_term *blank);
void bw_mapper_finish_subject(BwMapper *mapper, const raptor_term *subject);
bool bw_mapper_wants_editor(BwMapper *mapper, uint64_t key);
uint64_t bw_statement_hash(const raptor_term *subject, BwTermId predicate,
                           const raptor_term *object);

void bw_map_byline(BwMapper *mapper, const BwRecord *record, const raptor_term *work);
void bw_map_shared_byline(BwMapper *mapper, const BwRecord *record);
void bw_map_venue(BwMapper *mapper, const BwRecord *record, const raptor_term *work);
void bw_map_shared_venue(BwMapper *mapper, const BwRecord *record);

#endif
