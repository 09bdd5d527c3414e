// Runs compiled expressions.
#include "sparql/expr/evaluator.h"

enum { MEMO_SIZE = 4096, RUNS_BEFORE_MEMO = 64, LONG_TEXT = 1 << 16 };
// About what a full memo refers to, and little enough to stay in the processor's cache.
enum { MOST_WRITTEN_BYTES = 1 << 19 };

bool bw_call_reserve(BwCall *call, size_t more) {
    const size_t needed = call->text.size + more;
    if (needed <= call->charged)
        return true;
    // A buffer grows by doubling.
    if (!bw_charge(call->evaluator->context, needed * 2 - call->charged))
        return false;
    call->charged = needed * 2;
    return true;
}

BwId bw_evaluator_intern(BwEvaluator *evaluator, BwValue *value) {
    if (value->type == BW_VALUE_ERROR || value->id)
        return value->id;
    bw_value_spell(value, &evaluator->spelling);
    return bw_context_intern(evaluator->context, value->term);
}

static BwTruth negate(BwTruth truth) {
    return truth == BW_NEITHER ? truth : (BwTruth)(truth == BW_FALSE);
}

// A constant is not copied.
static inline const BwValue *operand(BwCall *call, const BwId *row, BwValue *room) {
    if (call->kind == BW_CALL_CONSTANT)
        return &call->constant;
    if (call->kind == BW_CALL_VARIABLE)
        bw_value_load(room, call->evaluator->context, row[call->variable]);
    else
        bw_call_evaluate(call, row, room);
    return room;
}

static BwId id_of(BwCall *call, const BwId *row) {
    if (call->kind == BW_CALL_VARIABLE)
        return row[call->variable];
    if (call->kind == BW_CALL_CONSTANT)
        return call->constant.id;
    BwValue value;
    bw_call_evaluate(call, row, &value);
    return bw_evaluator_intern(call->evaluator, &value);
}

static bool is_member(const BwKeys *members, BwId id) {
    const uint64_t *at = members->at;
    for (size_t count = members->count; count > 1; count -= count / 2)
        at += at[count / 2] <= id ? count / 2 : 0;
    return *at == id;
}

// False if the terms have to be looked at as values.
static bool decide_on_ids(const BwCall *call, const BwId *row, bool error_is_false,
                          BwTruth *truth) {
    const BwCall *left = call->arguments.at[0];
    const BwId id = left->kind == BW_CALL_VARIABLE ? row[left->variable] : 0;
    if (!id)
        return false;
    if (call->members.count) {
        *truth = (BwTruth)is_member(&call->members, id);
        return *truth == BW_TRUE || error_is_false || !call->has_plain_member;
    }
    if (call->arguments.count != 2 || call->arguments.at[1]->kind != BW_CALL_VARIABLE)
        return false;
    const BwId other = row[call->arguments.at[1]->variable];
    *truth = other ? (BwTruth)(id == other) : BW_NEITHER;
    const BwTermKind kind = bw_context_term(call->evaluator->context, id).kind;
    return kind != BW_TYPED && (kind != BW_STRING || *truth != BW_FALSE || error_is_false);
}

static BwTruth find_in_hashed(const BwCall *call, const BwValue *value) {
    if (value->type == BW_VALUE_ERROR)
        return BW_NEITHER;
    const uint32_t hash = bw_member_hash(value);
    for (size_t i = bw_keys_lower_bound(&call->hashed, bw_pair(hash, 0));
         i < call->hashed.count && bw_first(call->hashed.at[i]) == hash; i++) {
        if (bw_value_equal(value, &call->arguments.at[bw_second(call->hashed.at[i])]->constant) ==
            BW_TRUE)
            return BW_TRUE;
    }
    for (BwValueType type = 0; type <= BW_VALUE_OTHER; type++) {
        if (call->samples[type] && bw_value_equal(value, call->samples[type]) == BW_NEITHER)
            return BW_NEITHER;
    }
    return BW_FALSE;
}

static BwTruth test_in(BwCall *call, const BwId *row, bool error_is_false) {
    BwTruth truth = BW_FALSE;
    if (decide_on_ids(call, row, error_is_false, &truth))
        return truth;
    BwValue rooms[2];
    const BwValue *left = operand(call->arguments.at[0], row, &rooms[0]);
    if (call->samples)
        return find_in_hashed(call, left);
    truth = BW_FALSE;
    for (size_t i = 1; i < call->arguments.count && truth != BW_TRUE; i++) {
        const BwTruth equal = bw_value_equal(left, operand(call->arguments.at[i], row, &rooms[1]));
        truth = equal == BW_FALSE ? truth : equal;
    }
    return truth;
}

static BwTruth test_order(BwCall *call, const BwId *row) {
    BwValue rooms[2];
    const BwValue *left = operand(call->arguments.at[0], row, &rooms[0]);
    switch (bw_value_compare(left, operand(call->arguments.at[1], row, &rooms[1]))) {
    case BW_LESS:
        return (BwTruth)(call->op == RASQAL_EXPR_LT || call->op == RASQAL_EXPR_LE);
    case BW_EQUAL:
        return (BwTruth)(call->op == RASQAL_EXPR_LE || call->op == RASQAL_EXPR_GE);
    case BW_GREATER:
        return (BwTruth)(call->op == RASQAL_EXPR_GT || call->op == RASQAL_EXPR_GE);
    case BW_UNORDERED:
        return BW_FALSE;
    default:
        return BW_NEITHER;
    }
}

static BwTruth test_same_term(BwCall *call, const BwId *row) {
    const BwId a = id_of(call->arguments.at[0], row);
    const BwId b = id_of(call->arguments.at[1], row);
    return a && b ? (BwTruth)(a == b) : BW_NEITHER;
}

static BwTruth test(BwCall *call, const BwId *row, bool error_is_false);

static BwTruth test_chain(BwCall *call, const BwId *row, bool error_is_false) {
    const BwTruth decisive = call->kind == BW_CALL_OR ? BW_TRUE : BW_FALSE;
    BwTruth truth = negate(decisive);
    for (size_t i = 0; i < call->arguments.count; i++) {
        const BwTruth part = test(call->arguments.at[i], row, error_is_false);
        if (part == decisive)
            return part;
        if (part == BW_NEITHER)
            truth = part;
    }
    return truth;
}

// With `error_is_false` the caller treats the two alike, so either may be returned for the other.
static BwTruth test(BwCall *call, const BwId *row, bool error_is_false) {
    BwValue room;
    switch (call->kind) {
    case BW_CALL_AND:
    case BW_CALL_OR:
        return test_chain(call, row, error_is_false);
    case BW_CALL_NOT:
        return negate(test(call->arguments.at[0], row, false));
    case BW_CALL_BOUND:
        return (BwTruth)(id_of(call->arguments.at[0], row) != 0);
    case BW_CALL_EXISTS:
        return (BwTruth)call->evaluator->exists.test(call->evaluator->exists.context, call->exists);
    case BW_CALL_SAME_TERM:
        return test_same_term(call, row);
    case BW_CALL_IN:
        return call->negated ? negate(test_in(call, row, false))
                             : test_in(call, row, error_is_false);
    case BW_CALL_ORDER:
        return test_order(call, row);
    default:
        return bw_value_truth(operand(call, row, &room));
    }
}

// The clock is read every so many rows, which is too seldom if each has a long text.
static bool is_in_time(const BwCall *call, const BwValue *value) {
    return !bw_value_is_text(value) || value->term.text.size < LONG_TEXT ||
           bw_context_check(call->evaluator->context);
}

static void apply(BwCall *call, const BwId *row, BwValue *result) {
    BwValue arguments[BW_MOST_ARGUMENTS];
    for (size_t i = 0; i < BW_MOST_ARGUMENTS; i++)
        arguments[i].type = BW_VALUE_ERROR;
    bw_value_set_type(result, BW_VALUE_ERROR);
    for (size_t i = 0; i < call->arguments.count; i++) {
        const BwValue *argument = operand(call->arguments.at[i], row, &arguments[i]);
        if (argument->type == BW_VALUE_ERROR || !is_in_time(call, argument))
            return;
        if (argument != &arguments[i])
            arguments[i] = *argument;
    }
    call->text.size = 0;
    call->function(call, arguments, result);
}

static void concatenate(BwCall *call, const BwId *row, BwValue *result) {
    BwTerm term = {BW_STRING, BW_STR(""), BW_STR("")};
    bw_value_set_type(result, BW_VALUE_ERROR);
    call->text.size = 0;
    for (size_t i = 0; i < call->arguments.count; i++) {
        BwValue room;
        const BwValue *part = operand(call->arguments.at[i], row, &room);
        if (!bw_value_is_text(part) || !bw_call_append(call, part->term.text))
            return;
        if (!i)
            term = part->term;
        else if (!bw_str_equal(term.tag, part->term.tag))
            term = (BwTerm){BW_STRING, BW_STR(""), BW_STR("")};
    }
    term.text = bw_buffer_str(&call->text);
    bw_value_set_term(result, term);
}

static void choose(BwCall *call, const BwId *row, BwValue *result) {
    const BwTruth truth = test(call->arguments.at[0], row, false);
    if (truth == BW_NEITHER)
        bw_value_set_type(result, BW_VALUE_ERROR);
    else
        bw_call_evaluate(call->arguments.at[truth == BW_TRUE ? 1 : 2], row, result);
}

void bw_call_evaluate(BwCall *call, const BwId *row, BwValue *result) {
    switch (call->kind) {
    case BW_CALL_CONSTANT:
        *result = call->constant;
        break;
    case BW_CALL_VARIABLE:
        bw_value_load(result, call->evaluator->context, row[call->variable]);
        break;
    case BW_CALL_FUNCTION:
        apply(call, row, result);
        break;
    case BW_CALL_IF:
        choose(call, row, result);
        break;
    case BW_CALL_COALESCE:
        bw_value_set_type(result, BW_VALUE_ERROR);
        for (size_t i = 0; i < call->arguments.count && result->type == BW_VALUE_ERROR; i++)
            bw_call_evaluate(call->arguments.at[i], row, result);
        break;
    case BW_CALL_CONCAT:
        concatenate(call, row, result);
        break;
    default:
        bw_value_set_truth(result, test(call, row, false));
    }
}

// Numbers the solutions, for BNODE("x"). Several expressions see one solution in turn; the next
// begins when one of them runs again.
static void begin(BwProgram *program) {
    if (!program->labels_blanks)
        return;
    BwEvaluator *evaluator = program->evaluator;
    if (program->solution == evaluator->solution)
        evaluator->solution++;
    program->solution = evaluator->solution;
}

void bw_leave_solution(BwProgram *program) {
    if (program->labels_blanks)
        program->evaluator->solution++;
}

// Where the answer for this row is or would be remembered; NULL if it is not to be.
static inline BwMemo *find_memo(BwProgram *program, BwMemoKind kind, const BwId *row) {
    if (!program->memo_variable || !row[program->memo_variable])
        return NULL;
    if (!program->memos[kind]) {
        BwEvaluator *evaluator = program->evaluator;
        program->runs++;
        if (program->runs < RUNS_BEFORE_MEMO ||
            !bw_charge(evaluator->context, MEMO_SIZE * sizeof(BwMemo)))
            return NULL;
        program->memos[kind] = bw_arena_alloc(&evaluator->arena, MEMO_SIZE, sizeof(BwMemo));
    }
    return &program->memos[kind][row[program->memo_variable] % MEMO_SIZE];
}

void bw_set_apart(BwProgram *program, bool is_only_written) {
    BwEvaluator *evaluator = program->evaluator;
    if (program->root->kind == BW_CALL_CONSTANT)
        return;
    program->is_apart = true;
    evaluator->keeps_apart |= !is_only_written;
    BW_APPEND(&evaluator->arena, evaluator->apart, program);
}

void bw_forget_written(BwEvaluator *evaluator) {
    if (evaluator->keeps_apart || evaluator->context->apart_bytes < MOST_WRITTEN_BYTES)
        return;
    bw_context_forget_apart(evaluator->context);
    BW_EACH (program, evaluator->apart) {
        if ((*program)->memos[BW_MEMO_ID])
            memset((*program)->memos[BW_MEMO_ID], 0, MEMO_SIZE * sizeof(BwMemo));
    }
}

static BwId result_id(const BwProgram *program, BwValue *value) {
    BwEvaluator *evaluator = program->evaluator;
    if (value->type == BW_VALUE_ERROR)
        return 0;
    if (!program->is_apart)
        return bw_evaluator_intern(evaluator, value);
    bw_value_spell(value, &evaluator->spelling);
    return bw_context_set_apart(evaluator->context, value->term);
}

BwId bw_evaluate(BwProgram *program, const BwId *row) {
    if (program->root->kind == BW_CALL_VARIABLE)
        return row[program->root->variable];
    BwMemo *memo = find_memo(program, BW_MEMO_ID, row);
    if (memo && memo->id == row[program->memo_variable])
        return memo->answer;
    begin(program);
    BwValue value;
    bw_call_evaluate(program->root, row, &value);
    const BwId id = result_id(program, &value);
    if (memo)
        *memo = (BwMemo){row[program->memo_variable], id};
    return id;
}

bool bw_evaluate_up_to(BwProgram *program, const BwId *row, const BwSortKey *bound, bool descending,
                       BwId *id) {
    if (program->memo_variable) {
        *id = bw_evaluate(program, row);
        return true;
    }
    begin(program);
    BwValue value;
    bw_call_evaluate(program->root, row, &value);
    if (value.type != BW_VALUE_ERROR) {
        const BwSortKey key = bw_value_sort_key(&value);
        if (key.rank == bound->rank && BW_ORDER(key.number, bound->number) == (descending ? -1 : 1))
            return false;
    }
    *id = result_id(program, &value);
    return true;
}

bool bw_holds_for(BwProgram *program, const BwId *row) {
    BwMemo *memo = find_memo(program, BW_MEMO_TRUTH, row);
    if (memo && memo->id == row[program->memo_variable])
        return memo->answer;
    begin(program);
    const bool holds = test(program->root, row, true) == BW_TRUE;
    if (memo)
        *memo = (BwMemo){row[program->memo_variable], holds};
    return holds;
}

void bw_program_evaluate(BwProgram *program, const BwId *row, BwValue *result) {
    BwMemo *memo = find_memo(program, BW_MEMO_INTEGER, row);
    if (memo && memo->id == row[program->memo_variable]) {
        bw_value_set_number(result, bw_integer(memo->answer));
        return;
    }
    begin(program);
    bw_call_evaluate(program->root, row, result);
    // Only a computed integer is wholly told by its value.
    if (memo && result->type == BW_VALUE_NUMBER && result->term.kind == BW_UNBOUND &&
        result->number.kind == BW_INTEGER && !result->number.wide &&
        result->number.digits == (uint32_t)result->number.digits)
        *memo = (BwMemo){row[program->memo_variable], (uint32_t)result->number.digits};
}
