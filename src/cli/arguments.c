#include "cli/cli.h"

// Takes `--name`, `--name=VALUE`, `--name VALUE`, `-x VALUE` and `-xVALUE`.
static BwExit parse_option(BwCli *cli, char **argv, int *index) {
    const char *word = argv[*index];
    const bool is_long = word[1] == '-';
    for (BwOptionId id = 0; id < BW_OPT_COUNT; id++) {
        // Else -output would be -o with the value "utput".
        if (bw_takes(cli->command, id) && bw_same(word + 1, BW_OPTIONS[id].name))
            return bw_cli_misuse(cli, "unknown option '%s'; did you mean '-%s'?", word, word);
    }
    const BwStr name = {word, is_long ? strcspn(word, "=") : 2};
    const char *value = word[name.size] ? word + name.size + is_long : NULL;
    BwTexts known = {0};
    for (BwOptionId id = 0; id < BW_OPT_COUNT; id++) {
        const BwOption *option = &BW_OPTIONS[id];
        const bool matches =
            is_long ? bw_str_is(bw_str_from(name, 2), option->name) : word[1] == option->letter;
        if (!bw_takes(cli->command, id)) {
            if (matches)
                return bw_cli_misuse(cli, "%s takes no --%s", cli->command->name, option->name);
            continue;
        }
        BW_APPEND(&cli->arena, known, bw_arena_format(&cli->arena, "--%s", option->name));
        if (!matches)
            continue;
        if (value && !option->argument)
            return bw_cli_misuse(cli, "--%s takes no value", option->name);
        if (!value)
            value = option->argument ? argv[++*index] : option->name;
        if (!value)
            return bw_cli_misuse(cli, "%s needs a value: %s", word,
                                 bw_command_option(cli->command, id).argument);
        BW_APPEND(&cli->arena, cli->values[id], value);
        return BW_EXIT_DONE;
    }
    return bw_cli_unknown(cli, "option", bw_arena_str(&cli->arena, name), &known);
}

BwExit bw_cli_find_command(BwCli *cli, const char *name) {
    BwTexts names = {0};
    for (const BwCommand *command = BW_COMMANDS; command->name; command++) {
        BW_APPEND(&cli->arena, names, command->name);
        if (bw_same(name, command->name))
            cli->command = command;
    }
    BW_APPEND(&cli->arena, names, "help");
    return cli->command ? BW_EXIT_DONE : bw_cli_unknown(cli, "command", name, &names);
}

BwExit bw_cli_parse(BwCli *cli, int argc, char **argv) {
    if (bw_cli_find_command(cli, argv[1]))
        return BW_EXIT_USAGE;
    bool has_options = true;
    for (int i = 2; i < argc; i++) {
        if (has_options && bw_same(argv[i], "--"))
            has_options = false;
        else if (!has_options || argv[i][0] != '-' || !argv[i][1])
            BW_APPEND(&cli->arena, cli->inputs, argv[i]);
        else if (parse_option(cli, argv, &i))
            return BW_EXIT_USAGE;
    }
    return BW_EXIT_DONE;
}
