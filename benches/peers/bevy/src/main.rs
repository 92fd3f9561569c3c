//! Bevy: an entity for each object, `StandardMaterial`, its own batching and culling.
//! Words after the scene: `serial` turns pipelined rendering off, so that the time to submit means what it does for the others;
//! `gpucull` culls on the device alone; `direct` draws without indirect arguments; `single` runs each schedule on one thread.

mod spawn;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::camera::RenderTarget;
use bevy::camera::visibility::NoCpuCulling;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::light::cluster::{ClusterConfig, GlobalClusterSettings};
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{
    BufferDescriptor, BufferUsages, MapMode, PollType, TexelCopyBufferInfo, TexelCopyBufferLayout, TextureFormat,
    TextureUsages,
};
use bevy::render::renderer::{RenderAdapterInfo, RenderDevice, RenderQueue};
use bevy::render::settings::{Backends, InstanceFlags, WgpuSettings};
use bevy::render::texture::GpuImage;
use bevy::render::view::NoIndirectDrawing;
use bevy::render::{Render, RenderApp, RenderPlugin, RenderSystems};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use common::{FAR, FOV_Y, HEIGHT, Meter, NEAR, TO_LIGHT, WIDTH, eye};

fn main() {
    let meter = Arc::new(Mutex::new(Meter::start()));
    let scene = common::Scene::from_args();
    let words: Vec<String> = std::env::args().skip(2).collect();
    assert!(words.iter().all(|w| ["serial", "gpucull", "direct", "single"].contains(&&**w)), "unknown option");
    let has = |word: &str| words.iter().any(|w| w == word);

    // Bevy drops indirect-call validation in release builds only when `backends` excludes DX12,
    // and it decides that inside `default()`. This is what WGPU_BACKEND=vulkan gives.
    let mut settings = WgpuSettings { backends: Some(Backends::VULKAN), ..default() };
    settings.instance_flags.remove(InstanceFlags::VALIDATION_INDIRECT_CALL);
    let mut plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { render_creation: settings.into(), synchronous_pipeline_compilation: true, ..default() });
    if has("serial") {
        plugins = plugins.disable::<PipelinedRenderingPlugin>();
    }
    let mut app = App::new();
    app.add_plugins(plugins).insert_resource(ClearColor(Color::BLACK)).insert_resource(GlobalAmbientLight::NONE);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60));
    if scene.moving {
        // Tracking what stands still costs time where nothing does.
        app.insert_resource(StaticTransformOptimizations::Disabled).add_systems(Update, spawn::bob);
    }

    let mut image = Image::new_target_texture(WIDTH, HEIGHT, TextureFormat::Rgba8UnormSrgb, None);
    image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
    let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);

    // The GPU is waited for at the end of the render schedule, on whichever thread runs that.
    let done = Arc::new(AtomicBool::new(false));
    let end_frame = {
        let (meter, done, target) = (meter.clone(), done.clone(), target.id());
        move |world: &mut World| {
            let mut meter = meter.lock().unwrap();
            if meter.next_frame().is_some() {
                meter.end_frame(|| wait(world), || read(world, target));
            }
            done.store(meter.next_frame().is_none(), Ordering::Relaxed);
        }
    };
    app.sub_app_mut(RenderApp).add_systems(Render, end_frame.after(RenderSystems::PostCleanup));
    app.finish();
    for own in app.sub_apps_mut().iter_mut().filter(|_| has("single")) {
        for (_, schedule) in own.world_mut().resource_mut::<Schedules>().iter_mut() {
            // A new executor forgets that extraction leaves its commands for later.
            let is_extraction = schedule.label() == ExtractSchedule.intern();
            schedule.set_executor(SingleThreadedExecutor::new()).set_apply_final_deferred(!is_extraction);
        }
    }
    app.cleanup();

    let world = app.world_mut();
    // There is no lamp to cluster.
    world.resource_mut::<GlobalClusterSettings>().gpu_clustering = None;
    for own in spawn::all(world, &scene).into_iter().filter(|_| has("gpucull")) {
        world.entity_mut(own).insert(NoCpuCulling);
    }
    world.spawn((
        DirectionalLight { illuminance: 3000.0, shadow_maps_enabled: false, ..default() },
        Transform::from_translation(TO_LIGHT.into()).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    let mut camera = world.spawn((
        Camera3d::default(),
        RenderTarget::from(target.clone()),
        Projection::Perspective(PerspectiveProjection { fov: FOV_Y, near: NEAR, far: FAR, ..default() }),
        Msaa::Off,
        Tonemapping::None,
        DebandDither::Disabled,
        ClusterConfig::None,
    ));
    if has("gpucull") {
        camera.insert(NoCpuCulling);
    }
    if has("direct") {
        camera.insert(NoIndirectDrawing);
    }
    let camera = camera.id();

    let mut frame = 0;
    while !done.load(Ordering::Relaxed) {
        *app.world_mut().get_mut::<Transform>(camera).unwrap() =
            Transform::from_translation(eye(frame).into()).looking_at(Vec3::ZERO, Vec3::Y);
        app.update();
        assert!(app.should_exit().is_none(), "the renderer stopped");
        frame += 1;
    }
    let subject = words.iter().fold("bevy".to_string(), |s, w| s + "-" + w);
    meter.lock().unwrap().report(&subject, &scene, &app.world().resource::<RenderAdapterInfo>().name);
}

fn wait(world: &World) {
    world.resource::<RenderDevice>().poll(PollType::wait_indefinitely()).unwrap();
}

fn read(world: &World, target: AssetId<Image>) -> Vec<u8> {
    let Some(image) = world.resource::<RenderAssets<GpuImage>>().get(target) else { return vec![] };
    let device = world.resource::<RenderDevice>();
    let out = device.create_buffer(&BufferDescriptor {
        label: None,
        size: (WIDTH * HEIGHT * 4) as u64,
        usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let layout = TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(WIDTH * 4), rows_per_image: None };
    let mut encoder = device.create_command_encoder(&default());
    let to = TexelCopyBufferInfo { buffer: &out, layout };
    encoder.copy_texture_to_buffer(image.texture.as_image_copy(), to, image.texture.size());
    world.resource::<RenderQueue>().submit([encoder.finish()]);
    out.map_async(MapMode::Read, .., |r| r.unwrap());
    wait(world);
    out.get_mapped_range(..).to_vec()
}
