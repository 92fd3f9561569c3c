// Presses a ring into the ripples, all in whole cells.

struct Dent {
    @builtin(position) pixel: vec4f,
    // Its middle and radius, and the height that it leaves.
    @location(0) @interpolate(flat, either) shape: vec4f,
}

// The number of cells a side.
@group(0) @binding(0) var<uniform> cells: vec4f;

@vertex
fn place(@location(0) shape: vec4f, @builtin(vertex_index) corner: u32) -> Dent {
    let side = vec2f(f32(corner % 2u), f32(corner > 1u && corner < 5u)) * 2.0 - 1.0;
    return Dent(vec4f(((shape.xy + side * shape.z) / cells.x - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0), shape);
}

@fragment
fn press(in: Dent) -> @location(0) vec4f {
    let away = in.pixel.xy - in.shape.xy;
    if dot(away, away) > in.shape.z * in.shape.z {
        discard;
    }
    return vec4f(in.shape.w);
}
