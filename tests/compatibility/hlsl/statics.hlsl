// reads: night clamped day
Texture2D day, night;
SamplerState clamped;
static Texture2D current;
static SamplerState filter = clamped;

void choose(bool is_day) {
    if (is_day)
        current = day;
    else
        current = night;
}

float4 look(float2 uv) { return current.Sample(filter, uv); }

float4 main(float2 uv : TEXCOORD) : SV_Target {
    choose(false);
    float4 dark = look(uv);
    choose(true);
    return dark + look(uv);
}
