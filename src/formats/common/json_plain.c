#include "formats/common/json_plain.h"

#include "base/limits.h"

enum { SAFE_DIGITS = 18, HEX_DIGITS = 4 };

typedef struct {
    const char *at;
    BwBuffer *scratch;
} Parser;

static char next(Parser *parser) {
    while (*parser->at == ' ' || *parser->at == '\n' || *parser->at == '\t' || *parser->at == '\r')
        parser->at++;
    return *parser->at;
}

static bool take(Parser *parser, char wanted) {
    const bool is_there = next(parser) == wanted;
    parser->at += is_there;
    return is_there;
}

static BwStr take_run(Parser *parser) {
    const char *start = parser->at;
    const char *at = start;
    while ((unsigned char)*at >= ' ' && *at != '"' && *at != '\\')
        at++;
    parser->at = at;
    return bw_span(start, at);
}

// False for NUL and for surrogates, too.
static bool take_escape(Parser *parser) {
    static const char LETTERS[] = "\"\\/bfnrt";
    const char letter = *++parser->at;
    if (bw_is_one_of(letter, LETTERS)) {
        bw_put_char(parser->scratch, "\"\\/\b\f\n\r\t"[strchr(LETTERS, letter) - LETTERS]);
        parser->at++;
        return true;
    }
    uint32_t code = 0;
    for (int i = 1; i <= HEX_DIGITS; i++) {
        const int digit = letter == 'u' ? bw_hex_value(parser->at[i]) : -1;
        if (digit < 0)
            return false;
        code = code * 16 + (uint32_t)digit;
    }
    parser->at += HEX_DIGITS + 1;
    bw_put_utf8(parser->scratch, code);
    return code && (code < 0xD800 || code > 0xDFFF);
}

static json_t *parse_token_by_jansson(Parser *parser, const char *start) {
    return json_loadb(start, (size_t)(parser->at - start), JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
}

static json_t *parse_string(Parser *parser) {
    const char *start = parser->at++;
    BwStr text = take_run(parser);
    bool is_plain = true;
    if (*parser->at == '\\') {
        parser->scratch->size = 0;
        bw_put_str(parser->scratch, text);
        while (*parser->at == '\\') {
            is_plain = take_escape(parser) && is_plain;
            bw_put_str(parser->scratch, take_run(parser));
        }
        text = bw_buffer_str(parser->scratch);
    }
    if (*parser->at != '"')
        return NULL;
    parser->at++;
    return is_plain ? json_stringn_nocheck(text.data, text.size)
                    : parse_token_by_jansson(parser, start);
}

static json_t *parse_word(Parser *parser) {
    const char *start = parser->at;
    while (bw_is_alnum(*parser->at) || *parser->at == '-' || *parser->at == '+' ||
           *parser->at == '.')
        parser->at++;
    const BwStr word = bw_span(start, parser->at);
    if (bw_str_is_digits(word) && word.size <= SAFE_DIGITS && (*start != '0' || word.size == 1))
        return json_integer(strtoll(start, NULL, 10));
    return bw_str_is(word, "true")    ? json_true()
           : bw_str_is(word, "false") ? json_false()
           : bw_str_is(word, "null")  ? json_null()
                                      : parse_token_by_jansson(parser, start);
}

static json_t *parse_value(Parser *parser, unsigned depth);

static bool parse_member(Parser *parser, json_t *object, unsigned depth) {
    if (!take(parser, '"'))
        return false;
    const BwStr key = take_run(parser);
    if (*parser->at != '"')
        return false;
    parser->at++;
    return take(parser, ':') && json_object_setn_new_nocheck(object, key.data, key.size,
                                                             parse_value(parser, depth)) == 0;
}

static json_t *parse_value(Parser *parser, unsigned depth) {
    const char first = next(parser);
    if (first != '{' && first != '[')
        return first == '"' ? parse_string(parser) : parse_word(parser);
    if (depth == BW_MAX_NESTING)
        return NULL;
    const char closer = first == '{' ? '}' : ']';
    json_t *value = bw_must(first == '{' ? json_object() : json_array());
    parser->at++;
    bool ok = true;
    for (bool more = next(parser) != closer; more; more = ok && take(parser, ','))
        ok = first == '{' ? parse_member(parser, value, depth + 1)
                          : json_array_append_new(value, parse_value(parser, depth + 1)) == 0;
    if (ok && take(parser, closer))
        return value;
    json_decref(value);
    return NULL;
}

json_t *bw_json_parse_plain(BwStr text, BwBuffer *scratch) {
    Parser parser = {text.data, scratch};
    json_t *value = parse_value(&parser, 0);
    if (parser.at == text.data + text.size)
        return value;
    json_decref(value);
    return NULL;
}
