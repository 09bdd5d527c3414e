// Writes the items that a change adds to a list. Their chunks are encoded and compressed on the
// pool.
#ifndef BW_DISK_WRITE_ITEMS_H
#define BW_DISK_WRITE_ITEMS_H

#include "disk/change_parts.h"
#include "disk/writer.h"

void bw_write_items(BwWriter *writer, BwChange *change, BwTable list);

#endif
