// What HLSL front ends emit that Vulkan does not allow.
#pragma once

#include "ir/core/operands.h"

// Whether it leads into a Function or Private variable.
bool pointer_is_local(const Inst *pointer);

// A phi or a select of resources, or of aggregates that hold some.
bool is_illegal_choice(const Inst *inst);

// Whether a pointer argument has the class and the pointee of its parameter.
bool argument_fits(const Inst *call, uint32_t index);

bool is_interpolation(const Inst *inst);

static inline bool is_interlock(const Inst *inst) {
    return inst->op == SpvOpBeginInvocationInterlockEXT ||
           inst->op == SpvOpEndInvocationInterlockEXT;
}

// A choice with those that feed it, and the other values that do, undefs aside. A choice that has
// the mark `seen` already counts as such a value; the others get the mark.
typedef struct ChoiceWeb {
    InstVector choices, inputs;
} ChoiceWeb;

ChoiceWeb choice_web(Inst *choice, uint32_t seen);

// Takes the DontInline mark off each function that cannot be made legal where it is.
bool allow_needed_inlining(Module *module);

bool module_is_legal(Module *module);
// One error for each thing that is not.
void report_illegal_code(Module *module);
