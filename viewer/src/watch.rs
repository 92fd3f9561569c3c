//! Notices when a scene's files are saved.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

/// Editors and exporters save in several steps.
const QUIET: Duration = Duration::from_millis(120);
/// What a `.gltf` keeps beside it.
const PARTS: [&str; 6] = ["bin", "png", "jpg", "jpeg", "webp", "ktx2"];
/// A shader may import any of these beside it.
const SHADERS: [&str; 2] = ["wgsl", "wesl"];
pub const SCREENSHOT_PREFIX: &str = "diptych-";

pub struct Watch {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    files: BTreeSet<PathBuf>,
    last_change: Option<Instant>,
}

pub fn has_extension(path: &Path, words: &[&str]) -> bool {
    path.extension().is_some_and(|own| words.iter().any(|word| own.eq_ignore_ascii_case(word)))
}

impl Watch {
    pub fn new() -> notify::Result<Self> {
        let (sender, events) = channel();
        Ok(Self { watcher: notify::recommended_watcher(sender)?, events, files: BTreeSet::new(), last_change: None })
    }

    /// Folders are watched, since a file is often saved by replacing it.
    pub fn add(&mut self, files: impl IntoIterator<Item = PathBuf>) -> notify::Result<()> {
        for file in files {
            let Ok(whole) = file.canonicalize().or_else(|_| std::path::absolute(&file)) else { continue };
            if let Some(folder) = whole.parent().filter(|folder| folder.is_dir() && !self.files.contains(&whole)) {
                self.watcher.watch(folder, RecursiveMode::NonRecursive)?;
                self.files.insert(whole);
            }
        }
        Ok(())
    }

    /// Whether a change has come, and nothing more since.
    pub fn has_settled(&mut self) -> bool {
        let is_part = |path: &Path| {
            let is_screenshot =
                path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(SCREENSHOT_PREFIX));
            let is_beside = |words: &[&str]| {
                self.files.iter().any(|own| has_extension(own, words) && own.parent() == path.parent())
            };
            has_extension(path, &PARTS) && !is_screenshot && is_beside(&["gltf"])
                || has_extension(path, &SHADERS) && is_beside(&SHADERS)
        };
        let paths =
            self.events.try_iter().flatten().filter(|event| !event.kind.is_access()).flat_map(|event| event.paths);
        if paths.filter(|path| self.files.contains(path) || is_part(path)).count() > 0 {
            self.last_change = Some(Instant::now());
        }
        self.last_change.take_if(|last| last.elapsed() > QUIET).is_some()
    }
}
