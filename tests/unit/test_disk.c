#include "unit.h"

#include "base/files.h"
#include "base/threads.h"
#include "disk/change_parts.h"
#include "disk/pairs.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KEYS = 40, PAIRS = 6000, ITEMS = 20000, NODES = 60, RUNS = 4, ROUNDS = 40 };
enum { VALUES = 3, SET = 31, APPENDED = 0, INTERNED = 5 };

// What a store should hold. Each byte string is known by the seed that makes it; 0 is none.
typedef struct {
    uint32_t values[KEYS];
    bool pairs[PAIRS];
    uint32_t appended[ITEMS];
    uint32_t appended_count;
    uint32_t number_of[ITEMS]; // among the interned
    uint32_t interned_count;
    uint32_t triples[RUNS][NODES][NODES];
} Model;

typedef struct {
    BwArena arena;
    const char *parent;
    const char *folder;
    BwDiag diag;
    char message[700];
    BwDisk *disk;
    BwSpill *spill; // for random changes
    Model model;
    uint64_t seed;
    BwBuffer bytes;
} Fixture;

static void keep_message(void *context, const BwMessage *message) {
    Fixture *f = context;
    snprintf(f->message, sizeof f->message, "%s: %s", message->code, message->text);
}

static void assert_message(Fixture *f, const char *part) {
    if (!strstr(f->message, part))
        fail_msg("`%s` is not in `%s`", part, f->message);
    f->message[0] = '\0';
}

static const char *path_of(Fixture *f, const char *name) {
    return bw_arena_format(&f->arena, "%s/%s", f->folder, name);
}

static BwTexts list_names(Fixture *f) {
    BwTexts names = {0};
    DIR *list = opendir(f->folder);
    for (const struct dirent *entry; list && (entry = readdir(list));) {
        if (entry->d_name[0] != '.')
            BW_APPEND(&f->arena, names, bw_arena_text(&f->arena, entry->d_name));
    }
    if (list)
        closedir(list);
    bw_texts_sort_unique(&names);
    return names;
}

// The folder's names, and with `contents` a hash of each file.
static const char *describe_folder(Fixture *f, bool contents) {
    BwBuffer out = {0};
    const BwTexts names = list_names(f);
    BW_EACH (name, names) {
        bw_put_format(&out, "%s ", *name);
        FILE *file = contents ? fopen(path_of(f, *name), "rb") : NULL;
        if (!file)
            continue;
        char block[4096];
        uint64_t hash = 0;
        for (size_t size; (size = fread(block, 1, sizeof block, file));)
            hash = bw_hash((BwStr){block, size}, hash);
        bw_put_hex(&out, hash, 16);
        fclose(file);
    }
    return bw_buffer_finish(&out, &f->arena);
}

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static int open_fixture(void **state) {
    Fixture *f = *state = bw_alloc(1, sizeof *f);
    f->parent =
        mkdtemp(bw_arena_format(&f->arena, "%s/disk-XXXXXX", bw_either(getenv("TMPDIR"), "/tmp")));
    f->folder = bw_arena_format(&f->arena, "%s/store", f->parent);
    f->diag = (BwDiag){.report = keep_message, .context = f};
    return !f->parent;
}

static void close_disk(Fixture *f) {
    bw_disk_close(f->disk);
    f->disk = NULL;
}

static int close_fixture(void **state) {
    Fixture *f = *state;
    close_disk(f);
    bw_spill_free(f->spill);
    const BwTexts names = list_names(f);
    BW_EACH (name, names)
        unlink(path_of(f, *name));
    remove(f->folder);
    const int status = rmdir(f->parent);
    bw_arena_free(&f->arena);
    free(f->bytes.data);
    free(f);
    return status;
}

static void reopen(Fixture *f, BwAccess access) {
    close_disk(f);
    f->disk = bw_disk_open(f->folder, access, &f->diag);
    if (!f->disk)
        fail_msg("%s", f->message);
}

static BwState *newest(Fixture *f) {
    BwState *state = bw_disk_state(f->disk, &f->diag);
    if (!state)
        fail_msg("%s", f->message);
    return state;
}

// Most are short, some are about the size of a chunk, and a few span many pages.
static BwStr bytes_of(Fixture *f, uint32_t seed) {
    const uint64_t hash = bw_mix(seed);
    const size_t size = seed % 997 == 1 ? 70000 : seed % 199 == 1 ? 16340 + hash % 40 : hash % 90;
    f->bytes.size = 0;
    if (seed) {
        bw_put_bytes(&f->bytes, &seed, sizeof seed);
        bw_put_repeated(&f->bytes, (char)(hash >> 8), size);
    }
    return bw_buffer_str(&f->bytes);
}

static void assert_bytes(Fixture *f, BwStr found, uint32_t seed) {
    assert_true(bw_str_equal(found, bytes_of(f, seed)));
    assert_int_equal(found.data[found.size], 0);
}

// Spreads 0..count-1 over all numbers, with both extremes.
static uint64_t spread(size_t index, size_t count) {
    return index == count - 1 ? UINT64_MAX : index * (UINT64_MAX / count);
}

static BwStr term_of(char (*text)[24], char kind, size_t number) {
    return (BwStr){*text,
                   (size_t)snprintf(*text, sizeof *text, "<%c:shared/start/%zu", kind, number)};
}

static void add_triple(BwMemoryGraph *graph, size_t run, size_t subject, size_t object) {
    char text[24];
    BwQuad quad = {.subject = bw_intern(&graph->terms, term_of(&text, 'n', subject))};
    quad.object = bw_intern(&graph->terms, term_of(&text, 'n', object));
    quad.predicate = bw_intern(&graph->terms, term_of(&text, 'p', run / 2));
    quad.graph = run % 2 ? bw_intern(&graph->terms, BW_STR("<g:")) : 0;
    bw_memory_graph_add(graph, quad);
}

// Of 100 members of a range, how many are added and how many dropped.
typedef struct {
    size_t start;
    size_t end;
    uint32_t adding;
    uint32_t dropping;
} Sweep;

static Sweep random_sweep(Fixture *f, size_t count) {
    static const uint32_t RATES[][2] = {{0, 0},   {1, 1},   {0, 100}, {0, 90},
                                        {100, 0}, {60, 10}, {30, 30}};
    const uint32_t *rates = RATES[random_below(&f->seed, BW_COUNT(RATES))];
    const size_t start = random_below(&f->seed, 2) ? 0 : random_below(&f->seed, count);
    const size_t end =
        random_below(&f->seed, 2) ? count : start + random_below(&f->seed, count - start);
    return (Sweep){start, end, rates[0], rates[1]};
}

static bool chance(Fixture *f, uint32_t percent) {
    return random_below(&f->seed, 100) < percent;
}

static void change_triples(Fixture *f, BwChange *change) {
    BwMemoryGraph *added = bw_memory_graph_new(NULL);
    BwMemoryGraph *dropped = bw_memory_graph_new(NULL);
    for (size_t run = 0; run < RUNS; run++) {
        const Sweep sweep = random_sweep(f, (size_t)NODES * NODES);
        for (size_t i = sweep.start; i < sweep.end; i++) {
            uint32_t *count = &f->model.triples[run][i / NODES][i % NODES];
            const uint32_t more = chance(f, 20) ? random_below(&f->seed, 9) : 1;
            for (uint32_t n = chance(f, sweep.adding) ? more : 0; n; n--, ++*count)
                add_triple(added, run, i / NODES, i % NODES);
            for (; *count && chance(f, sweep.dropping); --*count)
                add_triple(dropped, run, i / NODES, i % NODES);
        }
    }
    assert_true(bw_change_triples(change, added, dropped));
}

static void assert_pairs(const Model *model, BwKeys *found, size_t first, size_t last) {
    size_t count = 0;
    for (size_t i = first; i <= last; i++) {
        if (model->pairs[i])
            assert_true(count < found->count && found->at[count++] == spread(i, PAIRS));
    }
    assert_int_equal(found->count, count);
    free(found->at);
}

static void change_pairs(Fixture *f, BwChange *change) {
    const Sweep sweep = random_sweep(f, PAIRS);
    for (size_t i = sweep.end; i-- > sweep.start;) {
        const bool is_put = chance(f, sweep.adding);
        const bool is_dropped = chance(f, sweep.dropping);
        for (int n = 0; is_put && n < 2; n++)
            bw_change_put(change, SET, spread(i, PAIRS));
        if (is_dropped)
            bw_change_drop(change, SET, spread(i, PAIRS));
        f->model.pairs[i] = is_put || (f->model.pairs[i] && !is_dropped);
    }
    const size_t first = random_below(&f->seed, PAIRS);
    BwKeys found = {0};
    bw_change_pairs(change, SET, spread(first, PAIRS), UINT64_MAX, &found);
    assert_pairs(&f->model, &found, first, PAIRS - 1);
}

static void change_lists(Fixture *f, BwChange *change) {
    Model *model = &f->model;
    const uint32_t most = chance(f, 30) ? ITEMS / ROUNDS : 20;
    for (uint32_t n = random_below(&f->seed, most); n; n--) {
        const uint32_t seed = chance(f, 2) ? 0 : random_below(&f->seed, ITEMS);
        model->appended[model->appended_count++] = seed;
        assert_int_equal(bw_change_append(change, APPENDED, bytes_of(f, seed)),
                         model->appended_count);
        const uint32_t any = random_below(&f->seed, model->appended_count);
        assert_bytes(f, bw_change_item(change, APPENDED, any + 1), model->appended[any]);
        if (!model->number_of[seed])
            model->number_of[seed] = ++model->interned_count;
        for (size_t i = 0; i < 2; i++) {
            const uint32_t item = i ? model->appended[any] : seed;
            assert_int_equal(bw_change_intern(change, INTERNED, bytes_of(f, item)),
                             model->number_of[item]);
        }
    }
    assert_int_equal(bw_change_item_count(change, INTERNED), model->interned_count);
}

static void change_values(Fixture *f, BwChange *change) {
    for (int n = 0; n < 12; n++) {
        const size_t key = random_below(&f->seed, KEYS);
        const uint32_t seed = chance(f, 30) ? 0 : chance(f, 20) ? 1 : random_below(&f->seed, ITEMS);
        f->model.values[key] = seed;
        bw_change_set(change, VALUES, spread(key, KEYS), bytes_of(f, seed));
    }
    for (size_t key = 0; key < KEYS; key++)
        assert_bytes(f, bw_change_value(change, VALUES, spread(key, KEYS)), f->model.values[key]);
}

static void commit_random_change(Fixture *f, bool from_nothing) {
    BwState *base = from_nothing ? NULL : newest(f);
    if (from_nothing)
        memset(&f->model, 0, sizeof f->model);
    BwChange *change = bw_change_new(base);
    bw_change_use_spill(change, f->spill);
    change_values(f, change);
    change_pairs(f, change);
    change_lists(f, change);
    if (chance(f, 90))
        change_triples(f, change);
    if (!bw_disk_commit(f->disk, change, &f->diag))
        fail_msg("%s", f->message);
    bw_change_free(change);
    bw_state_free(base);
}

// Gives whether the run has triples.
static bool assert_run(const Model *model, BwGraph *graph, size_t index, const BwId *ids) {
    char text[24];
    const BwId name = index % 2 ? graph->find(graph, BW_STR("<g:")) : 0;
    const BwId predicate = graph->find(graph, term_of(&text, 'p', index / 2));
    const BwRun *run = NULL;
    if (!predicate || (index % 2 && !name) || !bw_graph_runs(graph, name, predicate, &run))
        run = NULL;
    for (BwOrder order = BW_BY_SUBJECT; order <= BW_BY_OBJECT; order++) {
        BwKeys expected = {0};
        uint64_t distinct = 0;
        for (size_t a = 0; a < NODES; a++) {
            const size_t before = expected.count;
            for (size_t b = 0; b < NODES; b++) {
                if (model->triples[index][order ? b : a][order ? a : b])
                    BW_PUSH(expected, bw_pair(ids[a], ids[b]));
            }
            distinct += expected.count > before;
        }
        assert_int_equal(run != NULL, expected.count > 0);
        if (!run)
            return false;
        assert_int_equal(run->count, expected.count);
        assert_int_equal(run->distinct[order], distinct);
        bw_sort_keys(expected.at, expected.count);
        BwCursor cursor = bw_cursor(graph, run, order);
        bool more = bw_cursor_seek(&cursor, 0);
        BW_EACH (pair, expected) {
            assert_true(more && *cursor.at == *pair);
            more = bw_cursor_next(&cursor);
        }
        assert_false(more);
        free(expected.at);
    }
    return true;
}

static void assert_state(Fixture *f, BwState *state, const Model *model) {
    for (size_t key = 0; key < KEYS; key++)
        assert_bytes(f, bw_state_value(state, VALUES, spread(key, KEYS)), model->values[key]);
    for (int n = 0; n < 8; n++) {
        const Sweep range = n == 7 ? (Sweep){.end = PAIRS} : random_sweep(f, PAIRS);
        const size_t last = BW_MAX(range.start + 1, range.end) - 1;
        BwKeys found = {0};
        bw_state_pairs(state, SET, spread(range.start, PAIRS), spread(last, PAIRS), &found);
        assert_pairs(model, &found, range.start, last);
    }
    assert_int_equal(bw_state_item_count(state, APPENDED), model->appended_count);
    assert_int_equal(bw_state_item_count(state, INTERNED), model->interned_count);
    for (uint32_t number = model->appended_count; number; number--) {
        const uint32_t seed = model->appended[number - 1];
        assert_bytes(f, bw_state_item(state, APPENDED, number), seed);
        assert_bytes(f, bw_state_item(state, INTERNED, model->number_of[seed]), seed);
    }
    BwGraph *graph = bw_state_graph(state);
    BwId ids[NODES];
    for (size_t i = 0; i < NODES; i++) {
        char text[24];
        ids[i] = graph->find(graph, term_of(&text, 'n', i));
        if (ids[i])
            assert_string_equal(graph->term(graph, ids[i]).data, text);
    }
    size_t runs = 0;
    for (size_t run = 0; run < RUNS; run++)
        runs += assert_run(model, graph, run, ids);
    assert_int_equal(graph->run_count, runs);
    assert_true(bw_state_verify(state, &f->diag));
}

static void assert_newest(Fixture *f) {
    BwState *state = newest(f);
    assert_state(f, state, &f->model);
    bw_state_free(state);
}

static void random_changes_give_what_the_model_gives(void **state) {
    Fixture *f = *state;
    reopen(f, BW_TO_CREATE);
    assert_newest(f);
    for (int round = 0; round < 2 * ROUNDS; round++) {
        commit_random_change(f, round == ROUNDS);
        if (chance(f, 20))
            reopen(f, BW_TO_WRITE);
        assert_newest(f);
    }
    reopen(f, BW_TO_READ);
    assert_newest(f);
    assert_int_equal(list_names(f).count, 2);
}

static void random_changes_give_the_same_through_a_spill(void **state) {
    Fixture *f = *state;
    f->spill = bw_spill_new(f->folder, 1 << 16);
    reopen(f, BW_TO_CREATE);
    for (int round = 0; round < ROUNDS; round++) {
        commit_random_change(f, round % 4 == 0);
        assert_newest(f);
    }
}

// Steps of every width, in every mixture.
static void pairs_come_back_from_their_chunk(void **state) {
    Fixture *f = *state;
    for (int round = 0; round < 2000; round++) {
        BwKeys keys = {0};
        const uint32_t narrowest = random_below(&f->seed, 64);
        for (uint32_t n = random_below(&f->seed, round % 9 ? 9 : BW_MOST_CHUNK_PAIRS) + 1; n; n--) {
            const uint64_t key = bw_mix(f->seed) >> random_below(&f->seed, narrowest + 1);
            BW_PUSH(keys, chance(f, 2) ? ~key : round % 2 ? key : key << 32);
        }
        bw_keys_sort_unique(&keys);
        f->bytes.size = 0;
        bw_encode_pairs(&f->bytes, bw_pairs_in(&keys));
        const size_t size = f->bytes.size;
        bw_put_repeated(&f->bytes, '\xFF', sizeof(uint64_t));
        const BwPairs pairs = bw_decode_pairs(&f->arena, (BwStr){f->bytes.data, size});
        assert_int_equal(pairs.end - pairs.at, keys.count);
        assert_memory_equal(pairs.at, keys.at, keys.count * sizeof *keys.at);
        assert_null(bw_decode_pairs(&f->arena, (BwStr){f->bytes.data, size - 1}).at);
        free(keys.at);
    }
}

static void old_states_outlast_commits_and_generations(void **state) {
    enum { STATES = 10 };
    Fixture *f = *state;
    Model *models = bw_arena_alloc(&f->arena, STATES, sizeof *models);
    BwState *states[STATES];
    reopen(f, BW_TO_CREATE);
    for (size_t i = 0; i < STATES; i++) {
        states[i] = newest(f);
        models[i] = f->model;
        commit_random_change(f, i == 6);
    }
    assert_int_equal(bw_state_serial(states[0]), 0);
    for (size_t i = 1; i < STATES; i++)
        assert_int_not_equal(bw_state_serial(states[i]), bw_state_serial(states[i - 1]));
    for (size_t i = 0; i < STATES; i++) {
        assert_state(f, states[i], &models[i]);
        bw_state_free(states[i]);
    }
}

// Commits value 0, and `count` multiples of `step` as pairs and as items.
static bool commit_numbers(Fixture *f, bool from_nothing, BwStr value, uint64_t count,
                           uint64_t step) {
    BwState *base = from_nothing ? NULL : bw_disk_state(f->disk, &f->diag);
    BwChange *change = bw_change_new(base);
    bw_change_set(change, VALUES, 0, value);
    for (uint64_t number = 0; number < count * step; number += step) {
        bw_change_put(change, SET, number);
        bw_change_intern(change, INTERNED, (BwStr){(const char *)&number, sizeof number});
    }
    const bool ok = (from_nothing || base) && bw_disk_commit(f->disk, change, &f->diag);
    bw_change_free(change);
    bw_state_free(base);
    return ok;
}

static bool has_value(Fixture *f, BwStr value) {
    BwState *state = bw_disk_state(f->disk, &f->diag);
    const bool ok = state && bw_str_equal(bw_state_value(state, VALUES, 0), value);
    bw_state_free(state);
    return ok;
}

static BwStr large_value(Fixture *f, size_t size) {
    return (BwStr){memset(bw_arena_alloc(&f->arena, size, 1), 'x', size), size};
}

static void a_large_store_is_probed_anywhere_and_changed_in_few_pages(void **state) {
    enum { COUNT = 300000 };
    Fixture *f = *state;
    reopen(f, BW_TO_CREATE);
    assert_true(commit_numbers(f, true, BW_STR("one"), COUNT, 2));
    BwState *before = newest(f);
    assert_true(commit_numbers(f, false, BW_STR("two"), 1000, 1));
    BwState *after = newest(f);
    assert_in_range(bw_state_bytes(after) - bw_state_bytes(before), 1, 128 << 10);
    BwChange *change = bw_change_new(after);
    for (int n = 0; n < 2000; n++) {
        const uint64_t even = (uint64_t)random_below(&f->seed, COUNT) * 2;
        BwKeys found = {0};
        bw_state_pairs(before, SET, even - (even > 0), even + 1, &found);
        assert_true(found.count == 1 && found.at[0] == even);
        free(found.at);
        assert_int_equal(
            bw_change_intern(change, INTERNED, (BwStr){(const char *)&even, sizeof even}),
            even / 2 + 1);
    }
    bw_change_free(change);
    bw_state_free(before);
    bw_state_free(after);
}

static void replaced_blocks_are_given_back(void **state) {
    Fixture *f = *state;
    reopen(f, BW_TO_CREATE);
    assert_true(commit_numbers(f, true, BW_STR("one"), 100000, 1));
    const BwStr value = large_value(f, 200000);
    uint64_t first = 0;
    for (int n = 0; n < 30; n++) {
        assert_true(commit_numbers(f, false, value, 0, 1));
        BwState *read = newest(f);
        first = first ? first : bw_state_bytes(read);
        assert_in_range(bw_state_bytes(read), first / 2, first * 2 + value.size);
        assert_int_equal(bw_state_item_count(read, INTERNED), 100000);
        assert_true(bw_state_verify(read, &f->diag));
        bw_state_free(read);
    }
}

static void a_file_with_another_name_is_left_as_it_is(void **state) {
    Fixture *f = *state;
    reopen(f, BW_TO_CREATE);
    assert_true(commit_numbers(f, true, BW_STR("one"), 10, 1));
    struct stat sizes[2];
    assert_int_equal(link(path_of(f, "data-1.bws"), path_of(f, "copy")), 0);
    assert_int_equal(stat(path_of(f, "copy"), &sizes[0]), 0);
    assert_true(commit_numbers(f, false, BW_STR("two"), 20, 1));
    assert_int_equal(stat(path_of(f, "copy"), &sizes[1]), 0);
    assert_int_equal(sizes[1].st_size, sizes[0].st_size);
    assert_true(has_value(f, BW_STR("two")));
}

static void dropping_a_triple_too_often_fails(void **state) {
    Fixture *f = *state;
    reopen(f, BW_TO_CREATE);
    for (int drops = 0; drops <= 3; drops += 3) {
        BwState *base = newest(f);
        BwChange *change = bw_change_new(base);
        BwMemoryGraph *graphs[2] = {bw_memory_graph_new(NULL), bw_memory_graph_new(NULL)};
        for (int n = 0; n < BW_MAX(drops, 2); n++)
            add_triple(graphs[drops > 0], 0, 1, 2);
        assert_int_equal(bw_change_triples(change, graphs[0], graphs[1]), !drops);
        assert_int_equal(bw_disk_commit(f->disk, change, &f->diag), !drops);
        bw_change_free(change);
        bw_state_free(base);
    }
}

static void assert_refused(Fixture *f, const char *message) {
    const char *before = describe_folder(f, true);
    for (BwAccess access = BW_TO_READ; access <= BW_TO_CREATE; access++) {
        assert_null(bw_disk_open(f->folder, access, &f->diag));
        assert_message(f, message);
        assert_string_equal(describe_folder(f, true), before);
    }
}

static void what_is_no_store_is_refused(void **state) {
    Fixture *f = *state;
    for (BwAccess access = BW_TO_READ; access <= BW_TO_WRITE; access++) {
        assert_null(bw_disk_open(f->folder, access, &f->diag));
        assert_message(f, "no-store: there is no store here: no such folder");
    }
    reopen(f, BW_TO_CREATE);
    close_disk(f);
    assert_int_equal(access(f->folder, F_OK), -1);
    write_file(f->folder, "text");
    assert_refused(f, "no-store: this is not a store: a store is a folder");
    unlink(f->folder);
    mkdir(f->folder, 0777);
    write_file(path_of(f, "data-1.bws"), "a store's data, whose `format` was lost");
    assert_refused(f, "no-store: this folder is not a store: it holds other files");
    write_file(path_of(f, "format"), "A4\n");
    assert_refused(f, "no-store: this folder is not a store: its file `format`");
    write_file(path_of(f, "format"), "bibweave store 3\nanything\n");
    assert_refused(f, "store-version: the store has format version 3");
}

static void a_truncated_store_is_refused(void **state) {
    Fixture *f = *state;
    reopen(f, BW_TO_CREATE);
    commit_random_change(f, true);
    commit_random_change(f, false);
    BwState *whole = newest(f);
    const off_t sizes[] = {(off_t)bw_state_bytes(whole) - 1, 8192, 4100, 20, 0};
    bw_state_free(whole);
    close_disk(f);
    for (size_t i = 0; i < BW_COUNT(sizes); i++) {
        assert_int_equal(truncate(path_of(f, "data-1.bws"), sizes[i]), 0);
        assert_refused(f, "store-damaged: the store's data file is truncated");
    }
    unlink(path_of(f, "data-1.bws"));
    assert_refused(f, "store-damaged: the store's data file is missing");
    struct stat status;
    assert_int_equal(stat(path_of(f, "format"), &status), 0);
    for (off_t size = status.st_size; size--;) {
        assert_int_equal(truncate(path_of(f, "format"), size), 0);
        assert_refused(f, "store-damaged: the store's file `format` is truncated");
    }
}

static void flip(const char *path, off_t place, int bit) {
    const int descriptor = open(path, O_RDWR);
    unsigned char byte = 0;
    assert_int_equal(pread(descriptor, &byte, 1, place), 1);
    byte ^= 1 << bit;
    assert_int_equal(pwrite(descriptor, &byte, 1, place), 1);
    close(descriptor);
}

static void a_flipped_bit_is_noticed_in_every_byte(void **state) {
    Fixture *f = *state;
    reopen(f, BW_TO_CREATE);
    BwChange *change = bw_change_new(NULL);
    BwMemoryGraph *graph = bw_memory_graph_new(NULL);
    for (uint32_t n = 0; n < 300; n++) {
        add_triple(graph, n % RUNS, n % 7, n % 11);
        bw_change_put(change, SET, (uint64_t)n * n);
        bw_change_intern(change, INTERNED, bytes_of(f, n % 20 + 2));
        bw_change_set(change, VALUES, n % 3, bytes_of(f, n % 20 + 2));
    }
    assert_true(bw_change_triples(change, graph, NULL));
    assert_true(bw_disk_commit(f->disk, change, &f->diag));
    bw_change_free(change);
    const BwTexts names = list_names(f);
    BW_EACH (name, names) {
        const char *path = path_of(f, *name);
        struct stat status;
        assert_int_equal(stat(path, &status), 0);
        for (off_t place = 0; place < status.st_size; place++) {
            const int bit = (int)random_below(&f->seed, 8);
            flip(path, place, bit);
            BwState *read = bw_disk_state(f->disk, &f->diag);
            assert_false(read && bw_state_verify(read, &f->diag));
            assert_message(f, "store");
            bw_state_free(read);
            flip(path, place, bit);
        }
    }
    BwState *read = newest(f);
    assert_true(bw_state_verify(read, &f->diag));
    bw_state_free(read);
}

// Whether the reader comes before the other threads or after them.
static void reading_ahead_changes_nothing_that_is_read(void **state) {
    Fixture *f = *state;
    reopen(f, BW_TO_CREATE);
    BwChange *change = bw_change_new(NULL);
    for (uint64_t n = 1; n <= ITEMS; n++) {
        bw_change_put(change, SET, n * n);
        bw_change_intern(change, INTERNED, bw_str(bw_arena_format(&f->arena, "item %d", (int)n)));
    }
    assert_true(bw_disk_commit(f->disk, change, &f->diag));
    bw_change_free(change);
    BwThreadPool *pool = bw_thread_pool_begin(3);
    for (unsigned round = 0; round < 8; round++) {
        BwState *read = newest(f);
        const BwExpected tables[] = {{INTERNED, true}, {SET, false}};
        bw_state_read_ahead(read, tables, BW_COUNT(tables), round < 7 ? ITEMS : 1, SIZE_MAX);
        usleep(round % 2 * 5000);
        if (round / 2 == 1)
            bw_state_stop_ahead(read);
        if (round / 2 == 2)
            bw_state_forget(read);
        BwKeys pairs = {0};
        bw_state_pairs(read, SET, 0, UINT64_MAX, &pairs);
        assert_int_equal(pairs.count, ITEMS);
        for (uint64_t n = 1; n <= ITEMS; n++) {
            assert_int_equal(pairs.at[n - 1], n * n);
            assert_string_equal(bw_state_item(read, INTERNED, (uint32_t)n).data,
                                bw_arena_format(&f->arena, "item %d", (int)n));
        }
        assert_true(bw_state_check(read, &f->diag));
        free(pairs.at);
        bw_state_free(read);
    }
    bw_thread_pool_end(pool);
}

static void leftovers_of_a_killed_writer_are_removed(void **state) {
    Fixture *f = *state;
    mkdir(f->folder, 0777);
    write_file(path_of(f, "format.new"), "");
    write_file(path_of(f, "data-1.bws"), "half");
    write_file(path_of(f, BW_SCRATCH_PREFIX "a1B2c3"), "");
    assert_null(bw_disk_open(f->folder, BW_TO_READ, &f->diag));
    assert_message(f, "no-store: there is no store here yet");
    reopen(f, BW_TO_CREATE);
    commit_random_change(f, false);
    write_file(path_of(f, "format.new"), "");
    write_file(path_of(f, "data-2.bws"), "half");
    write_file(path_of(f, "notes"), "the user's");
    struct stat sizes[2];
    assert_int_equal(stat(path_of(f, "data-1.bws"), &sizes[0]), 0);
    assert_int_equal(truncate(path_of(f, "data-1.bws"), sizes[0].st_size + 5000), 0);
    reopen(f, BW_TO_WRITE);
    assert_int_equal(stat(path_of(f, "data-1.bws"), &sizes[1]), 0);
    assert_int_equal(sizes[1].st_size, sizes[0].st_size);
    assert_string_equal(describe_folder(f, false), "data-1.bws format notes ");
    assert_newest(f);
}

static void a_failed_write_leaves_the_old_state(void **state) {
    Fixture *f = *state;
    reopen(f, BW_TO_CREATE);
    assert_true(commit_numbers(f, true, BW_STR("old"), 10, 1));
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    for (int from_nothing = 0; from_nothing < 2; from_nothing++) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){500000, limit.rlim_max});
        const bool ok = commit_numbers(f, from_nothing, large_value(f, 1 << 20), 10, 1);
        setrlimit(RLIMIT_FSIZE, &limit);
        assert_false(ok);
        assert_message(f, "unwritable: cannot write the store: File too large");
        assert_string_equal(describe_folder(f, false), "data-1.bws format ");
        assert_true(has_value(f, BW_STR("old")));
    }
    assert_true(commit_numbers(f, false, BW_STR("new"), 10, 1));
    assert_true(has_value(f, BW_STR("new")));
}

// Runs `work` in a process of its own, which has not opened the store.
static pid_t start(Fixture *f, bool (*work)(Fixture *f)) {
    const pid_t child = fork();
    if (!child) {
        const bool ok = work(f);
        if (!ok)
            fprintf(stderr, "%s\n", f->message);
        _exit(!ok);
    }
    return child;
}

static void assert_succeeds(pid_t child) {
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

// The value of each commit is as long as its list, and it ends with 60.
static bool commit_many(Fixture *f) {
    bool ok = (f->disk = bw_disk_open(f->folder, BW_TO_WRITE, &f->diag)) != NULL;
    for (size_t n = 2; ok && n <= 60; n++)
        ok = commit_numbers(f, n % 3 == 0, large_value(f, n), n, 1);
    return ok;
}

typedef struct {
    BwDisk *disk;
    atomic_bool writer_is_done;
} Readers;

static void *read_until_done(void *context) {
    Readers *readers = context;
    size_t seen = 0;
    for (bool last = false; !last;) {
        last = readers->writer_is_done;
        BwState *state = bw_disk_state(readers->disk, &(BwDiag){0});
        const size_t size = state ? bw_state_value(state, VALUES, 0).size : 0;
        const bool ok = state && size >= seen && size == bw_state_item_count(state, INTERNED);
        bw_state_free(state);
        if (!ok)
            return NULL;
        seen = size;
    }
    return seen == 60 ? readers : NULL;
}

static void threads_follow_another_process(void **state) {
    Fixture *f = *state;
    reopen(f, BW_TO_CREATE);
    assert_true(commit_numbers(f, true, BW_STR("x"), 1, 1));
    close_disk(f);
    const pid_t writer = start(f, commit_many);
    reopen(f, BW_TO_READ);
    Readers readers = {f->disk, false};
    pthread_t threads[2];
    for (size_t i = 0; i < BW_COUNT(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, read_until_done, &readers), 0);
    assert_succeeds(writer);
    readers.writer_is_done = true;
    for (size_t i = 0; i < BW_COUNT(threads); i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        assert_non_null(result);
    }
}

// The first writer gives up, and so removes its folder, once the second says that it waits.
static void end_first_writer(void *context, const BwMessage *message) {
    keep_message(context, message);
    if (message->severity == BW_NOTE)
        close_disk(context);
}

static void a_second_writer_waits_and_says_so(void **state) {
    Fixture *f = *state;
    reopen(f, BW_TO_CREATE);
    f->diag.report = end_first_writer;
    f->disk = bw_disk_open(f->folder, BW_TO_CREATE, &f->diag);
    assert_message(f, "waiting: waiting for another writer to finish");
    commit_random_change(f, false);
    assert_newest(f);
}

static bool read_without_permission(Fixture *f) {
    enum { NOBODY = 65534 };
    if (geteuid() == 0 && setuid(NOBODY) != 0)
        return false;
    if (bw_disk_open(f->folder, BW_TO_WRITE, &f->diag) || !strstr(f->message, "Permission denied"))
        return false;
    f->disk = bw_disk_open(f->folder, BW_TO_READ, &f->diag);
    return f->disk && has_value(f, BW_STR("kept"));
}

static void a_read_only_store_is_readable(void **state) {
    Fixture *f = *state;
    reopen(f, BW_TO_CREATE);
    assert_true(commit_numbers(f, true, BW_STR("kept"), 1, 1));
    close_disk(f);
    const BwTexts names = list_names(f);
    BW_EACH (name, names)
        chmod(path_of(f, *name), 0444);
    chmod(f->parent, 0755);
    chmod(f->folder, 0555);
    assert_succeeds(start(f, read_without_permission));
    chmod(f->folder, 0755);
}

static void a_list_stops_before_its_numbers_run_out(void **state) {
    Fixture *f = *state;
    reopen(f, BW_TO_CREATE);
    BwChange *change = bw_change_new(NULL);
    change->head.lists[APPENDED].count = UINT32_MAX;
    bw_change_append(change, APPENDED, BW_STR("one more"));
    assert_false(bw_disk_commit(f->disk, change, &f->diag));
    assert_message(f, "limit of 4,000,000,000");
    assert_int_equal(list_names(f).count, 0);
    bw_change_free(change);
}

static void a_list_that_its_file_cannot_hold_is_damage(void **state) {
    Fixture *f = *state;
    reopen(f, BW_TO_CREATE);
    BwChange *change = bw_change_new(NULL);
    change->head.lists[APPENDED].count = INT32_MAX;
    assert_true(bw_disk_commit(f->disk, change, &f->diag));
    bw_change_free(change);
    assert_null(bw_disk_state(f->disk, &f->diag));
    assert_message(f, "store-damaged");
}

#define DISK_TEST(test) cmocka_unit_test_setup_teardown(test, open_fixture, close_fixture)

int main(void) {
    const struct CMUnitTest tests[] = {
        DISK_TEST(pairs_come_back_from_their_chunk),
        DISK_TEST(random_changes_give_what_the_model_gives),
        DISK_TEST(random_changes_give_the_same_through_a_spill),
        DISK_TEST(old_states_outlast_commits_and_generations),
        DISK_TEST(a_large_store_is_probed_anywhere_and_changed_in_few_pages),
        DISK_TEST(replaced_blocks_are_given_back),
        DISK_TEST(a_file_with_another_name_is_left_as_it_is),
        DISK_TEST(dropping_a_triple_too_often_fails),
        DISK_TEST(a_list_stops_before_its_numbers_run_out),
        DISK_TEST(a_list_that_its_file_cannot_hold_is_damage),
        DISK_TEST(what_is_no_store_is_refused),
        DISK_TEST(a_truncated_store_is_refused),
        DISK_TEST(a_flipped_bit_is_noticed_in_every_byte),
        DISK_TEST(reading_ahead_changes_nothing_that_is_read),
        DISK_TEST(leftovers_of_a_killed_writer_are_removed),
        DISK_TEST(a_failed_write_leaves_the_old_state),
        DISK_TEST(a_second_writer_waits_and_says_so),
        DISK_TEST(threads_follow_another_process),
        DISK_TEST(a_read_only_store_is_readable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
