#include "identity/entities/joining.h"

enum { FEWEST_POINTS = 3, YEARS_OF_CAREER = 50, MOST_STRAY_PAPERS = 3 };

BwClaims bw_member_claims(const BwNamesakes *block, const BwMember *member) {
    return block->resolver->claims[bw_member_set(block, member)];
}

bool bw_join_if_fit(BwNamesakes *block, const BwMember *a, const BwMember *b, const char *why) {
    const bool fits = bw_people_fit(block, a, b) == BW_NAMES_FIT;
    if (fits)
        bw_join_people(block, a, b, why);
    return fits;
}

void bw_join_form(BwNamesakes *block, const BwForm *form,
                  bool (*takes)(BwNamesakes *, const BwMember *), const char *why) {
    const BwMember *first = NULL;
    for (const BwMember *member = form->members; member < form->members + form->count; member++) {
        if (takes && !takes(block, member))
            continue;
        if (first)
            bw_join_if_fit(block, first, member, why);
        else
            first = member;
    }
}

unsigned bw_points_needed(const BwForm *form, BwNameFit fit) {
    unsigned points = FEWEST_POINTS;
    if (!form->spelling.starts_with_initial)
        points = BW_MAX(points, form->level + 2);
    return fit == BW_NAMES_FIT ? points : points + BW_POINTS_OF_RARE_NAME;
}

const char *bw_candidate_reason(const BwCandidate *candidate) {
    return candidate->shares_coauthor ? "shared coauthors" : "a shared affiliation";
}

static bool work_elsewhere(const BwPerson *a, const BwPerson *b) {
    BW_EACH (ours, a->affiliations) {
        BW_EACH (theirs, b->affiliations) {
            if (*ours == *theirs)
                return false;
        }
    }
    return a->affiliations.count && b->affiliations.count;
}

bool bw_are_contemporaries(const BwPerson *a, const BwPerson *b) {
    return !a->first_year || !b->first_year ||
           BW_MAX(a->last_year, b->last_year) - BW_MIN(a->first_year, b->first_year) <=
               YEARS_OF_CAREER ||
           (a->first_year <= b->last_year && b->first_year <= a->last_year);
}

void bw_join_unless_unlike(BwNamesakes *block, const BwMember *a, const BwMember *b,
                           const char *why) {
    const BwPerson *ours = bw_person_of(block, a);
    const BwPerson *theirs = bw_person_of(block, b);
    if (!work_elsewhere(ours, theirs) && bw_are_contemporaries(ours, theirs))
        bw_join_if_fit(block, a, b, why);
}

void bw_join_main_bearer(BwNamesakes *block, const BwForm *form) {
    BwMap sizes = {0};
    const BwMember *bearer = NULL;
    uint64_t most = 0;
    for (const BwMember *member = form->members; member < form->members + form->count; member++) {
        uint64_t *size = bw_map_at(&sizes, bw_member_set(block, member));
        ++*size;
        if (*size > most)
            bearer = member;
        most = BW_MAX(most, *size);
    }
    const size_t tenths_needed = form->level <= BW_LEVEL_WITHOUT_WITNESS ? 6 : 9;
    const bool is_main = bearer && most * 10 >= form->count * tenths_needed &&
                         most >= 1U << BW_MIN(form->level, (unsigned)BW_LEVEL_WITHOUT_WITNESS);
    for (size_t i = 0; is_main && i < form->count; i++) {
        const BwMember *member = &form->members[i];
        // A larger group of papers with no coauthor of the bearer's is a sign of a namesake.
        if (bw_map_get(&sizes, bw_member_set(block, member)) <= MOST_STRAY_PAPERS)
            bw_join_unless_unlike(block, bearer, member,
                                  "one person has most papers under this name");
    }
    bw_map_free(&sizes);
}
