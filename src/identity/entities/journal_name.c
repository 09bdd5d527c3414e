#include "identity/entities/journal_name.h"

#include "identity/common/model.h"
#include "text/unicode.h"

static const char *const ARTICLES = "the der die das la le les il el";
static const char *const PREPOSITIONS = "of on in for to de des du di del della fur fuer";
// The only words that one letter may stand for.
static const char *const LETTERED =
    "journal jornal zeitschrift zealand new north royal south west quarterly";
// Whoever abbreviates a name leaves none of these whole.
static const char *const ALWAYS_SHORTENED =
    "journal research review reviews letters science sciences transactions international annals "
    "medicine bulletin proceedings biology chemistry engineering technology";
static const char *const SECTION_WORDS =
    "part section sect series ser ed edition suppl supplement supplements";
static const char *const SUBTITLE_WORDS =
    "journal official organ publication revue revista zeitschrift magazine";

// Abbreviations that are not simply the start of any word, and how the words for each start.
static const struct {
    const char *abbreviation;
    const char *stems;
} FIXED[] = {{"ctries", "countr"},
             {"dtsch", "deutsch"},
             {"engng", "engineer"},
             {"gen", "genera"},
             {"hlth", "health"},
             {"intl", "internat"},
             {"jpn", "japan"},
             {"med", "medic mediz medec"},
             {"mgmt", "manag"},
             {"natl", "nation"},
             {"phys", "physic physik physiq"},
             {"res", "research"}};

bool bw_is_stop_word(const char *folded) {
    return strlen(folded) <= 5 &&
           (bw_is_listed(folded, ARTICLES) || bw_is_listed(folded, PREPOSITIONS) ||
            bw_is_listed(folded, "and und et amp"));
}

static const char *stems_of(const char *word) {
    for (size_t i = 0; i < BW_COUNT(FIXED); i++) {
        if (*word == *FIXED[i].abbreviation && bw_same(word, FIXED[i].abbreviation))
            return FIXED[i].stems;
    }
    return NULL;
}

static bool has_digit(const char *word) {
    return strpbrk(word, "0123456789") != NULL;
}

static bool is_short_for(const char *brief, const char *word) {
    BwStr stems = bw_str(stems_of(brief));
    if (stems.size) {
        for (BwStr stem; bw_str_split(&stems, " ", &stem);) {
            if (!strncmp(word, stem.data, stem.size))
                return true;
        }
        return false;
    }
    if (!bw_starts(word, brief) || has_digit(word))
        return false;
    const char *dropped = word + strlen(brief);
    const bool are_numerals = !word[strspn(word, "ivx")];
    return brief[1] ? !bw_same(dropped, "s") && !are_numerals : bw_is_listed(word, LETTERED);
}

bool bw_venue_words_fit(const BwVenueWords *a, const BwVenueWords *b) {
    if (a->words.count != b->words.count)
        return false;
    for (size_t i = 0; i < a->words.count; i++) {
        const char *ours = a->words.at[i];
        const char *theirs = b->words.at[i];
        if (bw_same(ours, theirs))
            continue;
        const bool is_shortened = (a->may_be_abbreviated && is_short_for(ours, theirs)) ||
                                  (b->may_be_abbreviated && is_short_for(theirs, ours));
        // A name of one word is never abbreviated.
        if (!is_shortened || a->words.count == 1)
            return false;
    }
    return true;
}

uint64_t bw_venue_words_hash(const BwVenueWords *name) {
    uint64_t hash = 0;
    BW_EACH (word, name->words)
        hash = bw_hash_text(*word, hash);
    return hash;
}

uint64_t bw_venue_words_block(const BwVenueWords *name) {
    uint64_t hash = 1;
    BW_EACH (word, name->words) {
        BwStr start = bw_str(*word);
        if (name->words.count > 1 && !has_digit(*word)) {
            start = bw_str(bw_either(stems_of(*word), *word));
            start.size = BW_MIN(start.size, (size_t)2);
            // A letter's block is also that of the words that it stands for, and of their starts.
            const char head[] = {' ', start.data[0], start.data[1], '\0'};
            if (strstr(LETTERED, head) || bw_starts(LETTERED, head + 1))
                start.size = 1;
        }
        hash = bw_hash(start, hash);
    }
    return hash;
}

const char *bw_meeting_tail(const char *name) {
    static const char MARK[] = ". Conference";
    const char *tail = name ? strstr(name, MARK) : NULL;
    if (!tail || tail == name)
        return NULL;
    const char *rest = tail + strlen(MARK);
    return !*rest || *rest == ':' || bw_same(rest, ".") ? tail : NULL;
}

static bool has_any(BwArena *arena, const char *text, const char *words) {
    BwStr rest = bw_str(bw_fold(arena, text));
    for (BwStr word; bw_str_split(&rest, " ", &word);) {
        if (bw_is_listed(bw_arena_str(arena, word), words))
            return true;
    }
    return false;
}

// " : the official journal of ..." and " : JTC" describe a journal; ": Biointerfaces" names one.
static void cut_subtitle(BwArena *arena, char *name) {
    for (char *colon = strchr(name, ':'); colon && colon > name; colon = strchr(colon + 1, ':')) {
        const char *rest = colon + 1 + strspn(colon + 1, " ");
        const bool is_acronym =
            strlen(rest) > 2 && !rest[strspn(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")];
        const bool is_catalogued = colon[-1] == ' ' && (bw_is_lower(*rest) || is_acronym);
        if (is_catalogued || has_any(arena, rest, SUBTITLE_WORDS)) {
            *colon = '\0';
            return;
        }
    }
}

// A catalogue adds the name in another language after " = ", or after a whole word's full stop.
static void cut_translation(BwArena *arena, char *name) {
    enum { LONGEST_ABBREVIATION = 5 };
    char *equals = strstr(name, " = ");
    if (equals)
        *equals = '\0';
    char *stop = strchr(name, '.');
    const char *space = stop ? memrchr(name, ' ', (size_t)(stop - name)) : NULL;
    if (space && bw_is_lower(space[1]) && stop - (space + 1) > LONGEST_ABBREVIATION &&
        has_any(arena, stop, SUBTITLE_WORDS))
        *stop = '\0';
}

static uint64_t cut_place(BwArena *arena, char *name) {
    enum { COMPARED = 3 }; // "Lond" is "London, England"
    char *open = strrchr(name, '(');
    const char *close = open ? strchr(open, ')') : NULL;
    if (!close || open == name || close[1 + strspn(close + 1, " .")] ||
        has_any(arena, open, SECTION_WORDS))
        return 0;
    const char *place = bw_fold(arena, open);
    if (strlen(place) < COMPARED || !place[strspn(place, "ivx")])
        return 0;
    *open = '\0';
    return bw_hash((BwStr){place, COMPARED}, 0);
}

// "Women's" is "Womens".
static void drop_possessives(char *name) {
    char *out = name;
    for (const char *at = name; *at; at++) {
        if (bw_starts(at, "'s"))
            continue;
        *out++ = *at;
    }
    *out = '\0';
}

// In an abbreviated name, "Des" is Design and "For" is Forest.
static bool is_shortened_noun(BwArena *arena, const char *name, const char *word) {
    const bool is_capitalized = (bw_same(word, "des") && strstr(name, " Des")) ||
                                (bw_same(word, "for") && strstr(name, " For"));
    return is_capitalized && !has_any(arena, name, ALWAYS_SHORTENED) && !strstr(name, " for ");
}

BwJournalName bw_journal_name(BwArena *arena, const char *name) {
    const char *tail = bw_meeting_tail(name);
    char *text = bw_arena_str(arena, tail ? bw_span(name, tail) : bw_str(name));
    cut_subtitle(arena, text);
    cut_translation(arena, text);
    BwJournalName journal = {.place = cut_place(arena, text)};
    drop_possessives(text);
    BwTexts *words = &journal.name.words;
    bool is_spelled_out = false;
    BwStr rest = bw_str(bw_fold(arena, text));
    for (BwStr part; bw_str_split(&rest, " ", &part);) {
        const char *word = bw_arena_str(arena, part);
        const bool is_left_out =
            words->count ? bw_is_stop_word(word) && !is_shortened_noun(arena, text, word)
                         : bw_is_listed(word, ARTICLES) && rest.size;
        if (is_left_out) {
            if (bw_is_listed(word, "of on in for"))
                journal.prepositions = bw_hash_text(word, journal.prepositions);
            is_spelled_out = true;
            continue;
        }
        // "Part B" is "B".
        if (part.size == 1 && words->count > 1 &&
            bw_is_listed(BW_LAST(*words), "part section sect series ser"))
            words->count--;
        is_spelled_out = is_spelled_out || bw_is_listed(word, ALWAYS_SHORTENED);
        BW_APPEND(arena, *words, word);
    }
    const char *stop = strchr(text, '.');
    journal.name.may_be_abbreviated =
        !is_spelled_out || (stop && stop[1]) || bw_texts_contain(words, "j");
    return journal;
}

bool bw_journal_names_fit(const BwJournalName *a, const BwJournalName *b) {
    return a->name.words.count && !bw_hashes_differ(a->prepositions, b->prepositions) &&
           !bw_hashes_differ(a->place, b->place) && bw_venue_words_fit(&a->name, &b->name);
}
