// EndNote's XML, also as Zotero, Mendeley and Bookends write it, and with the capitals of
// EndNote 7.
#include "formats/endnote/endnote.h"
#include "formats/xml/values.h"
#include "record/extras.h"

enum { MOST_UNKNOWN_FIELDS = 64 };

static const char *const ELEMENTS[BW_ENDNOTE_TAGS] = {
    ['A'] = "authors",
    ['E'] = "secondary-authors",
    ['Y'] = "tertiary-authors",
    ['?'] = "subsidiary-authors",
    ['H'] = "translated-authors",
    ['+'] = "auth-address auth-affiliaton author-address",
    ['T'] = "title",
    ['B'] = "secondary-title",
    ['S'] = "tertiary-title",
    ['O'] = "alt-title alternate-title",
    ['!'] = "short-title",
    ['Q'] = "translated-title",
    [BW_ENDNOTE_FULL_TITLE] = "full-title",
    [BW_ENDNOTE_ABBREVIATION] = "abbr-1 abbr-2 abbr-3",
    ['P'] = "pages",
    ['V'] = "volume",
    ['N'] = "number",
    [BW_ENDNOTE_ISSUE] = "issue",
    ['6'] = "num-vols number-of-volumes",
    ['7'] = "edition",
    ['&'] = "section",
    [')'] = "reprint-edition",
    ['K'] = "keywords",
    ['D'] = "year",
    ['8'] = "pub-dates date",
    ['C'] = "pub-location place-published",
    ['I'] = "publisher",
    ['('] = "orig-pub original-pub",
    ['@'] = "isbn issn",
    ['M'] = "accession-num accession-number",
    ['L'] = "call-num call-number",
    ['R'] = "electronic-resource-num doi",
    ['X'] = "abstract",
    ['F'] = "label",
    ['^'] = "caption",
    ['Z'] = "notes",
    ['<'] = "research-notes",
    ['9'] = "work-type type-of-work",
    ['*'] = "reviewed-item",
    ['~'] = "remote-database-name",
    ['W'] = "remote-database-provider",
    ['G'] = "language",
    ['U'] = "related-urls web-urls url",
    ['>'] = "pdf-urls text-urls image-urls",
    ['['] = "access-date",
    ['='] = "modified-date",
    ['1'] = "custom1",
    ['2'] = "custom2",
    ['3'] = "custom3",
    ['4'] = "custom4",
    ['#'] = "custom5",
    ['$'] = "custom6",
    [']'] = "custom7"};

// By their numbers in EndNote 7.
static const char *const OLD_TYPES[] = {"Journal Article",
                                        "Book",
                                        "Thesis",
                                        "Conference Proceedings",
                                        "Personal Communication",
                                        "Newspaper Article",
                                        "Computer Program",
                                        "Book Section",
                                        "Magazine Article",
                                        "Edited Book",
                                        "Report",
                                        "Map",
                                        "Audiovisual Material",
                                        "Artwork",
                                        "Generic",
                                        "Patent",
                                        "Web Page"};

// EndNote ends a line with an escaped CR. A bare line feed in its runs is only the file's layout.
static void put_lines(BwBuffer *out, BwStr text, bool keeps_line_feeds) {
    for (size_t start = 0, i = 0; i <= text.size; i++) {
        if (i < text.size && text.data[i] != '\r' && !(keeps_line_feeds && text.data[i] == '\n'))
            continue;
        bw_put_text(out, (BwStr){text.data + start, i - start});
        if (i < text.size && !(keeps_line_feeds && bw_str_starts(bw_str_from(text, i), "\r\n")))
            bw_put_char(out, '\n');
        start = i + 1;
    }
}

static void put_runs(BwArena *arena, BwBuffer *out, const xmlNode *node, bool keeps_line_feeds) {
    static const struct {
        const char *face;
        BwSpanKind kind;
    } FACES[] = {{"bold", BW_SPAN_BOLD},
                 {"italic", BW_SPAN_ITALIC},
                 {"superscript", BW_SPAN_SUPERSCRIPT},
                 {"subscript", BW_SPAN_SUBSCRIPT}};
    const bool is_indented = node->children && node->children != node->last &&
                             xmlIsBlankNode(node->children) && xmlIsBlankNode(node->last);
    for (const xmlNode *run = node->children; run; run = run->next) {
        if (run->type == XML_TEXT_NODE && !(is_indented && xmlIsBlankNode(run)))
            put_lines(out, bw_str((const char *)run->content), keeps_line_feeds);
        if (run->type != XML_ELEMENT_NODE)
            continue;
        const BwStr text = bw_xml_raw(arena, run);
        const char *face = bw_str_trim(text).size ? bw_xml_attribute(arena, run, "face") : NULL;
        size_t spans = 0;
        for (size_t i = 0; i < BW_COUNT(FACES); i++) {
            if (face && strstr(face, FACES[i].face)) {
                bw_span_open(out, FACES[i].kind, BW_STR(""));
                spans++;
            }
        }
        put_lines(out, text, false);
        bw_put_repeated(out, BW_SPAN_CLOSE, spans);
    }
}

static const char *value_of(BwArena *arena, const xmlNode *node, char tag) {
    BwBuffer text = {0};
    put_runs(arena, &text, node, bw_is_one_of(tag, "Z<"));
    return bw_rich_finish(&text, arena);
}

static const char *name_of(BwArena *arena, const xmlNode *node) {
    char *name = bw_arena_lower(arena, bw_str((const char *)node->name));
    for (char *at = name; (at = strchr(at, '_'));)
        *at = '-';
    return name;
}

static void add_field(BwArena *arena, const xmlNode *node, char tag, BwEndnoteFields *fields) {
    const xmlNode *first = bw_xml_first(node, NULL);
    if (!first || !bw_is_listed(name_of(arena, first), "author secondary-author tertiary-author "
                                                       "subsidiary-author keyword url date")) {
        bw_endnote_add(arena, fields, tag, value_of(arena, node, tag));
        return;
    }
    BW_XML_EACH (item, node, NULL)
        bw_endnote_add(arena, fields, tag, value_of(arena, item, tag));
}

static void read_elements(BwArena *arena, const xmlNode *parent, BwEndnoteFields *fields,
                          BwRecord *record, size_t *unknown) {
    BW_XML_EACH (node, parent, NULL) {
        const char *name = name_of(arena, node);
        size_t tag = 0;
        while (tag < BW_ENDNOTE_TAGS && !(ELEMENTS[tag] && bw_is_listed(name, ELEMENTS[tag])))
            tag++;
        if (tag < BW_ENDNOTE_TAGS)
            add_field(arena, node, (char)tag, fields);
        else if (bw_is_listed(name, "contributors titles periodical dates urls"))
            read_elements(arena, node, fields, record, unknown);
        else if (!bw_is_listed(name, "database source-app rec-number refnum foreign-keys ref-type "
                                     "reference-type alt-periodical styles") &&
                 ++*unknown <= MOST_UNKNOWN_FIELDS)
            bw_record_keep(arena, record, bw_arena_format(arena, "endnote-%s", name),
                           bw_xml_text(arena, node, ""));
    }
}

static bool read_record(BwReading *reading, const xmlNode *element, BwRecord *record) {
    BwArena *arena = &reading->arena;
    BwEndnoteFields fields = {0};
    const xmlNode *type = bw_xml_at(element, "ref-type");
    bw_endnote_add(arena, &fields, '0', bw_xml_attribute(arena, type, "name"));
    bw_endnote_add(arena, &fields, BW_ENDNOTE_TYPE_NUMBER, bw_xml_text(arena, type, ""));
    const char *old = bw_xml_text(arena, element, "REFERENCE_TYPE");
    const size_t number = bw_str_is_digits(bw_str(old)) ? strtoul(old, NULL, 10) : SIZE_MAX;
    bw_endnote_add(arena, &fields, '0', number < BW_COUNT(OLD_TYPES) ? OLD_TYPES[number] : NULL);
    size_t unknown = 0;
    read_elements(arena, element, &fields, record, &unknown);
    if (unknown > MOST_UNKNOWN_FIELDS)
        bw_report(
            reading->diag, BW_WARNING, record->place, "limit",
            "this record has more unknown elements than the limit of %d; the rest are left out",
            MOST_UNKNOWN_FIELDS);
    return bw_endnote_to_record(reading, &fields, record);
}

static const BwXmlFormat RECORDS = {.records = "record RECORD",
                                    .marks = "ref-type source-app rec-number REFERENCE_TYPE",
                                    .read = read_record};
// Such a record tells the format only under EndNote's own roots.
static const BwXmlFormat UNTYPED = {.records = "record", .marks = "titles contributors"};

static bool sniff(BwStr text) {
    return bw_xml_sniff(&RECORDS, text) ||
           (bw_xml_sniff(&(BwXmlFormat){.roots = "xml"}, text) && bw_xml_sniff(&UNTYPED, text));
}

static void read_file(BwReading *reading) {
    bw_xml_read_records(&RECORDS, reading);
}

const BwFormat BW_ENDNOTE_XML = {.name = "endnote-xml",
                                 .media_type = "application/xml",
                                 .sniff = sniff,
                                 .read = read_file,
                                 .whole_file = true};
