//! What is in the index: its files, and their symbols.

use anyhow::Result;
use rkg_graph::{FileRole, Language, Name, SymbolId, SymbolKind};
use serde::Serialize;

use crate::{Listing, Page, Symbol, View};

#[derive(Debug, Clone, Serialize)]
pub(crate) struct IndexedFile {
    pub path: Name,
    pub language: Language,
    pub role: FileRole,
    pub lines: u32,
    pub symbols: u32,
    /// Why it is only partly indexed, if it is.
    pub problem: Option<String>,
}

impl View {
    pub(crate) fn files(&self, listing: &Listing) -> Result<Page<IndexedFile>> {
        let filter = self.filter(listing)?;
        let files = self.snapshot.files();
        let kept = files.filter(|file| filter.keeps(&file.path, file.role));
        listing.page(kept.collect()).try_map(|file| {
            Ok(IndexedFile {
                path: file.path,
                language: file.language,
                role: file.role,
                lines: file.lines,
                symbols: file.symbols,
                problem: self.problem_of(file),
            })
        })
    }

    /// By file, in the order of the source. A lesser place is listed where its main one is not.
    pub(crate) fn symbols(&self, listing: &Listing) -> Result<Page<Symbol>> {
        let filter = self.filter(listing)?;
        let mut symbols = Vec::new();
        for file in self.snapshot.files() {
            if filter.keeps(&file.path, file.role) {
                symbols.extend(self.snapshot.symbols_in(&file.path)?.iter().skip(1));
            }
        }
        symbols.retain(|symbol| filter.keeps(&symbol.id.path, symbol.role));
        // `workspace` lists the packages.
        symbols.retain(|it| it.kind != SymbolKind::Package || it.id.path == *filter.under);
        let is_listed = |main: &SymbolId, role| filter.keeps(&main.path, role);
        symbols.retain(|it| !it.part_of.iter().any(|main| is_listed(main, it.role)));
        symbols.sort_by_key(|symbol| (symbol.id.path, symbol.location().name_line));
        let page = listing.page(symbols);
        page.try_map(|symbol| Ok(Symbol::of(symbol)))
    }
}
