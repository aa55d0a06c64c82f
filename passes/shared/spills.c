#include "passes/shared/spills.h"

#include "ir/core/ir.h"

Spiller spiller_create(Module *module) {
    return (Spiller){retyper_create(module), inst_map_create(module), NULL};
}

Inst *spill_variable_create(Spiller *spiller, Function *function, Inst *type) {
    return array_local_create(&spiller->retyper, function, type);
}

void build_spill_store(Spiller *spiller, Builder *builder, Inst *variable, Inst *value) {
    Inst *stored = build_convert(&spiller->retyper, builder, variable_store_type(variable), value);
    build_store(builder, variable, stored);
}

Inst *build_spill_load(Spiller *spiller, Builder *builder, Inst *variable, Inst *type) {
    return build_convert(&spiller->retyper, builder, type, build_load(builder, variable));
}

// Finding the start passes every variable, so it is done once.
static Builder builder_at_source(Spiller *spiller, Function *function, Inst *value) {
    if (value->block->label)
        return builder_after(value);
    if (!spiller->start || inst_function(spiller->start) != function)
        spiller->start = block_body(function->first);
    return builder_before(spiller->start);
}

Inst *build_reload(Spiller *spiller, Builder *builder, Inst *value) {
    Function *function = builder->block->function;
    Inst *variable = inst_map_get(&spiller->variables, value);
    if (!variable || inst_function(variable) != function) {
        variable = spill_variable_create(spiller, function, value->type);
        inst_map_set(&spiller->variables, value, variable);
        Builder source = builder_at_source(spiller, function, value);
        build_spill_store(spiller, &source, variable, value);
    }
    Inst *reloaded = build_spill_load(spiller, builder, variable, value->type);
    pass_on_non_uniform(value, reloaded);
    return reloaded;
}
