//! Whether a typed name fits a symbol's id, its modules or its namespaces.

use anyhow::Result;
use rkg_graph::SymbolId;

use crate::View;
use crate::symbol::Declared;

/// Folders and files that a module's name passes over.
const SILENT: [&str; 6] = ["src", "lib", "main", "mod", "index", "__init__"];

/// The words that open a line which names a namespace.
const OPENERS: [&str; 3] = ["namespace", "package", "module"];

impl View {
    /// Those of `named` that `wanted` fits best, in any of their places.
    pub(super) fn best_fits<'a>(
        &self,
        named: &[&'a Declared],
        wanted: &[&str],
    ) -> Result<Vec<&'a Declared>> {
        let best_fit = |symbol: &&Declared| {
            let others = symbol.also_in.iter().map(|place| place.id);
            others
                .chain([symbol.id])
                .filter_map(|id| fit(id, wanted))
                .min()
        };
        let fits: Vec<_> = named.iter().map(best_fit).collect();
        let best = fits.iter().flatten().min();
        let mut found = Vec::new();
        for (&symbol, fit) in named.iter().zip(&fits) {
            let is_wanted = match best {
                Some(_) => fit.as_ref() == best,
                None => self.fits_by_namespaces(symbol.id, wanted)?,
            };
            found.extend(is_wanted.then_some(symbol));
        }
        Ok(found)
    }

    /// An id leaves out namespaces, and a path need not mirror them: `log::Writer` may be anywhere.
    fn fits_by_namespaces(&self, id: SymbolId, wanted: &[&str]) -> Result<bool> {
        let own = segments(&id.qualified);
        let (outer, inner) = wanted.split_at(wanted.len().saturating_sub(own.len()));
        Ok(ends_with(&own, inner) && self.opens_namespaces(&id.path, outer)?)
    }

    /// Whether a file names these namespaces, in this order.
    pub(crate) fn opens_namespaces(&self, path: &str, outer: &[&str]) -> Result<bool> {
        let text = self.source(path)?;
        let lines = text
            .lines()
            .map(|line| line.trim_start_matches("inline ").trim_start());
        let lines = lines.filter_map(|line| line.split_once(' '));
        let names = lines.filter(|(first, _)| OPENERS.contains(first));
        let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
        let mut names = names.flat_map(|(_, rest)| rest.split(is_gap));
        Ok(outer.iter().all(|part| names.any(|name| name == *part)))
    }
}

/// How well a typed name fits a symbol. Only the best fits are answered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// It is the end of the symbol's full name, modules and all.
    Ending,
    /// It passes over some modules, as a re-export does: `flask.url_for`.
    Skipping,
}

fn fit(id: SymbolId, wanted: &[&str]) -> Option<Fit> {
    let own = segments(&id.qualified);
    let (outer, inner) = wanted.split_at(wanted.len().saturating_sub(own.len()));
    if !own.is_empty() && !ends_with(&own, inner) {
        return None;
    }
    let stem = id.path.rsplit_once('.').map_or("", |(stem, _)| stem);
    let stem = stem.replace('-', "_");
    let outer: Vec<_> = outer.iter().map(|part| part.replace('-', "_")).collect();
    let outer: Vec<_> = outer.iter().map(String::as_str).collect();
    let modules: Vec<_> = stem.split(['/', '.']).collect();
    let mut spoken = modules.clone();
    spoken.retain(|module| !SILENT.contains(module));
    if modules.ends_with(&outer) || spoken.ends_with(&outer) {
        return Some(Fit::Ending);
    }
    let mut rest = modules.iter();
    let in_order = outer.iter().all(|part| rest.any(|module| module == part));
    in_order.then_some(Fit::Skipping)
}

pub(super) fn ends_with(own: &[&str], wanted: &[&str]) -> bool {
    let mut pairs = own.iter().rev().zip(wanted.iter().rev());
    let is_short_enough = (1..=own.len()).contains(&wanted.len());
    is_short_enough && pairs.all(|(own, wanted)| own == wanted || bare(own) == *wanted)
}

/// The parts of a name between `.`, `::` and `/`. Brackets keep their contents together.
pub(crate) fn segments(text: &str) -> Vec<&str> {
    let mut depth = 0_u32;
    let parts = text.split(|character| {
        match character {
            '(' | '[' | '<' => depth += 1,
            ')' | ']' | '>' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && matches!(character, '.' | ':' | '/')
    });
    parts.filter(|part| !part.is_empty()).collect()
}

/// A name without what an id adds to tell it from its namesakes.
pub(crate) fn bare(segment: &str) -> &str {
    let mut later = segment.char_indices().skip(1);
    let end = later.find(|(_, character)| matches!(character, '(' | '[' | '<' | '#'));
    end.map_or(segment, |(end, _)| &segment[..end])
}
