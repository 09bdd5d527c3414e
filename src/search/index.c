// A record has the postings of one stem in one block of ids. New literals have the highest ids, so
// a change rewrites only records of the last block. docs/store-format.md has the format.
#include "search/index.h"

#include "base/loop.h"
#include "base/pack.h"
#include "search/fields.h"

#include <pthread.h>

enum { BLOCK_BITS = 18, EDITION_KEY = 0 };

typedef struct {
    BwWordRecords old;
    BwWordWriter *write;
    BwGraph *graph;
    BwKeys objects;
    size_t most_bytes;
    uint32_t block;
    BwMap number_of; // a stem to the index + 1 of its list
    BW_VEC(struct List {
        uint64_t stem;
        size_t last; // the index + 1 of its last posting
        size_t count;
    })
    lists;
    BwEntries postings; // each after the index of its list
    BwKeys merged;
    BwBuffer record;
} Indexer;

static uint64_t record_key(uint32_t block, uint64_t stem) {
    return (uint64_t)block << BW_STEM_BITS | stem;
}

static void unpack_postings(BwStr record, uint32_t block, BwKeys *postings) {
    for (BwId id = block << BLOCK_BITS; record.size;) {
        const uint64_t step = bw_unpack_number(&record);
        const uint64_t frequency = step % 2 ? bw_unpack_number(&record) : 1;
        id += (BwId)(step / 2);
        BW_PUSH(*postings,
                bw_posting(id, (uint32_t)frequency, (uint32_t)bw_unpack_number(&record)));
    }
}

// Adds the old record's postings to those in `merged`.
static void write_record(Indexer *indexer, uint64_t stem) {
    const uint64_t key = record_key(indexer->block, stem);
    const BwStr old = indexer->old.read ? indexer->old.read(indexer->old.context, key) : BW_STR("");
    const size_t added = indexer->merged.count;
    unpack_postings(old, indexer->block, &indexer->merged);
    if (indexer->merged.count > added)
        bw_keys_sort_unique(&indexer->merged);
    BwBuffer *record = &indexer->record;
    BwId id = indexer->block << BLOCK_BITS;
    record->size = 0;
    BW_EACH (posting, indexer->merged) {
        const uint32_t frequency = bw_posting_frequency(*posting);
        bw_pack_number(record, (uint64_t)(bw_first(*posting) - id) * 2 + (frequency > 1));
        if (frequency > 1)
            bw_pack_number(record, frequency);
        bw_pack_number(record, bw_posting_length(*posting));
        id = bw_first(*posting);
    }
    if (!bw_str_equal(old, bw_buffer_str(record)))
        indexer->write(indexer->old.context, key, bw_buffer_str(record));
}

static void end_block(Indexer *indexer) {
    bw_sort_entries(&indexer->postings);
    const BwEntry *posting = indexer->postings.at;
    BW_EACH (list, indexer->lists) {
        indexer->merged.count = 0;
        for (size_t i = 0; i < list->count; i++)
            BW_PUSH(indexer->merged, posting[i].value);
        posting += list->count;
        write_record(indexer, list->stem);
    }
    indexer->lists.count = indexer->postings.count = 0;
    bw_map_free(&indexer->number_of);
}

static void add_posting(Indexer *indexer, uint64_t stem, BwId literal, uint32_t length) {
    uint64_t *number = bw_map_at(&indexer->number_of, stem);
    if (!*number) {
        BW_PUSH(indexer->lists, (struct List){.stem = stem});
        *number = indexer->lists.count;
    }
    struct List *list = &indexer->lists.at[*number - 1];
    uint64_t *last = list->last ? &indexer->postings.at[list->last - 1].value : NULL;
    if (last && bw_first(*last) == literal) {
        *last = bw_posting(literal, bw_posting_frequency(*last) + 1, length);
        return;
    }
    BW_PUSH(indexer->postings, (BwEntry){*number - 1, bw_posting(literal, 1, length)});
    list->last = indexer->postings.count;
    list->count++;
}

// Pairs of an id, and 1 if it is indexed whole.
static BwKeys indexed_objects(BwGraph *graph) {
    BwKeys objects = {0};
    BwMap ways = {0}; // a predicate to that number + 1
    for (const BwSearchPath *path = BW_SEARCH_PATHS; *path->steps; path++)
        *bw_map_at(&ways, bw_known_id(graph, *path->steps)) = 1 + (path->field == BW_IN_IDENTIFIER);
    for (size_t i = 0; i < graph->run_count; i++) {
        const uint64_t way = bw_map_get(&ways, graph->runs[i].predicate);
        BwCursor cursor = bw_cursor(graph, &graph->runs[i], BW_BY_OBJECT);
        for (BwId id = 0; way && bw_cursor_seek(&cursor, bw_pair(id + 1, 0));) {
            id = bw_first(*cursor.at);
            BW_PUSH(objects, bw_pair(id, (uint32_t)way - 1));
        }
    }
    bw_map_free(&ways);
    bw_keys_sort_unique(&objects);
    return objects;
}

// An object that is no literal has no text.
static void give_texts(void *context, BwSlice *slice) {
    const Indexer *indexer = context;
    for (size_t i = slice->start; i < slice->end; i++) {
        const BwTerm term = bw_graph_term(indexer->graph, bw_first(indexer->objects.at[i]));
        BW_PUSH(slice->given, bw_term_is_literal(term) ? term.text : (BwStr){0});
    }
}

// It finds each stem, with the pair of its literal and that one's length.
static void find_stems(void *context, BwSlice *slice) {
    const Indexer *indexer = context;
    for (size_t i = slice->start; i < slice->end; i++) {
        const char *text = slice->given.at[i - slice->start].data;
        const BwId id = bw_first(indexer->objects.at[i]);
        if (text && bw_second(indexer->objects.at[i]))
            BW_PUSH(slice->found, (BwEntry){bw_identifier_stem(text), bw_pair(id, 1)});
        else if (text) {
            const BwStems *read = bw_read_stems(slice->state, text);
            BW_EACH (stem, read->stems)
                BW_PUSH(slice->found, (BwEntry){stem->hash, bw_pair(id, read->length)});
        }
    }
}

static void add_postings(void *context, BwSlice *slice) {
    Indexer *indexer = context;
    BW_EACH (found, slice->found) {
        const BwId id = bw_first(found->value);
        const bool starts_literal = found == slice->found.at || id != bw_first(found[-1].value);
        if (starts_literal && (id >> BLOCK_BITS != indexer->block ||
                               indexer->postings.count * sizeof(BwEntry) > indexer->most_bytes))
            end_block(indexer);
        indexer->block = id >> BLOCK_BITS;
        add_posting(indexer, found->key, id, bw_second(found->value));
    }
}

static void free_stemmer(void *stemmer) {
    bw_stemmer_free(stemmer);
}

void bw_index_words(BwGraph *graph, BwWordRecords old, BwWordWriter *write, size_t most_bytes) {
    enum { GRAIN = 1024 };
    Indexer indexer = {old, write, graph, indexed_objects(graph), .most_bytes = most_bytes};
    bw_loop((BwLoop){indexer.objects.count, GRAIN, find_stems, &indexer, add_postings,
                     .state_size = sizeof(BwStemmer), .end = free_stemmer, .give = give_texts});
    end_block(&indexer);
    indexer.record.size = 0;
    bw_pack_number(&indexer.record, bw_stemmer_edition());
    write(old.context, EDITION_KEY, bw_buffer_str(&indexer.record));
    free(indexer.objects.at);
    free(indexer.lists.at);
    free(indexer.postings.at);
    free(indexer.merged.at);
    free(indexer.record.data);
}

bool bw_index_is_readable(BwWordRecords records) {
    BwStr edition = records.read(records.context, EDITION_KEY);
    return edition.size && bw_unpack_number(&edition) == bw_stemmer_edition();
}

typedef struct {
    BwGraph *graph;
    pthread_mutex_t making;
    BwBuffer records;
    BwMap place_of; // a key to where its packed record starts, + 1
} MemoryIndex;

static void keep_record(void *context, uint64_t key, BwStr record) {
    MemoryIndex *index = context;
    *bw_map_at(&index->place_of, key) = index->records.size + 1;
    bw_pack_str(&index->records, record);
}

static BwStr read_kept(void *context, uint64_t key) {
    MemoryIndex *index = context;
    pthread_mutex_lock(&index->making);
    if (!index->records.size)
        bw_index_words(index->graph, (BwWordRecords){NULL, index}, keep_record, SIZE_MAX);
    pthread_mutex_unlock(&index->making);
    const uint64_t place = bw_map_get(&index->place_of, key);
    if (!place)
        return BW_STR("");
    BwStr rest = bw_str_from((BwStr){index->records.data, index->records.size}, place - 1);
    return bw_unpack_str(&rest);
}

BwWordRecords bw_memory_index_new(BwGraph *graph) {
    MemoryIndex *index = bw_alloc(1, sizeof *index);
    index->graph = graph;
    pthread_mutex_init(&index->making, NULL);
    return (BwWordRecords){read_kept, index};
}

void bw_memory_index_free(void *context) {
    MemoryIndex *index = context;
    if (!index)
        return;
    pthread_mutex_destroy(&index->making);
    bw_map_free(&index->place_of);
    free(index->records.data);
    free(index);
}

BwKeys bw_stem_postings(BwGraph *graph, BwWordRecords records, uint64_t stem) {
    BwKeys postings = {0};
    for (uint32_t block = 0; block <= graph->last_id >> BLOCK_BITS; block++)
        unpack_postings(records.read(records.context, record_key(block, stem)), block, &postings);
    return postings;
}

void bw_intersect_postings(BwKeys *postings, const BwKeys *others) {
    size_t kept = 0;
    size_t other = 0;
    BW_EACH (posting, *postings) {
        while (other < others->count && bw_first(others->at[other]) < bw_first(*posting))
            other++;
        if (other < others->count && bw_first(others->at[other]) == bw_first(*posting))
            postings->at[kept++] = BW_MIN(*posting, others->at[other]);
    }
    postings->count = kept;
}

// Frees `more`. Of a literal that both have, the greater frequency stays.
static void unite_postings(BwKeys *postings, BwKeys more) {
    if (!postings->at) {
        *postings = more;
        return;
    }
    BW_EACH (posting, more)
        BW_PUSH(*postings, *posting);
    free(more.at);
    bw_sort_keys(postings->at, postings->count);
    size_t kept = 0;
    for (size_t i = 0; i < postings->count; i++) {
        if (i + 1 == postings->count || bw_first(postings->at[i + 1]) != bw_first(postings->at[i]))
            postings->at[kept++] = postings->at[i];
    }
    postings->count = kept;
}

// The index has no places, so the texts tell whether the words stand side by side.
static void keep_phrases(BwGraph *graph, BwStemmer *stemmer, const BwSearchClause *phrase,
                         BwKeys *postings) {
    size_t kept = 0;
    BW_EACH (posting, *postings) {
        const BwStems *read =
            bw_read_stems(stemmer, bw_graph_term(graph, bw_first(*posting)).text.data);
        const uint32_t frequency = bw_clause_frequency(phrase, read);
        if (frequency)
            postings->at[kept++] = bw_posting(bw_first(*posting), frequency, read->length);
    }
    postings->count = kept;
}

BwKeys bw_clause_postings(BwGraph *graph, BwWordRecords records, BwStemmer *stemmer,
                          const BwSearchClause *clause) {
    // The literals with the words up to each place, apart or joined.
    BwKeys *reached = bw_alloc(clause->words.length + 1, sizeof *reached);
    BW_EACH (stem, clause->words.stems) {
        if (stem->start && !reached[stem->start].count)
            continue;
        BwKeys own = bw_stem_postings(graph, records, stem->hash);
        if (stem->start)
            bw_intersect_postings(&own, &reached[stem->start]);
        unite_postings(&reached[stem->end], own);
    }
    BwKeys postings = reached[clause->words.length];
    for (size_t i = 0; i < clause->words.length; i++)
        free(reached[i].at);
    free(reached);
    if (clause->is_phrase)
        keep_phrases(graph, stemmer, clause, &postings);
    return postings;
}
