//! The answers about one symbol and its neighbours.

use rkg_graph::{Name, SymbolId};

use super::Answer;
use super::document::{Block, Code, Document, Line};
use super::wording::{
    breakdown, counted, doubt, heading, line_near, names, number, site_row, symbol_row, target_row,
};
use crate::question::Matches;
use crate::source::{SourceLine, shorten};
use crate::verbs::imports::{Importers, Imports};
use crate::verbs::show::Shown;
use crate::verbs::types::Types;
use crate::{Callees, Callers, Link, Page, Symbol};

/// How many names a summary in one line gives.
const NAMES: usize = 12;

impl<T: Answer> Answer for Matches<T> {
    fn write(&self, document: &mut Document) {
        let total = self.matches.len() + self.left_out.total;
        if total > 1 {
            let line = Line::new().plain(format_args!("{} symbols match ", number(total)));
            document.push(Block::Paragraph(line.code(&self.query).plain(".")));
        }
        for answer in &self.matches {
            answer.write(document);
        }
        if self.left_out.total > 0 {
            let rest = names(&self.left_out.items, self.left_out.total);
            let rest = rest.naming(self.left_out.items.iter().copied());
            let line = Line::new().plain("Not answered: ").then(rest);
            let advice = ". Name one by its id, or raise --limit or --budget.";
            document.push(Block::Paragraph(line.plain(advice)));
        }
    }

    fn cut(&mut self, rows: usize) {
        let kept = rows.max(1).min(self.matches.len());
        self.matches.truncate(kept);
        let dropped: Vec<SymbolId> = self.ids.split_off(kept);
        self.left_out.total += dropped.len();
        self.left_out.items.splice(..0, dropped);
        self.left_out.items.truncate(rows);
        for answer in &mut self.matches {
            answer.cut(rows);
        }
    }
}

impl Answer for Callers {
    fn write(&self, document: &mut Document) {
        document.push(Block::Heading(heading(&self.symbol)));
        write_callers(self, document);
    }

    fn cut(&mut self, rows: usize) {
        self.callers.items.truncate(rows);
    }
}

fn write_callers(callers: &Callers, document: &mut Document) {
    let total = callers.callers.total;
    let parts = breakdown(&[
        (callers.possible, "possible"),
        (callers.tests, "in tests"),
        (callers.hidden, "more hidden by the filters"),
    ]);
    let summary = match (callers.called, total) {
        (true, 0) => format!("The filters hide {}.", counted(callers.hidden, "caller")),
        (true, _) => format!("{}{parts}:", counted(total, "caller")),
        (false, 0) => format!("No callers{parts}."),
        (false, _) => format!("No callers, but {}{parts}:", counted(total, "other use")),
    };
    document.push(Block::Caption(Line::new().plain(summary)));
    document.list(&callers.callers, site_row);
}

impl Answer for Callees {
    fn write(&self, document: &mut Document) {
        document.push(Block::Heading(heading(&self.symbol)));
        write_callees(self, document);
    }

    fn cut(&mut self, rows: usize) {
        self.callees.items.truncate(rows);
    }
}

fn write_callees(callees: &Callees, document: &mut Document) {
    let parts = breakdown(&[
        (callees.possible, "possible"),
        (callees.hidden, "more hidden by the filters"),
    ]);
    let summary = match (callees.callees.total, callees.hidden) {
        (0, 0) if callees.unknown.is_empty() => "No callees in the repository.".to_owned(),
        (0, 0) => "No known callees in the repository.".to_owned(),
        (0, hidden) => format!("The filters hide {}.", counted(hidden, "callee")),
        (total, _) => format!("{}{parts}:", counted(total, "callee")),
    };
    document.push(Block::Caption(Line::new().plain(summary)));
    document.list(&callees.callees, |link| {
        target_row(callees.symbol.path, link)
    });
    note_names(document, "External calls: ", &callees.external);
    note_names(document, "Unknown calls: ", &callees.unknown);
}

fn note_names(document: &mut Document, title: &str, all: &[Name]) {
    if !all.is_empty() {
        let listed = names(all.iter().take(NAMES), all.len());
        document.push(Block::Note(Line::new().faint(title).then(listed)));
    }
}

impl Answer for Shown {
    fn write(&self, document: &mut Document) {
        let symbol = &self.symbol;
        document.push(Block::Heading(heading(symbol)));
        write_source(symbol, &self.source, document);
        if !self.routes.is_empty() {
            let routes = names(self.routes.iter().take(5), self.routes.len());
            document.push(Block::Paragraph(Line::new().faint("Answers ").then(routes)));
        }
        let also = |places| Line::new().faint("Also declared at ").then(places);
        if !self.also_at.is_empty() {
            let place = |span: &rkg_graph::Span| Line::new().place(symbol.path, span.start_line);
            let places = Line::join(self.also_at.iter().map(place), ", ");
            document.push(Block::Paragraph(also(places)));
        }
        for part in &self.parts {
            let place = Line::new().place(part.symbol.path, part.symbol.line);
            document.push(Block::Caption(also(place).faint(":")));
            write_source(&part.symbol, &part.source, document);
        }
        let unshown = symbol.also_in.len() - self.parts.len();
        if unshown > 0 {
            let note = format!("Raise --budget for {}.", counted(unshown, "more place"));
            document.push(Block::Note(Line::new().faint(note)));
        }
        let mut sources = self.parts.iter().map(|it| &it.source).chain([&self.source]);
        if unshown > 0 || sources.any(|source| source.items.len() < source.total) {
            write_members(self, document);
        }
        write_callers(&self.callers, document);
        write_callees(&self.callees, document);
    }

    fn cut(&mut self, rows: usize) {
        // Where a type's source does not fit, its outline says more than its first lines do.
        let lines = rows * 8;
        let has_outline = self.members.total > 0;
        self.parts.truncate(rows.div_ceil(4));
        let parts = self.parts.iter_mut().map(|part| &mut part.source);
        for source in parts.chain([&mut self.source]) {
            if source.items.len() > lines {
                source
                    .items
                    .truncate(if has_outline { rows } else { lines });
            }
        }
        let members = &mut self.members.items;
        members.sort_by_key(|member| !member.kind.is_callable() && !member.kind.is_type());
        members.truncate(rows * 6);
        let here = self.symbol.path;
        members.sort_by_key(|member| (member.path != here, member.path, member.line));
        self.callers.cut(rows);
        self.callees.cut(rows);
    }
}

fn write_source(symbol: &Symbol, source: &Page<SourceLine>, document: &mut Document) {
    if !source.items.is_empty() {
        let lines = source.items.iter().cloned().map(Some).collect();
        document.push(Block::Code(Code::new(symbol.path, symbol.language, lines)));
    }
    if source.items.len() < source.total {
        let (shown, total) = (number(source.items.len()), number(source.total));
        let note = Line::new().faint(format_args!("{shown} of {total} lines: it ends at "));
        let note = note.line_of(symbol.path, symbol.end_line);
        document.push(Block::Note(note.faint(". Raise --budget for the rest.")));
    }
}

fn write_members(shown: &Shown, document: &mut Document) {
    let members = &shown.members;
    if members.items.is_empty() {
        return;
    }
    let mut summary = counted(members.total, "member");
    if members.items.len() < members.total {
        summary = format!("{} of {summary}", members.items.len());
    }
    document.push(Block::Caption(Line::new().plain(summary).plain(":")));
    let row = |member: &Symbol| {
        let line = line_near(shown.symbol.path, member.path, member.line);
        let signature = Line::new().code(shorten(&member.signature));
        vec![line, signature.naming([member.id])]
    };
    document.push(Block::List(members.items.iter().map(row).collect()));
}

impl Answer for Types {
    fn write(&self, document: &mut Document) {
        document.push(Block::Heading(heading(&self.symbol)));
        let before = document.blocks.len();
        let (above, below) = if self.symbol.kind.is_type() {
            ("Inherits or implements", "Inherited or implemented by")
        } else {
            ("Overrides", "Overridden by")
        };
        let declaration = |link: &Link| symbol_row(&link.symbol);
        let site = |link: &Link| {
            let mut row = site_row(link);
            row[2] = doubt(link.certainty);
            row
        };
        section(document, above, &self.supertypes, declaration);
        let outside = format!("{above}, outside the repository: ");
        note_names(document, &outside, &self.external_supertypes);
        section(document, below, &self.subtypes, site);
        section(document, "Types that it uses", &self.uses, declaration);
        section(document, "Used as a type by", &self.used_by, site);
        if document.blocks.len() == before {
            let none = "It is linked to no type in the repository.";
            document.push(Block::Paragraph(Line::new().plain(none)));
        }
    }

    fn cut(&mut self, rows: usize) {
        self.supertypes.items.truncate(rows);
        self.subtypes.items.truncate(rows);
        self.uses.items.truncate(rows);
        self.used_by.items.truncate(rows);
    }
}

pub(crate) fn section(
    document: &mut Document,
    title: &str,
    page: &Page<Link>,
    row: fn(&Link) -> Vec<Line>,
) {
    let caption = format!("{title} ({}):", number(page.total));
    document.section(Line::new().plain(caption), page, row);
}

impl Answer for Imports {
    fn write(&self, document: &mut Document) {
        document.push(Block::Heading(heading(&self.symbol)));
        let summary = match self.imports.total {
            0 => "No imports.".to_owned(),
            total => format!("{}:", counted(total, "import")),
        };
        document.push(Block::Caption(Line::new().plain(summary)));
        document.list(&self.imports, |import| {
            let target = match &import.target {
                Some(file) if file.is_file() => Line::new().path(file.path),
                Some(symbol) => Line::new().place(symbol.path, symbol.line),
                None => Line::new().faint(import.certainty),
            };
            let line = Line::new()
                .line_of(self.symbol.path, import.line)
                .faint(":");
            vec![line, Line::new().name(import.name), target]
        });
    }

    fn cut(&mut self, rows: usize) {
        self.imports.items.truncate(rows);
    }
}

impl Answer for Importers {
    fn write(&self, document: &mut Document) {
        document.push(Block::Heading(heading(&self.symbol)));
        let summary = match self.importers.total {
            0 => "No file imports it.".to_owned(),
            total => format!("Imported by {}:", counted(total, "file")),
        };
        document.push(Block::Caption(Line::new().plain(summary)));
        document.list(&self.importers, |importer| {
            let imported = names(importer.names.iter().take(NAMES), importer.names.len());
            vec![Line::new().place(importer.path, importer.line), imported]
        });
    }

    fn cut(&mut self, rows: usize) {
        self.importers.items.truncate(rows);
    }
}
