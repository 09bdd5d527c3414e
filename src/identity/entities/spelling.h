// How a person's name is spelled, and which spellings can be one person's.
#ifndef BW_IDENTITY_ENTITIES_SPELLING_H
#define BW_IDENTITY_ENTITIES_SPELLING_H

#include "base/str.h"

// The words before the last one of a name, folded. Spaces part the words and hyphens their parts:
// "yu-chiang f". An initial is a part of one letter.
typedef struct {
    const char *words;
    uint64_t form; // the same for "Wei-Nan", "Weinan" and "Wei Nan", and for "T.-C." and "TC"
    bool is_senior;
    bool starts_with_initial;
    bool is_abbreviated; // no given name is written out
} BwSpelling;

typedef struct {
    BwStr words; // as above
    BwStr last;  // a NUL follows it
    bool is_abbreviated;
} BwNameWords;

// The result borrows from `scratch`.
BwNameWords bw_name_words(BwBuffer *scratch, const char *given, const char *family);
BwSpelling bw_spelling_of(BwArena *arena, BwNameWords words, const char *whole_name);

typedef enum {
    BW_NAMES_CONFLICT,
    // One first name is the start of the other: Sam and Samuel.
    BW_NAMES_SHORTENED,
    // Initials promise a further name that the full one does not have: S. S. and Sujith.
    BW_NAMES_UNSUPPORTED,
    BW_NAMES_FIT,
} BwNameFit;

BwNameFit bw_spellings_fit(const BwSpelling *a, const BwSpelling *b);
// Of spellings that fit each other, the one that says more has the larger number.
size_t bw_spelling_detail(const BwSpelling *spelling);
size_t bw_spelling_word_count(const BwSpelling *spelling);
bool bw_is_initial(BwStr part);
uint64_t bw_letters_hash(BwStr words); // whatever spaces and hyphens they have

#endif
