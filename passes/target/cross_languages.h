// What the languages that SPIRV-Cross writes can express.
//
// An obstacle is what no version of a language has, and is an error. A gap is what SPIRV-Cross or
// the compiler after it fails on at MSL 2.3, HLSL 5.1, GLSL 450 or ESSL 310, and is a warning. An
// extension that SPIRV-Cross asks for by itself, and that Mesa has, is no gap.
#pragma once

#include "passes/target/obstacles.h"
#include "passes/target/target_options.h"

// Returns the obstacles in `obstacles`. If there are none, it warns of the gaps.
void find_cross_obstacles(Obstacles *obstacles, Target target);

// What would help in each language: a version, an extension or a flag. NULL where there is no gap.
typedef struct Remedies {
    const char *msl, *hlsl, *glsl, *essl;
} Remedies;

#define NONE ""
#define IN_GL(remedy) .glsl = (remedy), .essl = (remedy)
#define IN_ALL(remedy) .msl = (remedy), .hlsl = (remedy), IN_GL(remedy)
#define REMEDIES(...) ((Remedies){__VA_ARGS__})

#define ESSL_320 "ESSL 320"
#define MODEL_6(minor) "Shader Model 6." #minor
#define NEWER_CROSS "a SPIRV-Cross after 1.3.239"

// A row of a table of opcodes or enumerants.
typedef struct GapRow {
    uint32_t value;
    Remedies remedies;
} GapRow;

// NULL if no row has the value.
const Remedies *find_remedies(const GapRow *rows, size_t count, uint32_t value);
#define FIND_REMEDIES(value, rows) find_remedies(rows, COUNT_OF(rows), value)

typedef struct Gaps {
    Obstacles found;
    Target target;
} Gaps;

// Does nothing if the target's language has no gap here.
void add_gap(Gaps *gaps, const Inst *where, Remedies remedies, const char *format, ...)
    PRINTF_LIKE(4, 5);
// Judges an opcode or an enumerant by the capabilities that enable it. `entry` may be NULL.
void add_gap_of_capability(Gaps *gaps, const Inst *where, const char *kind,
                           const GrammarEntry *entry);
void warn_of_gaps(const Gaps *gaps);

void find_declaration_gaps(Gaps *gaps);
void find_resource_gaps(Gaps *gaps);
void find_operation_gaps(Gaps *gaps);
void find_hlsl_flow_gaps(Gaps *gaps);
