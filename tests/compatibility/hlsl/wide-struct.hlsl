// A struct that is too wide to split at each call still gives up its texture.
// reads: albedo smooth
#define FOUR(name) float name##0; float name##1; float name##2; float name##3;
#define SIXTEEN(name) FOUR(name##a) FOUR(name##b) FOUR(name##c) FOUR(name##d)
#define SIXTY_FOUR(name) SIXTEEN(name##a) SIXTEEN(name##b) SIXTEEN(name##c) SIXTEEN(name##d)

Texture2D albedo;
SamplerState smooth;

struct Material {
    Texture2D image;
    SIXTY_FOUR(a) SIXTY_FOUR(b) SIXTY_FOUR(c) SIXTY_FOUR(d) SIXTY_FOUR(e) SIXTY_FOUR(f)
};

float4 shade(Material material) {
    return material.image.Sample(smooth, material.faa0);
}

float4 main(float2 uv : UV) : SV_Target {
    Material material;
    material.image = albedo;
    material.faa0 = uv.x;
    float4 first = shade(material);
    material.faa0 = uv.y;
    return first + shade(material);
}
