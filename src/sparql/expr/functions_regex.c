// REGEX and REPLACE: XPath's regular expressions, run by PCRE2.
#include "sparql/expr/evaluator.h"
#include "sparql/expr/regex_syntax.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

// PCRE2 counts steps anew at each starting place and cannot be interrupted. So a match is first
// tried within small limits, and past those by a slower form of the pattern that reads the clock.
enum {
    QUICK_STEPS = 10000,
    QUICK_BYTES = 4096,
    MOST_STEPS = 50000000,
    MOST_STACK = 64 << 20,
    CALLOUTS_PER_CHECK = 256,
    USES_BEFORE_JIT = 8,
    LONG_MATCH_BYTES = 256,
};

typedef enum { NO_MATCH, MATCH, FAILED } Found;

struct BwRegex {
    BwContext *context;
    BwBuffer pattern; // as given
    unsigned flags;
    BwBuffer translated;
    pcre2_code *quick; // NULL if the pattern is not valid
    pcre2_code *watched;
    pcre2_match_data *data;
    pcre2_match_context *quick_limits;
    pcre2_match_context *watched_limits;
    pcre2_jit_stack *stack;
    unsigned uses;
    unsigned callouts;
    int error; // why it is not valid
    bool is_jit;
    bool is_plain; // it is a text to look for
    bool matches_empty;
};

static void free_code(BwRegex *regex) {
    pcre2_code_free(regex->quick);
    pcre2_code_free(regex->watched);
    pcre2_match_data_free(regex->data);
    regex->quick = regex->watched = NULL;
    regex->data = NULL;
}

void bw_regex_free(BwRegex *regex) {
    if (!regex)
        return;
    free_code(regex);
    pcre2_match_context_free(regex->quick_limits);
    pcre2_match_context_free(regex->watched_limits);
    pcre2_jit_stack_free(regex->stack);
    free(regex->pattern.data);
    free(regex->translated.data);
    free(regex);
}

static void stop(const BwRegex *regex, const char *reason) {
    regex->context->stop = bw_either(regex->context->stop, reason);
}

static pcre2_code *compile(BwRegex *regex, uint32_t options) {
    options |= PCRE2_UTF | PCRE2_MATCH_INVALID_UTF |
               (regex->flags & BW_REGEX_CASELESS ? PCRE2_CASELESS : 0);
    if (regex->flags & BW_REGEX_QUOTED)
        options |= PCRE2_LITERAL;
    else
        options |= PCRE2_UCP | PCRE2_DOLLAR_ENDONLY | PCRE2_NEVER_BACKSLASH_C |
                   PCRE2_MATCH_UNSET_BACKREF |
                   (regex->flags & BW_REGEX_DOT_ALL ? PCRE2_DOTALL : 0) |
                   (regex->flags & BW_REGEX_MULTILINE ? PCRE2_MULTILINE : 0);
    const BwStr text =
        bw_buffer_str(regex->flags & BW_REGEX_QUOTED ? &regex->pattern : &regex->translated);
    int error = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)text.data, text.size, options, &error, &offset, NULL);
    if (code)
        return code;
    regex->error = error;
    // These patterns are valid, so they must not pass for a type error.
    if (error == PCRE2_ERROR_UNKNOWN_UNICODE_PROPERTY)
        stop(regex, "a regular expression names an unknown Unicode block or property; a block is "
                    "written as in \\p{IsGreek}");
    else if (error == PCRE2_ERROR_PATTERN_TOO_LARGE || error == PCRE2_ERROR_QUANTIFIER_TOO_BIG ||
             error == PCRE2_ERROR_PARENTHESES_NEST_TOO_DEEP || regex->quick)
        stop(regex, "a regular expression is too large");
    return NULL;
}

static int on_callout(pcre2_callout_block *block, void *data) {
    (void)block;
    BwRegex *regex = data;
    regex->callouts++;
    const bool must_stop =
        regex->callouts % CALLOUTS_PER_CHECK == 0 && !bw_context_check(regex->context);
    return must_stop ? PCRE2_ERROR_CALLOUT : 0;
}

static int match_watched(BwRegex *regex, BwStr text, size_t from) {
    if (!regex->watched_limits) {
        regex->watched_limits = bw_must(pcre2_match_context_create(NULL));
        regex->stack = pcre2_jit_stack_create(32 << 10, MOST_STACK, NULL);
        pcre2_jit_stack_assign(regex->watched_limits, NULL, regex->stack);
        pcre2_set_match_limit(regex->watched_limits, MOST_STEPS);
        pcre2_set_heap_limit(regex->watched_limits, MOST_STACK >> 10);
        pcre2_set_callout(regex->watched_limits, on_callout, regex);
    }
    if (!regex->watched) {
        regex->watched = compile(regex, PCRE2_AUTO_CALLOUT);
        if (!regex->watched)
            return PCRE2_ERROR_INTERNAL;
        pcre2_jit_compile(regex->watched, PCRE2_JIT_COMPLETE);
    }
    return pcre2_match(regex->watched, (PCRE2_SPTR)text.data, text.size, from, 0, regex->data,
                       regex->watched_limits);
}

static Found match(BwRegex *regex, BwStr text, size_t from) {
    if (regex->uses == USES_BEFORE_JIT)
        regex->is_jit = !pcre2_jit_compile(regex->quick, PCRE2_JIT_COMPLETE);
    if (regex->uses <= USES_BEFORE_JIT)
        regex->uses++;
    int status = PCRE2_ERROR_MATCHLIMIT;
    if (text.size <= QUICK_BYTES)
        status = (regex->is_jit ? pcre2_jit_match
                                : pcre2_match)(regex->quick, (PCRE2_SPTR)text.data, text.size, from,
                                               0, regex->data, regex->quick_limits);
    if (status < PCRE2_ERROR_NOMATCH)
        status = match_watched(regex, text, from);
    if (status < PCRE2_ERROR_NOMATCH)
        stop(regex, "a regular expression backtracks past its match limit");
    if (regex->context->stop || (text.size > LONG_MATCH_BYTES && !bw_context_check(regex->context)))
        return FAILED;
    return status == PCRE2_ERROR_NOMATCH ? NO_MATCH : MATCH;
}

static bool has_no_syntax(BwStr pattern) {
    for (size_t i = 0; i < pattern.size; i++) {
        if (bw_is_one_of(pattern.data[i], "\\^$.[]|()?*+{}"))
            return false;
    }
    return true;
}

static void set_pattern(BwRegex *regex, BwStr pattern, unsigned flags) {
    free_code(regex);
    regex->pattern.size = regex->translated.size = regex->uses = 0;
    regex->is_jit = false;
    regex->flags = flags;
    regex->is_plain = flags == BW_REGEX_QUOTED || (!flags && has_no_syntax(pattern));
    bw_put_str(&regex->pattern, pattern);
    bw_regex_translate(&regex->translated, pattern, flags);
    regex->quick = compile(regex, 0);
    if (regex->quick) {
        regex->data = bw_must(pcre2_match_data_create_from_pattern(regex->quick, NULL));
        regex->matches_empty = match(regex, BW_STR(""), 0) == MATCH;
    }
}

static bool read_flags(const BwValue *value, unsigned *flags) {
    static const char LETTERS[] = "ismxq";
    if (value->type != BW_VALUE_STRING)
        return value->type == BW_VALUE_ERROR;
    for (size_t i = 0; i < value->term.text.size; i++) {
        const char *letter = memchr(LETTERS, value->term.text.data[i], sizeof LETTERS - 1);
        if (!letter)
            return false;
        *flags |= 1U << (letter - LETTERS);
    }
    return true;
}

const char *bw_regex_fault(BwArena *arena, BwStr pattern, BwStr flags) {
    BwRegex regex = {.context = &(BwContext){0}};
    BwValue letters;
    bw_value_set_text(&letters, BW_STRING, flags);
    if (!read_flags(&letters, &regex.flags))
        return "its flags may only be i, s, m, x and q";
    bw_put_str(&regex.pattern, pattern);
    bw_regex_translate(&regex.translated, pattern, regex.flags);
    pcre2_code_free(compile(&regex, 0));
    free(regex.pattern.data);
    free(regex.translated.data);
    // A pattern that stops the query has a message of its own.
    if (!regex.error || regex.context->stop)
        return NULL;
    PCRE2_UCHAR message[256];
    pcre2_get_error_message(regex.error, message, sizeof message);
    return bw_arena_text(arena, (const char *)message);
}

// The call keeps its last pattern. NULL for an error.
static BwRegex *prepare(BwCall *call, const BwValue *arguments, const BwValue *flag_text) {
    unsigned flags = 0;
    if (!bw_value_is_text(arguments) || arguments[1].type != BW_VALUE_STRING ||
        !read_flags(flag_text, &flags))
        return NULL;
    const bool is_new = !call->regex;
    if (is_new) {
        call->regex = bw_alloc(1, sizeof *call->regex);
        call->regex->context = call->evaluator->context;
        call->regex->quick_limits = bw_must(pcre2_match_context_create(NULL));
        pcre2_set_match_limit(call->regex->quick_limits, QUICK_STEPS);
    }
    BwRegex *regex = call->regex;
    const BwStr pattern = arguments[1].term.text;
    if (is_new || flags != regex->flags || !bw_str_equal(pattern, bw_buffer_str(&regex->pattern)))
        set_pattern(regex, pattern, flags);
    return regex->quick ? regex : NULL;
}

void bw_fn_regex(BwCall *call, BwValue *arguments, BwValue *result) {
    BwRegex *regex = prepare(call, arguments, &arguments[2]);
    if (!regex)
        return;
    const BwStr text = arguments[0].term.text;
    if (regex->is_plain) {
        bw_value_set_boolean(result, bw_text_search(text, arguments[1].term.text));
        return;
    }
    const Found found = match(regex, text, 0);
    if (found != FAILED)
        bw_value_set_boolean(result, found == MATCH);
}

static bool has_no_escapes(BwStr replacement) {
    for (size_t i = 0; i < replacement.size; i++) {
        if (replacement.data[i] == '\\' || replacement.data[i] == '$')
            return false;
    }
    return true;
}

static bool is_replacement(BwStr text) {
    for (size_t i = 0; i < text.size; i++) {
        const char c = text.data[i];
        if (c != '\\' && c != '$')
            continue;
        i++;
        if (i == text.size || !bw_is_one_of(text.data[i], c == '$' ? "0123456789" : "\\$"))
            return false;
    }
    return true;
}

// Reads the escapes and the numbers of groups in `replacement`.
static bool append_replacement(BwCall *call, BwStr text, BwStr replacement) {
    const PCRE2_SIZE *spans = pcre2_get_ovector_pointer(call->regex->data);
    const size_t groups = pcre2_get_ovector_count(call->regex->data);
    for (const char *at = replacement.data, *end = at + replacement.size; at < end;) {
        const char c = *at++;
        if (c == '\\')
            at++;
        BwStr part = {at - 1, 1};
        if (c == '$') {
            // It takes as many digits as still name a group.
            size_t group = (size_t)(*at++ - '0');
            while (at < end && bw_is_digit(*at) && group * 10 + (size_t)(*at - '0') < groups)
                group = group * 10 + (size_t)(*at++ - '0');
            part = group < groups && spans[group * 2] != PCRE2_UNSET
                       ? bw_span(text.data + spans[group * 2], text.data + spans[group * 2 + 1])
                       : BW_STR("");
        }
        if (!bw_call_append(call, part))
            return false;
    }
    return true;
}

void bw_fn_replace(BwCall *call, BwValue *arguments, BwValue *result) {
    BwRegex *regex = prepare(call, arguments, &arguments[3]);
    const BwStr text = arguments[0].term.text;
    const BwStr replacement = arguments[2].term.text;
    if (!regex || regex->matches_empty || arguments[2].type != BW_VALUE_STRING)
        return;
    const bool is_plain = regex->flags & BW_REGEX_QUOTED || has_no_escapes(replacement);
    if (!is_plain && !is_replacement(replacement))
        return;
    const PCRE2_SIZE *span = pcre2_get_ovector_pointer(regex->data);
    size_t done = 0;
    Found found = NO_MATCH;
    while ((found = match(regex, text, done)) == MATCH) {
        // Only PCRE2's own syntax, such as \b, can match nothing here; XPath calls that an error.
        if (span[1] <= span[0] || span[0] < done ||
            !bw_call_append(call, (BwStr){text.data + done, span[0] - done}) ||
            !(is_plain ? bw_call_append(call, replacement)
                       : append_replacement(call, text, replacement)))
            return;
        done = span[1];
    }
    if (found == NO_MATCH && bw_call_append(call, bw_str_from(text, done)))
        bw_value_set_like(result, arguments, bw_buffer_str(&call->text));
}
