use glam::{Affine3A, Mat3A, Vec3A, Vec4};

use crate::{Mesh, Model, Node, Primitive, Vertex};

impl Model {
    /// What it shows at rest and at `origin`, as one node with no skin, morph target or clip.
    pub fn flattened(&self, origin: Affine3A) -> Self {
        let (pose, mut placed) = (self.rest_pose(), Vec::new());
        self.place_nodes(&pose, origin, &mut placed);
        let mut points = self.points(&pose, origin);
        let primitives = self.parts().map(|part| {
            let matrix_of =
                |vertex: &Vertex| match part.skin.zip(vertex.influences().max_by(|a, b| a.1.total_cmp(&b.1))) {
                    Some((skin, (joint, _))) => (placed[skin.joints[joint]] * skin.inverse_binds[joint]).matrix3,
                    None => (placed[part.node] * part.instance).matrix3,
                };
            let vertices = part.primitive.vertices.iter().zip(&mut points).map(|(own, position)| {
                let matrix: Mat3A = matrix_of(own);
                let normal = (matrix.inverse().transpose() * own.normal).normalize_or_zero();
                let tangent = (matrix * Vec3A::from_vec4(own.tangent)).normalize_or_zero();
                let tangent = tangent.extend(own.tangent.w * matrix.determinant().signum());
                Vertex { position, normal, tangent, joints: [0; 4], weights: Vec4::ZERO, ..*own }
            });
            let Primitive { topology, material, .. } = *part.primitive;
            let mut indices = part.primitive.indices.clone();
            if part.primitive.vertices.first().is_some_and(|own| matrix_of(own).determinant() < 0.0) {
                indices.reverse();
            }
            Primitive { topology, vertices: vertices.collect(), indices, material, ..Primitive::default() }
        });
        Self {
            nodes: vec![Node { name: "mesh".into(), mesh: Some(0), ..Node::default() }],
            meshes: vec![Mesh { primitives: primitives.collect(), ..Mesh::default() }],
            materials: self.materials.clone(),
            ..Self::default()
        }
    }
}
