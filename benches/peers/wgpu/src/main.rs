//! The bare wgpu loop: no culling, no sorting, no render bundles, nothing uploaded per frame but the camera and what moves.
//! With the word `stored` after the scene, instances are read from a storage buffer, and not as attributes.
use common::*;
use wgpu::{util::DeviceExt, *};

const SHADER: &str = "
struct Frame { view_projection: mat4x4f, eye: vec4f, light: vec4f }
struct Object { model: mat4x4f, colour: vec4f, BONES }
@group(0) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(0) var<uniform> object: Object;
struct Out { @builtin(position) clip: vec4f, @location(0) world: vec3f, @location(1) n: vec3f }
fn place(model: mat4x4f, position: vec3f, normal: vec3f) -> Out {
    let p = model * vec4f(position, 1.0);
    return Out(frame.view_projection * p, p.xyz, (model * vec4f(normal, 0.0)).xyz);
}
@vertex fn single(@location(0) p: vec3f, @location(1) n: vec3f) -> Out { return place(object.model, p, n); }
@vertex fn instanced(@location(0) p: vec3f, @location(1) n: vec3f, @location(2) a: vec4f,
                     @location(3) b: vec4f, @location(4) c: vec4f) -> Out {
    return place(transpose(mat4x4f(a, b, c, vec4f(0.0, 0.0, 0.0, 1.0))), p, n);
}
@group(2) @binding(0) var<storage> rows: array<mat3x4f>;
@vertex fn stored(@location(0) p: vec3f, @location(1) n: vec3f, @builtin(instance_index) index: u32) -> Out {
    let m = rows[index];
    return place(transpose(mat4x4f(m[0], m[1], m[2], vec4f(0.0, 0.0, 0.0, 1.0))), p, n);
}
@fragment fn shade(v: Out) -> @location(0) vec4f {
    let u = normalize(v.n);
    let h = normalize(normalize(frame.eye.xyz - v.world) + frame.light.xyz);
    let specular = 0.1 * pow(max(dot(u, h), 0.0), 32.0);
    return vec4f((object.colour.rgb + specular) * max(dot(u, frame.light.xyz), 0.0), 1.0);
}";

const SKINNED: &str = "
@vertex fn skinned(@location(0) p: vec3f, @location(1) n: vec3f, @location(2) j: vec4u, @location(3) w: vec4f) -> Out {
    let m = object.bones[j.x] * w.x + object.bones[j.y] * w.y + object.bones[j.z] * w.z + object.bones[j.w] * w.w;
    return place(transpose(mat4x4f(m[0], m[1], m[2], vec4f(0.0, 0.0, 0.0, 1.0))), p, n);
}";

fn main() {
    let mut meter = Meter::start();
    let scene = Scene::from_args();
    let is_stored = scene.instanced && std::env::args().any(|own| own == "stored");
    let mut packed = Packed::new(&scene);
    let instance = Instance::new(InstanceDescriptor::new_without_display_handle());
    let options = RequestAdapterOptions { power_preference: PowerPreference::HighPerformance, ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&options)).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();

    let size = Extent3d { width: WIDTH, height: HEIGHT, depth_or_array_layers: 1 };
    let texture = |format, usage| {
        device.create_texture(&TextureDescriptor {
            label: None,
            size,
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT | usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    };
    let colour = texture(TextureFormat::Rgba8UnormSrgb, TextureUsages::COPY_SRC);
    let colour_view = colour.create_view(&Default::default());
    let depth_view = texture(TextureFormat::Depth32Float, TextureUsages::empty()).create_view(&Default::default());

    let buffer = |contents: &[u8], usage| {
        device.create_buffer_init(&util::BufferInitDescriptor { label: None, contents, usage })
    };
    let vertices = buffer(&packed.vertices, BufferUsages::VERTEX);
    let indices = buffer(&packed.indices, BufferUsages::INDEX);
    let usage = BufferUsages::COPY_DST | if is_stored { BufferUsages::STORAGE } else { BufferUsages::VERTEX };
    let instances = scene.instanced.then(|| buffer(bytes(packed.instances.as_flattened()), usage));
    let blocks = buffer(&packed.blocks, BufferUsages::UNIFORM | BufferUsages::COPY_DST);
    let camera = buffer(bytes(&frame_block(0)), BufferUsages::UNIFORM | BufferUsages::COPY_DST);
    let group = |buffer, ty, size, has_dynamic_offset| {
        let size = BufferSize::new(size);
        let ty = BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: size };
        let layout = device.create_bind_group_layout(&BindGroupLayoutDescriptor {
            label: None,
            entries: &[BindGroupLayoutEntry { binding: 0, visibility: ShaderStages::VERTEX_FRAGMENT, ty, count: None }],
        });
        let resource = BindingResource::Buffer(BufferBinding { buffer, offset: 0, size });
        let entries = &[BindGroupEntry { binding: 0, resource }];
        (device.create_bind_group(&BindGroupDescriptor { label: None, layout: &layout, entries }), layout)
    };
    let (frame_group, frame_layout) = group(&camera, BufferBindingType::Uniform, camera.size(), false);
    let (object_group, object_layout) = group(&blocks, BufferBindingType::Uniform, packed.block_size as u64, true);
    let stored = instances.as_ref().filter(|_| is_stored);
    let stored = stored.map(|own| group(own, BufferBindingType::Storage { read_only: true }, own.size(), false));
    let layouts = [Some(&frame_layout), Some(&object_layout), stored.as_ref().map(|own| &own.1)];

    let source = match scene.character {
        Some(_) => SHADER.replace("BONES", &format!("bones: array<mat3x4f, {}>", character::BONES)) + SKINNED,
        None => SHADER.replace("BONES", ""),
    };
    let module =
        &device.create_shader_module(ShaderModuleDescriptor { label: None, source: ShaderSource::Wgsl(source.into()) });
    let streams = [
        Some(VertexBufferLayout {
            array_stride: 24,
            step_mode: VertexStepMode::Vertex,
            attributes: &vertex_attr_array![0 => Float32x3, 1 => Float32x3],
        }),
        Some(VertexBufferLayout {
            array_stride: 48,
            step_mode: VertexStepMode::Instance,
            attributes: &vertex_attr_array![2 => Float32x4, 3 => Float32x4, 4 => Float32x4],
        }),
    ];
    let skinned = [Some(VertexBufferLayout {
        array_stride: 32,
        step_mode: VertexStepMode::Vertex,
        attributes: &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Uint8x4, 3 => Unorm8x4],
    })];
    let (entry, buffers) = match scene.character {
        Some(_) => ("skinned", &skinned[..]),
        None if is_stored => ("stored", &streams[..1]),
        None if scene.instanced => ("instanced", &streams[..]),
        None => ("single", &streams[..1]),
    };
    let pipeline = device.create_render_pipeline(&RenderPipelineDescriptor {
        label: None,
        layout: Some(&device.create_pipeline_layout(&PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &layouts[..2 + usize::from(is_stored)],
            immediate_size: 0,
        })),
        vertex: VertexState { module, entry_point: Some(entry), compilation_options: Default::default(), buffers },
        primitive: PrimitiveState { cull_mode: Some(Face::Back), ..Default::default() },
        depth_stencil: Some(DepthStencilState {
            format: TextureFormat::Depth32Float,
            depth_write_enabled: Some(true),
            depth_compare: Some(CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(FragmentState {
            module,
            entry_point: Some("shade"),
            compilation_options: Default::default(),
            targets: &[Some(colour.format().into())],
        }),
        multiview_mask: None,
        cache: None,
    });

    let wait = || drop(device.poll(PollType::wait_indefinitely()).unwrap());
    let read = || {
        let out = device.create_buffer(&BufferDescriptor {
            label: None,
            size: (WIDTH * HEIGHT * 4) as u64,
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(WIDTH * 4), rows_per_image: None };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(colour.as_image_copy(), TexelCopyBufferInfo { buffer: &out, layout }, size);
        queue.submit([encoder.finish()]);
        out.map_async(MapMode::Read, .., |r| r.unwrap());
        wait();
        out.get_mapped_range(..).unwrap().to_vec()
    };

    let count = if scene.instanced { scene.objects.len() as u32 } else { 1 };
    while let Some(frame) = meter.next_frame() {
        queue.write_buffer(&camera, 0, bytes(&frame_block(frame)));
        if let Some(instances) = instances.as_ref().filter(|_| scene.moving) {
            scene.rows(Some(frame), &mut packed.instances);
            queue.write_buffer(instances, 0, bytes(packed.instances.as_flattened()));
        }
        if packed.pose(&scene, frame) {
            queue.write_buffer(&blocks, 0, &packed.blocks);
        }
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
            color_attachments: &[Some(RenderPassColorAttachment {
                view: &colour_view,
                depth_slice: None,
                resolve_target: None,
                ops: Operations { load: LoadOp::Clear(Color::BLACK), store: StoreOp::Store },
            })],
            depth_stencil_attachment: Some(RenderPassDepthStencilAttachment {
                view: &depth_view,
                depth_ops: Some(Operations { load: LoadOp::Clear(1.0), store: StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &frame_group, &[]);
        pass.set_index_buffer(indices.slice(..), IndexFormat::Uint16);
        pass.set_vertex_buffer(0, vertices.slice(..));
        if let Some((rows, _)) = &stored {
            pass.set_bind_group(2, rows, &[]);
        } else if let Some(instances) = &instances {
            pass.set_vertex_buffer(1, instances.slice(..));
        }
        for i in 0..packed.draws as u32 {
            pass.set_bind_group(1, &object_group, &[i * packed.block_stride as u32]);
            match &scene.character {
                Some(own) => pass.draw_indexed(0..own.indices.len() as u32, 0, 0..1),
                None => pass.draw_indexed(i * 36..(i + 1) * 36, i as i32 * 24, 0..count),
            }
        }
        drop(pass);
        queue.submit([encoder.finish()]);
        meter.end_frame(wait, read);
    }
    meter.report("wgpu", &scene, &adapter.get_info().name);
}
