//! three-d: a `Gm<Mesh, PhysicalMaterial>` for each object, one `InstancedMesh`, or a `Crowd`.

mod crowd;

use common::{FAR, FOV_Y, HEIGHT, Meter, NEAR, ROUGHNESS, Scene, TO_LIGHT, WIDTH, eye};
use three_d::*;

fn main() {
    let mut meter = Meter::start();
    let scene = Scene::from_args();
    let egl = egl::Headless::open();
    let gl = unsafe { context::Context::from_loader_function_cstr(|s| egl.symbol(s)) };
    let gl = Context::from_gl_context(gl.into()).unwrap();

    let mesh = |o: &common::Object| {
        let v = common::box_vertices(o.size);
        CpuMesh {
            positions: Positions::F32(v.iter().map(|v| v[0].into()).collect()),
            normals: Some(v.iter().map(|v| v[1].into()).collect()),
            indices: Indices::U16(common::box_indices()),
            ..Default::default()
        }
    };
    let material = |o: &common::Object| PhysicalMaterial {
        albedo: o.srgb.into(),
        metallic: 0.0,
        roughness: ROUGHNESS,
        lighting_model: LightingModel::Cook(
            NormalDistributionFunction::TrowbridgeReitzGGX,
            GeometryFunction::SmithSchlickGGX,
        ),
        render_states: RenderStates { cull: Cull::Back, ..Default::default() },
        ..Default::default()
    };
    let place = |o: &common::Object| Mat4::from_translation(o.position.into());
    let (mut objects, mut instanced, mut crowd) = (vec![], None, None);
    let mut instances = Instances { transformations: scene.objects.iter().map(place).collect(), ..Default::default() };
    if scene.instanced {
        let o = &scene.objects[0];
        instanced = Some(Gm::new(InstancedMesh::new(&gl, &instances, &mesh(o)), material(o)));
    } else if let Some(own) = &scene.character {
        crowd = Some(Gm::new(crowd::Crowd::new(&gl, &scene, own), material(&scene.objects[0])));
    } else {
        for o in &scene.objects {
            let mut gm = Gm::new(Mesh::new(&gl, &mesh(o)), material(o));
            gm.set_transformation(place(o));
            objects.push(gm);
        }
    }

    let (near, clamp) = (Interpolation::Nearest, Wrapping::ClampToEdge);
    let colour = Texture2D::new_empty::<[u8; 4]>(&gl, WIDTH, HEIGHT, near, near, None, clamp, clamp);
    let depth = DepthTexture2D::new::<f32>(&gl, WIDTH, HEIGHT, clamp, clamp);
    let target = RenderTarget::new(colour.as_color_target(None), depth.as_depth_target());
    let light = DirectionalLight::new(&gl, 3.0, Srgba::WHITE, -Vec3::from(TO_LIGHT));
    let (origin, up) = (Vec3::zero(), Vec3::unit_y());
    let viewport = Viewport::new_at_origo(WIDTH, HEIGHT);
    let mut camera = Camera::new_perspective(viewport, eye(0).into(), origin, up, radians(FOV_Y), NEAR, FAR);
    camera.tone_mapping = ToneMapping::None;

    while let Some(frame) = meter.next_frame() {
        camera.set_view(eye(frame).into(), origin, up);
        if let Some(own) = instanced.as_mut().filter(|_| scene.moving) {
            scene.place(Some(frame), &mut instances.transformations, |own, [_, y, _]| own.w.y = y);
            own.set_instances(&instances);
        }
        crowd.iter_mut().for_each(|own| own.frame = frame);
        let all = objects.iter().flatten().chain(instanced.iter().flatten()).chain(crowd.iter().flatten());
        target.clear(ClearState::color_and_depth(0.0, 0.0, 0.0, 1.0, 1.0)).render(&camera, all, &[&light]);
        unsafe { gl.flush() };
        meter.end_frame(|| unsafe { gl.finish() }, || target.read_color::<[u8; 4]>().into_flattened());
    }
    assert_eq!(unsafe { gl.get_error() }, context::NO_ERROR);
    meter.report("three-d", &scene, &unsafe { gl.get_parameter_string(context::RENDERER) });
}
