// reads: ping pong clamped
Texture2D ping, pong;
SamplerState clamped;

float4 main(float2 uv : TEXCOORD) : SV_Target {
    Texture2D current = ping, next = pong;
    float4 sum = 0;
    for (int i = 0; i < 11; i++) {
        sum = sum * 2 + current.SampleLevel(clamped, uv, i);
        Texture2D spare = current;
        current = next;
        next = spare;
    }
    return sum;
}
