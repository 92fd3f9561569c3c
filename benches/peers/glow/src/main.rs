//! The bare OpenGL loop: no culling, no sorting, nothing uploaded per frame but the camera and what moves.
use common::*;
use glow::*;

const VERTEX: &str = "
layout(std140) uniform Frame { mat4 view_projection; vec4 eye; vec4 light; };
layout(std140) uniform Object { mat4 model; vec4 colour; BONES };
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
#ifdef INSTANCED
layout(location = 2) in mat3x4 rows;
#define MODEL mat4(transpose(rows))
#elif defined(SKINNED)
layout(location = 2) in uvec4 joints;
layout(location = 3) in vec4 weights;
#define MODEL mat4(transpose(bones[joints.x] * weights.x + bones[joints.y] * weights.y + bones[joints.z] * weights.z + bones[joints.w] * weights.w))
#else
#define MODEL model
#endif
out vec3 world;
out vec3 n;
void main() {
    mat4 own = MODEL;
    vec4 p = own * vec4(position, 1.0);
    world = p.xyz;
    n = (own * vec4(normal, 0.0)).xyz;
    gl_Position = view_projection * p;
}";

const FRAGMENT: &str = "
layout(std140) uniform Frame { mat4 view_projection; vec4 eye; vec4 light; };
layout(std140) uniform Object { mat4 model; vec4 colour; BONES };
in vec3 world;
in vec3 n;
out vec4 result;
void main() {
    vec3 u = normalize(n);
    vec3 h = normalize(normalize(eye.xyz - world) + light.xyz);
    float specular = 0.1 * pow(max(dot(u, h), 0.0), 32.0);
    result = vec4((colour.rgb + specular) * max(dot(u, light.xyz), 0.0), 1.0);
}";

fn main() {
    let mut meter = Meter::start();
    let scene = Scene::from_args();
    let mut packed = Packed::new(&scene);
    let egl = egl::Headless::open();
    let (w, h) = (WIDTH as i32, HEIGHT as i32);
    unsafe {
        let gl = Context::from_loader_function_cstr(|s| egl.symbol(s));
        gl.bind_framebuffer(FRAMEBUFFER, Some(gl.create_framebuffer().unwrap()));
        for (format, attachment) in [(SRGB8_ALPHA8, COLOR_ATTACHMENT0), (DEPTH_COMPONENT32F, DEPTH_ATTACHMENT)] {
            let r = Some(gl.create_renderbuffer().unwrap());
            gl.bind_renderbuffer(RENDERBUFFER, r);
            gl.renderbuffer_storage(RENDERBUFFER, format, w, h);
            gl.framebuffer_renderbuffer(FRAMEBUFFER, attachment, RENDERBUFFER, r);
        }
        assert_eq!(gl.check_framebuffer_status(FRAMEBUFFER), FRAMEBUFFER_COMPLETE);

        let program = gl.create_program().unwrap();
        let define = match scene.character {
            Some(_) => format!("#define SKINNED\n#define BONES mat3x4 bones[{}];", character::BONES),
            None => format!("#define BONES\n{}", if scene.instanced { "#define INSTANCED" } else { "" }),
        };
        for (stage, source) in [(VERTEX_SHADER, VERTEX), (FRAGMENT_SHADER, FRAGMENT)] {
            let s = gl.create_shader(stage).unwrap();
            gl.shader_source(s, &format!("#version 330 core\n{define}{source}"));
            gl.compile_shader(s);
            assert!(gl.get_shader_compile_status(s), "{}", gl.get_shader_info_log(s));
            gl.attach_shader(program, s);
        }
        gl.link_program(program);
        assert!(gl.get_program_link_status(program), "{}", gl.get_program_info_log(program));
        gl.use_program(Some(program));
        for (binding, name) in [(0, "Frame"), (1, "Object")] {
            gl.uniform_block_binding(program, gl.get_uniform_block_index(program, name).unwrap(), binding);
        }

        let buffer = |target, data: &[u8], usage| {
            let b = Some(gl.create_buffer().unwrap());
            gl.bind_buffer(target, b);
            gl.buffer_data_u8_slice(target, data, usage);
            b
        };
        gl.bind_vertex_array(Some(gl.create_vertex_array().unwrap()));
        buffer(ELEMENT_ARRAY_BUFFER, &packed.indices, STATIC_DRAW);
        buffer(ARRAY_BUFFER, &packed.vertices, STATIC_DRAW);
        let stride = if scene.character.is_some() { 32 } else { 24 };
        for i in 0..2 {
            gl.enable_vertex_attrib_array(i);
            gl.vertex_attrib_pointer_f32(i, 3, FLOAT, false, stride, i as i32 * 12);
        }
        if scene.character.is_some() {
            (2..4).for_each(|i| gl.enable_vertex_attrib_array(i));
            gl.vertex_attrib_pointer_i32(2, 4, UNSIGNED_BYTE, stride, 24);
            gl.vertex_attrib_pointer_f32(3, 4, UNSIGNED_BYTE, true, stride, 28);
        }
        if scene.instanced {
            buffer(
                ARRAY_BUFFER,
                bytes(packed.instances.as_flattened()),
                if scene.moving { DYNAMIC_DRAW } else { STATIC_DRAW },
            );
            for i in 0..3 {
                gl.enable_vertex_attrib_array(2 + i);
                gl.vertex_attrib_pointer_f32(2 + i, 4, FLOAT, false, 48, i as i32 * 16);
                gl.vertex_attrib_divisor(2 + i, 1);
            }
        }
        let blocks =
            buffer(UNIFORM_BUFFER, &packed.blocks, if scene.character.is_some() { DYNAMIC_DRAW } else { STATIC_DRAW });
        let camera = buffer(UNIFORM_BUFFER, bytes(&frame_block(0)), DYNAMIC_DRAW);
        gl.bind_buffer_base(UNIFORM_BUFFER, 0, camera);
        gl.viewport(0, 0, w, h);
        gl.clear_color(0.0, 0.0, 0.0, 1.0);
        for capability in [DEPTH_TEST, CULL_FACE, FRAMEBUFFER_SRGB] {
            gl.enable(capability);
        }

        while let Some(frame) = meter.next_frame() {
            gl.bind_buffer(UNIFORM_BUFFER, camera);
            gl.buffer_sub_data_u8_slice(UNIFORM_BUFFER, 0, bytes(&frame_block(frame)));
            if scene.moving {
                scene.rows(Some(frame), &mut packed.instances);
                gl.buffer_sub_data_u8_slice(ARRAY_BUFFER, 0, bytes(packed.instances.as_flattened()));
            }
            if packed.pose(&scene, frame) {
                gl.bind_buffer(UNIFORM_BUFFER, blocks);
                gl.buffer_sub_data_u8_slice(UNIFORM_BUFFER, 0, &packed.blocks);
            }
            gl.clear(COLOR_BUFFER_BIT | DEPTH_BUFFER_BIT);
            for i in 0..packed.draws as i32 {
                gl.bind_buffer_range(
                    UNIFORM_BUFFER,
                    1,
                    blocks,
                    i * packed.block_stride as i32,
                    packed.block_size as i32,
                );
                if scene.instanced {
                    gl.draw_elements_instanced(TRIANGLES, 36, UNSIGNED_SHORT, 0, scene.objects.len() as i32);
                } else if let Some(own) = &scene.character {
                    gl.draw_elements(TRIANGLES, own.indices.len() as i32, UNSIGNED_SHORT, 0);
                } else {
                    gl.draw_elements_base_vertex(TRIANGLES, 36, UNSIGNED_SHORT, i * 72, i * 24);
                }
            }
            gl.flush();
            meter.end_frame(
                || gl.finish(),
                || {
                    let mut rgba = vec![0; (w * h * 4) as usize];
                    gl.read_pixels(0, 0, w, h, RGBA, UNSIGNED_BYTE, PixelPackData::Slice(Some(&mut rgba)));
                    rgba.rchunks(w as usize * 4).flatten().copied().collect()
                },
            );
        }
        assert_eq!(gl.get_error(), NO_ERROR);
        meter.report("glow", &scene, &gl.get_parameter_string(RENDERER));
    }
}
