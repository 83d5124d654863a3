//! From what a person types to the symbols, files or folder that it names.

mod misses;
mod names;

use std::collections::HashSet;

use anyhow::{Result, ensure};
use rkg_graph::{CellLine, FileRole, Name, SymbolKind};

use crate::listing::is_under;
use crate::symbol::Declared;
use crate::view::module_of;
use crate::{Symbol, View};
pub use misses::NoMatch;
use names::ends_with;
pub(crate) use names::{bare, segments};

/// The most bytes that a name, a path or a search may have.
const LONGEST_QUERY: usize = 4096;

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
        // A README's title is often the name of its package.
        if found
            .iter()
            .all(|symbol| symbol.kind == SymbolKind::Section)
        {
            let packages = self.packages_named(text)?;
            if !packages.is_empty() {
                found = packages;
            }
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
            found = self.resources_spelt(text)?;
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
}

pub(crate) fn check_length(typed: &str) -> Result<()> {
    ensure!(
        typed.len() <= LONGEST_QUERY,
        "a query of {} bytes is too long: the most is {LONGEST_QUERY}",
        typed.len()
    );
    Ok(())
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
