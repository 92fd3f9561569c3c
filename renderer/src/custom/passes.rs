use std::collections::BTreeMap;

use diptych_hal::{Blend, Format, Frame, Gpu, Pipeline, PipelineDesc, ShaderFile, Texture, shader_file};

use super::{Code, Given, PassPoint, UserPass};
use crate::canvas::Canvas;
use crate::depot::{Depot, Encoding};
use crate::shaders::{Variants, shader};
use crate::{Result, Scene};

impl UserPass {
    pub(crate) fn reads_ledger(&self) -> bool {
        self.at == PassPoint::AfterLight || self.ledger
    }
}

/// An empty module, whose name an error then shows.
fn no_ledger(pass: &str) -> ShaderFile {
    ShaderFile { path: format!("the ledger, which needs `passes.{pass}.ledger = true`").into(), text: "".into() }
}

impl PassPoint {
    fn format(self) -> Format {
        if matches!(self, Self::BeforeLight | Self::Display) { Format::Rgba8 } else { Format::Rgba16f }
    }
}

#[derive(Default)]
pub(crate) struct UserPasses {
    /// By signature.
    pipelines: Variants<u64>,
    /// For each pass of the frame that was last prepared.
    ready: Vec<(Pipeline, Option<Texture>)>,
}

impl UserPasses {
    pub fn prepare(&mut self, gpu: &mut Gpu, depot: &mut Depot, scene: &Scene) -> Result<()> {
        self.ready.clear();
        for (name, own) in &scene.treatment.passes {
            let code = Code::new(["passes", name], (&own.file, &own.code), &own.params, scene.supplies)?;
            let pipeline = self.pipelines.require(code.signature((own.at, own.ledger)), || {
                let shader = code.modules().add_to(shader(shader_file!("run.wesl"), gpu.capabilities()));
                let shader = shader.flag("STAGE", true).flag(&own.at.word().to_uppercase().replace('-', "_"), true);
                // Without a ledger, one that says so takes that module's place.
                let shader = if own.reads_ledger() { shader } else { shader.import_as("ledger", no_ledger(name)) };
                let blend = if own.at == PassPoint::BeforeLight { Blend::Multiply } else { Blend::Replace };
                let made =
                    gpu.create_pipeline(&shader, &PipelineDesc { blend, ..PipelineDesc::new(&[own.at.format()]) });
                made.map_err(|error| error.within(format_args!("pass `{name}`")))
            })?;
            let picture = own.texture.as_ref().map(|path| scene.supplies.picture("texture", path)).transpose();
            let picture = picture.map_err(|error| error.under(&["passes", name]))?;
            let encoding = if own.data || own.at == PassPoint::Display { Encoding::Numbers } else { Encoding::Color };
            self.ready.push((pipeline, picture.map(|own| depot.picture(gpu, own, encoding)).transpose()?));
        }
        Ok(())
    }

    pub fn any_at(all: &BTreeMap<String, UserPass>, point: PassPoint) -> bool {
        all.values().any(|own| own.at == point)
    }

    /// Runs those of a point on the canvas's colour, which before the light is the screen's mask.
    pub fn run(&self, frame: &mut Frame, scene: &Scene, point: PassPoint, mut canvas: Canvas) -> Canvas {
        for ((name, own), &(pipeline, texture)) in
            scene.treatment.passes.iter().zip(&self.ready).filter(|own| own.0.1.at == point)
        {
            let given = frame.uniforms(&Given::new(own.params.values(), scene.time));
            let target = if point == PassPoint::BeforeLight {
                canvas.color
            } else {
                frame.transient(point.format(), canvas.size)
            };
            let mut pass = canvas.aside(frame, format_args!("passes.{name}"), target);
            let source = if point == PassPoint::BeforeLight { canvas.lights.nothing } else { canvas.color };
            canvas.with_color(source).bind_records(&mut pass, given);
            pass.pipeline(pipeline).bind(3, &[texture.unwrap_or(canvas.lights.nothing).into()]).draw(0..3, 0..1);
            canvas = canvas.with_color(target);
        }
        canvas
    }

    pub fn destroy(self, gpu: &mut Gpu) {
        self.pipelines.destroy(gpu);
    }
}
