#include "sparql/plan/text.h"

static void put_slot(BwBuffer *out, const BwPlanner *planner, BwSlot slot) {
    if (!slot.variable) {
        bw_put_turtle_term(out, bw_term_decode(slot.term));
        return;
    }
    const BwStr name = planner->query->names.at[slot.variable];
    bw_put_char(out, '?');
    bw_put_str(out, name);
    if (!name.size)
        bw_put_format(out, "_%u", slot.variable);
}

static void put_path(BwBuffer *out, const BwPath *path) {
    static const struct {
        const char *open;
        const char *between;
        const char *close;
    } MARKS[] = {
        [BW_PATH_LINK] = {"", "", ""},         [BW_PATH_INVERSE] = {"^", "", ""},
        [BW_PATH_SEQUENCE] = {"(", "/", ")"},  [BW_PATH_ALTERNATIVE] = {"(", "|", ")"},
        [BW_PATH_ZERO_OR_ONE] = {"", "", "?"}, [BW_PATH_ZERO_OR_MORE] = {"", "", "*"},
        [BW_PATH_ONE_OR_MORE] = {"", "", "+"}, [BW_PATH_NEGATED] = {"!(", "|", ")"},
    };
    bw_put(out, MARKS[path->kind].open);
    if (path->kind == BW_PATH_LINK)
        bw_put_turtle_term(out, bw_term_decode(path->iri));
    BW_EACH (part, path->parts) {
        bw_put(out, part == path->parts.at ? "" : MARKS[path->kind].between);
        put_path(out, *part);
    }
    bw_put(out, MARKS[path->kind].close);
}

static void put_expression(BwBuffer *out, const BwPlanner *planner, const BwExpr *expression) {
    if (expression->kind == BW_EXPR_EXISTS) {
        bw_put(out, "exists");
    } else if (expression->kind == BW_EXPR_CALL && expression->op != RASQAL_EXPR_FUNCTION) {
        bw_put(out, expression->op == RASQAL_EXPR_BANG
                        ? "not"
                        : rasqal_expression_op_label(expression->op));
    } else {
        put_slot(out, planner, (BwSlot){expression->variable, expression->term});
    }
    if (expression->kind != BW_EXPR_CALL)
        return;
    bw_put_char(out, '(');
    BW_EACH (argument, expression->arguments) {
        bw_put(out, argument == expression->arguments.at ? "" : ", ");
        put_expression(out, planner, *argument);
    }
    bw_put_char(out, ')');
}

const char *bw_label_pattern(BwPlanner *planner, const char *word, const BwPattern *pattern) {
    if (!planner->labelled)
        return word;
    BwBuffer out = {0};
    bw_put_format(&out, "%s ", word);
    put_slot(&out, planner, pattern->subject);
    bw_put_char(&out, ' ');
    if (pattern->path)
        put_path(&out, pattern->path);
    else
        put_slot(&out, planner, pattern->predicate);
    bw_put_char(&out, ' ');
    put_slot(&out, planner, pattern->object);
    return bw_buffer_finish(&out, &planner->machine->arena);
}

const char *bw_label_expression(BwPlanner *planner, const char *word, const BwExpr *expression) {
    if (!planner->labelled)
        return word;
    BwBuffer out = {0};
    bw_put_format(&out, "%s ", word);
    put_expression(&out, planner, expression);
    return bw_buffer_finish(&out, &planner->machine->arena);
}

const char *bw_label_variables(BwPlanner *planner, const char *word, BwVars variables) {
    if (!planner->labelled)
        return word;
    BwBuffer out = {0};
    bw_put(&out, word);
    BW_EACH (variable, variables) {
        bw_put_char(&out, ' ');
        put_slot(&out, planner, (BwSlot){.variable = *variable});
    }
    return bw_buffer_finish(&out, &planner->machine->arena);
}

static void put_pipeline(BwBuffer *out, const BwStep *first, size_t depth) {
    for (const BwStep *step = first; step; step = step->next) {
        if (!step->label)
            continue;
        bw_put_format(out, step->estimate < 1e10 ? "%10.0f %10llu  " : "%10.1e %10llu  ",
                      step->estimate, (unsigned long long)step->rows);
        bw_put_repeated(out, ' ', 2 * depth);
        bw_put_format(out, "%s\n", step->label);
        BW_EACH (input, step->inputs)
            put_pipeline(out, *input, depth + 1);
    }
}

void bw_put_plan(BwBuffer *out, const BwStep *first) {
    bw_put(out, " estimated       true  step\n");
    put_pipeline(out, first, 0);
}
