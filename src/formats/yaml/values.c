#include "formats/yaml/values.h"

#include "base/limits.h"

#include <yaml.h>

// A value's weight is the bytes of its texts, and this much for each node.
enum { NODE_WEIGHT = 32 };

typedef struct {
    BwYaml *yaml;
    yaml_parser_t parser;
    yaml_event_t event;
    const char *problem;
    size_t problem_line; // within the block, from 0
    size_t nodes;
    size_t weight;  // with aliases expanded
    size_t deepest; // within the current node, with aliases expanded
} Parse;

static json_t *fail(Parse *parse, const char *problem) {
    parse->problem = problem;
    parse->problem_line = parse->event.start_mark.line;
    return NULL;
}

static bool advance(Parse *parse) {
    yaml_event_delete(&parse->event);
    if (yaml_parser_parse(&parse->parser, &parse->event))
        return true;
    parse->problem = bw_must((void *)parse->parser.problem); // only a lack of memory has no text
    parse->problem_line = parse->parser.problem_mark.line;
    return false;
}

static json_t *read_scalar(Parse *parse) {
    const BwStr text = {(const char *)parse->event.data.scalar.value,
                        parse->event.data.scalar.length};
    if (text.size > BW_MAX_FIELD_BYTES)
        return fail(parse, "a value is longer than the limit of 16 MB");
    parse->weight += text.size;
    // "Null" is also a family name, so that spelling is a text.
    if (parse->event.data.scalar.plain_implicit &&
        (!text.size || bw_is_listed(text.data, "~ null")))
        return json_null();
    json_t *value = json_stringn(text.data, text.size);
    return value ? value : fail(parse, "a value is not valid Unicode");
}

static json_t *read_alias(Parse *parse, size_t depth) {
    BwYaml *yaml = parse->yaml;
    const json_t *anchor =
        json_object_get(yaml->anchors, (const char *)parse->event.data.alias.anchor);
    if (!anchor)
        return fail(parse, yaml->has_forgotten
                               ? "an alias names no anchor within the limit of the last 64 MB"
                               : "an alias names no anchor that was read before it");
    const size_t weight = (size_t)json_integer_value(json_array_get(anchor, 1));
    const size_t reach = depth + (size_t)json_integer_value(json_array_get(anchor, 2));
    if (reach > BW_MAX_NESTING)
        return fail(parse, "its aliases are nested past the limit of 200");
    if (yaml->expanded + weight > BW_MAX_ADDED_BYTES + yaml->allowance ||
        parse->weight + weight > BW_MAX_RECORD_BYTES)
        return fail(parse, "aliases add more than the limit of 64 MB");
    yaml->expanded += weight;
    parse->weight += weight;
    parse->deepest = BW_MAX(parse->deepest, reach);
    return json_incref(json_array_get(anchor, 0));
}

static json_t *read_node(Parse *parse, size_t depth);

static json_t *read_sequence(Parse *parse, size_t depth) {
    json_t *list = bw_must(json_array());
    while (!parse->problem && advance(parse) && parse->event.type != YAML_SEQUENCE_END_EVENT)
        json_array_append_new(list, read_node(parse, depth + 1));
    return list;
}

// The value of `<<` is a mapping, or a list of them, whose members are the defaults.
static void merge_defaults(json_t *object) {
    json_t *defaults = json_incref(json_object_get(object, "<<"));
    json_object_del(object, "<<");
    json_object_update_missing(object, defaults);
    for (size_t i = 0; i < json_array_size(defaults); i++)
        json_object_update_missing(object, json_array_get(defaults, i));
    json_decref(defaults);
}

static json_t *read_mapping(Parse *parse, size_t depth) {
    json_t *object = bw_must(json_object());
    while (!parse->problem && advance(parse) && parse->event.type != YAML_MAPPING_END_EVENT) {
        json_t *key = read_node(parse, depth + 1);
        const char *name = json_string_value(key);
        if (key && !name)
            fail(parse, "a key is no text");
        else if (name && json_object_get(object, name))
            fail(parse, "a key is given twice");
        else if (name && advance(parse))
            json_object_set_new(object, name, read_node(parse, depth + 1));
        json_decref(key);
    }
    merge_defaults(object);
    return object;
}

static const char *anchor_of(const yaml_event_t *event) {
    if (event->type == YAML_SCALAR_EVENT)
        return (const char *)event->data.scalar.anchor;
    return (const char *)(event->type == YAML_MAPPING_START_EVENT
                              ? event->data.mapping_start.anchor
                              : event->data.sequence_start.anchor);
}

// At the limit all earlier anchors are forgotten, so that memory does not grow with the file.
static void remember(BwYaml *yaml, const char *name, json_t *value, size_t weight, size_t height) {
    if (!yaml->anchors || yaml->anchored > BW_MAX_ADDED_BYTES) {
        yaml->has_forgotten = yaml->anchors != NULL;
        json_decref(yaml->anchors);
        yaml->anchors = bw_must(json_object());
        yaml->anchored = 0;
    }
    yaml->anchored += weight + strlen(name);
    json_object_set_new(yaml->anchors, name,
                        bw_must(json_pack("[OII]", value, (json_int_t)weight, (json_int_t)height)));
}

static json_t *read_content(Parse *parse, size_t depth) {
    json_t *value = parse->event.type == YAML_SCALAR_EVENT          ? read_scalar(parse)
                    : parse->event.type == YAML_MAPPING_START_EVENT ? read_mapping(parse, depth)
                                                                    : read_sequence(parse, depth);
    if (!parse->problem)
        return value;
    json_decref(value);
    return NULL;
}

// Reads the node that the current event starts. NULL after a problem.
static json_t *read_node(Parse *parse, size_t depth) {
    if (depth > BW_MAX_NESTING)
        return fail(parse, "it is nested past the limit of 200");
    if (++parse->nodes > BW_MAX_RECORD_ITEMS)
        return fail(parse, "it has more values than the limit of 2,000,000");
    if (parse->event.type == YAML_ALIAS_EVENT)
        return read_alias(parse, depth);
    char *anchor = anchor_of(&parse->event) ? bw_duplicate(anchor_of(&parse->event)) : NULL;
    const size_t weight_before = parse->weight;
    const size_t deepest_before = parse->deepest;
    parse->weight += NODE_WEIGHT;
    parse->deepest = depth;
    json_t *value = read_content(parse, depth);
    if (anchor && value)
        remember(parse->yaml, anchor, value, parse->weight - weight_before, parse->deepest - depth);
    parse->deepest = BW_MAX(parse->deepest, deepest_before);
    free(anchor);
    return value;
}

static json_t *read_document(Parse *parse) {
    json_t *value = NULL;
    while (!parse->problem && advance(parse) && parse->event.type != YAML_STREAM_END_EVENT) {
        if (parse->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        if (value)
            fail(parse, "a second document starts inside it");
        else if (advance(parse))
            value = read_node(parse, 0);
    }
    if (!parse->problem)
        return value ? value : json_null();
    json_decref(value);
    return NULL;
}

json_t *bw_yaml_parse(BwYaml *yaml, BwDiag *diag, const char *what) {
    const BwStr text = bw_buffer_str(&yaml->block.text);
    Parse parse = {.yaml = yaml};
    bw_must(yaml_parser_initialize(&parse.parser) ? &parse : NULL);
    yaml_parser_set_input_string(&parse.parser, (const unsigned char *)text.data, text.size);
    yaml->allowance += BW_ADDED_PER_ENTRY;
    json_t *value = yaml->block.is_too_long ? fail(&parse, "it is longer than the limit of 64 MB")
                                            : read_document(&parse);
    const size_t line = yaml->block.place.line + parse.problem_line;
    if (!value && diag)
        bw_report(diag, BW_SKIPPED, yaml->block.place, "yaml-syntax",
                  "skipped the %s that starts here: %s (line %zu)", what, parse.problem,
                  BW_MIN(line, (size_t)yaml->block.last_line));
    yaml_event_delete(&parse.event);
    yaml_parser_delete(&parse.parser);
    return value;
}

void bw_yaml_free(BwYaml *yaml) {
    json_decref(yaml->anchors);
    free(yaml->block.text.data);
}
