// An input that can be read more than once. A pipe is copied into memory for that.
#ifndef BW_BASE_SPOOL_H
#define BW_BASE_SPOOL_H

#include "base/input.h"

typedef struct {
    int descriptor;
} BwSpool;

bool bw_spool_open(BwSpool *spool, const char *path, BwDiag *diag); // "-" is standard input
bool bw_spool_of_bytes(BwSpool *spool, BwStr bytes, BwDiag *diag);
void bw_spool_close(BwSpool *spool);

// Each of these starts from the beginning.
BwSource bw_spool_source(const BwSpool *spool, const char *name, BwDiag *diag);
uint64_t bw_spool_hash(const BwSpool *spool, uint64_t seed);
BwStr bw_spool_compress(const BwSpool *spool, BwArena *arena); // gzip that reads as the spool does

#endif
