#include "identity/entities/census.h"

enum {
    RARITY = 20,   // a rare name has one namesake in this many corpora like it, at most
    INITIALS = 16, // about one person in this many has a given initial
    CROWD = 6,     // so many given names with one initial make it point to none of them
    HIGHEST_LEVEL = 12,
    SHORT_GIVEN = 4,  // letters
    LARGE_FAMILY = 8, // other names
};
// Among a handful of names, two that share a part show nothing; and a small corpus cannot show how
// common a family name is.
enum { FEWEST_NAMES = 128, SMALL_CORPUS = 1024, LARGE_CORPUS = 8192 };

// The most frequent family names of China, Korea, Vietnam and India, sorted.
static const char COMMON_NAMES[][8] = {
    "cai",   "cao",  "chen", "cheng",  "choi", "cui",   "deng",  "ding",  "dong",  "du",     "fan",
    "feng",  "gao",  "guo",  "gupta",  "han",  "he",    "hu",    "huang", "jiang", "jin",    "kim",
    "kumar", "lee",  "li",   "liang",  "lin",  "liu",   "lu",    "luo",   "ma",    "nguyen", "pan",
    "park",  "peng", "ren",  "sharma", "shen", "shi",   "singh", "song",  "su",    "sun",    "tang",
    "tian",  "tran", "wang", "wei",    "wu",   "xiao",  "xie",   "xu",    "yan",   "yang",   "yao",
    "ye",    "yu",   "yuan", "zhang",  "zhao", "zheng", "zhou",  "zhu"};

static int compare_names(const void *a, const void *b) {
    return memcmp(a, b, sizeof COMMON_NAMES[0]);
}

static bool is_common(BwStr family) {
    char key[sizeof COMMON_NAMES[0]] = {0};
    return family.size < sizeof key && bsearch(memcpy(key, family.data, family.size), COMMON_NAMES,
                                               BW_COUNT(COMMON_NAMES), sizeof key, compare_names);
}

static uint64_t hash_of_bits(uint64_t hash, unsigned bits) {
    return hash % ((1U << bits) - 1) + 1;
}

static uint64_t given_hash(BwStr words) {
    BwStr word = BW_STR("");
    for (BwStr next; !word.size && bw_str_split(&words, " ", &next);) {
        if (!bw_is_initial((BwStr){next.data, strcspn(next.data, " -")}))
            word = next;
    }
    size_t letters = 0;
    for (size_t i = 0; i < word.size; i++)
        letters += word.data[i] != '-';
    const bool is_short = letters <= SHORT_GIVEN;
    return hash_of_bits(bw_letters_hash(word), BW_TAG_GIVEN_BITS - 1) << 1 | is_short;
}

BwNameTag bw_name_tag(BwNameWords name) {
    const size_t size = name.words.size;
    const uint64_t family =
        hash_of_bits(bw_hash(name.last, 0), BW_TAG_HALF_BITS - 1) << 1 | is_common(name.last);
    const char *at = name.words.data;
    const uint64_t initial =
        size ? hash_of_bits(bw_utf8_next(&at, at + size), BW_TAG_INITIAL_BITS) : 0;
    const uint64_t given = name.is_abbreviated ? 0 : given_hash(name.words);
    return bw_tag_of_halves((uint32_t)family, (uint32_t)(initial << BW_TAG_GIVEN_BITS | given));
}

bool bw_tag_is_common(BwNameTag tag) {
    return bw_tag_family(tag) & 1;
}

static bool has_short_given(BwNameTag tag) {
    return bw_tag_given(tag) & 1;
}

typedef enum {
    FULL_NAMES_OF_FAMILY = 1,
    INITIALS_OF_FAMILY,
    FULL_NAMES_OF_INITIAL,
    FAMILIES_OF_GIVEN
} Count;

static uint64_t key_of(Count count, BwNameTag tag) {
    uint64_t subject = bw_tag_family(tag);
    if (count == FULL_NAMES_OF_INITIAL)
        subject = bw_tag_abbreviated(tag);
    if (count == FAMILIES_OF_GIVEN)
        subject = bw_tag_given(tag);
    return (uint64_t)count << 2 * BW_TAG_HALF_BITS | subject;
}

void bw_census_count_family(BwCensus *census, BwNameTag tag) {
    if (bw_tag_is_full(tag)) {
        ++*bw_map_at(&census->counts, key_of(FULL_NAMES_OF_FAMILY, tag));
        ++*bw_map_at(&census->counts, key_of(FULL_NAMES_OF_INITIAL, tag));
    } else {
        ++*bw_map_at(&census->counts, key_of(INITIALS_OF_FAMILY, tag));
    }
}

void bw_census_count_given(BwCensus *census, BwNameTag tag) {
    if (bw_tag_is_full(tag))
        ++*bw_map_at(&census->counts, key_of(FAMILIES_OF_GIVEN, tag));
}

void bw_census_add(BwCensus *census, BwNameTag tag) {
    if (!bw_map_first_visit(&census->known, tag))
        return;
    bw_census_count_family(census, tag);
    bw_census_count_given(census, tag);
    census->total++;
}

void bw_census_free(BwCensus *census) {
    bw_map_free(&census->counts);
    bw_map_free(&census->known);
}

// Down to 0, 1, 2, 3, 4, 6, 8, 12, 16, 24 and so on.
static uint64_t rounded(uint64_t count) {
    const int dropped_bits = count < 4 ? 0 : 62 - __builtin_clzll(count);
    return count >> dropped_bits << dropped_bits;
}

// Among a handful of names, two that share a part show nothing.
static uint64_t rounded_total(const BwCensus *census) {
    return rounded(BW_MAX(census->total, (uint64_t)FEWEST_NAMES));
}

static uint64_t exact_count(BwCensus *census, Count count, BwNameTag tag) {
    if (census->fetch_family && count == FAMILIES_OF_GIVEN) {
        if (bw_map_first_visit(&census->known, key_of(count, tag)))
            census->fetch_given(census, bw_tag_given(tag));
    } else if (census->fetch_family) {
        if (bw_map_first_visit(&census->known, key_of(FULL_NAMES_OF_FAMILY, tag)))
            census->fetch_family(census, bw_tag_family(tag));
    }
    return bw_map_get(&census->counts, key_of(count, tag));
}

// How many there are beside one, rounded.
static uint64_t others(BwCensus *census, Count count, BwNameTag tag) {
    return rounded(BW_MAX(exact_count(census, count, tag), 1U) - 1);
}

// Initials run out: 12 of them stand for about 36 given names, and 24 for about 300.
static uint64_t family_size(BwCensus *census, BwNameTag tag) {
    const uint64_t initials = others(census, INITIALS_OF_FAMILY, tag);
    const uint64_t behind_initials = BW_MAX(initials, initials * initials * initials / 48);
    return BW_MAX(others(census, FULL_NAMES_OF_FAMILY, tag), behind_initials);
}

// For `namesakes` / `per` to be expected.
static uint8_t level_of(uint64_t namesakes, uint64_t per) {
    uint8_t level = 0;
    while (level < HIGHEST_LEVEL && namesakes * RARITY > per << level)
        level++;
    return level;
}

static bool is_crowded(BwCensus *census, BwNameTag tag) {
    return exact_count(census, FULL_NAMES_OF_INITIAL, tag) >= CROWD;
}

// People with a common family name are more, and have fewer given names, than a corpus shows.
static uint8_t level_of_initial(uint64_t family, bool is_common_name) {
    return level_of(is_common_name ? 4 * family : family, INITIALS);
}

static uint8_t level_of_full_name(BwCensus *census, BwNameTag tag, uint64_t family) {
    if (!family)
        return BW_LEVEL_RARE;
    const uint64_t pairs = family * others(census, FAMILIES_OF_GIVEN, tag);
    return level_of(pairs * (bw_tag_is_common(tag) ? 4 : 3), 2 * rounded_total(census));
}

static bool is_plain(const BwCensus *census, BwNameTag tag, uint64_t family) {
    return bw_tag_is_common(tag) && has_short_given(tag) && family >= LARGE_FAMILY &&
           rounded_total(census) < LARGE_CORPUS;
}

BwStanding bw_standing(BwCensus *census, BwNameTag tag) {
    enum { OF_COMMON_INITIAL = 6, IN_SMALL_CORPUS = 8 };
    const uint64_t family = family_size(census, tag);
    const uint8_t initial = level_of_initial(family, bw_tag_is_common(tag));
    BwStanding standing = {.level = bw_tag_is_full(tag) ? level_of_full_name(census, tag, family)
                                                        : initial,
                           .level_as_initial = initial,
                           .is_crowded = is_crowded(census, tag),
                           .is_plain = is_plain(census, tag, family)};
    const uint8_t least =
        rounded_total(census) < SMALL_CORPUS ? IN_SMALL_CORPUS : OF_COMMON_INITIAL;
    if (bw_tag_is_common(tag) && initial < least)
        standing.level_as_initial = least;
    return standing;
}

bool bw_census_same_total(const BwCensus *a, const BwCensus *b) {
    return rounded_total(a) == rounded_total(b);
}

bool bw_census_same_family(BwCensus *a, BwCensus *b, BwNameTag tag) {
    return family_size(a, tag) == family_size(b, tag) && is_crowded(a, tag) == is_crowded(b, tag);
}

bool bw_census_same_given(BwCensus *a, BwCensus *b, BwNameTag tag) {
    return others(a, FAMILIES_OF_GIVEN, tag) == others(b, FAMILIES_OF_GIVEN, tag);
}
