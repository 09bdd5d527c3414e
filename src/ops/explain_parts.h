// The parts of `explain`. The entities must be woven.
#ifndef BW_OPS_EXPLAIN_PARTS_H
#define BW_OPS_EXPLAIN_PARTS_H

#include "ops/audit.h"

void bw_explain_work(BwAudit *audit, const BwWork *work);
void bw_explain_values(BwAudit *audit, const BwWork *work, const BwRecord *records); // its members
// Explains each entity with that name, IRI or identifier. False if there is none.
bool bw_explain_entities(BwAudit *audit, const char *about);

#endif
