#include "identity/common/imprints.h"

#include "identity/common/venue_names.h"

enum {

    // A title of this many letters is not a column's.
    UNIQUE_TITLE = 60,
    LEAST_ARTICLE_NUMBER = 10000,
    MOST_ISSUES = 53, // of a volume
    MOST_SUPPLEMENTS = 4
};

static bool texts_differ(const char *a, const char *b) {
    return a && b && strcmp(a, b) != 0;
}

static bool numbers_differ(uint32_t a, uint32_t b) {
    return a && b && a != b;
}

static bool start_alike(const BwPageRange *a, const BwPageRange *b) {
    return a->first && a->first == b->first && a->is_roman == b->is_roman &&
           (!a->letter || !b->letter || a->letter == b->letter);
}

static bool is_telling(const BwPageRange *pages) {
    return !pages->is_roman && pages->first > 1;
}

static uint32_t page_count(const BwPageRange *pages) {
    return pages->last ? pages->last - pages->first + 1 : 1;
}

// A source without a field for the article number puts it in the pages.
static bool has_article_as_page(const BwProfile *a, const BwProfile *b) {
    return a->article && !b->article && !b->pages.last && a->article == b->pages.first;
}

// Whether `a` counts its pages from 1 as a file does, where `b` has its place in a volume.
static bool counts_own_pages(const BwProfile *a, const BwProfile *b) {
    if (a->pages.first != 1 || !a->pages.last || a->pages.letter)
        return false;
    if (!b->pages.last && (b->pages.letter == 'e' || b->pages.first >= LEAST_ARTICLE_NUMBER))
        return true;
    if (a->shape == BW_IN_BOOK && b->shape == BW_IN_BOOK)
        return page_count(&a->pages) == page_count(&b->pages);
    return !a->volume.first && b->volume.first;
}

// Some databases give the last page alone, or garble the first of a supplement's.
static bool ends_like(const BwPageRange *pages, const BwPageRange *range) {
    if (pages->last)
        return pages->letter && pages->letter == range->letter && pages->last == range->last;
    return is_telling(pages) && pages->first == range->last;
}

static bool excuses_pages(const BwProfile *a, const BwProfile *b) {
    return has_article_as_page(a, b) || counts_own_pages(a, b) || ends_like(&a->pages, &b->pages);
}

static bool has_other_article_as_page(const BwProfile *a, const BwProfile *b) {
    return a->article && !a->pages.first && !b->article && !b->pages.last &&
           b->pages.letter == 'e' && a->article != b->pages.first;
}

static bool articles_differ(const BwProfile *a, const BwProfile *b) {
    return numbers_differ(a->article, b->article) || has_other_article_as_page(a, b) ||
           has_other_article_as_page(b, a);
}

bool bw_pages_differ(const BwProfile *a, const BwProfile *b) {
    if (articles_differ(a, b))
        return true;
    if (!a->pages.first || !b->pages.first || (a->article && b->article))
        return false;
    return !start_alike(&a->pages, &b->pages) && !excuses_pages(a, b) && !excuses_pages(b, a);
}

static bool share_venue(const BwProfile *a, const BwProfile *b) {
    for (size_t i = 0; i < BW_COUNT(a->issns); i++) {
        if (a->issns[i] && (a->issns[i] == b->issns[0] || a->issns[i] == b->issns[1]))
            return true;
    }
    return a->venue && b->venue &&
           ((a->is_preprint && b->is_preprint) || bw_venues_agree(a->venue, b->venue));
}

static unsigned agreements(const BwProfile *a, const BwProfile *b) {
    unsigned agreed = 0;
    if (a->year && a->year == b->year)
        agreed |= BW_SAME_YEAR;
    if (share_venue(a, b))
        agreed |= BW_SAME_VENUE;
    if (bw_numberings_agree(&a->volume, &b->volume))
        agreed |= BW_SAME_VOLUME;
    if (bw_numberings_agree(&a->issue, &b->issue))
        agreed |= BW_SAME_ISSUE;
    if (start_alike(&a->pages, &b->pages) && is_telling(&a->pages))
        agreed |= BW_SAME_PAGE;
    if ((a->article && a->article == b->article) || has_article_as_page(a, b) ||
        has_article_as_page(b, a))
        agreed |= BW_SAME_ARTICLE;
    return agreed;
}

static bool has_all(unsigned agreed, unsigned wanted) {
    return (agreed & wanted) == wanted;
}

static BwSharedPlace shared_place(const BwProfile *a, const BwProfile *b, unsigned agreed) {
    const bool is_dated = agreed & (BW_SAME_YEAR | BW_SAME_VOLUME);
    const bool is_in_volume =
        (agreed & BW_SAME_VENUE) || has_all(agreed, BW_SAME_YEAR | BW_SAME_VOLUME);
    if (is_in_volume && (agreed & BW_SAME_ARTICLE))
        return BW_ON_PAGES;
    if (is_in_volume && (agreed & BW_SAME_PAGE))
        return BW_MAX(page_count(&a->pages), page_count(&b->pages)) > 2 ? BW_ON_PAGES : BW_ON_PAGE;
    if (has_all(agreed, BW_SAME_VENUE | BW_SAME_VOLUME | BW_SAME_ISSUE))
        return BW_IN_ISSUE;
    if (is_dated && (agreed & (BW_SAME_VENUE | BW_SAME_PAGE)))
        return BW_IN_VENUE;
    return agreed & BW_SAME_YEAR ? BW_IN_YEAR : BW_ANYWHERE;
}

static bool is_paper(const BwProfile *profile) {
    return profile->shape == BW_IN_JOURNAL || profile->shape == BW_IN_BOOK;
}

static const char *kind_objection(const BwProfile *a, const BwProfile *b) {
    if (a->is_preprint != b->is_preprint && (a->is_preprint ? b : a)->venue)
        return "one is a preprint";
    if ((a->crossref && bw_same(a->crossref, b->key)) ||
        (b->crossref && bw_same(b->crossref, a->key)))
        return "one is the other's crossref";
    const bool is_vague = bw_same(a->type, "document") || bw_same(b->type, "document") ||
                          (a->is_preprint && b->is_preprint);
    return (is_paper(a) && is_paper(b)) || is_vague || bw_same(a->type, b->type)
               ? NULL
               : "they are different kinds of work";
}

// Embase has the number of a supplement in the place of its volume.
static bool volumes_differ(const BwProfile *a, const BwProfile *b, unsigned agreed) {
    const bool may_be_supplement =
        a->shape == BW_IN_JOURNAL && b->shape == BW_IN_JOURNAL &&
        BW_MIN(a->volume.first, b->volume.first) <= MOST_SUPPLEMENTS &&
        BW_MAX(a->volume.first, b->volume.first) > 2 * MOST_SUPPLEMENTS &&
        has_all(agreed, BW_SAME_YEAR | BW_SAME_VENUE | BW_SAME_PAGE);
    return !may_be_supplement && bw_numberings_differ(&a->volume, &b->volume);
}

static const char *number_objection(const BwProfile *a, const BwProfile *b, unsigned agreed) {
    if (volumes_differ(a, b, agreed))
        return "the volumes differ";
    if (bw_pages_differ(a, b))
        return articles_differ(a, b) ? "the article numbers differ" : "the pages differ";
    if (bw_numberings_differ(&a->chapter, &b->chapter))
        return "the chapters differ";
    if (bw_numberings_differ(&a->edition, &b->edition))
        return "the editions differ";
    if (texts_differ(a->version, b->version))
        return "the versions differ";
    if (texts_differ(a->code, b->code))
        return "the numbers differ";
    return texts_differ(a->address, b->address) ? "the web addresses differ" : NULL;
}

static bool have_unique_titles(const BwProfile *a, const BwProfile *b) {
    return BW_MIN(a->title.text.size, b->title.text.size) >= UNIQUE_TITLE;
}

// Whether they are on a page that the same title would not have again in another issue.
static bool share_own_page(const BwProfile *a, const BwProfile *b, unsigned agreed) {
    if (agreed & BW_SAME_ARTICLE)
        return true;
    if (!start_alike(&a->pages, &b->pages) || a->pages.is_roman)
        return false;
    const bool is_unique = have_unique_titles(a, b);
    const bool is_long_range = a->pages.last == b->pages.last && page_count(&a->pages) > 2;
    if (!is_telling(&a->pages))
        return is_unique && is_long_range;
    return is_unique || is_long_range;
}

static uint32_t supplement_of(const BwProfile *profile) {
    return profile->issue.supplement ? profile->issue.supplement : profile->volume.supplement;
}

static bool months_differ(const BwProfile *a, const BwProfile *b) {
    return a->months && b->months && !(a->months & b->months);
}

// Exports put other numbers in the issue's field, such as their own for the record. But a
// magazine's column may be on the same page in each issue.
static bool issues_differ(const BwProfile *a, const BwProfile *b, unsigned agreed) {
    if (!bw_numberings_differ(&a->issue, &b->issue))
        return numbers_differ(supplement_of(a), supplement_of(b)) && !(agreed & BW_SAME_PAGE);
    if (months_differ(a, b))
        return true;
    if (BW_MIN(a->issue.first, b->issue.first) > MOST_ISSUES && have_unique_titles(a, b))
        return false;
    if (BW_MAX(a->issue.first, b->issue.first) > MOST_ISSUES &&
        has_all(agreed, BW_SAME_VOLUME | BW_SAME_PAGE))
        return false;
    return !share_own_page(a, b, agreed);
}

// The same pages make up for these: sources disagree on them for one paper.
static const char *occasion_objection(const BwProfile *a, const BwProfile *b, unsigned agreed) {
    if ((a->lacks_parent || b->lacks_parent) && a->crossref && b->crossref &&
        !bw_str_is_nocase(bw_str(a->crossref), b->crossref))
        return "the crossref parents differ";
    const bool is_in_one_book =
        a->shape == BW_IN_BOOK && b->shape == BW_IN_BOOK && (agreed & BW_SAME_VENUE);
    if (is_in_one_book || has_all(agreed, BW_SAME_VOLUME | BW_SAME_ISSUE))
        return NULL;
    if (months_differ(a, b))
        return "the months differ";
    return numbers_differ(a->day, b->day) ? "the days differ" : NULL;
}

// Online and print may be a year apart, or two where the issue is known.
static bool years_differ(const BwProfile *a, const BwProfile *b, unsigned agreed) {
    const int years = a->year && b->year ? abs(a->year - b->year) : 0;
    if (has_all(agreed, BW_SAME_VENUE | BW_SAME_VOLUME | BW_SAME_ISSUE))
        return years > 2;
    const bool is_in_one_place =
        share_own_page(a, b, agreed) || has_all(agreed, BW_SAME_VOLUME | BW_SAME_PAGE) ||
        (has_all(agreed, BW_SAME_VOLUME | BW_SAME_VENUE) && have_unique_titles(a, b));
    return years > (is_in_one_place ? 1 : 0);
}

BwImprintMatch bw_compare_imprints(const BwProfile *a, const BwProfile *b) {
    BwImprintMatch match = {.agreed = agreements(a, b), .objection = kind_objection(a, b)};
    match.place = shared_place(a, b, match.agreed);
    if (!match.objection && years_differ(a, b, match.agreed))
        match.objection = "the years differ";
    if (match.objection || (a->is_preprint && b->is_preprint))
        return match;
    match.objection = number_objection(a, b, match.agreed);
    if (!match.objection && issues_differ(a, b, match.agreed))
        match.objection = "the issues differ";
    if (!match.objection && !share_own_page(a, b, match.agreed))
        match.objection = occasion_objection(a, b, match.agreed);
    if (!match.objection && a->venue && b->venue &&
        !(match.agreed & (BW_SAME_VENUE | BW_SAME_PAGE)) && match.place < BW_ON_PAGE) {
        match.objection = "the venues differ";
        match.only_venues_differ = true;
    }
    return match;
}
