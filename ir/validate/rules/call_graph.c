// Puts callers before callees, and hands what the entry points are down to all that they call.
#include "ir/validate/rules/chapters.h"

static void list_callees(Checker *checker, Body *body) {
    uint32_t mark = new_mark(checker);
    for (const Instruction *inst = body->def; inst != body->end; inst++) {
        if (inst->op != SpvOpFunctionCall || inst->ids[0]->op != SpvOpFunction)
            continue;
        Body *callee = body_of(inst->ids[0]);
        if (callee->mark == mark)
            continue;
        callee->mark = mark;
        callee->call_count++;
        PUSH(checker->scratch, &body->callees, callee);
        if (callee->entry_point_count)
            report(checker, inst, "entry-point-called: an entry point may not be called");
    }
}

static void hand_down(const Body *caller, Body *callee) {
    callee->callers |= caller->callers;
    if (caller->max_vertices < callee->max_vertices)
        callee->max_vertices = caller->max_vertices;
    if (caller->max_primitives < callee->max_primitives)
        callee->max_primitives = caller->max_primitives;
}

static uint32_t count_calls_from_entry_points(Checker *checker) {
    uint32_t reached = 0, mark = new_mark(checker);
    Body **order = checker->call_order;
    for (uint32_t i = 0; i < checker->body_count; i++) {
        checker->bodies[i].call_count = 0;
        if (checker->bodies[i].entry_point_count)
            (order[reached++] = &checker->bodies[i])->mark = mark;
    }
    for (uint32_t i = 0; i < reached; i++)
        FOR_EACH (Body, callee, &order[i]->callees) {
            callee->call_count++;
            if (callee->mark != mark)
                (order[reached++] = callee)->mark = mark;
        }
    return reached;
}

// Returns how many functions come before any cycle.
static uint32_t sort_calls(Checker *checker, bool from_entry_points_only) {
    Body **order = checker->call_order;
    uint32_t count = 0;
    for (Body *body = checker->bodies; body != checker->bodies + checker->body_count; body++)
        if (!body->call_count && (body->entry_point_count || !from_entry_points_only))
            order[count++] = body;
    for (uint32_t i = 0; i < count; i++)
        FOR_EACH (Body, callee, &order[i]->callees) {
            hand_down(order[i], callee);
            if (!--callee->call_count)
                order[count++] = callee;
        }
    return count;
}

void order_calls(Checker *checker) {
    checker->call_order = NEW_ARRAY(checker->scratch, Body *, checker->body_count);
    for (uint32_t i = 0; i < checker->body_count; i++) {
        watch_uses(checker, checker->bodies[i].def);
        list_callees(checker, &checker->bodies[i]);
    }
    if (sort_calls(checker, false) == checker->body_count)
        return;
    uint32_t reached = count_calls_from_entry_points(checker);
    bool is_forbidden = checker->is_vulkan && sort_calls(checker, true) < reached;
    report(checker, NULL,
           breach_or_doubt(checker, NULL, is_forbidden,
                           "recursion: a function calls itself, directly or through others"));
    checker->is_broken = true;
}
