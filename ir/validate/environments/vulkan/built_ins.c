// The type, the storage and the stages of each built-in.
#include "ir/validate/environments/vulkan/vulkan.h"

enum { NO_ARRAY = 0, ANY_LENGTH = 255 };
enum {
    INDEX_3D = INTS | BITS_32 | OF_THREE,
    BEFORE_RASTER = VERTEX | TESSELLATION | GEOMETRY | MESHES
};

enum {
    // A variable may be an array of these, by its stage. Their types are checked where they are
    // used.
    PER_VERTEX = 1 << 0,
    PER_PRIMITIVE = 1 << 1,
    PER_PATCH = 1 << 2,
    NO_MEMBER = 1 << 3,
    A_CONSTANT = 1 << 4,
};

typedef struct BuiltIn {
    SpvBuiltIn value;
    Pattern pattern;
    Stages inputs, outputs;
    uint8_t length, flags;
} BuiltIn;

static const BuiltIn *built_in_of(uint32_t value) {
    switch (value) {
#define BUILT_IN(name, pattern, length, inputs, outputs, flags)                                    \
    case SpvBuiltIn##name: {                                                                       \
        static const BuiltIn row = {SpvBuiltIn##name, pattern, inputs, outputs, length, flags};    \
        return &row;                                                                               \
    }
#include "ir/validate/environments/vulkan/built_ins.def"
#undef BUILT_IN
    default: return NULL;
    }
}

// One built-in of a variable, a constant or a struct.
typedef struct Declared {
    const BuiltIn *row; // NULL if there are no rules
    const Instruction *owner, *type;
    bool is_member;
} Declared;

static uint32_t declared_count(const Instruction *owner) {
    return owner->op == SpvOpTypeStruct ? owner->count : 1;
}

static uint32_t declared_value(const Instruction *owner, uint32_t index) {
    const Decorations *decorations =
        owner->op == SpvOpTypeStruct ? member_decorations(owner, index) : &owner->details->own;
    return decorations->kinds & DECORATION(BuiltIn) ? decorations->built_in : SpvBuiltInMax;
}

static Declared declared(const Instruction *owner, uint32_t index) {
    bool is_member = owner->op == SpvOpTypeStruct;
    const Instruction *type = is_member                    ? arg(owner, index)
                              : owner->op == SpvOpVariable ? pointee_of(owner->type)
                                                           : owner->type;
    return (Declared){built_in_of(declared_value(owner, index)), owner, type, is_member};
}

static Breach refuse(Checker *checker, const char *rule, const Declared *built_in,
                     const char *why) {
    return breach(checker, "%s %s %s", rule,
                  enumerant_name(OPERAND_KIND_BUILT_IN, built_in->row->value), why);
}

static Breach check_type(Checker *checker, const Declared *built_in, const Instruction *type) {
    const BuiltIn *row = built_in->row;
    bool suits = row->length == NO_ARRAY ? fits(type, row->pattern)
                 : row->length == ANY_LENGTH
                     ? type->op == SpvOpTypeArray && fits(element_of(type), row->pattern)
                     : is_array_of(type, row->length, row->pattern);
    if (suits && (type->op != SpvOpTypeMatrix || (lanes_of(type) == 4 && rows_of(type) == 3)))
        return NULL;
    return refuse(checker, "built-in-type:", built_in,
                  breach(checker, "must be %s%s",
                         row->length ? "an array of the right length, each element " : "",
                         describe_pattern(checker, row->pattern)));
}

static Breach check_storage(Checker *checker, const Declared *built_in, SpvStorageClass storage) {
    const BuiltIn *row = built_in->row;
    if (row->flags & A_CONSTANT || (storage == SpvStorageClassInput && row->inputs) ||
        (storage == SpvStorageClassOutput && row->outputs))
        return NULL;
    return refuse(checker, "built-in-storage:", built_in, "does not belong in this storage class");
}

static Breach check_declaration(Checker *checker, const Declared *built_in) {
    const BuiltIn *row = built_in->row;
    const Instruction *owner = built_in->owner;
    if (!(row->inputs | row->outputs) || (row->flags & NO_MEMBER && built_in->is_member) ||
        (row->flags & A_CONSTANT && !is(owner, IS_CONSTANT)) ||
        (row->flags & PER_PATCH && !decorated(owner, DECORATION(Patch))))
        return refuse(checker, "built-in-declaration:", built_in,
                      "cannot be declared this way in Vulkan");
    Breach found = row->flags & (PER_VERTEX | PER_PRIMITIVE)
                       ? NULL
                       : check_type(checker, built_in, built_in->type);
    return found || owner->op != SpvOpVariable
               ? found
               : check_storage(checker, built_in, storage_of(owner->type));
}

static void lead_to(Checker *checker, Instruction *global, Instruction *owner,
                    SpvStorageClass storage) {
    Details *details = details_for(checker, global);
    if (details->built_ins && (details->built_ins != owner ||
                               (details->built_in_storage != storage && !is(owner, IS_CONSTANT))))
        doubt(checker, global, "it is made of several things with built-ins");
    details->built_ins = owner;
    details->built_in_storage = storage;
    watch_uses(checker, global);
}

void declare_built_ins(Checker *checker, Instruction *decorated_global) {
    lead_to(checker, decorated_global, decorated_global, storage_of(decorated_global->type));
    for (uint32_t i = 0; i < declared_count(decorated_global); i++) {
        Declared built_in = declared(decorated_global, i);
        if (built_in.row &&
            !report(checker, decorated_global, check_declaration(checker, &built_in)))
            return;
    }
}

static bool has_capability_in(const Checker *checker, SpvBuiltIn value, Stages callers) {
    if (value == SpvBuiltInPrimitiveId && callers & FRAGMENT)
        return ENABLES(checker, Geometry) || ENABLES(checker, Tessellation) ||
               ENABLES(checker, MeshShadingEXT) || ENABLES(checker, MeshShadingNV);
    if ((value == SpvBuiltInLayer || value == SpvBuiltInViewportIndex) &&
        callers & (VERTEX | TESS_EVALUATION))
        return ENABLES(checker, ShaderViewportIndexLayerEXT) ||
               (value == SpvBuiltInLayer ? ENABLES(checker, ShaderLayer)
                                         : ENABLES(checker, ShaderViewportIndex));
    return true;
}

static Breach check_in_mesh(Checker *checker, const Declared *built_in) {
    const Instruction *type = built_in->type;
    uint64_t length = 0;
    bool is_arrayed = type->op == SpvOpTypeArray;
    if (!(is_arrayed ? part_count(type, &length) : decorated(built_in->owner, DECORATION(Block))) ||
        !decorated(built_in->owner, DECORATION(PerPrimitiveEXT)))
        return refuse(checker, "built-in-primitive:", built_in,
                      "of a mesh must be PerPrimitiveEXT, and an array or in a block");
    type = is_arrayed ? element_of(type) : type;
    return breach_or_doubt(checker, built_in->owner,
                           !fits(type, built_in->row->pattern & ~(Pattern)SHAPE_WIDTH),
                           check_type(checker, built_in, type));
}

static Breach check_type_in_stages(Checker *checker, const Declared *built_in, Stages callers) {
    const BuiltIn *row = built_in->row;
    const Instruction *type = built_in->type;
    bool may_be_arrayed = !built_in->is_member;
    if (row->flags & PER_PRIMITIVE) {
        if (callers & MESH)
            return check_in_mesh(checker, built_in);
        if (row->value == SpvBuiltInCullPrimitiveEXT)
            return NULL;
        may_be_arrayed &= row->value != SpvBuiltInPrimitiveShadingRateKHR;
    } else if (row->flags & PER_VERTEX && callers) {
        may_be_arrayed &= !(callers & (VERTEX | FRAGMENT));
    } else {
        return NULL;
    }
    bool is_arrayed = may_be_arrayed && type->op == SpvOpTypeArray &&
                      (!row->length || element_of(type)->op == SpvOpTypeArray);
    return check_type(checker, built_in, is_arrayed ? element_of(type) : type);
}

static Breach check_use(Checker *checker, const Declared *built_in, SpvStorageClass storage,
                        Stages callers) {
    const BuiltIn *row = built_in->row;
    Stages allowed = row->flags & A_CONSTANT
                         ? row->inputs
                         : (storage != SpvStorageClassOutput ? row->inputs : 0) |
                               (storage != SpvStorageClassInput ? row->outputs : 0);
    if (callers & ALL_STAGES & ~allowed)
        return refuse(checker, "built-in-stage:", built_in,
                      breach(checker, "is not available this way in the %s stage",
                             stage_name(callers & ~allowed)));
    if (!has_capability_in(checker, row->value, callers))
        return refuse(checker, "capability:", built_in, "needs a capability in this stage");
    if (row->value == SpvBuiltInFragDepth && callers & LACKS_DEPTH_REPLACING)
        return refuse(checker, "built-in-depth:", built_in, "needs the mode DepthReplacing");
    return check_type_in_stages(checker, built_in, callers);
}

// Their storage alone if there are no `users`.
static Breach check_each(Checker *checker, const Instruction *owner, SpvStorageClass storage,
                         Stages users) {
    Breach found = NULL;
    for (uint32_t i = 0; i < declared_count(owner) && !found && spend(checker, 1); i++) {
        Declared built_in = declared(owner, i);
        if (built_in.row)
            found = users ? check_use(checker, &built_in, storage, users & ~(Stages)IS_USED)
                          : check_storage(checker, &built_in, storage);
    }
    return found;
}

Breach use_built_ins(Checker *checker, Instruction *user, Instruction *def) {
    Details *details = details_for(checker, def);
    Instruction *owner = details->built_ins;
    SpvStorageClass storage = storage_of(user->op == SpvOpVariable ? user->type : user);
    Breach found = storage == SpvStorageClassMax ? NULL : check_each(checker, owner, storage, 0);
    Stages users = callers_of(user) | IS_USED;
    if (!user->block && user->id)
        lead_to(checker, user, owner,
                storage == SpvStorageClassMax ? details->built_in_storage : storage);
    if (found || !user->block || details->last_users == users)
        return found;
    details->last_users = users;
    details_for(checker, owner)->all_users |= users;
    return check_each(checker, owner, details->built_in_storage, users);
}

static SpvExecutionMode topology_of(SpvBuiltIn value) {
    return value == SpvBuiltInPrimitivePointIndicesEXT      ? SpvExecutionModeOutputPoints
           : value == SpvBuiltInPrimitiveLineIndicesEXT     ? SpvExecutionModeOutputLinesEXT
           : value == SpvBuiltInPrimitiveTriangleIndicesEXT ? SpvExecutionModeOutputTrianglesEXT
                                                            : SpvExecutionModeMax;
}

static Breach check_mesh_output(Checker *checker, const Body *body, const Instruction *variable,
                                const Declared *built_in) {
    SpvExecutionMode topology = topology_of(built_in->row->value);
    bool is_topology = topology != SpvExecutionModeMax;
    if (!(built_in->owner->details->all_users & MESH) ||
        !(is_topology || built_in->row->flags & PER_PRIMITIVE))
        return NULL;
    const Instruction *array = is_topology ? built_in->type : pointee_of(variable->type);
    uint64_t length = 0;
    bool is_known = array->op == SpvOpTypeArray && part_count(array, &length);
    if (is_topology && !find_mode(body, topology))
        return refuse(checker, "built-in-topology:", built_in,
                      "is not for the primitives that the mesh has");
    if (is_known ? length == mode_value(body, SpvExecutionModeOutputPrimitivesEXT) : is_topology)
        return NULL;
    return refuse(checker, "built-in-length:", built_in,
                  "needs one element for each primitive of the mesh");
}

Breach check_listed_built_ins(Checker *checker, const Instruction *entry) {
    const Body *body = body_of(arg(entry, ENTRY_FUNCTION));
    VECTOR(uint64_t) seen = {0};
    uint32_t mark = new_mark(checker), culling_count = 0;
    for (uint32_t at = interface_start(entry); at < entry->count; at++) {
        const Instruction *variable = entry->ids[at], *type = pointee_of(variable->type);
        Instruction *owner = variable->details->built_ins;
        if (!owner || is(owner, IS_CONSTANT) ||
            !spend(checker, (uint64_t)declared_count(owner) * (seen.count + 1)))
            continue;
        bool is_direct = owner == (type->op == SpvOpTypeStruct ? type : variable),
             is_first = owner->mark != mark;
        owner->mark = mark;
        if (is_direct && decorated(variable, DECORATION(Location) | DECORATION(Component)))
            return "built-in-location: a built-in has no Location or Component";
        for (uint32_t i = 0; i < declared_count(owner); i++) {
            Declared built_in = declared(owner, i);
            uint64_t key = (uint64_t)storage_of(variable->type) << 32 | declared_value(owner, i);
            bool repeats = built_in.row && built_in.row->value == SpvBuiltInCullPrimitiveEXT &&
                           is_first && body->stages & MESHES && culling_count++;
            for (uint32_t j = 0; j < seen.count && is_direct; j++)
                repeats |= seen.items[j] == key;
            if (repeats)
                return "built-in-repeated: it lists the same built-in twice";
            if (is_direct && is_input_or_output(storage_of(variable->type)))
                PUSH(checker->scratch, &seen, key);
            Breach found =
                built_in.row && body->stages & MESH
                    ? breach_or_doubt(checker, entry, is_first,
                                      check_mesh_output(checker, body, variable, &built_in))
                    : NULL;
            if (found)
                return found;
        }
    }
    return NULL;
}
