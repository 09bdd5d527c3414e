// What LaTeX's commands mean.
#ifndef BW_TEXT_TEX_SYMBOLS_H
#define BW_TEXT_TEX_SYMBOLS_H

#include "text/rich.h"

typedef enum {
    BW_TEX_LETTER,      // a character that we also write by this command
    BW_TEX_SYMBOL,      // any other fixed text
    BW_TEX_ACCENT,      // `text` is a combining mark for the argument
    BW_TEX_FONT,        // \emph{...}
    BW_TEX_DECLARATION, // {\em ...}
    BW_TEX_VERBATIM,    // \url{...}
    BW_TEX_MATH,        // its argument is maths
    BW_TEX_PATTERN,     // `text` is a macro body with #1 and #2
    BW_TEX_DIMENSION,   // \kern-.1em
    BW_TEX_CODE,        // \unicode{8594}
} BwTexRole;

typedef struct {
    const char *name;
    const char *text;
    BwTexRole role;
    BwSpanKind kind;    // of a font or declaration
    unsigned arguments; // of a pattern
} BwTexCommand;

bool bw_tex_command(BwStr name, BwTexCommand *command);
// The name of the letter or accent command for a character, or an empty string.
BwStr bw_tex_letter_name(uint32_t code_point);
BwStr bw_tex_accent_name(uint32_t combining_mark);

#endif
