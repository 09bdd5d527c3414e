#include "remote/results.h"

#include "formats/common/json_values.h"

#include <jansson.h>

static BwStr copy_string(BwArena *arena, const json_t *string) {
    const size_t size = json_string_length(string);
    return size ? (BwStr){bw_arena_copy(arena, json_string_value(string), size), size} : BW_STR("");
}

static bool read_term(BwArena *arena, const json_t *binding, BwTerm *term) {
    const char *type = json_string_value(json_object_get(binding, "type"));
    const json_t *value = json_object_get(binding, "value");
    *term = (BwTerm){BW_UNBOUND, copy_string(arena, value), BW_STR("")};
    if (!type || !json_is_string(value))
        return !binding;
    if (bw_is_listed(type, "uri bnode")) {
        term->kind = bw_same(type, "uri") ? BW_IRI : BW_BLANK;
        return true;
    }
    const BwStr language = bw_str(json_string_value(json_object_get(binding, "xml:lang")));
    const BwStr datatype = copy_string(arena, json_object_get(binding, "datatype"));
    term->kind = BW_STRING;
    if (language.size)
        *term = (BwTerm){BW_TAGGED, term->text, bw_str(bw_arena_lower(arena, language))};
    else if (datatype.size && !bw_str_is(datatype, BW_XSD "string"))
        *term = (BwTerm){BW_TYPED, term->text, datatype};
    for (size_t i = 0; i < language.size; i++) {
        if (!bw_is_alnum(language.data[i]) && language.data[i] != '-')
            return false;
    }
    return bw_is_listed(type, "literal typed-literal");
}

// The result writers take a name as it stands.
static bool is_variable_name(BwStr name) {
    for (size_t i = 0; i < name.size; i++) {
        if (bw_is_ascii(name.data[i]) && !bw_is_alnum(name.data[i]) &&
            !bw_is_one_of(name.data[i], "_-."))
            return false;
    }
    return name.size;
}

static const char *read_table(BwRemoteResults *results, const json_t *root) {
    const json_t *names = json_object_get(json_object_get(root, "head"), "vars");
    const json_t *rows = json_object_get(json_object_get(root, "results"), "bindings");
    if (!json_is_array(names) || !json_is_array(rows))
        return "it lacks head.vars or results.bindings";
    for (size_t i = 0; i < json_array_size(names); i++) {
        BW_PUSH(results->variables, copy_string(&results->arena, json_array_get(names, i)));
        if (!is_variable_name(BW_LAST(results->variables)))
            return "a variable has no valid name";
    }
    for (; results->row_count < json_array_size(rows); results->row_count++) {
        const json_t *row = json_array_get(rows, results->row_count);
        BW_EACH (name, results->variables) {
            BwTerm term;
            if (!json_is_object(row) ||
                !read_term(&results->arena, json_object_get(row, name->data), &term))
                return bw_arena_format(&results->arena, "row %zu has no RDF term for ?%s",
                                       results->row_count + 1, name->data);
            BW_PUSH(results->cells, term);
        }
    }
    return NULL;
}

static const char *read_boolean(BwRemoteResults *results, const json_t *root) {
    const json_t *boolean = json_object_get(root, "boolean");
    results->boolean = json_is_true(boolean);
    if (json_is_boolean(boolean))
        return NULL;
    // Virtuoso 7.2 answers with a table.
    if (read_table(results, root) || results->variables.count != 1 ||
        !bw_str_is(results->variables.at[0], "__ASK_RETVAL"))
        return "it has no boolean";
    results->boolean = results->cells.count && bw_str_is(results->cells.at[0].text, "1");
    return NULL;
}

const char *bw_remote_results_read(BwRemoteResults *results, BwStr text, bool is_boolean) {
    json_error_t error;
    json_t *root = bw_json_parse(text, JSON_ALLOW_NUL, &error);
    if (!root)
        return bw_arena_format(&results->arena, "line %d: %s", error.line, error.text);
    results->is_boolean = is_boolean;
    const char *fault = is_boolean ? read_boolean(results, root) : read_table(results, root);
    json_decref(root);
    return fault;
}

void bw_remote_results_pass(const BwRemoteResults *results, const BwAnswer *answer) {
    if (results->is_boolean) {
        answer->boolean(answer->context, results->boolean);
        return;
    }
    const size_t width = results->variables.count;
    answer->head(answer->context, results->variables.at, width);
    for (size_t row = 0; row < results->row_count; row++) {
        if (!answer->row(answer->context, width ? results->cells.at + row * width : NULL, width))
            return;
    }
}

void bw_remote_results_free(BwRemoteResults *results) {
    bw_arena_free(&results->arena);
    free(results->variables.at);
    free(results->cells.at);
}
