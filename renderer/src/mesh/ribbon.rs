//! Lines are drawn as ribbons one pixel wide, because each API has its own rule for the pixels of a line.

use diptych_assets::{MorphTarget, Primitive, Topology, Vertex};
use glam::Vec4;

/// Two triangles of no width for each line. A vertex's tangent holds the line's direction, and the side to move to.
pub fn ribbons(lines: &Primitive) -> Primitive {
    let ends = || lines.indices.as_chunks::<2>().0.iter().map(|ends| ends.map(|index| index as usize));
    let span = |[from, to]: [usize; 2]| lines.vertices[to].position - lines.vertices[from].position;
    let shrink = |ends| Some(span(ends).length_recip()).filter(|scale| scale.is_finite()).unwrap_or(1.0);
    let corners = |ends: [usize; 2]| {
        [(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0)].map(|(end, side)| Vertex {
            tangent: (span(ends) * shrink(ends)).extend(side),
            ..lines.vertices[ends[end]]
        })
    };
    let originals: Vec<_> = lines.indices.iter().flat_map(|&index| [index; 2]).collect();
    let target = |target: &MorphTarget| {
        let shift = |index: usize| target.positions.get(index).copied().unwrap_or(Vec4::ZERO);
        let tangents = ends().flat_map(|ends| [(shift(ends[1]) - shift(ends[0])) * shrink(ends); 4]).collect();
        MorphTarget { tangents, ..target.picked(&originals) }
    };
    Primitive {
        topology: Topology::Triangles,
        vertices: ends().flat_map(corners).collect(),
        indices: (0..ends().len() as u32).flat_map(|line| [0, 1, 2, 2, 1, 3].map(|corner| 4 * line + corner)).collect(),
        material: lines.material,
        level: lines.level,
        targets: lines.targets.iter().map(target).collect(),
        ..Primitive::default()
    }
}
