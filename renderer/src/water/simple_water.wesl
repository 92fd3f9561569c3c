// Water for the simple model. What varies slowly is found at the vertices, and waves bend the picture by their slope alone.

import package::hdr::decode;
import package::lighting::{clarity, environment_light, lighting, rough_ambient, smooth_sampler};
import package::pool::{F0, UP, across_grid, behind_color, mirror, on_grid, pool, slopes_at};
import package::shadow::{in_map, in_silhouettes, outside_silhouettes, softly_sunlit};
import package::view::{toward_eye, view};

// The square of the slope over which the sun's glint fades, and its peak for each lux.
const GLINT_WIDTH: f32 = 0.012;
const GLINT: f32 = 0.9;

struct Varyings {
    @builtin(position) clip: vec4f,
    // In the grid, and from there to over the bed, for each metre of view that lies under water.
    @location(0) uvs: vec4f,
    // Toward the eye, with x and z negated; and how far along the view it is.
    @location(1) to_eye: vec4f,
    // The slope that would mirror the sun; the metres that light travels for each metre of view; the shift of a slope.
    @location(2) optics: vec4f,
    @location(3) shadow: vec3f,
    @location(4) silhouettes: vec4f,
    // On a level white surface: the sky's light, with the strength of caustics; the sun's, with the haze's clarity.
    @location(5) sky: vec4f,
    @location(6) sun: vec4f,
}

@vertex
fn place(@builtin(vertex_index) index: u32) -> Varyings {
    let position = on_grid(index);
    let to_eye = toward_eye(position);
    let toward = lighting.lights[0].toward;
    let half = to_eye + toward;
    let ahead = dot(position - view.eye, view.forward);
    let stretch = 1.0 / max(abs(dot(to_eye, view.forward)), 0.1);
    let sun = lighting.sun_on_white * saturate(toward.y);
    let sky = rough_ambient(UP);
    var out: Varyings;
    out.clip = view.world_to_clip * vec4f(position, 1.0);
    out.uvs = vec4f(across_grid(position), (0.6 * abs(to_eye.y) * toward.xz - to_eye.xz) * stretch / pool.size);
    out.to_eye = vec4f(to_eye * vec3f(-1.0, sign(to_eye.y), -1.0), ahead);
    // A refracted ray is steep, so light goes down and comes back in little more than twice the depth.
    let path = stretch * min(2.3 * abs(to_eye.y), 1.0 + abs(to_eye.y));
    out.optics = vec4f(-half.xz / max(half.y, 1e-3), path, 0.25 * pool.refraction / (length(view.up) * mix(1.0, max(ahead, view.near), view.perspective)));
    out.shadow = in_map(position, UP);
    out.silhouettes = in_silhouettes(position);
    out.sky = vec4f(sky, pool.caustics * 0.35 / pool.cell_size * sun.g / (sun.g + sky.g + 1e-9));
    out.sun = vec4f(sun, clarity(ahead));
    return out;
}

// Its alpha is how far along the view it is.
fn behind(uv: vec2f) -> vec4f {
    return textureSampleLevel(behind_color, smooth_sampler, uv, 0.0);
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let waves = slopes_at(in.uvs.xy);
    let uv = in.clip.xy * view.pixel;
    let straight = behind(uv);
    let bent = behind(uv + waves.xy * (saturate(straight.a - in.to_eye.w) * in.optics.w));
    // What stands in front of the water must not be seen through it.
    let seen = mix(straight, bent, saturate((bent.a - in.to_eye.w) * 20.0));
    let under = max(seen.a - in.to_eye.w, 0.0);
    let kept = exp2(vec4f(pool.absorption, waves.w) * (under * in.optics.z * -1.442695));

    var sunlit = softly_sunlit(in.shadow);
    @if(SILHOUETTES) sunlit *= outside_silhouettes(in.silhouettes);
    let daylight = in.sky.rgb + in.sun.rgb * sunlit;
    let focus = saturate(0.35 - slopes_at(in.uvs.xy + in.uvs.zw * under).z * in.sky.w * saturate(under) * sunlit);
    let clear = mix(pool.scattered * daylight, seen.rgb * (focus * focus * 2.0 + 0.755), kept.rgb);
    let below = mix(pool.mud * daylight, clear, kept.a);

    @if(MIRROR) let above = decode(textureSampleLevel(mirror, smooth_sampler, uv + waves.xy * vec2f(0.1, 0.3), 0.0));
    @if(!MIRROR) let above = environment_light(in.to_eye.xyz - 2.0 * vec3f(waves.x, 0.0, waves.y), 0.05);
    let fresnel = mix(F0, 1.0, pow(0.9 * saturate(1.0 - dot(vec3f(waves.x, 1.0, waves.y), in.to_eye.xyz)) + 1e-6, 4.0));
    let off = waves.xy - in.optics.xy;
    let glint = saturate(1.0 - dot(off, off) * (1.0 / GLINT_WIDTH));
    var light = mix(below, above, fresnel) + lighting.lights[0].color * (pow(glint + 1e-6, 8.0) * sunlit * GLINT);
    @if(HAZE) light = mix(lighting.haze.rgb, light, in.sun.w);
    return vec4f(min(light, vec3f(30000.0)), 1.0);
}
