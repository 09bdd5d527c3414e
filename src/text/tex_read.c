#include "text/tex.h"

#include "base/limits.h"
#include "text/tex_symbols.h"

typedef struct {
    BwBuffer out;
    const BwTexMacros *macros;
    unsigned depth;
    unsigned steps;
    size_t expanded;
    bool math;
    bool in_source; // inside a span that already holds this source
    bool quote_open;
    bool limited;
} Reader;

static void read_text(Reader *reader, BwStr tex);

static void advance(BwStr *rest, size_t size) {
    *rest = bw_str_from(*rest, BW_MIN(size, rest->size));
}

static void skip_space(BwStr *rest) {
    while (rest->size && bw_is_space(rest->data[0]))
        advance(rest, 1);
}

// Takes `\name` off `rest`, and returns the name.
static BwStr take_command(BwStr *rest) {
    advance(rest, 1);
    size_t size = 0;
    while (size < rest->size && bw_is_alpha(rest->data[size]))
        size++;
    if (!size && rest->size)
        size = BW_MAX(bw_utf8_size(rest->data, rest->data + rest->size), (size_t)1);
    const BwStr name = {rest->data, size};
    advance(rest, size);
    return name;
}

// Takes a group's content, a command or a character.
static BwStr take_argument(BwStr *rest) {
    skip_space(rest);
    const char *start = rest->data;
    if (!rest->size)
        return *rest;
    if (*start == '{') {
        const size_t end = bw_tex_group_end(*rest);
        advance(rest, end + 1);
        return (BwStr){start + 1, end - 1};
    }
    if (*start != '\\')
        advance(rest, BW_MAX(bw_utf8_size(start, start + rest->size), (size_t)1));
    else {
        const BwStr name = take_command(rest);
        if (name.size && bw_is_alpha(name.data[0]))
            skip_space(rest);
    }
    return bw_span(start, rest->data);
}

// Appends a span with `source`, whose content is `text`, or else the reading of `tex`.
static void put_source(Reader *reader, BwStr source, BwStr text, BwStr tex) {
    const bool outer = reader->in_source;
    if (!outer)
        bw_span_open(&reader->out, BW_SPAN_TEX, source);
    reader->in_source = true;
    bw_put_text(&reader->out, text);
    if (tex.size)
        read_text(reader, tex);
    reader->in_source = outer;
    if (!outer)
        bw_span_close(&reader->out);
}

static void put_fixed(Reader *reader, BwStr source, BwStr text) {
    put_source(reader, source, text, BW_STR(""));
}

static void put_math(Reader *reader, BwStr source, BwStr tex) {
    const bool outer = reader->math;
    reader->math = true;
    put_source(reader, source, BW_STR(""), tex);
    reader->math = outer;
}

static void put_styled(Reader *reader, BwSpanKind kind, BwStr opener, BwStr tex) {
    const bool marked = !reader->in_source || (kind != BW_SPAN_STYLE && kind != BW_SPAN_PROTECTED);
    if (marked)
        bw_span_open(&reader->out, kind, reader->in_source ? BW_STR("") : opener);
    read_text(reader, tex);
    if (marked)
        bw_span_close(&reader->out);
}

// TeX puts an accent on the dotless i or j, and Unicode on the usual letter.
static uint32_t with_dot(uint32_t letter) {
    if (letter == 0x131)
        return 'i';
    return letter == 0x237 ? 'j' : letter;
}

static void read_accent(Reader *reader, BwStr name, const char *mark, BwStr *rest) {
    const size_t start = reader->out.size;
    const bool outer = reader->in_source;
    reader->in_source = true;
    read_text(reader, bw_str_trim(take_argument(rest)));
    reader->in_source = outer;
    if (reader->out.size == start) {
        bw_put_text(&reader->out, bw_is_alpha(name.data[0]) ? BW_STR("") : name);
        return;
    }
    BwBuffer letters = {0};
    bw_put_str(&letters, bw_str_from(bw_buffer_str(&reader->out), start));
    const char *at = bw_buffer_text(&letters);
    const char *end = at + letters.size;
    reader->out.size = start;
    if (*at != BW_SPAN_OPEN) {
        const uint32_t first = bw_utf8_next(&at, end);
        bw_put_utf8(&reader->out, with_dot(first));
        while (bw_starts(at, "\xCC"))
            bw_put_utf8(&reader->out, bw_utf8_next(&at, end));
        bw_put(&reader->out, mark);
    }
    bw_put_str(&reader->out, bw_span(at, end));
    free(letters.data);
}

static void expand(Reader *reader, const char *start, BwTexMacro macro, BwStr *rest) {
    BwStr arguments[9] = {{0}};
    if (!macro.arguments)
        skip_space(rest);
    for (unsigned i = 0; i < macro.arguments; i++)
        arguments[i] = take_argument(rest);
    BwBuffer body = {0};
    reader->steps++;
    bool fits = reader->steps <= BW_MAX_MACRO_STEPS;
    for (const char *at = macro.body; *at && fits; at++) {
        const bool is_argument = at[0] == '#' && at[1] >= '1' && at[1] <= '9';
        if (is_argument)
            at++;
        const BwStr piece = is_argument ? arguments[*at - '1'] : (BwStr){at, 1};
        fits = reader->expanded + body.size + piece.size <= BW_MAX_FIELD_BYTES &&
               bw_tex_macros_spend(reader->macros, BW_MAX(piece.size, (size_t)1));
        if (fits)
            bw_put_str(&body, piece);
    }
    reader->expanded += body.size;
    const BwStr source = bw_span(start, rest->data);
    if (!fits)
        reader->limited = true;
    else
        put_source(reader, source, BW_STR(""), bw_buffer_str(&body));
    if (reader->limited && !reader->in_source)
        put_fixed(reader, BW_STR(""), source);
    free(body.data);
}

static void read_verbatim(Reader *reader, const char *start, BwStr *rest) {
    skip_space(rest);
    BwStr text = {0};
    if (bw_str_starts(*rest, "{"))
        text = take_argument(rest);
    else if (rest->size && bw_is_ascii(rest->data[0]) && !bw_is_alnum(rest->data[0])) {
        const char delimiter[] = {rest->data[0], '\0'};
        advance(rest, 1);
        bw_str_split(rest, delimiter, &text);
    }
    put_fixed(reader, bw_span(start, rest->data), text);
}

static void read_dimension(Reader *reader, const char *start, BwStr *rest) {
    while (rest->size && (bw_is_digit(rest->data[0]) || bw_is_one_of(rest->data[0], " =+-.")))
        advance(rest, 1);
    if (rest->size >= 2 &&
        bw_is_listed((char[]){rest->data[0], rest->data[1], '\0'}, "em ex pt mm cm mu"))
        advance(rest, 2);
    skip_space(rest);
    put_fixed(reader, bw_span(start, rest->data), BW_STR(""));
}

static void read_code(Reader *reader, const char *start, BwStr *rest) {
    const bool braced = bw_str_starts(*rest, "{");
    BwStr digits = braced ? take_argument(rest) : *rest;
    int base = 10;
    if (digits.size && bw_is_one_of(digits.data[0], "\"x'")) {
        base = digits.data[0] == '\'' ? 8 : 16;
        advance(&digits, 1);
    }
    int code = 0;
    for (; digits.size && bw_hex_value(digits.data[0]) >= 0 &&
           bw_hex_value(digits.data[0]) < base && code < 0x110000;
         advance(&digits, 1))
        code = code * base + bw_hex_value(digits.data[0]);
    if (!braced)
        *rest = digits;
    BwBuffer character = {0};
    if (code)
        bw_put_utf8(&character, (uint32_t)code);
    put_fixed(reader, bw_span(start, rest->data), bw_buffer_str(&character));
    free(character.data);
}

// An unknown command gives its arguments, or else its name: \POSTSCRIPT, \log.
static void read_unknown(Reader *reader, const char *start, BwStr name, BwStr *rest) {
    const char *first = rest->data;
    while (bw_str_starts(*rest, "{") && !bw_str_starts(*rest, "{}"))
        take_argument(rest);
    if (rest->data > first)
        put_source(reader, bw_span(start, rest->data), BW_STR(""), bw_span(first, rest->data));
    else {
        if (bw_str_starts(*rest, "{}"))
            advance(rest, 2);
        if (reader->math && bw_is_alnum(bw_buffer_last(&reader->out)))
            bw_put_char(&reader->out, ' ');
        put_fixed(reader, bw_span(start, rest->data), name);
    }
}

static const BwTexMacro *find_macro(const Reader *reader, BwStr name) {
    const uint32_t number = reader->macros ? bw_interner_find(&reader->macros->names, name) : 0;
    return number ? &reader->macros->macros.at[number - 1] : NULL;
}

static void read_font(Reader *reader, const char *start, BwSpanKind kind, BwStr *rest) {
    skip_space(rest);
    const bool braced = bw_str_starts(*rest, "{");
    const BwStr argument = take_argument(rest);
    const BwStr opener = bw_span(start, argument.data);
    if (braced)
        put_styled(reader, kind, bw_str_is(opener, "\\emph{") ? BW_STR("") : opener, argument);
    else
        put_source(reader, bw_span(start, rest->data), BW_STR(""), argument);
}

static void read_known(Reader *reader, const char *start, const BwTexCommand *command,
                       BwStr *rest) {
    const bool is_word = bw_is_alpha(start[1]);
    switch (command->role) {
    case BW_TEX_LETTER:
    case BW_TEX_SYMBOL:
    case BW_TEX_DECLARATION:
        if (is_word && bw_str_starts(*rest, "{}"))
            advance(rest, 2);
        else if (is_word && !(reader->math && *command->text))
            skip_space(rest);
        if (command->role == BW_TEX_LETTER)
            bw_put(&reader->out, command->text);
        else
            put_fixed(reader, bw_span(start, rest->data), bw_str(command->text));
        break;
    case BW_TEX_ACCENT:
        read_accent(reader, bw_str(command->name), command->text, rest);
        break;
    case BW_TEX_FONT:
        read_font(reader, start, command->kind, rest);
        break;
    case BW_TEX_VERBATIM:
        read_verbatim(reader, start, rest);
        break;
    case BW_TEX_MATH: {
        const BwStr argument = take_argument(rest);
        put_math(reader, bw_span(start, rest->data), argument);
        break;
    }
    case BW_TEX_PATTERN:
        expand(reader, start, (BwTexMacro){command->text, command->arguments}, rest);
        break;
    case BW_TEX_DIMENSION:
        read_dimension(reader, start, rest);
        break;
    case BW_TEX_CODE:
        read_code(reader, start, rest);
        break;
    }
}

static void read_command(Reader *reader, BwStr *rest) {
    const char *start = rest->data;
    BwStr name = take_command(rest);
    const char *close = NULL;
    if (bw_str_is(name, "("))
        close = bw_str_find(*rest, "\\)");
    else if (bw_str_is(name, "["))
        close = bw_str_find(*rest, "\\]");
    if (close) {
        const BwStr math = bw_span(rest->data, close);
        advance(rest, math.size + 2);
        put_math(reader, bw_span(start, rest->data), math);
        return;
    }
    if (!name.size) {
        bw_put_char(&reader->out, '\\');
        return;
    }
    if (bw_is_space(name.data[0]))
        name = BW_STR(" ");
    BwTexCommand command;
    const bool known = bw_tex_command(name, &command);
    // A preamble's stand-ins for the standard accents and logos are worse than the real ones.
    const BwTexMacro *macro =
        known && command.role != BW_TEX_PATTERN ? NULL : find_macro(reader, name);
    if (macro)
        expand(reader, start, *macro, rest);
    else if (known)
        read_known(reader, start, &command, rest);
    else
        read_unknown(reader, start, name, rest);
}

static bool needs_protection(BwStr tex) {
    for (size_t i = 0; i < tex.size; i++) {
        if (!bw_is_digit(tex.data[i]) && !bw_is_one_of(tex.data[i], "-.:;/()+&'\"{}"))
            return true;
    }
    return false;
}

// To BibTeX, a group that starts with a command is one special character, and protects nothing.
static void read_special_group(Reader *reader, BwStr group, BwStr content) {
    BwStr after = content;
    const BwStr name = take_command(&after);
    BwTexCommand command;
    const bool known = bw_tex_command(name, &command);
    const bool declares =
        known ? command.role == BW_TEX_DECLARATION
              : !find_macro(reader, name) && bw_str_starts(after, " ") && bw_str_trim(after).size;
    if (declares) {
        skip_space(&after);
        put_styled(reader, known ? command.kind : BW_SPAN_STYLE, bw_span(group.data, after.data),
                   after);
        return;
    }
    if (known && command.role == BW_TEX_ACCENT)
        take_argument(&after);
    after = bw_str_trim(after);
    if (known && (command.role == BW_TEX_ACCENT || command.role == BW_TEX_LETTER) &&
        (!after.size || bw_str_is(after, "{}")))
        read_text(reader, content);
    else if (known && command.role == BW_TEX_FONT)
        put_styled(reader, BW_SPAN_STYLE, BW_STR("{"), content);
    else
        put_source(reader, group, BW_STR(""), content);
}

static void read_group(Reader *reader, BwStr *rest) {
    const char *start = rest->data;
    const BwStr content = take_argument(rest);
    if (bw_str_starts(content, "\\"))
        read_special_group(reader, bw_span(start, rest->data), content);
    else if (needs_protection(content))
        put_styled(reader, BW_SPAN_PROTECTED, BW_STR(""), content);
    else
        read_text(reader, content);
}

// A dollar sign without a partner is text, and so are those of "$5 or $10".
static void read_dollar(Reader *reader, BwStr *rest) {
    const size_t fence = bw_str_starts(*rest, "$$") ? 2 : 1;
    size_t end = fence;
    while (end < rest->size && rest->data[end] != '$')
        end += rest->data[end] == '\\' ? 2 : 1;
    const bool prices =
        end + 1 < rest->size && bw_is_digit(rest->data[1]) && bw_is_digit(rest->data[end + 1]);
    if (end + fence > rest->size || prices) {
        bw_put_char(&reader->out, '$');
        advance(rest, 1);
        return;
    }
    put_math(reader, (BwStr){rest->data, end + fence}, (BwStr){rest->data + fence, end - fence});
    advance(rest, end + fence);
}

static void read_script(Reader *reader, BwStr *rest) {
    const BwSpanKind kind = rest->data[0] == '^' ? BW_SPAN_SUPERSCRIPT : BW_SPAN_SUBSCRIPT;
    advance(rest, 1);
    const BwStr argument = take_argument(rest);
    if (bw_str_is(bw_str_trim(argument), "\\circ"))
        bw_put(&reader->out, "°");
    else
        put_styled(reader, kind, BW_STR(""), argument);
}

static void read_punctuation(Reader *reader, BwStr *rest) {
    static const char *const LIGATURES[][2] = {{"---", "—"}, {"--", "–"}, {"``", "“"},
                                               {"''", "”"},  {"!`", "¡"}, {"?`", "¿"}};
    for (size_t i = 0; i < BW_COUNT(LIGATURES) && !reader->math; i++) {
        if (!bw_str_starts(*rest, LIGATURES[i][0]))
            continue;
        bw_put(&reader->out, LIGATURES[i][1]);
        advance(rest, strlen(LIGATURES[i][0]));
        return;
    }
    const BwStr mark = {rest->data, 1};
    advance(rest, 1);
    const bool closes =
        mark.data[0] == '\'' && reader->quote_open && !(rest->size && bw_is_alpha(rest->data[0]));
    if (closes || mark.data[0] == '`') {
        put_fixed(reader, mark, bw_str(closes ? "’" : "‘"));
        reader->quote_open = !closes;
    } else if (mark.data[0] == '~')
        put_fixed(reader, mark, BW_STR(" "));
    else if (mark.data[0] != '}')
        bw_put_text(&reader->out, mark);
}

static const bool SPECIAL[256] = {
    ['\\'] = true, ['{'] = true,  ['}'] = true, ['$'] = true, ['~'] = true, ['-'] = true,
    ['`'] = true,  ['\''] = true, ['!'] = true, ['?'] = true, ['^'] = true, ['_'] = true};

static void read_text(Reader *reader, BwStr tex) {
    if (reader->depth >= BW_MAX_NESTING) {
        reader->limited = true;
        bw_put_text(&reader->out, tex);
        return;
    }
    reader->depth++;
    while (tex.size) {
        size_t size = 0;
        while (size < tex.size && !SPECIAL[(unsigned char)tex.data[size]])
            size++;
        bw_put_text(&reader->out, (BwStr){tex.data, size});
        advance(&tex, size);
        if (!tex.size)
            break;
        const char c = tex.data[0];
        if (c == '\\')
            read_command(reader, &tex);
        else if (c == '{')
            read_group(reader, &tex);
        else if (c == '$')
            read_dollar(reader, &tex);
        else if (reader->math && (c == '^' || c == '_'))
            read_script(reader, &tex);
        else
            read_punctuation(reader, &tex);
    }
    reader->depth--;
}

const char *bw_from_tex(BwArena *arena, BwStr tex, const BwTexMacros *macros, bool *limited) {
    Reader reader = {.macros = macros};
    read_text(&reader, tex);
    if (limited && reader.limited)
        *limited = true;
    return bw_rich_finish(&reader.out, arena);
}
