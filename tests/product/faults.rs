//! The comparison can fail: faults are planted in one pass of a real backend, and must be blamed on that pass.

use std::collections::HashMap;

use diptych::conformance::{Case, CaseReport, Chaos, Comparison, Contender, Lineup};
use diptych::hal::*;
use diptych::world::SceneSource;
use diptych::{BackendName, DeviceOptions};
use pretty_assertions::assert_eq;
use slotmap::KeyData;

#[derive(Clone, Copy)]
enum Fault {
    /// Rewrites the pass.
    Pass(fn(&mut Pass)),
    /// Rewrites the fixed state of every pipeline.
    Pipeline(fn(&mut PipelineDesc)),
    /// Rewrites every texture as it is made.
    Texture(fn(&mut TextureDesc)),
    /// Rewrites the rows of what the pass wrote.
    Rows(fn(&mut [Vec<f32>])),
    /// Leaves the pass with the uniforms of its first run.
    Stale,
}

struct Faulty {
    inner: Box<dyn Backend>,
    pass: &'static str,
    fault: Fault,
    textures: HashMap<Texture, TextureDesc>,
    streams: HashMap<Buffer, Vec<u8>>,
    first_uniforms: Vec<Vec<u8>>,
}

impl Faulty {
    fn run(&mut self, pass: &Pass) -> Result<()> {
        let mut frame = FrameData { passes: vec![pass.clone()], ..Default::default() };
        match self.fault {
            _ if pass.name != self.pass => {}
            Fault::Pass(change) => change(&mut frame.passes[0]),
            Fault::Stale => self.restore_uniforms(pass)?,
            _ => {}
        }
        self.inner.submit(&frame, false)?;
        let (Fault::Rows(change), true) = (self.fault, pass.name == self.pass) else { return Ok(()) };
        let (texture, copy) = (pass.colors[0].0.texture, Readback::from(KeyData::from_ffi(999)));
        let TextureDesc { format, size, .. } = self.textures[&texture];
        self.inner.start_readback(copy, ReadSource::Texture(texture, 0))?;
        let mut bytes = Vec::new();
        self.inner.take_readback(copy, true, &mut bytes)?;
        let values = format.decode(&bytes);
        let mut rows: Vec<_> = values.chunks(size.x as usize * format.channels()).map(<[f32]>::to_vec).collect();
        change(&mut rows);
        self.inner.write_texture(texture, 0, &format.encode(&rows.concat()))
    }

    fn restore_uniforms(&mut self, pass: &Pass) -> Result<()> {
        let slices =
            pass.resources.iter().filter_map(|own| if let Resource::Buffer(slice) = own { Some(slice) } else { None });
        let mut patched = None;
        for (index, slice) in slices.filter(|slice| self.streams.contains_key(&slice.buffer)).enumerate() {
            let (_, bytes) = patched.get_or_insert_with(|| (slice.buffer, self.streams[&slice.buffer].clone()));
            let own = &mut bytes[slice.offset as usize..][..slice.size as usize];
            match self.first_uniforms.get(index) {
                Some(first) => own.copy_from_slice(first),
                None => self.first_uniforms.push(own.to_vec()),
            }
        }
        patched.map_or(Ok(()), |(buffer, bytes)| self.inner.write_buffer(buffer, 0, &bytes))
    }
}

#[rustfmt::skip]
impl Backend for Faulty {
    fn submit(&mut self, frame: &FrameData, _: bool) -> Result<()> {
        frame.passes.iter().try_for_each(|pass| self.run(pass))
    }
    fn create_texture(&mut self, texture: Texture, name: &str, desc: &TextureDesc) -> Result<()> {
        let desc = self.textures.entry(texture).or_insert(*desc);
        if let Fault::Texture(change) = self.fault { change(desc) }
        self.inner.create_texture(texture, name, desc)
    }
    fn create_render_pipeline(&mut self, pipeline: Pipeline, program: &Program, desc: &PipelineDesc) -> Result<()> {
        let mut desc = desc.clone();
        if let Fault::Pipeline(change) = self.fault { change(&mut desc) }
        self.inner.create_render_pipeline(pipeline, program, &desc)
    }
    fn create_buffer(&mut self, buffer: Buffer, name: &str, desc: &BufferDesc) -> Result<()> {
        self.streams.extend((desc.usage == BufferUsage::Stream).then_some((buffer, Vec::new())));
        self.inner.create_buffer(buffer, name, desc)
    }
    fn write_buffer(&mut self, buffer: Buffer, offset: u32, bytes: &[u8]) -> Result<()> {
        self.streams.entry(buffer).and_modify(|own| *own = bytes.to_vec());
        self.inner.write_buffer(buffer, offset, bytes)
    }
    fn info(&self) -> &DeviceInfo { self.inner.info() }
    fn capabilities(&self) -> Capabilities { self.inner.capabilities() }
    fn destroy_buffer(&mut self, buffer: Buffer) { self.inner.destroy_buffer(buffer) }
    fn write_texture(&mut self, texture: Texture, level: u32, texels: &[u8]) -> Result<()> { self.inner.write_texture(texture, level, texels) }
    fn destroy_texture(&mut self, texture: Texture) { self.inner.destroy_texture(texture) }
    fn create_compute_pipeline(&mut self, pipeline: Pipeline, program: &Program) -> Result<()> { self.inner.create_compute_pipeline(pipeline, program) }
    fn destroy_pipeline(&mut self, pipeline: Pipeline) { self.inner.destroy_pipeline(pipeline) }
    fn poll_timestamps(&mut self) -> Result<Option<Timestamps>> { self.inner.poll_timestamps() }
    fn finish(&mut self) -> Result<()> { self.inner.finish() }
    fn start_readback(&mut self, readback: Readback, source: ReadSource) -> Result<()> { self.inner.start_readback(readback, source) }
    fn take_readback(&mut self, readback: Readback, wait: bool, bytes: &mut Vec<u8>) -> Result<bool> { self.inner.take_readback(readback, wait, bytes) }
}

fn open(backend: BackendName) -> Result<Box<dyn Backend>> {
    DeviceOptions { backend, ..DeviceOptions::default() }.open_backend()
}

fn faulty(pass: &'static str, fault: Fault) -> Contender {
    let wrap = |inner| -> Box<dyn Backend> {
        let (textures, streams, first_uniforms) = Default::default();
        Box::new(Faulty { inner, pass, fault, textures, streams, first_uniforms })
    };
    Contender::new("faulty", Target::native(), || open(BackendName::Gl).map(wrap)).unwrap()
}

fn run(case: &Case, pass: &'static str, fault: Fault) -> CaseReport {
    let reference = Contender::new("wgpu", Target::native(), || open(BackendName::Wgpu)).unwrap();
    Lineup::new(reference, vec![faulty(pass, fault)]).run(case).unwrap()
}

fn failures(report: &CaseReport) -> Vec<(Comparison, Option<&str>)> {
    report.findings.iter().filter(|own| !own.passed).map(|own| (own.comparison, own.first_pass.as_deref())).collect()
}

fn pond() -> Case {
    let text = "size = [96, 64]
        conform.frames = [0, 9]
        camera = { position = [0, 1.6, 3], look_at = [0, 0.3, 0] }
        environment.resolution = 32
        sun.shadow_size = 128
        post.bloom.strength = 0.3
        water.pond = { position = [0, 0.2, 0.5], size = [3, 2], cells = 32, grid = 16 }
        models.bed = { shape.plane.size = [9, 9], material = { color = '#d0c0a0', pattern = 'blocks', repeat = 3 } }
        models.ball = { shape.sphere = {}, position = [-0.7, 0.4, 0], velocity = [2, 0, 0], material.color = '#c04030' }
        models.pane = { shape.box = {}, position = [1, 0.8, 0], material = { color = '#30c060', opacity = 0.5 } }";
    Case::of_scene(SceneSource::new("pond", text, "")).unwrap().remove(0)
}

fn half_texel_shift(rows: &mut [Vec<f32>]) {
    for row in rows {
        (4..row.len()).for_each(|at| row[at - 4] = (row[at - 4] + row[at]) / 2.0);
    }
}

fn each_sampler(pass: &mut Pass, change: fn(&mut Sampler)) {
    pass.resources.iter_mut().for_each(|own| {
        if let Resource::Sampler(sampler) = own {
            change(sampler)
        }
    });
}

#[test]
fn every_planted_fault_is_caught_and_blamed_on_its_pass() {
    let lose_srgb = |desc: &mut TextureDesc| {
        desc.format = if desc.format == Format::Rgba8Srgb { Format::Rgba8 } else { desc.format }
    };
    let drop_draw = |pass: &mut Pass| {
        let first = pass.commands.iter().position(|own| matches!(own, Command::DrawIndexed { .. }));
        first.into_iter().for_each(|first| _ = pass.commands.remove(first));
    };
    let scissor =
        |pass: &mut Pass| pass.commands.insert(0, Command::Scissor(Rect { x: 0, y: 0, width: 40, height: 32 }));
    let faults = [
        ("flipped y", "post.tonemap", Fault::Rows(<[_]>::reverse)),
        ("flipped y in a small pass", "bloom.shrink.2", Fault::Rows(<[_]>::reverse)),
        ("half-texel shift", "water.copy_color", Fault::Rows(half_texel_shift)),
        (
            "red and blue swapped",
            "post.antialias",
            Fault::Rows(|rows| rows.iter_mut().flat_map(|row| row.chunks_mut(4)).for_each(|texel| texel.swap(0, 2))),
        ),
        (
            "clamped to 1",
            "exposure.reduce",
            Fault::Rows(|rows| rows.iter_mut().flatten().for_each(|value| *value = value.min(1.0))),
        ),
        ("lost sRGB", "scene.opaque", Fault::Texture(lose_srgb)),
        ("dropped draw", "shadow.map", Fault::Pass(drop_draw)),
        ("dropped draw in a mirror", "water.pond.mirror", Fault::Pass(drop_draw)),
        ("dropped kernel", "water.pond.step", Fault::Pass(|pass| pass.commands.clear())),
        ("leftover scissor", "water.pond.surface", Fault::Pass(scissor)),
        ("wrong clear", "shadow.map", Fault::Pass(|pass| pass.depth.iter_mut().for_each(|depth| depth.1 = Load::ZERO))),
        ("lost filtering", "bloom.shrink.2", Fault::Pass(|pass| each_sampler(pass, |own| *own = Sampler::NEAREST))),
        ("lost wrapping", "scene.opaque", Fault::Pass(|pass| each_sampler(pass, |own| own.wrap = [Wrap::Clamp; 2]))),
        (
            "wrong blend",
            "water.pond.mirror",
            Fault::Pipeline(|desc| desc.blend = if desc.blend == Blend::Over { Blend::Add } else { desc.blend }),
        ),
        ("wrong winding", "water.pond.mirror", Fault::Pipeline(|desc| desc.clockwise = !desc.clockwise)),
        ("stale uniform", "water.pond.slopes", Fault::Stale),
    ];
    let case = pond();
    run(&case, "no pass", Fault::Stale).assert_passed();
    let blamed = faults.map(|(name, pass, fault)| {
        let report = run(&case, pass, fault);
        (
            name,
            failures(&report)
                .into_iter()
                .find(|(kind, _)| *kind == Comparison::Strict)
                .and_then(|own| own.1.map(String::from)),
        )
    });
    assert_eq!(blamed, faults.map(|(name, pass, _)| (name, Some(pass.to_owned()))));
}

#[test]
fn a_nan_fails_and_is_named_even_where_the_picture_hides_it() {
    let report = run(&pond(), "water.copy_depth", Fault::Rows(|rows| rows[0][0] = f32::NAN));
    assert_eq!(failures(&report), [(Comparison::Soundness, None); 2]);
    assert!(report.to_string().contains("pass `water.copy_depth` writes NaN"), "{report}");
}

#[test]
fn the_chaotic_comparison_allows_rounding_and_nothing_more() {
    let stable = Case::of_subject("chaos", |gpu| Chaos::new(gpu, Chaos::COUPLING)).at([200]);
    let rounding = Fault::Rows(|rows| rows.iter_mut().flatten().for_each(|value| *value = value.next_up()));
    assert!(failures(&run(&stable, "chaos.step", rounding)).contains(&(Comparison::State, Some("chaos.step"))));

    let chaotic = stable.chaotic();
    run(&chaotic, "chaos.step", rounding).assert_passed();
    let slight = Fault::Rows(|rows| rows.iter_mut().flatten().for_each(|value| *value *= 0.9995));
    assert_eq!(failures(&run(&chaotic, "chaos.step", slight)), [(Comparison::Step, Some("chaos.step"))]);
    let gross = Fault::Rows(|rows| rows.iter_mut().flatten().for_each(|value| *value *= 0.7));
    assert!(failures(&run(&chaotic, "chaos.step", gross)).contains(&(Comparison::Statistics, None)));
    let shown = run(&chaotic, "chaos.show", Fault::Rows(<[_]>::reverse));
    assert_eq!(failures(&shown), [Comparison::Strict, Comparison::Native].map(|kind| (kind, Some("chaos.show"))));
}

#[test]
fn a_third_backend_is_held_to_the_hal_s_checks() {
    let report = faulty("fill", Fault::Rows(<[_]>::reverse)).check_hal();
    assert!(!report.passed && report.to_string().contains("the_origin_is_top_left"), "{report}");
}
