// The files of vocab/, queries/ and the web templates, compiled into the program.
#ifndef BW_BASE_ASSETS_H
#define BW_BASE_ASSETS_H

#include "base/str.h"

typedef struct {
    const char *path; // as in the source tree
    BwStr content;    // a NUL follows it
} BwAsset;

// Sorted by path, and ended by a NULL path. scripts/embed.cmake generates it.
extern const BwAsset BW_ASSETS[];

static inline const BwAsset *bw_asset(const char *path) {
    for (const BwAsset *asset = BW_ASSETS; asset->path; asset++) {
        if (bw_same(asset->path, path))
            return asset;
    }
    return NULL;
}

#endif
