// A patience diff: lines that stand once in each text are anchors, and the longest run of them in
// the same order is kept. That suits assembly, where most lines define an id, and takes n log n.
#include "tools/libhone/diff.h"

#include <stdlib.h>

enum { CONTEXT_LINES = 2 };

typedef struct Line {
    const char *text;
    uint32_t length;
    bool is_old;
    struct Line *twin;   // of an old anchor, in the new text
    struct Line *before; // the previous anchor of the best run that ends in this one
} Line;

typedef VECTOR(Line) Lines;

typedef struct Edit {
    char sign; // ' ', '-' or '+'
    const Line *line;
} Edit;

typedef VECTOR(Edit) Edits;

static Lines split_lines(Arena *arena, const char *text, bool is_old) {
    Lines lines = {0};
    while (*text) {
        uint32_t length = (uint32_t)strcspn(text, "\n");
        PUSH(arena, &lines, (Line){text, length, is_old, NULL, NULL});
        text += length + (text[length] == '\n');
    }
    return lines;
}

static int compare_lines(const Line *a, const Line *b) {
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    return memcmp(a->text, b->text, a->length);
}

static int compare_line_pointers(const void *a, const void *b) {
    return compare_lines(*(Line *const *)a, *(Line *const *)b);
}

static void find_twins(Arena *arena, Lines old, Lines fresh) {
    uint32_t count = old.count + fresh.count;
    Line **sorted = NEW_ARRAY(arena, Line *, count);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = i < old.count ? &old.items[i] : &fresh.items[i - old.count];
    stable_sort(sorted, count, sizeof *sorted, compare_line_pointers);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !compare_lines(sorted[first], sorted[end]))
            end++;
        Line *a = sorted[first], *b = sorted[end - 1];
        if (end - first == 2 && a->is_old != b->is_old)
            *(a->is_old ? &a->twin : &b->twin) = a->is_old ? b : a;
    }
}

// Leaves a twin only to the anchors of the longest run that is in order in both texts.
static void keep_longest_run(Arena *arena, Lines old) {
    Line **run_ends = NEW_ARRAY(arena, Line *, old.count); // by length
    uint32_t longest = 0;
    for (uint32_t i = 0; i < old.count; i++) {
        Line *line = &old.items[i];
        if (!line->twin)
            continue;
        uint32_t low = 0, high = longest;
        while (low < high) {
            uint32_t middle = (low + high) / 2;
            if (run_ends[middle]->twin < line->twin)
                low = middle + 1;
            else
                high = middle;
        }
        line->before = low ? run_ends[low - 1] : NULL;
        run_ends[low] = line;
        longest += low == longest;
    }
    const Line *kept = longest ? run_ends[longest - 1] : NULL;
    for (uint32_t i = old.count; i--;) {
        if (&old.items[i] == kept)
            kept = kept->before;
        else
            old.items[i].twin = NULL;
    }
}

static void add_edits(Arena *arena, Edits *edits, char sign, const Line *first, const Line *end) {
    for (; first != end; first++)
        PUSH(arena, edits, (Edit){sign, first});
}

// Between two anchors, only what is equal at either end is matched.
static void add_gap(Arena *arena, Edits *edits, const Line *old, const Line *old_end,
                    const Line *fresh, const Line *new_end) {
    for (; old != old_end && fresh != new_end && !compare_lines(old, fresh); old++, fresh++)
        add_edits(arena, edits, ' ', old, old + 1);
    const Line *old_tail = old_end, *new_tail = new_end;
    for (; old_tail != old && new_tail != fresh && !compare_lines(old_tail - 1, new_tail - 1);
         new_tail--)
        old_tail--;
    add_edits(arena, edits, '-', old, old_tail);
    add_edits(arena, edits, '+', fresh, new_tail);
    add_edits(arena, edits, ' ', old_tail, old_end);
}

static Edits list_edits(Arena *arena, Lines old, Lines fresh) {
    Edits edits = {0};
    const Line *old_gap = old.items, *new_gap = fresh.items;
    for (const Line *line = old.items; line != old.items + old.count; line++) {
        if (!line->twin)
            continue;
        add_gap(arena, &edits, old_gap, line + 1, new_gap, line->twin + 1);
        old_gap = line + 1;
        new_gap = line->twin + 1;
    }
    add_gap(arena, &edits, old_gap, old.items + old.count, new_gap, fresh.items + fresh.count);
    return edits;
}

static bool is_near_change(Edits edits, uint32_t index) {
    uint32_t first = index > CONTEXT_LINES ? index - CONTEXT_LINES : 0;
    for (uint32_t i = first; i <= index + CONTEXT_LINES && i < edits.count; i++)
        if (edits.items[i].sign != ' ')
            return true;
    return false;
}

static void log_hunks(hone_result *result, Edits edits) {
    uint32_t old_line = 1, new_line = 1;
    for (uint32_t first = 0; first < edits.count; first++, old_line++, new_line++) {
        uint32_t end = first, old_count = 0, new_count = 0;
        for (; end < edits.count && is_near_change(edits, end); end++) {
            old_count += edits.items[end].sign != '+';
            new_count += edits.items[end].sign != '-';
        }
        if (end != first)
            result_log(result, "@@ -%u,%u +%u,%u @@\n", old_line, old_count, new_line, new_count);
        for (; first < end; first++) {
            Edit edit = edits.items[first];
            result_log(result, "%c%.*s\n", edit.sign, (int)edit.line->length, edit.line->text);
        }
        old_line += old_count;
        new_line += new_count;
    }
}

void log_diff(hone_result *result, const char *before, const char *after) {
    Arena *scratch = &result->context.scratch;
    Lines old = split_lines(scratch, before, true), fresh = split_lines(scratch, after, false);
    find_twins(scratch, old, fresh);
    keep_longest_run(scratch, old);
    log_hunks(result, list_edits(scratch, old, fresh));
}
