// What `explain`, the report and the suggestions of `check` share.
#ifndef BW_OPS_AUDIT_H
#define BW_OPS_AUDIT_H

#include "corpus/woven.h"

typedef struct {
    BwWoven *woven;
    BwArena arena; // owns the texts below
    BwBuffer *out;
} BwAudit;

const char *bw_audit_iri(BwAudit *audit, const char *iri);   // under --base
const char *bw_audit_place(BwAudit *audit, uint32_t record); // FILE:LINE

#endif
