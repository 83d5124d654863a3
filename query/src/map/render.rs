//! A map as text: folders, their files, and the signatures in each.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Central, Map};
use crate::paths::folder_of;
use crate::render::Answer;
use crate::render::document::{Block, Document, Line};
use crate::render::wording::{counted, names, number};
use crate::source::shorten;

/// How many of the folders without a symbol on the map are named.
const OTHER_FOLDERS: usize = 12;
/// A cut map keeps one folder for this many symbols.
const SYMBOLS_PER_FOLDER: usize = 2;

impl Answer for Map {
    fn write(&self, document: &mut Document) {
        let shown = number(self.symbols.items.len());
        let all = counted(self.symbols.total, "symbol");
        let mut title = Line::new().plain(format_args!("The {shown} most central of {all}"));
        if self.symbols.items.len() == self.symbols.total {
            title = Line::new().plain(all);
        }
        if let Some(centre) = &self.centre {
            title = title.plain(" in and used by ").path(centre);
        }
        document.push(Block::Title(title));

        let symbols = self.in_reading_order();
        let folder = |central: &Central| folder_of(central.symbol.path.as_str());
        for in_folder in symbols.chunk_by(|a, b| folder(a) == folder(b)) {
            let heading = Line::new().path(spelled(folder(in_folder[0])));
            document.push(Block::Heading(heading));
            for in_file in in_folder.chunk_by(|a, b| a.symbol.path == b.symbol.path) {
                document.push(Block::Caption(Line::new().path(in_file[0].symbol.path)));
                document.push(Block::List(in_file.iter().copied().map(row).collect()));
            }
        }

        let folders = self.folders.items.iter().map(|folder| folder.path);
        let others: Vec<_> = folders
            .filter(|&path| symbols.iter().all(|central| folder(central) != path))
            .collect();
        if !others.is_empty() {
            let first = others.iter().take(OTHER_FOLDERS).map(|path| spelled(path));
            let named = names(first.clone(), first.len());
            let has_more =
                others.len() > OTHER_FOLDERS || self.folders.items.len() < self.folders.total;
            let ending = if has_more { " and others." } else { "." };
            let line = Line::new().plain("Folders not shown: ").then(named);
            document.push(Block::Paragraph(line.plain(ending)));
        }
        if self.symbols.items.len() < self.symbols.total {
            let advice = "For more, raise --budget or give a path to centre on.";
            document.push(Block::Paragraph(Line::new().faint(advice)));
        }
    }

    fn cut(&mut self, rows: usize) {
        self.symbols.items.truncate(rows);
        self.folders.items.truncate(rows / SYMBOLS_PER_FOLDER);
    }
}

impl Map {
    /// By folder, the fullest first, then by file and line, with members under their type.
    fn in_reading_order(&self) -> Vec<&Central> {
        let mut sizes = FxHashMap::default();
        let mut lines = FxHashMap::default();
        for Central { symbol, .. } in &self.symbols.items {
            *sizes.entry(folder_of(symbol.path.as_str())).or_insert(0) += 1;
            lines.insert(symbol.id, symbol.line);
        }
        let mut symbols: Vec<_> = self.symbols.items.iter().collect();
        symbols.sort_by_cached_key(|Central { symbol, owner }| {
            let under = owner.and_then(|owner| lines.get(&owner).copied());
            let place = (under.unwrap_or(symbol.line), under.is_some(), symbol.line);
            let folder = folder_of(symbol.path.as_str());
            (Reverse(sizes[folder]), folder, symbol.path, place)
        });
        symbols
    }
}

fn row(Central { symbol, owner }: &Central) -> Vec<Line> {
    let indent = if owner.is_some() { "  " } else { "" };
    let signature = match symbol.signature.as_str() {
        "" => symbol.label().to_owned(),
        signature => shorten(signature),
    };
    vec![
        Line::new().faint(symbol.line),
        Line::new()
            .code(format_args!("{indent}{signature}"))
            .naming([symbol.id]),
    ]
}

fn spelled(folder: &str) -> String {
    format!("{}/", if folder.is_empty() { "." } else { folder })
}
