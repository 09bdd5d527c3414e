// The form in which a title is compared: folded, and without tags or a database's notes.
#ifndef BW_IDENTITY_COMMON_TITLE_FORM_H
#define BW_IDENTITY_COMMON_TITLE_FORM_H

#include "base/table.h"

typedef struct {
    BwStr text;        // with a NUL after it
    size_t main_size;  // before its subtitle
    size_t bare_size;  // before what may be the mark of a footnote
    uint64_t signs;    // a hash of those that are part of a name, as in "C++" and "A*"
    uint64_t sketch;   // a bit for the start of each long word
    char genre;        // the initial of a remark such as "(panel)", which the text leaves out
    bool is_bracketed; // as databases mark their translations
} BwTitle;

BwTitle bw_title_of(BwArena *arena, const char *title); // takes rich text, or NULL

#endif
