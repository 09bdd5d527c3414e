// RIS, in three steps: lines to tags, tags to a record, and a record to lines.
#ifndef BW_FORMATS_RIS_RIS_H
#define BW_FORMATS_RIS_RIS_H

#include "formats/common/format.h"

typedef struct {
    char tag[3];       // in upper case; empty once the value has found its place
    const char *value; // clean, and never empty
} BwRisLine;

typedef BW_VEC(BwRisLine) BwRisLines;

typedef struct {
    const char *tags; // parted by spaces, best first; the first is written
    BwField field;
} BwRisField;

extern const BwRisField BW_RIS_FIELDS[]; // ends with a row without tags

void bw_ris_to_record(BwReading *reading, BwRisLines *lines, BwRecord *record);
void bw_ris_write(BwWriting *writing);

#endif
