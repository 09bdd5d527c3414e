#include "cli/manuals.h"

#include "sparql/built_in.h"

// Text that roff prints as it stands, so that it can be copied into a shell.
static void put_text(BwBuffer *out, const char *text) {
    for (; *text; text++) {
        if (*text == '.' && bw_buffer_last(out) == '\n')
            bw_put(out, "\\&");
        const char *escape = *text == '-'    ? "\\-"
                             : *text == '\'' ? "\\(aq"
                             : *text == '\\' ? "\\e"
                             : *text == '`'  ? "\\(ga"
                                             : NULL;
        bw_put_str(out, escape ? bw_str(escape) : (BwStr){text, 1});
    }
}

static void put_in_font(BwBuffer *out, char font, const char *text) {
    bw_put_format(out, "\\f%c", font);
    put_text(out, text);
    bw_put(out, "\\fR");
}

static void put_sentence(BwBuffer *out, const char *text) {
    put_text(out, text);
    bw_put(out, bw_ends(text, ".") ? "\n" : ".\n");
}

static void put_option(BwArena *arena, BwBuffer *out, BwOption option) {
    bw_put(out, ".TP\n");
    if (option.letter)
        bw_put_format(out, "\\fB\\-%c\\fR, ", option.letter);
    put_in_font(out, 'B', bw_arena_format(arena, "--%s", option.name));
    if (option.argument)
        put_in_font(out, 'I', bw_arena_format(arena, " %s", option.argument));
    bw_put_char(out, '\n');
    put_sentence(out, bw_arena_format(arena, "%s%s", option.help,
                                      option.repeats ? "; may be repeated" : ""));
}

static bool has_usual_meaning(const BwCommand *command, BwOptionId id) {
    return bw_takes(command, id) && bw_command_option(command, id).help == BW_OPTIONS[id].help;
}

static bool is_common(BwOptionId id) {
    size_t commands = 0;
    for (const BwCommand *command = BW_COMMANDS; command->name; command++)
        commands += has_usual_meaning(command, id);
    return commands > 2;
}

static void put_command(BwArena *arena, BwBuffer *out, const BwCommand *command) {
    bw_put_format(out, ".SS %s\n\\fBbibweave %s\\fR", command->name, command->name);
    put_text(out, bw_arena_format(arena, "%s%s\n", *command->usage ? " " : "", command->usage));
    bw_put_format(out, ".PP\n%c", bw_upper(*command->summary));
    put_sentence(out, command->summary + 1);
    BwBuffer common = {0};
    for (BwOptionId id = 0; id < BW_OPT_COUNT; id++) {
        if (has_usual_meaning(command, id) && is_common(id))
            bw_put_format(&common, "%s --%s",
                          common.size ? "," : "Common options:", BW_OPTIONS[id].name);
        else if (bw_takes(command, id))
            put_option(arena, out, bw_command_option(command, id));
    }
    bw_put(out, ".PP\n");
    put_sentence(out, bw_buffer_finish(&common, arena));
    bw_put(out, ".PP\nExample:\n.IP\n.EX\n");
    put_text(out, bw_arena_format(arena, "bibweave %s%s%s\n", command->name,
                                  *command->example ? " " : "", command->example));
    bw_put(out, ".EE\n");
}

static void put_formats(BwBuffer *out) {
    bw_put(out, ".SH FORMATS\n");
    for (const BwFormat *const *row = BW_FORMATS; *row; row++) {
        bw_put(out, ".TP 16\n");
        put_in_font(out, 'B', (*row)->name);
        bw_put_format(out, "\n%s",
                      !bw_format_writes(*row) ? "read"
                      : bw_format_reads(*row) ? "read and written"
                                              : "written");
        BwStr rest = bw_str((*row)->extensions);
        const char *before = ";";
        for (BwStr extension; bw_str_split(&rest, " ", &extension); before = "")
            bw_put_format(out, "%s .%.*s", before, BW_SHOW(extension));
        bw_put_char(out, '\n');
    }
}

static void put_queries(BwArena *arena, BwBuffer *out) {
    bw_put(out, ".SH BUILT\\-IN QUERIES\n");
    const BwBuiltIns all = bw_built_ins(arena);
    BW_EACH (query, all) {
        bw_put(out, ".TP\n");
        put_in_font(out, 'B', query->name);
        const BwNeeds needs = bw_query_needs(arena, query->text);
        BW_EACH (need, needs)
            put_text(out, bw_arena_format(arena, need->is_optional ? " [-p %s=%s]" : " -p %s=%s",
                                          need->variable, need->placeholder));
        bw_put_char(out, '\n');
        put_sentence(out, query->summary);
    }
}

void bw_put_man_page(BwCli *cli, BwBuffer *out) {
    bw_put(out, ".TH BIBWEAVE 1 \"\" \"bibweave " BW_PROGRAM_VERSION "\" \"User Commands\"\n"
                ".nr HY 0\n.nh\n.ad l\n"
                ".SH NAME\nbibweave \\- " BW_PURPOSE "\n"
                ".SH SYNOPSIS\n"
                "\\fBbibweave\\fR \\fICOMMAND\\fR [\\fIARGUMENT\\fR]...\n.br\n"
                "\\fBbibweave help\\fR [\\fICOMMAND\\fR]\n.br\n"
                "\\fBbibweave \\-\\-version\\fR\n.br\n"
                "\\fBbibweave \\-\\-generate\\fR man|bash|zsh\n"
                ".SH DESCRIPTION\n"
                "bibweave reads bibliographic records, merges those that describe one work,\n"
                "and converts, queries, stores or publishes the result.\n"
                "A \\fIrecord\\fR is one entry of an input, and a \\fIwork\\fR is a publication.\n"
                "A \\fIstore\\fR is a folder that keeps records and their merged RDF graph.\n.PP\n"
                "An \\fIINPUT\\fR is a file, a folder, or \\- for standard input.\n"
                "Its format is told from its content, and gzip and zstd are unpacked.\n"
                ".PP\n\\fB\\-\\-generate\\fR prints this page, or a shell's completion script.\n"
                ".SH COMMANDS\n");
    for (const BwCommand *command = BW_COMMANDS; command->name; command++)
        put_command(&cli->arena, out, command);
    bw_put(out, ".SH COMMON OPTIONS\n");
    for (BwOptionId id = 0; id < BW_OPT_COUNT; id++) {
        if (is_common(id))
            put_option(&cli->arena, out, BW_OPTIONS[id]);
    }
    put_formats(out);
    put_queries(&cli->arena, out);
    bw_put(out, ".SH ENVIRONMENT\n" BW_CREDENTIALS "\n" BW_TOKENS "\n"
                "Scratch files outside a store go to TMPDIR.\n"
                "Requests to other hosts follow https_proxy, http_proxy and no_proxy.\n"
                ".SH EXIT STATUS\n" BW_EXIT_STATUSES ".\n"
                ".SH SEE ALSO\n"
                "The manual, in \\fIshare/doc/bibweave\\fR under the installation's prefix.\n");
}
