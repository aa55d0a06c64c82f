// What the verifier's files share. A check returns NULL, or what is wrong with its instruction.
#pragma once

#include "ir/analysis/logical_types.h"
#include "ir/core/operands.h"

typedef const char *Problem;

typedef struct Verifier {
    Module *module;
    uint32_t defined_value; // the mark of each value that has been checked
    uint32_t defined_other; // and that of each other instruction
    bool is_shader;         // so its control flow is structured
    LogicalTypes logical_types;
    const Location *last_place; // the last location that was checked
} Verifier;

// Opcodes from here on come from extensions, whose rules are known only in part.
enum { FIRST_EXTENSION_OPCODE = 4096 };

static inline bool is_from_extension(const Inst *inst) {
    return inst->op >= FIRST_EXTENSION_OPCODE;
}

static inline bool is_non_semantic(const Inst *inst) {
    return inst->ext_set == EXT_SET_NON_SEMANTIC || inst_has(inst, TRAIT_DEBUG);
}

static inline bool is_value(const Inst *inst) {
    return has_value(inst) && !is_non_semantic(inst);
}

static inline void note_defined(const Verifier *verifier, Inst *inst) {
    inst_mark_only(inst, is_value(inst) ? verifier->defined_value : verifier->defined_other);
}

static inline bool is_defined(const Verifier *verifier, const Inst *inst) {
    return inst_is_marked(inst, verifier->defined_value) ||
           inst_is_marked(inst, verifier->defined_other);
}

// problems.c
_Noreturn void verify_fail(const Verifier *verifier, const Inst *inst, Problem problem);
// "its operand %5 " and then the complaint.
Problem operand_problem(const Verifier *verifier, const Inst *def, const char *complaint) COLD;

static inline void verify_that(const Verifier *verifier, const Inst *inst, Problem problem) {
    if (problem)
        verify_fail(verifier, inst, problem);
}

// verify_globals.c
void verify_globals(Verifier *verifier, const Block *section);

// verify_interface.c
void verify_entry_points(Verifier *verifier);
void verify_annotations(const Verifier *verifier);
void verify_no_recursion(const Verifier *verifier);

// verify_signatures.c and verify_operations.c. Operands are known to be values where they must be.
Problem verify_signature(const Verifier *verifier, const Inst *inst);
Problem verify_operation(Verifier *verifier, const Inst *inst);
Problem check_constituents(const Verifier *verifier, const Inst *inst);

// verify_flow.c. Both need a current Cfg.
Problem verify_phi(const Verifier *verifier, const Inst *phi);
void verify_control_flow(const Verifier *verifier, const Function *function);

// verify_debug.c
Problem check_debug_instruction(const Verifier *verifier, const Inst *inst);
void verify_attached_debug_info(Verifier *verifier, const Inst *anchor);
