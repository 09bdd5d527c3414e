// A record as the fields of an entry.
#include "formats/bibtex/draft.h"

#include "base/escape.h"
#include "record/extras.h"
#include "record/ids.h"
#include "record/language.h"
#include "record/phrases.h"

static const char *verbatim_of(const BwBibDraft *draft, const char *text) {
    if (!text || !strpbrk(text, "{}\\"))
        return text;
    BwBuffer safe = {0};
    for (const char *at = text; *at; at++) {
        if (bw_is_one_of(*at, "{}\\"))
            bw_put_percent_encoded(&safe, (BwStr){at, 1}, "");
        else
            bw_put_char(&safe, *at);
    }
    return bw_buffer_finish(&safe, draft->arena);
}

// Styles would lower the case of GPU and iPhone, which no source but BibTeX knows to prevent.
static const char *with_protection(const BwBibDraft *draft, const char *title) {
    if (bw_texts_contain(&draft->record->list[BW_SPELLINGS], BW_BIB_AS_TYPED) ||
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
    return bw_buffer_finish(&text, draft->arena);
}

static const char *without_subtitle(const BwBibDraft *draft, const char *title,
                                    const char *extra_name) {
    const char *extra = bw_draft_has_stand_in(draft, extra_name)
                            ? bw_record_extra(draft->record, extra_name)
                            : NULL;
    const char *subtitle = extra ? bw_from_tex(draft->arena, bw_str(extra), NULL, NULL) : NULL;
    if (!subtitle || !bw_ends(title, subtitle))
        return title;
    size_t size = strlen(title) - strlen(subtitle);
    if (size && title[size - 1] == ' ')
        size--;
    if (size && title[size - 1] == ':')
        size--;
    return size ? bw_arena_copy(draft->arena, title, size) : NULL;
}

static void put_page(BwBuffer *out, BwStr page, bool is_braced) {
    is_braced = is_braced && memchr(page.data, '-', page.size);
    if (is_braced)
        bw_span_open(out, BW_SPAN_PROTECTED, BW_STR(""));
    bw_put_str(out, page);
    if (is_braced)
        bw_span_close(out);
}

// biber takes any hyphen for that of a range, unless braces hide it.
static const char *pages_of(const BwBibDraft *draft, const char *pages) {
    BwBuffer dashed = {0};
    while (*pages) {
        const BwStr range = {pages, strcspn(pages, ",;")};
        const char *dash = bw_pages_dash(range);
        pages += range.size;
        put_page(&dashed, dash ? bw_span(range.data, dash) : range, draft->is_fitted);
        if (dash) {
            bw_put(&dashed, "–");
            put_page(&dashed, bw_span(dash + 1, pages), draft->is_fitted);
        }
        if (*pages)
            bw_put_char(&dashed, *pages++);
    }
    BwBuffer tex = {0};
    bw_put_tex(&tex, bw_buffer_text(&dashed), false);
    free(dashed.data);
    return bw_buffer_finish(&tex, draft->arena);
}

// Such a field is a list to biber, which would part "Farrow and Sons" into two publishers.
static const char *as_one_item(const BwBibDraft *draft, const char *text) {
    if (!draft->is_fitted || bw_bib_is_biblatex(draft->record))
        return text;
    BwBuffer item = {0};
    while (*text) {
        const char *next = *text == BW_SPAN_OPEN ? bw_span_skip(text) : text + 1;
        if (*text == ' ' && !strncasecmp(text, " and ", strlen(" and "))) {
            next = text + strlen(" and");
            bw_put_char(&item, *text++);
            bw_span_open(&item, BW_SPAN_PROTECTED, BW_STR(""));
            bw_put_str(&item, bw_span(text, next));
            bw_span_close(&item);
        } else
            bw_put_str(&item, bw_span(text, next));
        text = next;
    }
    return bw_buffer_finish(&item, draft->arena);
}

static const char *institutions_of(const BwBibDraft *draft, const char *first) {
    const char *text = as_one_item(draft, first);
    const BwTexts *others = bw_take_list(draft->writing, BW_OTHER_INSTITUTIONS);
    BwBuffer all = {0};
    bw_put(&all, text);
    BW_EACH (other, *others)
        bw_put_format(&all, " and %s", as_one_item(draft, *other));
    return bw_buffer_finish(&all, draft->arena);
}

static const char *value_of(const BwBibDraft *draft, const BwBibRow *row, const char *text) {
    for (size_t i = 0; i < BW_BIB_SUBTITLE_COUNT && text && draft->record->extras.count; i++) {
        if (BW_BIB_SUBTITLES[i].title == row->field)
            text = without_subtitle(draft, text, BW_BIB_SUBTITLES[i].name);
    }
    if (!text)
        return NULL;
    switch (row->field) {
    case BW_TITLE:
        return bw_draft_tex(draft, with_protection(draft, text));
    case BW_PUBLISHER:
    case BW_ADDRESS:
    case BW_ORGANIZER:
    case BW_ORIGINAL_PUBLISHER:
    case BW_ORIGINAL_PLACE:
        return bw_draft_tex(draft, as_one_item(draft, text));
    case BW_INSTITUTION:
        return bw_draft_tex(draft, institutions_of(draft, text));
    case BW_GENRE:
        return bw_either(bw_bib_type_key(draft->entry.type, text), bw_draft_tex(draft, text));
    case BW_STATUS:
        return bw_either(bw_key_of_phrase(text), bw_draft_tex(draft, text));
    case BW_PAGES:
        return pages_of(draft, text);
    // A parent that was found but is not written would be an error to BibTeX; its fields are here
    // instead.
    case BW_CROSSREF:
        return draft->record->field[BW_INHERITED] ? draft->writing->parent_key
                                                  : verbatim_of(draft, text);
    default:
        return row->kind == BW_BIB_TEXT ? bw_draft_tex(draft, text) : verbatim_of(draft, text);
    }
}

// Whether the row's value is written in another place, or follows from the entry's type.
static bool is_said_otherwise(const BwBibDraft *draft, BwField field) {
    const char *const *fields = draft->record->field;
    switch (field) {
    case BW_URL:
        return bw_draft_is_spelled(draft, BW_BIB_URL_IN_TEXT) && !draft->biblatex &&
               fields[BW_URL] &&
               (strstr(bw_either(bw_plain(draft->arena, fields[BW_HOW_PUBLISHED]), ""),
                       fields[BW_URL]) ||
                strstr(bw_either(bw_plain(draft->arena, fields[BW_NOTE_TEXT]), ""),
                       fields[BW_URL]));
    case BW_HOW_PUBLISHED:
        return draft->is_fitted && bw_same(bw_plain(draft->arena, fields[field]), fields[BW_URL]);
    case BW_LANGUAGE:
        return bw_draft_has_stand_in(draft, "langid") ||
               bw_draft_has_stand_in(draft, "hyphenation") ||
               (draft->is_fitted && bw_babel_name(fields[field]));
    case BW_GENRE:
        return !draft->biblatex && !draft->own_names &&
               bw_same(bw_key_of_phrase(fields[field]), bw_same(draft->entry.type, "mastersthesis")
                                                            ? "mathesis"
                                                            : draft->entry.type);
    case BW_PMID:
    case BW_PMCID:
        return draft->is_fitted || bw_same(fields[field], fields[BW_EPRINT]);
    default:
        return false;
    }
}

// The name of a field where the usual one would be a fault, or would be another title's.
static const char *mended_name(const BwBibDraft *draft, BwField field, const char *name) {
    const BwRecord *record = draft->record;
    if (field == BW_NUMBER && draft->faults.has_two_numbers)
        return "issue";
    if (field == BW_PUBLISHER && draft->faults.lacks_institution)
        return bw_same(draft->entry.type, "techreport") ? "institution" : "school";
    const BwShape shape = bw_record_shape(record);
    const BwField whole = shape == BW_IN_BOOK ? BW_CONTAINER : BW_TITLE;
    if (!draft->is_fitted || !record->field[BW_VOLUME_TITLE] || record->field[BW_MAIN_TITLE] ||
        !record->field[whole] || (shape != BW_IN_BOOK && shape != BW_IS_BOOK))
        return name;
    if (field == BW_VOLUME_TITLE)
        return whole == BW_TITLE ? "title" : "booktitle";
    return field == whole ? "maintitle" : name;
}

// An entry has one e-print. It serves for an arXiv id, or else for PubMed's.
static void add_eprint(BwBibDraft *draft) {
    const char *const *field = draft->record->field;
    const char *arxiv = bw_record_arxiv(draft->arena, draft->record);
    const char *const ids[][2] = {
        {"arxiv", arxiv}, {"pubmed", field[BW_PMID]}, {"pmcid", field[BW_PMCID]}};
    const char *held = field[BW_EPRINT];
    if (held && !field[BW_EPRINT_TYPE] && bw_arxiv_parse(draft->arena, held))
        bw_draft_add(draft, "eprinttype", "arxiv", false);
    for (size_t i = 0; i < BW_COUNT(ids); i++) {
        if (ids[i][1] && !held && !field[BW_EPRINT_TYPE]) {
            held = ids[i][1];
            bw_draft_add(draft, "eprinttype", ids[i][0], false);
            bw_draft_add(draft, "eprint", verbatim_of(draft, held), false);
        } else if (i && ids[i][1] && !bw_same(held, ids[i][1]))
            bw_loses(draft->writing, i == 1 ? "pmid" : "pmcid");
    }
}

// BibLaTeX wants the kind of every thesis and report. BibTeX would call any thesis a PhD thesis.
static void add_kind(BwBibDraft *draft) {
    static const char *const KINDS[][2] = {{"phdthesis", "phdthesis"},
                                           {"mastersthesis", "mathesis"},
                                           {"masterthesis", "mathesis"},
                                           {"techreport", "techreport"},
                                           {"thesis", "Thesis"}};
    const char *own = draft->record->field[BW_ENTRY_TYPE];
    const bool is_wanted =
        draft->is_fitted || (bw_same(own, "thesis") && !bw_same(draft->entry.type, own));
    for (size_t i = 0; is_wanted && !draft->record->field[BW_GENRE] && i < BW_COUNT(KINDS); i++) {
        if (bw_same(own, KINDS[i][0]))
            bw_draft_add(draft, "type", KINDS[i][1], false);
    }
}

// What stands before a row's field, though the record has no field for it.
static void add_before(BwBibDraft *draft, BwField field) {
    if (field == BW_DOI)
        bw_bib_add_dates(draft);
    else if (field == BW_GENRE)
        add_kind(draft);
    else if (field == BW_EPRINT_TYPE && draft->is_fitted)
        add_eprint(draft);
}

static void add_rows(BwBibDraft *draft) {
    for (size_t first = 0, end = 0; first < BW_BIB_ROW_COUNT; first = end) {
        const BwBibRow *row = &BW_BIB_ROWS[first];
        const char *text = bw_take(draft->writing, row->field);
        const char *name =
            text ? bw_bib_usual_name(draft->record, row, draft->biblatex && !draft->own_names)
                 : NULL;
        for (; end < BW_BIB_ROW_COUNT && BW_BIB_ROWS[end].field == row->field; end++) {
            if (!text || !bw_draft_is_spelled(draft, BW_BIB_ROWS[end].name))
                continue;
            name = BW_BIB_ROWS[end].name;
            draft->writing->used_foreign_names |= !draft->biblatex && BW_BIB_ROWS[end].is_biblatex;
        }
        add_before(draft, row->field);
        if (text && !bw_draft_is_inherited(draft, bw_field_name(row->field)) &&
            !is_said_otherwise(draft, row->field))
            bw_draft_add(draft, mended_name(draft, row->field, name), value_of(draft, row, text),
                         false);
    }
}

// biber parts keywords at commas, and braces keep those of one keyword.
static const char *keywords_for_biber(const BwBibDraft *draft) {
    const BwTexts *keywords = bw_take_list(draft->writing, BW_KEYWORDS);
    BwBuffer text = {0};
    BW_EACH (keyword, *keywords) {
        const bool is_braced = strpbrk(*keyword, ",;") != NULL;
        bw_put(&text, text.size ? ", " : "");
        if (is_braced)
            bw_span_open(&text, BW_SPAN_PROTECTED, BW_STR(""));
        bw_put(&text, *keyword);
        if (is_braced)
            bw_span_close(&text);
        // Alone, its braces would pass for an exporter's second pair around the field.
        if (is_braced && keywords->count == 1)
            bw_put_char(&text, ',');
    }
    return text.data ? bw_buffer_finish(&text, draft->arena) : NULL;
}

static const char *list_of(const BwBibDraft *draft, BwList list) {
    BwWriting *writing = draft->writing;
    if (list == BW_KEYWORDS)
        return draft->biblatex ? keywords_for_biber(draft) : bw_take_keywords(writing);
    const BwTexts *numbers = bw_take_list(writing, list);
    if (!draft->is_fitted || numbers->count < 2)
        return bw_take_joined(writing, list, ", ");
    // biber checks the field as one number.
    bw_loses(writing, list == BW_ISBNS ? "a second isbn" : "a second issn");
    return numbers->at[0];
}

static void add_lists(BwBibDraft *draft) {
    for (BwList list = BW_KEYWORDS; list <= BW_ISSNS; list++) {
        const char *text = list_of(draft, list);
        if (!bw_draft_is_inherited(draft, bw_list_name(list)))
            bw_draft_add(draft, bw_list_name(list), bw_draft_tex(draft, text), false);
    }
    bw_draft_add(draft, "ids",
                 verbatim_of(draft, bw_take_joined(draft->writing, BW_OTHER_KEYS, ", ")), false);
}

// The fields that follow from the record's type and other values.
static void add_implied(BwBibDraft *draft) {
    const char *const *field = draft->record->field;
    if (bw_is_listed(field[BW_TYPE], "article-magazine article-newspaper"))
        bw_draft_add(draft, "entrysubtype", strchr(field[BW_TYPE], '-') + 1, false);
    if (draft->faults.cannot_sort)
        bw_draft_add(draft, "key", bw_draft_tex(draft, bw_plain(draft->arena, field[BW_TITLE])),
                     false);
    const char *pdf = draft->is_fitted ? "file" : "pdf";
    if (field[BW_PDF] && !bw_draft_has_stand_in(draft, pdf))
        bw_draft_add(draft, pdf, verbatim_of(draft, bw_take(draft->writing, BW_PDF)), false);
    if (draft->is_fitted && !bw_draft_has_stand_in(draft, "hyphenation"))
        bw_draft_add(draft, "langid", bw_babel_name(field[BW_LANGUAGE]), false);
}

// Extras may come from any RDF file, so only what parses as one value is written bare.
static bool is_expression(BwArena *arena, const char *value) {
    const BwStr text = bw_str(bw_arena_format(arena, "@a{k,f=%s}", value));
    BwBibEntry entry;
    return bw_bib_parse(arena, text, &(BwBibMacros){0}, &entry) == BW_BIB_WHOLE &&
           entry.fields.count == 1 && entry.end == text.data + text.size;
}

static void add_extras(BwBibDraft *draft) {
    BW_EACH (extra, draft->record->extras) {
        if (!bw_extra_is_bibtex(extra->name) || bw_draft_is_respelled(draft, extra) ||
            (!*extra->value && !draft->writing->parent_key))
            continue;
        const bool is_bare = extra->name[0] == '#';
        const bool is_sound = is_bare ? is_expression(draft->arena, extra->value)
                                      : bw_tex_is_balanced(bw_str(extra->value));
        const char *name = bw_bib_safe_name(draft->arena, extra->name + is_bare, "\"#%'(),={}@");
        if (!*name || bw_is_digit(*name))
            name = bw_arena_format(draft->arena, "_%s", name);
        BW_APPEND(draft->arena, draft->entry.fields,
                  (BwBibOutput){name, is_sound ? extra->value : bw_draft_tex(draft, extra->value),
                                is_bare && is_sound});
    }
}

static const char *biblatex_type(const BwBibDraft *draft, const char *type) {
    const BwRecord *record = draft->record;
    const char *const *field = record->field;
    if (bw_is_listed(
            type,
            "misc phdthesis mastersthesis masterthesis techreport conference electronic www") ||
        (bw_same(type, "incollection") && bw_starts(field[BW_TYPE], "entry")))
        type = bw_type_name(draft->arena, bw_type(field[BW_TYPE]), BW_AS_BIBLATEX);
    if (bw_same(type, "online") && !field[BW_URL] && !field[BW_DOI] && !field[BW_EPRINT])
        return "misc";
    // BibTeX's @inbook is some pages of a book under the book's title.
    if (bw_same(type, "inbook") && !field[BW_CONTAINER] && !field[BW_CROSSREF])
        type = "book";
    if (bw_same(type, "incollection") && bw_record_names(record, BW_CONTAINER_AUTHOR).count)
        return "inbook";
    const bool is_edited =
        !bw_record_names(record, BW_AUTHOR).count && bw_record_names(record, BW_EDITOR).count;
    return bw_same(type, "book") && is_edited ? "collection" : type;
}

static const char *entry_type(const BwBibDraft *draft, bool is_tidied) {
    const char *type = bw_either(draft->record->field[BW_ENTRY_TYPE], "");
    const bool is_sound = bw_is_alpha(*type) &&
                          !type[strspn(type, "abcdefghijklmnopqrstuvwxyz0123456789_-:")] &&
                          !bw_is_listed(type, "string comment preamble set xdata");
    if (!is_sound || (is_tidied && (draft->writing->translate || bw_same(type, "thesis"))))
        type = bw_record_standard_entry(draft->arena, draft->record);
    return draft->is_fitted ? biblatex_type(draft, type) : type;
}

static int compare_outputs(const void *a, const void *b) {
    const int order = strcmp(((const BwBibOutput *)a)->name, ((const BwBibOutput *)b)->name);
    return order ? order : strcmp(((const BwBibOutput *)a)->value, ((const BwBibOutput *)b)->value);
}

BwBibOutputs bw_bib_from_record(BwWriting *writing, bool biblatex) {
    const BwRecord *record = writing->record;
    // For -t biblatex, an entry that already is BibLaTeX stays as it was typed.
    const bool is_biblatex = bw_bib_is_biblatex(record);
    const bool own_names = !writing->translate && (!biblatex || is_biblatex);
    const bool is_tidied =
        !biblatex &&
        (writing->translate ||
         !(is_biblatex || bw_texts_contain(&record->list[BW_SPELLINGS], BW_BIB_UNTIDY)));
    BwBibDraft draft = {.writing = writing,
                        .record = record,
                        .arena = &writing->arena,
                        .biblatex = biblatex,
                        .own_names = own_names,
                        .is_fitted = biblatex && !own_names};
    draft.entry.type = entry_type(&draft, is_tidied);
    if (is_tidied)
        draft.faults = bw_bib_faults(record, draft.entry.type);
    bw_bib_add_names(&draft);
    add_rows(&draft);
    add_lists(&draft);
    const size_t rest = draft.entry.fields.count;
    bw_bib_add_other_editors(&draft);
    add_implied(&draft);
    add_extras(&draft);
    // They are extras when they are read again, and must then keep their places.
    if (draft.entry.fields.count > rest + 1)
        qsort(draft.entry.fields.at + rest, draft.entry.fields.count - rest, sizeof(BwBibOutput),
              compare_outputs);
    if (draft.is_fitted)
        bw_biblatex_fit(writing, &draft.entry);
    return draft.entry;
}

void bw_bib_put_entry(BwBuffer *out, const char *key, const BwBibOutputs *entry, bool is_aligned) {
    enum { NAME_WIDTH = 12 };
    bw_put_format(out, "@%s{%s,\n", entry->type, key);
    BW_EACH (field, entry->fields) {
        const size_t size = strlen(field->name);
        bw_put(out, is_aligned ? "  " : "");
        bw_put(out, field->name);
        bw_put_repeated(out, ' ', is_aligned && size < NAME_WIDTH ? NAME_WIDTH - size : 0);
        bw_put(out, field->bare ? " = " : " = {");
        bw_put(out, field->value);
        bw_put(out, field->bare ? ",\n" : "},\n");
    }
    bw_put(out, "}\n\n");
}
