vec4 gray(float level) {
    return vec4(level * 0.25);
}
