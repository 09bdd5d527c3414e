#include "text/tex.h"

size_t bw_tex_group_end(BwStr tex) {
    size_t depth = 0;
    for (size_t i = 0; i < tex.size; i++) {
        if (tex.data[i] == '\\')
            i++;
        else if (tex.data[i] == '{')
            depth++;
        else if (tex.data[i] == '}' && --depth == 0)
            return i;
    }
    return tex.size;
}

static BwStr take_word(BwStr *rest) {
    size_t size = 0;
    while (size < rest->size && bw_is_alpha(rest->data[size]))
        size++;
    const BwStr word = {rest->data, size};
    *rest = bw_str_from(*rest, size);
    return word;
}

static void skip_any(BwStr *rest, const char *characters) {
    while (rest->size && (bw_is_space(rest->data[0]) || bw_is_one_of(rest->data[0], characters)))
        *rest = bw_str_from(*rest, 1);
}

// Reads what follows \newcommand or \def: a name, `[2]` or `#1#2`, and a body.
static void read_definition(BwTexMacros *macros, BwStr *rest, bool replaces) {
    skip_any(rest, "*{");
    if (!bw_str_starts(*rest, "\\"))
        return;
    *rest = bw_str_from(*rest, 1);
    const BwStr name = take_word(rest);
    unsigned arguments = 0;
    for (skip_any(rest, "}[#"); rest->size && bw_is_digit(rest->data[0]); skip_any(rest, "]#")) {
        arguments = (unsigned)(rest->data[0] - '0');
        *rest = bw_str_from(*rest, 1);
    }
    if (!name.size || !bw_str_starts(*rest, "{"))
        return;
    const size_t end = bw_tex_group_end(*rest);
    const BwTexMacro macro = {bw_arena_copy(&macros->arena, rest->data + 1, end - 1), arguments};
    *rest = bw_str_from(*rest, end);
    const uint32_t number = bw_intern(&macros->names, name);
    if (number > macros->macros.count)
        BW_APPEND(&macros->arena, macros->macros, macro);
    else if (replaces)
        macros->macros.at[number - 1] = macro;
}

void bw_tex_define(BwTexMacros *macros, BwStr preamble) {
    for (BwStr before; bw_str_split(&preamble, "\\", &before);) {
        const BwStr command = take_word(&preamble);
        const bool provides = bw_str_is(command, "providecommand");
        if (provides || bw_str_is(command, "newcommand") || bw_str_is(command, "renewcommand") ||
            bw_str_is(command, "DeclareRobustCommand") || bw_str_is(command, "def") ||
            bw_str_is(command, "gdef"))
            read_definition(macros, &preamble, !provides);
    }
}

bool bw_tex_may_use_macros(const BwTexMacros *macros, BwStr tex) {
    for (BwStr before; macros->macros.count && bw_str_split(&tex, "\\", &before);) {
        if (bw_interner_find(&macros->names, take_word(&tex)))
            return true;
    }
    return false;
}

bool bw_tex_macros_spend(const BwTexMacros *macros, size_t size) {
    if (!macros || !macros->allowance)
        return true;
    if (size > *macros->allowance)
        return false;
    *macros->allowance -= size;
    return true;
}

void bw_tex_macros_free(BwTexMacros *macros) {
    bw_interner_free(&macros->names);
    bw_arena_free(&macros->arena);
    *macros = (BwTexMacros){0};
}
