// dblp's XML, and its N-Triples with the IRIs stripped.
#include "fuzz.h"

void fuzz_one(BwStr input, unsigned variant) {
    fuzz_convert(input, bw_str_starts(input, "<") ? "dblp-xml" : "dblp-stripped", variant);
}
