// Follows a descriptor from its variable to the instructions that consume it, for passes that put
// another in its place.
//
// The steps on the way are cheap and have no effects, so a pass gives each consumer its own
// copy of them, with whatever edit it needs, and never has to mind who else shared them.
#pragma once

#include "ir/analysis/resources.h"
#include "passes/shared/accesses.h"

// Has the steps from these variables stand in the function that consumes them: copies go, and
// callees are specialized on the handles and pointers that they are passed. All below needs that.
// Returns whether anything changed.
bool expose_descriptors(Module *module, const InstVector *variables);

// Warns that the variable "is left as it is", and why, if it has an obstacle.
bool descriptor_can_be_rewritten(const Inst *variable);

// The operands of a shader's OpTypeImage.
typedef struct ImageForm {
    Inst *texel;
    uint32_t dim, depth, arrayed, multisampled, sampled, format;
} ImageForm;

ImageForm image_form(const Inst *image_type);
Inst *type_image(ImageForm form);

// A variable in the same slot, with the same decorations and dimensions, that holds `element`.
Inst *descriptor_twin_create(Inst *variable, Inst *element, const char *name_suffix);
// Gives the variable another type of element. Its consumers must then be rebuilt.
void descriptor_set_element_type(Inst *variable, Inst *element);
// The same, and rebuilds the steps to each consumer.
void descriptor_retype(Inst *variable, Inst *element);

// Replaces a variable, or a value that indexes an array of descriptors. A zeroed one does nothing.
typedef struct HandleEdit {
    const Inst *from;
    Inst *to;
} HandleEdit;

// A copy of the steps that lead to `value`, with the types that their variables now have. A value
// that is no step stands for itself.
Inst *build_handle_copy(Builder *builder, Inst *value, HandleEdit edit);
// Has the consumer use `handle`, and removes the steps that then lead nowhere.
void consumer_set_handle(Operand *use, Inst *handle);
// For an OpImageRead of what has become a texture.
void replace_read_by_fetch(Inst *read, Inst *coordinate);
void consumer_remove(Inst *consumer);
void remove_unused_steps(Inst *variable);

// An index on the way to `value` that picks a descriptor and is not constant; NULL if none does.
// It is one into `variable`, unless that is NULL. `array`, unless NULL, gets the type indexed.
Inst *handle_dynamic_index(Inst *value, const Inst *variable, const Inst **array);
