"""Random GLSL compute shaders that are fully defined and terminate.

Every index is reduced into range, and every divisor, shift and bit range into its defined set.
Loop counters are read-only. Floats hold small whole numbers, so that no result depends on
rounding or on a driver's regrouping. An invocation writes only its own part of each buffer and
of shared memory, but for atomics that commute. The order of side effects within an expression
is whatever glslang chose: the compiled module is the reference, not the source.
"""
