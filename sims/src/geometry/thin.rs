//! Covers thin roofs and walls with flat boxes.

use diptych_assets::{Bounds, SettingError};
use glam::{Mat3, Quat, Vec3};

use super::Collider;
use super::parcel::quarters;
use super::solid::{Solid, Triangle, facing};

/// The most boxes that one solid becomes.
pub const MAX_BOXES: usize = 1024;
/// In voxels: the thickest that a box may be, the thinnest, and the longest that is taken however little it holds.
const THICKEST: f32 = 0.6;
const THINNEST: f32 = 0.02;
const SMALL: f32 = 2.0;
/// The least share of a box's face that its triangles must cover, so that a skylight stays open.
const FILLED: f32 = 0.93;

pub fn boxes(solid: &Solid, voxel: f32) -> Result<Vec<Collider>, SettingError> {
    let (mut boxes, mut groups) = (Vec::new(), vec![solid.triangles().collect::<Vec<_>>()]);
    while let Some(mut group) = groups.pop() {
        let Some(&largest) = group.iter().max_by(|a, b| facing(**a).length().total_cmp(&facing(**b).length())) else {
            continue;
        };
        let (axes, bounds) = fitted(largest, &group);
        let (size, normal) = (bounds.size(), axes.z_axis);
        if size.z > THICKEST * voxel {
            let is_level =
                |own: &Triangle| own.iter().all(|at| (at - largest[0]).dot(normal).abs() <= THICKEST * voxel / 2.0);
            let (level, rest): (Vec<_>, Vec<_>) = group.iter().partition(|own| **own == largest || is_level(own));
            if !rest.is_empty() {
                groups.extend([level, rest]);
                continue;
            }
        }
        let covered = |side: f32| group.iter().map(|&own| (facing(own).dot(normal) * side).max(0.0)).sum::<f32>() / 2.0;
        let is_filled = covered(1.0).max(covered(-1.0)) >= FILLED * size.x * size.y;
        if is_filled || size.x.max(size.y) <= SMALL * voxel || size.x.min(size.y) <= THICKEST * voxel {
            let size = size.max(Vec3::splat(THINNEST * voxel));
            boxes.push(Collider::cuboid(axes * bounds.center(), Quat::from_mat3(&axes), size));
        } else if let [only] = group[..] {
            groups.extend(quarters(only).map(|own| vec![own]));
        } else {
            let (longest, half) = (axes.col(size.max_position()), group.len() / 2);
            let along = |own: &Triangle| Bounds::around(own.map(|at| Vec3::splat(at.dot(longest)))).center().x;
            group.select_nth_unstable_by(half, |a, b| along(a).total_cmp(&along(b)));
            groups.push(group.split_off(half));
            groups.push(group);
        }
        if boxes.len() > MAX_BOXES {
            let problem =
                format!("picks a mesh that takes over {MAX_BOXES} flat boxes to cover: pick only its flat parts");
            return Err(SettingError::new("thin", problem));
        }
    }
    Ok(boxes)
}

/// The axes in a triangle's plane, along one of its edges, that give a group the smallest box.
fn fitted(triangle: Triangle, group: &[Triangle]) -> (Mat3, Bounds) {
    let normal = facing(triangle).normalize();
    let options = [0, 1, 2].map(|edge| {
        let along = (triangle[(edge + 1) % 3] - triangle[edge]).normalize();
        let axes = Mat3::from_cols(along, normal.cross(along), normal);
        (axes, Bounds::around(group.iter().flatten().map(|&corner| axes.transpose() * corner)))
    });
    let area = |own: &(Mat3, Bounds)| own.1.size().x * own.1.size().y;
    options.into_iter().fold(options[0], |best, own| if area(&own) < area(&best) { own } else { best })
}
