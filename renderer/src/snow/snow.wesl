import package::brdf::PI;
import package::lighting::{arriving, clarity, grain, lighting, repeating, rough_ambient, smooth_sampler};
import package::mark::{lifted, mark};
import package::sheet::{position_at, sharp, sheet, soft};
import package::view::{toward_eye, view};

// Ice lets blue travel farthest, so the blurred light has more of it.
const SPREAD: vec3f = vec3f(0.75, 0.95, 1.2);

struct Varyings {
    @builtin(position) clip: vec4f,
    // In its own cells, and in the grain.
    @location(0) uvs: vec4f,
    // With the level at which the grain is read.
    @location(1) ambient: vec4f,
    // With how far its glints have turned.
    @location(2) sun: vec4f,
    @location(3) haze: vec3f,
    // The slope that would mirror the sun.
    @location(4) mirroring: vec2f,
}

// Each vertex stands on the middle of a cell, so that one unfiltered fetch gives its height.
@vertex
fn place(@builtin(vertex_index) index: u32) -> Varyings {
    let side = sheet.quads + 1u;
    let cell = vec2u(index % side, index / side) * vec2u(snow_size() - 1) / sheet.quads;
    let position = position_at(vec2f(cell) + 0.5, snow_load(vec2i(cell)).x);
    let to_eye = toward_eye(position);
    let half = to_eye + lighting.lights[0].toward;
    let distance = distance(position, view.eye);
    let clear = clarity(distance);
    var ambient = rough_ambient(vec3f(0.0, 1.0, 0.0));
    for (var index = 1u; index < 35u; index++) {
        if lighting.lights[index].inverse_range < 0.0 {
            break;
        }
        let lamp = arriving(lighting.lights[index], position);
        ambient += lighting.lights[index].color * (lamp.w * saturate(lamp.y) * (1.0 / PI));
    }
    // By a pixel's width alone, so that glints stay sharp where the snow is seen at a slant.
    let texels = 2.0 * length(view.up) * view.pixel.y * mix(1.0, distance, view.perspective) * sheet.grain_scale * 128.0;
    let uv = (vec2f(cell) + 0.5) / vec2f(snow_size());
    return Varyings(
        view.world_to_clip * vec4f(lifted(position), 1.0),
        vec4f(uv, position.xz * sheet.grain_scale),
        vec4f(ambient * clear, log2(texels + 1e-9) + 0.2),
        vec4f(lighting.sun_on_white * clear, dot(to_eye, vec3f(5.0, 7.0, 3.0))),
        lighting.haze.rgb * (1.0 - clear),
        -half.xz / max(half.y, 0.05),
    );
}

@if(SHADE)
@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let own = textureSampleLevel(sharp, smooth_sampler, in.uvs.xy, 0.0);
    let around = textureSampleLevel(soft, smooth_sampler, in.uvs.xy, 0.0);
    let detail = textureSampleLevel(grain, repeating, in.uvs.zw, in.ambient.w) - vec4f(0.5, 0.5, 0.0, 0.0);
    let trodden = saturate(own.y * 1.3);
    let direct = own.x - own.x * dot(detail.xy, lighting.lights[0].toward.xz) * 0.9;
    let sun = in.sun.rgb * mix(vec3f(direct), vec3f(around.x), saturate(SPREAD * sheet.translucency));
    // A print's walls hide part of the sky.
    let diffuse = mix(sheet.color, sheet.slush_color, trodden) * (sun + in.ambient.rgb * (1.0 - 0.3 * around.y + 0.15 * detail.x));

    // Each crystal flashes as the eye passes its own angle. Slush has none, but a broad wet sheen.
    let flash = pow(abs(fract(detail.a + in.sun.w) * 2.0 - 1.0) + 1e-6, 8.0) * detail.b * sheet.sparkle * 8.0;
    let off = own.zw + detail.xy - in.mirroring;
    let sheen = 0.25 / (1.0 + 5.0 * dot(off, off));
    return vec4f(min(diffuse + in.haze + in.sun.rgb * (mix(flash, sheen, trodden) * own.x), vec3f(30000.0)), 1.0);
}

@if(!SHADE)
@fragment
fn diagnose(in: Varyings) -> @location(0) vec4f {
    let slope = textureSampleLevel(sharp, smooth_sampler, in.uvs.xy, 0.0).zw;
    return mark(normalize(vec3f(-slope.x, 1.0, -slope.y)));
}
