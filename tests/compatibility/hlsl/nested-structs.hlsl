// reads: base clamped glow
Texture2D base, glow;
SamplerState clamped;
struct Layer { Texture2D image; SamplerState filter; float scale; };
struct Material { Layer top; Layer bottom; };

Layer make_layer(Texture2D image, float scale) {
    Layer layer;
    layer.image = image;
    layer.filter = clamped;
    layer.scale = scale;
    return layer;
}

float4 shade(Layer layer, float2 uv) { return layer.image.Sample(layer.filter, uv) * layer.scale; }

float4 main(float2 uv : TEXCOORD) : SV_Target {
    Material material;
    material.top = make_layer(base, 2);
    material.bottom = make_layer(glow, 3);
    Material copy = material;
    float4 top = shade(copy.top, uv);
    return top + shade(copy.bottom, uv);
}
