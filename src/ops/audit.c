#include "ops/audit.h"

#include "base/minted.h"

const char *bw_audit_iri(BwAudit *audit, const char *iri) {
    const char *base = audit->woven->settings->options.base;
    const char *path = base ? bw_minted_path_under(bw_str(iri), BW_DEFAULT_BASE) : NULL;
    return path ? bw_arena_format(&audit->arena, "%s%s", base, path) : iri;
}

const char *bw_audit_place(BwAudit *audit, uint32_t record) {
    const BwPlace place = audit->woven->set->records.at[record].place;
    return bw_arena_format(&audit->arena, "%s:%u", place.file, place.line);
}
