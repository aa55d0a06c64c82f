#include "ir/core/inst.h"

#include "ir/core/annotations.h"
#include "ir/core/operands.h"

// Far more than can be written.
enum { MAX_OPERANDS = 1 << 23 };

// Instructions lie side by side, apart from their operands and each on a cache line's edge, so that
// a walk through a block reads one line for each at a steady stride.
Inst *inst_array_allocate(Arena *arena, size_t count) {
    char *bytes =
        arena_alloc_uninitialized(arena, array_bytes(count, sizeof(Inst)) + CACHE_LINE_BYTES);
    return (Inst *)(bytes + (0 - (uintptr_t)bytes) % CACHE_LINE_BYTES);
}

static void add_slab(Module *module) {
    enum { MIN_SLAB = 8, MAX_SLAB = 1024 };
    uint32_t count = module->inst_count / 16 + MIN_SLAB;
    count = count < MAX_SLAB ? count : MAX_SLAB;
    module->slab = inst_array_allocate(module->arena, count);
    module->slab_end = module->slab + count;
}

Inst *inst_create(Module *module, SpvOp op, Inst *type, uint32_t operand_count) {
    if (module->slab == module->slab_end)
        add_slab(module);
    Inst *inst = module->slab++;
    Operand *operands = UNINITIALIZED_ARRAY(module->arena, Operand, operand_count);
    uint32_t traits = grammar_opcode(op)->traits;
    inst_init(inst, op, traits, operands, operand_count);
    inst->type = type;
    inst->id = traits & TRAIT_HAS_RESULT ? module->next_id++ : 0;
    inst->index = module->inst_count++;
    inst_zero_operands(inst, 0);
    return inst;
}

Inst *inst_create_with(Module *module, SpvOp op, Inst *type, const Word *words, uint32_t count) {
    Inst *inst = inst_create(module, op, type, count);
    for (uint32_t i = 0; i < count; i++) {
        if (words[i].def)
            operand_link(&inst->operands[i], words[i].def);
        else
            inst->operands[i].literal = words[i].literal;
    }
    inst_refresh_traits(inst);
    return inst;
}

static inline void operand_unlink(Operand *use) {
    Operand *next = use->next_use;
    *use->link = next;
    (next ? next : use)->link = use->link;
    use->link = NULL;
}

static void operand_clear(Operand *use) {
    if (use->def && use->link)
        operand_unlink(use);
    use->def = NULL;
    use->link = NULL;
}

static void note_edge_change(const Inst *user, const Inst *def) {
    if (def && def->op == SpvOpLabel && user->op != SpvOpPhi && user->block)
        function_invalidate_cfg(user->block->function);
}

void use_set(Operand *use, Inst *def) {
    note_edge_change(use->user, def);
    operand_clear(use);
    operand_link(use, def);
}

void inst_set_operand(Inst *inst, uint32_t index, Inst *def) {
    use_set(&inst->operands[index], def);
}

void inst_set_weak_operand(Inst *inst, uint32_t index, Inst *def) {
    operand_clear(&inst->operands[index]);
    inst->operands[index].def = def;
}

void inst_set_literal(Inst *inst, uint32_t index, uint32_t value) {
    note_edge_change(inst, operand(inst, index));
    operand_clear(&inst->operands[index]);
    inst->operands[index].literal = value;
}

void inst_set_word(Inst *inst, uint32_t index, Word word) {
    if (word.def)
        inst_set_operand(inst, index, word.def);
    else
        inst_set_literal(inst, index, word.literal);
}

void inst_set_weak_word(Inst *inst, uint32_t index, Word word) {
    if (word.def)
        inst_set_weak_operand(inst, index, word.def);
    else
        inst_set_literal(inst, index, word.literal);
}

// Keeps the operand's place in its use list.
static void operand_relocate(Operand *from, Operand *to) {
    *to = *from;
    if (to->def && to->link) {
        *to->link = to;
        if (to->next_use)
            to->next_use->link = &to->next_use;
    }
}

void inst_resize(Module *module, Inst *inst, uint32_t operand_count) {
    for (uint32_t i = operand_count; i < inst->operand_count; i++)
        inst_set_literal(inst, i, 0);
    if (operand_count > inst->operand_capacity) {
        if (operand_count > MAX_OPERANDS)
            context_fail(module->context, "an %s has too many operands", opcode_name(inst->op));
        inst->operand_capacity = operand_count + inst->operand_capacity / 2;
        Operand *grown = UNINITIALIZED_ARRAY(module->arena, Operand, inst->operand_capacity);
        for (uint32_t i = 0; i < inst->operand_count; i++)
            operand_relocate(&inst->operands[i], &grown[i]);
        inst->operands = grown;
    }
    uint32_t first_new = inst->operand_count;
    inst->operand_count = operand_count;
    inst_zero_operands(inst, first_new);
}

void inst_append(Module *module, Inst *inst, Word word) {
    inst_resize(module, inst, inst->operand_count + 1);
    inst_set_word(inst, inst->operand_count - 1, word);
}

void inst_append_string(Module *module, Inst *inst, const char *text) {
    size_t length = strlen(text);
    uint32_t first = inst->operand_count;
    inst_resize(module, inst, first + (uint32_t)(length / 4) + 1);
    for (size_t i = 0; i < length; i++)
        inst->operands[first + i / 4].literal |= (uint32_t)(uint8_t)text[i] << (i % 4 * 8);
}

void inst_erase_operands(Inst *inst, uint32_t first, uint32_t count) {
    if (!count)
        return;
    for (uint32_t i = first; i < first + count; i++)
        inst_set_literal(inst, i, 0);
    for (uint32_t i = first + count; i < inst->operand_count; i++)
        operand_relocate(&inst->operands[i], &inst->operands[i - count]);
    inst->operand_count -= count;
}

static char string_byte(const Inst *inst, uint32_t first, size_t index) {
    return (char)(literal(inst, first + (uint32_t)(index / 4)) >> (index % 4 * 8));
}

uint32_t inst_string_end(const Inst *inst, uint32_t first) {
    while (!word_ends_string(literal(inst, first)))
        first++;
    return first + 1;
}

const char *inst_string(Arena *arena, const Inst *inst, uint32_t first, uint32_t *end) {
    uint32_t past = inst_string_end(inst, first);
    size_t size = (size_t)(past - first) * 4;
    char *text = arena_alloc_uninitialized(arena, size);
    for (size_t i = 0; i < size; i++)
        text[i] = string_byte(inst, first, i);
    if (end)
        *end = past;
    return text;
}

bool inst_string_equals(const Inst *inst, uint32_t first, const char *text) {
    for (size_t i = 0; string_byte(inst, first, i) == text[i]; i++)
        if (!text[i])
            return true;
    return false;
}

static uint32_t image_operand_traits(const Inst *inst) {
    uint32_t at = image_mask_index(inst->op);
    uint32_t mask = at < inst->operand_count ? literal(inst, at) : 0;
    uint32_t traits = mask & SpvImageOperandsBiasMask ? TRAIT_CONVERGENT | TRAIT_DERIVATIVE : 0;
    if (mask & (SpvImageOperandsVolatileTexelMask | SpvImageOperandsMakeTexelVisibleMask))
        traits |= TRAIT_READS | TRAIT_OBSERVABLE;
    return mask & SpvImageOperandsNonPrivateTexelMask ? traits | TRAIT_READS : traits;
}

void inst_refresh_traits(Inst *inst) {
    if (inst->op == SpvOpExtInst || inst->op == SpvOpExtInstWithForwardRefsKHR) {
        if (inst->operand_count > EXT_NUMBER && operand(inst, EXT_SET)) {
            inst->ext_set = operand(inst, EXT_SET)->ext_set;
            inst->traits = ext_inst_traits(inst->ext_set, literal(inst, EXT_NUMBER));
        }
    } else if (image_mask_index(inst->op)) {
        inst->traits = grammar_opcode(inst->op)->traits | image_operand_traits(inst);
    }
}

void inst_set_op(Inst *inst, SpvOp op) {
    inst->op = (uint16_t)op;
    inst->ext_set = EXT_SET_NONE;
    inst->traits = grammar_opcode(op)->traits;
    inst_refresh_traits(inst);
}

void inst_rewrite(Inst *inst, SpvOp op, const Word *words, uint32_t count) {
    if (inst_has(inst, TRAIT_TERMINATOR))
        function_invalidate_cfg(inst_function(inst));
    inst_resize(inst_module(inst), inst, count);
    for (uint32_t i = 0; i < count; i++)
        inst_set_word(inst, i, words[i]);
    inst_set_op(inst, op);
}

void notes_move(Inst *from, Inst *to) {
    Inst *ring = from->notes;
    from->notes = NULL;
    if (!ring)
        return;
    if (!to->notes) {
        to->notes = ring;
        return;
    }
    Inst *first = ring->next;
    ring->next = to->notes->next;
    to->notes->next = first;
}

void inst_insert(Block *block, Inst *before, Inst *inst) {
    inst->block = block;
    inst->next = before;
    inst->prev = before ? before->prev : block->last;
    *(inst->prev ? &inst->prev->next : &block->first) = inst;
    *(before ? &before->prev : &block->last) = inst;
    if (inst_has(inst, TRAIT_TERMINATOR)) {
        function_invalidate_cfg(block->function);
        notes_move(block->label, inst);
    }
}

// The instruction keeps its `next`, by which a loop that is on its way there goes on. While a
// block has no terminator, its label holds the notes that stood before that.
static void inst_unlink(Inst *inst) {
    Block *block = inst->block;
    if (inst->notes)
        notes_move(inst, inst->next ? inst->next : block->label);
    if (inst_has(inst, TRAIT_TERMINATOR))
        function_invalidate_cfg(block->function);
    *(inst->prev ? &inst->prev->next : &block->first) = inst->next;
    *(inst->next ? &inst->next->prev : &block->last) = inst->prev;
}

void inst_move(Block *block, Inst *before, Inst *inst) {
    if (before == inst)
        return;
    inst_unlink(inst);
    inst_insert(block, before, inst);
}

void inst_discard(Inst *inst) {
    FOR_EACH_ID_OPERAND (use, inst)
        if (use->link)
            operand_unlink(use);
    FOR_EACH_ANNOTATION (annotation, inst)
        annotation->target = NULL;
    inst->annotations = NULL;
    inst->member_index = NULL;
    inst->block = NULL;
    inst->replacement = NULL;
}

void inst_remove(Inst *inst) {
    inst_unlink(inst);
    inst_discard(inst);
}

void inst_replace_uses(Inst *inst, Inst *replacement) {
    if (inst == replacement)
        return;
    FOR_EACH_USE (use, inst) {
        note_edge_change(use->user, replacement);
        operand_link(use, replacement);
    }
    inst->uses = NULL;
}

void inst_replace(Inst *inst, Inst *replacement) {
    inst_remove(inst);
    inst_replace_uses(inst, replacement);
    inst->replacement = replacement;
}

Inst *inst_resolve(Inst *inst) {
    Inst *end = inst;
    while (end && inst_is_removed(end))
        end = end->replacement;
    // Shortens the path for the next weak operand that starts on it.
    while (inst != end) {
        Inst *next = inst->replacement;
        inst->replacement = end;
        inst = next;
    }
    return end;
}

bool inst_resolve_operands(Inst *inst) {
    FOR_EACH_ID_OPERAND (use, inst) {
        Inst *def = inst_resolve(use->def);
        if (!def)
            return false;
        use->def = def;
    }
    return true;
}

bool inst_equal(const Inst *a, const Inst *b) {
    if (a->op != b->op || a->type != b->type || a->operand_count != b->operand_count)
        return false;
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (operand(a, i) != operand(b, i) || (!operand(a, i) && literal(a, i) != literal(b, i)))
            return false;
    return true;
}

uint32_t inst_hash(const Inst *inst) {
    uint32_t hash = hash_operation(inst->op, inst->type);
    for (uint32_t i = 0; i < inst->operand_count; i++)
        hash = hash_word(hash, operand_word(inst, i));
    return hash;
}

InstVector inst_users(Arena *arena, const Inst *inst) {
    InstVector users = {0};
    FOR_EACH_USE (use, inst)
        PUSH(arena, &users, use->user);
    return users;
}
