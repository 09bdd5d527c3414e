// What became of each record, as CSV.
#ifndef BW_OPS_REPORT_H
#define BW_OPS_REPORT_H

#include "corpus/woven.h"

// Has the columns work, key, file, line, title and reason, and the records in the order read.
void bw_write_report(BwWoven *woven, BwOutput *output);

#endif
