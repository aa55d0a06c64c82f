#include "ir/core/features.h"

static bool implies(uint32_t declared, SpvCapability wanted) {
    if (declared == (uint32_t)wanted)
        return true;
    const GrammarEntry *entry = grammar_enumerant(OPERAND_KIND_CAPABILITY, declared);
    for (uint32_t i = 0; entry && i < entry->capability_count; i++)
        if (implies(grammar_capability(entry, i), wanted))
            return true;
    return false;
}

bool module_has_capability(const Module *module, SpvCapability capability) {
    FOR_EACH_INST (inst, &module->sections[SECTION_CAPABILITIES])
        if (inst->op == SpvOpCapability && implies(literal(inst, 0), capability))
            return true;
    return false;
}

bool module_add_capability(Module *module, SpvCapability capability) {
    if (module_has_capability(module, capability))
        return false;
    inst_insert(&module->sections[SECTION_CAPABILITIES], NULL,
                inst_create_with(module, SpvOpCapability, NULL, WORDS(LITERAL(capability))));
    return true;
}

bool module_remove_capability(Module *module, SpvCapability capability) {
    bool found = false;
    FOR_EACH_INST (inst, &module->sections[SECTION_CAPABILITIES]) {
        if (inst->op == SpvOpCapability && literal(inst, 0) == (uint32_t)capability) {
            inst_remove(inst);
            found = true;
        }
    }
    return found;
}

static Inst *find_named(const Block *section, SpvOp op, const char *name) {
    FOR_EACH_INST (inst, section)
        if (inst->op == op && inst_string_equals(inst, 0, name))
            return inst;
    return NULL;
}

static Inst *add_named(Block *section, SpvOp op, const char *name) {
    Inst *inst = inst_create(section->module, op, NULL, 0);
    inst_append_string(section->module, inst, name);
    inst_insert(section, NULL, inst);
    return inst;
}

bool module_has_extension(const Module *module, const char *name) {
    return find_named(&module->sections[SECTION_EXTENSIONS], SpvOpExtension, name) != NULL;
}

bool module_add_extension(Module *module, const char *name) {
    return !module_has_extension(module, name) &&
           add_named(&module->sections[SECTION_EXTENSIONS], SpvOpExtension, name);
}

bool module_remove_extension(Module *module, const char *name) {
    const Block *extensions = &module->sections[SECTION_EXTENSIONS];
    bool found = false;
    for (Inst *inst; (inst = find_named(extensions, SpvOpExtension, name)); found = true)
        inst_remove(inst);
    return found;
}

Inst *module_glsl_import(Module *module) {
    Block *imports = &module->sections[SECTION_IMPORTS];
    FOR_EACH_INST (import, imports)
        if (import->ext_set == EXT_SET_GLSL)
            return import;
    Inst *import = add_named(imports, SpvOpExtInstImport, "GLSL.std.450");
    import->ext_set = EXT_SET_GLSL;
    return import;
}

SpvAddressingModel module_addressing_model(const Module *module) {
    return (SpvAddressingModel)literal(module->sections[SECTION_MEMORY_MODEL].first, 0);
}

SpvMemoryModel module_memory_model(const Module *module) {
    return (SpvMemoryModel)literal(module->sections[SECTION_MEMORY_MODEL].first, 1);
}

void import_remove(Inst *import) {
    while (import->uses)
        inst_remove(import->uses->user);
    inst_remove(import);
}
