// Only the loop that picks a texture is unrolled.
// reads: second linear_sampler first
// has: OpLoopMerge
Texture2D first, second;
SamplerState linear_sampler;

float4 main(float2 uv : TEXCOORD) : SV_Target {
    Texture2D layers[2];
    layers[0] = second;
    layers[1] = first;
    float4 sum = 0;
    for (int i = 0; i < 2; i++)
        for (int tap = 0; tap < 50; tap++)
            sum += layers[i].Sample(linear_sampler, uv + tap);
    return sum;
}
