//! From what a person types to the symbols, files or folder that it names.

mod names;

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use anyhow::{Result, ensure};
use rkg_graph::{CellLine, FileRole, Name, Problem, SymbolId, SymbolKind};
use serde::Serialize;

use crate::listing::is_under;
use crate::symbol::Declared;
use crate::view::module_of;
use crate::{Symbol, View};
use names::ends_with;
pub(crate) use names::{bare, segments};

/// How many near misses are offered.
const NEAREST: usize = 5;

/// The most bytes that a name, a path or a search may have.
const LONGEST_QUERY: usize = 4096;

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
    /// Every symbol that `text` names, source first. Fails with [`NoMatch`] when there is none.
    ///
    /// `text` is an id, the end of a qualified name, a name with its modules, `path:line` or a
    /// file.
    pub fn lookup(&self, text: &str) -> Result<Vec<Symbol>> {
        let found = self.named(text)?;
        Ok(found.into_iter().map(Symbol::of).collect())
    }

    pub(crate) fn named(&self, text: &str) -> Result<Vec<&Declared>> {
        let mut found = self.try_named(text)?;
        // `render` means the function where there is one. The file is `render.py`.
        if found.iter().any(|symbol| symbol.parent.is_some()) {
            found.retain(|symbol| symbol.parent.is_some());
        }
        // A scene is often named after its class. The resource is `scene.Detail`.
        let is_code = |symbol: &&Declared| symbol.kind != SymbolKind::Resource;
        if found.iter().any(is_code) {
            found.retain(is_code);
        }
        // Suites, and the stand-ins that tests declare, are named after the real thing.
        if found.iter().any(|symbol| symbol.role == FileRole::Source) {
            let mut real = Vec::new();
            for symbol in found {
                let is_title = matches!(symbol.kind, SymbolKind::Test | SymbolKind::Suite);
                if symbol.role != FileRole::Test || !(is_title || self.is_local(symbol)?) {
                    real.push(symbol);
                }
            }
            found = real;
        }
        if found.is_empty() {
            found = self.packages_named(text)?;
        }
        if found.is_empty() {
            return Err(self.no_symbol(text)?.into());
        }
        Ok(found)
    }

    /// As [`View::named`], but a file wins over a declaration of the same name.
    pub(crate) fn named_preferring_files(&self, text: &str) -> Result<Vec<&Declared>> {
        let mut files = self.try_named(text)?;
        files.retain(|symbol| symbol.parent.is_none());
        if files.is_empty() {
            return self.named(text);
        }
        Ok(files)
    }

    pub(crate) fn try_named(&self, text: &str) -> Result<Vec<&Declared>> {
        check_length(text)?;
        let text = text.trim();
        let mut found = self.snapshot.as_wholes(self.by_place(text)?)?;
        if found.is_empty() {
            found = self.routes_at(text)?;
        }
        if found.is_empty() {
            found = self.by_name(&segments(text.trim_end_matches("()")))?;
        }
        // A test's title may hold what parts other names.
        if found.is_empty() {
            found = self.snapshot.symbols_named(text)?;
        }
        // A section is often titled after the code that it describes.
        if found.iter().any(|symbol| symbol.role != FileRole::Docs) {
            found.retain(|symbol| symbol.role != FileRole::Docs);
        }
        found.sort_by_key(|symbol| (symbol.role, symbol.id.path, symbol.location().name_line));
        Ok(found)
    }

    /// The lesser place whose id `text` is, or else every place of what it names.
    pub(crate) fn places_named(&self, text: &str) -> Result<Vec<&Declared>> {
        let named = self.named(text)?;
        let mut places = Vec::new();
        for symbol in named {
            for place in self.snapshot.places_of(symbol.id)? {
                places.push(self.declared(place)?);
            }
        }
        let is_it = |place: &&&Declared| !place.part_of.is_empty() && place.id.to_string() == text;
        Ok(places
            .iter()
            .find(is_it)
            .map_or_else(|| places.clone(), |&it| vec![it]))
    }

    /// The forms that begin with a path: a file, `path::name` and `path:line`.
    fn by_place(&self, text: &str) -> Result<Vec<&Declared>> {
        let mut found = Vec::new();
        for path in self.files_named(text) {
            found.extend(self.snapshot.symbol(module_of(path))?);
        }
        // A path may hold colons of its own, so each one is tried.
        for (colon, _) in text.match_indices(':') {
            if !found.is_empty() {
                break;
            }
            let rest = text[colon..].trim_start_matches(':');
            for path in self.files_named(&text[..colon]) {
                found.extend(self.within_file(path, rest)?);
            }
        }
        Ok(found)
    }

    fn within_file(&self, path: Name, text: &str) -> Result<Vec<&Declared>> {
        let symbols = self.snapshot.symbols_in(&path)?;
        if let Some(exact) = symbols.iter().find(|symbol| symbol.id.qualified == text) {
            return Ok(vec![exact]);
        }
        let cells = self.notebooks().cells(path);
        let in_cell = || cells?.line_at(CellLine::parse(text)?);
        if let Some(line) = line_number(text).or_else(in_cell) {
            let source = self.lines_of(path)?;
            let owners = symbols.iter();
            let owners = owners.filter(|it| it.owns_its_lines() && source.may_own(it, line));
            return Ok(innermost(&Vec::from_iter(owners), line)
                .into_iter()
                .collect());
        }
        let wanted = segments(text);
        let fits = |symbol: &&Declared| ends_with(&segments(&symbol.id.qualified), &wanted);
        Ok(symbols.iter().filter(fits).collect())
    }

    /// The file at a typed path, or else the files whose paths end with it.
    fn files_named(&self, typed: &str) -> Vec<Name> {
        let readings = self.readings_of(typed);
        if let Some(file) = readings.iter().find_map(|path| self.snapshot.file(path)) {
            return vec![file.path];
        }
        let ending = format!("/{typed}");
        let paths = self.snapshot.files().map(|file| file.path);
        paths.filter(|path| path.ends_with(&ending)).collect()
    }

    fn by_name(&self, wanted: &[&str]) -> Result<Vec<&Declared>> {
        let wanted = wanted.strip_prefix(&["crate"]).unwrap_or(wanted);
        let Some((last, outer)) = wanted.split_last() else {
            return Ok(Vec::new());
        };
        let named = self.snapshot.symbols_named(bare(last))?;
        let found = self.best_fits(&named, wanted)?;
        if !found.is_empty() || named.is_empty() {
            return self.without_constructors(found);
        }
        self.inherited(&self.by_name(outer)?, &named)
    }

    /// A class's name means the class, whose uses take in those of its constructors.
    fn without_constructors<'a>(&'a self, found: Vec<&'a Declared>) -> Result<Vec<&'a Declared>> {
        let ids: HashSet<_> = found.iter().map(|symbol| symbol.id).collect();
        let mut kept = Vec::new();
        for symbol in found {
            let is_implied = symbol.kind == SymbolKind::Constructor
                && self.owner(symbol)?.is_some_and(|it| ids.contains(&it.id));
            kept.extend((!is_implied).then_some(symbol));
        }
        Ok(kept)
    }

    /// Those of `members` that one of `types` gets from its nearest base that has any.
    pub(crate) fn inherited<'a>(
        &'a self,
        types: &[&Declared],
        members: &[&'a Declared],
    ) -> Result<Vec<&'a Declared>> {
        let mut found: Vec<&Declared> = Vec::new();
        for subtype in types.iter().filter(|symbol| symbol.kind.is_type()) {
            for base in self.ancestors(subtype.id)? {
                let before = found.len();
                for &member in members {
                    if self.owner(member)?.is_some_and(|owner| owner.id == base) {
                        found.push(member);
                    }
                }
                if found.len() > before {
                    break;
                }
            }
        }
        let mut seen = HashSet::new();
        found.retain(|member| seen.insert(member.id));
        Ok(found)
    }

    /// The indexed file or folder that a typed path names, relative to the root.
    pub(crate) fn place(&self, typed: &str) -> Result<String> {
        check_length(typed)?;
        let holds_files = |place: &String| {
            let mut files = self.snapshot.files();
            place.is_empty() || files.any(|file| is_under(&file.path, place))
        };
        if let Some(place) = self.readings_of(typed).into_iter().find(holds_files) {
            return Ok(place);
        }
        match self.files_named(typed)[..] {
            [only] => Ok(only.to_string()),
            _ => Err(self.no_file(typed)?.into()),
        }
    }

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

    fn no_file(&self, typed: &str) -> Result<NoMatch> {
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

pub(crate) fn check_length(typed: &str) -> Result<()> {
    ensure!(
        typed.len() <= LONGEST_QUERY,
        "a query of {} bytes is too long: the most is {LONGEST_QUERY}",
        typed.len()
    );
    Ok(())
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

/// The line in `41`, `41:8` or `41-50`, as compilers and rkg itself print places.
fn line_number(text: &str) -> Option<u32> {
    text.split([':', '-']).next()?.parse().ok()
}

/// A field that a method assigns lies inside that method, but a line of the method means the method.
fn innermost<'a>(symbols: &[&'a Declared], line: u32) -> Option<&'a Declared> {
    let size_around = |symbol: &Declared| {
        let spans = symbol.locations.iter().map(|location| location.span);
        let around = spans.filter(|span| span.contains(line));
        around.map(|span| span.line_count()).min()
    };
    let around = || {
        symbols
            .iter()
            .copied()
            .filter(|symbol| size_around(symbol).is_some())
    };
    let in_function = around().any(|symbol| symbol.kind.is_callable());
    around()
        .filter(|symbol| !in_function || symbol.kind.is_callable() || symbol.kind.is_type())
        .min_by_key(|symbol| (symbol.parent.is_none(), size_around(symbol)))
}
