// error: cannot legalize 'layers': it holds resources, and its index is not known
Texture2D day, night;
SamplerState clamped;

float4 main(float2 uv : TEXCOORD, nointerpolation uint index : INDEX) : SV_Target {
    Texture2D layers[2];
    layers[0] = day;
    layers[1] = night;
    return layers[index].Sample(clamped, uv);
}
