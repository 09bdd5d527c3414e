#include "formats/common/format.h"

#include "rdf/jsonld/read.h"

static bool claims(const json_t *object) {
    return json_object_get(object, "@context") || json_object_get(object, "@graph") ||
           json_object_get(object, "@type") ||
           (json_object_get(object, "@id") && !json_object_get(object, "info"));
}

static void read_json(BwReading *reading, const json_t *object, BwRecord *record) {
    reading->rdf.place = record->place;
    bw_read_jsonld(&reading->rdf, object);
}

const BwFormat BW_FORMAT_JSONLD = {.name = "jsonld",
                                   .extensions = "jsonld",
                                   .media_type = "application/ld+json",
                                   .claims = claims,
                                   .read_json = read_json,
                                   .writes_graph = true,
                                   .syntax = BW_JSONLD};
