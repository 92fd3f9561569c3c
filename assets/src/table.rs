//! Declares a table of settings with each key, its default and its range in one place.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use glam::{Vec2, Vec3};

use crate::Color;
use crate::setting::{self, SettingError};

/// A setting that knows which of its values can be used.
pub trait Checked {
    /// Refuses a value that cannot be used. `key` is its own.
    ///
    /// # Errors
    /// Under `key`, with what is wrong with the value.
    fn check(&self, _key: &str) -> Result<(), SettingError> {
        Ok(())
    }
}

/// A setting that is made of numbers.
pub trait Ranged<T> {
    /// Refuses any of its numbers that is outside a range.
    ///
    /// # Errors
    /// Under `key`, for the first number that is outside the range or is NaN.
    fn check_within(&self, key: &str, range: RangeInclusive<T>) -> Result<(), SettingError>;
}

impl Checked for bool {}
impl Checked for String {}
impl Checked for PathBuf {}

impl Checked for Color {
    fn check(&self, key: &str) -> Result<(), SettingError> {
        self.validate(key)
    }
}

impl Checked for Vec3 {
    fn check(&self, key: &str) -> Result<(), SettingError> {
        setting::point(key, *self)
    }
}

impl<T: Checked> Checked for Option<T> {
    fn check(&self, key: &str) -> Result<(), SettingError> {
        self.iter().try_for_each(|own| own.check(key))
    }
}

impl<T: Checked> Checked for Vec<T> {
    fn check(&self, key: &str) -> Result<(), SettingError> {
        self.iter().try_for_each(|own| own.check(key))
    }
}

impl<T: Checked> Checked for BTreeMap<String, T> {
    fn check(&self, key: &str) -> Result<(), SettingError> {
        self.iter().try_for_each(|(name, own)| own.check(name)).map_err(|error| error.under(&[key]))
    }
}

macro_rules! ranged {
    ($($ty:ty as $number:ty: $numbers:expr;)+) => {$(
        impl Ranged<$number> for $ty {
            fn check_within(&self, key: &str, range: RangeInclusive<$number>) -> Result<(), SettingError> {
                setting::each_within(key, $numbers(*self), range)
            }
        }
    )+};
}

ranged! {
    f32 as f32: Some;
    f64 as f64: Some;
    u32 as u32: Some;
    [f32; 2] as f32: <[f32; 2]>::into_iter;
    Vec2 as f32: <[f32; 2]>::from;
    Vec3 as f32: <[f32; 3]>::from;
}

impl<N: Display + Clone, T: Ranged<N>> Ranged<N> for Option<T> {
    fn check_within(&self, key: &str, range: RangeInclusive<N>) -> Result<(), SettingError> {
        self.as_ref().map_or(Ok(()), |own| own.check_within(key, range))
    }
}

/// Declares a struct that is also a table of a scene, with `Default` and `validate`. A field is `name: Type = default;`, with
/// `=> least..=most` after the default if it is made of numbers. A last `and function` checks what concerns several fields.
#[doc(hidden)]
#[macro_export]
macro_rules! table {
    (
        $(#[$meta:meta])*
        pub struct $name:ident { $($(#[$field_meta:meta])* $field:ident: $ty:ty = $default:expr $(=> $range:expr)?;)+ }
        $(and $more:expr)?
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, ::serde::Serialize, ::serde::Deserialize, ::schemars::JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            $($(#[$field_meta])* pub $field: $ty,)+
            #[doc(hidden)]
            #[serde(skip)]
            pub _more: (),
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)+ _more: () }
            }
        }

        impl $name {
            /// Refuses values out of range.
            ///
            /// # Errors
            /// Names the first key whose value is out of range, or does not agree with another.
            pub fn validate(&self) -> ::std::result::Result<(), $crate::SettingError> {
                $($crate::table!(@check self.$field, stringify!($field) $(, $range)?)?;)+
                $($more(self)?;)?
                Ok(())
            }
        }

        impl $crate::Checked for $name {
            fn check(&self, key: &str) -> ::std::result::Result<(), $crate::SettingError> {
                self.validate().map_err(|error| error.under(&[key]))
            }
        }
    };
    (@check $value:expr, $key:expr) => { $crate::Checked::check(&$value, $key) };
    (@check $value:expr, $key:expr, $range:expr) => { $crate::Ranged::check_within(&$value, $key, $range) };
}
