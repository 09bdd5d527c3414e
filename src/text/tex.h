// LaTeX to rich text and back. Nothing here fails: what is not understood keeps its text, and its
// source travels in a span.
#ifndef BW_TEXT_TEX_H
#define BW_TEXT_TEX_H

#include "base/table.h"
#include "text/rich.h"

typedef struct {
    const char *body;
    unsigned arguments;
} BwTexMacro;

// The commands that @preamble defines. Zeroed means none.
typedef struct {
    BwInterner names;
    BW_VEC(BwTexMacro) macros;
    BwArena arena;
    size_t *allowance; // if not NULL, the bytes that expansions may still add; they count it down
} BwTexMacros;

// Takes `size` from the allowance. False, and nothing is taken, if less is left.
bool bw_tex_macros_spend(const BwTexMacros *macros, size_t size);

void bw_tex_define(BwTexMacros *macros, BwStr preamble);
bool bw_tex_may_use_macros(const BwTexMacros *macros, BwStr tex);
void bw_tex_macros_free(BwTexMacros *macros);

// NULL if nothing is left. `macros` may be NULL. `*limited`, if given, is set when nesting or
// macro expansion went past its limit; the rest then stays as it was typed.
const char *bw_from_tex(BwArena *arena, BwStr tex, const BwTexMacros *macros, bool *limited);
// The same, but a blank line or \par gives a paragraph break.
const char *bw_from_tex_paragraphs(BwArena *arena, BwStr tex, const BwTexMacros *macros,
                                   bool *limited);

// The result has balanced braces. Latin accents, dashes and quotes become commands unless `utf8`.
void bw_put_tex(BwBuffer *out, const char *text, bool utf8);

// Whether BibTeX, which counts escaped braces too, can hold `tex` between braces.
bool bw_tex_is_balanced(BwStr tex);
// The offset of the brace that closes the one at the start, or `tex.size`.
size_t bw_tex_group_end(BwStr tex);

#endif
