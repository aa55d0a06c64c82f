#include "passes/shared/pointer_arguments.h"

#include "ir/analysis/call_graph.h"
#include "ir/core/ir.h"
#include "ir/core/word_map.h"
#include "ir/edit/clone.h"
#include "ir/edit/qualifiers.h"
#include "passes/shared/accesses.h"
#include "passes/shared/thread.h"

// Calls that permute many pointers would need exponentially many copies.
enum { MAX_COPIED_INSTS = 1 << 21 };

// A copy of a callee.
typedef struct Variant {
    Function *function;
    struct Variant *next;
} Variant;

typedef struct Specializer {
    Module *module;
    InstMap wanted;   // variables
    InstMap variants; // of each OpFunction
    WordMap by_key;   // the same functions, by the key of a request
    InstMap visited;  // OpFunctions
    InstMap copies;
    uint64_t copied_insts;
    bool changed;
} Specializer;

// What one call needs. Its key lists the callee, then for each argument a literal if it stays as it
// is, and otherwise the variable, each member's index and each other index's type.
typedef struct Request {
    WordVector key;
    bool non_uniform;
    PointerPath *paths; // with no root for an argument that stays
    InstVector kept, indices;
} Request;

static void request_path(Arena *scratch, Request *request, PointerPath path) {
    PUSH(scratch, &request->key, ID(path.root));
    request->non_uniform |= path.non_uniform;
    const Inst *type = variable_store_type(path.root);
    for (uint32_t at = 0; at < path.count; at++) {
        Inst *index = path.indices[at];
        bool is_member = type->op == SpvOpTypeStruct;
        PUSH(scratch, &request->key, ID(is_member ? index : index->type));
        if (!is_member)
            PUSH(scratch, &request->indices, index);
        type = type_at_index(type, index);
    }
}

static bool is_wanted(const Specializer *specializer, const Inst *argument) {
    while (is_access_chain(argument))
        argument = chain_base(argument);
    return inst_map_get(&specializer->wanted, argument);
}

static Request request_for(const Specializer *specializer, const Inst *call) {
    Arena *scratch = specializer->module->scratch;
    Request request = {.paths = NEW_ARRAY(scratch, PointerPath, call_argument_count(call))};
    PUSH(scratch, &request.key, ID(call_callee(call)->def));
    for (uint32_t at = 0; at < call_argument_count(call); at++) {
        Inst *argument = call_argument(call, at);
        if (is_wanted(specializer, argument)) {
            request.paths[at] = pointer_path(argument);
            request_path(scratch, &request, request.paths[at]);
        } else {
            PUSH(scratch, &request.key, LITERAL(0));
            PUSH(scratch, &request.kept, argument);
        }
    }
    PUSH(scratch, &request.key, LITERAL(request.non_uniform));
    return request;
}

static void replace_parameter(Inst *parameter, PointerPath path, bool non_uniform) {
    Function *function = inst_function(parameter);
    Inst **indices = NEW_ARRAY(function->module->scratch, Inst *, path.count);
    const Inst *type = variable_store_type(path.root);
    for (uint32_t at = 0; at < path.count; at++) {
        Inst *index = path.indices[at];
        indices[at] = type->op == SpvOpTypeStruct ? index : parameter_append(function, index->type);
        type = type_at_index(type, index);
    }
    Builder builder = builder_at_start(function->first);
    Inst *pointer = build_access_chain(&builder, path.root, indices, path.count);
    if (path.count) {
        pointer->type = parameter->type; // which may have a stride
        decorate_with_bits(pointer, non_uniform ? DECORATED_NON_UNIFORM : 0);
    }
    pass_on_qualifiers(parameter, path.root);
    inst_replace(parameter, pointer);
}

static Function *create_variant(Specializer *specializer, const Inst *call,
                                const Request *request) {
    Function *callee = call_callee(call);
    specializer->copied_insts += function_count_insts(callee);
    inst_map_clear(&specializer->copies);
    Function *copy = function_clone(callee, &specializer->copies);
    uint32_t at = 0;
    FOR_EACH_PARAMETER (parameter, callee) {
        PointerPath path = request->paths[at++];
        if (path.root)
            replace_parameter(copy_of(&specializer->copies, parameter), path, request->non_uniform);
    }
    function_update_type(copy, function_return_type(copy));

    Variant variant = {copy, inst_map_get(&specializer->variants, callee->def)};
    inst_map_set(&specializer->variants, callee->def,
                 arena_copy(specializer->module->scratch, &variant, sizeof variant));
    return copy;
}

static void specialize_call(Specializer *specializer, Inst *call) {
    Function *callee = call_callee(call);
    if (!callee->first || inst_map_get(&specializer->visited, callee->def)) // imported or recursive
        return;
    Request request = request_for(specializer, call);
    if (request.kept.count == call_argument_count(call) ||
        request.kept.count + request.indices.count > MAX_PARAMETERS)
        return;
    void **known = word_map_at(specializer->module, &specializer->by_key, request.key.items,
                               request.key.count);
    if (!*known && specializer->copied_insts > MAX_COPIED_INSTS)
        return;
    if (!*known)
        *known = create_variant(specializer, call, &request);

    const Function *variant = *known;
    inst_rewrite(call, SpvOpFunctionCall, WORDS(ID(variant->def)));
    FOR_EACH (Inst, argument, &request.kept)
        inst_append(specializer->module, call, ID(argument));
    FOR_EACH (Inst, index, &request.indices)
        inst_append(specializer->module, call, ID(index));
    specializer->changed = true;
}

static void specialize_calls_in(Specializer *specializer, Function *function) {
    FOR_EACH_FUNCTION_INST (inst, function)
        if (inst->op == SpvOpFunctionCall)
            specialize_call(specializer, inst);
}

bool specialize_pointer_arguments(Module *module, const InstVector *variables) {
    InstMap empty = inst_map_create(module);
    Specializer specializer = {
        .module = module, .wanted = empty, .variants = empty, .visited = empty, .copies = empty};
    FOR_EACH (Inst, variable, variables)
        if (inst_is_global(variable))
            inst_map_set(&specializer.wanted, variable, variable);

    // Callers first, so that all copies of a function exist by the time it is reached.
    for (FunctionVector functions = functions_bottom_up(module); functions.count;) {
        Function *function = POP(&functions);
        inst_map_set(&specializer.visited, function->def, function);
        const Variant *variant = inst_map_get(&specializer.variants, function->def);
        if (variant && !function->def->uses && function_is_internal(function))
            function_remove(function);
        else
            specialize_calls_in(&specializer, function);
        for (; variant; variant = variant->next) {
            inst_map_set(&specializer.visited, variant->function->def, variant->function);
            specialize_calls_in(&specializer, variant->function);
        }
    }
    if (specializer.changed)
        FOR_EACH (Inst, variable, variables)
            remove_unused_chains(variable);
    return specializer.changed;
}
