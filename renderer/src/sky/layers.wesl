// A sheet of cloud, from six samples of noise: three octaves, in two copies that the flow carries along by turns.

import package::brdf::PI;

struct Layer {
    // From metres to the noise's coordinates, and where the eye is in them.
    to_noise: vec4f,
    offset: vec2f,
    // How far the fine octaves have slid over the coarse one.
    churn: vec2f,
    light: vec3f,
    // Over the eye.
    height: f32,
    // The noise's value at a cloud's edge.
    threshold: f32,
    density: f32,
    // How far the flow has carried the first copy, from 0 to 1, and the metres that it does in all.
    cycle: f32,
    carried: f32,
}

// What the layers share.
struct Weather {
    toward: vec3f,
    // 1 over the side of the flow map, and where the eye is in it.
    flow_scale: f32,
    ambient: vec3f,
    flow_offset: vec2f,
}

@group(1) @binding(3) var tiling: sampler;
@group(1) @binding(4) var vapour: texture_2d<f32>;
@group(1) @binding(5) var flows: texture_2d<f32>;

const EARTH: f32 = 6.36e6;
// The metres over which a cloud fades 63% of the way into the sky.
const VISIBILITY: f32 = 45000.0;

// Its value, and its rise along each axis. The octaves are turned by whole numbers, so that all repeat together.
fn octaves(uv: vec2f, churn: vec2f, level: f32) -> vec3f {
    let second = mat2x2f(3.0, 2.0, -2.0, 3.0);
    let third = mat2x2f(7.0, -9.0, 9.0, 7.0);
    // A painted cloud has no frayed edge.
    @if(TOON) let finest = vec2f(1.0, 2.2);
    @if(!TOON) let finest = vec2f(0.0);
    let coarse = textureSampleLevel(vapour, tiling, uv, max(level, finest.x)).xyz;
    let middle = textureSampleLevel(vapour, tiling, second * uv + churn, max(level + 1.85, finest.y)).xyz;
    let fine = textureSampleLevel(vapour, tiling, third * uv - 2.0 * churn, level + 3.5).xyz;
    @if(TOON) return 0.97 * coarse + 0.2 * vec3f(middle.x, middle.yz * second * 0.2);
    @if(!TOON) return 0.92 * coarse + 0.36 * vec3f(middle.x, middle.yz * second * 0.4) + 0.2 * vec3f(fine.x, fine.yz * third * 0.12);
}

// Lays it over what is behind. `sight` has the angle that a pixel spans, and how far the ray goes. Alpha is what is left of the sun.
fn clouded(behind: vec4f, clear: vec3f, ray: vec3f, sight: vec2f, layer: Layer, weather: Weather) -> vec4f {
    let rise = ray.y * select(-1.0, 1.0, layer.height > 0.0);
    let height = abs(layer.height);
    // The Earth's curve brings it down to the horizon.
    let steepness = sqrt(rise * rise + 2.0 * height / EARTH + 1e-9);
    let away = 2.0 * height / (abs(rise) + steepness);
    let to_noise = mat2x2f(layer.to_noise.xy, layer.to_noise.zw);
    let scale = length(layer.to_noise.yw);
    let level = log2(256.0 * scale * away * sight.x * pow(steepness, -0.75) + 1e-6);

    let flow = textureSampleLevel(flows, tiling, ray.xz * (away * weather.flow_scale) + weather.flow_offset, 0.0).xyz;
    let cycles = fract(layer.cycle + flow.z + vec2f(0.0, 0.5)) - 0.5;
    let uv = to_noise * (ray.xz * away) + layer.offset;
    let carried = to_noise * flow.xy * layer.carried;
    let noise = mix(octaves(uv - carried * cycles.x, layer.churn, level), octaves(uv - carried * cycles.y, layer.churn, level), smoothstep(0.0, 0.5, abs(cycles.x)));

    let thickness = max(noise.x - layer.threshold, 0.0);
    let slope = noise.yz * to_noise / scale;
    let cosine = dot(ray, weather.toward);
    // The way to the sun leads through less of it where it thins that way. Low down, the eye sees its near walls too.
    let sunward = dot(slope, weather.toward.xz) * 0.9 - dot(slope, ray.xz) * (0.55 - 0.45 * cosine);
    let shade = max(thickness * select(0.15, 0.62, layer.height > 0.0) + sunward * saturate(0.4 + thickness) + 0.1, 0.0) * layer.density;
    let fade = exp(-away / VISIBILITY) * saturate(60.0 * rise) * saturate(height * 0.02) * saturate(0.02 * (sight.y - away));
    @if(TOON) {
        let edge = 0.02 + 0.05 * exp2(level);
        let opacity = smoothstep(0.0, edge, thickness) * saturate(0.2 + 0.4 * layer.density) * saturate(3.0 * fade);
        let light = mix(vec3f(0.3) * layer.light + 0.45 * weather.ambient, 0.1 * layer.light + 0.95 * weather.ambient, smoothstep(-8.0 * edge, 8.0 * edge, shade - 3.6));
        return mix(behind, vec4f(light, 0.0), opacity);
    }
    @if(!TOON) {
        let depth = layer.density * thickness * saturate(0.08 + 0.75 * thickness) * (0.6 + 0.1 / (steepness + 0.1));
        // Its thin edges send the sun onward, and its heart spreads what is left to all sides.
        let onward = 0.16 / pow(1.36 - 1.2 * cosine, 1.5) * exp(-0.6 * depth);
        let sunlit = 0.11 + 0.55 / (1.0 + 0.14 * shade + 0.02 * shade * shade) + onward;
        // A low sun only grazes its top.
        let light = layer.light * (sunlit * select(0.45 + 0.8 * saturate(weather.toward.y), 1.0, layer.height > 0.0) / PI) + weather.ambient * (0.55 + 0.35 / (1.0 + 0.2 * depth));
        // Under a closed deck, the far air is as grey as the cloud.
        var closed = saturate(-0.8 * layer.threshold - 0.3) * saturate(0.3 * layer.density) * f32(layer.height > 0.0) * saturate(1.0 + 12.0 * ray.y);
        @if(VEIL) closed = 0.0;
        let grey = layer.light * (0.16 / PI) + 0.7 * weather.ambient;
        let far = mix(behind, vec4f(grey, 0.0), closed * (1.0 - fade));
        return mix(far, vec4f(mix(mix(clear, grey, closed), light, fade), 0.0), (1.0 - exp(-depth)) * saturate(8.0 * fade));
    }
}
