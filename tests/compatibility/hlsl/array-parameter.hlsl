// A copy of a descriptor array can be indexed at run time, as the array itself can.
// reads: layers[?] clamped
Texture2D layers[4];
SamplerState clamped;

float4 look(Texture2D all[4], uint index, float2 uv) { return all[index & 3].Sample(clamped, uv); }

float4 main(float2 uv : TEXCOORD, nointerpolation uint index : INDEX) : SV_Target {
    return look(layers, index, uv);
}
