import package::canvas::{ahead_at, color_at};
import package::given::given;
import package::stage::Pixel;
import package::user::shade;
import package::view::{cover, point_at, view};

@vertex
fn place(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(cover(corner), 0.0, 1.0);
}

@fragment
fn run(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(at.xy);
    let uv = at.xy * view.pixel;
    @if(BEFORE_LIGHT) let before = vec4f(1.0);
    @if(!BEFORE_LIGHT) let before = color_at(pixel);
    // `shade` must return a `vec4f`.
    let color: vec4f = shade(Pixel(pixel, uv, before, point_at(uv, ahead_at(pixel)), ahead_at(pixel), given.time));
    @if(BEFORE_LIGHT) return saturate(vec4f(color.r, 1.0, 1.0, color.a));
    // Rounded here, because drivers round differently.
    @if(DISPLAY) return floor(saturate(color) * 255.0 + 0.5) / 255.0;
    @if(AFTER_LIGHT || BEFORE_POST) return clamp(color, vec4f(0.0), vec4f(vec3f(30000.0), 1.0));
}
