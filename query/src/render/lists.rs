//! The answers that are one list: searches, inventories, and the nearest names.

use super::Answer;
use super::document::{Block, Column, Document, Line};
use super::wording::{generated, number, symbol_row};
use crate::question::List;
use crate::source::shorten;
use crate::verbs::decorators::{Decoration, DecoratorCount};
use crate::verbs::inventory::IndexedFile;
use crate::verbs::search::Hit;
use crate::{NoMatch, Page};

impl Answer for List {
    fn write(&self, document: &mut Document) {
        let when_empty = match self {
            List::Symbols(page) => {
                document.list(page, symbol_row);
                "No symbols."
            }
            List::Found(page) => {
                document.list(page, |found| symbol_row(&found.symbol));
                "No symbols."
            }
            List::Hits(page) => {
                document.list(page, hit_row);
                "No name, doc or body has these words."
            }
            List::DocHits(page) => {
                document.list(page, hit_row);
                "No doc comment or section has these words."
            }
            List::Files(page) => {
                write_files(page, document);
                "No files."
            }
            List::Decorators(page) => {
                write_decorators(page, document);
                "No decorators."
            }
            List::Decorations(page) => {
                document.list(page, decoration_row);
                "It has no decorators, and decorates nothing."
            }
        };
        if document.blocks.is_empty() {
            document.push(Block::Paragraph(Line::new().plain(when_empty)));
        }
    }

    fn cut(&mut self, rows: usize) {
        match self {
            List::Symbols(page) => page.items.truncate(rows),
            List::Found(page) => page.items.truncate(rows),
            List::Hits(page) | List::DocHits(page) => page.items.truncate(rows),
            List::Files(page) => page.items.truncate(rows),
            List::Decorators(page) => page.items.truncate(rows),
            List::Decorations(page) => page.items.truncate(rows),
        }
    }
}

fn hit_row(hit: &Hit) -> Vec<Line> {
    let name = Line::new().symbol(hit.symbol.id);
    vec![
        Line::join([name, generated(hit.symbol.role)], " "),
        Line::new().place(hit.symbol.path, hit.line),
        Line::new().quote(hit.symbol.path, hit.line, &hit.text),
    ]
}

fn write_files(page: &Page<IndexedFile>, document: &mut Document) {
    let columns = vec![
        Column::Words("path"),
        Column::Words("language"),
        Column::Numbers("lines"),
        Column::Numbers("symbols"),
        Column::Words("role"),
    ];
    let row = |file: &IndexedFile| {
        let problem = Line::new().caution(file.problem.as_deref().unwrap_or_default());
        vec![
            Line::new().path(file.path),
            Line::new().plain(file.language),
            Line::new().plain(number(file.lines as usize)),
            Line::new().plain(number(file.symbols as usize)),
            Line::join([Line::new().plain(file.role), problem], ", "),
        ]
    };
    write_table(document, columns, page, row);
}

fn write_decorators(page: &Page<DecoratorCount>, document: &mut Document) {
    let columns = vec![
        Column::Words("decorator"),
        Column::Numbers("uses"),
        Column::Words("first use"),
    ];
    write_table(document, columns, page, |decorator| {
        vec![
            Line::new().name(decorator.decorator),
            Line::new().plain(number(decorator.count)),
            Line::new().place(decorator.path, decorator.line),
        ]
    });
}

fn write_table<T>(
    document: &mut Document,
    columns: Vec<Column>,
    page: &Page<T>,
    row: impl Fn(&T) -> Vec<Line>,
) {
    if !page.items.is_empty() {
        document.push(Block::Table(columns, page.items.iter().map(row).collect()));
    }
    document.note_cut(page);
}

fn decoration_row(decoration: &Decoration) -> Vec<Line> {
    vec![
        Line::new().symbol(decoration.symbol.id),
        Line::new().place(decoration.symbol.path, decoration.line),
        Line::new().quote(decoration.symbol.path, decoration.line, &decoration.text),
    ]
}

impl Answer for NoMatch {
    fn write(&self, document: &mut Document) {
        let message = Line::new().plain(shorten(&self.message));
        if self.nearest.is_empty() {
            document.push(Block::Paragraph(message.plain(".")));
            return;
        }
        document.push(Block::Caption(message.plain(". The nearest:")));
        document.push(Block::List(self.nearest.iter().map(symbol_row).collect()));
    }

    fn cut(&mut self, rows: usize) {
        self.nearest.truncate(rows);
    }
}
