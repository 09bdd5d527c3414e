#include "sparql/exec/forms.h"

// In a template, a blank node is made anew for each solution.
typedef struct {
    BwOperand slots[3];
    bool fresh[3];
} Template;

typedef struct {
    BwStep step;
    const BwParsedQuery *query;
    const BwAnswer *answer;
    BwTerm *terms;
    BwId *held; // up to BW_READ_AHEAD rows of a SELECT, whose terms are fetched together
    BwStr *fetched;
    size_t held_count;
    BW_VEC(Template) templates;
    BW_VEC(BwOperand) described;
    BwRowSet written; // triples, or the resources to describe
    BwNodes nodes;
} Form;

static bool write_held(BwStep *step, bool wanted) {
    Form *form = (Form *)step;
    BwContext *context = &step->machine->context;
    const size_t width = form->query->columns.count;
    for (size_t i = 0; i < form->held_count * width; i++) {
        form->fetched[i] = bw_context_encoded(context, form->held[i]);
        __builtin_prefetch(form->fetched[i].data);
    }
    bool taken = true;
    for (size_t row = 0; row < form->held_count && taken; row++) {
        for (size_t i = 0; i < width; i++)
            form->terms[i] = bw_term_decode(form->fetched[row * width + i]);
        taken = form->answer->row(form->answer->context, form->terms, width);
    }
    form->held_count = 0;
    bw_forget_written(step->machine->evaluator);
    return wanted && taken;
}

static bool select_row(BwStep *step) {
    Form *form = (Form *)step;
    const BwVars *columns = &form->query->columns;
    if (step->machine->context.stop)
        return false;
    bw_row_gather(form->held + form->held_count * columns->count, step->machine->row, columns);
    form->held_count++;
    return form->held_count < BW_READ_AHEAD || write_held(step, true);
}

static bool ask_row(BwStep *step) {
    step->rows++;
    return false;
}

static void write_triple(Form *form, const BwTerm terms[3]) {
    BwNodes *nodes = &form->nodes;
    bw_sink_add(form->answer->triples, bw_node_of_term(nodes, terms[0]),
                bw_node_of_term(nodes, terms[1]), bw_node_of_term(nodes, terms[2]), NULL, BW_PLAIN);
    bw_nodes_clear(nodes);
}

static BwTerm fresh_blank(Form *form, BwId label) {
    BwGraph *graph = form->step.machine->context.graph;
    const char *bytes = bw_arena_format(&form->nodes.arena, "_row%llun%u",
                                        (unsigned long long)form->step.rows, label);
    while (graph->find(graph, bw_str(bytes)))
        bytes = bw_arena_format(&form->nodes.arena, "%sx", bytes);
    return bw_term_decode(bw_str(bytes));
}

static void construct_triple(Form *form, const Template *template) {
    BwContext *context = &form->step.machine->context;
    BwId ids[3];
    BwTerm terms[3];
    for (size_t i = 0; i < 3; i++) {
        ids[i] = bw_operand_value(form->step.machine, template->slots[i]);
        terms[i] = bw_context_term(context, ids[i]);
    }
    if (!ids[0] || !ids[2] || bw_term_is_literal(terms[0]) || terms[1].kind != BW_IRI)
        return;
    if (!template->fresh[0] && !template->fresh[2] &&
        !bw_row_set_adds(&form->written, context, ids))
        return;
    for (size_t i = 0; i < 3; i++)
        if (template->fresh[i])
            terms[i] = fresh_blank(form, ids[i]);
    write_triple(form, terms);
}

static bool construct_row(BwStep *step) {
    Form *form = (Form *)step;
    step->rows++;
    BW_EACH (template, form->templates)
        construct_triple(form, template);
    return !step->machine->context.stop;
}

static bool describe_row(BwStep *step) {
    Form *form = (Form *)step;
    BW_EACH (operand, form->described) {
        const BwId id = bw_operand_value(step->machine, *operand);
        if (id)
            bw_row_set_number(&form->written, &step->machine->context, &id);
    }
    return !step->machine->context.stop;
}

// Each resource's triples, and those of the blank nodes that they lead to.
static void write_descriptions(Form *form) {
    BwContext *context = &form->step.machine->context;
    for (size_t i = 0; i < form->written.rows.count && bw_tick(context); i++) {
        BwMatch match =
            bw_match(context->graph, (BwQuad){.subject = form->written.rows.cells[i]}, false);
        while (bw_match_next(&match) && bw_tick(context)) {
            const BwTerm terms[3] = {bw_context_term(context, match.found.subject),
                                     bw_context_term(context, match.found.predicate),
                                     bw_context_term(context, match.found.object)};
            if (terms[2].kind == BW_BLANK)
                bw_row_set_number(&form->written, context, &match.found.object);
            write_triple(form, terms);
        }
    }
}

void bw_answer_finish(BwStep *step) {
    Form *form = (Form *)step;
    if (form->query->form == BW_ASK)
        form->answer->boolean(form->answer->context, step->rows > 0);
    if (form->query->form == BW_DESCRIBE && describe_row(step))
        write_descriptions(form);
}

static void release_form(BwStep *step) {
    bw_row_set_free(&((Form *)step)->written);
    bw_nodes_free(&((Form *)step)->nodes);
}

static void add_templates(Form *form) {
    BwMachine *machine = form->step.machine;
    BW_EACH (pattern, form->query->construct) {
        const BwSlot slots[3] = {pattern->subject, pattern->predicate, pattern->object};
        Template template;
        for (size_t i = 0; i < 3; i++) {
            template.slots[i] = bw_operand(machine, slots[i]);
            template.fresh[i] =
                !slots[i].variable && bw_term_decode(slots[i].term).kind == BW_BLANK;
        }
        BW_APPEND(&machine->arena, form->templates, template);
    }
}

BwStep *bw_answer_step(BwMachine *machine, BwWorld *world, const BwParsedQuery *query,
                       const BwAnswer *answer) {
    static BwRunStep *const RUN[] = {[BW_SELECT] = select_row,
                                     [BW_ASK] = ask_row,
                                     [BW_CONSTRUCT] = construct_row,
                                     [BW_DESCRIBE] = describe_row};
    Form *form = bw_step_new(machine, sizeof *form, RUN[query->form]);
    form->step.release = release_form;
    form->step.flush = write_held;
    form->fetched =
        bw_arena_alloc(&machine->arena, query->columns.count + 1, BW_READ_AHEAD * sizeof(BwStr));
    form->held = bw_machine_ids(machine, BW_READ_AHEAD * query->columns.count);
    form->query = query;
    form->answer = answer;
    form->nodes.world = world;
    form->written.rows.width = query->form == BW_CONSTRUCT ? 3 : 1;
    add_templates(form);
    BW_EACH (slot, query->describe)
        BW_APPEND(&machine->arena, form->described, bw_operand(machine, *slot));
    if (query->form == BW_SELECT) {
        form->terms = bw_arena_alloc(&machine->arena, query->columns.count + 1, sizeof(BwTerm));
        BwStr *names = bw_arena_alloc(&machine->arena, query->columns.count + 1, sizeof(BwStr));
        for (size_t i = 0; i < query->columns.count; i++)
            names[i] = query->names.at[query->columns.at[i]];
        answer->head(answer->context, names, query->columns.count);
    }
    return &form->step;
}
