#include "passes/shared/spills.h"

#include "ir/analysis/effects.h"
#include "ir/core/ir.h"

Spiller spiller_create(Module *module) {
    return (Spiller){retyper_create(module), inst_map_create(module), NULL};
}

bool can_spill(const Inst *value) {
    return type_is_plain_value(value->type) && !value_is_store_only(value);
}

// A variable may lack the layout that its value's type has.
static void build_spill_store(Spiller *spiller, Builder *builder, Inst *variable, Inst *value) {
    Inst *stored = build_convert(&spiller->retyper, builder, variable_store_type(variable), value);
    build_store(builder, variable, stored);
}

static Inst *build_spill_load(Spiller *spiller, Builder *builder, Inst *variable, Inst *type) {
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
        variable = array_local_create(&spiller->retyper, function, value->type);
        inst_map_set(&spiller->variables, value, variable);
        Builder source = builder_at_source(spiller, function, value);
        build_spill_store(spiller, &source, variable, value);
    }
    Inst *reloaded = build_spill_load(spiller, builder, variable, value->type);
    pass_on_non_uniform(value, reloaded);
    return reloaded;
}

typedef struct Spill {
    Inst *phi, *variable, *loaded;
} Spill;

static void store_inputs(Spiller *spiller, Spill spill) {
    for (uint32_t at = 0; at < phi_count(spill.phi); at++) {
        Builder builder = builder_at_end(phi_block(spill.phi, at));
        if (phi_value(spill.phi, at) != spill.phi && !is_undef(phi_value(spill.phi, at)))
            build_spill_store(spiller, &builder, spill.variable, phi_value(spill.phi, at));
    }
}

// All are loaded before any is stored again, so phis that feed one another need no ordering.
bool spill_block_phis(Spiller *spiller, Block *block) {
    VECTOR(Spill) spills = {0};
    Builder builder = builder_at_start(block);
    FOR_EACH_PHI (phi, block) {
        if (!can_spill(phi))
            continue;
        Inst *variable = array_local_create(&spiller->retyper, block->function, phi->type);
        Inst *loaded = build_spill_load(spiller, &builder, variable, phi->type);
        pass_on_non_uniform(phi, loaded);
        PUSH(block->module->scratch, &spills, (Spill){phi, variable, loaded});
    }
    for (uint32_t at = 0; at < spills.count; at++) {
        store_inputs(spiller, spills.items[at]);
        inst_replace(spills.items[at].phi, spills.items[at].loaded);
    }
    return spills.count != 0;
}
