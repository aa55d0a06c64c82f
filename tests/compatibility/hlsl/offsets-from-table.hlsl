// An offset must be constant, so loops that pick one are unrolled though they have no hint.
// has: ConstOffset
// lacks: [ |]Offset %
// lacks: OpLoopMerge
Texture2D picture;
SamplerState nearest;
static const int2 taps[3] = { int2(1, 0), int2(0, 1), int2(-1, 0) };

float4 main(float2 at : TEXCOORD0) : SV_Target {
    float4 sum = 0;
    for (int reach = 1; reach < 3; reach++)
        for (int tap = 0; tap < 3; tap++)
            sum += picture.SampleLevel(nearest, at, 0, reach * taps[tap]);
    return sum;
}
