// The sets of mentions that are being joined into entities, and the steps that join them.
#ifndef BW_IDENTITY_ENTITIES_RESOLVER_H
#define BW_IDENTITY_ENTITIES_RESOLVER_H

#include "identity/entities/resolve.h"

// Mentions are numbered from 0 in the order of their hashes.
typedef struct {
    uint64_t own;     // these three hashes are 0 or unique in an entity: an own work's IRI,
    uint64_t dblp;    // dblp's IRI,
    uint64_t single;  // and the ORCID or DOI
    uint64_t ror;     // likewise
    uint64_t profile; // in OpenAlex, which may have several of one person; so it parts only names
    // Of a work that may be cited, or 0. They part only what likeness would join.
    uint32_t volume;
    uint32_t page;
    uint32_t subtitle; // a hash
    uint16_t homonym;
    bool identified;
    bool is_ambiguous; // dblp has it under a disambiguation page
} BwClaims;

BwClaims bw_claims_of(const BwEntity *mention);
uint32_t bw_first_number(const char *text); // 0 if it has none; takes NULL
bool bw_claims_agree(const BwClaims *a, const BwClaims *b);
void bw_claims_add(BwClaims *into, BwClaims from);

// A mention's place in two rings: of its set, and of the rival references of its list.
typedef struct {
    uint32_t next_in_set;
    uint32_t next_in_list;
    uint32_t wording; // a hash
} BwRings;

typedef struct {
    BwWeave *weave;
    const BwWeaveOptions *options;
    size_t count;
    uint32_t *number;    // each one's number in the weave
    const char **packed; // each one's bytes there
    uint32_t *sets;
    BwClaims *claims; // of a set, at its leader
    BwRings *rings;   // NULL unless a reference has rivals
    BwCensus *census;
    BwArena *arena; // for what lasts as long as the weave
    BwArena scratch;
    BwBuffer words;
    BwBarriers barriers;
    BwEntries selected; // by the rules: a selector's index, and a mention
} BwResolver;

// bw_loop for work that needs a resolver. Each slice's `state` is then a copy of it, with an arena,
// a scratch and words of its own. Slices must not touch the same sets.
void bw_resolver_loop(const BwResolver *resolver, BwLoop loop);

void bw_resolver_get(const BwResolver *resolver, uint32_t mention, BwEntity *entity);
// Puts another in the place of a mention that has not been joined yet.
void bw_resolver_amend(BwResolver *resolver, uint32_t mention, const BwEntity *entity);
// How many works have the mention; 1 for a kind that is not counted.
static inline uint32_t bw_resolver_uses(const BwResolver *resolver, uint32_t mention,
                                        const BwEntity *entity) {
    return bw_counts_uses(entity) ? resolver->weave->uses.at[resolver->number[mention] - 1] : 1;
}
// Hash order scatters the mentions over memory, so a loop names the one that it will soon get.
enum { BW_READ_AHEAD = 8 };
static inline void bw_resolver_expect(const BwResolver *resolver, uint64_t mention) {
    __builtin_prefetch(resolver->packed[mention] - sizeof(uint32_t));
    __builtin_prefetch(resolver->packed[mention] + 60);
    __builtin_prefetch(resolver->packed[mention] + 124);
}
bool bw_resolver_can_join(BwResolver *resolver, uint32_t a, uint32_t b);
bool bw_resolver_join(BwResolver *resolver, uint32_t a, uint32_t b); // if it can
// Likeness also leaves apart two entries of one reference list, and works whose volumes and pages
// both differ.
bool bw_resolver_can_join_alike(BwResolver *resolver, uint32_t a, uint32_t b);
bool bw_resolver_join_alike(BwResolver *resolver, uint32_t a, uint32_t b); // if it can
// Takes the mentions that have a BW_ENTITY_LIST, before any is joined.
void bw_resolver_part_lists(BwResolver *resolver, const BwIndexes *references);
void bw_resolver_note(BwResolver *resolver, uint32_t a, uint32_t b,
                      const char *why); // for `explain`
void bw_resolver_force_join(BwResolver *resolver, uint32_t a, uint32_t b);

// The folded name by which a mention is compared, with what must agree beside it. May be empty.
const char *bw_mention_name_key(BwArena *arena, const BwEntity *mention);
// Each entry is a key and a mention. These free them.
void bw_resolve_by_ids(BwResolver *resolver, BwEntries *keys);
void bw_resolve_by_names(BwResolver *resolver, BwEntries *keys);

typedef struct {
    uint64_t block; // only those of one block are compared
    uint64_t form;  // a hash of the facts; those with one form are joined unasked
    uint32_t mention;
    const void *facts;
} BwContender;
typedef BW_VEC(BwContender) BwContenders;
// Joins two that fit, unless either fits two that do not fit each other. Frees `contenders`.
void bw_join_unrivalled(BwResolver *resolver, BwContenders *contenders,
                        bool (*fit)(const void *facts, const void *other_facts));
// Amends those of these venues and organizations whose identifier and name do not go together.
void bw_settle_doubtful_ids(BwResolver *resolver, const BwIndexes *mentions);

void bw_resolve_people(BwResolver *resolver, BwEntries *members); // a block's key, and a mention
void bw_resolve_citations(BwResolver *resolver, const BwIndexes *mentions); // cited and own works
void bw_add_person_keys(BwMentionKeys *keys, const BwEntity *mention, BwCensus *census);
void bw_add_citation_keys(BwMentionKeys *keys, const BwEntity *mention);
// `salt` is 0 unless another entity has that path.
const char *bw_entity_path(BwArena *arena, BwArena *scratch, const BwEntity *entity, uint64_t salt);
const char *bw_public_iri(BwArena *arena, const BwEntity *entity); // NULL if one must be minted
void bw_name_entity(BwResolver *resolver, BwEntity *entity, uint64_t salt); // sets its path and IRI
// Of entities that would share a path, one without a public IRI keeps it; the others' paths take in
// what sets them apart. `paths` has a path's hash and an entity in each entry.
void bw_settle_paths(BwResolver *resolver, const BwEntries *members_of, BwEntries *paths);
// Gives `entity` the name that most works give these mentions.
void bw_take_usual_name(BwResolver *resolver, const BwEntry *members, size_t count,
                        BwEntity *entity);
// Whether the first has the fuller name, or else the one that sorts first.
bool bw_has_fuller_name(const BwEntity *mention, const BwEntity *other);
// Makes the weave's entities of the resolver's sets.
void bw_describe_entities(BwResolver *resolver);

#endif
