// Sorts things by their names, on the caller's pool.
#ifndef BW_BASE_NAMED_H
#define BW_BASE_NAMED_H

#include "base/str.h"

typedef struct {
    const char *name;
    const void *item;
} BwNamedItem;

typedef BW_VEC(BwNamedItem) BwNamedItems;

void bw_sort_named(BwNamedItems *items); // as strcmp, and then by the items' addresses

#endif
