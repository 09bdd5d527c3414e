// dblp's XML: the dump, single records and person pages. libxml2 stops for good at its first error,
// so the input is cut into records here, and each is parsed as a document of its own.
#include "formats/dblp/common.h"

#include "base/limits.h"
#include "formats/common/deferred.h"
#include "formats/xml/tags.h"
#include "record/date.h"
#include "record/ids.h"
#include "text/markup.h"

#include <errno.h>
#include <libxml/parser.h>

#define RECORDS                                                                                    \
    "article inproceedings proceedings book incollection phdthesis mastersthesis masterthesis "    \
    "www person data"
#define ROOTS "dblp dblpperson"
#define WRAPPERS "r homonyms h coauthors co na"

enum { ELEMENT_RECORD = 1, ELEMENT_FIELD = 2 };

typedef struct {
    BwReading *reading;
    BwRecord record;
    unsigned depth;
    BwBuffer text; // of the open field
    const char *pid;
    const char *orcid;
    const char *type;
    const char *month;
    const char *publication_number;
    xmlEntity entity;
    BwBuffer entity_text;
    const char *error; // the first in this record
    uint32_t error_line;
} Reader;

static const struct {
    const char *element;
    BwField field;
} FIELDS[] = {{"journal", BW_CONTAINER},  {"booktitle", BW_VENUE},     {"series", BW_SERIES},
              {"volume", BW_VOLUME},      {"number", BW_NUMBER},       {"pages", BW_PAGES},
              {"chapter", BW_CHAPTER},    {"publisher", BW_PUBLISHER}, {"address", BW_ADDRESS},
              {"school", BW_INSTITUTION}, {"crossref", BW_DBLP_PARENT}};
static const struct {
    const char *word;
    const char *dblp_class;
} PUBLTYPES[] = {{"withdrawn", "Withdrawn"},
                 {"informal", "Informal"},
                 {"encyclopedia", "Reference"},
                 {"data", "Data"},
                 {"software", "Data"}};

// libxml2 gives five pointers for each attribute: three names, and the value's start and end.
typedef struct {
    const xmlChar **at;
    size_t count;
} Attributes;

static const char *attribute(Reader *reader, Attributes attributes, const char *name) {
    for (size_t i = 0; i < attributes.count; i++) {
        const char **parts = (const char **)attributes.at + 5 * i;
        if (bw_same(parts[0], name))
            return bw_clean(&reader->reading->arena, bw_span(parts[3], parts[4]));
    }
    return NULL;
}

static void open_record(Reader *reader, const char *element, Attributes attributes) {
    BwArena *arena = &reader->reading->arena;
    BwRecord *record = &reader->record;
    const char *key = attribute(reader, attributes, "key");
    const char *publtype = attribute(reader, attributes, "publtype");
    bw_dblp_set_key(arena, record, key);
    if (bw_same(element, "person") || (bw_same(element, "www") && bw_starts(key, "homepages/")))
        record->kind = BW_AUTHORITY;
    else if (bw_is_listed(element, "data www")) {
        record->field[BW_ENTRY_TYPE] = "misc";
        const char *data_type = bw_is_listed("software", publtype) ? "software" : "dataset";
        record->field[BW_TYPE] = bw_same(element, "www") ? "webpage" : data_type;
    } else
        record->field[BW_ENTRY_TYPE] = bw_arena_text(arena, element);
    if (record->kind == BW_AUTHORITY && bw_is_listed("disambiguation", publtype))
        record->field[BW_DBLP_CLASS] = BW_DISAMBIGUATION_PAGE;
    for (size_t i = 0; i < BW_COUNT(PUBLTYPES) && record->kind == BW_WORK; i++) {
        if (bw_is_listed(PUBLTYPES[i].word, publtype))
            bw_record_set(arena, record, BW_DBLP_CLASS, PUBLTYPES[i].dblp_class);
    }
}

static BwSpanKind span_of(const char *element) {
    if (bw_same(element, "i"))
        return BW_SPAN_ITALIC;
    return bw_same(element, "sub") ? BW_SPAN_SUBSCRIPT : BW_SPAN_SUPERSCRIPT;
}

static bool is_span(const Reader *reader, const char *element) {
    return reader->depth < BW_MAX_NESTING && bw_is_listed(element, "i sub sup");
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **values) {
    (void)prefix, (void)uri, (void)namespace_count, (void)namespaces, (void)defaulted_count;
    Reader *reader = context;
    const char *element = (const char *)name;
    const Attributes attributes = {values, (size_t)attribute_count};
    reader->depth++;
    if (reader->depth == ELEMENT_RECORD)
        open_record(reader, element, attributes);
    else if (reader->depth == ELEMENT_FIELD) {
        reader->text.size = 0;
        reader->pid = attribute(reader, attributes, "pid");
        reader->orcid = attribute(reader, attributes, "orcid");
        reader->type = attribute(reader, attributes, "type");
    } else if (is_span(reader, element))
        bw_span_open(&reader->text, span_of(element), BW_STR(""));
}

static void read_name(Reader *reader, BwRole role, const char *text) {
    BwArena *arena = &reader->reading->arena;
    BwName name = bw_dblp_name(arena, role, text, reader->pid);
    name.part[BW_ORCID] = bw_reading_orcid(reader->reading, &reader->record, reader->orcid);
    bw_record_add_name(arena, &reader->record, &name);
}

// A person's first name is the one that dblp prints; the others are aliases.
static void read_person_field(Reader *reader, const char *element, const char *text) {
    if (bw_same(element, "author"))
        read_name(reader, BW_AUTHOR, text);
    else if (bw_same(element, "url") && strstr(text, "orcid.org/") && !reader->type &&
             !reader->record.field[BW_URL])
        reader->record.field[BW_URL] = text;
}

static void read_work_field(Reader *reader, const char *element, const char *rich) {
    BwReading *reading = reader->reading;
    BwArena *arena = &reading->arena;
    BwRecord *record = &reader->record;
    const char *text = bw_plain(arena, rich);
    for (size_t i = 0; i < BW_COUNT(FIELDS); i++) {
        if (bw_same(element, FIELDS[i].element))
            bw_reading_set(reading, record, FIELDS[i].field, rich);
    }
    if (bw_is_listed(element, "author editor"))
        read_name(reader, bw_same(element, "author") ? BW_AUTHOR : BW_EDITOR, text);
    else if (bw_same(element, "school"))
        bw_record_add(arena, record, BW_OTHER_INSTITUTIONS, text);
    else if (bw_same(element, "publnr"))
        reader->publication_number = rich;
    else if (bw_same(element, "title"))
        bw_record_set_dblp_title(arena, record, rich);
    else if (bw_same(element, "year"))
        bw_record_set_date(arena, record, text);
    else if (bw_same(element, "month"))
        reader->month = text;
    else if (bw_same(element, "ee") || (bw_same(element, "url") && strstr(text, "://")))
        bw_dblp_add_edition(arena, record, text);
    else if (bw_same(element, "note") && !reader->type)
        bw_record_set(arena, record, BW_NOTE_TEXT, rich);
    else if (bw_same(element, "cite") && strchr(text, '/'))
        BW_APPEND(arena, record->references,
                  (BwReference){.part[BW_REF_IRI] = bw_iri_under(arena, BW_DBLP_RECORDS, text)});
    else if (bw_same(element, "isbn") && !bw_record_add(arena, record, BW_ISBNS, text))
        bw_report(reading->diag, BW_WARNING, record->place, "invalid-isbn",
                  "'%.60s' is no valid ISBN, and was left out", text);
}

static void on_end(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri) {
    (void)prefix, (void)uri;
    Reader *reader = context;
    BwArena *arena = &reader->reading->arena;
    const char *element = (const char *)name;
    if (reader->depth > ELEMENT_FIELD && is_span(reader, element))
        bw_span_close(&reader->text);
    const bool closes_field = reader->depth == ELEMENT_FIELD;
    reader->depth--;
    if (!closes_field)
        return;
    const char *rich = bw_rich_finish(&reader->text, arena);
    reader->text = (BwBuffer){0};
    const char *text = bw_plain(arena, rich);
    if (text && reader->record.kind == BW_AUTHORITY)
        read_person_field(reader, element, text);
    else if (text)
        read_work_field(reader, element, rich);
}

static void on_text(void *context, const xmlChar *text, int size) {
    Reader *reader = context;
    if (reader->depth >= ELEMENT_FIELD)
        bw_put_text(&reader->text, (BwStr){(const char *)text, (size_t)size});
}

// dblp's DTD declares a subset of HTML's entities. libxml2 takes a predefined one as plain text.
static xmlEntity *on_entity(void *context, const xmlChar *name) {
    Reader *reader = context;
    const uint32_t character = bw_entity(bw_str((const char *)name));
    if (!character)
        return NULL;
    reader->entity_text.size = 0;
    bw_put_utf8(&reader->entity_text, character);
    reader->entity = (xmlEntity){.type = XML_ENTITY_DECL,
                                 .etype = XML_INTERNAL_PREDEFINED_ENTITY,
                                 .name = name,
                                 .content = (xmlChar *)bw_buffer_text(&reader->entity_text),
                                 .length = (int)reader->entity_text.size};
    return &reader->entity;
}

static void on_error(void *context, const xmlError *error) {
    Reader *reader = context;
    if (error->code == XML_ERR_NO_MEMORY && errno == ENOMEM)
        bw_out_of_memory();
    if (reader->error || error->level != XML_ERR_FATAL)
        return;
    reader->error = bw_clean(&reader->reading->arena, bw_str(error->message));
    reader->error_line = (uint32_t)BW_MAX(error->line, 1) - 1;
}

static void add_person(Reader *reader) {
    BwArena *arena = &reader->reading->arena;
    const BwRecord *read = &reader->record;
    const char *key = read->field[BW_DBLP_KEY];
    const char **part = read->names.at[0].part;
    if (bw_starts(key, "homepages/"))
        part[BW_AGENT] = bw_iri_under(arena, BW_DBLP_PEOPLE, strchr(key, '/') + 1);
    part[BW_ORCID] = bw_either(part[BW_ORCID], bw_orcid_parse(arena, read->field[BW_URL]));
    BW_EACH (alias, read->names)
        alias->part[BW_AGENT] = part[BW_AGENT];
    bw_reading_add(reader->reading, &(BwRecord){.kind = BW_AUTHORITY,
                                                .field[BW_DBLP_CLASS] = read->field[BW_DBLP_CLASS],
                                                .origin = BW_FROM_DBLP,
                                                .names = read->names,
                                                .place = read->place});
}

static void add_work(Reader *reader) {
    BwArena *arena = &reader->reading->arena;
    const char **field = reader->record.field;
    const BwDate date = bw_date_parse(field[BW_DATE], &(bool){false});
    if (date.known && reader->month)
        field[BW_DATE] =
            bw_date_text(arena, bw_date_make(date.year, bw_month_parse(bw_str(reader->month)), 0));
    // In a journal or a volume it numbers the paper, and elsewhere the report or the book.
    const bool is_part = bw_is_listed(field[BW_ENTRY_TYPE], "article inproceedings incollection");
    bw_record_set(arena, &reader->record,
                  is_part || field[BW_NUMBER] ? BW_ARTICLE_NUMBER : BW_NUMBER,
                  reader->publication_number);
    // A volume's booktitle is its own short name, and no container.
    if (bw_is_listed(field[BW_ENTRY_TYPE], "proceedings book"))
        field[BW_VENUE] = NULL;
    bw_reading_add(reader->reading, &reader->record);
}

static void parse_record(Reader *reader, BwStr text) {
    xmlSAXHandler handler = {.initialized = XML_SAX2_MAGIC,
                             .startElementNs = on_start,
                             .endElementNs = on_end,
                             .characters = on_text,
                             .ignorableWhitespace = on_text,
                             .cdataBlock = on_text,
                             .getEntity = on_entity,
                             // Before libxml2 2.12, the error is not const.
                             .serror = (xmlStructuredErrorFunc)on_error};
    xmlParserCtxt *parser = bw_must(xmlCreatePushParserCtxt(&handler, reader, NULL, 0, NULL));
    xmlCtxtUseOptions(parser, XML_PARSE_NONET | XML_PARSE_NOENT | XML_PARSE_HUGE);
    xmlParseChunk(parser, text.data, (int)text.size, 1);
    if (!parser->wellFormed && !reader->error)
        reader->error = "it is not well formed";
    xmlFreeParserCtxt(parser);
}

typedef struct {
    BwStr text;
    BwPlace place;
    const char *name; // of its element
} Cut;

static bool read_cut(BwReading *reading, void *item) {
    const Cut *cut = item;
    Reader reader = {.reading = reading, .record.place = cut->place};
    parse_record(&reader, cut->text);
    if (reader.error)
        bw_report(reading->diag, BW_SKIPPED, cut->place, "xml-syntax",
                  "skipped this <%s> record: %s (line %u)", cut->name, reader.error,
                  cut->place.line + reader.error_line);
    else if (reader.record.kind == BW_WORK)
        add_work(&reader);
    else if (reader.record.names.count)
        add_person(&reader);
    free(reader.text.data);
    free(reader.entity_text.data);
    return true;
}

static void defer_record(BwReading *reading, const char *name, size_t size) {
    const BwInput *input = reading->input;
    BwArena *arena = bw_deferred_arena(reading);
    Cut *cut = bw_arena_alloc(arena, 1, sizeof *cut);
    *cut = (Cut){bw_deferred_text(reading, (BwStr){input->window.data, size}), input->place,
                 bw_arena_text(arena, name)};
    bw_defer(reading, (BwDeferred){read_cut, NULL, cut, size, reading->last_line});
}

// Reads the record that `first` opens at the window's start. False if the input ends inside it.
static bool read_record(BwReading *reading, BwXmlTag first) {
    BwInput *input = reading->input;
    BwXmlTag tag = first;
    bool found = true;
    while (!first.is_empty) {
        found = bw_xml_find_tag(input, tag.end, &tag);
        if (!found || bw_is_listed(tag.name, RECORDS " " ROOTS " r"))
            break;
    }
    const bool whole = first.is_empty || (found && tag.closes && bw_is_listed(tag.name, RECORDS));
    const size_t broken_size = found ? tag.start : input->window.size;
    const size_t size = whole ? tag.end : broken_size;
    if (whole)
        defer_record(reading, first.name, size);
    else
        bw_report(reading->diag, BW_SKIPPED, input->place, "xml-syntax",
                  "skipped this <%s> record: %s", first.name,
                  size > BW_MAX_RECORD_BYTES ? "it is longer than the limit of 64 MB"
                                             : "it has no end tag");
    bw_input_consume(input, size);
    return found;
}

static void read_records(BwReading *reading) {
    BwInput *input = reading->input;
    bool in_root = false;
    bool in_stray = false;
    for (BwXmlTag tag; bw_xml_next_tag(input, reading->diag, &tag, &in_stray);) {
        bw_input_consume(input, tag.start);
        tag.end -= tag.start;
        if (!tag.closes && bw_is_listed(tag.name, RECORDS)) {
            in_stray = !read_record(reading, tag);
            in_root = in_root && !(in_stray && input->ended);
            continue;
        }
        if (bw_is_listed(tag.name, ROOTS))
            in_root = !tag.closes && !tag.is_empty;
        else if (*tag.name && !in_stray && !bw_is_listed(tag.name, WRAPPERS)) {
            in_stray = true;
            bw_report(reading->diag, BW_SKIPPED, input->place, "xml-syntax",
                      "skipped from <%s> to the next record: it is in no record of dblp's",
                      tag.name);
        }
        bw_input_consume(input, tag.end);
    }
    if (in_root || memchr(input->window.data, '<', input->window.size))
        bw_report(reading->diag, BW_SKIPPED, input->place, "xml-syntax",
                  "the XML breaks off here, before its last end tag");
    bw_input_consume(input, input->window.size);
    bw_catch_up(reading);
}

// Among millions of records, even a rare faulty value would flood the terminal.
typedef struct {
    BwDiag *diag;
    size_t warnings;
} Throttle;

enum { MOST_WARNINGS = 20 };

static void pass_some(void *context, const BwMessage *message) {
    Throttle *throttle = context;
    if (message->severity != BW_WARNING || ++throttle->warnings <= MOST_WARNINGS)
        bw_diag_send(throttle->diag, message);
}

static void read_xml(BwReading *reading) {
    if (!bw_prepare_xml(reading->input, reading->diag))
        return;
    Throttle throttle = {.diag = reading->diag};
    BwDiag throttled = {
        .report = pass_some, .context = &throttle, .catch_up = reading->diag->catch_up};
    reading->diag = &throttled;
    read_records(reading);
    reading->diag = throttle.diag;
    if (throttle.warnings > MOST_WARNINGS)
        bw_report(reading->diag, BW_WARNING, bw_in_file(reading->input->place.file),
                  "more-warnings", "only the first %d of %zu warnings about its values are shown",
                  MOST_WARNINGS, throttle.warnings);
}

static bool sniff(BwStr text) {
    BwXmlTag tag = {0};
    while (*text.data == '<' && bw_xml_tag_in(text, tag.end, &tag)) {
        const BwStr whole = {text.data + tag.start, tag.end - tag.start};
        if (*tag.name)
            return !tag.closes && (bw_is_listed(tag.name, ROOTS) || bw_starts(whole.data, "<r><") ||
                                   (bw_is_listed(tag.name, RECORDS) && bw_str_find(whole, "key=")));
    }
    return false;
}

const BwFormat BW_DBLP_XML = {.name = "dblp-xml",
                              .media_type = "application/xml",
                              .sniff = sniff,
                              .read = read_xml,
                              .whole_file = true};
