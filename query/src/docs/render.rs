//! How a symbol's docs read.

use super::{DocSection, Docs, Named};
use crate::render::Answer;
use crate::render::document::{Block, Document, Line};
use crate::render::wording::{counted, doubt, heading};
use crate::source::shorten;

/// How many lines of a doc comment are kept for each row of a list that is cut.
const LINES_PER_ROW: usize = 4;

impl Answer for Docs {
    fn write(&self, document: &mut Document) {
        document.push(Block::Heading(heading(&self.symbol)));
        if let Some(names) = &self.names {
            let summary = match names.total {
                0 => "It names no code.".to_owned(),
                total => format!("{} of code:", counted(total, "mention")),
            };
            document.push(Block::Caption(Line::new().plain(summary)));
            return document.list(names, named_row);
        }
        document.push(match &self.doc {
            Some(doc) => Block::Quote(doc.clone()),
            None => Block::Paragraph(Line::new().plain("No doc comment.")),
        });
        let summary = match self.sections.total {
            0 => "No section names it.".to_owned(),
            total => format!("Named in {}:", counted(total, "section")),
        };
        document.push(Block::Caption(Line::new().plain(summary)));
        document.list(&self.sections, DocSection::row);
    }

    fn cut(&mut self, rows: usize) {
        self.sections.items.truncate(rows);
        if let Some(names) = &mut self.names {
            names.items.truncate(rows);
        }
        if let Some(doc) = &mut self.doc
            && let Some((end, _)) = doc.match_indices('\n').nth(rows * LINES_PER_ROW)
        {
            doc.replace_range(end.., "\n…");
        }
    }
}

impl DocSection {
    pub(crate) fn row(&self) -> Vec<Line> {
        vec![
            Line::new()
                .name(shorten(self.title()))
                .naming([self.section.id]),
            Line::new().place(self.path, self.line),
            doubt(self.certainty),
            Line::new().quote(self.path, self.line, &self.text),
        ]
    }
}

fn named_row(named: &Named) -> Vec<Line> {
    vec![
        Line::new().symbol(named.symbol.id),
        Line::new().place(named.symbol.path, named.symbol.line),
        doubt(named.certainty),
        Line::new().line_of(named.path, named.line).faint(":"),
        Line::new().quote(named.path, named.line, &named.text),
    ]
}
