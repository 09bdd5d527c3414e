// A title is read as phrases, which punctuation parts. One of them names the meeting, one may be
// its acronym with a year, and the others are places, dates and mottoes.
#include "identity/entities/conference_name.h"

#include "text/unicode.h"

enum { MOST_WORDS = 80, LONGEST_LIST = 4 };

typedef enum {
    TOPIC,
    STOP,
    PACKAGING, // no part of the name
    NUMBER,    // likewise
    MONTH,
    SCOPE, // part of the name that any conference might have
    REGION,
    SPONSOR,
    MEETING,
    SIDE,
    HOST, // what follows is another conference
    PART
} Role;

static const struct {
    Role role;
    unsigned value;
    const char *words;
} ROLES[] = {
    {PACKAGING, 0,
     "proceedings proceeding proc procs annual ann annu biennial th st nd rd papers selected "
     "revised"},
    {SCOPE, 0, "international int intl internat advances"},
    {MEETING, BW_MEETING_CONFERENCE, "conference conf conferences"},
    {MEETING, BW_MEETING_SYMPOSIUM, "symposium symp sympos"},
    {MEETING, BW_MEETING_WORKSHOP, "workshop wksp"},
    {MEETING, BW_MEETING_OTHER,
     "meeting congress colloquium colloq convention tagung jahrestagung konferenz congres"},
    {SPONSOR, 1, "acm"},
    {SPONSOR, 2, "ieee"},
    {SPONSOR, 4, "siam"},
    {SPONSOR, 8, "ifip"},
    {SPONSOR, 16, "usenix"},
    {SPONSOR, 32, "cvf rsj"},
    {REGION, 0, "european asian national australasian australian canadian pacific joint world"},
    {SIDE, 0,
     "workshops companion adjunct findings posters demonstrations demos tutorial tutorials "
     "abstracts doctoral student"},
    {HOST, 0, "colocated collocated conjunction affiliated held"},
    {PART, 0, "part volume vol band"},
    {MONTH, 0,
     "january february march april may june july august september october november december jan "
     "feb mar apr jun jul aug sep sept oct nov dec"},
};

static const char *const ORDINALS[] = {
    "first",     "second",    "third",       "fourth",     "fifth",     "sixth",      "seventh",
    "eighth",    "ninth",     "tenth",       "eleventh",   "twelfth",   "thirteenth", "fourteenth",
    "fifteenth", "sixteenth", "seventeenth", "eighteenth", "nineteenth"};
static const char *const TENS[] = {"twent", "thirt",  "fort",  "fift",
                                   "sixt",  "sevent", "eight", "ninet"};

typedef struct {
    const char *text;   // as printed, without a year that clings to it
    const char *folded; // without spaces
    Role role;
    unsigned value; // a row's, or an ordinal
    unsigned year;  // as in BwConferenceName
    char before;    // the punctuation that starts a phrase here, or 0
} Word;

typedef struct {
    BwArena *arena;
    Word words[MOST_WORDS];
    size_t count;
} Title;

typedef struct {
    size_t start;
    size_t end;
} Phrase;

static unsigned spelled_ordinal(const char *word) {
    for (unsigned i = 0; i < BW_COUNT(ORDINALS); i++) {
        if (*word == *ORDINALS[i] && bw_same(word, ORDINALS[i]))
            return i + 1;
    }
    for (unsigned i = 0; i < BW_COUNT(TENS); i++) {
        if (*word != *TENS[i] || !bw_starts(word, TENS[i]))
            continue;
        const char *rest = word + strlen(TENS[i]);
        const unsigned units = *rest == 'y' ? spelled_ordinal(rest + 1) : 0;
        if (units || bw_same(rest, "ieth") || bw_same(rest, "y"))
            return (i + 2) * 10 + units;
    }
    return 0;
}

static size_t count_capitals(const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += bw_is_upper(*text);
    return count;
}

// Takes the year off "LOOM'20", "LOOM-2020", "LOOM20", "'20" and "2020".
static unsigned cut_year(char *text) {
    size_t end = strlen(text);
    end -= end && text[end - 1] == '.';
    size_t start = end;
    while (start && bw_is_digit(text[start - 1]))
        start--;
    const bool is_whole =
        end - start == 4 && (bw_starts(text + start, "19") || bw_starts(text + start, "20"));
    const bool is_brief = end - start == 2 && start &&
                          (bw_is_one_of(text[start - 1], "'`") || count_capitals(text) > 1 ||
                           bw_str_find((BwStr){text, start}, "’"));
    if (!is_whole && !is_brief)
        return 0;
    const unsigned year = (unsigned)strtoul(text + end - 2, NULL, 10) + 1;
    text[start] = '\0';
    if (bw_ends(text, "’"))
        start -= strlen("’");
    while (start && bw_is_one_of(text[start - 1], "'`-"))
        start--;
    text[start] = '\0';
    return year;
}

static void find_role(Word *word) {
    for (size_t i = 0; i < BW_COUNT(ROLES); i++) {
        if (bw_is_listed(word->folded, ROLES[i].words)) {
            word->role = ROLES[i].role;
            word->value = ROLES[i].value;
            return;
        }
    }
    word->role = bw_is_stop_word(word->folded) ? STOP : TOPIC;
}

// "IEEE/ACM" and "ACM-SIAM" are sponsors because all their pieces are.
static unsigned joint_sponsors(BwArena *arena, const char *text) {
    unsigned sponsors = 0;
    BwStr rest = bw_str(strpbrk(text, "/-") ? text : NULL);
    for (BwStr piece; bw_str_split(&rest, "/-", &piece);) {
        Word word = {.folded = bw_arena_lower(arena, piece)};
        find_role(&word);
        if (word.role != SPONSOR)
            return 0;
        sponsors |= word.value;
    }
    return sponsors;
}

static const char *fold_tightly(BwArena *arena, const char *text) {
    char *folded = bw_fold(arena, text);
    char *out = folded;
    for (const char *at = folded; *at; at++) {
        if (*at != ' ')
            *out++ = *at;
    }
    *out = '\0';
    return folded;
}

static bool is_roman(const char *text) {
    const size_t size = strspn(text, "IVX");
    return size > 1 && (!text[size] || bw_is_listed(text + size, "st nd rd th"));
}

static Word read_word(BwArena *arena, BwStr printed) {
    char *text = bw_arena_str(arena, printed);
    Word word = {.text = text, .year = cut_year(text)};
    word.folded = fold_tightly(arena, text);
    const char *suffix = word.folded + strspn(word.folded, "0123456789");
    if (suffix > word.folded && bw_is_listed(suffix, "st nd rd th d e"))
        word.value = count_capitals(text) == 1 ? 0 : (unsigned)strtoul(word.folded, NULL, 10);
    else
        word.value = spelled_ordinal(word.folded);
    if (bw_is_listed(text, "& @"))
        word.role = STOP;
    else if (word.value || !*suffix || is_roman(text))
        word.role = NUMBER;
    else if ((word.value = joint_sponsors(arena, text)))
        word.role = SPONSOR;
    else
        find_role(&word);
    return word;
}

// A full stop ends a phrase unless it may end an abbreviation.
static bool ends_sentence(const Word *word, BwStr printed) {
    enum { LONGEST_ABBREVIATION = 8 };
    return printed.data[printed.size - 1] == '.' &&
           (word->year || (word->role != PACKAGING && strlen(word->folded) > LONGEST_ABBREVIATION));
}

static bool is_dash(BwStr word) {
    return bw_str_is(word, "-") || bw_str_is(word, "--") || bw_str_is(word, "–") ||
           bw_str_is(word, "—") || bw_str_is(word, "/");
}

static bool starts_host(const Title *title, const Word *word) {
    if (word->role == HOST)
        return true;
    const bool is_at = bw_same(word->text, "@") || bw_same(word->folded, "at");
    for (size_t i = 0; is_at && i < title->count; i++) {
        if (title->words[i].role == MEETING && title->words[i].value == BW_MEETING_WORKSHOP)
            return true;
    }
    return false;
}

static void read_title(Title *title, const char *text) {
    char before = '.';
    while (*text && title->count < MOST_WORDS) {
        const BwStr printed = {text, strcspn(text, " ,:;()[]\"")};
        text += BW_MAX(printed.size, (size_t)1);
        if (!printed.size || is_dash(printed)) {
            if (*printed.data != ' ' && before != '(')
                before = (char)(printed.size ? '-' : *printed.data);
            continue;
        }
        Word word = read_word(title->arena, printed);
        if (title->count && starts_host(title, &word))
            return;
        word.before = before;
        before = ends_sentence(&word, printed) ? '.' : '\0';
        title->words[title->count++] = word;
    }
}

static Phrase phrase_at(const Title *title, size_t start) {
    Phrase phrase = {start, BW_MIN(start + 1, title->count)};
    while (phrase.end < title->count && !title->words[phrase.end].before)
        phrase.end++;
    return phrase;
}

#define EACH_PHRASE(phrase, title)                                                                 \
    for (Phrase phrase = phrase_at(title, 0); (phrase).start < (title)->count;                     \
         (phrase) = phrase_at(title, (phrase).end))

static size_t count_role(const Title *title, Phrase phrase, Role role) {
    size_t count = 0;
    for (size_t i = phrase.start; i < phrase.end; i++)
        count += title->words[i].role == role;
    return count;
}

static bool is_dated(const Title *title, size_t index) {
    const Word *word = &title->words[index];
    for (size_t i = index + 1; !word->year && i < title->count; i++) {
        const Word *next = &title->words[i];
        if (next->before || (next->role != SIDE && next->role != NUMBER))
            return false;
        if (next->role == NUMBER)
            return next->year;
    }
    return word->year;
}

// "LOOM" and "NeurIPS", but not "Object-Oriented".
static bool looks_like_acronym(const char *text) {
    for (const char *at = text; *at; at++) {
        if (at > text && bw_is_upper(*at) && bw_is_alnum(at[-1]))
            return true;
    }
    return false;
}

// Whether most of the acronym's capitals start a word.
static bool is_spelled_by(const Title *title, const char *acronym) {
    size_t found = 0;
    for (const char *at = acronym; *at; at++) {
        bool is_initial = false;
        for (size_t i = 0; bw_is_upper(*at) && i < title->count; i++) {
            const Word *word = &title->words[i];
            is_initial = is_initial || (word->text != acronym && *word->folded == bw_lower(*at));
        }
        found += is_initial;
    }
    return found * 3 >= count_capitals(acronym) * 2;
}

// How surely a word is the acronym; 0 if it is not.
static unsigned acronym_rank(const Title *title, Phrase phrase, size_t index) {
    const Word *word = &title->words[index];
    if (word->role != TOPIC || strlen(word->folded) < 2 || count_role(title, phrase, MONTH))
        return 0;
    const bool is_alone = count_role(title, phrase, TOPIC) == 1;
    const bool is_only_topic = count_role(title, (Phrase){0, title->count}, TOPIC) == 1;
    const bool names_meeting = count_role(title, phrase, MEETING);
    const char before = title->words[phrase.start].before;
    // After a comma, a plain word with a year is a place.
    if (!looks_like_acronym(word->text))
        return is_alone && !names_meeting &&
               (is_only_topic || (before != ',' && is_dated(title, index)));
    if (bw_is_listed(word->text, "USA UK"))
        return 0;
    if (is_dated(title, index))
        return is_alone ? 5 : 3;
    if (is_alone && before == '(')
        return 4;
    // Between commas it may also be a state or a country.
    const bool is_likely = is_only_topic || before != ',' ||
                           (strlen(word->folded) > 2 && is_spelled_by(title, word->text));
    return is_alone && is_likely ? 2 : 0;
}

// Its index, or the title's count.
static size_t find_acronym(const Title *title) {
    size_t best = title->count;
    unsigned best_rank = 0;
    EACH_PHRASE(phrase, title) {
        for (size_t i = phrase.start; i < phrase.end; i++) {
            const unsigned rank = acronym_rank(title, phrase, i);
            if (rank > best_rank) {
                best = i;
                best_rank = rank;
            }
        }
    }
    return best;
}

static bool has_and(const Title *title, Phrase phrase) {
    for (size_t i = phrase.start; i < phrase.end; i++) {
        if (bw_is_listed(title->words[i].text, "and And AND &"))
            return true;
    }
    return false;
}

// Takes in the rest of "Acoustics, Speech and Signal Processing".
static Phrase with_list(const Title *title, Phrase phrase) {
    Phrase next = phrase;
    for (size_t i = 0; i < LONGEST_LIST && next.end < title->count; i++) {
        next = phrase_at(title, next.end);
        if (title->words[next.start].before != ',' || count_role(title, next, MONTH) ||
            count_role(title, next, PACKAGING) || title->words[next.start].role == NUMBER ||
            is_dated(title, next.start) || count_role(title, next, MEETING))
            break;
        if (has_and(title, next))
            return (Phrase){phrase.start, next.end};
    }
    return phrase;
}

static bool has_topic(const Title *title, Phrase phrase, size_t acronym) {
    const bool holds_acronym = acronym >= phrase.start && acronym < phrase.end;
    return count_role(title, phrase, TOPIC) > holds_acronym;
}

static bool is_shown(const Word *word) {
    return word->role != PACKAGING && word->role != NUMBER && word->role != MONTH &&
           word->role != PART;
}

static const char *spelled_out(const char *word) {
    static const char *const WORDS[][2] = {
        {"Conf Conf.", "Conference"},
        {"Symp Symp. Sympos.", "Symposium"},
        {"Int Int. Intl Intl. Int'l Internat.", "International"}};
    for (size_t i = 0; i < BW_COUNT(WORDS); i++) {
        if (bw_is_listed(word, WORDS[i][0]))
            return WORDS[i][1];
    }
    return word;
}

static void add_topic(BwArena *arena, const Word *word, BwConferenceName *name) {
    BwStr rest = bw_str(bw_fold(arena, word->text));
    for (BwStr piece; bw_str_split(&rest, " ", &piece);)
        BW_APPEND(arena, name->topic.words, bw_arena_str(arena, piece));
    name->topic.may_be_abbreviated = name->topic.may_be_abbreviated || bw_ends(word->text, ".");
}

static void put_phrase(const Title *title, Phrase phrase, size_t left_out, BwBuffer *out,
                       BwConferenceName *name) {
    const Word *words = title->words;
    for (size_t i = phrase.start; i < phrase.end; i++) {
        if (words[i].role == PART)
            phrase.end = i;
    }
    // "Companion to the" and "Findings of the" go with the "Proceedings of the".
    while (phrase.start < phrase.end &&
           (!is_shown(&words[phrase.start]) || words[phrase.start].role == STOP ||
            words[phrase.start].role == SIDE || phrase.start == left_out))
        phrase.start++;
    while (phrase.start < phrase.end &&
           (!is_shown(&words[phrase.end - 1]) || words[phrase.end - 1].role == STOP))
        phrase.end--;
    for (size_t i = phrase.start; i < phrase.end; i++) {
        if (!is_shown(&words[i]) || i == left_out)
            continue;
        if (out->size)
            bw_put(out, i > phrase.start && words[i].before == ',' ? ", " : " ");
        const char *shown = spelled_out(words[i].text);
        bw_put(out, shown);
        // "Symp. Theory of Looms"
        if (words[i].role == MEETING && shown != words[i].text && i + 1 < phrase.end &&
            words[i + 1].role == TOPIC)
            bw_put(out, " on");
        // The interest group that holds a conference is named in some years only.
        const bool is_group =
            bw_starts(words[i].text, "SIG") && looks_like_acronym(words[i].text) &&
            !bw_starts(words[i].text, "SIGNAL") && count_role(title, phrase, TOPIC) > 2;
        if ((words[i].role == TOPIC && !is_group) || words[i].role == REGION)
            add_topic(title->arena, &words[i], name);
    }
}

// The first phrase that says what the conference is about, if no date comes before it.
static Phrase find_subject(const Title *title, size_t acronym, size_t end) {
    EACH_PHRASE(phrase, title) {
        if (phrase.start >= end || count_role(title, phrase, MONTH))
            break;
        // What follows "LOOM 2020," is the place.
        if (phrase.start > acronym && title->words[phrase.start].before == ',' &&
            !count_role(title, phrase, PACKAGING))
            break;
        if (has_topic(title, phrase, acronym))
            return with_list(title, phrase);
    }
    return (Phrase){0, 0};
}

static Phrase find_meeting(const Title *title, BwMeeting *meeting) {
    for (size_t i = 0, start = 0; i < title->count; i++) {
        start = title->words[i].before ? i : start;
        if (title->words[i].role != MEETING)
            continue;
        const Phrase phrase = phrase_at(title, start);
        *meeting = (BwMeeting)title->words[i].value;
        for (size_t j = i; j < phrase.end; j++) {
            if (title->words[j].role == MEETING && title->words[j].value == BW_MEETING_WORKSHOP)
                *meeting = BW_MEETING_WORKSHOP;
        }
        return i + 1 < phrase.end ? with_list(title, phrase) : phrase;
    }
    return (Phrase){title->count, title->count};
}

static void read_name(const Title *title, size_t acronym, BwConferenceName *name) {
    const Phrase meeting = find_meeting(title, &name->meeting);
    // "LOOM 2020 Workshop on Knots" is no year of LOOM, and keeps its host's name.
    const bool is_hosted = name->meeting == BW_MEETING_WORKSHOP && acronym >= meeting.start &&
                           count_role(title, (Phrase){acronym, meeting.end}, MEETING);
    const size_t left_out = is_hosted ? title->count : acronym;
    if (left_out < title->count)
        name->acronym = title->words[acronym].text;
    BwBuffer text = {0};
    put_phrase(title, meeting, left_out, &text, name);
    if (!has_topic(title, meeting, left_out)) {
        const Phrase subject = find_subject(title, left_out, meeting.start);
        if (text.size)
            bw_put(&text, " on");
        put_phrase(title, subject, left_out, &text, name);
        if (!subject.end)
            name->topic.words.count = 0;
    }
    if (bw_buffer_last(&text) == '.' && !memchr(text.data, '.', text.size - 1))
        text.size--;
    if (text.size)
        *text.data = bw_upper(*text.data);
    if (name->topic.words.count)
        name->name = bw_arena_str(title->arena, bw_buffer_str(&text));
    free(text.data);
}

// "Student" and "Doctoral" mark a side event only before such a word, as they are topics too.
static void settle_sides(Title *title) {
    for (size_t i = 0; i < title->count; i++) {
        Word *word = &title->words[i];
        const char *next = i + 1 < title->count ? word[1].folded : NULL;
        if (word->role == SIDE && bw_is_listed(word->folded, "student doctoral") &&
            !bw_is_listed(next, "research symposium consortium session workshop"))
            word->role = TOPIC;
        if (word->role == PART && bw_same(next, "of"))
            title->count = i;
    }
}

static void read_marks(const Title *title, BwConferenceName *name) {
    for (size_t i = 0; i < title->count; i++) {
        const Word *word = &title->words[i];
        name->year = name->year ? name->year : word->year;
        if (word->role == SPONSOR)
            name->sponsors |= word->value;
        if (word->role == NUMBER && !name->ordinal)
            name->ordinal = word->value;
        if (word->role == SIDE && !name->side)
            name->side = word->text;
        const bool is_bracketed = word->before == '(' && word->role == NUMBER && !word->year;
        if (is_bracketed || (i && word[-1].role == PART))
            name->part = bw_hash_text(word->folded, name->part);
    }
}

BwConferenceName bw_conference_name(BwArena *arena, const char *text) {
    Title title;
    title.arena = arena;
    title.count = 0;
    read_title(&title, bw_either(text, ""));
    settle_sides(&title);
    BwConferenceName name = {0};
    read_marks(&title, &name);
    read_name(&title, find_acronym(&title), &name);
    // A workshop's title may give the acronym of its host.
    if (name.acronym && strchr(name.acronym, '@'))
        name.meeting = BW_MEETING_WORKSHOP;
    else if (name.acronym && name.name && name.meeting == BW_MEETING_WORKSHOP &&
             !is_spelled_by(&title, name.acronym))
        name.acronym = NULL;
    if (bw_ends(name.acronym, "."))
        name.acronym = bw_arena_copy(arena, name.acronym, strlen(name.acronym) - 1);
    return name;
}

bool bw_acronym_grows_into(const char *brief, const char *full) {
    if (bw_lower(*brief) != bw_lower(*full))
        return false;
    for (; *brief && *full; full++)
        brief += bw_lower(*brief) == bw_lower(*full);
    return !*brief;
}
