//! One version of a changed file, with its lines shared out among its parts.
//!
//! A *part* is a symbol that is reviewed by itself, or the rest of the file. Each line belongs to
//! exactly one part, so the parts' diffs together hide nothing. What is declared inside a function
//! belongs to that function.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use rkg_graph::{Name, SymbolId, SymbolKind};
use rkg_index::Token;

use crate::View;
use crate::owners::owners;
use crate::secrets::Policy;
use crate::source::Source;
use crate::symbol::Declared;
use crate::view::module_of;

pub(super) struct Sheet<'a> {
    pub view: &'a View,
    pub path: Name,
    pub source: Arc<Source>,
    pub is_indexed: bool,
    /// The symbol that each line belongs to, from line 1.
    owners: Vec<Option<&'a Declared>>,
    tokens: OnceCell<Option<Vec<Token>>>,
}

#[derive(Clone)]
pub(super) struct Part<'a> {
    pub sheet: Rc<Sheet<'a>>,
    /// `None` for the rest of the file.
    pub symbol: Option<&'a Declared>,
    /// In order. The blank lines that set other parts off are left out.
    pub lines: Vec<u32>,
}

impl<'a> Sheet<'a> {
    /// `text` is used only for a file that the view has not indexed.
    pub(super) fn new(view: &'a View, path: Name, text: &str) -> Result<Sheet<'a>> {
        let is_indexed = view.snapshot.file(&path).is_some();
        let source = match is_indexed {
            // A secret that changes is a change, so it is hidden only once the lines are compared.
            true if Policy::of(&path).is_some() => {
                Arc::new(Source::new(view.snapshot.source(&path)?))
            }
            true => view.lines_of(path)?,
            false => Arc::new(Source::new(text.into())),
        };
        // Nothing uses sections, so they go with the rest of the file, and a page is one change.
        let symbols = view.snapshot.symbols_in(&path)?.iter();
        let symbols = symbols.filter(|it| it.kind != SymbolKind::Section);
        Ok(Sheet {
            owners: owners(&source, symbols),
            view,
            path,
            source,
            is_indexed,
            tokens: OnceCell::new(),
        })
    }

    /// Parses these sheets now, on every core, and not one by one as their code is asked for.
    pub(super) fn parse_all(sheets: &[&Sheet<'_>]) -> Result<()> {
        let files: Vec<_> = sheets.iter().map(|it| (it.view, it.path)).collect();
        let parsed = files
            .par_iter()
            .map(|(view, path)| view.snapshot.tokens(path));
        for (sheet, tokens) in sheets.iter().zip(parsed.collect::<Result<Vec<_>>>()?) {
            let _ = sheet.tokens.set(tokens);
        }
        Ok(())
    }

    pub(super) fn lines(&self) -> Vec<&str> {
        let numbers = 1..=self.source.line_count();
        numbers.map(|line| self.source.line(line)).collect()
    }

    /// The id of the part that a line belongs to.
    pub(super) fn part_at(&self, line: u32) -> SymbolId {
        let owner = self.owners.get((line as usize).wrapping_sub(1));
        let owner = owner.copied().flatten();
        owner.map_or(module_of(self.path), |symbol| symbol.id)
    }

    /// The rest of the file first, and then each symbol in the order of its first line.
    pub(super) fn parts(self: &Rc<Self>) -> Vec<Part<'a>> {
        let part = |symbol| Part {
            sheet: Rc::clone(self),
            symbol,
            lines: Vec::new(),
        };
        let mut parts = vec![part(None)];
        let mut positions = std::collections::HashMap::from([(module_of(self.path), 0)]);
        let numbers: Vec<u32> = (1..=self.source.line_count()).collect();
        for run in numbers.chunk_by(|&one, &next| self.part_at(one) == self.part_at(next)) {
            let at = *positions.entry(self.part_at(run[0])).or_insert_with(|| {
                parts.push(part(self.owners[run[0] as usize - 1]));
                parts.len() - 1
            });
            let is_written = |line: &u32| !self.source.is_blank(*line);
            let first = run.iter().position(is_written).unwrap_or(run.len());
            let after = run.iter().rposition(is_written).map_or(first, |it| it + 1);
            parts[at].lines.extend(&run[first..after]);
        }
        parts
    }
}

impl Part<'_> {
    pub(super) fn id(&self) -> SymbolId {
        let file = module_of(self.sheet.path);
        self.symbol.map_or(file, |symbol| symbol.id)
    }

    pub(super) fn texts(&self) -> Vec<&str> {
        let lines = self.lines.iter();
        lines.map(|&line| self.sheet.source.line(line)).collect()
    }

    /// Its code without layout, comments and docs. `None` where the file has no syntax to ask.
    pub(super) fn code(&self) -> Result<Option<Vec<(i64, u64)>>> {
        let sheet = &self.sheet;
        let Some(symbol) = sheet.view.snapshot.symbol(self.id())? else {
            return Ok(None);
        };
        if sheet.tokens.get().is_none() {
            let _ = sheet.tokens.set(sheet.view.snapshot.tokens(&sheet.path)?);
        }
        let Some(Some(tokens)) = sheet.tokens.get() else {
            return Ok(None);
        };
        let doc = sheet.source.doc_lines(symbol);
        let lines = self.lines.iter().filter(|line| !doc.contains(line));
        let own = lines.flat_map(|&line| {
            let from_there = &tokens[tokens.partition_point(|token| token.line < line)..];
            from_there.iter().take_while(move |it| it.line == line)
        });
        let own: Vec<_> = own.collect();
        let top = own.first().map_or(0, |first| i64::from(first.depth));
        let code = own.iter().map(|it| (i64::from(it.depth) - top, it.hash));
        Ok(Some(code.collect()))
    }
}
