//! What to say when a lookup finds nothing: the cause where it is known, or else the nearest names.

use std::fmt;
use std::path::Path;

use anyhow::Result;
use rkg_graph::{CellLine, FileRole, Name, Problem, SymbolId};
use serde::Serialize;

use super::{bare, line_number, segments};
use crate::view::module_of;
use crate::{Symbol, View};

/// How many near misses are offered.
const NEAREST: usize = 5;

/// The error of a lookup that found nothing. Find it with `anyhow::Error::downcast_ref`.
#[derive(Debug, Clone, Serialize)]
pub struct NoMatch {
    pub query: String,
    /// What is missing, as a sentence without its full stop.
    pub message: String,
    pub nearest: Vec<Symbol>,
}

impl fmt::Display for NoMatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for NoMatch {}

impl View {
    pub(crate) fn no_symbol(&self, text: &str) -> Result<NoMatch> {
        let (head, rest) = text.split_once(':').unwrap_or((text, ""));
        let files = self.files_named(head);
        if let Some(message) = files.first().and_then(|path| self.no_place(*path, rest)) {
            return Ok(NoMatch {
                query: text.to_owned(),
                message,
                nearest: Vec::new(),
            });
        }
        if files.is_empty() && self.looks_like_a_file(head) {
            return self.no_file(head);
        }
        Ok(NoMatch {
            query: text.to_owned(),
            message: format!("No symbol matches \"{text}\""),
            nearest: self.nearest_symbols(text)?,
        })
    }

    /// Why `place` finds nothing in a file that exists, unless it is a name that the file lacks.
    fn no_place(&self, path: Name, place: &str) -> Option<String> {
        let file = self.snapshot.file(&path)?;
        if let Some(Problem::Skipped { reason }) = &file.problem {
            return Some(format!("{path} is not indexed: {reason}"));
        }
        if let Some(line) = line_number(place) {
            let last = file.lines;
            return Some(format!("{path} has no line {line}: it ends at line {last}"));
        }
        let cells = file.cells.as_ref()?.all();
        let CellLine { cell, line } = CellLine::parse(place)?;
        Some(match cells.get((cell as usize).wrapping_sub(1)) {
            Some(found) => {
                let last = found.lines.len();
                format!("Cell {cell} of {path} has no line {line}: it ends at line {last}")
            }
            None => format!("{path} has no cell {cell}: it ends at cell {}", cells.len()),
        })
    }

    fn looks_like_a_file(&self, text: &str) -> bool {
        let has_known_ending = text.rfind('.').is_some_and(|dot| {
            let mut files = self.snapshot.files();
            files.any(|file| file.path.ends_with(&text[dot..]))
        });
        has_known_ending || text.contains('/') || self.folder.join(text).is_file()
    }

    pub(super) fn no_file(&self, typed: &str) -> Result<NoMatch> {
        let readings = self.readings_of(typed);
        let mut skipped = self.snapshot.skipped().iter();
        let skipped = skipped.find(|file| readings.contains(&file.path));
        let message = match skipped {
            Some(file) => format!("{} is not indexed: {}", file.path, file.reason),
            None if readings.is_empty() => format!("\"{typed}\" is outside the repository"),
            None => format!("No indexed source file matches \"{typed}\""),
        };
        let name = |path: &str| {
            let stem = Path::new(path).file_stem().unwrap_or_default();
            stem.to_string_lossy().into_owned()
        };
        let paths = self.snapshot.files().map(|file| file.path);
        let mut near: Vec<_> = paths
            .filter_map(|path| {
                let distance = distance(&name(typed), &name(&path))?;
                Some((distance, strsim::levenshtein(typed, &path), path))
            })
            .collect();
        near.sort_unstable();
        let ids = near.into_iter().map(|(.., path)| module_of(path));
        Ok(NoMatch {
            query: typed.to_owned(),
            message,
            nearest: self.first_few(ids)?,
        })
    }

    fn nearest_symbols(&self, text: &str) -> Result<Vec<Symbol>> {
        let wanted = segments(text);
        let Some(last) = wanted.last() else {
            return Ok(Vec::new());
        };
        let whole = wanted.join(".");
        let mut near = Vec::new();
        for row in self
            .catalog()?
            .iter()
            .filter(|row| row.role != FileRole::Docs && row.part_of.is_none())
        {
            if let Some(distance) = distance(bare(last), &row.name) {
                let overall = strsim::levenshtein(&whole, &row.id.qualified);
                near.push((distance, row.role, overall, row.id));
            }
        }
        near.sort_unstable();
        self.first_few(near.into_iter().map(|(.., id)| id))
    }

    fn first_few(&self, ids: impl Iterator<Item = SymbolId>) -> Result<Vec<Symbol>> {
        let symbols = ids.filter_map(|id| self.symbol(id).transpose());
        symbols.take(NEAREST).collect()
    }
}

/// How far `typed` is from `name`, if it is near enough to be a slip or a part of it.
fn distance(typed: &str, name: &str) -> Option<usize> {
    let plain = |text: &str| text.to_lowercase().replace(['_', '-'], "");
    let (typed, name) = (plain(typed), plain(name));
    let allowed = (typed.len() / 3).clamp(1, 5);
    let extra = typed.len().abs_diff(name.len());
    if extra <= allowed {
        let edits = strsim::osa_distance(&typed, &name);
        if edits <= allowed {
            return Some(edits);
        }
    }
    let is_part = typed.len() >= 3 && name.contains(&typed);
    let holds_it = name.len() * 2 >= typed.len().max(8) && typed.contains(&name);
    (is_part || holds_it).then_some(allowed + extra)
}
