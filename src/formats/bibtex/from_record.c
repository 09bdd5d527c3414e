#include "formats/bibtex/fields.h"

#include "base/escape.h"
#include "record/date.h"

typedef struct {
    BwWriting *writing;
    const BwRecord *record;
    BwArena *arena;
    BwBibOutputs entry;
    bool biblatex;
    bool own_names; // keep the source's field names
} Converter;

static bool is_spelled(const Converter *converter, const char *name) {
    return converter->own_names && bw_texts_contain(&converter->record->list[BW_SPELLINGS], name);
}

static bool is_inherited(const Converter *converter, const char *name) {
    return converter->writing->parent_key &&
           bw_is_listed(name, converter->record->field[BW_INHERITED]);
}

static bool has_stand_in(const Converter *converter, const char *name) {
    BW_EACH (extra, converter->record->extras) {
        if (bw_same(extra->name + (extra->name[0] == '#'), name) &&
            (*extra->value || converter->writing->parent_key))
            return true;
    }
    return false;
}

static void add(Converter *converter, const char *name, const char *value, bool bare) {
    if (value && !has_stand_in(converter, name))
        BW_APPEND(converter->arena, converter->entry.fields, (BwBibOutput){name, value, bare});
}

static const char *tex_of(const Converter *converter, const char *text) {
    if (!text)
        return NULL;
    BwBuffer tex = {0};
    bw_put_tex(&tex, text, converter->biblatex);
    return bw_buffer_finish(&tex, converter->arena);
}

static const char *verbatim_of(const Converter *converter, const char *text) {
    if (!text || !strpbrk(text, "{}\\"))
        return text;
    BwBuffer safe = {0};
    for (const char *at = text; *at; at++) {
        if (bw_is_one_of(*at, "{}\\"))
            bw_put_percent_encoded(&safe, (BwStr){at, 1}, "");
        else
            bw_put_char(&safe, *at);
    }
    return bw_buffer_finish(&safe, converter->arena);
}

// Styles would lower the case of GPU and iPhone, which no source but BibTeX knows to prevent.
static const char *with_protection(const Converter *converter, const char *title) {
    if (bw_texts_contain(&converter->record->list[BW_SPELLINGS], BW_BIB_AS_TYPED) ||
        !strpbrk(title, "abcdefghijklmnopqrstuvwxyz"))
        return title;
    BwBuffer text = {0};
    for (const char *word; (word = bw_bib_unprotected_word(title));) {
        bw_put_str(&text, bw_span(title, word));
        for (title = word; bw_is_alnum(*title);)
            title++;
        bw_span_open(&text, BW_SPAN_PROTECTED, BW_STR(""));
        bw_put_str(&text, bw_span(word, title));
        bw_span_close(&text);
    }
    bw_put(&text, title);
    return bw_buffer_finish(&text, converter->arena);
}

static const char *without_subtitle(const Converter *converter, const char *title,
                                    const char *extra_name) {
    const char *extra = bw_record_extra(converter->record, extra_name);
    const char *subtitle = extra ? bw_from_tex(converter->arena, bw_str(extra), NULL, NULL) : NULL;
    if (!subtitle || !bw_ends(title, subtitle))
        return title;
    size_t size = strlen(title) - strlen(subtitle);
    if (size && title[size - 1] == ' ')
        size--;
    if (size && title[size - 1] == ':')
        size--;
    return size ? bw_arena_copy(converter->arena, title, size) : NULL;
}

static const char *pages_of(const Converter *converter, const char *pages) {
    BwBuffer dashed = {0};
    for (; *pages; pages++)
        bw_put_str(&dashed, *pages == '-' ? BW_STR("–") : (BwStr){pages, 1});
    BwBuffer tex = {0};
    bw_put_tex(&tex, bw_buffer_text(&dashed), false);
    free(dashed.data);
    return bw_buffer_finish(&tex, converter->arena);
}

static const char *value_of(const Converter *converter, const BwBibRow *row, const char *text) {
    switch (row->field) {
    case BW_TITLE:
        text = without_subtitle(converter, text, "subtitle");
        return text ? tex_of(converter, with_protection(converter, text)) : NULL;
    case BW_CONTAINER:
        return tex_of(converter, without_subtitle(converter, text, "booksubtitle"));
    case BW_PAGES:
        return pages_of(converter, text);
    // A parent that was found but is not written would be an error to BibTeX; its fields are here
    // instead.
    case BW_CROSSREF:
        return converter->record->field[BW_INHERITED] ? converter->writing->parent_key
                                                      : verbatim_of(converter, text);
    default:
        return row->kind == BW_BIB_TEXT ? tex_of(converter, text) : verbatim_of(converter, text);
    }
}

static void add_date(Converter *converter) {
    const char *text = bw_take(converter->writing, BW_DATE);
    const char *end = bw_take(converter->writing, BW_DATE_END);
    const char *words = bw_take(converter->writing, BW_DATE_TEXT);
    if (is_inherited(converter, "date"))
        return;
    if (is_inherited(converter, "month"))
        text = bw_date_year(converter->arena, text);
    const bool has_old_fields = has_stand_in(converter, "year") || has_stand_in(converter, "month");
    const bool as_date = is_spelled(converter, "date") ||
                         (converter->biblatex && !converter->own_names && !has_old_fields);
    if (text && (as_date || (end && !has_old_fields)))
        add(converter, "date", end ? bw_arena_format(converter->arena, "%s/%s", text, end) : text,
            false);
    if (as_date && (text || has_stand_in(converter, "date"))) {
        converter->writing->used_foreign_names |= !converter->biblatex && !has_old_fields;
        return;
    }
    const BwDate date = bw_date_parse(text, NULL);
    add(converter, "year", text ? bw_date_year(converter->arena, text) : tex_of(converter, words),
        false);
    if (bw_date_parse(bw_record_extra(converter->record, "year"), NULL).month)
        return;
    if (date.month)
        add(converter, "month",
            bw_arena_lower(converter->arena, (BwStr){bw_month_name(date.month), 3}), true);
    if (date.day && !has_stand_in(converter, "month"))
        add(converter, "day", bw_arena_format(converter->arena, "%d", date.day), false);
}

static void add_rows(Converter *converter) {
    for (size_t first = 0, end = 0; first < BW_BIB_ROW_COUNT; first = end) {
        const BwBibRow *row = &BW_BIB_ROWS[first];
        const char *text = bw_take(converter->writing, row->field);
        const char *name = text ? bw_bib_usual_name(converter->record, row,
                                                    converter->biblatex && !converter->own_names)
                                : NULL;
        for (; end < BW_BIB_ROW_COUNT && BW_BIB_ROWS[end].field == row->field; end++) {
            if (!text || !is_spelled(converter, BW_BIB_ROWS[end].name))
                continue;
            name = BW_BIB_ROWS[end].name;
            converter->writing->used_foreign_names |=
                !converter->biblatex && BW_BIB_ROWS[end].is_biblatex;
        }
        if (row->field == BW_DOI)
            add_date(converter);
        if (text && !is_inherited(converter, bw_field_name(row->field)))
            add(converter, name, value_of(converter, row, text), false);
    }
}

static void add_names(Converter *converter) {
    bw_holds(converter->writing, BW_LOSS_TRANSLATORS);
    for (BwRole role = BW_AUTHOR; role < BW_ROLE_COUNT; role++) {
        const BwNames names = bw_record_names(converter->record, role);
        if (!names.count || is_inherited(converter, bw_role_name(role)))
            continue;
        BwBuffer tex = {0};
        BW_EACH (name, names) {
            if (name != names.at)
                bw_put(&tex, " and ");
            if (bw_name_is_blank(name))
                bw_put_name_tex(&tex,
                                &(BwName){.part[BW_LITERAL] = bw_either(name->part[BW_ORCID],
                                                                        name->part[BW_AGENT])},
                                true);
            else
                bw_put_name_tex(&tex, name, converter->biblatex);
        }
        add(converter, bw_role_name(role), bw_buffer_finish(&tex, converter->arena), false);
    }
}

static void add_lists(Converter *converter) {
    for (BwList list = BW_KEYWORDS; list <= BW_ISSNS; list++) {
        const char *joined = bw_take_joined(converter->writing, list, ", ");
        bool has_commas = false;
        BW_EACH (item, converter->record->list[list])
            has_commas = has_commas || strchr(*item, ',');
        if (has_commas)
            joined = bw_arena_format(converter->arena, "%s;",
                                     bw_take_joined(converter->writing, list, "; "));
        if (!is_inherited(converter, bw_list_name(list)))
            add(converter, bw_list_name(list), tex_of(converter, joined), false);
    }
    add(converter, "ids",
        verbatim_of(converter, bw_take_joined(converter->writing, BW_OTHER_KEYS, ", ")), false);
}

// Extras may come from any RDF file, so only what parses as one value is written bare.
static bool is_expression(BwArena *arena, const char *value) {
    const BwStr text = bw_str(bw_arena_format(arena, "@a{k,f=%s}", value));
    BwBibEntry entry;
    return bw_bib_parse(arena, text, &(BwBibMacros){0}, &entry) == BW_BIB_WHOLE &&
           entry.fields.count == 1 && entry.end == text.data + text.size;
}

static void add_extras(Converter *converter) {
    BW_EACH (extra, converter->record->extras) {
        if (bw_starts(extra->name, "csl:") || bw_starts(extra->name, "ris:") ||
            (!*extra->value && !converter->writing->parent_key))
            continue;
        const bool is_bare = extra->name[0] == '#';
        const bool is_sound = is_bare ? is_expression(converter->arena, extra->value)
                                      : bw_tex_is_balanced(bw_str(extra->value));
        const char *name =
            bw_bib_safe_name(converter->arena, extra->name + is_bare, "\"#%'(),={}@");
        if (!*name || bw_is_digit(*name))
            name = bw_arena_format(converter->arena, "_%s", name);
        BW_APPEND(converter->arena, converter->entry.fields,
                  (BwBibOutput){name, is_sound ? extra->value : tex_of(converter, extra->value),
                                is_bare && is_sound});
    }
}

static const char *entry_type(Converter *converter) {
    const char *type = converter->record->field[BW_ENTRY_TYPE];
    const char *csl = converter->record->field[BW_TYPE];
    const bool is_sound = bw_is_alpha(*type) &&
                          !type[strspn(type, "abcdefghijklmnopqrstuvwxyz0123456789_-:")] &&
                          !bw_is_listed(type, "string comment preamble");
    if (!is_sound || (converter->writing->translate && !converter->biblatex))
        return bw_standard_entry(converter->arena, type, csl);
    if (!converter->biblatex || converter->own_names)
        return type;
    if (bw_is_listed(type, "phdthesis mastersthesis techreport") &&
        !converter->record->field[BW_GENRE])
        add(converter, "type", bw_same(type, "mastersthesis") ? "mathesis" : type, false);
    return bw_is_listed(type, "misc phdthesis mastersthesis techreport")
               ? bw_type_name(converter->arena, bw_type(csl), BW_AS_BIBLATEX)
               : type;
}

BwBibOutputs bw_bib_from_record(BwWriting *writing, bool biblatex) {
    const BwTexts *spellings = &writing->record->list[BW_SPELLINGS];
    // For -t biblatex, an entry that already is BibLaTeX stays as it was typed.
    const bool is_biblatex = bw_texts_contain(spellings, "date") ||
                             bw_texts_contain(spellings, "journaltitle") ||
                             bw_texts_contain(spellings, "location");
    Converter converter = {writing,         writing->record,
                           &writing->arena, {0},
                           biblatex,        !writing->translate && (!biblatex || is_biblatex)};
    add_names(&converter);
    add_rows(&converter);
    add_lists(&converter);
    converter.entry.type = entry_type(&converter);
    add_extras(&converter);
    return converter.entry;
}

void bw_bib_put_entry(BwBuffer *out, const char *key, const BwBibOutputs *entry) {
    enum { NAME_WIDTH = 12 };
    bw_put_format(out, "@%s{%s,\n", entry->type, key);
    BW_EACH (field, entry->fields) {
        const size_t size = strlen(field->name);
        bw_put(out, "  ");
        bw_put(out, field->name);
        bw_put_repeated(out, ' ', size < NAME_WIDTH ? NAME_WIDTH - size : 0);
        bw_put(out, field->bare ? " = " : " = {");
        bw_put(out, field->value);
        bw_put(out, field->bare ? ",\n" : "},\n");
    }
    bw_put(out, "}\n\n");
}
