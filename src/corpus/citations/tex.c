// The citations in TeX, and in the .aux files that LaTeX writes.
#include "corpus/citations/documents.h"

// Their names have "cite" in them, but they take no key.
static const char NOT_CITING[] =
    "bibcite citestyle setcitestyle citetext citeindextrue citeindexfalse citereset newcites "
    "citesetup "
    "citeform citeleft citeright citemid citepunct citedash citenumfont citenamefont citeindextype "
    "citetrackertrue citetrackerfalse bibpunct mancite citecolor";
static const char VERBATIM[] =
    "verbatim verbatim* Verbatim lstlisting minted comment filecontents filecontents*";

typedef struct {
    BwCitingText *text;
    const char *at;
    bool has_comments;
} Scanner;

static void skip_blanks(Scanner *scanner) {
    for (;;) {
        scanner->at += strspn(scanner->at, " \t\r\n");
        if (*scanner->at != '%' || !scanner->has_comments)
            return;
        scanner->at += strcspn(scanner->at, "\n");
    }
}

// Takes an argument in these brackets, if one follows. No data otherwise.
static BwStr take_argument(Scanner *scanner, const char *brackets) {
    const char *before = scanner->at;
    skip_blanks(scanner);
    const bool is_opened = *scanner->at == brackets[0];
    const char *start = scanner->at + 1;
    const char *at = start;
    for (size_t depth = 0; is_opened && *at && at - start < BW_MAX_ARGUMENT_MB << 20; at++) {
        if (*at == brackets[1] && !depth) {
            scanner->at = at + 1;
            return bw_span(start, at);
        }
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '%' && scanner->has_comments)
            at += strcspn(at, "\n") - 1;
        else if (*at == '{')
            depth++;
        else if (*at == '}' && depth)
            depth--;
    }
    scanner->text->open_arguments += is_opened;
    scanner->text->has_long_argument |= is_opened && *at;
    scanner->at = before;
    return (BwStr){0};
}

// What has a parameter or a command in it is part of a definition.
static void add_keys(Scanner *scanner, BwStr list) {
    for (const char *at = list.data, *end = at + list.size; at < end; at++) {
        const char *start = at;
        while (at < end && !bw_is_one_of(*at, scanner->has_comments ? ",%" : ","))
            at++;
        BwStr key = bw_str_trim(bw_span(start, at));
        // REVTeX and natbib let a key have a star and notes before it.
        key = bw_str_from(key, key.size > 1 && *key.data == '*');
        if (!memchr(key.data, '#', key.size) && !memchr(key.data, '\\', key.size))
            bw_add_citation(scanner->text, key);
        while (at < end && *at != ',' && *at != '\n')
            at++;
    }
}

static void skip_notes(Scanner *scanner) {
    while (take_argument(scanner, "[]").data || take_argument(scanner, "()").data ||
           take_argument(scanner, "<>").data)
        continue;
}

static bool is_citing(const char *name) {
    if (bw_is_listed(name, NOT_CITING) || strchr(name, '@') || bw_starts(name, "Declare") ||
        bw_starts(name, "At") || bw_starts(name, "if") || bw_starts(name, "multicite"))
        return false;
    return bw_str_find_nocase(bw_str(name), "cite") || bw_ends(name, "cquote") ||
           bw_is_listed(name, "citation bibentry");
}

static void read_citation(Scanner *scanner, const char *name) {
    const bool has_volume = bw_str_find_nocase(bw_str(name), "volcite");
    const bool is_repeated = bw_ends(name, "cites");
    scanner->at += *scanner->at == '*';
    for (bool is_first = true; is_first || is_repeated; is_first = false) {
        skip_notes(scanner);
        if (has_volume && take_argument(scanner, "{}").data)
            skip_notes(scanner);
        const BwStr keys = take_argument(scanner, "{}");
        if (!keys.data)
            return;
        add_keys(scanner, keys);
    }
}

// Newer versions of biblatex put the number of a section before the key.
static void read_biblatex_aux(Scanner *scanner) {
    const BwStr first = take_argument(scanner, "{}");
    const BwStr second = take_argument(scanner, "{}");
    if (first.data)
        add_keys(scanner, second.data ? second : first);
}

static void skip_to(Scanner *scanner, const char *end) {
    const BwStr whole = scanner->text->text;
    const char *found = bw_str_find(bw_span(scanner->at, whole.data + whole.size), end);
    scanner->at = found ? found + strlen(end) : scanner->at + strlen(scanner->at);
}

static void read_inclusion(Scanner *scanner, bool has_folder) {
    BwArena *arena = &scanner->text->citations->arena;
    const BwStr folder = has_folder ? take_argument(scanner, "{}") : BW_STR("");
    BwStr name = take_argument(scanner, "{}");
    if (!name.data && *scanner->at == ' ')
        name = (BwStr){scanner->at + 1, strcspn(scanner->at + 1, " \t\r\n%}")};
    if (folder.data && name.size && !memchr(name.data, '#', name.size))
        BW_APPEND(arena, scanner->text->included,
                  bw_arena_format(arena, "%s%s%s", bw_arena_str(arena, folder),
                                  folder.size ? "/" : "", bw_arena_str(arena, bw_str_trim(name))));
}

static void read_command(Scanner *scanner, const char *name) {
    BwArena *arena = &scanner->text->citations->arena;
    if (bw_same(name, "abx@aux@cite")) {
        read_biblatex_aux(scanner);
    } else if (is_citing(name)) {
        read_citation(scanner, name);
    } else if (bw_is_listed(name, "input @input include subfile import subimport")) {
        read_inclusion(scanner, bw_ends(name, "import"));
    } else if (bw_same(name, "iffalse")) {
        const char *start = scanner->at;
        skip_to(scanner, "\\fi");
        scanner->at = bw_either(bw_str_find(bw_span(start, scanner->at), "\\else"), scanner->at);
    } else if (bw_is_listed(name, "verb lstinline") && *scanner->at) {
        scanner->at += *scanner->at == '*' && scanner->at[1];
        const char ends[] = {(char)(*scanner->at == '{' ? '}' : *scanner->at), '\n', '\0'};
        scanner->at += 1 + strcspn(scanner->at + 1, ends);
    } else if (bw_is_listed(name, "url href")) {
        scanner->at += *scanner->at == '{' ? strcspn(scanner->at, "}\n") : 0;
    } else if (bw_is_listed(name, "begin end")) {
        const BwStr argument = take_argument(scanner, "{}");
        const char *environment = argument.data ? bw_arena_str(arena, argument) : "";
        if (*name == 'e' && bw_same(environment, "document"))
            scanner->at += strlen(scanner->at);
        else if (*name == 'b' && bw_is_listed(environment, VERBATIM))
            skip_to(scanner, bw_arena_format(arena, "\\end{%s}", environment));
    }
}

void bw_scan_tex(BwCitingText *text, bool has_comments) {
    enum { LONGEST_NAME = 40 };
    Scanner scanner = {text, text->text.data, has_comments};
    while (text->open_arguments <= BW_MAX_OPEN_ARGUMENTS &&
           *(scanner.at += strcspn(scanner.at, has_comments ? "\\%" : "\\"))) {
        if (*scanner.at == '%') {
            skip_blanks(&scanner);
            continue;
        }
        char name[LONGEST_NAME + 1] = {0};
        size_t size = 0;
        for (scanner.at++; bw_is_alpha(*scanner.at) || *scanner.at == '@'; scanner.at++) {
            if (size < LONGEST_NAME)
                name[size++] = *scanner.at;
        }
        if (size)
            read_command(&scanner, name);
        else if (*scanner.at)
            scanner.at++;
    }
}
