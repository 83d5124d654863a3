//! An exploration as text: the flow, the source by file, the dependents, and what is left out.

use serde::Serializer;
use serde_json::json;

use super::{Dependents, Exploration, Place, Quoted, QuotedFile};
use crate::chains::keep_ends;
use crate::chains::render::{step_row, write_hops};
use crate::render::Answer;
use crate::render::document::{Block, Code, Document, Line};
use crate::render::wording::{breakdown, counted, names, number};
use crate::source::SourceLine;
use crate::{Detail, Page};

/// A cut answer keeps this many hops of its flow for each row of its other lists.
const HOPS_PER_ROW: usize = 4;

impl Answer for Exploration {
    fn write(&self, document: &mut Document) {
        let mut remark = |opening: &str, texts: &[String]| {
            if !texts.is_empty() {
                let line = Line::new().caution(opening).then(names(texts, texts.len()));
                document.push(Block::Paragraph(line.plain(".")));
            }
        };
        remark("Nothing matches ", &self.unmatched);
        remark("No chain of calls was found to or from ", &self.unconnected);
        if self.flow.total > 0 {
            document.push(Block::Heading(Line::new().plain("Flow")));
            let rows = self.flow.items.iter().map(step_row).collect();
            write_hops(rows, self.flow.total, document);
        }
        for file in &self.files {
            write_file(file, document);
        }
        self.write_dependents(document);
        write_places("Also called: ", &self.callees, document);
        write_places("Left out: ", &self.left_out, document);
        let mut quoted = self.files.iter().flat_map(|file| &file.symbols);
        if self.left_out.total > 0 || quoted.any(|symbol| symbol.detail != Detail::Body) {
            let advice = "For more of a symbol, explore it by name or raise --budget.";
            document.push(Block::Paragraph(Line::new().faint(advice)));
        }
    }

    /// The source is fitted last, to the room that the rest leaves, so it is not cut here.
    fn cut(&mut self, rows: usize) {
        keep_ends(&mut self.flow.items, rows);
        self.dependents.uses.items.truncate(rows / HOPS_PER_ROW);
        self.callees.items.truncate(rows / HOPS_PER_ROW);
        self.left_out.items.truncate(rows);
    }
}

impl Exploration {
    fn write_dependents(&self, document: &mut Document) {
        let Page { total, items, .. } = &self.dependents.uses;
        let Dependents { tests, hidden, .. } = self.dependents;
        if total + hidden == 0 {
            let none = Line::new().plain("No other code is known to depend on this.");
            return document.push(Block::Paragraph(none));
        }
        let mut heading = counted(*total, "dependent")
            + &breakdown(&[(tests, "in tests"), (hidden, "more hidden by the filters")]);
        if (1..*total).contains(&items.len()) {
            heading = format!("{} of {heading}", items.len());
        }
        document.push(Block::Heading(Line::new().plain(heading)));
        if !items.is_empty() {
            document.push(Block::List(items.iter().map(step_row).collect()));
        }
    }
}

fn write_file(file: &QuotedFile, document: &mut Document) {
    let name = |symbol: &Quoted| {
        let name = Line::new().symbol(symbol.place.id);
        match symbol.detail {
            Detail::Body => name,
            _ => name.faint(" (excerpt)"),
        }
    };
    let symbols = Line::join(file.symbols.iter().map(name), ", ");
    let heading = Line::new().path(file.path).plain(": ").then(symbols);
    document.push(Block::Heading(heading));

    let runs = file
        .source
        .iter()
        .map(|run| run.iter().cloned().map(Some).collect());
    let mut lines = runs.collect::<Vec<Vec<_>>>().join(&None);
    let Some(last) = lines.iter().flatten().next_back().map(|line| line.line) else {
        return;
    };
    if file
        .symbols
        .iter()
        .any(|it| it.detail != Detail::Body && it.end_line > last)
    {
        lines.push(None);
    }
    let (path, language) = (file.path, file.language);
    document.push(Block::Code(Code::new(path, language, lines)));
}

fn write_places(opening: &str, places: &Page<Place>, document: &mut Document) {
    if places.total == 0 {
        return;
    }
    let place =
        |&Place { id, line }: &Place| Line::new().symbol(id).plain(" ").place(id.path, line);
    let listed = Line::join(places.items.iter().map(place), ", ");
    let rest = match (places.items.len(), places.total - places.items.len()) {
        (_, 0) => String::new(),
        (0, all) => counted(all, "symbol"),
        (_, more) => format!(" and {} more", number(more)),
    };
    let line = Line::new().plain(opening).then(listed).plain(rest);
    document.push(Block::Paragraph(line.plain(".")));
}

/// Each run as its first line's number and its text, as in a pack.
pub(super) fn as_runs<S: Serializer>(
    runs: &[Vec<SourceLine>],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(runs.iter().map(|run| {
        let texts: Vec<_> = run.iter().map(|line| line.text.as_str()).collect();
        json!({"line": run.first().map(|first| first.line), "text": texts.join("\n")})
    }))
}
