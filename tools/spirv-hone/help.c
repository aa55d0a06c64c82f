// --help. tools/packaging/generate_from_help.py makes the manual page and completions from it.
#include "tools/spirv-hone/command.h"

enum { HELP_COLUMN = 30, LINE_WIDTH = 100 };

static const char usage[] =
    "spirv-hone optimizes SPIR-V modules, and lowers them for other compilers.\n"
    "\n"
    "Usage:\n"
    "  spirv-hone [flags] [INPUT] -o OUTPUT\n"
    "  spirv-hone [flags] PATH... --out-dir DIR\n"
    "  spirv-hone [flags] --check PATH...\n"
    "  spirv-hone [flags] --pipeline STAGE... (--out-dir DIR | --check)\n"
    "  spirv-hone [flags] --compare ORIGINAL CHANGED\n"
    "\n"
    "An input is a binary module, hexadecimal words or assembly. '-' is a standard stream. Passes\n"
    "run in the order given. Exit status: 0 success, 1 a module failed or differs, 2 wrong usage,\n"
    "3 --compare is inconclusive, 4 --check --validator=native is undecided.\n";

static void print_wrapped(const char *text, int column) {
    if (column + 2 > HELP_COLUMN)
        column = LINE_WIDTH;
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column +=
            printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, text);
        text += length + strspn(text + length, " ");
    }
    putchar('\n');
}

static void print_flag(const char *name, const char *argument, bool needs_argument,
                       const char *help) {
    int column = printf("  %s", name);
    if (argument && needs_argument)
        column += printf("%c%s", strlen(name) == 2 ? ' ' : '=', argument);
    else if (argument)
        column += printf("[=%s]", argument);
    print_wrapped(help, column);
}

static bool is_command_flag(const char *name) {
    for (const CommandFlag *flag = command_flags; flag->name; flag++)
        if (!strcmp(flag->name, name))
            return true;
    return false;
}

void print_help(void) {
    printf("%s\nFiles and modes:\n", usage);
    for (const CommandFlag *flag = command_flags; flag->name; flag++)
        print_flag(flag->name, flag->argument, true, flag->help);
    const char *group = "";
    for (size_t i = 0; hone_flag_name(i); i++) {
        if (strcmp(group, hone_flag_group(i)) != 0) {
            group = hone_flag_group(i);
            printf("\n%s:\n", group);
        }
        if (!is_command_flag(hone_flag_name(i)))
            print_flag(hone_flag_name(i), hone_flag_argument(i), hone_flag_needs_argument(i),
                       hone_flag_help(i));
    }
}
