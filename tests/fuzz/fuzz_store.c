// A store's reader. The input edits the blocks of a small store, and each edit is sealed with new
// checksums up to the root, so that it reaches the decoders behind them.
#include "fuzz.h"

#include "base/listing.h"
#include "disk/state.h"
#include "ops/convert.h"
#include "ops/explain.h"
#include "ops/search.h"

#include <inttypes.h>

// The way down from the root. A chunk is edited as it is stored, or decoded and then encoded again.
typedef enum { ROOT, DIRECTORY, PAGE, STORED_CHUNK, DECODED_CHUNK } Level;
typedef enum { SET, ADD, FLIP, CUT, INSERT, REMOVE, SET_WORD, COPY, ACTION_COUNT } Action;

// An input is one byte that chooses among READERS, and then any number of these.
typedef struct {
    uint8_t level; // any beyond the last is the last
    uint8_t shelf;
    uint8_t action;
    uint8_t place[2];
    uint8_t value;
} Edit;

static BwBuffer sound_file;
static BwMark sound_mark;

static void make_sound_store(void) {
    BwArena arena = {0};
    BwDiag diag = fuzz_diag();
    BwSettings settings = {.diag = &diag, .world = bw_world_new()};
    const char *source = fuzz_file(&arena, "library.txt", bw_str(FUZZ_LIBRARY));
    const char *folder = bw_arena_format(&arena, "%s/store", fuzz_folder());
    fuzz_require(bw_store_update(&settings, folder,
                                 &(BwStoreRequest){.inputs = &(BwTexts){&source, 1, 0}},
                                 &(BwStoreOutcome){0}) &&
                     !diag.count[BW_SKIPPED],
                 "the library is loaded");
    BwDisk *disk = bw_disk_open(folder, BW_TO_READ, &diag);
    BwState *state = bw_disk_state(disk, &diag);
    bw_put_str(&sound_file, state->file);
    sound_mark = state->mark;
    bw_state_free(state);
    bw_disk_close(disk);
    bw_world_free(settings.world);
    bw_settings_free(&settings);
    bw_arena_free(&arena);
}

static void edit_bytes(BwBuffer *bytes, Edit edit) {
    const size_t place = (size_t)(edit.place[0] << 8 | edit.place[1]) % bytes->size;
    const size_t rest = bytes->size - place;
    bw_buffer_room(bytes, 1);
    uint8_t *at = (uint8_t *)bytes->data + place;
    switch ((Action)(edit.action % ACTION_COUNT)) {
    case SET:
        *at = edit.value;
        break;
    case ADD:
        *at = (uint8_t)(*at + edit.value % 8 - 4);
        break;
    case FLIP:
        *at ^= (uint8_t)(1U << edit.value % 8);
        break;
    case CUT:
        bytes->size = place;
        break;
    case INSERT:
        memmove(at + 1, at, rest);
        *at = edit.value;
        bytes->size++;
        break;
    case REMOVE:
        memmove(at, at + 1, rest - 1);
        bytes->size--;
        break;
    case SET_WORD:
        memset(at, edit.value, BW_MIN(rest, sizeof(uint32_t)));
        break;
    default:
        memmove(at, at - BW_MIN(place, (size_t)edit.value), BW_MIN(rest, sizeof(uint32_t)));
    }
}

static void edit_items(BwBuffer *chunk, Edit edit) {
    BwArena arena = {0};
    BwBuffer plain = {0};
    ZSTD_DCtx *unpacker = ZSTD_createDCtx();
    ZSTD_CCtx *packer = ZSTD_createCCtx();
    bw_put_str(&plain, bw_decompress_chunk(&arena, unpacker, bw_buffer_str(chunk)));
    if (plain.size) {
        edit_bytes(&plain, edit);
        bw_compress_chunk(chunk, packer, bw_buffer_str(&plain));
    }
    ZSTD_freeCCtx(packer);
    ZSTD_freeDCtx(unpacker);
    free(plain.data);
    bw_arena_free(&arena);
}

// They are put in order again, since the reader refuses any others. Gives the chunk's number.
static uint64_t edit_pairs(BwBuffer *chunk, uint64_t number, Edit edit) {
    BwArena arena = {0};
    BwBuffer plain = {0};
    bw_buffer_room(chunk, 2 * sizeof(uint64_t));
    const BwPairs old = bw_decode_pairs(&arena, bw_buffer_str(chunk));
    if (old.at) {
        bw_put_bytes(&plain, old.at, (size_t)(old.end - old.at) * sizeof *old.at);
        edit_bytes(&plain, edit);
    }
    BwKeys pairs = {(void *)plain.data, plain.size / sizeof(uint64_t), 0};
    if (pairs.count) {
        bw_keys_sort_unique(&pairs);
        chunk->size = 0;
        bw_encode_pairs(chunk, bw_pairs_in(&pairs));
        number = BW_LAST(pairs);
    }
    free(plain.data);
    bw_arena_free(&arena);
    return number;
}

static void edit_decoded(BwBuffer *chunk, BwBlockRef *ref, BwShelf shelf, Edit edit) {
    const bool has_items = shelf.kind == BW_OF_LIST && shelf.part == BW_ITEMS;
    if (shelf.kind == BW_OF_VALUES || (has_items && shelf.group == BW_TERMS))
        edit_bytes(chunk, edit);
    else if (has_items)
        edit_items(chunk, edit);
    else
        ref->last = edit_pairs(chunk, ref->last, edit);
}

// NULL if earlier edits have left none.
static BwShelfEntry *chosen_entry(BwBuffer *root, Edit edit) {
    BwRoot start = {0};
    memcpy(&start, root->data, BW_MIN(root->size, sizeof start));
    const size_t offset = sizeof start + BW_MIN(start.run_count, root->size) * sizeof(BwRun);
    const size_t count = offset < root->size ? (root->size - offset) / sizeof(BwShelfEntry) : 0;
    if (!count)
        return NULL;
    // Most shelves are runs, which are all alike. The tables come before them.
    BwShelfEntry *entries = (BwShelfEntry *)(root->data + offset);
    size_t tables = 1;
    while (tables < count && entries[tables].kind != BW_OF_RUN)
        tables++;
    return &entries[edit.shelf < 128 ? edit.shelf % tables : count - 1 - edit.shelf % count];
}

// Appends an edited copy of the block, as a commit would, and makes `ref` lead to that.
static void edit_block(BwBuffer *file, BwBlockRef *ref, Level level, BwShelf shelf, Edit edit) {
    if (!ref->size || ref->offset > file->size || ref->size > file->size - ref->offset)
        return;
    BwBuffer block = {0};
    bw_put_bytes(&block, file->data + ref->offset, ref->size);
    const size_t count = block.size / sizeof(BwBlockRef);
    if (level == edit.level) {
        edit_bytes(&block, edit);
    } else if (level == STORED_CHUNK) {
        edit_decoded(&block, ref, shelf, edit);
    } else if (level == ROOT) {
        BwShelfEntry *entry = chosen_entry(&block, edit);
        if (entry)
            edit_block(file, &entry->directory, DIRECTORY, bw_shelf_of(entry), edit);
    } else if (count) {
        BwBlockRef *refs = (BwBlockRef *)block.data;
        edit_block(file, &refs[edit.action / ACTION_COUNT % count], level + 1, shelf, edit);
        ref->last = refs[count - 1].last;
    }
    const BwStr bytes = bw_buffer_str(&block);
    *ref = (BwBlockRef){ref->last, file->size, bytes.size, (uint32_t)bw_hash(bytes, 0)};
    bw_put_str(file, bytes);
    free(block.data);
}

static void write_edited_store(BwArena *arena, BwStr edits) {
    BwBuffer file = {0};
    BwBlockRef root = sound_mark.root;
    bw_put_str(&file, bw_buffer_str(&sound_file));
    for (Edit edit; edits.size >= sizeof edit; edits = bw_str_from(edits, sizeof edit)) {
        memcpy(&edit, edits.data, sizeof edit);
        edit_block(&file, &root, ROOT, (BwShelf){0}, edit);
    }
    fuzz_file(arena, "store/data-1.bws", bw_buffer_str(&file));
    fuzz_file(arena, "store/" BW_STORE_MARK_NAME,
              bw_str(bw_arena_format(
                  arena, BW_STORE_SIGNATURE "2\ndata-1.bws\nroot %" PRIu64 " %" PRIu64 " %u\n",
                  root.offset, root.size, root.check)));
    free(file.data);
}

static bool verify(BwCorpusView *corpus, const char *unused, BwOutput *output) {
    (void)unused;
    bw_store_describe(corpus->store, &corpus->settings.rules, output);
    return bw_store_verify(corpus->store, corpus->settings.diag);
}

static bool convert(BwCorpusView *corpus, const char *format, BwOutput *output) {
    return bw_convert(corpus, &(BwTexts){0}, NULL, false, bw_format_named(format), output);
}

static bool explain(BwCorpusView *corpus, const char *word, BwOutput *output) {
    return bw_explain(corpus, &(BwTexts){0}, word, &output->buffer);
}

static bool search(BwCorpusView *corpus, const char *words, BwOutput *output) {
    return bw_corpus_read_for_graph(corpus, &(BwTexts){0}, NULL) &&
           bw_write_answer(corpus, bw_search_answerer(&(BwSearch){.words = words}),
                           (BwAnswerFormat){.format = bw_format_named("bibtex")}, output);
}

static bool query(BwCorpusView *corpus, const char *text, BwOutput *output) {
    const BwQuerySource source = {.text = bw_str(text), .name = "query", .base = "file:///query"};
    BwQuery *prepared = bw_query_prepare(corpus->settings.world, &source, corpus->settings.diag);
    const bool ok = bw_corpus_read_for_graph(corpus, &(BwTexts){0}, NULL) &&
                    bw_write_answer(corpus, bw_query_answerer(prepared),
                                    (BwAnswerFormat){.results = BW_RESULTS_TSV}, output);
    bw_query_free(prepared);
    return ok;
}

static const struct {
    bool (*read)(BwCorpusView *corpus, const char *argument, BwOutput *output);
    const char *argument;
} READERS[] = {
    {verify, NULL},
    {query, "SELECT * { ?s ?p ?o }"},
    {query, "SELECT * { ?w dblp:authoredBy ?a . ?a schema:name ?n FILTER bw:matches(?n, 'vorn') }"},
    {search, "vorn"},
    {search, "\"silt laden\" rivers"},
    {convert, "turtle"},
    {convert, "biblatex"},
    {explain, "silt"},
    {explain, "Ila Vorn"},
};

static bool read_store(BwArena *arena, size_t reader) {
    const char *folder = bw_arena_format(arena, "%s/store", fuzz_folder());
    BwDiag diag = fuzz_diag();
    BwOutput output = {0};
    BwCorpusView corpus;
    BwWorld *world = bw_world_new();
    bw_corpus_init(&corpus, &(BwCorpusOptions){0}, world, &diag);
    BwDisk *disk = bw_disk_open(folder, BW_TO_READ, &diag);
    const bool ok = disk && bw_corpus_use_store(&corpus, disk, folder) &&
                    READERS[reader].read(&corpus, READERS[reader].argument, &output) &&
                    bw_corpus_is_sound(&corpus) && output.buffer.size;
    bw_corpus_free(&corpus);
    bw_disk_close(disk);
    bw_world_free(world);
    free(output.buffer.data);
    return ok;
}

// The variant counts on from the first byte, so that a replay takes an input through every reader.
void fuzz_one(BwStr input, unsigned variant) {
    if (!input.size)
        return;
    if (!sound_file.size)
        make_sound_store();
    BwArena arena = {0};
    write_edited_store(&arena, bw_str_from(input, 1));
    const bool ok = read_store(&arena, ((uint8_t)*input.data + variant) % BW_COUNT(READERS));
    fuzz_require(ok || input.size > sizeof(Edit), "a store without edits gives an answer");
    bw_arena_free(&arena);
}
