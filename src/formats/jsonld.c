#include "formats/format.h"

const BwFormat BW_FORMAT_JSONLD = {.name = "jsonld",
                                   .extensions = "jsonld",
                                   .media_type = "application/ld+json",
                                   .writes_graph = true,
                                   .syntax = BW_JSONLD};
