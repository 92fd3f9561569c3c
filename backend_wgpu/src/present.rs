//! Draws a picture to the window, whose surface may take no copies and have its channels in another order.

use std::borrow::Cow;

use diptych_hal::{Error, ErrorKind, Result, naga};
use wgpu::{CurrentSurfaceTexture, Surface, SurfaceConfiguration, TextureFormat};

use crate::fault::Fault;
use crate::resources::WgpuTexture;

pub(crate) struct Screen {
    surface: Surface<'static>,
    /// Its size is 0 while the surface needs to be configured.
    config: SurfaceConfiguration,
    copy: wgpu::RenderPipeline,
}

/// With a format that is not sRGB, since the picture is already encoded.
pub(crate) fn configuration(surface: &Surface, adapter: &wgpu::Adapter) -> Option<SurfaceConfiguration> {
    let is_plain = |format: &_| matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm);
    let format = surface.get_capabilities(adapter).formats.into_iter().find(is_plain)?;
    Some(SurfaceConfiguration {
        format,
        present_mode: wgpu::PresentMode::Fifo,
        ..surface.get_default_config(adapter, 0, 0)?
    })
}

impl Screen {
    pub fn new(device: &wgpu::Device, surface: Surface<'static>, config: SurfaceConfiguration) -> Self {
        let module = naga::front::wgsl::parse_str(include_str!("present.wgsl")).expect("the embedded shader is valid");
        let (label, source) = (Some("present"), wgpu::ShaderSource::Naga(Cow::Owned(module)));
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let (entry_point, targets) = (None, &[Some(config.format.into())]);
        let copy = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: None,
            vertex: wgpu::VertexState { module, entry_point, compilation_options: Default::default(), buffers: &[] },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point,
                compilation_options: Default::default(),
                targets,
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        });
        Self { surface, config, copy }
    }

    /// A window that is hidden, or is changing its size, misses the picture.
    pub fn show(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        fault: &Fault,
        picture: &WgpuTexture,
    ) -> Result<()> {
        let size = (picture.desc.size.x, picture.desc.size.y);
        if size != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = size;
            self.surface.configure(device, &self.config);
            // Asking a surface that has never been configured for a picture would panic.
            fault.take().inspect_err(|_| self.config.width = 0)?;
        }
        let next = match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(next) => next,
            CurrentSurfaceTexture::Suboptimal(next) => {
                self.config.width = 0;
                next
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {
                // With no refresh to wait for, the caller's loop would spin.
                std::thread::sleep(std::time::Duration::from_millis(16));
                return Ok(());
            }
            CurrentSurfaceTexture::Lost => {
                return Err(Error::new(ErrorKind::DeviceLost, "the window's surface was lost"));
            }
            _ => {
                self.config.width = 0;
                return Ok(());
            }
        };
        let entries =
            &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&picture.whole) }];
        let layout = &self.copy.get_bind_group_layout(0);
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        let (view, mut encoder) =
            (&next.texture.create_view(&Default::default()), device.create_command_encoder(&Default::default()));
        let color =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
        let mut pass = encoder
            .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() });
        pass.set_pipeline(&self.copy);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        queue.submit([encoder.finish()]);
        queue.present(next);
        Ok(())
    }
}
