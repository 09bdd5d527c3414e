#include "formats/bibtex/fields.h"

#define TEXT(name, field)                                                                          \
    { name, field, BW_BIB_TEXT, false }
#define BIBLATEX(name, field)                                                                      \
    { name, field, BW_BIB_TEXT, true }
#define VERBATIM(name, field)                                                                      \
    { name, field, BW_BIB_VERBATIM, false }

const BwBibRow BW_BIB_ROWS[] = {
    TEXT("title", BW_TITLE),
    TEXT("shorttitle", BW_SHORT_TITLE),
    TEXT("journal", BW_CONTAINER),
    BIBLATEX("journaltitle", BW_CONTAINER),
    TEXT("booktitle", BW_CONTAINER),
    TEXT("shortjournal", BW_SHORT_CONTAINER),
    TEXT("series", BW_SERIES),
    TEXT("volume", BW_VOLUME),
    TEXT("number", BW_NUMBER),
    BIBLATEX("issue", BW_NUMBER),
    TEXT("chapter", BW_CHAPTER),
    TEXT("pages", BW_PAGES),
    TEXT("eid", BW_ARTICLE_NUMBER),
    TEXT("articleno", BW_ARTICLE_NUMBER),
    TEXT("edition", BW_EDITION),
    TEXT("version", BW_VERSION),
    TEXT("type", BW_GENRE),
    TEXT("institution", BW_INSTITUTION),
    TEXT("school", BW_INSTITUTION),
    TEXT("organization", BW_ORGANIZER),
    TEXT("publisher", BW_PUBLISHER),
    TEXT("address", BW_ADDRESS),
    BIBLATEX("location", BW_ADDRESS),
    TEXT("howpublished", BW_HOW_PUBLISHED),
    TEXT("eventtitle", BW_EVENT),
    TEXT("venue", BW_EVENT_PLACE),
    VERBATIM("doi", BW_DOI),
    VERBATIM("url", BW_URL),
    VERBATIM("urldate", BW_ACCESSED),
    TEXT("eprinttype", BW_EPRINT_TYPE),
    TEXT("archiveprefix", BW_EPRINT_TYPE),
    VERBATIM("eprint", BW_EPRINT),
    VERBATIM("pmid", BW_PMID),
    TEXT("language", BW_LANGUAGE),
    TEXT("note", BW_NOTE_TEXT),
    TEXT("abstract", BW_ABSTRACT),
    VERBATIM("crossref", BW_CROSSREF),
    VERBATIM("timestamp", BW_TIMESTAMP),
    VERBATIM("biburl", BW_BIBURL),
    VERBATIM("bibsource", BW_BIBSOURCE),
};

const size_t BW_BIB_ROW_COUNT = BW_COUNT(BW_BIB_ROWS);

const char *bw_bib_usual_name(const BwRecord *record, const BwBibRow *first_row, bool biblatex) {
    switch (first_row->field) {
    case BW_CONTAINER:
        if (bw_record_shape(record) == BW_IN_BOOK)
            return "booktitle";
        return biblatex ? "journaltitle" : "journal";
    case BW_INSTITUTION:
        return !biblatex && bw_same(record->field[BW_TYPE], "thesis") ? "school" : "institution";
    case BW_ADDRESS:
        return biblatex ? "location" : "address";
    default:
        return first_row->name;
    }
}

const char *bw_bib_unprotected_word(const char *title) {
    const char *word = title;
    for (const char *at = title; at && *at;) {
        if (*at == BW_SPAN_OPEN)
            word = at = bw_span_skip(at);
        else if (bw_is_upper(*at) && at > word)
            return word;
        else if (!bw_is_alnum(*at))
            word = ++at;
        else
            at++;
    }
    return NULL;
}
