#include "mapping/fields.h"

// clang-format off
const BwMappingRow BW_FIELD_ROWS[] = {
    {BW_TITLE, BW_schema_name, BW_AS_TEXT, BW_ALWAYS},
    {BW_TITLE, BW_schema_headline, BW_AS_TEXT, BW_READ_ONLY},
    {BW_SHORT_TITLE, BW_schema_alternateName, BW_AS_TEXT, BW_ALWAYS},
    {BW_DATE, BW_schema_datePublished, BW_AS_DATE, BW_ALWAYS},
    {BW_CONTAINER, BW_bw_containerTitle, BW_AS_TEXT, BW_READ_ONLY},
    {BW_CONTAINER, BW_dblp_publishedInJournal, BW_AS_TEXT, BW_IF_JOURNAL},
    {BW_VOLUME, BW_dblp_publishedInJournalVolume, BW_AS_TEXT, BW_IF_JOURNAL},
    {BW_NUMBER, BW_dblp_publishedInJournalVolumeIssue, BW_AS_TEXT, BW_IF_JOURNAL},
    {BW_SERIES, BW_dblp_publishedInSeries, BW_AS_TEXT, BW_ALWAYS},
    {BW_VOLUME, BW_dblp_publishedInSeriesVolume, BW_AS_TEXT, BW_IF_IN_SERIES},
    {BW_VOLUME, BW_bw_volume, BW_AS_TEXT, BW_IF_NOT_JOURNAL},
    {BW_NUMBER, BW_bw_number, BW_AS_TEXT, BW_IF_NOT_JOURNAL},
    {BW_VOLUME, BW_schema_volumeNumber, BW_AS_TEXT, BW_READ_ONLY},
    {BW_NUMBER, BW_schema_issueNumber, BW_AS_TEXT, BW_READ_ONLY},
    {BW_SHORT_CONTAINER, BW_bw_containerShortTitle, BW_AS_TEXT, BW_ALWAYS},
    {BW_CHAPTER, BW_dblp_publishedInBookChapter, BW_AS_TEXT, BW_ALWAYS},
    {BW_PAGES, BW_dblp_pagination, BW_AS_TEXT, BW_ALWAYS},
    {BW_PAGES, BW_schema_pagination, BW_AS_TEXT, BW_ALWAYS},
    {BW_ARTICLE_NUMBER, BW_bw_articleNumber, BW_AS_TEXT, BW_ALWAYS},
    {BW_EDITION, BW_schema_bookEdition, BW_AS_TEXT, BW_ALWAYS},
    {BW_VERSION, BW_schema_version, BW_AS_TEXT, BW_ALWAYS},
    {BW_GENRE, BW_schema_genre, BW_AS_TEXT, BW_ALWAYS},
    {BW_PUBLISHER, BW_dblp_publishedBy, BW_AS_TEXT, BW_ALWAYS},
    {BW_PUBLISHER, BW_schema_publisher, BW_AS_TEXT, BW_ALWAYS},
    {BW_ADDRESS, BW_dblp_publishersAddress, BW_AS_TEXT, BW_ALWAYS},
    {BW_INSTITUTION, BW_dblp_thesisAcceptedBySchool, BW_AS_TEXT, BW_IF_THESIS},
    {BW_INSTITUTION, BW_schema_sourceOrganization, BW_AS_TEXT, BW_ALWAYS},
    {BW_ORGANIZER, BW_bw_organization, BW_AS_TEXT, BW_ALWAYS},
    {BW_HOW_PUBLISHED, BW_bw_howPublished, BW_AS_TEXT, BW_ALWAYS},
    {BW_NOTE_TEXT, BW_dblp_publicationNote, BW_AS_TEXT, BW_ALWAYS},
    {BW_ABSTRACT, BW_schema_abstract, BW_AS_TEXT, BW_ALWAYS},
    {BW_LANGUAGE, BW_schema_inLanguage, BW_AS_TEXT, BW_ALWAYS},
    {BW_URL, BW_bw_url, BW_AS_TEXT, BW_READ_ONLY},
    {BW_URL, BW_dblp_primaryDocumentPage, BW_AS_LINK, BW_ALWAYS},
    {BW_URL, BW_dblp_primaryElectronicEdition, BW_AS_LINK, BW_READ_ONLY},
    {BW_URL, BW_schema_url, BW_AS_LINK, BW_ALWAYS},
    {BW_PDF, BW_bw_pdf, BW_AS_LINK, BW_ALWAYS},
    {BW_DATE_END, BW_bw_dateEnd, BW_AS_DATE, BW_ALWAYS},
    {BW_DATE_TEXT, BW_bw_dateText, BW_AS_TEXT, BW_ALWAYS},
    {BW_DATE_ONLINE, BW_bw_dateOnline, BW_AS_DATE, BW_ALWAYS},
    {BW_DATE_PRINT, BW_bw_datePrint, BW_AS_DATE, BW_ALWAYS},
    {BW_DATE_ACCEPTED, BW_bw_dateAccepted, BW_AS_DATE, BW_ALWAYS},
    {BW_DATE_REGISTERED, BW_bw_dateRegistered, BW_AS_DATE, BW_ALWAYS},
    {BW_ACCESSED, BW_bw_dateAccessed, BW_AS_DATE, BW_ALWAYS},
    {BW_CITED_BY_COUNT, BW_bw_citationCount, BW_AS_INTEGER, BW_ALWAYS},
    {BW_PMID, BW_bw_pmid, BW_AS_TEXT, BW_ALWAYS},
    {BW_EPRINT, BW_bw_eprint, BW_AS_TEXT, BW_ALWAYS},
    {BW_EPRINT_TYPE, BW_bw_eprintType, BW_AS_TEXT, BW_ALWAYS},
    {BW_CROSSREF, BW_bw_crossref, BW_AS_TEXT, BW_ALWAYS},
    {BW_INHERITED, BW_bw_inherited, BW_AS_TEXT, BW_ALWAYS},
    {BW_TIMESTAMP, BW_bw_timestamp, BW_AS_TEXT, BW_ALWAYS},
    {BW_BIBURL, BW_bw_biburl, BW_AS_TEXT, BW_ALWAYS},
    {BW_BIBSOURCE, BW_bw_bibsource, BW_AS_TEXT, BW_ALWAYS},
    {BW_KEY, BW_bw_preferredKey, BW_AS_TEXT, BW_READ_ONLY},
    {BW_ENTRY_TYPE, BW_bw_entryType, BW_AS_TEXT, BW_READ_ONLY},
    {BW_TYPE, BW_bw_cslType, BW_AS_TEXT, BW_READ_ONLY},
};

const BwMappingRow BW_LIST_ROWS[] = {
    {BW_OTHER_URLS, BW_dblp_documentPage, BW_AS_LINK, BW_ALWAYS},
    {BW_OTHER_URLS, BW_dblp_otherElectronicEdition, BW_AS_LINK, BW_READ_ONLY},
    {BW_KEYWORDS, BW_schema_keywords, BW_AS_TEXT, BW_ALWAYS},
    {BW_ISBNS, BW_schema_isbn, BW_AS_TEXT, BW_IF_BOOK},
    {BW_ISBNS, BW_bw_isbn, BW_AS_TEXT, BW_IF_NOT_BOOK},
    {BW_ISBNS, BW_dblp_isbn, BW_AS_LINK, BW_READ_ONLY},
    {BW_ISSNS, BW_bw_issn, BW_AS_TEXT, BW_ALWAYS},
    {BW_LICENSES, BW_schema_license, BW_AS_LINK, BW_ALWAYS},
    {BW_SAME_AS, BW_schema_sameAs, BW_AS_LINK, BW_ALWAYS},
    {BW_PUBLISHED_AS, BW_bw_preprintOf, BW_AS_LINK, BW_ALWAYS},
    {BW_PREPRINTS, BW_bw_hasPreprint, BW_AS_LINK, BW_ALWAYS},
    {BW_OTHER_KEYS, BW_bw_citationKey, BW_AS_TEXT, BW_ALWAYS},
    {BW_SPELLINGS, BW_bw_spelling, BW_AS_TEXT, BW_ALWAYS},
};

const BwMappingRow BW_EVENT_ROWS[] = {
    {BW_EVENT, BW_schema_name, BW_AS_TEXT, BW_ALWAYS},
    {BW_EVENT_ACRONYM, BW_schema_alternateName, BW_AS_TEXT, BW_ALWAYS},
    {BW_EVENT_PLACE, BW_schema_location, BW_AS_TEXT, BW_ALWAYS},
    {BW_EVENT_START, BW_schema_startDate, BW_AS_DATE, BW_ALWAYS},
    {BW_EVENT_END, BW_schema_endDate, BW_AS_DATE, BW_ALWAYS},
};
// clang-format on

const size_t BW_FIELD_ROW_COUNT = BW_COUNT(BW_FIELD_ROWS);
const size_t BW_LIST_ROW_COUNT = BW_COUNT(BW_LIST_ROWS);
const size_t BW_EVENT_ROW_COUNT = BW_COUNT(BW_EVENT_ROWS);

const BwTermId BW_NAME_PREDICATES[BW_NAME_PART_COUNT] = {
    [BW_GIVEN] = BW_bw_givenName,   [BW_DROPPING_PARTICLE] = BW_bw_droppingParticle,
    [BW_PARTICLE] = BW_bw_particle, [BW_FAMILY] = BW_bw_familyName,
    [BW_SUFFIX] = BW_bw_suffix,     [BW_LITERAL] = BW_bw_groupName,
    [BW_NAME_TEX] = BW_bw_nameTex};

const BwTermId BW_REFERENCE_PREDICATES[BW_REF_PART_COUNT] = {
    [BW_REF_TITLE] = BW_schema_name,
    [BW_REF_AUTHOR] = BW_bw_firstAuthor,
    [BW_REF_YEAR] = BW_schema_datePublished,
    [BW_REF_CONTAINER] = BW_bw_containerTitle,
    [BW_REF_VOLUME] = BW_bw_volume,
    [BW_REF_NUMBER] = BW_bw_number,
    [BW_REF_PAGE] = BW_bw_page,
    [BW_REF_TEXT] = BW_bw_referenceText,
    [BW_REF_KEY] = BW_bw_referenceKey};
