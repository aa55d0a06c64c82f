// error: cannot legalize 'chosen': it is chosen at run time between
Texture2D day, night;
SamplerState clamped;

float4 main(float2 uv : TEXCOORD) : SV_Target {
    Texture2D chosen = day;
    if (uv.x > 0.5)
        chosen = night;
    return chosen.Sample(clamped, uv);
}
