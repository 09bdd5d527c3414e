// A block of YAML as JSON values. A scalar is its text as written, or null: never a number or a
// truth value.
#ifndef BW_FORMATS_YAML_VALUES_H
#define BW_FORMATS_YAML_VALUES_H

#include "formats/yaml/blocks.h"

#include <jansson.h>

// What lasts from one block of a file to the next. It starts zeroed.
typedef struct {
    BwYamlBlock block;
    json_t *anchors;    // each name to its value, that value's weight and its depth
    size_t anchored;    // the weight of all that was put into `anchors`
    size_t expanded;    // the weight that aliases have added
    size_t allowance;   // what they may add beyond the limit, which grows with the file
    bool has_forgotten; // some anchors
} BwYaml;

// Parses `yaml->block`. The caller releases the value, and must not change what is inside it, since
// aliases share that. If the block is broken, this is NULL and reports that `what` was skipped,
// unless `diag` is NULL.
json_t *bw_yaml_parse(BwYaml *yaml, BwDiag *diag, const char *what);
void bw_yaml_free(BwYaml *yaml);

#endif
