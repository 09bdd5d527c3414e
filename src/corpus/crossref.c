// BibTeX's crossref: a parent is looked for in the child's own file, and then in all of them.
#include "corpus/corpus.h"

#include "base/limits.h"

typedef struct {
    BwCorpus *corpus;
    BwDiag *diag;
    BwMap by_key; // to a record's index + 1
    uint8_t *visited;
    BwArena scratch;
} Resolver;

static uint64_t key_hash(BwArena *arena, const char *key, const char *file) {
    return bw_hash_text(bw_arena_lower(arena, bw_str(key)), file ? bw_hash_text(file, 0) : 0);
}

static void index_key(Resolver *resolver, uint64_t hash, size_t index) {
    const BwSourceRecord *records = resolver->corpus->records.at;
    uint64_t *held = bw_map_at(&resolver->by_key, hash);
    if (!*held || bw_str_compare(records[index].packed, records[*held - 1].packed) < 0)
        *held = index + 1;
}

static void resolve(Resolver *resolver, size_t index, unsigned depth) {
    BwSourceRecord *source = &resolver->corpus->records.at[index];
    BwArena *arena = &resolver->scratch;
    BwRecord child;
    bw_record_unpack_fields(source->packed, &child);
    const char *key = child.field[BW_CROSSREF];
    if (!key || child.field[BW_INHERITED] || resolver->visited[index]++)
        return;
    uint64_t found = bw_map_get(&resolver->by_key, key_hash(arena, key, source->place.file));
    if (!found)
        found = bw_map_get(&resolver->by_key, key_hash(arena, key, NULL));
    if (!found || found - 1 == index || depth > BW_MAX_CROSSREF_DEPTH) {
        bw_report(resolver->diag, BW_WARNING, source->place, "crossref",
                  "nothing is inherited from the crossref '%.80s': %s", key,
                  !found               ? "no input has that key"
                  : found - 1 == index ? "it is this entry"
                                       : "the chain of crossrefs is longer than the limit of 16");
        return;
    }
    resolve(resolver, found - 1, depth + 1);
    BwRecord parent;
    bw_record_unpack(arena, source->packed, &child);
    bw_record_unpack(arena, resolver->corpus->records.at[found - 1].packed, &parent);
    bw_record_inherit(arena, &child, &parent);
    source->packed = bw_record_pack_into(&resolver->corpus->arena, &child);
}

void bw_corpus_resolve_crossrefs(BwCorpus *corpus, BwDiag *diag) {
    Resolver resolver = {.corpus = corpus, .diag = diag};
    BwMap wanted = {0};
    BwIndexes children = {0};
    BwRecord record;
    for (uint32_t i = 0; i < corpus->records.count; i++) {
        bw_record_unpack_fields(corpus->records.at[i].packed, &record);
        if (!record.field[BW_CROSSREF] || record.field[BW_INHERITED])
            continue;
        BW_PUSH(children, i);
        bw_map_first_visit(&wanted, key_hash(&resolver.scratch, record.field[BW_CROSSREF], NULL));
    }
    for (size_t i = 0; i < corpus->records.count && children.count; i++) {
        bw_arena_clear(&resolver.scratch);
        bw_record_unpack_fields(corpus->records.at[i].packed, &record);
        const uint64_t hash = key_hash(&resolver.scratch, record.field[BW_KEY], NULL);
        if (!record.field[BW_KEY] || !bw_map_get(&wanted, hash))
            continue;
        index_key(&resolver, hash, i);
        index_key(
            &resolver,
            key_hash(&resolver.scratch, record.field[BW_KEY], corpus->records.at[i].place.file), i);
    }
    resolver.visited = bw_alloc(corpus->records.count, 1);
    BW_EACH (child, children) {
        resolve(&resolver, *child, 0);
        bw_arena_clear(&resolver.scratch);
    }
    bw_arena_free(&resolver.scratch);
    bw_map_free(&resolver.by_key);
    bw_map_free(&wanted);
    free(resolver.visited);
    free(children.at);
}
