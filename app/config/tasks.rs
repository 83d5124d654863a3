//! The task file of `rkg bench --config`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rkg_query::WrittenTask;
use serde::Deserialize;
use toml::Spanned;

use super::Source;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TaskFile {
    #[serde(default)]
    task: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: Option<String>,
    seed: Spanned<String>,
    at: Option<String>,
    #[serde(default)]
    symbols: Vec<String>,
    #[serde(default)]
    files: Vec<String>,
}

pub fn load(path: &Path) -> Result<Vec<WrittenTask>> {
    let shown = path.display();
    let source = Source::read(path.to_owned())?;
    let source = source.with_context(|| format!("there is no task file {shown}"))?;
    let file: TaskFile = source.check(toml::from_str(&source.text))?;
    ensure!(
        !file.task.is_empty(),
        "{shown} has no tasks; add a [[task]] with a `seed`, and the `symbols` or `files` to find"
    );
    let task = |entry: Entry| WrittenTask {
        place: source.place(entry.seed.span().start),
        name: entry.name.filter(|name| !name.trim().is_empty()),
        seed: entry.seed.into_inner(),
        at: entry.at,
        symbols: entry.symbols,
        files: entry.files,
    };
    Ok(file.task.into_iter().map(task).collect())
}
