//! What callers and stored files rely on.

mod api;
mod formats;
