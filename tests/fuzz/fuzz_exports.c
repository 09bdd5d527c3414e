// The exports of databases, reference managers and catalogues, each told from its content. A few
// variants also name a format, since those readers then take more than they would recognise.
#include "fuzz.h"

void fuzz_one(BwStr input, unsigned variant) {
    static const char *const NAMED[FUZZ_VARIANTS] = {[10] = "csv", "csl-yaml", "cff", "wos-tab"};
    fuzz_convert(input, NULL, variant);
    if (NAMED[variant])
        fuzz_convert(input, NAMED[variant], variant);
}
