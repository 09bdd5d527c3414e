#include "formats/crossref/crossref.h"

const char *const BW_CROSSREF_REFERENCE_KEYS[BW_REF_PART_COUNT] = {
    [BW_REF_TITLE] = "article-title",     [BW_REF_AUTHOR] = "author",    [BW_REF_YEAR] = "year",
    [BW_REF_CONTAINER] = "journal-title", [BW_REF_VOLUME] = "volume",    [BW_REF_NUMBER] = "issue",
    [BW_REF_PAGE] = "first-page",         [BW_REF_TEXT] = "unstructured"};

// The relations of the list BW_PUBLISHED_AS and of the list that follows it.
const char *const BW_CROSSREF_RELATIONS[2] = {"is-preprint-of", "has-preprint"};
