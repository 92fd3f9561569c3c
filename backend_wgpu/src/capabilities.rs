use diptych_hal::{Capabilities, Compression, DeviceInfo, Error, ErrorKind, Result};
use wgpu::{Adapter, Backends, DeviceType, Features};

pub(crate) fn instance() -> wgpu::Instance {
    // It costs time for each draw of a multi-draw, but DX12 has no `instance_index` in indirect draws without it.
    let flags =
        if cfg!(windows) { wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL } else { wgpu::InstanceFlags::empty() };
    wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: Backends::PRIMARY,
        // wgpu's own environment variables switch the drivers' validation layers on.
        flags: flags.with_env(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    })
}

pub(crate) fn adapters(instance: &wgpu::Instance) -> Result<Vec<Adapter>> {
    let mut adapters = pollster::block_on(instance.enumerate_adapters(Backends::PRIMARY));
    if adapters.is_empty() {
        return Err(Error::new(
            ErrorKind::NoDevice,
            "no usable wgpu device: no Vulkan, Metal or DX12 driver was found",
        ));
    }
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    });
    Ok(adapters)
}

pub(crate) fn info(adapter: &Adapter) -> DeviceInfo {
    let info = adapter.get_info();
    let api = if info.backend == wgpu::Backend::Dx12 { "DX12".into() } else { format!("{:?}", info.backend) };
    DeviceInfo {
        backend: "wgpu".into(),
        api,
        name: info.name,
        software: info.device_type == DeviceType::Cpu,
        _more: (),
    }
}

pub(crate) fn request(adapter: &Adapter) -> wgpu::DeviceDescriptor<'static> {
    let useful = Features::TIMESTAMP_QUERY
        | Features::DEPTH32FLOAT_STENCIL8
        | Features::FLOAT32_FILTERABLE
        | Features::FLOAT32_BLENDABLE
        | Features::TEXTURE_COMPRESSION_BC
        | Features::TEXTURE_COMPRESSION_ETC2
        | Features::INDIRECT_FIRST_INSTANCE;
    wgpu::DeviceDescriptor {
        required_features: adapter.features() & useful,
        required_limits: adapter.limits(),
        ..Default::default()
    }
}

pub(crate) fn of(device: &wgpu::Device) -> Capabilities {
    let (features, limits) = (device.features(), device.limits());
    let compressions =
        [(Features::TEXTURE_COMPRESSION_BC, Compression::Bc7), (Features::TEXTURE_COMPRESSION_ETC2, Compression::Etc2)];
    Capabilities {
        multi_draw: features.contains(Features::INDIRECT_FIRST_INSTANCE),
        compression: compressions.into_iter().find(|own| features.contains(own.0)).map(|own| own.1),
        stencil: features.contains(Features::DEPTH32FLOAT_STENCIL8),
        float32_filter: features.contains(Features::FLOAT32_FILTERABLE),
        float32_blend: features.contains(Features::FLOAT32_BLENDABLE),
        texture_side: limits.max_texture_dimension_2d,
        texture_layers: limits.max_texture_dimension_3d.min(limits.max_texture_array_layers),
        samplers: limits.max_samplers_per_shader_stage.min(limits.max_sampled_textures_per_shader_stage),
        attributes: limits.max_vertex_attributes,
        varyings: limits.max_inter_stage_shader_variables,
        color_targets: limits.max_color_attachments.min(crate::pass::MOST_COLORS as u32),
        workgroup_threads: limits.max_compute_invocations_per_workgroup,
        uniform_bytes: limits.max_uniform_buffer_binding_size.min(u32::MAX.into()) as u32,
        buffer_bytes: limits.max_buffer_size.min(limits.max_storage_buffer_binding_size).min(1 << 30) as u32,
        ..Capabilities::MOST
    }
}
