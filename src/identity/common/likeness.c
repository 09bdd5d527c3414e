#include "identity/common/likeness.h"

enum { SHORT_TITLE = 24, MOST_YEARS_TO_PUBLISH = 4 };

typedef struct {
    const char *verdict;
    // The place that two records must share, by how their bylines match.
    BwSharedPlace needs[BW_BYLINE_MATCH_COUNT];
} TitleRule;

// The less the titles and the authors agree, the narrower the place must be. The columns are for
// bylines that differ, are unknown, touch, overlap and are equal.
// clang-format off
#define NEVER {BW_NOWHERE, BW_NOWHERE, BW_NOWHERE, BW_NOWHERE, BW_NOWHERE}
static const TitleRule RULES[BW_TITLE_MATCH_COUNT] = {
    [BW_TITLES_DIFFER] = {"the titles differ", NEVER},
    [BW_TITLES_NUMBERED] = {"the titles differ in a number or a letter", NEVER},
    [BW_TITLES_MARKED] = {"one title has a word such as 'Erratum' or 'not'", NEVER},
    [BW_TITLES_SIBLINGS] = {"the subtitles differ", NEVER},
    [BW_TITLES_REORDERED] = {"the titles have their words in another order",
        {BW_NOWHERE, BW_NOWHERE,  BW_NOWHERE,  BW_ON_PAGES, BW_ON_PAGES}},
    [BW_TITLES_TRANSLATED] = {"the titles are in two languages",
        {BW_NOWHERE, BW_NOWHERE,  BW_NOWHERE,  BW_ON_PAGES, BW_ON_PAGE}},
    [BW_TITLES_NEAR] = {"the titles differ a little",
        {BW_NOWHERE, BW_NOWHERE,  BW_NOWHERE,  BW_ON_PAGES, BW_ON_PAGES}},
    [BW_TITLES_LABELLED] = {"one title has a number, a sign or a study's stage more",
        {BW_NOWHERE, BW_NOWHERE,  BW_ON_PAGES, BW_ON_PAGE,  BW_ON_PAGE}},
    [BW_TITLES_NESTED] = {"one title has more words",
        {BW_NOWHERE, BW_ON_PAGES, BW_IN_ISSUE, BW_IN_VENUE, BW_IN_VENUE}},
    [BW_TITLES_FOOTNOTED] = {"one title ends in a footnote's mark",
        {BW_NOWHERE, BW_IN_ISSUE, BW_IN_ISSUE, BW_IN_ISSUE, BW_IN_ISSUE}},
    [BW_TITLES_SHORTENED] = {"one title lacks the subtitle",
        {BW_NOWHERE, BW_ON_PAGES, BW_IN_ISSUE, BW_IN_VENUE, BW_IN_YEAR}},
    [BW_TITLES_RESPELLED] = {"the titles differ only in spelling",
        {BW_NOWHERE, BW_IN_ISSUE, BW_IN_ISSUE, BW_IN_VENUE, BW_IN_YEAR}},
    [BW_TITLES_EQUAL] = {"the titles are the same",
        {BW_NOWHERE, BW_IN_VENUE, BW_IN_ISSUE, BW_ANYWHERE, BW_ANYWHERE}},
};
// What a short title needs at least.
static const BwSharedPlace SHORT_NEEDS[BW_BYLINE_MATCH_COUNT] =
        {BW_NOWHERE, BW_ON_PAGES, BW_IN_ISSUE, BW_IN_VENUE, BW_ANYWHERE};
// clang-format on

static const char *const BYLINE_VERDICTS[BW_BYLINE_MATCH_COUNT] = {
    "the authors differ", "the authors cannot be compared", "few of the authors agree",
    "most of the authors agree", "the authors are the same"};

static const char *const BYLINE_DOUBTS[BW_BYLINE_MATCH_COUNT] = {
    "the authors differ", "the authors cannot be compared", "most of the authors differ",
    "some of the authors differ", NULL};

static BwRecurrence recurrence_of(const BwProfile *a, const BwProfile *b) {
    const BwRecurrence ours = bw_title_recurrence(&a->title);
    const BwRecurrence theirs = bw_title_recurrence(&b->title);
    return BW_MAX(ours, theirs);
}

static bool may_be_namesakes(BwRecurrence recurrence, const BwLikeness *likeness) {
    if (recurrence == BW_RECURS_NEVER)
        return false;
    if (recurrence == BW_RECURS_ANYWHERE || likeness->bylines != BW_BYLINES_EQUAL)
        return true;
    if (recurrence == BW_RECURS_BY_YEAR)
        return likeness->imprints.place < BW_IN_VENUE;
    return likeness->imprints.place < BW_IN_ISSUE || likeness->titles < BW_TITLES_RESPELLED;
}

// Why the evidence for them is too little, or NULL.
static const char *shortfall(const BwProfile *a, const BwProfile *b, const BwLikeness *likeness) {
    const BwSharedPlace place = likeness->imprints.place;
    const TitleRule *rule = &RULES[likeness->titles];
    if (may_be_namesakes(recurrence_of(a, b), likeness))
        return "many works have such a title";
    if (place < rule->needs[BW_BYLINES_EQUAL])
        return rule->verdict;
    const bool is_short = BW_MIN(a->title.text.size, b->title.text.size) <= SHORT_TITLE;
    if (place < rule->needs[likeness->bylines] ||
        (is_short && place < SHORT_NEEDS[likeness->bylines]))
        return BYLINE_DOUBTS[likeness->bylines];
    return NULL;
}

static bool are_versions(const BwProfile *a, const BwProfile *b, const BwLikeness *likeness) {
    return a->is_preprint != b->is_preprint && likeness->titles >= BW_TITLES_SHORTENED &&
           likeness->bylines >= BW_BYLINES_OVERLAP && !recurrence_of(a, b) &&
           (!a->year || !b->year || abs(a->year - b->year) <= MOST_YEARS_TO_PUBLISH);
}

static bool may_share_page(const BwProfile *a, const BwProfile *b) {
    return (a->pages.first && a->pages.first == b->pages.first) ||
           (a->article && a->article == b->article);
}

BwLikeness bw_likeness(const BwProfile *a, const BwProfile *b) {
    BwLikeness likeness = {.titles = bw_compare_titles(&a->title, &b->title)};
    if (likeness.titles == BW_TITLES_DIFFER) {
        if (!may_share_page(a, b) || !bw_titles_in_two_languages(&a->title, &b->title))
            return (BwLikeness){.objection = RULES[BW_TITLES_DIFFER].verdict};
        likeness.titles = BW_TITLES_TRANSLATED;
    }
    likeness.bylines = bw_compare_bylines(&a->byline, &b->byline);
    likeness.imprints = bw_compare_imprints(a, b);
    likeness.is_version = are_versions(a, b, &likeness);
    likeness.is_weak = likeness.titles < BW_TITLES_FOOTNOTED || likeness.bylines < BW_BYLINES_EQUAL;
    likeness.objection =
        likeness.imprints.objection ? likeness.imprints.objection : shortfall(a, b, &likeness);
    if (!likeness.objection)
        likeness.score = (likeness.titles * BW_BYLINE_MATCH_COUNT + likeness.bylines) * BW_NOWHERE +
                         likeness.imprints.place;
    return likeness;
}

const char *bw_likeness_reason(BwArena *arena, const BwLikeness *likeness) {
    static const char *const AGREEMENTS[] = {"year",  "venue",      "volume",
                                             "issue", "first page", "article number"};
    BwBuffer reason = {0};
    bw_put_format(&reason, "%s; %s", RULES[likeness->titles].verdict,
                  BYLINE_VERDICTS[likeness->bylines]);
    const char *separator = "; same ";
    for (size_t i = 0; i < BW_COUNT(AGREEMENTS); i++) {
        if (!(likeness->imprints.agreed >> i & 1))
            continue;
        bw_put_format(&reason, "%s%s", separator, AGREEMENTS[i]);
        const int left = __builtin_popcount(likeness->imprints.agreed >> (i + 1));
        separator = left == 1 ? " and " : ", ";
    }
    return bw_buffer_finish(&reason, arena);
}

bool bw_wording_contradicts(const BwLikeness *likeness) {
    if (likeness->score || likeness->titles == BW_TITLES_DIFFER)
        return false;
    return likeness->titles <= BW_TITLES_REORDERED ||
           (likeness->bylines == BW_BYLINES_DIFFER && likeness->imprints.place < BW_IN_ISSUE);
}

static bool is_part_of(const BwProfile *part, const BwProfile *book, BwTitleMatch titles) {
    return part->shape == BW_IN_BOOK && book->shape == BW_IS_BOOK &&
           (titles < BW_TITLES_SHORTENED || part->chapter.first || part->pages.first > 1);
}

bool bw_plainly_differ(const BwProfile *a, const BwProfile *b) {
    if (bw_numberings_differ(&a->chapter, &b->chapter) && a->shape == BW_IN_BOOK)
        return true;
    if (!a->title.text.size || !b->title.text.size)
        return false;
    const BwTitleMatch titles = bw_compare_titles(&a->title, &b->title);
    if (is_part_of(a, b, titles) || is_part_of(b, a, titles))
        return true;
    if (titles > BW_TITLES_NESTED)
        return false;
    if (bw_pages_differ(a, b))
        return true;
    if (bw_titles_in_two_languages(&a->title, &b->title) &&
        bw_compare_bylines(&a->byline, &b->byline) >= BW_BYLINES_OVERLAP)
        return false;
    if (titles == BW_TITLES_SIBLINGS)
        return bw_compare_imprints(a, b).place == BW_ON_PAGE;
    return titles == BW_TITLES_NUMBERED || !bw_titles_overlap(&a->title, &b->title);
}
