// reads: albedo linear_sampler normals detail
// lacks: OpLoopMerge
Texture2D albedo, normals, detail;
SamplerState linear_sampler;

float4 main(float2 uv : TEXCOORD) : SV_Target {
    Texture2D layers[3];
    layers[0] = albedo;
    layers[1] = normals;
    layers[2] = detail;
    float4 sum = 0;
    [unroll] for (int i = 0; i < 3; i++)
        sum += layers[i].Sample(linear_sampler, uv) * (i + 1);
    return sum;
}
