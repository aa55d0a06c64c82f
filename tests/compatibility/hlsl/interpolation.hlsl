// has: InterpolateAtSample %input_uv
// has: InterpolateAtOffset %input_color
struct Input { float2 uv : TEXCOORD; float4 color : COLOR; };

float2 at_sample(float2 value) { return EvaluateAttributeAtSample(value, 1); }

float4 main(Input input) : SV_Target {
    return float4(at_sample(input.uv), EvaluateAttributeSnapped(input.color.zy, int2(1, 2)));
}
