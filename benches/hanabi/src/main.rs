//! `bench-hanabi [COUNT] [FRAMES]`: the GPU time that bevy_hanabi takes to step plain particles, as one line of JSON.
//!
//! The span lies between two timestamps in the frame's one submission, around Hanabi's `simulate` system. It holds the
//! init pass (empty once all have spawned), the indirect, prefix-sum and update passes, and the barriers between them.
//! Uploads, spawning, drawing and CPU time are outside it. `empty_ms` is the same span before any particle is spawned:
//! the fixed cost, timestamps included, which a reader generous to Hanabi can subtract.

use std::{num::NonZeroU32, process::exit, time::Duration};

use bevy::{
    camera::RenderTarget,
    ecs::schedule::ScheduleLabel,
    prelude::*,
    render::{
        RenderApp, RenderPlugin,
        camera::CameraRenderGraph,
        render_resource::PipelineCache,
        renderer::{RenderAdapterInfo, RenderContext, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue},
        settings::WgpuSettings,
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_hanabi::{
    AccelModifier, Attribute, CompiledParticleEffect, EffectAsset, EffectSpawner, ExprWriter, HanabiPlugin,
    LinearDragModifier, ParticleEffect, SetAttributeModifier, SimulationCondition, SpawnerSettings,
};

const STEP: f32 = 1.0 / 60.0;
const WARM_UP_FRAMES: u32 = 60;

fn main() {
    let (count, frames) = (argument(1, 1_000_000), argument(2, 300));
    let mut app = headless_app();
    let lifetime = 2.0 * (WARM_UP_FRAMES as f32 + frames as f32) * STEP;
    let asset = app.world_mut().resource_mut::<Assets<EffectAsset>>().add(falling_particles(count, lifetime));
    let effect = app.world_mut().spawn(ParticleEffect::new(asset)).id();

    // A burst asked for before every pipeline is compiled would be lost.
    let is_ready = (0..1000).any(|_| {
        step(&mut app);
        let pipelines = app.sub_app(RenderApp).world().resource::<PipelineCache>();
        pipelines.waiting_pipelines().next().is_none()
            && app.world().get::<CompiledParticleEffect>(effect).is_some_and(CompiledParticleEffect::is_ready)
    });
    assert!(is_ready, "the effect's pipelines did not compile");
    let (empty_ms, _) = median_and_worst(&mut app, WARM_UP_FRAMES);

    app.world_mut().get_mut::<EffectSpawner>(effect).unwrap().active = true;
    step(&mut app);
    assert_eq!(app.world().get::<EffectSpawner>(effect).unwrap().spawn_count, count, "the burst is incomplete");
    median_and_worst(&mut app, WARM_UP_FRAMES);

    let (median_ms, worst_ms) = median_and_worst(&mut app, frames);
    let adapter = &app.world().resource::<RenderAdapterInfo>().name;
    let times = format!(r#""median_ms": {median_ms:.4}, "worst_ms": {worst_ms:.4}, "empty_ms": {empty_ms:.4}"#);
    println!(r#"{{"adapter": {adapter:?}, "count": {count}, "frames": {frames}, {times}}}"#);
}

fn argument(index: usize, default: u32) -> u32 {
    let Some(text) = std::env::args().nth(index) else { return default };
    text.parse().map(NonZeroU32::get).unwrap_or_else(|_| {
        eprintln!("`{text}` is not a positive whole number\nusage: bench-hanabi [COUNT] [FRAMES]");
        exit(2)
    })
}

/// Position, velocity, age and lifetime only: 32 bytes a particle.
fn falling_particles(count: u32, lifetime: f32) -> EffectAsset {
    let writer = ExprWriter::new();
    let within = |half_size: f32| writer.lit(Vec3::splat(-half_size)).uniform(writer.lit(Vec3::splat(half_size)));
    let position = SetAttributeModifier::new(Attribute::POSITION, within(10.0).expr());
    let velocity = SetAttributeModifier::new(Attribute::VELOCITY, within(5.0).expr());
    let age = SetAttributeModifier::new(Attribute::AGE, writer.lit(0.0).expr());
    let lifetime = SetAttributeModifier::new(Attribute::LIFETIME, writer.lit(lifetime).expr());
    let gravity = AccelModifier::new(writer.lit(Vec3::NEG_Y * 9.81).expr());
    let drag = LinearDragModifier::new(writer.lit(0.5).expr());

    let burst = SpawnerSettings::once((count as f32).into()).with_starts_active(false);
    EffectAsset::new(count, burst, writer.finish())
        .with_simulation_condition(SimulationCondition::Always)
        .init(position)
        .init(velocity)
        .init(age)
        .init(lifetime)
        .update(gravity)
        .update(drag)
}

/// Hanabi simulates only while there is a view, so there is a camera, and this empty schedule is all that it runs.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct DrawNothing;

fn headless_app() -> App {
    let settings = WgpuSettings {
        backends: Some(wgpu::Backends::VULKAN),
        features: wgpu::Features::TIMESTAMP_QUERY | wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS,
        // Validating the indirect dispatch would add a dispatch of wgpu's own to the span.
        instance_flags: wgpu::InstanceFlags::empty(),
        ..default()
    };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { render_creation: settings.into(), synchronous_pipeline_compilation: true, ..default() })
        .disable::<WinitPlugin>();
    let mut app = App::new();
    app.add_plugins((plugins, HanabiPlugin));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(STEP)));
    app.finish();
    app.cleanup();

    let image = Image::new_target_texture(1, 1, wgpu::TextureFormat::Rgba8UnormSrgb, None);
    let target = RenderTarget::from(app.world_mut().resource_mut::<Assets<Image>>().add(image));
    app.world_mut().spawn((Camera::default(), Projection::default(), CameraRenderGraph::new(DrawNothing), target));

    // `simulate` is private, but nothing else in the `Render` set records a command.
    let stamps = (
        stamp::<0>.after(RenderGraphSystems::Begin).before(RenderGraphSystems::Render),
        stamp::<1>.after(RenderGraphSystems::Render).before(RenderGraphSystems::Submit),
    );
    let span = Span::new(app.world().resource::<RenderDevice>().wgpu_device());
    app.sub_app_mut(RenderApp).init_schedule(DrawNothing).insert_resource(span).add_systems(RenderGraph, stamps);
    app
}

fn stamp<const INDEX: u32>(mut context: RenderContext, span: Res<Span>) {
    context.command_encoder().write_timestamp(&span.queries, INDEX);
}

fn step(app: &mut App) {
    app.update();
    assert!(app.should_exit().is_none(), "Bevy stopped");
}

fn median_and_worst(app: &mut App, frames: u32) -> (f64, f64) {
    let timed_step = |_| {
        step(app);
        let world = app.sub_app(RenderApp).world();
        world.resource::<Span>().read_ms(world.resource::<RenderDevice>().wgpu_device(), world.resource())
    };
    let mut times: Vec<f64> = (0..frames).map(timed_step).collect();
    times.sort_by(f64::total_cmp);
    (times[times.len() / 2], times[times.len() - 1])
}

/// The two timestamps of the latest frame.
#[derive(Resource)]
struct Span {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    staging: wgpu::Buffer,
}

impl Span {
    fn new(device: &wgpu::Device) -> Self {
        let (label, ty, size) = (Some("span"), wgpu::QueryType::Timestamp, 2 * u64::from(wgpu::QUERY_SIZE));
        let buffer =
            |usage| device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false });
        Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor { label, ty, count: 2 }),
            resolved: buffer(wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC),
            staging: buffer(wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST),
        }
    }

    /// Waits for the GPU, so no other frame's work can overlap the span.
    fn read_ms(&self, device: &wgpu::Device, queue: &RenderQueue) -> f64 {
        let mut encoder = device.create_command_encoder(&default());
        encoder.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.staging, 0, self.staging.size());
        queue.submit([encoder.finish()]);
        self.staging.map_async(wgpu::MapMode::Read, .., |result| result.expect("the timestamps cannot be read"));
        device.poll(wgpu::PollType::wait_indefinitely()).expect("the GPU did not finish");

        let [start, end] = [0, 1].map(|i| u64::from_le_bytes(self.staging.get_mapped_range(..).as_chunks().0[i]));
        self.staging.unmap();
        let ticks = end.checked_sub(start).expect("the timestamps are out of order");
        ticks as f64 * f64::from(queue.get_timestamp_period()) / 1e6
    }
}
