// Makes outputs behave like a function's result, which is all that HLSL, MSL and WGSL have.
//
// Leaves outputs that are never read, and are written once at each exit: before each return of the
// entry function or, in a geometry shader, before each EmitVertex. All other code works on a
// Private shadow. Parts that an entry point never wrote stay unwritten. Outputs that invocations
// share, or that code outside the module can reach, are left alone.

#include "passes/lower/passes.h"
#include "passes/shared/accesses.h"
#include "passes/shared/retype.h"

// What an entry point writes of a variable, or of a member or element. Vectors and matrices are not
// taken apart.
typedef struct Part {
    struct Part **parts; // NULL where nothing within is written
    uint32_t whole_parts;
    bool is_whole;
    const Inst *exit; // the latest that was seen to store it
} Part;

typedef struct Entry Entry;

typedef struct Output {
    Inst *variable, *shadow;
    const Entry *entry;  // the latest that writes it
    struct Write *write; // by that one
    uint32_t unseen;     // accesses that no entry point was found to reach
    bool needs_shadow, must_stay;
} Output;

typedef struct Write {
    Output *output;
    Part root;
    uint64_t stores_at_exits;
} Write;

struct Entry {
    Function *function;
    InstVector exits;
    VECTOR(Write *) writes;
    bool is_geometry, must_stay;
};

typedef struct Hoister {
    Module *module;
    Retyper retyper;
    uint32_t mark; // on outputs, with their Output
    InstMap seen;  // accesses; and exits, with the first Entry that has them
    VECTOR(Output *) outputs;
    VECTOR(Entry *) entries;
} Hoister;

enum { MAX_TRACKED_PARTS = 1024 };

// 0 for a type that is written only as a whole.
static uint32_t part_count(const Inst *type) {
    uint32_t count = type_is_aggregate(type) ? type_element_count(type) : 0;
    return count <= MAX_TRACKED_PARTS || type->op == SpvOpTypeStruct ? count : 0;
}

static void note_write(Arena *scratch, Part *part, const Inst *type, PointerPath path) {
    uint32_t index = 0;
    if (part->is_whole || !path.count || !constant_index(path.indices[0], &index) ||
        index >= part_count(type)) {
        part->is_whole = true;
        return;
    }
    if (!part->parts)
        part->parts = NEW_ARRAY(scratch, Part *, part_count(type));
    if (!part->parts[index])
        part->parts[index] = NEW(scratch, Part);
    Part *inner = part->parts[index];
    if (inner->is_whole)
        return;
    path.indices++;
    path.count--;
    note_write(scratch, inner, type_element(type, index), path);
    part->whole_parts += inner->is_whole;
    part->is_whole = type_is_array(type) && part->whole_parts == part_count(type);
}

// The part that is written as a whole and that a path leads exactly to, or NULL.
static Part *find_part(Part *part, PointerPath path) {
    for (uint32_t at = 0, index = 0; at < path.count; at++) {
        if (part->is_whole || !constant_index(path.indices[at], &index))
            return NULL;
        part = part->parts[index];
    }
    return part;
}

static uint64_t count_whole_parts(const Part *part, const Inst *type) {
    if (!part || part->is_whole)
        return part != NULL;
    uint64_t count = 0;
    for (uint32_t index = 0; index < part_count(type); index++)
        count += count_whole_parts(part->parts[index], type_element(type, index));
    return count;
}

// The output that an operand points into, or NULL.
static Output *output_of(const Hoister *hoister, const Inst *pointer) {
    while (is_access_chain(pointer))
        pointer = chain_base(pointer);
    return inst_scratch(pointer, hoister->mark);
}

static bool is_exit(const Entry *entry, const Inst *inst) {
    if (entry->is_geometry)
        return inst->op == SpvOpEmitVertex || inst->op == SpvOpEmitStreamVertex;
    return inst->op == SpvOpReturn && inst_function(inst) == entry->function;
}

static void note_access(Hoister *hoister, Entry *entry, Output *output, const Operand *use) {
    Arena *scratch = hoister->module->scratch;
    if (!inst_map_get(&hoister->seen, use->user))
        output->unseen--;
    inst_map_set(&hoister->seen, use->user, entry);
    output->must_stay |= entry->must_stay;
    output->needs_shadow |= use->user->op != SpvOpStore;
    if (use->user->op == SpvOpLoad)
        return;
    if (output->entry != entry) {
        output->entry = entry;
        output->write = NEW(scratch, Write);
        output->write->output = output;
        PUSH(scratch, &entry->writes, output->write);
    }
    note_write(scratch, &output->write->root, variable_store_type(output->variable),
               pointer_path(use->def));
}

static void note_exit(Hoister *hoister, Entry *entry, Inst *exit) {
    PUSH(hoister->module->scratch, &entry->exits, exit);
    // A helper that emits for two entry points cannot store the outputs of just one.
    Entry *other = inst_map_get(&hoister->seen, exit);
    if (other)
        entry->must_stay = other->must_stay = true;
    inst_map_set(&hoister->seen, exit, entry);
}

static void note_writes(Hoister *hoister, Entry *entry, const Function *function) {
    FOR_EACH_FUNCTION_INST (inst, function) {
        if (is_exit(entry, inst))
            note_exit(hoister, entry, inst);
        if (is_access_chain(inst))
            continue;
        FOR_EACH_ID_OPERAND (use, inst) {
            Output *output = output_of(hoister, use->def);
            if (output)
                note_access(hoister, entry, output, use);
        }
    }
}

// Finds the outputs that a block stores other than once, part by part, on the way to an exit.
static void check_stores(const Hoister *hoister, const Entry *entry, const Block *block) {
    const Inst *exit = NULL;
    FOR_EACH_INST_REVERSE (inst, block) {
        if (is_exit(entry, inst))
            exit = inst;
        Output *output = inst->op == SpvOpStore ? output_of(hoister, access_pointer(inst)) : NULL;
        if (!output)
            continue;
        Part *part = find_part(&output->write->root, pointer_path(access_pointer(inst)));
        if (!exit || !part || part->exit == exit) {
            output->needs_shadow = true;
            continue;
        }
        part->exit = exit;
        output->write->stores_at_exits++;
    }
}

static void study_entry(Hoister *hoister, Entry *entry) {
    FunctionVector tree = function_call_tree(entry->function);
    FOR_EACH (Function, function, &tree)
        note_writes(hoister, entry, function);
    FOR_EACH (Function, function, &tree)
        FOR_EACH_BLOCK (block, function)
            check_stores(hoister, entry, block);
    FOR_EACH (Write, write, &entry->writes) {
        const Inst *type = variable_store_type(write->output->variable);
        write->output->needs_shadow |=
            write->stores_at_exits != count_whole_parts(&write->root, type) * entry->exits.count;
    }
}

static Entry *entry_for(Hoister *hoister, Function *function) {
    Entry *entry = inst_map_get(&hoister->seen, function->def);
    if (!entry) {
        entry = NEW(hoister->module->scratch, Entry);
        entry->function = function;
        inst_map_set(&hoister->seen, function->def, entry);
        PUSH(hoister->module->scratch, &hoister->entries, entry);
    }
    return entry;
}

static void study_entries(Hoister *hoister) {
    FOR_EACH_ENTRY_POINT (point, hoister->module) {
        bool is_known = inst_map_get(&hoister->seen, entry_point_function(point)->def);
        bool is_geometry = entry_point_model(point) == SpvExecutionModelGeometry;
        Entry *entry = entry_for(hoister, entry_point_function(point));
        entry->must_stay |= stage_shares_outputs(entry_point_model(point)) ||
                            (is_known && entry->is_geometry != is_geometry);
        entry->is_geometry = is_geometry;
    }
    FOR_EACH_FUNCTION (function, hoister->module)
        if (has_decoration(function->def, SpvDecorationLinkageAttributes))
            entry_for(hoister, function)->must_stay = true;

    FOR_EACH (Entry, entry, &hoister->entries)
        study_entry(hoister, entry);
    FOR_EACH (Entry, entry, &hoister->entries)
        FOR_EACH (Write, write, &entry->writes)
            write->output->must_stay |= entry->must_stay;
}

static bool create_shadow(Hoister *hoister, Output *output) {
    Module *module = hoister->module;
    Inst *variable = output->variable;
    if (output->must_stay || (!output->needs_shadow && !output->unseen))
        return false;
    Inst *type = type_bare(&hoister->retyper, variable_store_type(variable));
    const Inst *obstacle =
        retype_obstacle(&hoister->retyper, variable, SpvStorageClassPrivate, type);
    if (obstacle) {
        module_warn(module, obstacle, "output %s is not hoisted, as %s cannot work on a copy",
                    inst_describe(module, variable), opcode_name(obstacle->op));
        return false;
    }
    if (type_is_storage_only(type)) {
        module_warn(module, NULL,
                    "output %s is not hoisted, as its type is enabled for storage only",
                    inst_describe(module, variable));
        return false;
    }

    Inst *shadow = global_variable_create(module, SpvStorageClassPrivate, type);
    if (inst_name(variable))
        set_name(shadow, arena_format(module->scratch, "shadow_%s", inst_name(variable)));
    decorate_with_bits(shadow, variable->decorated & DECORATED_RELAXED);
    if (variable_initializer(variable))
        variable_set_initializer(
            shadow, constant_convert(&hoister->retyper, type, variable_initializer(variable)));
    inst_replace_uses(variable, shadow);
    pointer_retype_uses(&hoister->retyper, shadow);
    output->shadow = shadow;
    return true;
}

static void store_parts(Hoister *hoister, Builder *builder, const Output *output, const Part *part,
                        const Inst *type, InstVector *path) {
    if (part->is_whole) {
        Inst *source = build_access_chain(builder, output->shadow, path->items, path->count);
        Inst *value = build_load(builder, source);
        Inst *target = build_access_chain(builder, output->variable, path->items, path->count);
        build_store(builder, target,
                    build_convert(&hoister->retyper, builder, pointer_pointee(target), value));
        return;
    }
    for (uint32_t index = 0; index < part_count(type); index++) {
        if (!part->parts[index])
            continue;
        PUSH(hoister->module->scratch, path, constant_i32(hoister->module, (int32_t)index));
        store_parts(hoister, builder, output, part->parts[index], type_element(type, index), path);
        path->count--;
    }
}

static void store_at_exits(Hoister *hoister, const Entry *entry) {
    InstVector path = {0};
    FOR_EACH (Inst, exit, &entry->exits) {
        Builder builder = builder_before(exit);
        FOR_EACH (Write, write, &entry->writes)
            if (write->output->shadow)
                store_parts(hoister, &builder, write->output, &write->root,
                            variable_store_type(write->output->variable), &path);
    }
}

bool hoist_output_variables(Module *module) {
    bool changed = hoist_entry_point_io(module);
    InstVector variables = global_variables_in(module, SpvStorageClassOutput);
    if (!variables.count)
        return changed;
    changed |= expose_accesses(module, &variables);

    Hoister hoister = {.module = module,
                       .retyper = retyper_create(module),
                       .mark = module_new_mark(module),
                       .seen = inst_map_create(module)};
    FOR_EACH (Inst, variable, &variables) {
        Output *output = NEW(module->scratch, Output);
        output->variable = variable;
        output->unseen = variable_accesses(variable).count;
        output->must_stay = has_decoration(variable, SpvDecorationLinkageAttributes);
        inst_mark(variable, hoister.mark, output);
        PUSH(module->scratch, &hoister.outputs, output);
    }
    study_entries(&hoister);
    FOR_EACH (Output, output, &hoister.outputs)
        changed |= create_shadow(&hoister, output);
    FOR_EACH (Entry, entry, &hoister.entries)
        store_at_exits(&hoister, entry);
    return changed;
}
