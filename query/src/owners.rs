//! Which symbol each line of a file belongs to.

use std::cmp::Reverse;
use std::collections::hash_map::{Entry, HashMap};

use anyhow::Result;
use rkg_graph::{Name, Span};

use crate::View;
use crate::source::Source;
use crate::symbol::Declared;

/// From line 1, with `None` outside any symbol. What is declared inside a function belongs to it.
/// Wide spans are painted first, so each line ends with the innermost symbol around it.
pub(crate) fn owners<'a>(
    source: &Source,
    symbols: impl IntoIterator<Item = &'a Declared>,
) -> Vec<Option<&'a Declared>> {
    let mut places = Vec::new();
    let symbols = symbols.into_iter();
    for symbol in symbols.filter(|it| it.parent.is_some() && it.owns_its_lines()) {
        for (at, location) in symbol.locations.iter().enumerate() {
            let mut span = location.span;
            if at == 0 {
                span.start_line = *source.extent(symbol).start();
            }
            places.push((span, location.name_line, symbol));
        }
    }
    places.sort_by_key(|(span, ..)| Reverse(span.line_count()));

    let mut owners: Vec<Option<&Declared>> = vec![None; source.line_count() as usize];
    for (span, name_line, symbol) in places {
        let Span {
            start_line,
            end_line,
        } = span;
        let around = owners.get((name_line as usize).wrapping_sub(1));
        let is_absorbed = around.copied().flatten().is_some_and(|around| {
            let mut names = around.locations.iter().map(|it| it.name_line);
            around.kind.is_callable() || names.any(|line| span.contains(line))
        });
        for line in start_line.max(1)..=end_line.min(source.line_count()) {
            if !is_absorbed && source.may_own(symbol, line) {
                owners[line as usize - 1] = Some(symbol);
            }
        }
    }
    owners
}

/// The [`owners`] of a view's lines, worked out once for each file that is asked about.
pub(crate) struct LineOwners<'a> {
    view: &'a View,
    files: HashMap<Name, Vec<Option<&'a Declared>>>,
}

impl<'a> LineOwners<'a> {
    pub(crate) fn new(view: &'a View) -> LineOwners<'a> {
        LineOwners {
            view,
            files: HashMap::new(),
        }
    }

    pub(crate) fn of(&mut self, path: Name, line: u32) -> Result<Option<&'a Declared>> {
        let file = match self.files.entry(path) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(vacant) => {
                let source = self.view.lines_of(path)?;
                vacant.insert(owners(&source, self.view.snapshot.symbols_in(&path)?))
            }
        };
        Ok(file.get((line as usize).wrapping_sub(1)).copied().flatten())
    }
}
