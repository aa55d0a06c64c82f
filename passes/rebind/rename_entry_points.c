// SPIR-V lets stages share a name, and Tint does not. All but the first get a number, as they would
// in naga's WGSL. A host that names them must follow, so each gets a warning.

#include "passes/rebind/passes.h"
#include "passes/target/target_options.h"

typedef struct Named {
    const char *name;
    Inst *entry;
    uint32_t place;
} Named;

static int compare_names(const void *left, const void *right) {
    return strcmp(((const Named *)left)->name, ((const Named *)right)->name);
}

static int compare_names_and_places(const void *left, const void *right) {
    int order = compare_names(left, right);
    return order ? order : ((const Named *)left)->place < ((const Named *)right)->place ? -1 : 1;
}

static void rename_entry(Module *module, Named old, const char *name) {
    InstVector interface = entry_point_interface(old.entry);
    inst_resize(module, old.entry, ENTRY_POINT_NAME);
    inst_append_string(module, old.entry, name);
    entry_point_set_interface(old.entry, interface.items, interface.count);
    PUSH(module->arena, &module_host_changes(module)->entry_points,
         (RenamedEntry){entry_point_model(old.entry), arena_format(module->arena, "%s", old.name),
                        name});
    module_warn(module, NULL,
                "the %s entry point is now named '%s', as Tint refuses a second '%s'; "
                "--webgpu-reader=naga keeps the name",
                enumerant_name(OPERAND_KIND_EXECUTION_MODEL, entry_point_model(old.entry)), name,
                old.name);
}

bool rename_entry_points(Module *module, const PassOptions *options) {
    if (options->reader == READER_NAGA)
        return false;
    VECTOR(Named) all = {0};
    FOR_EACH_ENTRY_POINT (entry, module) {
        Named named = {entry_point_name(entry), entry, all.count};
        PUSH(module->scratch, &all, named);
    }
    SORT(&all, compare_names_and_places);
    bool changed = false;
    for (uint32_t at = 1, number = 0; at < all.count; at++) {
        if (compare_names(&all.items[at - 1], &all.items[at])) {
            number = 0;
            continue;
        }
        Named unused = {0};
        do
            unused.name = arena_format(module->arena, "%s_%u", all.items[at].name, ++number);
        while (bsearch(&unused, all.items, all.count, sizeof unused, compare_names));
        rename_entry(module, all.items[at], unused.name);
        changed = true;
    }
    return changed;
}
