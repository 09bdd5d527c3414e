// JSON records: their framing, each format, and the markup in values.
#include "fuzz.h"

void fuzz_one(BwStr input, unsigned variant) {
    static const char *const FORMATS[] = {"crossref",  "csl",     "datacite", "openalex",
                                          "dblp-json", "bibbase", "csl"};
    fuzz_convert(input, FORMATS[variant % BW_COUNT(FORMATS)], variant);
}
