#include "formats/common/deferred.h"

#include "base/threads.h"

enum { BATCH_BYTES = BW_WINDOW_BYTES(1 << 16, 600), LEAST_ITEM_BYTES = 128 };

typedef enum { GAVE_RECORD, GAVE_MESSAGE, WAS_LEFT } OutcomeKind;

typedef struct {
    OutcomeKind kind;
    BwMessage message; // of a record, only its place
    uint32_t last_line;
    size_t size; // of a record's bytes in `packed`, or the index of the item that was left
} Outcome;

typedef struct {
    BwArena arena;
    BW_VEC(BwDeferred) items;
    size_t size;
    BwArena scratch;
    BwArena syntax;
    BW_VEC(Outcome) outcomes;
    BwBuffer packed;
    size_t recognised;
} Batch;

struct BwDeferral {
    BwReading *reading;
    BwBibMacros *macros;
    BwConveyor *conveyor;
    BwCatchUp outer;
    bool is_behind;
    bool is_taking;
};

static void keep_record(void *context, BwRecord *record) {
    Batch *batch = context;
    const size_t start = batch->packed.size;
    bw_record_pack(&batch->packed, record);
    BW_PUSH(batch->outcomes, (Outcome){GAVE_RECORD,
                                       {.place = record->place},
                                       record->last_line,
                                       batch->packed.size - start});
}

static void keep_message(void *context, const BwMessage *message) {
    Batch *batch = context;
    BW_PUSH(batch->outcomes, (Outcome){GAVE_MESSAGE, .message = *message});
    BW_LAST(batch->outcomes).message.text = bw_arena_text(&batch->arena, message->text);
    BW_LAST(batch->outcomes).message.excerpt = bw_arena_text(&batch->arena, message->excerpt);
}

static void read_batch(void *context, void *filled) {
    const BwDeferral *deferral = context;
    Batch *batch = filled;
    BwDiag diag = {.report = keep_message, .context = batch};
    BwReading reading = {.diag = &diag,
                         .records = {keep_record, batch},
                         .macros = deferral->macros,
                         .arena = batch->scratch,
                         .syntax_arena = batch->syntax};
    for (size_t i = 0; i < batch->items.count; i++) {
        const BwDeferred *deferred = &batch->items.at[i];
        reading.last_line = deferred->last_line;
        if (!deferred->read || !deferred->read(&reading, deferred->item))
            BW_PUSH(batch->outcomes, (Outcome){WAS_LEFT, .size = i});
        bw_arena_clear(&reading.arena);
    }
    if (reading.parser.free)
        reading.parser.free(reading.parser.state);
    batch->scratch = reading.arena;
    batch->syntax = reading.syntax_arena;
    batch->recognised = reading.recognised;
}

static void add_record(BwReading *reading, Batch *batch, BwStr packed, const Outcome *outcome) {
    if (reading->add_packed) {
        reading->add_packed(reading->records.context, packed, outcome->message.place,
                            outcome->last_line);
        return;
    }
    BwRecord record;
    bw_record_unpack(&batch->scratch, packed, &record);
    record.place = outcome->message.place;
    record.last_line = outcome->last_line;
    reading->records.add(reading->records.context, &record);
    bw_arena_clear(&batch->scratch);
}

// The reader may be in the middle of a later record.
static void read_left(BwReading *reading, const BwDeferred *deferred) {
    const uint32_t last_line = reading->last_line;
    const BwArena arena = reading->arena;
    reading->last_line = deferred->last_line;
    reading->arena = (BwArena){0};
    deferred->read_in_order(reading, deferred->item);
    bw_arena_free(&reading->arena);
    reading->arena = arena;
    reading->last_line = last_line;
}

static void take_batch(void *context, void *read) {
    BwDeferral *deferral = context;
    BwReading *reading = deferral->reading;
    Batch *batch = read;
    const char *packed = batch->packed.data;
    deferral->is_taking = true;
    BW_EACH (outcome, batch->outcomes) {
        if (outcome->kind == GAVE_RECORD) {
            add_record(reading, batch, (BwStr){packed, outcome->size}, outcome);
            packed += outcome->size;
        } else if (outcome->kind == GAVE_MESSAGE)
            bw_diag_send(reading->diag, &outcome->message);
        else
            read_left(reading, &batch->items.at[outcome->size]);
    }
    deferral->is_taking = false;
    reading->recognised += batch->recognised;
    batch->items.count = batch->outcomes.count = batch->packed.size = batch->size = 0;
    bw_arena_clear(&batch->arena);
}

static void free_batch(void *context, void *ended) {
    (void)context;
    Batch *batch = ended;
    bw_arena_free(&batch->arena);
    bw_arena_free(&batch->scratch);
    bw_arena_free(&batch->syntax);
    free(batch->items.at);
    free(batch->outcomes.at);
    free(batch->packed.data);
}

static void catch_up(void *reading) {
    bw_catch_up(reading);
}

void bw_deferral_begin(BwReading *reading) {
    BwDeferral *deferral = reading->deferral = bw_alloc(1, sizeof *deferral);
    *deferral = (BwDeferral){reading, reading->macros, .outer = reading->diag->catch_up};
    deferral->conveyor =
        bw_conveyor_new((BwSteps){sizeof(Batch), read_batch, take_batch, free_batch, deferral});
    reading->diag->catch_up = (BwCatchUp){catch_up, reading};
}

void bw_deferral_end(BwReading *reading) {
    bw_catch_up(reading);
    reading->diag->catch_up = reading->deferral->outer;
    bw_conveyor_free(reading->deferral->conveyor);
    free(reading->deferral);
    reading->deferral = NULL;
}

BwArena *bw_deferred_arena(BwReading *reading) {
    Batch *batch = bw_conveyor_batch(reading->deferral->conveyor);
    // What was made here and not deferred must not pile up.
    reading->deferral->is_behind = true;
    return &batch->arena;
}

BwStr bw_deferred_text(BwReading *reading, BwStr text) {
    if (text.size <= BW_MOST_DEFERRED_BYTES)
        text.data = bw_arena_str(bw_deferred_arena(reading), text);
    return text;
}

void bw_defer(BwReading *reading, BwDeferred deferred) {
    BwDeferral *deferral = reading->deferral;
    Batch *batch = bw_conveyor_batch(deferral->conveyor);
    deferral->is_behind = true;
    BW_PUSH(batch->items, deferred);
    batch->size += BW_MAX(deferred.size, (size_t)LEAST_ITEM_BYTES);
    if (deferred.size > BW_MOST_DEFERRED_BYTES)
        bw_catch_up(reading);
    else if (batch->size >= BATCH_BYTES)
        bw_conveyor_pass(deferral->conveyor);
}

// The last batch is read here, which spares a sleeping thread its waking.
void bw_catch_up(BwReading *reading) {
    BwDeferral *deferral = reading->deferral;
    if (!deferral->is_behind || deferral->is_taking)
        return;
    Batch *batch = bw_conveyor_batch(deferral->conveyor);
    read_batch(deferral, batch);
    bw_conveyor_drain(deferral->conveyor);
    take_batch(deferral, batch);
    deferral->is_behind = false;
}
