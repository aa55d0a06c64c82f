// Moves the constant lanes of outputs into the next stage, and has it read one output in place of
// others that are equal and reach it in the same way. A lane that is never written becomes zero.

#include "ir/base/bits.h"
#include "passes/stages/output_values.h"
#include "passes/stages/passes.h"
#include "passes/stages/rewiring.h"

typedef struct Forwarder {
    Rewiring rewiring;
    const LeafValue *values;
    WordMap carriers; // a Substitute for each value that some wire passes
} Forwarder;

// What is folded into such a stage could round otherwise than in another pipeline that has it.
static bool feeds_invariant_output(const Pipeline *pipeline, const Stage *producer) {
    for (const Stage *stage = pipeline_next_stage(pipeline, producer); stage;
         stage = pipeline_next_stage(pipeline, stage)) {
        InstVector interface = entry_point_interface(stage->entry);
        FOR_EACH (Inst, variable, &interface)
            if (is_variable_in(variable, SpvStorageClassOutput) &&
                variable_or_member_has(variable, SpvDecorationInvariant))
                return true;
    }
    return false;
}

static void forward_constants(Forwarder *forwarder, const Varying *output) {
    Wire *wire = wire_of(&forwarder->rewiring, output);
    for (uint32_t lane = 0; lane < varying_lane_count(output); lane++) {
        LaneValue value = forwarder->values[output->first_leaf].lanes[lane];
        if (wire->passed >> lane & 1 && !value.varies) {
            wire->substitutes[lane] = (Substitute){.kind = SUBSTITUTE_CONSTANT, .bits = value.bits};
            wire->passed &= ~(1U << lane);
        }
    }
}

static uint32_t qualifiers(const Varying *leaf) {
    static const SpvDecoration kinds[] = {SpvDecorationPatch, SpvDecorationPerPrimitiveEXT,
                                          SpvDecorationRelaxedPrecision, SpvDecorationInvariant};
    uint32_t bits = leaf->owner->is_per_vertex;
    for (size_t at = 0; at < COUNT_OF(kinds); at++)
        bits = bits << 1 | varying_has(leaf, kinds[at]);
    return bits;
}

static void **carrier_of(Forwarder *forwarder, const Varying *output, uint32_t lane) {
    const Varying *reader = wire_of(&forwarder->rewiring, output)->reader;
    const Annotation *stream = port_decoration(&output->port, SpvDecorationStream);
    const Inst *vertices = variable_store_type(reader->owner->variable);
    return word_map_at(
        forwarder->rewiring.link.producer->module, &forwarder->carriers,
        WORDS(LITERAL(forwarder->values[output->first_leaf].lanes[lane].history),
              LITERAL(qualifiers(output)), LITERAL(qualifiers(reader)),
              LITERAL(port_interpolation(&reader->port)), LITERAL(stream ? stream->words[0] : 0),
              LITERAL(reader->owner->is_per_vertex ? type_element_count(vertices) : 0)));
}

// Only a whole wire is worth the shuffles.
static void merge_or_offer(Forwarder *forwarder, const Varying *output) {
    Wire *wire = wire_of(&forwarder->rewiring, output);
    bool is_copy = true;
    for (uint32_t lane = 0; lane < varying_lane_count(output); lane++)
        is_copy &= !(wire->passed >> lane & 1) || *carrier_of(forwarder, output, lane);
    for (uint32_t lane = 0; lane < varying_lane_count(output); lane++) {
        if (!(wire->passed >> lane & 1))
            continue;
        void **carrier = carrier_of(forwarder, output, lane);
        Substitute own = {.kind = SUBSTITUTE_LANE, .output = output, .lane = lane};
        if (is_copy)
            wire->substitutes[lane] = *(const Substitute *)*carrier;
        else if (!*carrier)
            *carrier =
                arena_copy(forwarder->rewiring.link.producer->module->scratch, &own, sizeof own);
    }
    if (is_copy)
        wire->passed = 0;
}

typedef struct Candidate {
    const Varying *output;
    int width;
} Candidate;

// The widest come first, as they can stand for the most, and then the lowest locations.
static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    if (a->width != b->width)
        return b->width - a->width;
    if (a->output->port.location != b->output->port.location)
        return (int)a->output->port.location - (int)b->output->port.location;
    return (int)a->output->first_leaf - (int)b->output->first_leaf;
}

bool forward_varyings(const Pipeline *pipeline, const Stage *producer, const PassOptions *options) {
    Forwarder forwarder = {0};
    Rewiring *rewiring = &forwarder.rewiring;
    if (options->preserve_interface || feeds_invariant_output(pipeline, producer) ||
        !rewiring_start(rewiring, pipeline, producer))
        return false;
    forwarder.values = output_values(&rewiring->link.outputs);
    VECTOR(Candidate) candidates = {0};
    FOR_EACH (Varying, output, &rewiring->link.outputs.leaves) {
        const Wire *wire = wire_of(rewiring, output);
        if (is_flexible(rewiring, output->owner) && wire->passed &&
            !varying_has(wire->reader, SpvDecorationSample)) {
            forward_constants(&forwarder, output);
            PUSH(producer->module->scratch, &candidates,
                 (Candidate){output, count_set_bits(wire->passed)});
        }
    }
    SORT(&candidates, compare_candidates);
    for (uint32_t at = 0; at < candidates.count; at++)
        merge_or_offer(&forwarder, candidates.items[at].output);
    return rewiring_apply(rewiring);
}
