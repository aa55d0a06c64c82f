// reads: near far clamped
Texture2D near, far;
SamplerState clamped;
struct Cascade { Texture2D map; float limit; };

float shadow(Cascade cascades[2], float2 uv) {
    [unroll] for (int i = 0; i < 2; i++) {
        if (uv.y < 0.1)
            continue;
        Texture2D map = cascades[i].map;
        if (uv.x < cascades[i].limit)
            return map.SampleLevel(clamped, uv, 0).x;
    }
    return 1;
}

float4 main(float2 uv : TEXCOORD) : SV_Target {
    Cascade cascades[2];
    cascades[0].map = near;
    cascades[0].limit = 0.3;
    cascades[1].map = far;
    cascades[1].limit = 0.9;
    return shadow(cascades, uv);
}
