// All that the library asks of SPIRV-Tools. It is a shared object apart, because loading that and
// the C++ runtime takes longer than optimizing a shader does.
#pragma once

#include "ir/binary/writer.h"
#include "ir/validate/rules.h"

// What a call gives back, which lasts until it is released.
typedef struct ToolsAnswer {
    Binary binary;
    const char *text;
    const char *fault;   // NULL unless the call failed
    size_t ordinal;      // of the instruction at fault, counted from 1, or 0
    size_t line, column; // of a fault in assembly, counted from 1, or 0
    struct {
        void *binary, *text, *diagnostic;
    } owned;
} ToolsAnswer;

typedef struct PendingVerdict PendingVerdict;

typedef struct Tools {
    const char *(*version)(void);
    bool (*accepts)(const ValidatorRules *rules, Binary binary);
    // The same on a thread of its own. NULL if there is none to be had.
    PendingVerdict *(*start_judging)(const ValidatorRules *rules, Binary binary);
    bool (*finish_judging)(PendingVerdict *pending);
    // For a module that it does not accept.
    ToolsAnswer (*explain)(const ValidatorRules *rules, Binary binary);
    ToolsAnswer (*assemble)(const char *environment, const char *text);
    ToolsAnswer (*disassemble)(Binary binary);
    void (*release)(ToolsAnswer *answer);
} Tools;

// NULL if SPIRV-Tools is not to be had, and then `*problem` says why, to follow "which". Each
// program links one of three definitions: plugin.c is the thing itself, loader.c loads that, and
// stub.c does without.
typedef const Tools *OpenTools(const char **problem);
OpenTools hone_open_spirv_tools;
