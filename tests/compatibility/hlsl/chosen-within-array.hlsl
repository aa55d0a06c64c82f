// Each choice is among the elements of one array, so it is made on the index, which differs between
// fragments.
// has: OpDecorate .* NonUniform
// has: SampledImageArrayNonUniformIndexing
Texture2D layers[4];
SamplerState nearest;

float4 main(float2 at : TEXCOORD0, int count : COUNT) : SV_Target {
    Texture2D layer = layers[0];
    if (at.x > 0.5) layer = layers[3];
    float4 sum = 0;
    for (int i = 0; i < count; i++) {
        sum += layer.SampleLevel(nearest, at, 0);
        layer = layers[i & 3];
    }
    return sum;
}
