// Maps many works or entities on the caller's pool. The mapper's sink gets what the mapper alone
// would give it, in that order.
#ifndef BW_MAPPING_TO_RDF_RUN_H
#define BW_MAPPING_TO_RDF_RUN_H

#include "mapping/to_rdf/map.h"

enum { BW_ENTITY_WEIGHT = 128 };

typedef struct BwMapRun BwMapRun;
// Calls bw_map_record or bw_map_entity, on any thread.
typedef void (*BwMapItem)(const void *context, BwMapper *mapper, const void *item);

// The mapper has a `shared`, or else a `wants_editor` that is never true but at a key's first use.
BwMapRun *bw_map_run_begin(BwMapper *mapper, BwMapItem map, const void *context);
BwArena *bw_map_run_arena(BwMapRun *run); // for the next item; it lasts until that is mapped
// `weight` is a work's packed size, or BW_ENTITY_WEIGHT.
void bw_map_run_add(BwMapRun *run, const void *item, size_t weight);
void bw_map_run_end(BwMapRun *run);

// The two for items that are ready: a BwRecord with its IRI and links, and a BwEntity.
void bw_map_record_item(const void *context, BwMapper *mapper, const void *item);
void bw_map_entity_item(const void *context, BwMapper *mapper, const void *item);

#endif
