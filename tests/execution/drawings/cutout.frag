// Derivatives and samples that are used only under divergent branches, discards in a helper and
// in a loop, and a switch that falls through.
#version 450
layout(location = 0) in Varyings { vec2 uv; vec4 shade; } varyings;
layout(location = 2) flat in int triangle;
layout(location = 0) out vec4 color;
layout(binding = 1) uniform sampler2D pattern;
layout(binding = 2) uniform sampler2D mask;
layout(push_constant) uniform Draw { mat2 rotation; vec4 tint; int count; int mode; };

void cut(float alpha) {
    if (alpha < tint.a)
        discard;
}

void main() {
    vec4 texel = texture(pattern, varyings.uv);
    vec2 slope = vec2(dFdx(texel.r), dFdy(texel.g));
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    color = varyings.shade;
    if (((pixel.x ^ pixel.y) & 1) == mode)
        color.rg += slope;
    switch (triangle) {
    case 0:
        color.b += texel.b;
    case 1:
        color.a *= texel.a;
        break;
    default:
        cut(texelFetch(mask, pixel & 7, 0).a);
    }
    for (int i = 0; i < count; i++) {
        if (pixel.x == 9 * i + 2)
            discard;
        if (pixel.y % 4 == i)
            continue;
        color[i] += 0.25 * texel[3 - i];
    }
}
