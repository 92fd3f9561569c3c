//! The HAL alone: one triangle, drawn by the same calls on either backend. Writes `hal.png`.

use diptych::assets::Image;
use diptych::hal::{Format, Load, PipelineDesc, Shader, ShaderFile};

const TRIANGLE: &str = "
@group(0) @binding(0) var<uniform> tint: vec4f;

struct Corner { @builtin(position) place: vec4f, @location(0) color: vec3f }

@vertex fn place(@builtin(vertex_index) index: u32) -> Corner {
    let angle = f32(index) * 2.0944;
    return Corner(vec4f(0.5 * sin(angle), 0.8 * cos(angle) - 0.2, 0.0, 1.0), vec3f(vec3u(index) == vec3u(0, 1, 2)));
}

@fragment fn paint(corner: Corner) -> @location(0) vec4f {
    return vec4f(corner.color, 1.0) * tint;
}";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut gpu = diptych::open("auto".parse()?)?;
    let shader = Shader::new(ShaderFile::new("triangle.wgsl", TRIANGLE));
    let pipeline = gpu.create_pipeline(&shader, &PipelineDesc::new(&[Format::Rgba8Srgb]))?;

    let mut frame = gpu.frame();
    let tint = frame.uniforms(&[1.0f32, 0.9, 0.8, 1.0]);
    let picture = frame.transient(Format::Rgba8Srgb, [640, 384]);
    let mut pass = frame.pass("triangle").color(picture, Load::Clear([0.02, 0.02, 0.03, 1.0]));
    pass.pipeline(pipeline).bind(0, &[tint.into()]).draw(0..3, 0..1);
    frame.submit()?;

    let pixels = gpu.read_texture(picture)?.as_chunks().0.to_vec();
    Ok(Image { size: [640, 384].into(), pixels }.save("hal.png")?)
}
