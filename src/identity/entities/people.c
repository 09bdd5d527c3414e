// Which mentions are one person, after identifiers have had their say. A block is the mentions
// with one last word and first initial; no evidence reaches across blocks.
#include "identity/entities/resolver.h"

#include "identity/entities/mention.h"
#include "text/unicode.h"

// A coauthor's hash points to no more mentions than this, and a block with more names has no single
// candidate.
enum { MOST_WITNESSES = 24, MOST_FORMS = 64 };

// The most frequent family names of China, Korea, Vietnam and India.
static const char *const COMMON_NAMES =
    "wang li zhang liu chen yang huang zhao wu zhou xu sun ma zhu hu guo he lin gao luo zheng "
    "liang xie song tang han feng deng cao peng xiao tian dong pan yuan cai jiang yu du ye cheng "
    "wei su lu ding ren shen yao cui fan jin shi yan kim lee park choi nguyen tran singh kumar "
    "gupta sharma";

typedef struct {
    uint32_t mention;
    const char *given;   // the folded words before the last, initials one by one
    uint64_t form;       // of the whole name
    uint64_t first_name; // a hash of the first of those words; 0 if that is an initial
    BwStr company;
    bool is_abbreviated;
    bool has_namesake; // in its own byline
} Member;

typedef struct {
    BwResolver *resolver;
    BW_VEC(Member) members;
    bool is_common;    // so many people have this name that being the only candidate means little
    size_t full_count; // of its members, those with a full name
    BwEntries by_coauthor; // sorted; values are members
    BwMap first_with;      // a coauthor's hash to its first index in by_coauthor, + 1
} Block;

// Appends the folded name. "JRR" becomes three initials.
static void put_name_words(BwBuffer *out, const BwEntity *mention) {
    const char *given = mention->part[BW_ENTITY_GIVEN];
    const size_t size = bw_str(given).size;
    if (size > 1 && size <= 3 && strspn(given, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == size &&
        strpbrk(bw_either(mention->part[BW_ENTITY_FAMILY], ""), "aeiouyn")) {
        for (size_t i = 0; i < size; i++)
            bw_put_format(out, "%c ", bw_lower(given[i]));
    } else
        bw_put_folded(out, given);
    if (out->size && bw_buffer_last(out) != ' ')
        bw_put_char(out, ' ');
    bw_put_folded(out, bw_either(mention->part[BW_ENTITY_FAMILY], mention->part[BW_ENTITY_NAME]));
}

uint64_t bw_person_block(const BwEntity *mention, BwBuffer *scratch) {
    scratch->size = 0;
    put_name_words(scratch, mention);
    const char *space = strrchr(bw_buffer_text(scratch), ' ');
    return scratch->size ? bw_hash_text(space ? space + 1 : scratch->data,
                                        space ? (unsigned char)scratch->data[0] : 0)
                         : 0;
}

static uint64_t company_at(const Member *member, size_t index) {
    uint64_t hash = 0;
    memcpy(&hash, member->company.data + index * BW_COMPANY_DIGITS, BW_COMPANY_DIGITS);
    return hash;
}

static Member member_of(BwArena *arena, const BwEntity *mention, uint32_t index, BwBuffer *words) {
    const uint64_t block_key = bw_person_block(mention, words);
    const char *space = strrchr(words->data, ' ');
    Member member = {
        .mention = index,
        .given = bw_arena_copy(arena, words->data, space ? (size_t)(space - words->data) : 0),
        .company = bw_str(mention->part[BW_ENTITY_COMPANY])};
    member.is_abbreviated =
        *member.given && bw_utf8_length((BwStr){member.given, strcspn(member.given, " ")}) == 1 &&
        (unsigned char)*member.given < 0xE0;
    if (!member.is_abbreviated)
        member.first_name = bw_hash((BwStr){member.given, strcspn(member.given, " ")}, 0);
    // "Xiao-Ming" is "Xiaoming", and a son is not his father.
    words->size = 0;
    for (const char *at = member.given; *at; at++) {
        if (*at != ' ' || member.is_abbreviated)
            bw_put_char(words, *at);
    }
    member.form =
        bw_hash(bw_buffer_str(words), bw_ends(mention->part[BW_ENTITY_NAME], " Sr.") ? 1 : 0);
    words->size = 0;
    bw_put_company_hash(words, block_key);
    for (size_t at = BW_COMPANY_DIGITS; at < member.company.size; at += BW_COMPANY_DIGITS)
        member.has_namesake = member.has_namesake ||
                              !memcmp(member.company.data + at, words->data, BW_COMPANY_DIGITS);
    return member;
}

// Word by word, an initial fits a word that it starts. Either name may have more words.
static bool names_fit(const char *a, const char *b) {
    BwStr first = bw_str(a);
    BwStr second = bw_str(b);
    for (BwStr ours, theirs;
         bw_str_split(&first, " ", &ours) && bw_str_split(&second, " ", &theirs);) {
        const BwStr shorter = ours.size < theirs.size ? ours : theirs;
        if (bw_utf8_length(shorter) == 1 ? memcmp(ours.data, theirs.data, shorter.size) != 0
                                         : !bw_str_equal(ours, theirs))
            return false;
    }
    return true;
}

static uint32_t set_of(const Block *block, const Member *member) {
    return bw_sets_find(block->resolver->sets, member->mention);
}

static size_t coauthor_count(const Member *member) {
    return BW_MAX(member->company.size / BW_COMPANY_DIGITS, (size_t)1) - 1;
}

// Initials may fit any member, and a full name only those with its first name.
static void index_coauthors(Block *block) {
    if (block->by_coauthor.count)
        return;
    BW_EACH (member, block->members) {
        const uint64_t index = (uint64_t)(member - block->members.at);
        for (size_t i = 1; i <= coauthor_count(member); i++) {
            if (block->full_count < block->members.count)
                BW_PUSH(block->by_coauthor, (BwEntry){company_at(member, i), index});
            if (member->first_name)
                BW_PUSH(block->by_coauthor,
                        (BwEntry){company_at(member, i) + member->first_name, index});
        }
    }
    bw_sort_entries(&block->by_coauthor);
    for (size_t i = block->by_coauthor.count; i > 0; i--)
        *bw_map_at(&block->first_with, block->by_coauthor.at[i - 1].key) = i;
}

typedef bool (*Accepts)(Block *block, const Member *member, const Member *other);

// A member of the other set with which `member` shares most coauthors, if one set leads.
static const Member *best_by_coauthors(Block *block, const Member *member, Accepts accepts) {
    struct {
        uint32_t set;
        unsigned votes;
        size_t last_coauthor;
        const Member *witness;
    } tally[MOST_WITNESSES];
    size_t count = 0;
    index_coauthors(block);
    for (size_t i = 1; i <= coauthor_count(member); i++) {
        const uint64_t key = company_at(member, i) + member->first_name;
        const size_t start = bw_map_get(&block->first_with, key) - 1;
        for (size_t j = start; j < block->by_coauthor.count && j < start + MOST_WITNESSES &&
                               block->by_coauthor.at[j].key == key;
             j++) {
            const Member *other = &block->members.at[block->by_coauthor.at[j].value];
            const uint32_t set = set_of(block, other);
            if (set == set_of(block, member) || !names_fit(member->given, other->given) ||
                !accepts(block, member, other) ||
                !bw_resolver_can_join(block->resolver, member->mention, other->mention))
                continue;
            size_t row = 0;
            while (row < count && tally[row].set != set)
                row++;
            if (row == MOST_WITNESSES)
                return NULL;
            if (row == count)
                tally[count++] = (__typeof__(tally[0])){set, 0, 0, other};
            tally[row].votes += tally[row].last_coauthor != i;
            tally[row].last_coauthor = i;
        }
    }
    const Member *best = NULL;
    for (unsigned row = 0, most = 0; row < count; row++) {
        if (tally[row].votes >= most)
            best = tally[row].votes > most ? tally[row].witness : NULL;
        most = BW_MAX(most, tally[row].votes);
    }
    return best;
}

static bool is_identified(const Block *block, const Member *member) {
    return block->resolver->claims[set_of(block, member)].identified;
}

static bool has_same_form_and_id(Block *block, const Member *member, const Member *other) {
    return member->form == other->form && is_identified(block, other);
}

static bool is_full(Block *block, const Member *member, const Member *other) {
    (void)block;
    (void)member;
    return !other->is_abbreviated;
}

static int compare_forms(const void *left, const void *right) {
    const Member *a = left;
    const Member *b = right;
    return a->form != b->form ? BW_ORDER(a->form, b->form) : BW_ORDER(a->mention, b->mention);
}

// One full name is one person, unless identifiers or a homonym number show that several have it.
static void join_full_name(Block *block, const Member *members, size_t count) {
    BwResolver *resolver = block->resolver;
    bool is_contested = false;
    const Member *known = NULL;
    for (const Member *member = members; member < members + count; member++) {
        if (!is_identified(block, member))
            continue;
        is_contested = is_contested || resolver->claims[set_of(block, member)].homonym ||
                       (known && !bw_resolver_can_join(resolver, known->mention, member->mention));
        for (const Member *other = member + 1;
             other < members + count && other < member + MOST_WITNESSES && !known; other++)
            is_contested =
                is_contested || !bw_resolver_can_join(resolver, member->mention, other->mention);
        known = member;
    }
    BwMap first = {0};
    for (const Member *member = members; member < members + count; member++) {
        const BwClaims claims = resolver->claims[set_of(block, member)];
        const Member *witness = is_contested && !claims.dblp && !claims.homonym
                                    ? best_by_coauthors(block, member, has_same_form_and_id)
                                    : NULL;
        if (witness && bw_resolver_join(resolver, witness->mention, member->mention))
            continue;
        if (is_contested && claims.identified && !claims.homonym)
            continue;
        uint64_t *other = bw_map_at(&first, is_contested ? claims.homonym : 0);
        if (*other)
            bw_resolver_join(resolver, (uint32_t)*other - 1, member->mention);
        else
            *other = member->mention + 1;
    }
    bw_map_free(&first);
}

// The one set with a full name that `member` fits. `*count` is how many there are, at most 2.
static const Member *single_candidate(Block *block, const BwIndexes *forms, const Member *member,
                                      size_t *count) {
    const Member *found = NULL;
    *count = forms->count > MOST_FORMS ? 2 : 0;
    for (size_t i = 0; i < forms->count && *count < 2; i++) {
        const Member *other = &block->members.at[forms->at[i]];
        if (!names_fit(member->given, other->given) ||
            (found && set_of(block, found) == set_of(block, other)))
            continue;
        found = other;
        ++*count;
    }
    return *count == 1 ? found : NULL;
}

static bool is_abbreviated_too(Block *block, const Member *member, const Member *other) {
    (void)block;
    return other->is_abbreviated && !other->has_namesake && member->form == other->form;
}

static void join_initials(Block *block) {
    BwResolver *resolver = block->resolver;
    BwIndexes forms = {0}; // one member for each full form and set
    BwMap seen = {0};
    BwMap named = {0}; // the sets that have a full name
    BW_EACH (member, block->members) {
        if (!member->is_abbreviated &&
            bw_map_first_visit(&seen, bw_combine(member->form, set_of(block, member))))
            BW_APPEND(&resolver->scratch, forms, (uint32_t)(member - block->members.at));
    }
    BwIndexes left = {0};
    BW_EACH (member, block->members) {
        size_t candidates = 0;
        if (!member->is_abbreviated)
            continue;
        const Member *single = single_candidate(block, &forms, member, &candidates);
        if (block->is_common && (forms.count > 1 || block->members.count > 2 * block->full_count))
            candidates = 2;
        const Member *witness = member->has_namesake ? NULL
                                : candidates > 1     ? best_by_coauthors(block, member, is_full)
                                                     : single;
        if (witness && bw_resolver_join(resolver, witness->mention, member->mention))
            continue;
        uint64_t *first = candidates ? NULL : bw_map_at(&seen, member->form);
        if (first && *first)
            bw_resolver_join(resolver, (uint32_t)*first - 1, member->mention);
        else if (first)
            *first = member->mention + 1;
        else if (!member->has_namesake)
            BW_APPEND(&resolver->scratch, left, (uint32_t)(member - block->members.at));
    }
    BW_EACH (index, forms)
        bw_map_first_visit(&named, set_of(block, &block->members.at[*index]));
    // What is left may still share coauthors with initials that have been placed, or with each
    // other.
    BW_EACH (index, left) {
        const Member *member = &block->members.at[*index];
        const Member *witness = best_by_coauthors(block, member, is_abbreviated_too);
        const bool is_named = witness && bw_map_get(&named, set_of(block, witness));
        if (!witness || (is_named && bw_map_get(&named, set_of(block, member))))
            continue;
        const bool was_named = is_named || bw_map_get(&named, set_of(block, member));
        if (bw_resolver_join(resolver, witness->mention, member->mention) && was_named)
            bw_map_first_visit(&named, set_of(block, member));
    }
    bw_map_free(&seen);
    bw_map_free(&named);
}

static bool has_common_name(const BwEntity *mention, BwBuffer *words) {
    bw_person_block(mention, words);
    return strchr(words->data, ' ') && bw_is_listed(strrchr(words->data, ' ') + 1, COMMON_NAMES);
}

void bw_add_person_keys(BwMentionKeys *keys, const BwEntity *mention) {
    const uint64_t block = bw_person_block(mention, &keys->words);
    if (!block)
        return;
    BW_PUSH(keys->filed, block);
    if (!has_common_name(mention, &keys->words)) {
        BW_PUSH(keys->sought, block);
        return;
    }
    const Member member = member_of(&keys->scratch, mention, 0, &keys->words);
    keys->crowd = block;
    keys->full_name = member.is_abbreviated ? 0 : member.form;
    for (size_t i = 0; i < 2 && !member.is_abbreviated; i++) {
        BW_PUSH(keys->filed, bw_combine(block, i ? member.first_name : member.form));
        BW_PUSH(keys->sought, BW_LAST(keys->filed));
    }
    // Full names are filed under a coauthor's key, and initials under its complement.
    for (size_t i = 1; i <= coauthor_count(&member); i++) {
        const uint64_t key = bw_combine(block, company_at(&member, i));
        BW_PUSH(keys->filed, member.is_abbreviated ? ~key : key);
        BW_PUSH(keys->sought, ~key);
        if (member.is_abbreviated)
            BW_PUSH(keys->sought, key);
    }
}

void bw_resolve_people(BwResolver *resolver, const BwEntry *run, size_t count) {
    Block block = {.resolver = resolver};
    BwBuffer words = {0};
    BwEntity mention = {0};
    for (size_t i = 0; i < count; i++) {
        bw_resolver_get(resolver, (uint32_t)run[i].value, &mention);
        BW_APPEND(&resolver->scratch, block.members,
                  member_of(&resolver->scratch, &mention, (uint32_t)run[i].value, &words));
        block.full_count += !BW_LAST(block.members).is_abbreviated;
    }
    BW_SORT(block.members, compare_forms);
    block.is_common = count >= BW_CROWD_NAMES && has_common_name(&mention, &words);
    size_t full_forms = 0;

    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && block.members.at[end].form == block.members.at[start].form)
            end++;

        full_forms += !block.members.at[start].is_abbreviated;

        if (!block.members.at[start].is_abbreviated)
            join_full_name(&block, block.members.at + start, end - start);
    }
    // A name with a middle name joins the one without on a shared coauthor.
    BW_EACH (member, block.members) {
        const Member *witness =
            full_forms > 1 && !member->is_abbreviated && strchr(member->given, ' ')
                ? best_by_coauthors(&block, member, is_full)
                : NULL;
        if (witness && witness->form != member->form && !member->has_namesake)
            bw_resolver_join(resolver, witness->mention, member->mention);
    }
    if (block.full_count < count)
        join_initials(&block);
    bw_map_free(&block.first_with);
    free(block.by_coauthor.at);
    free(words.data);
    bw_arena_clear(&resolver->scratch);
}
