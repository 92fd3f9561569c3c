import package::view::cover;

struct Finish {
    // Premultiplied; shows where the scene's alpha is not 1.
    background: vec4f,
    // Added to the metered exposure.
    stops: f32,
    bloom_strength: f32,
    // The strength of each.
    grades: vec4f,
}

@group(0) @binding(0) var<uniform> finish: Finish;
@group(0) @binding(1) var light: texture_2d<f32>;
@group(0) @binding(2) var metered: texture_2d<f32>;
@group(0) @binding(3) var bloom: texture_2d<f32>;
@group(0) @binding(4) var bloom_sampler: sampler;
@group(0) @binding(5) var grade_0: texture_3d<f32>;
@group(0) @binding(6) var grade_1: texture_3d<f32>;
@group(0) @binding(7) var grade_2: texture_3d<f32>;
@group(0) @binding(8) var grade_3: texture_3d<f32>;

struct Varyings {
    @builtin(position) pixel: vec4f,
    // What the scene and its glow are multiplied by.
    @location(0) @interpolate(flat, either) gains: vec2f,
    @location(1) uv: vec2f,
}

@vertex
fn place(@builtin(vertex_index) corner: u32) -> Varyings {
    var exposure = 1.0;
    @if(AUTO_EXPOSURE)
    exposure = exp2(min(textureLoad(metered, vec2i(0), 0).x + finish.stops, 40.0));
    return Varyings(vec4f(cover(corner), 0.0, 1.0), exposure * vec2f(1.0 - finish.bloom_strength, finish.bloom_strength), cover(corner) * vec2f(0.5, -0.5) + 0.5);
}

// Khronos PBR Neutral.
fn neutral(light: vec3f) -> vec3f {
    let low = min(light.rg, vec2f(light.b, 0.08));
    let darkest = min(low.x, low.y);
    let color = light + darkest * (6.25 * darkest - 1.0);
    let high = max(color.rg, vec2f(color.b, 0.76));
    let peak = max(high.x, high.y);
    let compressed = 1.0 - 0.24 * 0.24 / (peak - 0.52);
    return mix(vec3f(compressed), color * (compressed / peak), 1.0 / (0.15 * (peak - compressed) + 1.0));
}

// Stephen Hill's fit, brightened by 1 / 0.6 so that it suits the same exposure as the others.
fn aces(light: vec3f) -> vec3f {
    let inward = mat3x3f(0.59719, 0.35458, 0.04823, 0.07600, 0.90834, 0.01566, 0.02840, 0.13383, 0.83777);
    let outward = mat3x3f(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
    let x = light / 0.6 * inward;
    return (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081) * outward;
}

// Troy Sobotka's AgX, with Benjamin Wrensch's polynomial for its curve.
fn agx(light: vec3f) -> vec3f {
    let inward = mat3x3f(0.842479, 0.078434, 0.079224, 0.042328, 0.878469, 0.079166, 0.042376, 0.078434, 0.879143);
    let outward = mat3x3f(1.196879, -0.098021, -0.099030, -0.052897, 1.151903, -0.098961, -0.052972, -0.098043, 1.151074);
    let x = saturate((log2(max(light * inward, vec3f(1e-10))) + 12.47393) / 16.5);
    let curve = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(max(curve * outward, vec3f(1e-10)), vec3f(2.2));
}

fn tone_map(light: vec3f) -> vec3f {
    var color = light;
    @if(NEUTRAL)
    color = neutral(color);
    @if(ACES)
    color = aces(min(color, vec3f(1e6)));
    @if(AGX)
    color = agx(color);
    return saturate(color);
}

// From 0 to 255, and a half to round by.
fn to_srgb(color: vec3f) -> vec3f {
    let curve = pow(max(color, vec3f(0.0031308)), vec3f(1.0 / 2.4)) * (1.055 * 255.0) + (0.5 - 0.055 * 255.0);
    return min(curve, color * (12.92 * 255.0) + 0.5);
}

fn looked_up(table: texture_3d<f32>, color: vec3f, strength: f32) -> vec3f {
    let side = f32(textureDimensions(table).x);
    return mix(color, saturate(textureSampleLevel(table, bloom_sampler, (color * (side - 1.0) + 0.5) / side, 0.0).rgb), strength);
}

// Of what `to_srgb` gives.
fn graded(shown: vec3f) -> vec3f {
    var color = (shown - 0.5) / 255.0;
    @if(GRADE_0) color = looked_up(grade_0, color, finish.grades.x);
    @if(GRADE_1) color = looked_up(grade_1, color, finish.grades.y);
    @if(GRADE_2) color = looked_up(grade_2, color, finish.grades.z);
    @if(GRADE_3) color = looked_up(grade_3, color, finish.grades.w);
    return color * 255.0 + 0.5;
}

@fragment
fn develop(in: Varyings) -> @location(0) vec4f {
    var scene = textureLoad(light, vec2i(in.pixel.xy), 0);
    @if(OPAQUE) scene.a = 1.0;
    var glow = vec3f(0.0);
    @if(BLOOM) glow = textureSampleLevel(bloom, bloom_sampler, in.uv, 0.0).rgb * in.gains.y;
    let uncovered = finish.background * (1.0 - scene.a);
    @if(LINEAR)
    return vec4f(scene.rgb * in.gains.x + glow, scene.a) + uncovered;
    @if(!LINEAR) {
        let covered = tone_map(scene.rgb * in.gains.x / max(scene.a, 1e-4) + glow) * scene.a;
        let alpha = scene.a + uncovered.a;
        let color = (covered + uncovered.rgb + glow * uncovered.a) / max(alpha, 1e-4);
        var shown = vec4f(to_srgb(saturate(color)), saturate(alpha) * 255.0 + 0.5);
        @if(GRADE_0) shown = vec4f(graded(shown.rgb), shown.a);
        @if(PREMULTIPLIED && !OPAQUE) shown = vec4f(mix(vec3f(0.5), shown.rgb, saturate(alpha)), shown.a);
        // Rounded here, because drivers round differently.
        return floor(shown) / 255.0;
    }
}
