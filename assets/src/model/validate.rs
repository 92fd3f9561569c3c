use crate::{ChannelTarget, Clip, Material, Model, Node, Primitive, Vertex};

impl Model {
    /// Checks that every index is in range and every number finite, which the other methods rely on.
    ///
    /// # Errors
    /// Names the first mesh, skin, node, material, light, camera, scene or clip that is broken, and says how.
    pub fn validate(&self) -> Result<(), String> {
        for (index, mesh) in self.meshes.iter().enumerate() {
            let checked = mesh.primitives.iter().try_for_each(|primitive| self.validate_primitive(primitive));
            checked.map_err(|problem| format!("mesh {index} {problem}"))?;
        }
        for (index, skin) in self.skins.iter().enumerate() {
            let joints_exist = skin.joints.iter().all(|&joint| joint < self.nodes.len());
            let bound =
                skin.inverse_binds.len() >= skin.joints.len() && skin.inverse_binds.iter().all(|m| m.is_finite());
            require(joints_exist && bound, || format!("skin {index} lacks a joint or a finite inverse bind matrix"))?;
        }
        let joints_needed: Vec<_> = self.meshes.iter().map(|mesh| joints_needed(&mesh.primitives)).collect();
        for (index, node) in self.nodes.iter().enumerate() {
            let checked = self.validate_node(index, node, &joints_needed);
            checked.map_err(|problem| format!("node `{}` {problem}", node.name))?;
        }
        for material @ Material { name, maps, .. } in &self.materials {
            let mut maps = maps.iter().flatten();
            let mapped = maps.all(|map| map.uv_set < 2 && map.transform.matrix().is_finite() && map.image.is_whole());
            let problem = || format!("material `{name}` has a number that is not finite, or a broken map");
            require(material.is_finite() && mapped, problem)?;
        }
        self.validate_fixtures()?;
        self.clips.iter().try_for_each(|clip| self.validate_clip(clip))
    }

    fn validate_primitive(&self, primitive: &Primitive) -> Result<(), String> {
        let Primitive { vertices, indices, material, topology, targets, variants, level, .. } = primitive;
        let is_whole =
            |own: &crate::Level| own.center.is_finite() && own.radius.is_finite() && own.errors[0] <= own.errors[1];
        require(level.iter().all(is_whole), || "has a level of detail that is not finite, or not in order".into())?;
        if let Some(material) = variants.values().chain([material]).find(|&&index| index >= self.materials.len()) {
            return Err(format!("uses material {material}, which does not exist"));
        }
        require(indices.len().is_multiple_of(topology.corners()), || "ends in an incomplete element".into())?;
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertices.len()) {
            return Err(format!("has index {index}, but only {} vertices", vertices.len()));
        }
        let mut shifts = targets.iter().flat_map(|target| target.attributes()).filter(|shifts| !shifts.is_empty());
        let fit = shifts.all(|shifts| shifts.len() == vertices.len() && shifts.iter().all(|shift| shift.is_finite()));
        require(fit, || "has a morph target without one finite shift for each vertex".into())?;
        let is_finite = |v: &Vertex| v.position.is_finite() && v.normal.is_finite() && v.weights.is_finite();
        require(vertices.iter().all(is_finite), || "has a vertex that is not finite".into())
    }

    fn validate_node(&self, index: usize, node: &Node, joints_needed: &[usize]) -> Result<(), String> {
        require(node.parent.is_none_or(|parent| parent < index), || "comes before its parent".into())?;
        let is_placed = node.rest.is_finite() && node.instances.iter().all(|place| place.is_finite());
        require(is_placed, || "has a transform that is not finite".into())?;
        require(node.weights.iter().all(|weight| weight.is_finite()), || "has a weight that is not finite".into())?;
        let links = [
            ("mesh", node.mesh, self.meshes.len()),
            ("skin", node.skin, self.skins.len()),
            ("light", node.light, self.lights.len()),
            ("camera", node.lens, self.lenses.len()),
        ];
        for (what, link, count) in links {
            link.filter(|&link| link >= count)
                .map_or(Ok(()), |link| Err(format!("uses {what} {link}, which does not exist")))?;
        }
        let Some((mesh, skin)) = node.mesh.zip(node.skin) else { return Ok(()) };
        require(joints_needed[mesh] <= self.skins[skin].joints.len(), || "follows a joint that its skin lacks".into())
    }

    fn validate_fixtures(&self) -> Result<(), String> {
        let finite = |numbers: &[Option<f32>]| numbers.iter().flatten().all(|number| number.is_finite());
        for (index, light) in self.lights.iter().enumerate() {
            let placed = (light.position + light.direction + light.color.0).is_finite();
            let sized = finite(&[Some(light.intensity + light.cone[0] + light.cone[1]), light.range]);
            require(placed && sized, || format!("light {index} has a number that is not finite"))?;
        }
        for lens in &self.lenses {
            let sized = finite(&[Some(lens.fov), lens.height, lens.near, lens.far]);
            require(sized, || format!("camera `{}` has a number that is not finite", lens.name))?;
        }
        let mut tops = self.scenes.iter().flat_map(|(_, tops)| tops);
        require(tops.all(|&node| node < self.nodes.len()), || "a scene has a node that does not exist".into())
    }

    fn validate_clip(&self, clip: &Clip) -> Result<(), String> {
        clip.channels.iter().try_for_each(|channel| {
            let problem = |what: &str| format!("clip `{}` has a channel {what}", clip.name);
            let (times, values) = (&channel.times, &channel.values);
            let exists = match channel.target {
                ChannelTarget::Node(node, _) => node < self.nodes.len(),
                ChannelTarget::Dial(dial) => self.rest_value(dial).is_some(),
            };
            require(exists, || problem("for something that does not exist"))?;
            let paired = !times.is_empty() && values.len() == times.len() * channel.values_per_key();
            require(paired, || problem("whose times and values differ in number"))?;
            let finite = times.iter().all(|time| time.is_finite()) && values.iter().all(|value| value.is_finite());
            require(finite && times.is_sorted(), || problem("whose keys are out of order or not finite"))
        })
    }
}

fn joints_needed(primitives: &[Primitive]) -> usize {
    let influences = primitives.iter().flat_map(|primitive| &primitive.vertices).flat_map(Vertex::influences);
    influences.map(|(joint, _)| joint + 1).max().unwrap_or(0)
}

fn require(holds: bool, problem: impl FnOnce() -> String) -> Result<(), String> {
    holds.then_some(()).ok_or_else(problem)
}
