// BibTeX and biblatex: macros, TeX, names and crossrefs.
#include "fuzz.h"

void fuzz_one(BwStr input, unsigned variant) {
    fuzz_convert(input, "bibtex", variant);
}
