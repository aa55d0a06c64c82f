// has: ConstOffset
// lacks: [ |]Offset %
Texture2D image;
SamplerState clamped;

float4 tap(float2 uv, int2 offset) { return image.SampleLevel(clamped, uv, 1, offset); }

float4 main(float2 uv : TEXCOORD) : SV_Target {
    float4 sum = image.Load(int3(uv, 0), int2(1, 2));
    [unroll] for (int y = -1; y <= 1; y++)
        [unroll] for (int x = -1; x <= 1; x++)
            sum += tap(uv, int2(x, y));
    return sum;
}
