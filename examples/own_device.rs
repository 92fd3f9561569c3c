//! Draws on a wgpu device that the program has opened itself, and hands the picture back as wgpu's own texture.

use diptych::backend_wgpu::{WgpuBackend, wgpu};
use diptych::hal::{Gpu, Target};
use diptych::renderer::Output;
use diptych::world::{SceneSource, World};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&WgpuBackend::descriptor(&adapter)))?;

    let backend = WgpuBackend::adopt(&adapter, device.clone(), queue.clone());
    let gpu = &mut Gpu::new(Box::new(backend), Target::native());
    let mut world = World::new(gpu, &SceneSource::find("dojo")?.load()?)?;
    let picture = world.draw(gpu, Output::Display)?;
    let picture = gpu.backend_mut::<WgpuBackend>().and_then(|own| own.texture(picture)).ok_or("it is gone")?;

    // Any pass of the program's can now sample or copy it.
    let copy = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: picture.size(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: picture.format(),
        usage: wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_texture(picture.as_image_copy(), copy.as_image_copy(), copy.size());
    queue.submit([encoder.finish()]);
    println!("copied {}×{} texels of {:?}", copy.width(), copy.height(), copy.format());
    Ok(gpu.finish()?)
}
