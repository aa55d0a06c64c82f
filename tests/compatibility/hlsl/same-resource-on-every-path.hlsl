// reads: base clamped
Texture2D base;
SamplerState clamped;
struct Layer { Texture2D image; float scale; };

Layer pick(float x) {
    Layer layer;
    layer.image = base;
    layer.scale = 1;
    if (x > 0.5) {
        layer.scale = 2;
        return layer;
    }
    for (int i = 0; i < int(x * 8); i++) {
        layer.image = base;
        if (i == 3)
            return layer;
        layer.scale += 1;
    }
    return layer;
}

float4 main(float2 uv : TEXCOORD) : SV_Target {
    Layer layer = pick(uv.x);
    return layer.image.Sample(clamped, uv) * layer.scale;
}
