// Makes the algebra's operators and expressions, in the arena of the result.
#include "sparql/parse/parser.h"

BwAlgebra *bw_new_operator(BwParser *parser, BwOperator op, const BwAlgebra *child) {
    BwAlgebra *node = bw_arena_alloc(parser->arena, 1, sizeof *node);
    node->op = op;
    node->limit = UINT64_MAX;
    if (child)
        BW_APPEND(parser->arena, node->children, child);
    return node;
}

static bool is_empty(const BwAlgebra *node) {
    return node->op == BW_OP_BGP && !node->patterns.count;
}

BwAlgebra *bw_new_pair(BwParser *parser, BwOperator op, const BwAlgebra *left,
                       const BwAlgebra *right) {
    BwAlgebra *node = bw_new_operator(parser, op, left);
    BW_APPEND(parser->arena, node->children, right);
    return node;
}

const BwAlgebra *bw_new_join(BwParser *parser, const BwAlgebra *left, const BwAlgebra *right) {
    return is_empty(left) ? right : bw_new_pair(parser, BW_OP_JOIN, left, right);
}

const BwAlgebra *bw_new_filter(BwParser *parser, const BwAlgebra *child, const BwExpr *condition) {
    BwAlgebra *node = bw_new_operator(parser, BW_OP_FILTER, child);
    node->expression = condition;
    return node;
}

const BwAlgebra *bw_new_extend(BwParser *parser, const BwAlgebra *child, BwVar variable,
                               const BwExpr *value) {
    BwAlgebra *node = bw_new_operator(parser, BW_OP_EXTEND, child);
    node->target.variable = variable;
    node->expression = value;
    return node;
}

BwExpr *bw_new_call(BwParser *parser, rasqal_op op, const BwExpr *argument) {
    BwExpr *call = bw_arena_alloc(parser->arena, 1, sizeof *call);
    call->kind = BW_EXPR_CALL;
    call->op = op;
    if (argument)
        BW_APPEND(parser->arena, call->arguments, argument);
    return call;
}

const BwExpr *bw_slot_expression(BwParser *parser, BwSlot slot) {
    BwExpr *leaf = bw_arena_alloc(parser->arena, 1, sizeof *leaf);
    leaf->kind = slot.variable ? BW_EXPR_VARIABLE : BW_EXPR_CONSTANT;
    leaf->variable = slot.variable;
    leaf->term = slot.term;
    return leaf;
}
