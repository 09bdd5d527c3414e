#include "identity/common/venue_names.h"

enum { MOST_WORDS = 40 };

static const char *const FILLERS =
    "the of on in and for to a an at de der fur und acm ieee cvf international int intl annual "
    "proceedings proc conference conf symposium symp";
static const char *const JOURNAL_WORDS =
    "journal j transactions trans record rec letters lett review rev magazine bulletin bull";
static const char *const SIDE_WORDS =
    "workshop workshops companion findings poster posters demo demos abstracts supplement";

typedef struct {
    char word[MOST_WORDS][24];
    size_t count;
    char journal_initial; // of a word that marks a journal
    bool is_conference;
    bool is_side_event;
} Name;

static void split_name(const char *text, Name *name) {
    *name = (Name){0};
    BwStr rest = bw_str(text);
    for (BwStr part; name->count < MOST_WORDS && bw_str_split(&rest, " ", &part);) {
        char *word = memset(name->word[name->count], 0, sizeof name->word[0]);
        memcpy(word, part.data, BW_MIN(part.size, sizeof name->word[0] - 1));
        if (bw_is_listed(word, JOURNAL_WORDS) && !name->journal_initial)
            name->journal_initial = word[0];
        name->is_conference =
            name->is_conference || bw_is_listed(word, "conference conf symposium");
        name->is_side_event = name->is_side_event || bw_is_listed(word, SIDE_WORDS);
        name->count += !bw_is_digit(word[0]);
    }
}

// "syst" for "systems", "natl" for "national".
static bool abbreviates(const char *part, const char *word) {
    if (bw_starts(word, part))
        return true;
    if (*part != *word || strlen(part) < 3 || part[strlen(part) - 1] != word[strlen(word) - 1])
        return false;
    for (; *word && *part; word++)
        part += *word == *part;
    return !*part;
}

// Whether `letters` is made of the starts of words from `index` on, with only fillers passed over.
static bool spells(const char *letters, const Name *name, size_t index, unsigned *budget) {
    if (!*letters)
        return true;
    if (index == name->count || !*budget)
        return false;
    --*budget;
    const char *word = name->word[index];
    for (size_t size = 1; size <= 5 && word[size - 1] && word[size - 1] == letters[size - 1];
         size++) {
        if (spells(letters + size, name, index + 1, budget))
            return true;
    }
    return bw_is_listed(word, FILLERS) && spells(letters, name, index + 1, budget);
}

static bool is_acronym(const char *word, const Name *name) {
    unsigned budget = 400;
    if (bw_starts(word, "sig") && strlen(word) > 5)
        word += 3;
    for (size_t start = 0; strlen(word) > 2 && start < name->count; start++) {
        if (spells(word, name, start, &budget))
            return true;
    }
    return false;
}

// Each word of the short name is a word of the long one, in order, or an acronym of some of them.
static bool shortens(const Name *brief, const Name *full) {
    size_t next = 0;
    size_t words = 0;
    bool has_acronym = false;
    for (size_t i = 0; i < brief->count; i++) {
        const char *word = brief->word[i];
        if (bw_is_listed(word, FILLERS))
            continue;
        size_t found = next;
        while (found < full->count && !abbreviates(word, full->word[found]) &&
               !abbreviates(full->word[found], word))
            found++;
        while (found < full->count && bw_is_listed(full->word[found], FILLERS)) {
            for (found++; found < full->count && !abbreviates(word, full->word[found]);)
                found++;
        }
        const bool spelled = is_acronym(word, full) &&
                             (!full->journal_initial || strchr(word, full->journal_initial));
        if (found == full->count && !spelled)
            return false;
        has_acronym = has_acronym || spelled;
        next = found < full->count ? found + 1 : next;
        words++;
    }
    // VLDB is not the VLDB Journal, but TODS is the Transactions on Database Systems.
    return words && (!brief->journal_initial == !full->journal_initial ||
                     (words == 1 && has_acronym && !brief->is_conference));
}

bool bw_venues_agree(const char *a, const char *b) {
    if (bw_same(a, b))
        return true;
    Name first;
    Name second;
    split_name(a, &first);
    split_name(b, &second);
    return first.is_side_event == second.is_side_event &&
           (shortens(&first, &second) || shortens(&second, &first));
}
