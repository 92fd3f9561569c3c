import package::brdf::PI;
import package::hdr::storable;
import package::lighting::lighting;
import package::view::{cover, view};

@group(1) @binding(0) var panorama: texture_2d<f32>;
@group(1) @binding(1) var wrapping: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) ray: vec3f,
}

@vertex
fn place(@builtin(vertex_index) corner: u32) -> Varyings {
    // Parallel rays would all show one colour, so an orthographic view gets the backdrop of an ordinary lens.
    let spread = mix(0.4 / length(view.up), 1.0, view.perspective);
    let clip = cover(corner);
    return Varyings(vec4f(clip, 0.0, 1.0), view.forward + (view.right * clip.x + view.up * clip.y) * spread);
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let around = atan2(in.ray.z, in.ray.x + 1e-20) / (2.0 * PI);
    let uv = vec2f(0.5 + around + lighting.environment_turn, atan2(length(in.ray.xz), in.ray.y) / PI);
    return vec4f(storable(textureSampleLevel(panorama, wrapping, uv, 0.0).rgb * lighting.dome_scale), 1.0);
}
