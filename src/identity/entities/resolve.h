// Which mentions are one entity: by identifier first, and then by name.
#ifndef BW_IDENTITY_ENTITIES_RESOLVE_H
#define BW_IDENTITY_ENTITIES_RESOLVE_H

#include "identity/weave.h"

// Sets `entity_of` and `entities` from `mentions`.
void bw_resolve_mentions(BwWeave *weave, const BwWeaveOptions *options);

enum { BW_CROWD_NAMES = 3 };

// How a mention can meet others: it can affect, or be affected by, only those that are filed under
// a key that it seeks. Zeroed is ready for use, and each call reuses the memory.
typedef struct {
    BwKeys filed;
    BwKeys sought;
    // For a very common name, a key that it is filed under and must seek too, unless those resolved
    // with it have BW_CROWD_NAMES different full names there. Then only coauthors place initials.
    uint64_t crowd;
    uint64_t full_name; // its own there, or 0
    BwEntries found;
    BwBuffer words;
    BwArena scratch;
} BwMentionKeys;

void bw_mention_keys(BwMentionKeys *keys, const BwEntity *mention, BwRules *rules);
void bw_mention_keys_free(BwMentionKeys *keys);

// What the files of this step share. Mentions are numbered from 0 in the order of their hashes.
typedef struct {
    uint64_t own;    // these three hashes are 0 or unique in an entity: an own work's IRI,
    uint64_t dblp;   // dblp's IRI,
    uint64_t single; // and the ORCID, DOI or ROR
    uint16_t homonym;
    bool identified;
} BwClaims;

typedef struct {
    BwWeave *weave;
    const BwWeaveOptions *options;
    size_t count;
    uint32_t *number;    // each one's number in the weave
    const char **packed; // each one's bytes there
    uint32_t *sets;
    BwClaims *claims; // of a set, at its leader
    BwArena scratch;
    BwBarriers barriers;
    BwEntries selected; // by the rules: a selector's index, and a mention
} BwResolver;

void bw_resolver_get(const BwResolver *resolver, uint32_t mention, BwEntity *entity);
// Hash order scatters the mentions over memory, so a loop names the one that it will soon get.
enum { BW_READ_AHEAD = 8 };
static inline void bw_resolver_expect(const BwResolver *resolver, uint64_t mention) {
    __builtin_prefetch(resolver->packed[mention] - sizeof(uint32_t));
    __builtin_prefetch(resolver->packed[mention] + 60);
}
bool bw_resolver_can_join(BwResolver *resolver, uint32_t a, uint32_t b);
bool bw_resolver_join(BwResolver *resolver, uint32_t a, uint32_t b); // if it can

// The folded name by which a mention is compared, with what must agree beside it. May be empty.
const char *bw_mention_name_key(BwArena *arena, const BwEntity *mention);
uint64_t bw_person_block(const BwEntity *mention, BwBuffer *scratch);           // 0 without a name
void bw_resolve_people(BwResolver *resolver, const BwEntry *run, size_t count); // of one block
void bw_resolve_citations(BwResolver *resolver, const BwIndexes *mentions); // cited and own works
void bw_add_person_keys(BwMentionKeys *keys, const BwEntity *mention);
void bw_add_citation_keys(BwMentionKeys *keys, const BwEntity *mention);
// `salt` is 0 unless another entity has that path.
const char *bw_entity_path(BwArena *arena, BwArena *scratch, const BwEntity *entity, uint64_t salt);
// Makes the weave's entities of the resolver's sets.
void bw_describe_entities(BwResolver *resolver);

#endif
