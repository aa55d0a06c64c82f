// Negates the y of Position wherever a vertex shader ends. Clip space has y down in Vulkan, and up
// in WebGPU, Direct3D, Metal and OpenGL.

#include "passes/alter/passes.h"
#include "passes/shared/built_ins.h"

enum { LANE_Y = 1 };

typedef struct Position {
    Inst *variable; // NULL if the stage has none
    uint32_t member;
} Position;

static bool is_position(const Port *port) {
    return port->built_in == SpvBuiltInPosition && port->type->op == SpvOpTypeVector &&
           type_is_float(port->type) && type_lane_count(port->type) > LANE_Y;
}

static Position position_of(Layouts *layouts, const Inst *entry) {
    InstVector interface = entry_point_interface(entry);
    FOR_EACH (Inst, variable, &interface) {
        if (!is_variable_in(variable, SpvStorageClassOutput) || !variable_store_type(variable))
            continue;
        Port whole = variable_port(variable), part;
        if (is_position(&whole))
            return (Position){variable, NO_MEMBER};
        for (uint32_t at = 0; whole.type->op == SpvOpTypeStruct && at < whole.type->operand_count;
             at++) {
            part = port_part(layouts, &whole, at ? &part : NULL, at);
            if (is_position(&part))
                return (Position){variable, at};
        }
    }
    return (Position){0};
}

static void build_flip(Builder *builder, Position position) {
    Inst *indices[2];
    uint32_t count = 0;
    if (position.member != NO_MEMBER)
        indices[count++] = constant_u32(builder->module, position.member);
    indices[count++] = constant_u32(builder->module, LANE_Y);
    Inst *pointer = build_access_chain(builder, position.variable, indices, count);
    Inst *y = build_load(builder, pointer);
    build_store(builder, pointer, BUILD(builder, SpvOpFNegate, y->type, y));
}

static bool flip_at_returns(Layouts *layouts, const Inst *entry) {
    Position position = position_of(layouts, entry);
    if (!position.variable)
        return false;
    FOR_EACH_BLOCK (block, entry_point_function(entry)) {
        if (block->last->op == SpvOpReturn) {
            Builder builder = builder_at_end(block);
            build_flip(&builder, position);
        }
    }
    return true;
}

bool flip_y(Module *module) {
    Layouts layouts = layouts_create(module);
    EntryGroups groups = entry_points_by_function(module);
    bool changed = false;
    FOR_EACH (InstVector, entries, &groups) {
        const Inst *entry = entries->items[0];
        SpvExecutionModel model = entry_point_model(entry);
        if (model == SpvExecutionModelVertex)
            changed |= flip_at_returns(&layouts, entry);
        else if (model != SpvExecutionModelFragment && model != SpvExecutionModelGLCompute)
            module_warn(module, NULL, "--flip-y is for vertex shaders, and leaves '%s' as it is",
                        entry_point_name(entry));
    }
    return changed;
}
