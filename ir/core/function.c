// Functions and their lists of blocks.

#include "ir/core/module.h"
#include "ir/core/operands.h"

Function *function_adopt(Module *module, Inst *def) {
    Function *function = NEW(module->arena, Function);
    function->module = module;
    function->def = def;
    function->signature.module = module;
    function->signature.function = function;
    function->signature.dominance_last = UINT32_MAX - 1;
    def->block = &function->signature;

    function->prev = module->last_function;
    *(function->prev ? &function->prev->next : &module->first_function) = function;
    module->last_function = function;
    return function;
}

Inst *parameter_append(Function *function, Inst *type) {
    Inst *parameter = inst_create(function->module, SpvOpFunctionParameter, type, 0);
    inst_insert(&function->signature, NULL, parameter);
    return parameter;
}

Function *function_create(Module *module, Inst *function_type) {
    Inst *def = inst_create_with(module, SpvOpFunction, operand(function_type, 0),
                                 WORDS(LITERAL(SpvFunctionControlMaskNone), ID(function_type)));
    Function *function = function_adopt(module, def);
    function->end = inst_create(module, SpvOpFunctionEnd, NULL, 0);
    for (uint32_t i = 1; i < function_type->operand_count; i++)
        parameter_append(function, operand(function_type, i));
    return function;
}

void function_remove(Function *function) {
    Module *module = function->module;
    FOR_EACH_BLOCK (block, function)
        block_remove(block);
    FOR_EACH_PARAMETER (parameter, function)
        inst_remove(parameter);
    inst_discard(function->def);
    *(function->prev ? &function->prev->next : &module->first_function) = function->next;
    *(function->next ? &function->next->prev : &module->last_function) = function->prev;
}

void function_update_type(Function *function, Inst *return_type) {
    Module *module = function->module;
    InstVector types = {0};
    FOR_EACH_PARAMETER (parameter, function)
        PUSH(module->scratch, &types, parameter->type);
    function->def->type = return_type;
    inst_set_operand(function->def, FUNCTION_TYPE,
                     type_function(module, return_type, types.items, types.count));
}

uint32_t function_count_insts(const Function *function) {
    uint32_t count = 0;
    FOR_EACH_BLOCK (block, function) {
        count += block->merge ? 2 : 1;
        for (const Inst *inst = block->first; inst; inst = inst->next)
            count++;
    }
    return count;
}

static Inst *local_variable_from(Inst *inst) {
    while (inst && inst->op == SpvOpUntypedVariableKHR)
        inst = inst->next;
    return inst && inst->op == SpvOpVariable ? inst : NULL;
}

Inst *function_first_variable(const Function *function) {
    return function->first ? local_variable_from(function->first->first) : NULL;
}

Inst *function_next_variable(const Inst *variable) {
    return local_variable_from(variable->next);
}

// Like instructions, blocks lie side by side.
static Block *take_block(Module *module) {
    enum { MIN_SLAB = 4, MAX_SLAB = 256, USUAL_INSTS_PER_BLOCK = 32 };
    if (!module->spare_block_count) {
        uint32_t expected = module->inst_count / USUAL_INSTS_PER_BLOCK + MIN_SLAB;
        module->spare_block_count = expected < MAX_SLAB ? expected : MAX_SLAB;
        module->spare_blocks = NEW_ARRAY(module->arena, Block, module->spare_block_count);
    }
    module->spare_block_count--;
    return module->spare_blocks++;
}

Block *block_adopt(Function *function, Block *after, Inst *label) {
    Block *block = take_block(function->module);
    block->module = function->module;
    block->label = label;
    label->block = block;
    block_link(function, after, block);
    return block;
}

Block *block_create(Function *function, Block *after) {
    return block_adopt(function, after, inst_create(function->module, SpvOpLabel, NULL, 0));
}

void block_link(Function *function, Block *after, Block *block) {
    block->function = function;
    block->prev = after ? after : function->last;
    block->next = after ? after->next : NULL;
    *(block->prev ? &block->prev->next : &function->first) = block;
    *(block->next ? &block->next->prev : &function->last) = block;
    function_invalidate_cfg(function);
}

void block_unlink(Block *block) {
    Function *function = block->function;
    *(block->prev ? &block->prev->next : &function->first) = block->next;
    *(block->next ? &block->next->prev : &function->last) = block->prev;
    function_invalidate_cfg(function);
}

void block_remove(Block *block) {
    for (Inst *inst = block->first; inst; inst = inst->next)
        inst_discard(inst);
    if (block->merge)
        inst_discard(block->merge);
    block->first = block->last = block->merge = NULL;
    inst_discard(block->label);
    block_unlink(block);
    block->function = NULL;
}

Inst *block_body(const Block *block) {
    Inst *inst = block->first;
    while (inst && (inst->op == SpvOpPhi || is_any_variable(inst)))
        inst = inst->next;
    return inst;
}

bool block_has(const Block *block, uint32_t any_of_traits) {
    FOR_EACH_INST (inst, block)
        if (inst_has(inst, any_of_traits))
            return true;
    return false;
}
