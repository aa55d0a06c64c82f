// reads: mask clamped
Texture2D mask;
SamplerState clamped;

int advance(Texture2D image, float2 uv, int i) {
    clip(image.SampleLevel(clamped, uv, i).a - 0.1);
    return i + 1;
}

float4 main(float2 uv : TEXCOORD) : SV_Target {
    float4 sum = 0;
    for (int i = 0; i < int(uv.x * 4); i = advance(mask, uv, i))
        sum += i;
    return sum;
}
