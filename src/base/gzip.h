// Writes one gzip stream whose pieces are compressed on the caller's pool.
#ifndef BW_BASE_GZIP_H
#define BW_BASE_GZIP_H

#include "base/str.h"

typedef struct BwGzip BwGzip;

BwGzip *bw_gzip_new(int descriptor); // borrows it
// These give 0, or the errno value of the first write that failed.
int bw_gzip_write(BwGzip *gzip, BwStr bytes);
int bw_gzip_finish(BwGzip *gzip); // frees it

#endif
