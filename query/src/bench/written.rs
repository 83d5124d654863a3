//! Tasks that the user wrote, with their names looked up.

use anyhow::{Context, Result, anyhow, bail, ensure};
use rkg_graph::{Name, SymbolId};

use super::score::Judge;
use super::{Expected, Task};
use crate::symbol::label;
use crate::{NoMatch, OnProgress, Repository, View};

/// How many ids an error offers.
const OFFERED: usize = 3;

/// Its symbols are in any form that [`View::lookup`] takes, and each must name just one.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WrittenTask {
    /// Where it is written, for errors.
    pub place: String,
    pub name: Option<String>,
    pub seed: String,
    pub at: Option<String>,
    pub symbols: Vec<String>,
    pub files: Vec<String>,
}

impl Repository {
    pub(super) fn read_tasks(
        &self,
        tasks: &[WrittenTask],
        at: Option<&str>,
        progress: &OnProgress<'_>,
        run: &mut dyn FnMut(&View, Task) -> Result<()>,
    ) -> Result<()> {
        for written in tasks {
            let place = || written.place.clone();
            // A view of its own, so that no task is timed on what an earlier one has read.
            let view = self.view(written.at.as_deref().or(at), progress);
            let view = view.with_context(place)?;
            run(&view, view.look_up(written).with_context(place)?)?;
        }
        Ok(())
    }
}

impl View {
    fn look_up(&self, written: &WrittenTask) -> Result<Task> {
        let seed = self.only_symbol(&written.seed)?;
        let whole = self.whole(seed)?;
        let mut judge = Judge::new(self);
        let mut expected = Expected::default();
        for text in &written.symbols {
            let id = self.only_symbol(text)?;
            let id = judge.findable(id)?.with_context(|| uncounted(id.path))?;
            ensure!(
                !whole.contains(id),
                "\"{text}\" is the seed or a part of it, which earns nothing; take it out"
            );
            expected.symbols.insert(id);
            expected.files.insert(id.path);
        }
        for text in &written.files {
            let path = Name::from(&self.place(text).map_err(with_nearest)?);
            ensure!(
                self.snapshot.file(&path).is_some(),
                "\"{text}\" is a folder; list its files"
            );
            ensure!(judge.counts(path), uncounted(path));
            ensure!(
                path != seed.path,
                "{path} is the seed's own file, which earns nothing; list its symbols instead"
            );
            expected.files.insert(path);
        }
        ensure!(
            !expected.files.is_empty(),
            "the task expects nothing; give it `symbols` or `files` to find"
        );
        expected.files.remove(&seed.path);
        let name = written.name.as_deref().unwrap_or(label(seed));
        Ok(Task {
            name: name.to_owned(),
            commit: None,
            seed,
            expected,
        })
    }

    fn only_symbol(&self, text: &str) -> Result<SymbolId> {
        match self.named(text).map_err(with_nearest)?[..] {
            [only] if only.parent.is_none() => bail!("\"{text}\" is a file, not a symbol"),
            [only] => Ok(only.id),
            ref several => bail!(
                "\"{text}\" names {} symbols; give one by its id, such as {}",
                several.len(),
                offered(several.iter().map(|symbol| symbol.id))
            ),
        }
    }
}

fn uncounted(path: Name) -> String {
    format!("{path} is a changelog, a manifest or generated, and those are not scored")
}

fn with_nearest(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref::<NoMatch>() {
        Some(missing) if !missing.nearest.is_empty() => {
            let nearest = offered(missing.nearest.iter().map(|symbol| symbol.id));
            anyhow!("{missing}; did you mean {nearest}?")
        }
        _ => error,
    }
}

fn offered(ids: impl Iterator<Item = SymbolId>) -> String {
    let ids: Vec<_> = ids.take(OFFERED).map(|id| id.to_string()).collect();
    ids.join(" or ")
}
