// The index is computed in a branch and in a loop, and must reach the use all the same.
// reads: layers[?] clamped
Texture2D layers[4];
SamplerState clamped;

float4 main(float2 uv : TEXCOORD, nointerpolation uint count : COUNT) : SV_Target {
    Texture2D last;
    bool found = false;
    for (uint i = 0; i < (count & 7); i++) {
        if (i != 2) {
            last = layers[(i * 3) & 3];
            found = true;
        }
    }
    if (!found)
        return 0;
    return last.SampleLevel(clamped, uv, 0);
}
