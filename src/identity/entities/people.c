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

static void resolve_block(BwResolver *resolver, const BwEntry *run, size_t count) {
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

typedef struct {
    const BwEntries *members;
    BwIndexes starts; // of each block, and then the end of the last
    // By block: an identifier ties it to another, or a rule names it. The others change nothing
    // that another block reads.
    bool *is_tied;
} Blocks;

static void find_ties(BwResolver *resolver, Blocks *blocks) {
    uint32_t *block_of_set = bw_alloc(resolver->count, sizeof *block_of_set); // index + 1
    for (uint32_t block = 0; block + 1 < blocks->starts.count; block++) {
        for (size_t i = blocks->starts.at[block]; i < blocks->starts.at[block + 1]; i++) {
            const uint32_t set =
                bw_sets_find(resolver->sets, (uint32_t)blocks->members->at[i].value);
            if (block_of_set[set] && block_of_set[set] != block + 1)
                blocks->is_tied[block] = blocks->is_tied[block_of_set[set] - 1] = true;
            if (bw_barriers_hold(&resolver->barriers, set))
                blocks->is_tied[block] = true;
            block_of_set[set] = block + 1;
        }
    }
    free(block_of_set);
}

static void resolve_blocks(BwResolver *resolver, const Blocks *blocks, size_t first, size_t last,
                           bool are_tied) {
    const BwEntries *members = blocks->members;
    for (size_t block = first; block < last; block++) {
        const size_t start = blocks->starts.at[block];
        const size_t end = blocks->starts.at[block + 1];
        if (blocks->is_tied[block] != are_tied)
            continue;
        for (size_t i = start + BW_READ_AHEAD; i < BW_MIN(end + BW_READ_AHEAD, members->count); i++)
            bw_resolver_expect(resolver, members->at[i].value);
        if (end > start + 1)
            resolve_block(resolver, members->at + start, end - start);
    }
}

static void resolve_free_blocks(void *blocks, BwSlice *slice) {
    resolve_blocks(slice->state, blocks, slice->start, slice->end, false);
}

void bw_resolve_people(BwResolver *resolver, BwEntries *members) {
    bw_sort_entries(members);
    Blocks blocks = {.members = members};
    for (size_t start = 0; start < members->count; start = bw_entries_run_end(members, start))
        BW_PUSH(blocks.starts, (uint32_t)start);
    const size_t count = blocks.starts.count;
    BW_PUSH(blocks.starts, (uint32_t)members->count);
    blocks.is_tied = bw_alloc(count, sizeof *blocks.is_tied);
    // The reasons are listed in order, and a census that is kept elsewhere changes as it is read.
    if (resolver->options->finds_near_pairs || resolver->census->fetch_family)
        resolve_blocks(resolver, &blocks, 0, count, false);
    else {
        find_ties(resolver, &blocks);
        bw_resolver_loop(resolver,
                         (BwLoop){count, BW_RECORD_GRAIN, resolve_free_blocks, .context = &blocks});
        resolve_blocks(resolver, &blocks, 0, count, true);
    }
    free(blocks.starts.at);
    free(blocks.is_tied);
}
