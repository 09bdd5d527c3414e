#include "graph/graph.h"

BwId bw_graph_find(BwGraph *graph, BwTerm term) {
    BwBuffer bytes = {0};
    bw_term_encode(&bytes, term);
    const BwId id = graph->find(graph, bw_buffer_str(&bytes));
    free(bytes.data);
    return id;
}

static size_t first_run_from(const BwGraph *graph, uint64_t key) {
    size_t low = 0;
    for (size_t high = graph->run_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (bw_pair(graph->runs[middle].graph, graph->runs[middle].predicate) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t bw_graph_runs(const BwGraph *graph, BwId name, BwId predicate, const BwRun **first) {
    const size_t start = first_run_from(graph, bw_pair(name, predicate));
    *first = graph->runs ? graph->runs + start : NULL;
    return first_run_from(graph,
                          predicate ? bw_pair(name, predicate) + 1 : bw_pair(name, UINT32_MAX)) -
           start;
}

uint64_t bw_graph_size(const BwGraph *graph) {
    uint64_t size = 0;
    for (size_t i = 0; i < graph->run_count; i++)
        size += graph->runs[i].count;
    return size;
}

static const BwStoredPair *lower_bound(const BwStoredPair *at, size_t count, uint64_t key) {
    return bw_pairs_from((BwPairs){at, at + count}, key);
}

bool bw_cursor_search(BwCursor *cursor, uint64_t from) {
    BwPairs *stretch = &cursor->stretch;
    if (!cursor->has_searched || from < cursor->floor ||
        (stretch->at != stretch->end && from > stretch->end[-1])) {
        *stretch = cursor->graph->stretch(cursor->graph, cursor->run, cursor->order, from);
        cursor->at = stretch->at;
        cursor->has_searched = true;
        cursor->floor = stretch->at == stretch->end ? from : BW_MIN(from, *stretch->at);
    }
    if (stretch->at == stretch->end)
        return false;
    const BwStoredPair *at = cursor->at;
    if (at > stretch->at && at[-1] >= from) {
        // A probe that is repeated goes back only over its own matches.
        enum { NEAR = 8 };
        const BwStoredPair *start =
            at - stretch->at > NEAR && at[-NEAR] < from ? at - NEAR : stretch->at;
        cursor->at = lower_bound(start, (size_t)(at - start), from);
        return true;
    }
    size_t step = 1;
    for (; step < 512 && step < (size_t)(stretch->end - at) && at[step - 1] < from; step *= 4)
        at += step;
    const size_t left = (size_t)(stretch->end - at);
    cursor->at = lower_bound(at, step < 512 ? BW_MIN(step, left) : left, from);
    return true;
}

uint64_t bw_cursor_count(BwCursor *cursor, BwId first, uint64_t most) {
    const uint64_t after = bw_pair(first + 1, 0);
    uint64_t count = 0;
    for (bool more = bw_cursor_seek(cursor, bw_pair(first, 0)); more && count < most;
         more = bw_cursor_seek(cursor, cursor->stretch.end[-1] + 1)) {
        const size_t left = (size_t)(cursor->stretch.end - cursor->at);
        if (cursor->stretch.end[-1] >= after)
            return count + (uint64_t)(lower_bound(cursor->at, left, after) - cursor->at);
        count += left;
    }
    return count;
}

BwMatch bw_match(BwGraph *graph, BwQuad pattern, bool in_any_graph) {
    BwMatch match = {.pattern = pattern, .run = graph->runs, .cursor.graph = graph};
    const size_t count = in_any_graph
                             ? graph->run_count
                             : bw_graph_runs(graph, pattern.graph, pattern.predicate, &match.run);
    match.end = count ? match.run + count : match.run;
    return match;
}

bool bw_match_next(BwMatch *match) {
    const BwQuad *pattern = &match->pattern;
    const BwOrder order = pattern->object && !pattern->subject ? BW_BY_OBJECT : BW_BY_SUBJECT;
    const uint64_t from = order == BW_BY_OBJECT ? bw_pair(pattern->object, 0)
                                                : bw_pair(pattern->subject, pattern->object);
    const uint64_t last = !from ? UINT64_MAX : bw_second(from) ? from : from + UINT32_MAX;
    for (; match->run != match->end; match->run++, match->started = false) {
        if (pattern->predicate && pattern->predicate != match->run->predicate)
            continue;
        if (!match->started)
            match->cursor = bw_cursor(match->cursor.graph, match->run, order);
        const bool more =
            match->started ? bw_cursor_next(&match->cursor) : bw_cursor_seek(&match->cursor, from);
        match->started = true;
        if (!more || *match->cursor.at > last)
            continue;
        const BwId first = bw_first(*match->cursor.at);
        const BwId second = bw_second(*match->cursor.at);
        match->found = (BwQuad){order ? second : first, match->run->predicate,
                                order ? first : second, match->run->graph};
        return true;
    }
    return false;
}
