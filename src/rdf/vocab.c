#include "rdf/vocab.h"

#define PREFIX(prefix, iri) {#prefix, {iri, sizeof(iri) - 1}},
#define INFO(prefix, name)                                                                         \
    {BW_NS_##prefix, #name, {#prefix ":" #name, sizeof(#prefix ":" #name) - 1}},

const BwPrefix BW_PREFIXES[BW_NAMESPACE_COUNT] = {BW_NAMESPACES(PREFIX)};
const BwTermInfo BW_TERM_INFO[BW_TERM_COUNT] = {{BW_NS_bw, "", {"", 0}},
                                                BW_TERMS(INFO) BW_FORMER_TERMS(INFO)};

const BwPrefix *bw_prefix_of(BwStr iri) {
    size_t start = iri.size;
    while (start && (bw_is_alnum(iri.data[start - 1]) || iri.data[start - 1] == '_' ||
                     iri.data[start - 1] == '-'))
        start--;
    if (start == iri.size || !bw_is_alpha(iri.data[start]))
        return NULL;
    for (size_t i = 0; i < BW_NAMESPACE_COUNT; i++) {
        if (bw_str_equal((BwStr){iri.data, start}, BW_PREFIXES[i].iri))
            return &BW_PREFIXES[i];
    }
    return NULL;
}
