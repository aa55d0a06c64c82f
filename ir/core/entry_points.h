// Entry points, their execution modes and their interface lists. The lists are weak operands:
// a variable that is removed or replaced needs no care there.
#pragma once

#include "ir/core/module.h"

enum { ENTRY_POINT_MODEL, ENTRY_POINT_FUNCTION, ENTRY_POINT_NAME };
enum { MODE_FUNCTION, MODE_KIND, MODE_FIRST_PARAMETER };

static inline SpvExecutionModel entry_point_model(const Inst *entry) {
    return (SpvExecutionModel)literal(entry, ENTRY_POINT_MODEL);
}

static inline Function *entry_point_function(const Inst *entry) {
    return inst_function(operand(entry, ENTRY_POINT_FUNCTION));
}

// The first operand of the interface list.
static inline uint32_t interface_start(const Inst *entry) {
    return inst_string_end(entry, ENTRY_POINT_NAME);
}

// In the scratch arena.
const char *entry_point_name(const Inst *entry);
InstVector entry_point_interface(const Inst *entry);

void entry_point_set_interface(Inst *entry, Inst *const *variables, uint32_t count);
// Does nothing if the variable is listed.
void entry_point_add_interface(Inst *entry, Inst *variable);

// The OpExecutionMode or OpExecutionModeId of that kind, or NULL.
Inst *entry_point_mode(const Inst *entry, SpvExecutionMode mode);
Inst *entry_point_add_mode(Inst *entry, SpvExecutionMode mode, const Word *words, uint32_t count);

bool function_is_entry_point(const Function *function);
bool module_has_stage(const Module *module, SpvExecutionModel model);

// Whether the module's version has variables of this class in interface lists.
bool interface_lists_class(const Module *module, SpvStorageClass storage_class);
