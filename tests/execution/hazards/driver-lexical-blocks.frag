// With -gVS each of the two locals named `a` has a scope of its own.
// recent: glslang 12 keeps only one of the blocks
// tool: glslang-hone
// flags: -Od -gVS
// keep: ^%\w+ = OpExtInst .* DebugLexicalBlock
// count: 2
#version 460
layout(location = 0) in float x;
layout(location = 0) out float o;
void main() {
    float a = x;
    if (a > 0.0) { float a = x * 2.0; o = a; }
    for (int i = 0; i < 3; i++) { float b = x + i; o += b; }
}
