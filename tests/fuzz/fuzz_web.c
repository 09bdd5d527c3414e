// JSON-LD, and the metadata in HTML pages.
#include "fuzz.h"

void fuzz_one(BwStr input, unsigned variant) {
    fuzz_convert(input, bw_str_starts(input, "<") ? "html" : "jsonld", variant);
}
