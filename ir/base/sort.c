// A merge sort that takes no memory but its stack, and so cannot fail. Runs that are too long for
// its buffer are split by rotation, which adds a logarithmic factor to the moves alone.
#include "ir/base/sort.h"

#include <string.h>

enum { BUFFER_BYTES = 4096 };

typedef struct Sorter {
    size_t size; // of an item
    int (*compare)(const void *, const void *);
    char buffer[BUFFER_BYTES];
} Sorter;

static void swap_blocks(Sorter *sorter, char *a, char *b, size_t bytes) {
    for (size_t part; bytes; a += part, b += part, bytes -= part) {
        part = bytes < BUFFER_BYTES ? bytes : BUFFER_BYTES;
        memcpy(sorter->buffer, a, part);
        memcpy(a, b, part);
        memcpy(b, sorter->buffer, part);
    }
}

// Exchanges the `left` bytes at `start` with the `right` bytes that follow them.
static void rotate(Sorter *sorter, char *start, size_t left, size_t right) {
    while (left && right) {
        if (left <= right) {
            swap_blocks(sorter, start, start + left, left);
            start += left;
            right -= left;
        } else {
            swap_blocks(sorter, start + left - right, start + left, right);
            left -= right;
        }
    }
}

// Where the first item lies that compares with `key` as `least` or more.
static char *search(const Sorter *sorter, char *start, const char *end, const char *key,
                    int least) {
    for (size_t count = (size_t)(end - start) / sorter->size; count;) {
        char *middle = start + count / 2 * sorter->size;
        if (sorter->compare(middle, key) < least) {
            start = middle + sorter->size;
            count--;
        }
        count /= 2;
    }
    return start;
}

// Only items in place are compared, as the buffer is not aligned for them.
static void merge_in_buffer(Sorter *sorter, char *start, char *middle, const char *end) {
    size_t size = sorter->size;
    char *left = start, *right = middle, *out = sorter->buffer;
    for (; left < middle && right < end; out += size) {
        char **next = sorter->compare(left, right) <= 0 ? &left : &right;
        memcpy(out, *next, size);
        *next += size;
    }
    size_t merged = (size_t)(out - sorter->buffer);
    memmove(start + merged, left, (size_t)(middle - left));
    memcpy(start, sorter->buffer, merged);
}

static void merge(Sorter *sorter, char *start, char *middle, char *end) {
    size_t size = sorter->size;
    if (start == middle || middle == end || sorter->compare(middle - size, middle) <= 0)
        return;
    if (end - start <= BUFFER_BYTES) {
        merge_in_buffer(sorter, start, middle, end);
        return;
    }
    char *left_cut = start + (size_t)(middle - start) / size / 2 * size;
    char *right_cut = middle + (size_t)(end - middle) / size / 2 * size;
    if (middle - start >= end - middle)
        right_cut = search(sorter, middle, end, left_cut, 0);
    else
        left_cut = search(sorter, start, middle, right_cut, 1);
    rotate(sorter, left_cut, (size_t)(middle - left_cut), (size_t)(right_cut - middle));
    char *seam = left_cut + (right_cut - middle);
    merge(sorter, start, left_cut, seam);
    merge(sorter, seam, right_cut, end);
}

static void sort(Sorter *sorter, char *start, size_t count) {
    if (count < 2)
        return;
    char *middle = start + count / 2 * sorter->size;
    sort(sorter, start, count / 2);
    sort(sorter, middle, count - count / 2);
    merge(sorter, start, middle, start + count * sorter->size);
}

void stable_sort(void *items, size_t count, size_t item_size,
                 int (*compare)(const void *, const void *)) {
    Sorter sorter;
    sorter.size = item_size;
    sorter.compare = compare;
    sort(&sorter, items, count);
}
