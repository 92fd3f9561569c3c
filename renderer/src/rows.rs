//! Transforms as shaders read them.

use glam::{Affine3A, Mat3A, Mat4, Vec4};

/// The top three rows of a transform.
pub type Rows = [Vec4; 3];

#[inline]
pub fn rows_of(matrix: &Affine3A) -> Rows {
    let Mat4 { x_axis, y_axis, z_axis, .. } = Mat4::from(*matrix).transpose();
    [x_axis, y_axis, z_axis]
}

#[inline]
pub fn matrix_of(&[x, y, z]: &Rows) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose())
}

/// Whether it scales more along one axis than another.
pub fn is_uneven(matrix: Mat3A) -> bool {
    let squares = matrix.transpose() * matrix;
    !squares.abs_diff_eq(Mat3A::IDENTITY * squares.x_axis.x, 0.01 * squares.x_axis.x)
}
