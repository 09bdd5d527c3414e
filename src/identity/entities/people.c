// Which mentions are one person, after identifiers have had their say. A block is the mentions
// with one initial and last word; no evidence reaches across blocks.
#include "identity/entities/joining.h"

enum { MOST_PEOPLE_OF_FORM = 4 }; // with more, a spelling is no sole candidate

// An initial joins the one person with a first name with whom it shares most.
static void join_initial_to_name(BwNamesakes *block, const BwForm *form, const BwMember *member) {
    BwCandidate found[BW_MOST_CANDIDATES];
    const size_t count = bw_find_by_witnesses(block, member, false, found);
    const BwCandidate *best = NULL;
    for (const BwCandidate *candidate = found; candidate < found + count; candidate++) {
        if (!bw_person_of(block, candidate->member)->has_first_name ||
            candidate->points < bw_points_needed(form, candidate->fit))
            continue;
        if (best && candidate->points == best->points)
            return;
        if (!best)
            best = candidate;
    }
    if (best)
        bw_join_people(block, best->member, member, bw_candidate_reason(best));
}

// Initials that found no name may still be one person with each other.
static void join_initial_to_initials(BwNamesakes *block, const BwForm *form,
                                     const BwMember *member) {
    BwCandidate found[BW_MOST_CANDIDATES];
    const size_t count = bw_find_by_witnesses(block, member, false, found);
    for (const BwCandidate *candidate = found; candidate < found + count; candidate++) {
        if (!bw_person_of(block, candidate->member)->has_first_name &&
            candidate->points >= bw_points_needed(form, BW_NAMES_FIT))
            bw_join_if_fit(block, candidate->member, member, bw_candidate_reason(candidate));
    }
}

typedef struct {
    const BwMember *at[MOST_PEOPLE_OF_FORM];
    size_t count; // MOST_PEOPLE_OF_FORM + 1 stands for any more
} Bearers;

static Bearers bearers_of(const BwNamesakes *block, const BwForm *form) {
    Bearers bearers = {0};
    for (size_t i = 0; i < form->count && bearers.count <= MOST_PEOPLE_OF_FORM; i++) {
        size_t known = 0;
        while (known < bearers.count &&
               bw_member_set(block, bearers.at[known]) != bw_member_set(block, &form->members[i]))
            known++;
        if (known < bearers.count)
            continue;
        if (known < MOST_PEOPLE_OF_FORM)
            bearers.at[known] = &form->members[i];
        bearers.count++;
    }
    return bearers;
}

// The people under the fuller spellings that fit `form`. A name with a first name has only those
// with that first name.
static Bearers fuller_names(BwNamesakes *block, const BwForm *form) {
    Bearers all = {0};
    size_t seen = 0;
    for (const BwForm *other = block->forms.at; other < form; other++) {
        if (!form->spelling.starts_with_initial &&
            other->members->evidence.tag != form->members->evidence.tag)
            continue;
        if (++seen > BW_MOST_FORMS)
            return (Bearers){.count = MOST_PEOPLE_OF_FORM + 1};
        if (bw_spellings_fit(&form->spelling, &other->spelling) != BW_NAMES_FIT)
            continue;
        const Bearers bearers = bearers_of(block, other);
        for (size_t i = 0; i < bearers.count; i++) {
            if (i == MOST_PEOPLE_OF_FORM)
                return bearers;
            size_t known = 0;
            while (known < all.count &&
                   bw_member_set(block, all.at[known]) != bw_member_set(block, bearers.at[i]))
                known++;
            if (known == MOST_PEOPLE_OF_FORM)
                return (Bearers){.count = MOST_PEOPLE_OF_FORM + 1};
            all.at[known] = bearers.at[i];
            all.count += known == all.count;
        }
    }
    return all;
}

static bool has_no_first_name(BwNamesakes *block, const BwMember *member) {
    return !bw_person_of(block, member)->has_first_name &&
           !(member->evidence.flags & BW_HAS_NAMESAKE);
}

// The more contested a spelling is, the more papers its only candidate must have. Initials that are
// left over more often than the candidate is named are likely several people.
static bool may_take_sole_candidate(BwNamesakes *block, const BwForm *form, size_t papers) {
    enum { MOST_PAPERS_COUNTED = 3 };
    if (form->level < BW_LEVEL_WITHOUT_WITNESS)
        return true;
    size_t unplaced = 0;
    for (size_t i = 0; i < form->count; i++)
        unplaced += has_no_first_name(block, &form->members[i]);
    return unplaced < papers &&
           form->level < BW_LEVEL_WITHOUT_WITNESS + BW_MIN(papers, (size_t)MOST_PAPERS_COUNTED);
}

// Where nothing suggests a namesake, spellings that fit each other are one person.
static void join_sole_candidate(BwNamesakes *block, const BwForm *form) {
    if (form->has_namesake)
        return;
    const Bearers fuller = fuller_names(block, form);
    if (!fuller.count && form->spelling.is_abbreviated && form->level <= BW_LEVEL_WITHOUT_WITNESS)
        bw_join_form(block, form, has_no_first_name,
                     "the same initials, and no name that they could stand for");
    const BwMember *candidate = fuller.count == 1 ? fuller.at[0] : NULL;
    if (!candidate || !may_take_sole_candidate(block, form, bw_person_of(block, candidate)->size))
        return;
    for (const BwMember *member = form->members; member < form->members + form->count; member++) {
        const bool is_open =
            !form->spelling.starts_with_initial || has_no_first_name(block, member);
        if (is_open &&
            bw_are_contemporaries(bw_person_of(block, candidate), bw_person_of(block, member)))
            bw_join_if_fit(block, candidate, member, "the only fuller name that fits");
    }
}

static void join_initials(BwNamesakes *block, const BwForm *form) {
    const BwMember *end = form->members + form->count;
    // The second round finds those that the first one placed.
    for (int round = 0; round < 2; round++) {
        for (const BwMember *member = form->members; member < end; member++) {
            if (!bw_person_of(block, member)->has_first_name)
                join_initial_to_name(block, form, member);
        }
    }
    if (!block->is_crowded)
        join_sole_candidate(block, form);
    for (const BwMember *member = form->members; member < end; member++) {
        if (!bw_person_of(block, member)->has_first_name)
            join_initial_to_initials(block, form, member);
    }
    if (form->spelling.is_abbreviated && !form->has_namesake)
        bw_join_main_bearer(block, form);
}

void bw_resolve_people(BwResolver *resolver, const BwEntry *run, size_t count) {
    BwNamesakes block;
    bw_namesakes_begin(&block, resolver, run, count);
    bw_join_full_names(&block);
    BW_EACH (form, block.forms) {
        if (form->spelling.starts_with_initial)
            join_initials(&block, form);
        else if (form->level <= BW_LEVEL_RARE)
            join_sole_candidate(&block, form);
    }
    bw_namesakes_end(&block);
}
