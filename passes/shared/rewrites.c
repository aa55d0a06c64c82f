#include "passes/shared/rewrites.h"

#include "ir/core/report.h"

void record_last_rewrite(Module *module, const char *what, const Inst *where) {
    Arena *arena = module->arena;
    const char *text = arena_format(arena, "%s", what);
    if (where) {
        text = arena_format(arena, "%s, at %s", text, opcode_name(where->op));
        if (where->id)
            text = arena_format(arena, "%s %s", text, inst_describe(module, where));
        if (where->block && where->block->label && where->op != SpvOpLabel)
            text = arena_format(arena, "%s in block %%%u", text, where->block->label->id);
    }
    module->context->effort.last_rewrite = text;
}
