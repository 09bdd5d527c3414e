// Writes records in a format, and says at the end what the format could not hold.
#ifndef BW_FORMATS_COMMON_WRITING_H
#define BW_FORMATS_COMMON_WRITING_H

#include "formats/common/format.h"

typedef struct {
    const BwFormat *format;
    BwOutput *output;
    BwWriting writing;
    BwValueSet lost;
    bool has_head;
} BwRecordWriter;

void bw_record_writer_begin(BwRecordWriter *writer, const BwFormat *format, BwOutput *output,
                            bool translate);
// For a format with a `survey`: shows it a work, before the first is added.
void bw_record_writer_survey(BwRecordWriter *writer, const BwRecord *record);
// Takes works and preambles.
void bw_record_writer_add(BwRecordWriter *writer, const BwRecord *record, const char *key,
                          const char *parent_key);
void bw_record_writer_end(BwRecordWriter *writer, BwDiag *diag);

// A writer for another thread, which collects its bytes. `part` starts zeroed.
typedef struct {
    BwRecordWriter writer;
    BwOutput bytes;
} BwRecordPart;

// `model` is a copy of the whole writer, made after its first work.
void bw_record_part_begin(BwRecordPart *part, const BwRecordWriter *model);
void bw_record_writer_join(BwRecordWriter *writer, BwRecordPart *part); // leaves the part empty
void bw_record_part_free(BwRecordPart *part);

// The key that a record would like: its own in a form that `format` can hold, or one made of its
// first author, year and title.
const char *bw_wanted_key(BwArena *arena, const BwFormat *format, const BwRecord *record);

#endif
