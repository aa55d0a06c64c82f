// The readers would make it relaxed without a word.
// refused: an atomic that orders memory, in function 'main'; --assume=relaxed-atomics
#version 450
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0) buffer B {
    uint ready;
};
void main() {
    atomicStore(ready, 1u, gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
}
