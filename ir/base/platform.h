// All that the library needs beyond C11. Only this file, platform.c and tools/common/ may name a
// compiler or a system, which `make lint` checks. Programs may use what is defined here, but not
// what is only declared.
#pragma once

#include <stdint.h>
#include <stdio.h>

// Compilers. Clang in its MSVC mode takes the second branch, and so checks it.

#ifdef __GNUC__

#ifdef __MINGW_PRINTF_FORMAT
#define PRINTF_LIKE(text, first) __attribute__((format(__MINGW_PRINTF_FORMAT, text, first)))
#else
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#endif
#define COLD __attribute__((cold))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PREFETCH(address) __builtin_prefetch(address)

// For a variable that several files define, and none reads.
#define MERGED_DEFINITION __attribute__((common, unused))
#define MAYBE_UNUSED __attribute__((unused))

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "names are read straight from words");

// The places of the lowest and the highest bit that is set. `bits` is not 0.
static inline uint32_t lowest_set_bit(uint64_t bits) {
    return (uint32_t)__builtin_ctzll(bits);
}

static inline uint32_t highest_set_bit(uint64_t bits) {
    return 63 - (uint32_t)__builtin_clzll(bits);
}

#else

// <intrin.h> would bring thousands of names into every file.
unsigned char _BitScanForward64(unsigned long *place, unsigned long long bits);
unsigned char _BitScanReverse64(unsigned long *place, unsigned long long bits);
#pragma intrinsic(_BitScanForward64, _BitScanReverse64)

#define PRINTF_LIKE(text, first)
#define COLD
#define ALWAYS_INLINE __forceinline
#define UNLIKELY(condition) (condition)
#define PREFETCH(address) ((void)(address))
#define MERGED_DEFINITION
#define MAYBE_UNUSED

static inline uint32_t lowest_set_bit(uint64_t bits) {
    unsigned long place;
    _BitScanForward64(&place, bits);
    return place;
}

static inline uint32_t highest_set_bit(uint64_t bits) {
    unsigned long place;
    _BitScanReverse64(&place, bits);
    return place;
}

#endif

// Systems

// The processor's modes for floats, and the x87's where there is one.
typedef struct FloatEnvironment {
    uint64_t opaque[8];
} FloatEnvironment;

// The host may round otherwise, flush denormals or trap. This undoes that, and returns how it was.
FloatEnvironment enter_default_float_environment(void);
void restore_float_environment(const FloatEnvironment *saved);

// In the order of SPIR-V's FPRoundingMode. WebAssembly has only the first, and stays with it.
typedef enum Rounding { ROUND_TO_NEAREST, ROUND_TO_ZERO, ROUND_UP, ROUND_DOWN } Rounding;
void set_rounding(Rounding rounding);

enum { HUGE_PAGE_BYTES = 2 << 20 };

// A hint. Both are multiples of HUGE_PAGE_BYTES.
void advise_huge_pages(void *start, size_t size);

// For --time-report.
uint64_t monotonic_nanoseconds(void);

// For -Oconfig, whose file is the only one that the library opens. On Windows the path is UTF-8.
// Reads up to `*size` bytes, sets that to how many there were, and returns 0 or an errno value.
int read_start_of_file(const char *path, char *buffer, size_t *size);
