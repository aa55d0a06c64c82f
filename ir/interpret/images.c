// Images and derivatives. Texels that are read, fetched or written are memory in the world, without
// bounds or formats. A filtered sample is a fixed function of the image, the sampler and the
// operands, put in a form that is the same however they were spelled: projections are divided out,
// a layer is rounded, and an implicit level becomes the gradients that it stands for.
#include "ir/interpret/machine.h"

#include "ir/core/image_operands.h"
#include "ir/eval/elementary.h"
#include "ir/eval/lanes.h"

#include <math.h>

enum { CUBE_FACES = 6 };

typedef enum ImageFlags {
    SAMPLES = 1 << 0,
    IMPLICIT_LEVEL = 1 << 1,
    COMPARES = 1 << 2,
    PROJECTS = 1 << 3,
    GATHERS = 1 << 4,
    SPARSE = 1 << 5,
    READS_TEXEL = 1 << 6,
    WRITES_TEXEL = 1 << 7,
} ImageFlags;

// The operands of an image instruction. Those that it lacks have no cells.
typedef struct ImageAccess {
    unsigned flags;
    Cell handle;
    const Inst *type;
    Value coordinate, extra; // the reference, the component to gather or the texel to write
    Value bias, level, gradients[2], offset, sample, min_level;
} ImageAccess;

static unsigned image_flags(SpvOp op) {
    switch (op) {
    case SpvOpImageSampleImplicitLod: return SAMPLES | IMPLICIT_LEVEL;
    case SpvOpImageSampleExplicitLod: return SAMPLES;
    case SpvOpImageSampleDrefImplicitLod: return SAMPLES | COMPARES | IMPLICIT_LEVEL;
    case SpvOpImageSampleDrefExplicitLod: return SAMPLES | COMPARES;
    case SpvOpImageSampleProjImplicitLod: return SAMPLES | PROJECTS | IMPLICIT_LEVEL;
    case SpvOpImageSampleProjExplicitLod: return SAMPLES | PROJECTS;
    case SpvOpImageSampleProjDrefImplicitLod: return SAMPLES | PROJECTS | COMPARES | IMPLICIT_LEVEL;
    case SpvOpImageSampleProjDrefExplicitLod: return SAMPLES | PROJECTS | COMPARES;
    case SpvOpImageGather: return SAMPLES | GATHERS;
    case SpvOpImageDrefGather: return SAMPLES | GATHERS | COMPARES;
    case SpvOpImageFetch:
    case SpvOpImageRead: return READS_TEXEL;
    case SpvOpImageWrite: return WRITES_TEXEL;
    case SpvOpImageSparseSampleImplicitLod: return SPARSE | SAMPLES | IMPLICIT_LEVEL;
    case SpvOpImageSparseSampleExplicitLod: return SPARSE | SAMPLES;
    case SpvOpImageSparseSampleDrefImplicitLod: return SPARSE | SAMPLES | COMPARES | IMPLICIT_LEVEL;
    case SpvOpImageSparseSampleDrefExplicitLod: return SPARSE | SAMPLES | COMPARES;
    case SpvOpImageSparseGather: return SPARSE | SAMPLES | GATHERS;
    case SpvOpImageSparseDrefGather: return SPARSE | SAMPLES | GATHERS | COMPARES;
    case SpvOpImageSparseFetch:
    case SpvOpImageSparseRead: return SPARSE | READS_TEXEL;
    default: return 0;
    }
}

static const Inst *image_type(Machine *machine, const Inst *inst, const Inst *type) {
    if (type->op == SpvOpTypeSampledImage)
        type = operand(type, 0);
    if (type->op != SpvOpTypeImage)
        machine_refuse(machine, inst);
    return type;
}

static Value optional_value(Machine *machine, const Inst *inst) {
    return inst ? value_of(machine, inst) : (Value){0};
}

// A port may make a 2D array of a storage cube, and a 2D image of an input attachment.
static uint64_t image_kind(const Inst *type) {
    SpvDim dim = (SpvDim)literal(type, IMAGE_DIM);
    bool is_arrayed = literal(type, IMAGE_ARRAYED);
    if (dim == SpvDimCube && literal(type, IMAGE_SAMPLED) == 2)
        return (uint64_t)SpvDim2D << 2 | 2;
    return (uint64_t)(dim == SpvDimSubpassData ? SpvDim2D : dim) << 2 | (uint64_t)is_arrayed << 1 |
           literal(type, IMAGE_MULTISAMPLED);
}

// One binding may be declared as several kinds, but the changed module may not add another.
static void check_kind(Machine *machine, Cell handle, const Inst *type) {
    World *world = machine->launch.world;
    uint64_t is_used = hash_with(SpvOpTypeImage, handle.bits),
             kind = hash_with(is_used, image_kind(type));
    if (handle.undefined)
        return;
    if (machine->side == SIDE_ORIGINAL) {
        world_note_fact(world, is_used);
        world_note_fact(world, kind);
    }
    machine->conduct.confuses_images |=
        world_has_fact(world, is_used) && !world_has_fact(world, kind);
}

static ImageAccess image_access(Machine *machine, const Inst *inst, unsigned flags) {
    Value image = operand_value(machine, inst, IMAGE_OP_IMAGE);
    ImageAccess access = {.flags = flags, .type = image_type(machine, inst, image.shape->type)};
    access.handle = image.cells[0];
    access.coordinate = operand_value(machine, inst, IMAGE_OP_COORDINATE);
    if (flags & (COMPARES | GATHERS | WRITES_TEXEL))
        access.extra = operand_value(machine, inst, IMAGE_OP_THIRD);
    ImageOperands operands = image_operands(inst);
    access.handle.is_volatile |= (operands.flags & SpvImageOperandsVolatileTexelMask) != 0;
    check_kind(machine, access.handle, access.type);
    access.bias = optional_value(machine, operands.bias);
    access.level = optional_value(machine, operands.lod);
    access.gradients[0] = optional_value(machine, operands.grad_x);
    access.gradients[1] = optional_value(machine, operands.grad_y);
    access.sample = optional_value(machine, operands.sample);
    if (!is_assumed(machine, ASSUME_NO_MIN_LOD))
        access.min_level = optional_value(machine, operands.min_lod);
    const Inst *offsets[] = {operands.const_offset, operands.offset, operands.const_offsets,
                             operands.offsets};
    for (uint32_t i = 0; i < COUNT_OF(offsets); i++)
        if (offsets[i])
            access.offset = value_of(machine, offsets[i]);
    return access;
}

// A lane that is not there counts as 0.
static Cell lane_or_zero(Value value, uint32_t lane, bool *undefined) {
    Cell cell = value.cells && lane < value.shape->cell_count ? value_lane(value, lane) : (Cell){0};
    *undefined |= cell.undefined;
    return cell;
}

static uint64_t int_lane(Value value, uint32_t lane, bool *undefined) {
    uint64_t bits = lane_or_zero(value, lane, undefined).bits;
    return bits ? (uint64_t)int_from_bits(bits, value.shape->leaf.width) : 0;
}

static double number_lane(Value value, uint32_t lane, bool *undefined) {
    uint64_t bits = lane_or_zero(value, lane, undefined).bits;
    if (!bits)
        return 0;
    Leaf leaf = value.shape->leaf;
    return leaf.kind == LEAF_FLOAT ? float_from_bits(bits, leaf.width)
                                   : (double)int_from_bits(bits, leaf.width);
}

static uint64_t fragment_pixel(const Machine *machine, uint32_t axis) {
    uint64_t bits = built_in_value(machine, SpvBuiltInFragCoord, axis, (Leaf){LEAF_FLOAT, 32}).bits;
    return (uint64_t)float_from_bits(bits, 32);
}

static uint64_t texel_offset(const Machine *machine, const ImageAccess *access, bool *undefined) {
    static const uint8_t fields[] = {TEXEL_X, TEXEL_Y, TEXEL_Z, TEXEL_LEVEL, ELEMENT_SHIFT};
    uint64_t parts[4] = {0};
    for (uint32_t axis = 0; axis < image_coordinate_count(access->type) && axis < 3; axis++) {
        parts[axis] = int_lane(access->coordinate, axis, undefined);
        parts[axis] += int_lane(access->offset, axis, undefined);
        if (literal(access->type, IMAGE_DIM) == SpvDimSubpassData && axis < 2)
            parts[axis] += fragment_pixel(machine, axis);
    }
    parts[3] = int_lane(access->level.cells ? access->level : access->sample, 0, undefined);
    uint64_t offset = 0;
    for (uint32_t i = 0; i < 4; i++)
        offset |= (parts[i] & width_mask(fields[i + 1] - fields[i])) << fields[i];
    return offset;
}

static void access_texel(Machine *machine, const ImageAccess *access, Value texel) {
    bool undefined = access->handle.undefined;
    bool writes = access->flags & WRITES_TEXEL;
    Address address = handle_address(access->handle);
    address.offset += texel_offset(machine, access, &undefined);
    if (undefined && writes)
        machine_stop(machine, OUTCOME_UNDEFINED, "it writes a texel at an undefined place");
    if (writes)
        note_store(machine, texel);
    Leaf leaf = texel.shape->leaf;
    uint32_t narrow = writes ? resource_narrow_channels(machine, address) : 0, i = 0;
    for (; i < texel.shape->cell_count && (!narrow || i < narrow);
         i++, address.offset += 1 << TEXEL_CHANNEL) {
        access_world(machine, address, leaf, &texel.cells[i], writes, access->handle.is_volatile);
        texel.cells[i].undefined |= undefined;
    }
    // The channels that a format lacks read as those of opaque black.
    for (; narrow && i < 4; i++, address.offset += 1 << TEXEL_CHANNEL) {
        Cell cell = {.bits = leaf.kind == LEAF_FLOAT ? float_to_bits(i == 3, leaf.width) : i == 3};
        access_world(machine, address, leaf, &cell, true, access->handle.is_volatile);
    }
}

// A derivative needs the whole quad, and what its helpers compute. Many real shaders take one
// without, and get away with it, so it is spoiled only where the original had what the changed
// module lacks.
static bool is_spoiled(Machine *machine, uint64_t derivative, bool undefined) {
    enum { ANY_COMPANY, IS_TAKEN, WHOLE_QUAD };
    Neighbours *neighbours = &machine->neighbours;
    if (!machine->launch.in_quads)
        return false;
    uint64_t *given = &neighbours->values[neighbours->next++ % COUNT_OF(neighbours->values)];
    if (machine->invocation->is_helper) {
        neighbours->are_excused |= undefined && machine->side == SIDE_ORIGINAL;
        *given = machine->tolerance > 0 ? 0 : hash_with(*given, derivative);
        return false;
    }
    World *world = machine->launch.world;
    uint64_t key = hash_with(derivative, machine->invocation->index);
    uint64_t company = neighbours->are_absent ? ANY_COMPANY : WHOLE_QUAD + *given;
    if (machine->side == SIDE_ORIGINAL) {
        world_note_fact(world, hash_with(key, IS_TAKEN));
        world_note_fact(world, hash_with(key, neighbours->are_excused ? ANY_COMPANY : company));
        return false;
    }
    bool spoiled = !neighbours->are_excused && world_has_fact(world, hash_with(key, IS_TAKEN)) &&
                   !world_has_fact(world, hash_with(key, ANY_COMPANY)) &&
                   !world_has_fact(world, hash_with(key, company));
    machine->conduct.spoiled_derivative |= spoiled;
    return spoiled;
}

static double derivative(Machine *machine, uint32_t kind, double value, bool undefined,
                         uint32_t width) {
    Digest digest = digest_start(machine, (uint64_t)kind << 32 | SpvOpDPdx);
    digest_float(&digest, value);
    if (is_spoiled(machine, digest.hash, undefined))
        digest.hash++;
    double unit = float_from_bits(digest_result(&digest, 0, (Leaf){LEAF_FLOAT, 64}).bits, 64);
    return rounded((unit - 0.4) / 4, width);
}

static void digest_gradients(Machine *machine, const ImageAccess *access, Digest *digest,
                             uint32_t lane, double coordinate) {
    double scale = rounded(own_exp2(number_lane(access->bias, 0, &digest->undefined)), 32);
    for (uint32_t axis = 0; axis < 2; axis++)
        digest_float(
            digest,
            access->flags & IMPLICIT_LEVEL
                ? rounded(derivative(machine, axis, coordinate, digest->undefined, 32) * scale, 32)
                : number_lane(access->gradients[axis], lane, &digest->undefined));
}

static Digest digest_sample(Machine *machine, const ImageAccess *access) {
    Digest digest = digest_start(machine, access->flags & (COMPARES | GATHERS));
    bool *undefined = &digest.undefined;
    *undefined = access->handle.undefined;
    digest.is_colour = !(access->flags & COMPARES);
    digest.hash = hash_with(hash_with(digest.hash, access->handle.bits), access->handle.object);
    uint32_t count = image_coordinate_count(access->type);
    double divisor =
        access->flags & PROJECTS ? number_lane(access->coordinate, count, undefined) : 1;
    for (uint32_t lane = 0; lane < count; lane++) {
        double coordinate = rounded(number_lane(access->coordinate, lane, undefined) / divisor, 32);
        bool is_layer = lane >= image_axis_count(access->type);
        digest_float(&digest, is_layer ? nearbyint(coordinate) + 0.0 : coordinate);
        if (!is_layer)
            digest_gradients(machine, access, &digest, lane, coordinate);
    }
    if (access->extra.cells)
        digest_float(&digest, rounded(number_lane(access->extra, 0, undefined) / divisor, 32));
    digest_float(&digest, number_lane(access->level, 0, undefined));
    digest_float(&digest, number_lane(access->min_level, 0, undefined));
    if (access->flags & GATHERS)
        digest_float(&digest, number_lane(access->bias, 0, undefined));
    for (uint32_t lane = 0; lane < image_axis_count(access->type); lane++)
        digest.hash = hash_with(digest.hash, int_lane(access->offset, lane, undefined));
    return digest;
}

static void sample(Machine *machine, ImageAccess access, Value texel) {
    machine_spend(machine, 64);
    Value offsets = access.offset;
    if (!offsets.cells || !type_is_array(offsets.shape->type)) {
        Digest digest = digest_sample(machine, &access);
        digest_fill(&digest, texel, 0);
        return;
    }
    // Each of a gather's four offsets names the texel that a plain gather returns last.
    for (uint32_t i = 0; i < texel.shape->cell_count && i < offsets.shape->length; i++) {
        access.offset = value_part(offsets, i);
        Digest digest = digest_sample(machine, &access);
        texel.cells[i] = digest_result(&digest, texel.shape->cell_count - 1, texel.shape->leaf);
    }
}

static void access_image(Machine *machine, const Inst *inst, unsigned flags) {
    ImageAccess access = image_access(machine, inst, flags);
    Value texel = flags & WRITES_TEXEL ? access.extra : value_of(machine, inst);
    if (flags & SPARSE) {
        if (!texel.shape->members || texel.shape->length != 2)
            machine_refuse(machine, inst);
        Digest residency = digest_start(machine, access.handle.bits);
        digest_fill(&residency, value_part(texel, 0), 0);
        texel = value_part(texel, 1);
    }
    if (flags & SAMPLES) {
        sample(machine, access, texel);
    } else {
        access_texel(machine, &access, texel);
    }
}

static void texel_pointer(Machine *machine, const Inst *inst) {
    const Shape *image = pointee_shape(machine, id_operand(machine, inst, 0));
    Cell pointer = pointer_operand(machine, inst, 0);
    if (!image || machine->objects.items[pointer.object].residence != IN_DESCRIPTORS)
        machine_refuse(machine, inst);
    ImageAccess access = {.type = image_type(machine, inst, image->type),
                          .coordinate = operand_value(machine, inst, 1),
                          .sample = operand_value(machine, inst, 2)};
    bool undefined = pointer.undefined;
    pointer.bits = (pointer.bits << ELEMENT_SHIFT) + texel_offset(machine, &access, &undefined);
    pointer.undefined = undefined;
    value_fill(machine, value_of(machine, inst), pointer);
}

static void query(Machine *machine, const Inst *inst) {
    Value image = operand_value(machine, inst, 0);
    const Inst *type = image_type(machine, inst, image.shape->type);
    uint32_t axes = literal(type, IMAGE_DIM) == SpvDimCube ? 2 : image_axis_count(type);
    bool is_size = inst->op == SpvOpImageQuerySize || inst->op == SpvOpImageQuerySizeLod;
    Cell level = inst->op == SpvOpImageQuerySizeLod ? operand_scalar(machine, inst, 1) : (Cell){0};
    uint64_t largest =
        inputs_hash(&machine->launch.world->inputs, SpvOpImageQuerySize) % 4 ? 60 : 16380;
    Value result = value_of(machine, inst);
    for (uint32_t i = 0; i < result.shape->cell_count; i++) {
        uint64_t place = hash_with(image.cells->bits, is_size ? i : inst->op);
        uint64_t hash = inputs_hash(&machine->launch.world->inputs, place);
        uint64_t value = (uint64_t)1 << hash % 3;
        if (is_size && i < axes)
            value = (4 + hash % largest) >> (level.bits & 15);
        else if (is_size && resource_is_view_of_cube(machine, handle_address(*image.cells)))
            value *= CUBE_FACES;
        result.cells[i] = (Cell){.bits = value ? value : 1,
                                 .undefined = image.cells->undefined || level.undefined};
    }
}

static void combine_with_sampler(Machine *machine, const Inst *inst) {
    Cell image = operand_scalar(machine, inst, 0);
    Cell sampler = operand_scalar(machine, inst, 1);
    image.object = sampler.object;
    image.undefined |= sampler.undefined;
    value_fill(machine, value_of(machine, inst), image);
}

bool execute_image(Machine *machine, const Inst *inst) {
    switch (inst->op) {
    case SpvOpSampledImage: combine_with_sampler(machine, inst); return true;
    case SpvOpImage:
        value_copy(machine, value_of(machine, inst), operand_value(machine, inst, 0));
        return true;
    case SpvOpImageSparseTexelsResident:
        if (!is_assumed(machine, ASSUME_RESIDENT_TEXELS))
            return false;
        value_fill(machine, value_of(machine, inst), (Cell){.bits = true});
        return true;
    case SpvOpImageTexelPointer: texel_pointer(machine, inst); return true;
    case SpvOpImageQuerySize:
    case SpvOpImageQuerySizeLod:
    case SpvOpImageQueryLevels:
    case SpvOpImageQuerySamples: query(machine, inst); return true;
    default:
        if (!image_flags((SpvOp)inst->op))
            return false;
        access_image(machine, inst, image_flags((SpvOp)inst->op));
        return true;
    }
}

// The opcodes run x, y and width, in the plain form, then the fine and then the coarse.
bool execute_derivative(Machine *machine, const Inst *inst) {
    if (inst->op < SpvOpDPdx || inst->op > SpvOpFwidthCoarse)
        return false;
    uint32_t kind = inst->op - SpvOpDPdx;
    Value result = value_of(machine, inst);
    Value source = operand_value(machine, inst, 0);
    uint32_t width = result.shape->leaf.width;
    for (uint32_t i = 0; i < result.shape->cell_count; i++) {
        bool undefined = false;
        double x = number_lane(source, i, &undefined);
        double slope = kind % 3 < 2 ? derivative(machine, kind, x, undefined, width)
                                    : fabs(derivative(machine, kind - 2, x, undefined, width)) +
                                          fabs(derivative(machine, kind - 1, x, undefined, width));
        result.cells[i] = (Cell){.bits = float_to_bits(slope, width), .undefined = undefined};
    }
    return true;
}
