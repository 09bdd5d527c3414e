// What a page calls a record or an entity, and what it picks from one.
#include "pages/view.h"

#include "record/ids.h"

const char *bw_safe_link(BwArena *arena, const char *url) {
    static const char *const SCHEMES[] = {"https://", "http://", "ftp://"};
    const char *iri = bw_url_iri(arena, url);
    for (size_t i = 0; iri && i < BW_COUNT(SCHEMES); i++) {
        if (bw_str_starts_nocase(bw_str(iri), SCHEMES[i]) &&
            !bw_is_one_of(iri[strlen(SCHEMES[i])], "/?#"))
            return iri[strlen(SCHEMES[i])] ? iri : NULL;
    }
    return NULL;
}

const char *bw_record_title(const BwRecord *record) {
    return bw_either(record->field[BW_TITLE], "Untitled");
}

const char *bw_record_venue(const BwRecord *record) {
    static const BwField FIELDS[] = {BW_CONTAINER, BW_VENUE,  BW_INSTITUTION,
                                     BW_PUBLISHER, BW_SERIES, BW_HOW_PUBLISHED};
    const char *venue = NULL;
    for (size_t i = 0; i < BW_COUNT(FIELDS) && !venue; i++)
        venue = record->field[FIELDS[i]];
    return venue;
}

BwNames bw_record_byline(const BwRecord *record) {
    const BwNames authors = bw_record_names(record, BW_AUTHOR);
    return authors.count || record->venue_link[BW_LINK_VOLUME] ? authors
                                                               : bw_record_names(record, BW_EDITOR);
}

const char *bw_record_language(const BwRecord *record) {
    const char *tag = record->field[BW_LANGUAGE];
    if (!tag || !bw_is_alpha(tag[0]) || !bw_is_alpha(tag[1]) || (tag[2] && tag[2] != '-'))
        return NULL;
    const char *at = tag;
    while (bw_is_alnum(*at) || *at == '-')
        at++;
    return *at ? NULL : tag;
}

const char *bw_record_pdf(BwArena *arena, const BwRecord *record) {
    // No BibTeX style knows a pdf field, but groups' lists commonly have one.
    const char *pdf =
        bw_safe_link(arena, bw_either(record->field[BW_PDF], bw_record_extra(record, "pdf")));
    return pdf || !bw_ends(bw_either(record->field[BW_URL], ""), ".pdf")
               ? pdf
               : bw_safe_link(arena, record->field[BW_URL]);
}

static const char *cited_name(BwArena *arena, const BwEntity *entity) {
    static const BwEntityPart PARTS[] = {BW_ENTITY_AUTHOR, BW_ENTITY_CONTAINER, BW_ENTITY_VOLUME,
                                         BW_ENTITY_PAGE, BW_ENTITY_YEAR};
    if (entity->part[BW_ENTITY_TEXT])
        return entity->part[BW_ENTITY_TEXT];
    BwBuffer name = {0};
    for (size_t i = 0; i < BW_COUNT(PARTS); i++) {
        if (entity->part[PARTS[i]])
            bw_put_format(&name, "%s%s", name.size ? ", " : "", entity->part[PARTS[i]]);
    }
    bw_put(&name, name.size ? "" : "Unidentified reference");
    return bw_buffer_finish(&name, arena);
}

const char *bw_item_qualifier(const BwItem *item) {
    if (!item->entity)
        return NULL;
    const char *const *part = item->entity->part;
    const char *year = part[BW_ENTITY_YEAR];
    return year && !strstr(bw_either(part[BW_ENTITY_NAME], ""), year) ? year
                                                                      : part[BW_ENTITY_HOMONYM];
}

const char *bw_item_name(BwArena *arena, const BwItem *item) {
    if (item->work) {
        BwRecord record;
        bw_record_unpack_fields(item->work->packed, &record);
        return bw_either(bw_plain(arena, bw_record_title(&record)), "Untitled");
    }
    const char *name = item->is_undescribed ? item->path : item->entity->part[BW_ENTITY_NAME];
    if (name && *name)
        return name;
    if (item->kind == BW_ITEM_CITED)
        return cited_name(arena, item->entity);
    return bw_starts(item->iri, "https://") ? item->iri + strlen("https://") : "Unnamed";
}
