// Reports each input that the stage before does not supply as it is declared. Vulkan rejects such a
// pipeline, or leaves the input undefined. An input that nothing reads gets only a warning.

#include "passes/stages/link.h"
#include "passes/stages/passes.h"

typedef struct LinkChecker {
    Link link;
    Environment environment;
    bool warns;
    const InterfaceVariable *reported; // one finding is enough for a variable
    bool has_error;                    // for that one
} LinkChecker;

static void report(LinkChecker *checker, const Varying *input, bool is_error, const char *problem) {
    const Stage *consumer = checker->link.consumer;
    bool is_repeated = checker->reported == input->owner && (checker->has_error || !is_error);
    if (is_repeated || !(is_error || checker->warns))
        return;
    checker->reported = input->owner;
    checker->has_error = is_error;
    (is_error ? module_error
              : module_warn)(consumer->module, varying_place(input), "the %s stage's input %s %s",
                             stage_kind_name(consumer->kind), describe_varying(input), problem);
}

static void report_on_output(LinkChecker *checker, const Varying *input, bool is_error,
                             const Varying *output, const char *difference) {
    report(checker, input, is_error,
           arena_format(checker->link.consumer->module->scratch,
                        "does not match the %s stage's output %s, which %s",
                        stage_kind_name(checker->link.producer->kind), describe_varying(output),
                        difference));
}

static void report_unwritten(LinkChecker *checker, const Varying *input, bool is_error,
                             const char *how) {
    report(checker, input, is_error,
           arena_format(checker->link.consumer->module->scratch, "%s by the %s stage", how,
                        stage_kind_name(checker->link.producer->kind)));
}

// Whether only the stage before can give the built-in a value.
static bool comes_from_producer(const Link *link, SpvBuiltIn built_in) {
    switch (built_in) {
    case SpvBuiltInPosition:
    case SpvBuiltInPointSize:
    case SpvBuiltInClipDistance:
    case SpvBuiltInCullDistance: return true;
    case SpvBuiltInPrimitiveId:
        return link->consumer->kind == STAGE_FRAGMENT &&
               (link->producer->kind == STAGE_GEOMETRY || link->producer->kind == STAGE_MESH);
    default: return false;
    }
}

static void check_built_in(LinkChecker *checker, const Varying *input) {
    const Varying *output = link_source(&checker->link, input);
    if (input->read && comes_from_producer(&checker->link, input->port.built_in) &&
        !(output && output->written))
        report_unwritten(checker, input, true, "is read, but is not written");
}

// The next array or matrix out from a part. Blocks and structs are passed over, as some front ends
// take those apart.
static const Port *enclosing_array(const Port *port) {
    for (port = port->outer; port && port->type->op == SpvOpTypeStruct;)
        port = port->outer;
    return port;
}

static bool are_grouped_alike(const Varying *output, const Varying *input) {
    const Port *a = enclosing_array(&output->port), *b = enclosing_array(&input->port);
    for (; a && b; a = enclosing_array(a), b = enclosing_array(b))
        if (a->type->op != b->type->op ||
            type_element_count(a->type) != type_element_count(b->type))
            return false;
    return !a && !b;
}

static bool lacks_maintenance4(Environment environment) {
    return environment.api == API_VULKAN && environment.api_minor < 3;
}

static void check_input(LinkChecker *checker, const Varying *input) {
    const Varying *output = link_source(&checker->link, input);
    const char *mismatch = output ? varying_mismatch(output, input) : NULL;
    if (!output)
        report_unwritten(checker, input, input->read,
                         input->read ? "is not written" : "is unused, and is not declared");
    else if (mismatch)
        report_on_output(checker, input, input->read, output, mismatch);
    else if (input->read && !output->written)
        report_unwritten(checker, input, true, "is declared, but is never written");
    else if (input->read & ~output->written)
        report_unwritten(checker, input, false, "has a component that is never written");
    else if (!are_grouped_alike(output, input))
        report_on_output(checker, input, false, output,
                         "is not in an array or a matrix of the same size");
    else if (varying_lane_count(output) > varying_lane_count(input) &&
             lacks_maintenance4(checker->environment))
        report_on_output(checker, input, false, output,
                         "has more components; that needs maintenance4 before Vulkan 1.3");
}

void check_links(const Pipeline *pipeline, const PassOptions *options, bool warns) {
    FOR_EACH_STAGE (stage, pipeline) {
        if (!stage_has_link(stage))
            continue;
        LinkChecker checker = {.link = link_after(pipeline, stage),
                               .environment = options->environment,
                               .warns = warns};
        if (checker.link.obstacle && warns)
            module_warn(stage->module, NULL,
                        "what the %s stage passes on is neither checked nor changed, as %s",
                        stage_kind_name(stage->kind), checker.link.obstacle);
        if (!checker.link.obstacle)
            FOR_EACH (Varying, input, &checker.link.inputs.leaves)
                (varying_is_built_in(input) ? check_built_in : check_input)(&checker, input);
    }
}
