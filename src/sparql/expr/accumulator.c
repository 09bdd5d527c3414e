// Aggregates. An error or an unbound value spoils SUM, AVG and GROUP_CONCAT; the others skip it.
#include "sparql/expr/accumulator.h"

#include "sparql/expr/evaluator.h"

enum { SEEN_BYTES = 48 }; // of an entry in a map that is partly empty

typedef struct {
    BwNumber total;
    uint64_t count;
    bool spoiled;
} Sum;

typedef struct {
    BwSortKey key;
    BwId id;
} Extreme;

typedef struct Piece Piece;
struct Piece {
    const Piece *previous;
    BwStr text;
};

typedef struct {
    const Piece *last;
    size_t size;
    bool spoiled;
} Concatenation;

// A group's state starts zeroed.
typedef struct {
    rasqal_op op;
    size_t state_size;
    bool needs_value; // an id does not do
    void (*add)(BwAccumulator *accumulator, void *state, BwValue *value);
    BwId (*result)(BwAccumulator *accumulator, const void *state);
} Method;

struct BwAccumulator {
    BwEvaluator *evaluator;
    const Method *method;
    BwProgram *argument;
    BwStr separator;
    bool distinct;
    uint64_t weight; // of the value that is being added
    char *states;
    size_t capacity;
    BwMap seen; // group and id
    BwArena pieces;
    BwBuffer text;
    size_t charged;
};

static bool charge(BwAccumulator *accumulator, size_t bytes) {
    accumulator->charged += bytes;
    return bw_charge(accumulator->evaluator->context, bytes);
}

static BwId intern_number(BwAccumulator *accumulator, BwNumber number) {
    BwValue value;
    bw_value_set_number(&value, number);
    return bw_evaluator_intern(accumulator->evaluator, &value);
}

static void add_weight(BwAccumulator *accumulator, uint64_t *count) {
    if (__builtin_add_overflow(*count, accumulator->weight, count))
        bw_computed(accumulator->evaluator->context, BW_OVERFLOW);
}

static void add_to_count(BwAccumulator *accumulator, void *state, BwValue *value) {
    if (value->type != BW_VALUE_ERROR)
        add_weight(accumulator, state);
}

static BwId count_of(BwAccumulator *accumulator, const void *state) {
    return intern_number(accumulator, bw_integer(*(const uint64_t *)state));
}

static void add_to_sample(BwAccumulator *accumulator, void *state, BwValue *value) {
    BwId *sample = state;
    if (!*sample)
        *sample = bw_evaluator_intern(accumulator->evaluator, value);
}

static BwId sample_of(BwAccumulator *accumulator, const void *state) {
    (void)accumulator;
    return *(const BwId *)state;
}

static void add_to_sum(BwAccumulator *accumulator, void *state, BwValue *value) {
    Sum *sum = state;
    BwContext *context = accumulator->evaluator->context;
    add_weight(accumulator, &sum->count);
    sum->spoiled |= value->type != BW_VALUE_NUMBER;
    if (sum->spoiled)
        return;
    uint64_t times = accumulator->weight;
    // A product of floats is rounded otherwise than their sum.
    if (times > 1 && bw_number_is_exact(&value->number)) {
        const BwNumber factor = bw_integer(times);
        sum->spoiled = !bw_computed(context, bw_number_multiply(&value->number, &factor));
        times = 1;
    }
    for (; times && !sum->spoiled && bw_tick(context); times--)
        sum->spoiled = !bw_computed(context, bw_number_add(&sum->total, &value->number));
}

static BwId sum_of(BwAccumulator *accumulator, const void *state) {
    const Sum *sum = state;
    return sum->spoiled ? 0 : intern_number(accumulator, sum->total);
}

static BwId average_of(BwAccumulator *accumulator, const void *state) {
    Sum sum = *(const Sum *)state;
    const BwNumber count = bw_integer(sum.count);
    if (sum.count && !sum.spoiled)
        sum.spoiled =
            !bw_computed(accumulator->evaluator->context, bw_number_divide(&sum.total, &count));
    return sum_of(accumulator, &sum);
}

// Among equal values the term decides, so that the order of the rows does not.
static int compare_fully(const BwSortKey *a, const BwSortKey *b) {
    int order = bw_sort_key_compare(a, b);
    if (!order)
        order = bw_str_compare(a->term.text, b->term.text);
    return order ? order : bw_str_compare(a->term.tag, b->term.tag);
}

static void add_to_extreme(BwAccumulator *accumulator, void *state, BwValue *value) {
    Extreme *best = state;
    if (value->type == BW_VALUE_ERROR || (value->id && value->id == best->id))
        return;
    // How a better value compares with the best so far.
    const int wanted = accumulator->method->op == RASQAL_EXPR_MAX ? 1 : -1;
    BwSortKey key = bw_value_sort_key(value);
    if (best->id && key.rank == best->key.rank && BW_ORDER(best->key.number, key.number) == wanted)
        return;
    bw_value_spell(value, &accumulator->text);
    key.term = value->term;
    if (best->id && compare_fully(&key, &best->key) * wanted <= 0)
        return;
    best->id = bw_evaluator_intern(accumulator->evaluator, value);
    key.term = bw_context_term(accumulator->evaluator->context, best->id);
    best->key = key;
}

static BwId extreme_of(BwAccumulator *accumulator, const void *state) {
    (void)accumulator;
    return ((const Extreme *)state)->id;
}

static void add_to_concatenation(BwAccumulator *accumulator, void *state, BwValue *value) {
    Concatenation *whole = state;
    whole->spoiled |= value->type == BW_VALUE_ERROR || value->type == BW_VALUE_BLANK;
    if (whole->spoiled)
        return;
    bw_value_spell(value, &accumulator->text);
    BwStr text = value->term.text;
    if (!charge(accumulator, sizeof(Piece) + (value->id ? 0 : text.size)))
        return;
    if (!value->id)
        text.data = bw_arena_str(&accumulator->pieces, text);
    Piece *piece = bw_arena_alloc(&accumulator->pieces, 1, sizeof *piece);
    *piece = (Piece){whole->last, text};
    whole->size += text.size + (whole->last ? accumulator->separator.size : 0);
    whole->last = piece;
}

static char *put_before(char *end, BwStr text) {
    return text.size ? memcpy(end - text.size, text.data, text.size) : end;
}

static BwId concatenation_of(BwAccumulator *accumulator, const void *state) {
    const Concatenation *whole = state;
    BwContext *context = accumulator->evaluator->context;
    const size_t size = whole->size + 1;
    if (whole->spoiled || (size > accumulator->text.capacity && !charge(accumulator, size)))
        return 0;
    if (size > INT32_MAX) {
        context->stop = bw_either(context->stop, "a GROUP_CONCAT is longer than 2 GiB");
        return 0;
    }
    accumulator->text.size = 0;
    char *encoded = bw_buffer_room(&accumulator->text, size);
    encoded[0] = BW_STRING;
    char *end = encoded + size;
    for (const Piece *piece = whole->last; piece; piece = piece->previous) {
        end = put_before(end, piece->text);
        if (piece->previous)
            end = put_before(end, accumulator->separator);
    }
    return bw_context_id(context, (BwStr){encoded, size});
}

static const Method METHODS[] = {
    {RASQAL_EXPR_COUNT, sizeof(uint64_t), false, add_to_count, count_of},
    {RASQAL_EXPR_SUM, sizeof(Sum), true, add_to_sum, sum_of},
    {RASQAL_EXPR_AVG, sizeof(Sum), true, add_to_sum, average_of},
    {RASQAL_EXPR_MIN, sizeof(Extreme), true, add_to_extreme, extreme_of},
    {RASQAL_EXPR_MAX, sizeof(Extreme), true, add_to_extreme, extreme_of},
    {RASQAL_EXPR_GROUP_CONCAT, sizeof(Concatenation), true, add_to_concatenation, concatenation_of},
    {RASQAL_EXPR_SAMPLE, sizeof(BwId), false, add_to_sample, sample_of},
};

BwAccumulator *bw_accumulator_new(BwEvaluator *evaluator, const BwAggregate *aggregate) {
    BwAccumulator *accumulator = bw_arena_alloc(&evaluator->arena, 1, sizeof *accumulator);
    const Method *method = METHODS;
    while (method->op != aggregate->op && method->op != RASQAL_EXPR_SAMPLE)
        method++;
    accumulator->evaluator = evaluator;
    accumulator->method = method;
    accumulator->argument = bw_compile(evaluator, aggregate->argument);
    accumulator->separator = aggregate->separator.data ? aggregate->separator : BW_STR(" ");
    accumulator->distinct =
        aggregate->distinct && method->add != add_to_extreme && method->add != add_to_sample;
    return accumulator;
}

// NULL if there is no memory for it.
static void *state_of(BwAccumulator *accumulator, size_t group) {
    const size_t size = accumulator->method->state_size;
    if (group >= accumulator->capacity) {
        const size_t capacity = group + group / 2 + 1;
        const size_t added = (capacity - accumulator->capacity) * size;
        if (!charge(accumulator, added))
            return NULL;
        accumulator->states = bw_resize(accumulator->states, capacity, size);
        memset(accumulator->states + accumulator->capacity * size, 0, added);
        accumulator->capacity = capacity;
    }
    return accumulator->states + group * size;
}

void bw_accumulate(BwAccumulator *accumulator, size_t group, const BwId *row, uint64_t weight) {
    accumulator->weight = accumulator->distinct ? 1 : weight;
    void *state = state_of(accumulator, group);
    if (!state)
        return;
    const Method *method = accumulator->method;
    BwValue value;
    if (!accumulator->distinct &&
        (method->needs_value || accumulator->argument->root->kind != BW_CALL_VARIABLE)) {
        bw_program_evaluate(accumulator->argument, row, &value);
        method->add(accumulator, state, &value);
        return;
    }
    const BwId id = bw_evaluate(accumulator->argument, row);
    if (accumulator->distinct && id &&
        (!bw_map_first_visit(&accumulator->seen, bw_pair((BwId)group, id)) ||
         !charge(accumulator, SEEN_BYTES)))
        return;
    if (method->needs_value)
        bw_value_load(&value, accumulator->evaluator->context, id);
    else {
        value.type = id ? BW_VALUE_OTHER : BW_VALUE_ERROR;
        value.id = id;
    }
    method->add(accumulator, state, &value);
}

BwId bw_accumulator_result(BwAccumulator *accumulator, size_t group) {
    const void *state = state_of(accumulator, group);
    return state ? accumulator->method->result(accumulator, state) : 0;
}

void bw_accumulator_free(BwAccumulator *accumulator) {
    free(accumulator->states);
    bw_map_free(&accumulator->seen);
    bw_arena_free(&accumulator->pieces);
    free(accumulator->text.data);
}

void bw_accumulator_reset(BwAccumulator *accumulator) {
    bw_accumulator_free(accumulator);
    accumulator->evaluator->context->memory -= accumulator->charged;
    accumulator->states = NULL;
    accumulator->capacity = accumulator->charged = 0;
    accumulator->seen = (BwMap){0};
    accumulator->text = (BwBuffer){0};
}
