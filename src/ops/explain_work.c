// Which records make up a work, and why.
#include "ops/explain_parts.h"

void bw_explain_work(BwAudit *audit, const BwWork *work) {
    const BwWeave *weave = &audit->woven->weave;
    const uint32_t *members = weave->members.at + work->first_member;
    BwRecord *sources = bw_arena_alloc(&audit->arena, work->member_count, sizeof *sources);
    BwMap is_member = {0};
    bw_put_format(audit->out, "%s\n  records, the one that wins conflicts first:\n",
                  bw_audit_iri(audit, work->iri));
    for (size_t i = 0; i < work->member_count; i++) {
        bw_record_unpack(&audit->arena, audit->woven->set->records.at[members[i]].packed,
                         &sources[i]);
        bw_put_format(audit->out, "    %s  %s%s%s\n", bw_audit_place(audit, members[i]),
                      BW_ORIGINS[sources[i].origin].name, sources[i].field[BW_KEY] ? "  " : "",
                      bw_either(sources[i].field[BW_KEY], ""));
        bw_map_first_visit(&is_member, members[i]);
    }
    if (work->member_count > 1)
        bw_put(audit->out, "  merged:\n");
    BW_EACH (reason, weave->reasons) {
        if (bw_map_get(&is_member, reason->a))
            bw_put_format(audit->out, "    %s and %s: %s\n", bw_audit_place(audit, reason->a),
                          bw_audit_place(audit, reason->b), reason->why);
    }
    BW_EACH (pair, weave->near_pairs) {
        const bool is_first = bw_map_get(&is_member, pair->a);
        if (is_first || bw_map_get(&is_member, pair->b))
            bw_put_format(audit->out, "  left apart from %s: %s\n",
                          bw_audit_place(audit, is_first ? pair->b : pair->a), pair->why);
    }
    bw_explain_values(audit, work, sources);
    bw_map_free(&is_member);
}
