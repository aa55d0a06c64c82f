#include "passes/pipeline/table.h"

#define ROW(name, function, use, argument_text, check, text, alias)                                \
    {.flag = (name),                                                                               \
     .pass = _Generic(&(function), PassFunction *                                                  \
                      : (function), default                                                        \
                      : NULL),                                                                     \
     .pipeline = _Generic(&(function), PipelineFunction *                                          \
                          : (function), default                                                    \
                          : NULL),                                                                 \
     .check_argument = (check),                                                                    \
     .argument_help = (argument_text),                                                             \
     .help = (text),                                                                               \
     .argument_use = (use),                                                                        \
     .is_alias = (alias)},

#define PASS(flag, function, help) ROW(flag, function, ARGUMENT_NONE, NULL, NULL, help, false)
#define PASS_WITH(...) ROW(__VA_ARGS__, false)
#define PIPELINE(...) ROW(__VA_ARGS__, false)
#define ALIAS(flag, function, help) ROW(flag, function, ARGUMENT_NONE, NULL, NULL, help, true)
#define ALIAS_WITH(...) ROW(__VA_ARGS__, true)
#define GROUP(heading) {.group = (heading)},

const PassRow pass_table[] = {
#include "passes/pipeline/passes.def"
};

const size_t pass_table_size = COUNT_OF(pass_table);

const PassRow *pass_table_find(PassFunction *pass, PassGroup *group) {
    for (const PassRow *row = pass_table; row != pass_table + COUNT_OF(pass_table); row++) {
        if (!row->flag)
            *group = row->group;
        else if (row->pass == pass && !row->is_alias)
            return row;
    }
    return NULL;
}
