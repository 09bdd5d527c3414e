// JSON records: their framing, each format, the markup in values, and our lexer against jansson's.
#include "fuzz.h"

#include "formats/common/json_plain.h"

static void compare_lexers(BwStr input) {
    BwBuffer text = {0};
    BwBuffer scratch = {0};
    bw_put_str(&text, input);
    json_t *ours = bw_json_parse_plain(bw_buffer_str(&text), &scratch);
    if (ours) {
        json_t *theirs = json_loadb(input.data, input.size, BW_JSON_FLAGS | JSON_DECODE_ANY, NULL);
        fuzz_require(json_equal(ours, theirs), "jansson reads the same value");
        json_decref(theirs);
    }
    json_decref(ours);
    free(scratch.data);
    free(text.data);
}

void fuzz_one(BwStr input, unsigned variant) {
    static const char *const FORMATS[] = {"crossref",  "csl",     "datacite", "openalex",
                                          "dblp-json", "bibbase", "csl"};
    if (bw_is_utf8(input))
        compare_lexers(input);
    fuzz_convert(input, FORMATS[variant % BW_COUNT(FORMATS)], variant);
}
