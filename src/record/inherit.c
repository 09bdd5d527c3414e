#include "record/record.h"

static void note(BwBuffer *names, const char *name) {
    if (names->size)
        bw_put_char(names, ' ');
    bw_put(names, name);
}

static void inherit_field(BwRecord *child, BwField field, const char *value, BwBuffer *taken) {
    const char *tex = BW_FIELDS[field].inherited_as;
    // An empty field is how a BibTeX child declines to inherit.
    if (!tex || !value || child->field[field] || bw_record_extra(child, tex))
        return;
    child->field[field] = value;
    note(taken, bw_field_name(field));
}

static void inherit_date(BwRecord *child, const BwRecord *parent, BwBuffer *taken) {
    const char *own = child->field[BW_DATE];
    const char *theirs = parent->field[BW_DATE];
    if (!own && !child->field[BW_DATE_TEXT] && (theirs || parent->field[BW_DATE_TEXT])) {
        child->field[BW_DATE] = theirs;
        child->field[BW_DATE_END] = parent->field[BW_DATE_END];
        child->field[BW_DATE_TEXT] = parent->field[BW_DATE_TEXT];
        note(taken, "date");
    } else if (own && strlen(own) == 4 && bw_starts(theirs, own) && theirs[4] &&
               !bw_record_extra(child, "month")) {
        child->field[BW_DATE] = theirs;
        note(taken, "month");
    }
}

static void inherit_names(BwArena *arena, BwRecord *child, const BwRecord *parent,
                          BwBuffer *taken) {
    for (BwRole role = BW_AUTHOR; role < BW_ROLE_COUNT; role++) {
        const BwNames names = bw_record_names(parent, role);
        if (!names.count || bw_record_names(child, role).count ||
            bw_record_extra(child, bw_role_name(role)))
            continue;
        BW_EACH (name, names)
            BW_APPEND(arena, child->names, *name);
        note(taken, bw_role_name(role));
    }
}

void bw_record_inherit(BwArena *arena, BwRecord *child, const BwRecord *parent) {
    BwBuffer taken = {0};
    const bool is_part =
        bw_record_shape(child) == BW_IN_BOOK && bw_record_shape(parent) != BW_IN_BOOK;
    const bool in_periodical =
        bw_record_shape(child) == BW_IN_JOURNAL && bw_same(parent->field[BW_TYPE], "periodical");
    // An @inbook without a title is a part of its book under that book's title.
    const bool takes_title =
        !(is_part || in_periodical) ||
        (bw_same(child->field[BW_ENTRY_TYPE], "inbook") && !child->field[BW_TITLE]);
    for (BwField field = 0; field < BW_FIELD_COUNT; field++) {
        const char *value = parent->field[field];
        if (field == BW_CONTAINER && !takes_title)
            value = bw_either(value, parent->field[BW_TITLE]);
        if (field != BW_TITLE)
            inherit_field(child, field, value, &taken);
    }
    if (takes_title)
        inherit_field(child, BW_TITLE, parent->field[BW_TITLE], &taken);
    for (BwList list = BW_ISBNS; list <= BW_ISSNS; list++) {
        if (child->list[list].count || !parent->list[list].count)
            continue;
        BW_EACH (item, parent->list[list])
            BW_APPEND(arena, child->list[list], *item);
        note(&taken, bw_list_name(list));
    }
    inherit_date(child, parent, &taken);
    inherit_names(arena, child, parent, &taken);
    if (is_part && !child->field[BW_DBLP_PARENT])
        child->field[BW_DBLP_PARENT] = parent->field[BW_DBLP_KEY];
    if (!taken.size)
        note(&taken, "-");
    child->field[BW_INHERITED] = bw_buffer_finish(&taken, arena);
    bw_record_finish(arena, child);
}
