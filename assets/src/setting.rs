//! What every feature's settings use to refuse a bad value in the same words.

use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::Vec3;
#[doc(hidden)]
pub use {schemars, serde};

use crate::Scratch;

/// No position or size may exceed this many metres: FP32 has no centimetres left beyond it.
pub const MAX_DISTANCE: f32 = 1e6;

/// A setting has a value that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{}` {problem}", key.join("."))]
pub struct SettingError {
    /// The tables that lead to the setting, then its name.
    pub key: Vec<String>,
    /// What is wrong, worded to follow the key.
    pub problem: String,
}

impl SettingError {
    /// An error about one key.
    pub fn new(key: &str, problem: impl Display) -> Self {
        Self { key: vec![key.into()], problem: problem.to_string() }
    }

    /// An error about a key that names a file which cannot be read.
    pub fn unread(key: &str, cause: impl Display) -> Self {
        Self::new(key, format_args!("cannot be read: {cause}"))
    }

    /// This error, seen from outside the tables that hold it.
    pub fn under(mut self, tables: &[&str]) -> Self {
        self.key.splice(..0, tables.iter().map(|table| table.to_string()));
        self
    }
}

/// Refuses a value outside a range, which includes NaN.
///
/// # Errors
/// Under `key`, with the value and the range, if the value is outside it.
pub fn within<T: PartialOrd + Display>(key: &str, value: T, range: RangeInclusive<T>) -> Result<(), SettingError> {
    let (least, most) = (range.start(), range.end());
    let problem = || SettingError::new(key, format_args!("is {value}, but must be from {least} to {most}"));
    range.contains(&value).then_some(()).ok_or_else(problem)
}

/// [`within`] for each component of a vector, or for a value that may be absent.
///
/// # Errors
/// Under `key`, for the first value that is outside the range.
pub fn each_within<T: PartialOrd + Display + Copy>(
    key: &str,
    values: impl IntoIterator<Item = T>,
    range: RangeInclusive<T>,
) -> Result<(), SettingError> {
    values.into_iter().try_for_each(|value| within(key, value, range.clone()))
}

/// Refuses a table or a list with too many members.
///
/// # Errors
/// Under `key`, if `count` is above `limit`.
pub fn at_most(key: &str, count: u64, limit: u64) -> Result<(), SettingError> {
    let excess = || SettingError::new(key, format_args!("has {count} members, but the limit is {limit}"));
    (count <= limit).then_some(()).ok_or_else(excess)
}

/// Refuses a position, offset or direction that is not finite, or is beyond [`MAX_DISTANCE`].
///
/// # Errors
/// Under `key`, for the first component that is NaN or too large.
pub fn point(key: &str, point: impl Into<Option<Vec3>>) -> Result<(), SettingError> {
    each_within(key, point.into().into_iter().flat_map(<[f32; 3]>::from), -MAX_DISTANCE..=MAX_DISTANCE)
}

/// The index of `wanted` among `names`: an exact match, or else the only one that differs just in letter case.
///
/// # Errors
/// If there is no such name. The message, worded to follow a key, suggests the closest name and lists the rest.
pub fn find_name<'a>(what: &str, wanted: &str, names: impl IntoIterator<Item = &'a str>) -> Result<usize, String> {
    let names: Scratch<_, &str> = names.into_iter().collect();
    if let Some(found) = names.iter().position(|name| *name == wanted) {
        return Ok(found);
    }
    let lower = || wanted.chars().flat_map(char::to_lowercase);
    let mut similar = (0..names.len()).filter(|&index| names[index].chars().flat_map(char::to_lowercase).eq(lower()));
    let sole_similar = similar.next().filter(|_| similar.next().is_none());
    sole_similar.ok_or_else(|| format!("names no {what}: `{wanted}`. {}", advise(wanted, &names)))
}

/// The index of `wanted` among `names`: an exact match, else the one shortest name that has it as a word, as
/// `mixamorig:Head` has `head`, else what [`find_name`] finds.
///
/// # Errors
/// If no name matches, or several do equally well. The message is that of [`find_name`].
pub fn find_word<'a>(what: &str, wanted: &str, names: impl IntoIterator<Item = &'a str>) -> Result<usize, String> {
    let names: Scratch<_, &str> = names.into_iter().collect();
    let has = |name: &str| name.split(|own: char| !own.is_alphanumeric()).any(|own| own.eq_ignore_ascii_case(wanted));
    let holders = || (0..names.len()).filter(|&own| has(names[own]));
    let shortest = holders().min_by_key(|&own| names[own].len());
    let sole = shortest.filter(|&best| holders().filter(|&own| names[own].len() == names[best].len()).count() == 1);
    match sole {
        Some(found) if !names.contains(&wanted) => Ok(found),
        _ => find_name(what, wanted, names.iter().copied()),
    }
}

/// Sentences that suggest the name closest to a wrong one, and list them all.
pub fn advise(wrong: &str, names: &[&str]) -> String {
    const MOST_LISTED: usize = 60;
    let likeness = |name: &str| {
        let [name, wrong] =
            [name, wrong].map(|text| text.chars().take(200).flat_map(char::to_lowercase).collect::<String>());
        // In a short word, one slip is a large share.
        strsim::jaro_winkler(&name, &wrong).max(if strsim::osa_distance(&name, &wrong) == 1 { 0.8 } else { 0.0 })
    };
    let closest = names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let hint = closest.filter(|name| likeness(name) > 0.75).map(|name| format!("Did you mean `{name}`? "));
    let listed = names.iter().take(MOST_LISTED).map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    let choices = match names.len() {
        0 => "There are none.".into(),
        count if count > MOST_LISTED => format!("Choose from {listed} and {} more.", count - MOST_LISTED),
        _ => format!("Choose from {listed}."),
    };
    hint.unwrap_or_default() + &choices
}

/// A JSON Schema that lists some words for an editor to offer, and accepts them in any letter case.
pub fn schema_of_words(words: &[&str]) -> schemars::Schema {
    let either_case = |letter: char| match letter.to_ascii_uppercase() {
        upper if upper != letter => format!("[{upper}{letter}]"),
        _ => letter.into(),
    };
    let patterns: Vec<String> = words.iter().map(|word| word.chars().map(either_case).collect()).collect();
    let pattern = format!("^({})$", patterns.join("|"));
    schemars::json_schema!({ "type": "string", "anyOf": [{ "enum": words }, { "pattern": pattern }] })
}

/// Declares an enumeration that a scene file or a flag names with a word, in any letter case.
#[doc(hidden)]
#[macro_export]
macro_rules! choice {
    ($(#[$meta:meta])* $vis:vis enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        $vis enum $name { $($(#[$variant_meta])* $variant),+ }

        impl $name {
            /// Every choice.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The word for this choice.
            pub fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }

        impl $crate::Checked for $name {}

        impl ::std::str::FromStr for $name {
            type Err = String;

            fn from_str(word: &str) -> ::std::result::Result<Self, String> {
                let found = $crate::setting::find_name("option", word, [$($word),+]);
                found.map(|index| Self::ALL[index]).map_err(|problem| format!("this {problem}"))
            }
        }

        impl $crate::setting::schemars::JsonSchema for $name {
            fn schema_name() -> ::std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut $crate::setting::schemars::SchemaGenerator) -> $crate::setting::schemars::Schema {
                $crate::setting::schema_of_words(&[$($word),+])
            }
        }

        impl $crate::setting::serde::Serialize for $name {
            fn serialize<S: $crate::setting::serde::Serializer>(&self, to: S) -> ::std::result::Result<S::Ok, S::Error> {
                to.serialize_str(self.word())
            }
        }

        impl<'de> $crate::setting::serde::Deserialize<'de> for $name {
            fn deserialize<D>(from: D) -> ::std::result::Result<Self, D::Error>
            where
                D: $crate::setting::serde::Deserializer<'de>,
            {
                let word: String = $crate::setting::serde::Deserialize::deserialize(from)?;
                word.parse().map_err($crate::setting::serde::de::Error::custom)
            }
        }
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_match_in_any_case_unless_that_is_ambiguous() {
        assert_eq!(find_name("clip", "run", ["Walk", "Run"]), Ok(1));
        assert_eq!(find_name("clip", "RUN", ["run", "RUN"]), Ok(1));
        assert!(find_name("clip", "Run", ["run", "RUN"]).is_err());
        assert!(find_name("clip", "Wlak", ["Run", "Walk"]).unwrap_err().contains("Did you mean `Walk`?"));
    }

    #[test]
    fn a_word_finds_the_shortest_name_that_has_it_unless_two_tie() {
        assert_eq!(find_word("bone", "head", ["rig:Head_end", "rig:Head", "forehead"]), Ok(1));
        assert!(find_word("bone", "hand", ["hand.L", "hand.R"]).is_err());
    }

    #[test]
    fn nan_is_outside_every_range() {
        let error = within("speed", f32::NAN, 0.0..=1.0).unwrap_err().under(&["water", "pool"]);
        assert_eq!(error.to_string(), "`water.pool.speed` is NaN, but must be from 0 to 1");
    }
}
