// The elements are those of one array, but not in its order, so that array cannot stand in.
// error: cannot legalize 'swapped'
Texture2D layers[2];
SamplerState clamped;

float4 main(float2 uv : TEXCOORD, nointerpolation uint index : INDEX) : SV_Target {
    Texture2D swapped[2];
    swapped[0] = layers[1];
    swapped[1] = layers[0];
    return swapped[index].Sample(clamped, uv);
}
