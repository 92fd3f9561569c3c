// The simple model's pixels: maps, the sun and its shadows, and what each shading adds.

@if(BAKED) import package::baked::{ambient_light, environment_light, take_bake};
import package::brdf::{PI, grazing};
import package::entries::{noted_base, noted_indirect};
import package::factors::material;
import package::hdr::decode;
@if(LAMP_LOOP) import package::lamps::{MOST_LAMPS, lamps_near, nth_arrival};
@if(!BAKED) import package::lighting::environment_light;
import package::lighting::{authored, grazed, lighting, repeating, rough_ambient, smooth_sampler};
import package::maps;
import package::object::{object, wetness};
import package::painted::{painted_color, painted_normal};
import package::refraction::backdrop;
@if(SCREEN_MASK || BUFFERS) import package::screen::{diffuse_under, mask_under};
import package::shadow::{outside_silhouettes, softly_sunlit, unmasked};
import package::varyings::{Varyings, riders};
import package::view::{on_screen, toward_eye, unit, view};

@group(0) @binding(10) var ripples: texture_2d<f32>;
@group(0) @binding(11) var ground_mirror: texture_2d<f32>;

// What soaked cloth keeps of its colour, and its highlight's exponent and strength.
const WET_DARKENING: f32 = 0.45;
const WET_GLOSS: vec2f = vec2f(30.0, 0.16);
// What unlit scenery keeps of its light in a silhouette.
const BAKED_SHADE: f32 = 0.45;
// Of red, green and blue, in nanometres.
const WAVELENGTHS: vec3f = vec3f(630.0, 532.0, 465.0);

fn texel_of(in: Varyings) -> vec4f {
    @if(GLOSSY || MIRRORS || UNLIT || PUDDLE) return maps::base_color(in.uvs) * in.tint;
    // A highlight this broad is as good as diffuse.
    @if(!(GLOSSY || MIRRORS || UNLIT || PUDDLE)) return maps::base_color(in.uvs) * in.tint + vec4f(vec3f(in.added.w), 0.0);
}

fn bitangent(in: Varyings) -> vec3f {
    @if(GLASS) return cross(in.normal.xyz, in.tangent.xyz) * sign(in.tangent.w);
    @if(!GLASS) return cross(in.normal.xyz, in.tangent.xyz) * in.tangent.w;
}

// Not quite of unit length.
fn normal_of(in: Varyings, is_front: bool) -> vec3f {
    var normal = in.normal.xyz;
    @if(NORMAL_MAP) normal = mat3x3f(in.tangent.xyz, bitangent(in), normal) * (maps::normal(in.uvs) * 2.0 - 1.0);
    @if(TWO_SIDED) normal *= select(-1.0, 1.0, is_front);
    return normal;
}

// A highlight's exponent, for the square of the cosine, and its strength.
fn gloss_of(in: Varyings) -> vec2f {
    @if(!ROUGHNESS_MAP) return vec2f(material.exponent, in.added.w);
    @if(ROUGHNESS_MAP) {
        let exponent = pow(maps::metallic_roughness(in.uvs).x * material.roughness + 0.04, -4.0);
        return vec2f(exponent, in.added.w * exponent + in.added.w);
    }
}

fn blinn(normal: vec3f, half: vec3f, exponent: f32) -> f32 {
    let lengths = vec2f(saturate(dot(normal, half)), dot(normal, normal));
    let squares = lengths * vec2f(lengths.x, dot(half, half)) + vec2f(1e-20, 1e-12);
    return pow(squares.x / squares.y, exponent);
}

// Kajiya and Kay's, twice: off the fibre's surface toward the root, and through it toward the tip.
fn on_strands(in: Varyings, normal: vec3f) -> vec2f {
    let strand = unit(bitangent(in) * material.grain.x - in.tangent.xyz * material.grain.y);
    let half = unit(in.aim.xyz);
    let cosines = dot(strand, half) + dot(normal, half) * vec2f(0.06, -0.14);
    return pow(saturate(1.0 - cosines * cosines) + 1e-12, vec2f(70.0, 18.0)) * vec2f(0.07, 0.55);
}

// Airy's sum of the echoes in a film, over what would reflect `f0`.
fn through_film(in: Varyings, facing: f32, f0: vec3f) -> vec3f {
    let ior = material.film_ior;
    let nanometres = mix(material.film_thickness.x, material.film_thickness.y, maps::film_thickness(in.uvs));
    let detour = 2.0 * nanometres * sqrt(ior * ior - 1.0 + facing * facing);
    let top = (1.0 - ior) / (1.0 + ior);
    let bare = -sqrt(clamp(f0, vec3f(0.0), vec3f(0.99)));
    let bottom = (bare - top) / (1.0 - bare * top);
    // Drivers' cosines agree only near 0.
    let beat = 2.0 * top * bottom * cos(2.0 * PI * fract(detour / WAVELENGTHS));
    return mix(f0, (top * top + bottom * bottom + beat) / (1.0 + top * top * bottom * bottom + beat), material.iridescence);
}

fn mirroring(in: Varyings, color: vec3f, normal: vec3f, diffuse: vec3f, lit: f32, lamps: vec3f) -> vec3f {
    let to_eye = toward_eye(in.aim.xyz);
    let facing = dot(normal, to_eye);
    let ray = normal * (2.0 * facing) - to_eye;
    let finish = vec2f(material.roughness, material.metallic) * maps::metallic_roughness(in.uvs);
    let exponent = 0.5 * pow(finish.x + 0.04, -4.0);
    let sun = lighting.lights[0];
    let glint = pow(saturate(dot(ray, sun.toward)) + 1e-12, exponent) * (exponent + 0.5) * (lit * (0.5 / PI));
    var mirrored = environment_light(ray, finish.x) * maps::occlusion(in.uvs) + sun.color * glint;
    // Lamps leave no highlight, so their light is mirrored as if it were spread over the sky.
    @if((METAL || FILM) && !BAKED && !TABLED) if object.lamps[0].inverse_range >= 0.0 {
        mirrored += max(in.ambient.rgb - rough_ambient(in.normal.xyz), vec3f(0.0));
    }
    @if((METAL || FILM) && (BAKED || TABLED)) mirrored += lamps;

    var f0 = mix(material.f0 * in.added.w, color, finish.y);
    @if(FILM) f0 = through_film(in, facing, f0);
    // Threads shine in their own colour.
    @if(SATIN) f0 += color * 0.5;
    var share = mix(f0, max(f0, vec3f(in.added.w * material.rim_gloss)), grazing(facing));
    @if(SATIN) share *= material.specular * maps::specular(in.uvs);
    var below = color * diffuse;
    @if(GLASS) {
        let path = material.thickness * maps::thickness(in.uvs) * abs(in.tangent.w);
        let uv = on_screen(in.aim.xyz + refract(-to_eye, normal, 1.0 / material.ior) * path);
        let behind = textureSampleLevel(backdrop, smooth_sampler, uv, log2(1.0 + 0.1 * finish.x * finish.x * view.size.y));
        let seen = (behind.rgb + (1.0 - behind.a) * environment_light(-to_eye, finish.x)) * exp(-min(material.absorption * path, vec3f(50.0)));
        below = mix(below, color * seen, material.transmission * maps::transmission(in.uvs));
    }
    return below * (1.0 - finish.y) * (1.0 - share.g) + mirrored * share;
}

// Ground that is not under water is still wet, and mirrors dimly through its own bumps.
fn under_puddles(in: Varyings, alpha: f32, normal: vec3f, dry: vec3f) -> vec3f {
    let water = saturate(in.aim.z - 6.0 * alpha);
    let rippled = (textureSampleLevel(ripples, repeating, in.aim.xy, 0.0).zw - 128.0 / 255.0) * lighting.puddles.y;
    let uv = in.clip.xy * view.pixel + mix(normal.xz * vec2f(0.1, 0.45), rippled, water);
    let shares = mix(vec2f(0.7, 0.3), vec2f(0.4, 1.0), water);
    return mix(dry * shares.x, decode(textureSampleLevel(ground_mirror, smooth_sampler, uv, 0.0)), shares.y * in.added.w);
}

// What a white matt surface sends back of the table's lights, then what its outline does.
@if(LAMP_LOOP)
fn lamplight(position: vec3f, normal: vec3f, masked: vec4f) -> mat2x3f {
    let near = lamps_near(position);
    var sums = mat2x3f();
    for (var nth = 0; nth < MOST_LAMPS; nth++) {
        let own = nth_arrival(nth, near, position, normal, masked);
        if own.min_roughness < 0.0 {
            break;
        }
        sums[0] += own.light * (saturate(dot(normal, own.toward)) * (1.0 / PI));
        @if(BACKLIT) sums[1] += own.light * grazed(normal, toward_eye(position), own.toward);
    }
    return sums;
}

fn light_of(in: Varyings, texel: vec4f, is_front: bool) -> vec3f {
    let sun = lighting.lights[0];
    var normal = normal_of(in, is_front);
    @if(DECALS) normal = painted_normal(in.clip, normal, in.normal.xyz);
    @if(MIRRORS || DECALS) normal = unit(normal);
    var masked = vec4f(1.0);
    @if(SCREEN_MASK) masked = mask_under(in.clip);
    var open = softly_sunlit(in.shadow.xyz);
    @if(SCREEN_MASK) open *= masked.r;
    var sunlit = open;
    @if(SILHOUETTES) sunlit *= outside_silhouettes(riders(in));
    @if(MASK) sunlit *= unmasked(in.clip);
    var cosine = saturate(dot(normal, sun.toward));
    // Pits that face the sun keep a rough surface bright until close to its shadow.
    @if(STONE) cosine /= 0.6 + 0.4 * cosine;
    let lit = cosine * sunlit;

    var ambient = in.ambient.rgb;
    var lamps = vec3f(0.0);
    @if(BAKED) {
        take_bake(in.shadow.xyz, unit(in.normal.xyz), in.uvs.zw, is_front);
        ambient = ambient_light(unit(normal));
        lamps = in.ambient.rgb;
    }
    @if(SCREEN_MASK) ambient *= masked.a;
    @if(BUFFERS) lamps += diffuse_under(in.clip);
    @if(LAMP_LOOP) let looped = lamplight(in.shadow.xyz, unit(normal), masked);
    @if(LAMP_LOOP) lamps += looped[0];
    // Most of it comes from above, so bumps show in the shade too.
    @if(NORMAL_MAP && !TWO_SIDED && !PUDDLE && !BAKED) ambient += ambient * (normal.y - in.normal.y) * 0.6;
    @if(OCCLUSION_MAP) ambient *= mix(1.0, maps::occlusion(in.uvs), material.occlusion_strength);
    @if(BAKED || TABLED) ambient += lamps;
    let diffuse = ambient + lighting.sun_on_white * lit;
    var color = texel.rgb;
    @if(DECALS) color = painted_color(in.clip, color);
    @if(LEDGER) noted_base = vec4f(color, 0.0);
    @if(LEDGER) noted_indirect = vec4f(color * (ambient - lamps), sunlit);
    var gloss = gloss_of(in);
    @if(WET) {
        let mixed = mix(vec3f(1.0, gloss), vec3f(WET_DARKENING, WET_GLOSS), textureSampleLevel(wetness, smooth_sampler, riders(in).xyz, 0.0).x);
        color *= mixed.x;
        gloss = mixed.yz;
    }
    // Its pale grains are the polished ones.
    @if(STONE && GLOSSY) gloss.y *= 4.0 * color.g;

    var light = color * diffuse + in.added.rgb;
    @if(GLOSSY && !MIRRORS && !HAIR && !PUDDLE) light += sun.color * (blinn(normal, in.aim.xyz, gloss.x) * gloss.y * lit);
    @if(HAIR) {
        let shine = on_strands(in, normal) * lit;
        light += sun.color * (shine.x * saturate(40.0 * color.g) + color * shine.y);
    }
    @if(MIRRORS) light = mirroring(in, color, normal, diffuse, lit, lamps) + in.added.rgb;
    @if(PUDDLE && BLENDED) let dryness = maps::base_color(in.uvs).a;
    @if(PUDDLE && !BLENDED) let dryness = texel.a;
    @if(PUDDLE) light = under_puddles(in, dryness, normal, color * diffuse) + in.added.rgb;
    @if(BACKLIT && !SILHOUETTES) light += sun.color * (riders(in).w * open);
    @if(BACKLIT && LAMP_LOOP) light += looped[1] * material.backlight;
    @if(EMISSIVE_MAP || (GLOWS && CANCELS)) light += material.emissive * authored() * maps::emissive(in.uvs);
    // Its light is baked into it, but fighters must not float over it.
    @if(UNLIT && SILHOUETTES) color *= mix(BAKED_SHADE, 1.0, outside_silhouettes(riders(in)));
    @if(UNLIT) light = color * authored() + in.added.rgb;
    return light;
}
