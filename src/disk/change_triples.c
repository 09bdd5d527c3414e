// Turns added and dropped triples into edits of the runs' sets, and keeps their statistics exact.
#include "disk/dictionary.h"

#include "base/loop.h"

// A run's pairs by subject, with their repeats.
typedef struct {
    uint64_t key;
    BwSorter added;
    BwKeys dropped;
} Delta;

typedef struct {
    BW_VEC(Delta) all;
    BwMap index_of; // key to index + 1
} Deltas;

static Delta *delta_of(Deltas *deltas, uint64_t key) {
    uint64_t *number = bw_map_at(&deltas->index_of, key);
    if (!*number) {
        BW_PUSH(deltas->all, (Delta){.key = key});
        *number = deltas->all.count;
    }
    return &deltas->all.at[*number - 1];
}

static uint64_t renumbered(uint64_t pair, const BwId *ids) {
    return bw_pair(ids[bw_first(pair)], ids[bw_second(pair)]);
}

// Sorts a run that may have spilled into `sorter`, and leaves little of that in memory.
static void take_spilled(BwMemoryRun *run, const BwId *ids, BwSorter *sorter, BwSpill *spill) {
    enum { PIECE_PAIRS = 4096 };
    uint64_t piece[PIECE_PAIRS];
    BW_EACH (extent, run->spilled) {
        for (uint64_t done = 0; done < extent->size; done += sizeof piece) {
            const BwExtent part = {extent->offset + done,
                                   BW_MIN(extent->size - done, sizeof piece)};
            bw_spill_read(spill, part, piece);
            for (size_t i = 0; i < part.size / sizeof *piece; i++)
                bw_sorter_add(sorter, spill, renumbered(piece[i], ids));
        }
        bw_spill_release(spill, *extent);
    }
    BW_EACH (pair, run->pairs[BW_BY_SUBJECT])
        bw_sorter_add(sorter, spill, renumbered(*pair, ids));
    bw_sorter_spill(sorter, spill);
}

typedef enum { AS_WHOLE, AS_ADDED, AS_DROPPED } Way;

// Moves the graph's pairs into the deltas, and frees it.
static void take_graph(BwChange *change, BwMemoryGraph *graph, Way way, Deltas *deltas) {
    if (!graph)
        return;
    BwBacking *tables = bw_spill_backing(change->spill, BW_FOR_TABLES);
    const size_t size = bw_memory_graph_last_id(graph) + 1;
    BwId *ids = bw_backed_alloc(tables, size, sizeof *ids); // the store's, for each of the graph's
    if (way == AS_WHOLE)
        bw_start_dictionary(change, graph, ids);
    for (BwId id = 1; id <= bw_interner_count(&graph->terms); id++)
        ids[id] = bw_change_intern(change, BW_TERMS, bw_interner_get(&graph->terms, id));
    BW_EACH (run, graph->runs) {
        Delta *delta = delta_of(deltas, renumbered(bw_pair(run->graph, run->predicate), ids));
        if (graph->has_spilled) {
            take_spilled(run, ids, &delta->added, change->spill);
            continue;
        }
        BwKeys *pairs = way == AS_DROPPED ? &delta->dropped : &delta->added.keys;
        *pairs = run->pairs[BW_BY_SUBJECT];
        run->pairs[BW_BY_SUBJECT] = (BwKeys){0};
        BW_EACH (pair, *pairs)
            *pair = renumbered(*pair, ids);
    }
    bw_backed_free(tables, ids, size, sizeof *ids);
    bw_memory_graph_free(graph);
}

// Tells how often the base has each pair of a run. Pairs are asked for in order.
typedef struct {
    BwState *base;
    uint64_t key;
    BwCursor cursor;
    BwDirectory sets[BW_REPEAT_BITS];
    BwPairs repeats[BW_REPEAT_BITS];
    uint32_t live_bits; // of the sets that may hold further pairs
} Counter;

static uint64_t count_in_base(Counter *counter, uint64_t pair) {
    if (!counter->cursor.run || !bw_cursor_seek(&counter->cursor, pair) ||
        *counter->cursor.at != pair)
        return 0;
    uint64_t repeats = 0;
    for (uint32_t bits = counter->live_bits; bits; bits &= bits - 1) {
        const int bit = __builtin_ctz(bits);
        BwPairs *set = &counter->repeats[bit];
        if (set->at == set->end || set->end[-1] < pair) {
            const BwShelf shelf = {BW_OF_RUN, (uint8_t)(BW_FIRST_REPEAT_BIT + bit), counter->key};
            *set = bw_state_stretch(
                counter->base, bw_state_directory(counter->base, shelf, &counter->sets[bit]), pair);
        }
        set->at = bw_pairs_from(*set, pair);
        if (set->at == set->end)
            counter->live_bits &= ~(1U << bit);
        else if (*set->at == pair)
            repeats |= UINT64_C(1) << bit;
    }
    return repeats + 1;
}

// How many pairs at the start of `pairs` are `pair`. Takes them off.
static uint64_t take_equal(BwPairs *pairs, uint64_t pair) {
    uint64_t count = 0;
    for (; pairs->at != pairs->end && *pairs->at == pair; pairs->at++)
        count++;
    return count;
}

// Fills the edits by subject and of the repeats. The first reuses the delta's arrays, since it
// never gets ahead of the reading.
static bool count_pairs(Delta *delta, Counter *counter, BwSetEdit *parts, BwSpill *spill) {
    bw_sorter_finish(&delta->added, spill);
    bw_sort_keys(delta->dropped.at, delta->dropped.count);
    BwPairs added = bw_pairs_in(&delta->added.keys);
    BwPairs dropped = bw_pairs_in(&delta->dropped);
    BwSetEdit *forward = &parts[BW_BY_SUBJECT];
    *forward = (BwSetEdit){.put = delta->added, .dropped = delta->dropped};
    forward->put.keys.count = forward->dropped.count = 0;
    while (added.at != added.end || dropped.at != dropped.end) {
        const uint64_t pair = bw_least_of(added, dropped);
        const uint64_t more = take_equal(&added, pair);
        const uint64_t fewer = take_equal(&dropped, pair);
        if (more == fewer)
            continue;
        const uint64_t before = count_in_base(counter, pair);
        if (before + more < fewer)
            return false;
        const uint64_t after = before + more - fewer;
        if (!before)
            BW_PUSH(forward->put.keys, pair);
        if (!after)
            BW_PUSH(forward->dropped, pair);
        const uint32_t repeats = (uint32_t)(after - (after > 0));
        for (uint32_t bits = repeats ^ (uint32_t)(before - (before > 0)); bits; bits &= bits - 1) {
            const int bit = __builtin_ctz(bits);
            BwSetEdit *edit = &parts[BW_FIRST_REPEAT_BIT + bit];
            edit->unsorted = true;
            if (repeats >> bit & 1)
                bw_sorter_add(&edit->put, spill, pair);
            else
                BW_PUSH(edit->dropped, pair);
        }
    }
    return true;
}

static uint64_t reversed(uint64_t pair) {
    return bw_pair(bw_second(pair), bw_first(pair));
}

static BwSetEdit reversed_edit(const BwSetEdit *forward, BwSpill *spill) {
    BwSetEdit edit = {.unsorted = true};
    BW_EACH (pair, forward->put.keys)
        bw_sorter_add(&edit.put, spill, reversed(*pair));
    BW_EACH (pair, forward->dropped)
        BW_PUSH(edit.dropped, reversed(*pair));
    bw_set_edit_sort(&edit, spill);
    return edit;
}

static uint64_t take_with_first(BwPairs *pairs, BwId first) {
    uint64_t count = 0;
    for (; pairs->at != pairs->end && bw_first(*pairs->at) == first; pairs->at++)
        count++;
    return count;
}

// The edit puts only pairs that the base lacks, and drops only pairs that it has.
static void count_distinct(const BwSetEdit *edit, BwCursor base, uint64_t *distinct) {
    BwPairs put = bw_pairs_in(&edit->put.keys);
    BwPairs dropped = bw_pairs_in(&edit->dropped);
    while (put.at != put.end || dropped.at != dropped.end) {
        const BwId first = bw_first(bw_least_of(put, dropped));
        const uint64_t more = take_with_first(&put, first);
        const uint64_t fewer = take_with_first(&dropped, first);
        const uint64_t before = base.run ? bw_cursor_count(&base, first, fewer + 1) : 0;
        *distinct += before + more > fewer;
        *distinct -= before > 0;
    }
}

typedef struct {
    BwRun run;
    BwSetEdit parts[BW_RUN_PARTS];
    bool is_sound;
} EditedRun;

// `old` is the base's run, or NULL. The delta's arrays pass to `edited`.
static void edit_run(const BwChange *change, Delta *delta, const BwRun *old, EditedRun *edited) {
    BwGraph *graph = old ? &change->base->graph : NULL;
    Counter counter = {change->base, delta->key, bw_cursor(graph, old, BW_BY_SUBJECT),
                       .live_bits = UINT32_MAX};
    *edited = (EditedRun){
        .run = old ? *old
                   : (BwRun){.graph = bw_first(delta->key), .predicate = bw_second(delta->key)}};
    BwSetEdit *parts = edited->parts;
    edited->is_sound = count_pairs(delta, &counter, parts, change->spill);
    const BwSetEdit *forward = &parts[BW_BY_SUBJECT];
    parts[BW_BY_OBJECT] = reversed_edit(forward, change->spill);
    edited->run.count += forward->put.keys.count - forward->dropped.count;
    for (BwOrder order = BW_BY_SUBJECT; order <= BW_BY_OBJECT; order++)
        count_distinct(&parts[order], bw_cursor(graph, old, order), &edited->run.distinct[order]);
}

static uint64_t key_of(const BwRun *run) {
    return bw_pair(run->graph, run->predicate);
}

static void keep_edit(BwChange *change, EditedRun *edited) {
    change->failed = change->failed || !edited->is_sound;
    if (edited->run.count)
        BW_PUSH(change->runs, edited->run);
    for (size_t part = 0; part < BW_RUN_PARTS; part++) {
        BwSetEdit *edit = &edited->parts[part];
        if (bw_sorter_is_empty(&edit->put) && !edit->dropped.count) {
            bw_set_edit_free(edit, change->spill);
            continue;
        }
        BW_PUSH(change->run_edits,
                (BwRunEdit){{BW_OF_RUN, (uint8_t)part, key_of(&edited->run)}, *edit});
        bw_change_hold(change, edit->put.is_mapped ? 0 : edit->put.keys.count);
    }
    bw_spill_rest(change->spill);
}

static void edit_old_runs(BwChange *change, const Deltas *deltas) {
    const BwGraph base = change->base->graph;
    size_t next = 0;
    BW_EACH (delta, deltas->all) {
        for (; next < base.run_count && key_of(&base.runs[next]) < delta->key; next++)
            BW_PUSH(change->runs, base.runs[next]);
        const bool is_old = next < base.run_count && key_of(&base.runs[next]) == delta->key;
        EditedRun edited;
        edit_run(change, delta, is_old ? &base.runs[next] : NULL, &edited);
        keep_edit(change, &edited);
        if (is_old)
            next++;
    }
    for (; next < base.run_count; next++)
        BW_PUSH(change->runs, base.runs[next]);
}

typedef struct {
    BwChange *change;
    Delta *deltas;
} NewRuns;

static void make_run(void *context, BwSlice *slice) {
    const NewRuns *runs = context;
    edit_run(runs->change, &runs->deltas[slice->start], NULL, slice->state);
}

static void keep_run(void *context, BwSlice *slice) {
    keep_edit(((const NewRuns *)context)->change, slice->state);
}

static int compare_deltas(const void *left, const void *right) {
    return BW_ORDER(((const Delta *)left)->key, ((const Delta *)right)->key);
}

bool bw_change_triples(BwChange *change, BwMemoryGraph *added, BwMemoryGraph *dropped) {
    Deltas deltas = {0};
    const bool is_whole =
        !bw_change_item_count(change, BW_TERMS) && !(dropped && dropped->runs.count);
    const bool has_spilled = added && added->has_spilled;
    take_graph(change, added, is_whole ? AS_WHOLE : AS_ADDED, &deltas);
    take_graph(change, dropped, AS_DROPPED, &deltas);
    bw_map_free(&deltas.index_of);
    BW_SORT(deltas.all, compare_deltas);
    // Each run that has spilled takes the whole share for sorting.
    if (change->base)
        edit_old_runs(change, &deltas);
    else
        bw_loop((BwLoop){deltas.all.count, 1, make_run, &(NewRuns){change, deltas.all.at}, keep_run,
                         .state_size = sizeof(EditedRun), .is_serial = has_spilled});
    free(deltas.all.at);
    return !change->failed;
}

typedef struct {
    BwGraph view;
    BwChange *change;
    BW_VEC(BwRun) runs;
    BW_VEC(BwSetEdit *) edits; // of each run
} Additions;

static BwId find_closed_term(BwChange *change, BwStr term) {
    BwSetEdit *hashes = &change->lists[BW_TERMS].hashes;
    const uint32_t hash = bw_interner_hash(term);
    bw_set_edit_sort(hashes, change->spill);
    BwPairs found = bw_pairs_between(bw_pairs_in(&hashes->put.keys), bw_pair(hash, 0),
                                     bw_pair(hash, UINT32_MAX));
    while (found.at != found.end &&
           !bw_str_equal(bw_change_item(change, BW_TERMS, bw_second(*found.at)), term))
        found.at++;
    return found.at == found.end ? 0 : bw_second(*found.at);
}

static BwId find_term(BwGraph *graph, BwStr term) {
    BwChange *change = ((Additions *)graph)->change;
    const uint32_t before = change->head.lists[BW_TERMS].count;
    const uint32_t number = bw_interner_find(&change->lists[BW_TERMS].interned, term);
    return number   ? before + number
           : before ? bw_state_find(change->base, BW_TERMS, term)
                    : find_closed_term(change, term);
}

static BwStr term_of(BwGraph *graph, BwId id) {
    return bw_change_item(((Additions *)graph)->change, BW_TERMS, id);
}

static BwPairs added_pairs(BwGraph *graph, const BwRun *run, BwOrder order, uint64_t from) {
    const Additions *added = (const Additions *)graph;
    BwSetEdit *edit = added->edits.at[run - graph->runs];
    bw_set_edit_sort(edit, added->change->spill);
    const BwPairs pairs = bw_pairs_in(&edit->put.keys);
    return order == BW_BY_OBJECT && pairs.end[-1] >= from ? pairs : (BwPairs){0};
}

BwGraph *bw_change_additions(BwChange *change) {
    Additions *added = bw_arena_alloc(&change->arena, 1, sizeof *added);
    added->change = change;
    BW_EACH (run, change->run_edits) {
        if (run->set.part != BW_BY_OBJECT || bw_sorter_is_empty(&run->edit.put))
            continue;
        BW_APPEND(&change->arena, added->runs,
                  (BwRun){bw_first(run->set.group), bw_second(run->set.group),
                          .count = bw_sorter_count(&run->edit.put)});
        BW_APPEND(&change->arena, added->edits, &run->edit);
    }
    added->view = (BwGraph){find_term,         term_of,
                            added_pairs,       added->runs.at,
                            added->runs.count, .last_id = bw_change_item_count(change, BW_TERMS)};
    return &added->view;
}
