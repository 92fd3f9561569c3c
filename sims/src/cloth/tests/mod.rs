mod contact;
mod control;
mod dancer;
mod rods;

use diptych_assets::{HeightField, Node, Transform};

use super::*;

/// `count` bones from one point to another.
fn line(from: Vec3, to: Vec3, count: usize) -> Vec<Vec3> {
    (0..=count).map(|own| from.lerp(to, own as f32 / count as f32)).collect()
}

/// Adds strands of bare bones, `<name>_<strand>_<bone>`, to a node that lies at the model's origin.
fn hang(model: &mut Model, from: usize, name: &str, strands: &[Vec<Vec3>]) {
    for (strand, points) in strands.iter().enumerate() {
        for (index, &point) in points.iter().enumerate() {
            let (parent, start) =
                index.checked_sub(1).map_or((from, Vec3::ZERO), |own| (model.nodes.len() - 1, points[own]));
            let name = format!("{name}_{strand}_{index}");
            model.nodes.push(Node {
                name,
                parent: Some(parent),
                rest: Transform::at(point - start),
                ..Node::default()
            });
        }
    }
}

/// Strands on a post that is as tall as a person.
fn post(parts: &[(&str, &[Vec<Vec3>])]) -> Model {
    let top = Node { name: "top".into(), rest: Transform::at(Vec3::Y * 1.75), ..Node::default() };
    let mut model = Model { nodes: vec![Node { name: "post".into(), ..Node::default() }, top], ..Model::default() };
    parts.iter().for_each(|(name, strands)| hang(&mut model, 0, name, strands));
    model
}

/// The strands that `hang` gave those names.
fn attire(parts: &[(&str, Part)]) -> Attire {
    let named = |(name, own): &(&str, Part)| {
        (name.to_string(), Part { bones: Some(Names::One(format!("{name}_*"))), ..own.clone() })
    };
    Attire { parts: parts.iter().map(named).collect(), body: BodySettings::default(), _more: () }
}

/// A level sheet of 0.8 m by 0.8 m, held along its edge at x = 0.
fn awning(height: f32) -> Vec<Vec<Vec3>> {
    line(Vec3::new(0.0, height, -0.4), Vec3::new(0.0, height, 0.4), 8)
        .into_iter()
        .map(|own| line(own, own + Vec3::X * 0.8, 10))
        .collect()
}

/// A cord that hangs straight down from 1.5 m.
fn cord() -> Vec<Vec<Vec3>> {
    vec![line(Vec3::Y * 1.5, Vec3::Y * 0.7, 8)]
}

struct Trial<R = wide::f32x4> {
    cloth: ClothOver<R>,
    id: WearerId,
    model: Model,
    attire: Attire,
    pose: diptych_assets::Pose,
    origin: Affine3A,
    water: Option<f32>,
    ground: Option<HeightField>,
}

impl Trial {
    fn new(model: Model, attire: Attire, settings: ClothSettings) -> Self {
        Self::over(model, attire, settings)
    }
}

impl<R: Real> Trial<R> {
    fn over(model: Model, attire: Attire, settings: ClothSettings) -> Self {
        let mut cloth = ClothOver::new(settings).unwrap();
        let id = cloth.add("wearer", &model, Vec3::ONE, attire.clone()).unwrap();
        Self {
            cloth,
            id,
            pose: model.rest_pose(),
            model,
            attire,
            origin: Affine3A::IDENTITY,
            water: None,
            ground: None,
        }
    }

    fn nodes(&self) -> Vec<Affine3A> {
        let mut nodes = Vec::new();
        self.model.place_nodes(&self.pose, self.origin, &mut nodes);
        nodes
    }

    fn with(&mut self, act: impl FnOnce(&mut ClothOver<R>, Wearing) -> Result<(), SettingError>) {
        let nodes = self.nodes();
        let own = Wearing::new(self.id, WearerPose { origin: self.origin, nodes: &nodes, dials: &self.pose.dials });
        act(&mut self.cloth, Wearing { water: self.water, ground: self.ground.as_ref(), ..own }).unwrap();
    }

    fn run(&mut self, steps: u32) -> Vec<Vec3> {
        (0..steps).for_each(|_| self.with(|cloth, own| cloth.step(&[own], &[])));
        self.cloth.positions(self.id).collect()
    }

    fn tip(&mut self, steps: u32) -> Vec3 {
        *self.run(steps).last().unwrap()
    }

    fn retune(&mut self, name: &str, change: impl FnOnce(&mut Part)) {
        change(self.attire.parts.get_mut(name).unwrap());
        assert!(self.cloth.retune(self.id, &self.attire).unwrap());
    }

    fn strain(&self) -> Strain {
        self.cloth.strain(self.id).unwrap()
    }

    /// Where its last node is drawn.
    fn drawn_tip(&self) -> Vec3 {
        self.cloth.draped(self.id).last().unwrap().1.translation.into()
    }
}

fn farthest(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

fn preset(preset: Preset) -> Part {
    Part { preset: Some(preset), ..Part::default() }
}

fn blowing(gust: Gust) -> ClothSettings {
    ClothSettings { winds: [("wind".into(), gust)].into(), ..ClothSettings::default() }
}
