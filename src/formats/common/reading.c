#include "formats/common/format.h"

#include "record/ids.h"

void bw_reading_add(BwReading *reading, BwRecord *record) {
    bw_record_finish(&reading->arena, record);
    record->last_line = reading->last_line >= record->place.line ? reading->last_line : 0;
    reading->records.add(reading->records.context, record);
    bw_arena_clear(&reading->arena);
}

bool bw_reading_set(BwReading *reading, BwRecord *record, BwField field, const char *value) {
    if (bw_record_set(&reading->arena, record, field, value))
        return true;
    bw_report(reading->diag, BW_WARNING, record->place,
              field == BW_DOI ? "invalid-doi" : "invalid-value",
              "'%.80s' is no valid %s, and is not used as one", bw_plain(&reading->arena, value),
              field == BW_DOI ? "DOI" : bw_field_name(field));
    return false;
}

const char *bw_reading_orcid(BwReading *reading, const BwRecord *record, const char *text) {
    const char *orcid = bw_orcid_parse(&reading->arena, text);
    if (text && !orcid)
        bw_report(reading->diag, BW_WARNING, record->place, "invalid-orcid",
                  "'%.80s' is no valid ORCID, and was left out", text);
    return orcid;
}
