// Every value of a merged work, with the records that gave it.
#include "ops/explain_parts.h"

#include "base/escape.h"
#include "identity/works/merge_notes.h"

typedef struct {
    BwAudit *audit;
    const uint32_t *members;
    const char **texts; // of the value at hand, in each member
    size_t count;
} Sources;

static const char *names_text(BwArena *arena, const BwRecord *record, BwRole role) {
    BwBuffer text = {0};
    const BwNames names = bw_record_names(record, role);
    BW_EACH (name, names)
        bw_put_format(&text, "%s%s", text.size ? "; " : "",
                      bw_either(bw_name_display(arena, name, true), name->part[BW_AGENT]));
    return text.data ? bw_buffer_finish(&text, arena) : NULL;
}

// Values are numbered: the fields, then the roles, then the lists, and then the rest.
enum {
    FIRST_ROLE = BW_FIELD_COUNT,
    FIRST_LIST = FIRST_ROLE + BW_ROLE_COUNT,
    REFERENCES = FIRST_LIST + BW_LIST_COUNT,
    FUNDING,
    ORCIDS,
    AFFILIATIONS,
    VALUE_COUNT
};

static BwTexts funding_of(BwArena *arena, const BwRecord *record) {
    BwTexts items = {0};
    BW_EACH (funding, record->funding) {
        const char *funder = bw_either(bw_either(funding->funder.name, funding->funder.id), "");
        BW_APPEND(arena, items,
                  funding->award ? bw_arena_format(arena, "%s (%s)", funder, funding->award)
                                 : funder);
    }
    return items;
}

static BwTexts byline_details(BwArena *arena, const BwRecord *record, unsigned value) {
    BwTexts items = {0};
    BW_EACH (name, record->names) {
        if (value == ORCIDS && name->part[BW_ORCID])
            BW_APPEND(arena, items, name->part[BW_ORCID]);
        for (size_t i = 0; value == AFFILIATIONS && i < name->affiliations.count; i++)
            BW_APPEND(
                arena, items,
                bw_either(bw_either(name->affiliations.at[i].name, name->affiliations.at[i].id),
                          ""));
    }
    bw_texts_sort_unique(&items);
    return items;
}

static const char *joined(BwArena *arena, BwTexts items) {
    BwBuffer text = {0};
    BW_EACH (item, items) {
        bw_put(&text, text.size ? "; " : "");
        bw_put(&text, *item);
    }
    return text.data ? bw_buffer_finish(&text, arena) : NULL;
}

static const char *value_text(BwArena *arena, const BwRecord *record, unsigned value) {
    if (value < FIRST_ROLE)
        return bw_plain(arena, record->field[value]);
    if (value < FIRST_LIST)
        return names_text(arena, record, (BwRole)(value - FIRST_ROLE));
    if (value < REFERENCES)
        return bw_list_is_internal((BwList)(value - FIRST_LIST))
                   ? NULL
                   : joined(arena, record->list[value - FIRST_LIST]);
    if (value == REFERENCES)
        return record->references.count ? bw_arena_format(arena, "%zu", record->references.count)
                                        : NULL;
    return joined(arena, value == FUNDING ? funding_of(arena, record)
                                          : byline_details(arena, record, value));
}

static void put_givers(const Sources *sources, const char *text, bool is_united) {
    BwBuffer *out = sources->audit->out;
    for (size_t i = 0; i < sources->count; i++) {
        if (bw_same(sources->texts[i], text)) {
            bw_put(out, bw_audit_place(sources->audit, sources->members[i]));
            return;
        }
    }
    const size_t start = out->size;
    for (size_t i = 0; i < sources->count && is_united; i++) {
        if (sources->texts[i])
            bw_put_format(out, "%s%s", out->size > start ? ", " : "",
                          bw_audit_place(sources->audit, sources->members[i]));
    }
    if (out->size == start)
        bw_put(out, "the records together");
}

// `text` is NULL for a value that only the sources have.
static void put_value(const Sources *sources, const char *name, const char *text, bool is_united) {
    BwBuffer *out = sources->audit->out;
    bw_put_printable(out, bw_str(bw_arena_format(&sources->audit->arena, "    %-15s %s", name,
                                                 bw_either(text, "not kept"))));
    if (text) {
        bw_put(out, "  <- ");
        put_givers(sources, text, is_united);
    }
    bw_put_char(out, '\n');
    for (size_t i = 0; i < sources->count; i++) {
        if (!sources->texts[i] || bw_same(sources->texts[i], text))
            continue;
        bw_put_format(out, "    %-15s (%s has: ", "",
                      bw_audit_place(sources->audit, sources->members[i]));
        bw_put_printable(out, bw_str(sources->texts[i]));
        bw_put(out, ")\n");
    }
}

static const char *value_name(unsigned value) {
    static const char *const LAST_NAMES[] = {"references", "funding", "orcids", "affiliations"};
    if (value < FIRST_ROLE)
        return bw_field_name((BwField)value);
    if (value < FIRST_LIST)
        return bw_role_name((BwRole)(value - FIRST_ROLE));
    if (value < REFERENCES)
        return bw_list_name((BwList)(value - FIRST_LIST));
    return LAST_NAMES[value - REFERENCES];
}

static int compare_with_extra(const void *name, const void *extra) {
    return strcmp(name, ((const BwExtra *)extra)->name);
}

// A finished record has its extras in the order of their names.
static const char *extra_text(BwArena *arena, const BwRecord *record, const char *name) {
    const BwExtra *extra = record->extras.count
                               ? bsearch(name, record->extras.at, record->extras.count,
                                         sizeof *extra, compare_with_extra)
                               : NULL;
    if (!extra)
        return NULL;
    BwBuffer text = {0};
    BwStr rest = bw_str(extra->value);
    for (BwStr line; bw_str_split(&rest, "\n", &line);) {
        bw_put(&text, text.size ? "; " : "");
        bw_put_str(&text, line);
    }
    return bw_buffer_finish(&text, arena);
}

static void put_extras(const Sources *sources, const BwRecord *merged, const BwRecord *records) {
    BwArena *arena = &sources->audit->arena;
    BwTexts names = {0};
    for (size_t i = 0; i <= sources->count; i++) {
        const BwRecord *record = i < sources->count ? &records[i] : merged;
        BW_EACH (extra, record->extras) {
            // A merged work has the user's extras of all copies, but some under another name.
            if (*extra->value && (record == merged || !bw_extra_is_users(extra->name)))
                BW_APPEND(arena, names, extra->name);
        }
    }
    bw_texts_sort_unique(&names);
    BW_EACH (name, names) {
        for (size_t i = 0; i < sources->count; i++)
            sources->texts[i] = extra_text(arena, &records[i], *name);
        put_value(sources, *name, extra_text(arena, merged, *name), true);
    }
}

void bw_explain_values(BwAudit *audit, const BwWork *work, const BwRecord *records) {
    BwArena *arena = &audit->arena;
    const Sources sources = {
        audit, audit->woven->weave.members.at + work->first_member,
        (const char **)bw_arena_alloc(arena, work->member_count, sizeof(const char *)),
        work->member_count};
    BwRecord merged;
    bw_record_unpack(arena, work->packed, &merged);
    bw_put(audit->out, "  values:\n");
    for (unsigned value = 0; value < VALUE_COUNT; value++) {
        const char *text = value_text(arena, &merged, value);
        if (!text)
            continue;
        for (size_t i = 0; i < sources.count; i++)
            sources.texts[i] = value_text(arena, &records[i], value);
        put_value(&sources, value_name(value), text, value == BW_NOTE_TEXT || value >= FIRST_LIST);
    }
    put_extras(&sources, &merged, records);
}
