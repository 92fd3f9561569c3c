//! Colour look-up tables in the `.cube` format, as Adobe and DaVinci Resolve write it.

use std::path::Path;

use glam::{UVec3, Vec3};

use crate::{FileError, limits};

const LONGEST_CURVE: u32 = 65_536;
const LONGEST_SIDE: u32 = 129;

/// A curve for each channel, a cube of colours, or the one and then the other.
#[derive(Clone, Debug, PartialEq)]
pub struct Lut {
    curve: Table,
    cube: Table,
}

#[derive(Clone, Debug, PartialEq)]
struct Table {
    /// 0 if the file has no such table.
    side: u32,
    /// The inputs that its first and its last entry stand for.
    domain: [Vec3; 2],
    /// In a cube, red runs fastest.
    entries: Vec<Vec3>,
}

impl Table {
    const ABSENT: Self = Self { side: 0, domain: [Vec3::ZERO, Vec3::ONE], entries: Vec::new() };

    /// The entry before a colour along each axis, and how far past that it lies.
    fn place(&self, color: Vec3) -> (UVec3, Vec3) {
        let at = ((color - self.domain[0]) / (self.domain[1] - self.domain[0])).saturate() * (self.side - 1) as f32;
        let first = at.as_uvec3().min(UVec3::splat(self.side - 2));
        (first, at - first.as_vec3())
    }
}

fn numbers<const N: usize>(words: &[&str]) -> Result<[f32; N], String> {
    let number = |word: &&str| word.parse().ok().filter(|own: &f32| own.abs() < 6e4);
    let all = words.iter().map(number).collect::<Option<Vec<_>>>().and_then(|own| own.try_into().ok());
    all.ok_or_else(|| format!("needs {N} finite numbers, with a point for decimals"))
}

fn side(words: &[&str], longest: u32) -> Result<u32, String> {
    let side = words.join(" ").parse().ok().filter(|own| (2..=longest).contains(own));
    side.ok_or_else(|| format!("needs a whole size from 2 to {longest}"))
}

impl Lut {
    /// Reads a file.
    ///
    /// # Errors
    /// If the file cannot be read, or [`parse`](Self::parse) refuses it.
    pub fn load(path: &Path) -> Result<Self, FileError> {
        let parse = |bytes: Vec<u8>| Self::parse(&String::from_utf8_lossy(&bytes));
        limits::read(path).and_then(parse).map_err(|cause| FileError::new(path, cause))
    }

    /// Reads a file's text.
    ///
    /// # Errors
    /// If a line has a bad number or an unknown keyword, the size is missing or disagrees with the entries, or the
    /// domain is empty.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (mut lut, mut entries) = (Self { curve: Table::ABSENT, cube: Table::ABSENT }, Vec::new());
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            let words = Vec::from_iter(line.split('#').next().unwrap_or_default().split_whitespace());
            lut.read(&words, &mut entries).map_err(|problem| format!("line {number} {problem}"))?;
        }
        let wanted = (lut.curve.side + lut.cube.side.pow(3)) as usize;
        if wanted == 0 {
            return Err("it has no `LUT_3D_SIZE` and no `LUT_1D_SIZE`".into());
        }
        if entries.len() != wanted {
            return Err(format!("it has {} entries, but its size calls for {wanted}", entries.len()));
        }
        if [&lut.curve, &lut.cube].iter().any(|own| own.domain[0].cmpge(own.domain[1]).any()) {
            return Err("its domain is empty".into());
        }
        lut.cube.entries = entries.split_off(lut.curve.side as usize);
        lut.curve.entries = entries;
        Ok(lut)
    }

    fn read(&mut self, words: &[&str], entries: &mut Vec<Vec3>) -> Result<(), String> {
        let Some((first, rest)) = words.split_first() else { return Ok(()) };
        if first.parse::<f32>().is_ok() || !first.starts_with(char::is_alphabetic) {
            return numbers(words).map(|own| entries.push(own.into()));
        }
        match &*first.to_uppercase() {
            "LUT_1D_SIZE" => self.curve.side = side(rest, LONGEST_CURVE)?,
            "LUT_3D_SIZE" => self.cube.side = side(rest, LONGEST_SIDE)?,
            "LUT_1D_INPUT_RANGE" => self.curve.domain = numbers(rest)?.map(Vec3::splat),
            "LUT_3D_INPUT_RANGE" => self.cube.domain = numbers(rest)?.map(Vec3::splat),
            word @ ("DOMAIN_MIN" | "DOMAIN_MAX") => {
                let (end, value) = (usize::from(word == "DOMAIN_MAX"), numbers(rest)?.into());
                (self.curve.domain[end], self.cube.domain[end]) = (value, value);
            }
            "TITLE" => {}
            _ => return Err(format!("has `{}`, which is not supported", String::from_iter(first.chars().take(40)))),
        }
        Ok(())
    }

    /// The entries along a side of its cube, if it is no more than a cube from 0 to 1.
    pub fn plain_side(&self) -> Option<u32> {
        (self.curve.side == 0 && self.cube.domain == Table::ABSENT.domain).then_some(self.cube.side)
    }

    /// What it makes of a colour.
    pub fn apply(&self, mut color: Vec3) -> Vec3 {
        let Self { curve, cube } = self;
        if curve.side > 0 {
            let (first, past) = curve.place(color);
            let entry = |step: u32| Vec3::from([0, 1, 2].map(|own| curve.entries[(first[own] + step) as usize][own]));
            color = entry(0) + (entry(1) - entry(0)) * past;
        }
        if cube.side == 0 {
            return color;
        }
        let (first, past) = cube.place(color);
        let corner = |index: u32| {
            let step = UVec3::new(index, index >> 1, index >> 2) & 1;
            let weight = (1.0 - (step.as_vec3() - past).abs()).element_product();
            cube.entries[(first + step).dot(UVec3::new(1, cube.side, cube.side * cube.side)) as usize] * weight
        };
        (0..8).map(corner).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SWAP: &str = "LUT_3D_SIZE 2\n0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n";

    #[test]
    fn red_runs_fastest_however_the_file_was_saved() {
        let windows =
            format!("\u{feff}TITLE \"a # b\"\n# Note\n\n{SWAP}").replace('\n', " \r\n").replace("0 1", "0\t1e0");
        for text in [SWAP, &windows] {
            let found = Lut::parse(text).unwrap().apply(Vec3::new(0.1, 0.5, 0.8));
            assert!(found.abs_diff_eq(Vec3::new(0.8, 0.5, 0.1), 1e-6), "{found}");
        }
    }

    #[test]
    fn a_curve_goes_before_the_cube_and_has_its_own_range() {
        let both = SWAP.replace("SIZE 2\n", "SIZE 2\nLUT_1D_SIZE 3\nLUT_1D_INPUT_RANGE 0 2\n0 0 0\n.2 .4 .6\n1 1 1\n");
        let found = Lut::parse(&both).unwrap().apply(Vec3::new(1.0, 0.5, 9.0));
        assert!(found.abs_diff_eq(Vec3::new(1.0, 0.2, 0.2), 1e-6), "{found}");
    }

    #[test]
    fn a_broken_file_is_refused_with_its_cause() {
        let faults = [("1 1 1\n", "", "7 entries"), ("0 1 1", "0 0,5 1", "line 5"), ("SIZE 2", "SIZE 999", "2 to 129")];
        for (right, wrong, cause) in faults.into_iter().chain([("0 0 1", "nan 0 1", "line 3")]) {
            assert!(Lut::parse(&SWAP.replace(right, wrong)).unwrap_err().contains(cause), "{cause}");
        }
    }
}
