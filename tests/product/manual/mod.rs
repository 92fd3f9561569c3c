//! The README and `docs/`: every snippet runs, and every link leads somewhere.

mod excerpts;
mod files;
pub mod glb;
mod links;
mod snippets;

use std::path::{Path, PathBuf};

use pulldown_cmark::{Options, Parser};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

struct Page {
    path: PathBuf,
    text: String,
}

impl Page {
    fn read(path: PathBuf) -> Self {
        Self { text: std::fs::read_to_string(&path).unwrap(), path }
    }

    fn events(&self) -> Parser<'_> {
        Parser::new_ext(&self.text, Options::ENABLE_TABLES)
    }
}

fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let all =
        walkdir::WalkDir::new(root().join(folder)).sort_by_file_name().into_iter().map(|own| own.unwrap().into_path());
    all.filter(|own| own.extension().is_some_and(|own| own == extension)).collect()
}

fn pages() -> Vec<Page> {
    files_in("docs", "md").into_iter().chain([root().join("README.md")]).map(Page::read).collect()
}
