// Neither loop has a fixed trip count, but each has a bound.
// reads: near far clamped
Texture2D near, far;
SamplerState clamped;

float4 main(float2 uv : TEXCOORD, nointerpolation int count : COUNT) : SV_Target {
    Texture2D maps[2];
    maps[0] = near;
    maps[1] = far;
    float4 sum = 0;
    [unroll] for (int i = 0; i < 2 && i < (count & 3); i++)
        sum = sum * 2 + maps[i].SampleLevel(clamped, uv, 0);
    int j = 1;
    while (true) {
        if (sum.x > 1 || j < 0)
            break;
        sum = sum * 3 + maps[j].SampleLevel(clamped, uv, 1);
        j--;
    }
    return sum;
}
