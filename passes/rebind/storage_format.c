// Gives storage images that declare no format the one that the user names. An entry with a slot
// goes by the slot in the input, and comes before one without, which serves each image whose texels
// are of its kind: float, signed or unsigned.

#include "ir/base/ascii.h"
#include "passes/rebind/passes.h"
#include "passes/shared/handles.h"

// GLSL's spelling, rgba8_snorm, is SPIR-V's, Rgba8Snorm, but for case and underscores.
static bool spells(const char *text, size_t length, const char *name) {
    for (size_t at = 0; at < length; at++)
        if (text[at] != '_' && lower_case(text[at]) != lower_case(*name++))
            return false;
    return !*name;
}

// Returns the comma or the end that follows; NULL for a bad entry.
static const char *parse_choice(const char *text, FormatChoice *choice) {
    const char *name = parse_word(parse_slot(text, &choice->slot), "=");
    choice->has_slot = name != NULL;
    name = name ? name : text;
    size_t length = strcspn(name, ",");
    for (uint32_t format = SpvImageFormatRgba32f; format <= SpvImageFormatR8ui; format++) {
        choice->format = grammar_enumerant(OPERAND_KIND_IMAGE_FORMAT, format);
        if (spells(name, length, grammar_name(choice->format)))
            return name + length;
    }
    return NULL;
}

const char *parse_format_choices(FlagText flag, FormatChoices *choices) {
    const char *text = flag.text;
    do {
        FormatChoice choice = {0};
        text = parse_choice(text, &choice);
        PUSH(flag.arena, choices, choice);
    } while (text && *text++);
    return text ? NULL : "it takes formats as GLSL spells them, such as rgba8 or 0:2=r32ui";
}

static bool lacks_format(const Inst *variable) {
    return variable_is_storage_image(variable) &&
           literal(variable_image_type(variable), IMAGE_FORMAT) == SpvImageFormatUnknown;
}

static bool format_suits(const GrammarEntry *format, const Inst *variable) {
    const Inst *texel = operand(variable_image_type(variable), IMAGE_SAMPLED_TYPE);
    if (type_width(texel) != 32)
        return false;
    if (format->value < SpvImageFormatRgba32i)
        return type_is_float(texel);
    return type_is_int(texel) && type_is_signed(texel) == (format->value < SpvImageFormatRgba32ui);
}

static const GrammarEntry *format_for(const Inst *variable, const FormatChoices *choices) {
    const GrammarEntry *found = NULL;
    for (uint32_t at = 0; at < choices->count; at++) {
        FormatChoice choice = choices->items[at];
        if (choice.has_slot && slots_equal(choice.slot, resource_origin(variable).slot))
            return choice.format;
        if (!choice.has_slot && !found && format_suits(choice.format, variable))
            found = choice.format;
    }
    return found;
}

bool storage_format(Module *module, const FormatChoices *argument) {
    InstVector images = globals_where(module, lacks_format);
    bool changed = expose_descriptors(module, &images);
    FOR_EACH (Inst, image, &images) {
        const GrammarEntry *format = format_for(image, argument);
        if (format && !format_suits(format, image)) {
            module_error(module, NULL, "the format %s does not suit the texels of %s",
                         grammar_name(format), inst_describe(module, image));
        } else if (format && descriptor_can_be_rewritten(image)) {
            ImageForm form = image_form(variable_image_type(image));
            form.format = format->value;
            descriptor_retype(image, type_image(form));
            module_add_capability(module, grammar_capability(format, 0));
            changed = true;
        }
    }
    return changed;
}
