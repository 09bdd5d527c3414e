#include "formats/dblp/common.h"

#include "record/ids.h"

void bw_dblp_set_key(BwArena *arena, BwRecord *record, const char *key) {
    record->origin = BW_FROM_DBLP;
    record->field[BW_DBLP_KEY] = key;
    record->field[BW_KEY] = key ? bw_arena_format(arena, "DBLP:%s", key) : NULL;
}

BwName bw_dblp_name(BwArena *arena, BwRole role, const char *text, const char *pid) {
    BwName name = {0};
    if (text)
        bw_name_parse_display(arena, text, &name);
    name.role = role;
    name.part[BW_AGENT] = bw_iri_under(arena, BW_DBLP_PEOPLE, pid);
    return name;
}

void bw_dblp_add_edition(BwArena *arena, BwRecord *record, const char *link) {
    bw_record_set(arena, record, BW_DOI, bw_doi_of_link(arena, link));
    if (link && strstr(link, "wikidata.org/entity/"))
        bw_record_add(arena, record, BW_SAME_AS, link);
    else
        bw_record_add_url(arena, record, link);
}
