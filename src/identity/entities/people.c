// Which mentions are one person, after identifiers have had their say. A block is the mentions
// with one initial and last word; no evidence reaches across blocks. docs/identity.md has the
// rules.
#include "identity/entities/namesakes.h"

#define TUNE(name, usual)                                                                          \
    ({                                                                                             \
        static double v = -1;                                                                      \
        if (v < 0)                                                                                 \
            v = getenv(name) ? atof(getenv(name)) : usual;                                         \
        (unsigned)v;                                                                               \
    })
// Up to these levels, a name joins its only candidate, or its equal, without further evidence.
#define LEVEL_FOR_SOLE_CANDIDATE TUNE("SOLE", 4)
#define LEVEL_FOR_SAME_INITIALS TUNE("SAMEINI", 4)
#define LEVEL_FOR_VENUE TUNE("VENUE", 4)
// A venue sets a name's papers apart only if they have several.
enum { FEWEST_VENUES = 4, YEARS_AT_VENUE = 3 };
enum { YEARS_OF_CAREER = 50 };
// A block with more spellings, or a spelling with more people, has no sole candidate.
enum { MOST_FORMS = 64, MOST_PEOPLE_OF_FORM = 4 };

static BwClaims claims_of(const BwNamesakes *block, const BwMember *member) {
    return block->resolver->claims[bw_member_set(block, member)];
}

static bool join_if_fit(BwNamesakes *block, const BwMember *a, const BwMember *b, const char *why) {
    const bool fits = bw_people_fit(block, a, b) == BW_NAMES_FIT;
    if (fits)
        bw_join_people(block, a, b, why);
    return fits;
}

static bool is_contested(const BwForm *form) {
    return form->has_namesake || form->level >= BW_LEVEL_CONTESTED;
}

static bool shows_namesakes(const BwNamesakes *block, const BwForm *form) {
    BwClaims all = {0};
    const BwMember *ruled = NULL;
    for (const BwMember *member = form->members; member < form->members + form->count; member++) {
        const BwClaims claims = claims_of(block, member);
        if (claims.homonym || claims.is_ambiguous || !bw_claims_agree(&all, &claims) ||
            bw_hashes_differ(all.profile, claims.profile))
            return true;
        bw_claims_add(&all, claims);
        if (!bw_barriers_hold(&block->resolver->barriers, bw_member_set(block, member)))
            continue;
        if (ruled && !bw_resolver_can_join(block->resolver, ruled->mention, member->mention))
            return true;
        ruled = member;
    }
    return false;
}

// dblp gives each of its people a name of their own, with a number if need be.
static void join_dblp_names(BwNamesakes *block, const BwForm *form) {
    const BwMember *unnumbered = NULL;
    for (const BwMember *member = form->members; member < form->members + form->count; member++) {
        if (member->is_authority && !member->homonym && !claims_of(block, member).is_ambiguous)
            unnumbered = member;
    }
    BwMap first = {0};
    for (const BwMember *member = form->members; member < form->members + form->count; member++) {
        if (member->homonym) {
            uint64_t *other = bw_map_at(&first, member->homonym);
            if (*other)
                join_if_fit(block, &form->members[*other - 1], member,
                            "the same name and homonym number");
            else
                *other = (uint64_t)(member - form->members) + 1;
        } else if (unnumbered && member->evidence.flags & BW_IS_DBLP_NAME) {
            join_if_fit(block, unnumbered, member, "a name on the person's record in dblp");
        }
    }
    bw_map_free(&first);
}

// Joins those of a spelling's members that `takes` accepts.
static void join_form(BwNamesakes *block, const BwForm *form,
                      bool (*takes)(BwNamesakes *, const BwMember *), const char *why) {
    const BwMember *first = NULL;
    for (const BwMember *member = form->members; member < form->members + form->count; member++) {
        if (takes && !takes(block, member))
            continue;
        if (first)
            join_if_fit(block, first, member, why);
        else
            first = member;
    }
}

static bool is_unclaimed(BwNamesakes *block, const BwMember *member) {
    const BwClaims claims = claims_of(block, member);
    return !claims.identified && !claims.is_ambiguous &&
           !bw_barriers_hold(&block->resolver->barriers, bw_member_set(block, member));
}

static unsigned points_needed(const BwForm *form, BwNameFit fit) {
    const unsigned points =
        form->spelling.starts_with_initial
            ? BW_MAX(TUNE("IMIN", 3), form->level * TUNE("IMUL", 2) / 2 + TUNE("IADD", 2) -
                                          BW_MIN(form->level, TUNE("ISUB", 3)))
            : BW_MAX(TUNE("FMIN", 3), form->level + TUNE("FADD", 2));
    return fit == BW_NAMES_FIT ? points : points + BW_POINTS_OF_RARE_NAME;
}

static const char *reason_of(const BwCandidate *candidate) {
    return candidate->shares_coauthor ? "shared coauthors" : "a shared affiliation";
}

// A member with a first name joins all with whom it shares enough. Where those are known to be
// several people, it joins the one with whom it shares most.
static void join_by_witnesses(BwNamesakes *block, const BwForm *form) {
    BwCandidate found[BW_MOST_CANDIDATES];
    for (const BwMember *member = form->members; member < form->members + form->count; member++) {
        const size_t count = bw_find_by_witnesses(block, member, found);
        const bool is_tied =
            count > 1 && found[0].points == found[1].points &&
            bw_people_fit(block, found[0].member, found[1].member) == BW_NAMES_CONFLICT;
        for (size_t i = 0; i < count && !is_tied; i++) {
            if (found[i].points >= points_needed(form, BW_NAMES_FIT))
                join_if_fit(block, found[i].member, member, reason_of(&found[i]));
        }
    }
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

static bool are_contemporaries(const BwPerson *a, const BwPerson *b) {
    return !a->first_year || !b->first_year ||
           BW_MAX(a->last_year, b->last_year) - BW_MIN(a->first_year, b->first_year) <=
               YEARS_OF_CAREER ||
           (a->first_year <= b->last_year && b->first_year <= a->last_year);
}

// For evidence that is too weak to outweigh other affiliations or another lifetime.
static void join_unless_unlike(BwNamesakes *block, const BwMember *a, const BwMember *b,
                               const char *why) {
    const BwPerson *ours = bw_person_of(block, a);
    const BwPerson *theirs = bw_person_of(block, b);
    if (!work_elsewhere(ours, theirs) && are_contemporaries(ours, theirs))
        join_if_fit(block, a, b, why);
}

static void join_by_venue(BwNamesakes *block, const BwForm *form) {
    BwMap latest = {0}; // a venue to the index + 1 of a member; they are sorted by year
    for (size_t i = 0; i < form->count; i++) {
        if (form->members[i].evidence.venue)
            bw_map_at(&latest, form->members[i].evidence.venue);
    }
    const size_t venues = latest.count;
    for (size_t i = 0; i < form->count && venues >= FEWEST_VENUES; i++) {
        const BwMember *member = &form->members[i];
        if (!member->evidence.venue || !member->evidence.year)
            continue;
        uint64_t *number = bw_map_at(&latest, member->evidence.venue);
        const BwMember *earlier = *number ? &form->members[*number - 1] : NULL;
        if (earlier && member->evidence.year - earlier->evidence.year <= YEARS_AT_VENUE)
            join_unless_unlike(block, earlier, member, "the same venue within three years");
        *number = i + 1;
    }
    bw_map_free(&latest);
}

// Where one person has nearly all papers under a name, a stray one is likelier theirs than an
// unknown namesake's. That is so in anyone's own bibliography.
static void join_main_bearer(BwNamesakes *block, const BwForm *form) {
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
    bw_map_free(&sizes);
    if (!bearer || most * 100 < form->count * TUNE("SHARE", 75) ||
        most < (TUNE("DOM", 1) << form->level))
        return;
    for (const BwMember *member = form->members; member < form->members + form->count; member++)
        join_unless_unlike(block, bearer, member, "one person has most papers under this name");
}

static void join_full_names(BwNamesakes *block) {
    size_t full_forms = 0;
    BW_EACH (form, block->forms) {
        form->has_namesake = shows_namesakes(block, form);
        join_dblp_names(block, form);
        if (!form->spelling.is_abbreviated && !is_contested(form))
            join_form(block, form, NULL, "the same name, which few people have");
        full_forms += !form->spelling.starts_with_initial;
    }
    BW_EACH (form, block->forms) {
        if (!form->spelling.starts_with_initial && (is_contested(form) || full_forms > 1))
            join_by_witnesses(block, form);
    }
    BW_EACH (form, block->forms) {
        if (form->spelling.is_abbreviated || !is_contested(form))
            continue;
        if (form->level < BW_LEVEL_CONTESTED)
            join_form(block, form, is_unclaimed, "the same name, and no sign of another person");
        if (!form->has_namesake && form->level <= LEVEL_FOR_VENUE)
            join_by_venue(block, form);
        if (!form->has_namesake)
            join_main_bearer(block, form);
    }
}

// An initial joins the one person with a first name with whom it shares most.
static void join_initial_to_name(BwNamesakes *block, const BwForm *form, const BwMember *member) {
    BwCandidate found[BW_MOST_CANDIDATES];
    const size_t count = bw_find_by_witnesses(block, member, found);
    const BwCandidate *best = NULL;
    for (const BwCandidate *candidate = found; candidate < found + count; candidate++) {
        if (!bw_person_of(block, candidate->member)->has_first_name ||
            candidate->points < points_needed(form, candidate->fit))
            continue;
        if (best && candidate->points == best->points)
            return;
        if (!best)
            best = candidate;
    }
    if (best)
        bw_join_people(block, best->member, member, reason_of(best));
}

// Initials that found no name may still be one person with each other.
static void join_initial_to_initials(BwNamesakes *block, const BwForm *form,
                                     const BwMember *member) {
    BwCandidate found[BW_MOST_CANDIDATES];
    const size_t count = bw_find_by_witnesses(block, member, found);
    for (const BwCandidate *candidate = found; candidate < found + count; candidate++) {
        if (!bw_person_of(block, candidate->member)->has_first_name &&
            candidate->points >= points_needed(form, BW_NAMES_FIT) + TUNE("IIADD", 2))
            join_if_fit(block, candidate->member, member, reason_of(candidate));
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
        if (++seen > MOST_FORMS)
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

// Where nothing suggests a namesake, spellings that fit each other are one person.
static void join_sole_candidate(BwNamesakes *block, const BwForm *form) {
    const bool is_initial = form->spelling.starts_with_initial;
    const Bearers fuller = fuller_names(block, form);
    if (form->has_namesake)
        return;
    if (!fuller.count && form->spelling.is_abbreviated && form->level <= LEVEL_FOR_SAME_INITIALS)
        join_form(block, form, has_no_first_name,
                  "the same initials, and no name that they could stand for");
    if (fuller.count != 1 ||
        form->level > (is_initial ? LEVEL_FOR_SOLE_CANDIDATE : TUNE("RARE", BW_LEVEL_RARE)))
        return;
    for (const BwMember *member = form->members; member < form->members + form->count; member++) {
        if ((!is_initial || has_no_first_name(block, member)) &&
            are_contemporaries(bw_person_of(block, fuller.at[0]), bw_person_of(block, member)))
            join_if_fit(block, fuller.at[0], member, "the only fuller name that fits");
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
    if (form->spelling.is_abbreviated && !form->has_namesake && TUNE("IDOM", 1))
        join_main_bearer(block, form);
}

void bw_resolve_people(BwResolver *resolver, const BwEntry *run, size_t count) {
    BwNamesakes block;
    bw_namesakes_begin(&block, resolver, run, count);
    join_full_names(&block);
    BW_EACH (form, block.forms) {
        if (form->spelling.starts_with_initial)
            join_initials(&block, form);
        else if (form->level <= TUNE("RARE", BW_LEVEL_RARE))
            join_sole_candidate(&block, form);
    }
    bw_namesakes_end(&block);
}
