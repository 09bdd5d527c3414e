// RDF text: what splits and guards it for raptor, plain lines, and lifting to records.
#include "fuzz.h"

void fuzz_one(BwStr input, unsigned variant) {
    fuzz_convert(input,
                 bw_str_starts(input, "<?") ? "rdfxml"
                 : variant % 2              ? "turtle"
                                            : "nquads",
                 variant);
}
