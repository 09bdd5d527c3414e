// Which mentions with a given name written out are one person.
#include "identity/entities/joining.h"

// A venue sets a name's papers apart only if they have several.
enum { FEWEST_VENUES = 4, YEARS_AT_VENUE = 3 };

static bool is_contested(const BwForm *form) {
    return form->has_namesake || form->level >= BW_LEVEL_CONTESTED;
}

static bool is_ambiguous(const BwNamesakes *block, const BwForm *form) {
    for (const BwMember *member = form->members; member < form->members + form->count; member++) {
        if (member->is_page || bw_member_claims(block, member).is_ambiguous)
            return true;
    }
    return false;
}

static bool shows_namesakes(const BwNamesakes *block, const BwForm *form) {
    BwClaims all = {0};
    const BwMember *ruled = NULL;
    for (const BwMember *member = form->members; member < form->members + form->count; member++) {
        const BwClaims claims = bw_member_claims(block, member);
        if (claims.homonym || !bw_claims_agree(&all, &claims) ||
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
        if (member->is_authority && !member->homonym && !form->is_ambiguous)
            unnumbered = member;
    }
    BwMap first = {0};
    for (const BwMember *member = form->members; member < form->members + form->count; member++) {
        if (member->homonym) {
            uint64_t *other = bw_map_at(&first, member->homonym);
            if (*other)
                bw_join_if_fit(block, &form->members[*other - 1], member,
                               "the same name and homonym number");
            else
                *other = (uint64_t)(member - form->members) + 1;
        } else if (unnumbered && member->evidence.flags & BW_IS_DBLP_NAME) {
            bw_join_if_fit(block, unnumbered, member, "a name on the person's record in dblp");
        }
    }
    bw_map_free(&first);
}

static bool is_unclaimed(BwNamesakes *block, const BwMember *member) {
    const BwClaims claims = bw_member_claims(block, member);
    return !claims.identified &&
           !bw_barriers_hold(&block->resolver->barriers, bw_member_set(block, member));
}

// A member with a first name joins all with whom it shares enough. Where those are known to be
// several people, it joins the one with whom it shares most.
static void join_by_witnesses(BwNamesakes *block, const BwForm *form) {
    BwCandidate found[BW_MOST_CANDIDATES];
    for (const BwMember *member = form->members; member < form->members + form->count; member++) {
        const size_t count = bw_find_by_witnesses(block, member, true, found);
        const bool is_tied =
            count > 1 && found[0].points == found[1].points &&
            bw_people_fit(block, found[0].member, found[1].member) == BW_NAMES_CONFLICT;
        for (size_t i = 0; i < count && !is_tied; i++) {
            if (found[i].points >= bw_points_needed(form, BW_NAMES_FIT))
                bw_join_if_fit(block, found[i].member, member, bw_candidate_reason(&found[i]));
        }
    }
}

// Sam may be Samuel, on the word of several coauthors. In a common family Wei is not Weinan.
static void join_shortened_names(BwNamesakes *block, const BwForm *form) {
    bool has_rival = false;
    for (size_t i = 0; i < BW_MIN(block->forms.count, (size_t)BW_MOST_FORMS); i++)
        has_rival |=
            bw_spellings_fit(&form->spelling, &block->forms.at[i].spelling) == BW_NAMES_SHORTENED;
    if (!has_rival || bw_tag_is_common(form->members->evidence.tag))
        return;
    BwCandidate found[BW_MOST_CANDIDATES];
    for (const BwMember *member = form->members; member < form->members + form->count; member++) {
        if (bw_find_by_witnesses(block, member, false, found) && found->fit == BW_NAMES_SHORTENED &&
            found->points >= bw_points_needed(form, found->fit))
            bw_join_people(block, found->member, member,
                           "a shortened first name, and shared coauthors");
    }
}

static void join_by_venue(BwNamesakes *block, const BwForm *form) {
    BwMap latest = {0}; // a venue to the index + 1 of a member; they are sorted by year
    for (size_t i = 0; i < form->count; i++) {
        if (form->members[i].evidence.venue)
            bw_map_at(&latest, form->members[i].evidence.venue);
    }
    const size_t venues = latest.count;
    for (size_t i = 0; i < form->count && (venues >= FEWEST_VENUES || form->is_plain); i++) {
        const BwMember *member = &form->members[i];
        if (!member->evidence.venue || !member->evidence.year)
            continue;
        uint64_t *number = bw_map_at(&latest, member->evidence.venue);
        const BwMember *earlier = *number ? &form->members[*number - 1] : NULL;
        if (earlier && member->evidence.year - earlier->evidence.year <= YEARS_AT_VENUE)
            bw_join_unless_unlike(block, earlier, member, "the same venue within three years");
        *number = i + 1;
    }
    bw_map_free(&latest);
}

static bool has_other_spelling(const BwNamesakes *block, const BwForm *form) {
    return bw_map_get(&block->forms_of_tag, form->members->evidence.tag) > 1 ||
           form->has_several_tags;
}

void bw_join_full_names(BwNamesakes *block) {
    BW_EACH (form, block->forms) {
        form->is_ambiguous = is_ambiguous(block, form);
        form->has_namesake = form->is_ambiguous || shows_namesakes(block, form);
        join_dblp_names(block, form);
        if (!form->spelling.is_abbreviated && !is_contested(form))
            bw_join_form(block, form, NULL, "the same name, which few people have");
    }
    BW_EACH (form, block->forms) {
        if (!form->spelling.starts_with_initial &&
            (is_contested(form) || has_other_spelling(block, form)))
            join_by_witnesses(block, form);
        if (!form->spelling.starts_with_initial && !block->is_crowded)
            join_shortened_names(block, form);
    }
    BW_EACH (form, block->forms) {
        if (form->spelling.is_abbreviated || !is_contested(form))
            continue;
        if (form->level < BW_LEVEL_CONTESTED && !form->is_ambiguous)
            bw_join_form(block, form, is_unclaimed, "the same name, and no sign of another person");
        if (!form->has_namesake && form->level <= BW_LEVEL_WITHOUT_WITNESS)
            join_by_venue(block, form);
        if (!form->has_namesake)
            bw_join_main_bearer(block, form);
    }
}
