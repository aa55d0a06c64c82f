// reads: grid[5] clamped grid[?]
// has: OpTypeArray %\w+ %uint_6
Texture2D grid[2][3];
SamplerState clamped;

float4 main(float2 uv : TEXCOORD, nointerpolation uint row : ROW) : SV_Target {
    float4 corner = grid[1][2].Sample(clamped, uv);
    return corner + grid[row & 1][1].Sample(clamped, uv);
}
