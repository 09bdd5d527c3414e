#include "fuzz.h"

void fuzz_one(BwStr input, unsigned variant) {
    fuzz_convert(input, "ris", variant);
}
