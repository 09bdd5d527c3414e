// A set of triples in named graphs, as dense term ids. For each graph and predicate it has two
// sorted runs of id pairs: (subject, object) and (object, subject). Memory and the store each
// implement this; the SPARQL engine and the librdf storage module see nothing else.
#ifndef BW_GRAPH_GRAPH_H
#define BW_GRAPH_GRAPH_H

#include "base/table.h"
#include "rdf/term.h"

typedef uint32_t BwId; // 0 is no term, and the default graph

typedef enum { BW_BY_SUBJECT, BW_BY_OBJECT } BwOrder;

// A store's pages promise no alignment.
typedef uint64_t BwStoredPair __attribute__((aligned(1), may_alias));

typedef struct {
    const BwStoredPair *at;
    const BwStoredPair *end;
} BwPairs;

// The first of the sorted `pairs` that is at or after `key`, or their end.
static inline const BwStoredPair *bw_pairs_from(BwPairs pairs, uint64_t key) {
    const BwStoredPair *at = pairs.at;
    size_t count = (size_t)(pairs.end - pairs.at);
    while (count > 1) {
        const size_t half = count / 2;
        at += at[half - 1] < key ? half : 0;
        count -= half;
    }
    return count && *at < key ? at + 1 : at;
}

typedef struct {
    BwId graph;
    BwId predicate;
    uint64_t count;
    uint64_t distinct[2]; // first ids, by BwOrder
} BwRun;

// The records of a word index, which search/index.h reads. `read` gives nothing for an absent key.
typedef struct {
    BwStr (*read)(void *context, uint64_t key);
    void *context;
} BwWordRecords;

typedef struct BwGraph BwGraph;
struct BwGraph {
    BwId (*find)(BwGraph *graph, BwStr term); // 0 if unknown
    BwStr (*term)(BwGraph *graph, BwId id);   // a NUL follows it; valid as long as the graph
    // The first stretch of a run that holds a pair at or after `from`; it may hold earlier ones
    // too. Empty if there is none.
    BwPairs (*stretch)(BwGraph *graph, const BwRun *run, BwOrder order, uint64_t from);
    const BwRun *runs; // sorted by graph, then predicate; none is empty
    size_t run_count;
    BwId last_id;
    BwWordRecords words; // zeroed if it has no index
};

static inline BwTerm bw_graph_term(BwGraph *graph, BwId id) {
    return bw_term_decode(id ? graph->term(graph, id) : BW_STR(""));
}
BwId bw_graph_find(BwGraph *graph, BwTerm term);
// The runs of one graph, or with a predicate its one run. Returns how many there are.
size_t bw_graph_runs(const BwGraph *graph, BwId name, BwId predicate, const BwRun **first);
uint64_t bw_graph_size(const BwGraph *graph);

// A position in a run. Seeking near the last position is cheap, so probes in order are a merge.
typedef struct {
    BwGraph *graph;
    const BwRun *run;
    BwOrder order;
    BwPairs stretch;
    const BwStoredPair *at; // the current pair, unless it is `stretch.end`
    // Once it has searched: no pair lies between `floor` and the stretch, or if that is empty,
    // at or after `floor`. So probes that fall in such a gap do not ask the graph again.
    bool has_searched;
    uint64_t floor;
} BwCursor;

static inline BwCursor bw_cursor(BwGraph *graph, const BwRun *run, BwOrder order) {
    return (BwCursor){.graph = graph, .run = run, .order = order};
}
bool bw_cursor_search(BwCursor *cursor, uint64_t from); // the long way of bw_cursor_seek
// False if no pair is at or after `from`.
static inline bool bw_cursor_seek(BwCursor *cursor, uint64_t from) {
    const BwStoredPair *at = cursor->at;
    if (at != cursor->stretch.at && at != cursor->stretch.end && at[-1] < from) {
        if (*at >= from)
            return true;
        if (at + 1 != cursor->stretch.end && at[1] >= from) {
            cursor->at++;
            return true;
        }
    }
    return bw_cursor_search(cursor, from);
}
static inline bool bw_cursor_next(BwCursor *cursor) {
    cursor->at++;
    return cursor->at < cursor->stretch.end || bw_cursor_seek(cursor, cursor->at[-1] + 1);
}
// Moves past the pairs that share the current one's first id, and returns their number.
static inline uint64_t bw_cursor_skip(BwCursor *cursor) {
    const uint64_t last = *cursor->at | UINT32_MAX;
    uint64_t count = 0;
    do {
        const BwStoredPair *from = cursor->at;
        if (cursor->stretch.end[-1] > last) {
            const BwStoredPair *at = from;
            while (*at <= last)
                at++;
            cursor->at = at;
            return count + (uint64_t)(at - from);
        }
        count += (uint64_t)(cursor->stretch.end - from);
    } while (bw_cursor_search(cursor, cursor->stretch.end[-1] + 1));
    return count;
}
// How many pairs have `first`, counting no further than about `most`.
uint64_t bw_cursor_count(BwCursor *cursor, BwId first, uint64_t most);

typedef struct {
    BwId subject;
    BwId predicate;
    BwId object;
    BwId graph;
} BwQuad;

// Walks the triples that fit a pattern, in which 0 is any term.
typedef struct {
    BwQuad pattern;
    BwQuad found;
    const BwRun *run;
    const BwRun *end;
    BwCursor cursor;
    bool started;
} BwMatch;

BwMatch bw_match(BwGraph *graph, BwQuad pattern, bool in_any_graph);
bool bw_match_next(BwMatch *match);

#endif
