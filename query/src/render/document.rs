//! What an answer says, apart from how a format shows it.

use std::fmt::Display;

use rkg_graph::{Cells, Language, Name, Span, SymbolId};

use super::delivery::{Delivery, Showing};
use super::printable;
use crate::Notebooks;
use crate::source::SourceLine;
use crate::symbol::label;

#[derive(Debug, Default)]
pub(crate) struct Document {
    pub blocks: Vec<Block>,
    /// Whether the reader has been told how to get the rest of a list. Once is enough.
    pub has_cut_list: bool,
    /// Whether tests are left out already, so that to leave them out is no advice.
    pub hides_tests: bool,
}

#[derive(Debug)]
pub(crate) enum Block {
    /// Names the whole document.
    Title(Line),
    /// Opens the part about one subject.
    Heading(Line),
    Paragraph(Line),
    /// A paragraph that introduces the block after it.
    Caption(Line),
    /// A remark on the block before it.
    Note(Line),
    /// Rows whose cells explain themselves.
    List(Vec<Vec<Line>>),
    /// Rows whose cells need the names of their columns.
    Table(Vec<Column>, Vec<Vec<Line>>),
    Code(Code),
    /// The lines of a unified diff.
    Diff(Vec<String>),
    /// Lines of a repository's prose, as they are.
    Quote(String),
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Column {
    Words(&'static str),
    Numbers(&'static str),
}

impl Column {
    pub(crate) fn name(self) -> &'static str {
        let (Column::Words(name) | Column::Numbers(name)) = self;
        name
    }
}

#[derive(Debug)]
pub(crate) struct Code {
    pub path: Name,
    pub language: Language,
    /// `None` stands for lines that are left out.
    pub lines: Vec<Option<SourceLine>>,
    cells: Option<Cells>,
}

impl Code {
    pub(crate) fn new(path: Name, language: Language, lines: Vec<Option<SourceLine>>) -> Code {
        Code {
            path,
            language,
            lines,
            cells: None,
        }
    }

    /// Each line's margin, which holds its number, and its printable text.
    pub(crate) fn margins_and_texts(&self) -> impl Iterator<Item = (String, String)> {
        let number = |line: u32| match &self.cells {
            Some(cells) => cells.margin(line),
            None => line.to_string(),
        };
        let widths = self.lines.iter().flatten().map(|it| number(it.line).len());
        let width = widths.max().unwrap_or_default();
        self.lines.iter().map(move |line| match line {
            Some(SourceLine { line, text }) if text.is_empty() => {
                (format!("{:>width$}", number(*line)), String::new())
            }
            Some(SourceLine { line, text }) => (
                format!("{:>width$}  ", number(*line)),
                printable(text).into_owned(),
            ),
            None => ("…".to_owned(), String::new()),
        })
    }
}

impl Document {
    pub(crate) fn push(&mut self, block: Block) {
        self.blocks.push(block);
    }

    /// Gives each place in a notebook as a cell and a line.
    pub(crate) fn locate(&mut self, notebooks: &Notebooks) {
        for block in &mut self.blocks {
            match block {
                Block::Title(line)
                | Block::Heading(line)
                | Block::Paragraph(line)
                | Block::Caption(line)
                | Block::Note(line) => line.locate(notebooks),
                Block::List(rows) | Block::Table(_, rows) => {
                    rows.iter_mut()
                        .flatten()
                        .for_each(|it| it.locate(notebooks));
                }
                Block::Code(code) => code.cells = notebooks.cells(code.path).cloned(),
                Block::Diff(_) | Block::Quote(_) => {}
            }
        }
    }

    pub(crate) fn delivery(&self) -> Delivery {
        let mut delivery = Delivery::default();
        for block in &self.blocks {
            match block {
                Block::Title(line)
                | Block::Heading(line)
                | Block::Paragraph(line)
                | Block::Caption(line)
                | Block::Note(line) => delivery.include(line),
                Block::List(rows) | Block::Table(_, rows) => {
                    rows.iter().flatten().for_each(|it| delivery.include(it));
                }
                Block::Code(code) => {
                    delivery.quote(code.path, code.lines.iter().flatten().map(|it| it.line));
                }
                Block::Diff(_) | Block::Quote(_) => {}
            }
        }
        delivery
    }
}

/// A run of text on one line. Whatever is put in is made printable.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Line {
    pub pieces: Vec<(Tone, String)>,
    /// What its text shows of the repository.
    pub showings: Vec<Showing>,
    places: Vec<Place>,
}

/// A piece that gives lines of a file, and is written again if that is a notebook.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Place {
    piece: usize,
    path: Name,
    span: Span,
    is_in_base: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Faint,
    /// Something that the reader should not take for certain.
    Caution,
    Name,
    Place,
    Code,
}

impl Line {
    pub(crate) fn new() -> Line {
        Line::default()
    }

    pub(crate) fn plain(self, text: impl Display) -> Line {
        self.with(Tone::Plain, text)
    }

    pub(crate) fn faint(self, text: impl Display) -> Line {
        self.with(Tone::Faint, text)
    }

    pub(crate) fn caution(self, text: impl Display) -> Line {
        self.with(Tone::Caution, text)
    }

    pub(crate) fn name(self, text: impl Display) -> Line {
        self.with(Tone::Name, text)
    }

    pub(crate) fn code(self, text: impl Display) -> Line {
        self.with(Tone::Code, text)
    }

    pub(crate) fn symbol(self, id: SymbolId) -> Line {
        self.name(label(id)).naming([id])
    }

    /// Says which symbols the text names, where it was not written with [`Line::symbol`].
    pub(crate) fn naming(mut self, ids: impl IntoIterator<Item = SymbolId>) -> Line {
        self.showings.extend(ids.into_iter().map(Showing::Symbol));
        self
    }

    /// A line of source.
    pub(crate) fn quote(mut self, path: Name, line: u32, text: &str) -> Line {
        self.showings
            .extend((!text.is_empty()).then_some(Showing::Line(path, line)));
        self.code(text)
    }

    pub(crate) fn path(self, path: impl Display) -> Line {
        self.with(Tone::Place, path)
    }

    pub(crate) fn place(self, path: Name, line: u32) -> Line {
        self.placed(Tone::Place, path, [line, line])
    }

    /// `path:41-50`.
    pub(crate) fn span(self, path: Name, span: Span) -> Line {
        self.placed(Tone::Place, path, [span.start_line, span.end_line])
    }

    /// `line 41`, where the reader knows the file.
    pub(crate) fn line_of(self, path: Name, line: u32) -> Line {
        self.placed(Tone::Faint, path, [line, line])
    }

    /// Says that its places are in the base of a review.
    pub(crate) fn in_base(mut self) -> Line {
        self.places.iter_mut().for_each(|it| it.is_in_base = true);
        self
    }

    /// Its text, with each place in a notebook as a cell and a line.
    pub(crate) fn located(&self, notebooks: &Notebooks) -> String {
        let mut line = self.clone();
        line.locate(notebooks);
        line.text()
    }

    fn placed(mut self, tone: Tone, path: Name, [start_line, end_line]: [u32; 2]) -> Line {
        let place = Place {
            piece: self.pieces.len(),
            path,
            span: Span {
                start_line,
                end_line,
            },
            is_in_base: false,
        };
        self.places.push(place);
        self.pieces
            .push((tone, place.text(tone, &Notebooks::default())));
        self
    }

    fn locate(&mut self, notebooks: &Notebooks) {
        for place in &self.places {
            let notebooks = if place.is_in_base {
                notebooks.base()
            } else {
                notebooks
            };
            if notebooks.cells(place.path).is_some() {
                let (tone, text) = &mut self.pieces[place.piece];
                *text = place.text(*tone, notebooks);
            }
        }
    }

    pub(crate) fn then(mut self, other: Line) -> Line {
        let shifted = |place: Place| Place {
            piece: place.piece + self.pieces.len(),
            ..place
        };
        self.places.extend(other.places.into_iter().map(shifted));
        self.pieces.extend(other.pieces);
        self.showings.extend(other.showings);
        self
    }

    /// The lines that are not empty, with `separator` between them.
    pub(crate) fn join(lines: impl IntoIterator<Item = Line>, separator: &str) -> Line {
        let lines = lines.into_iter().filter(|line| !line.is_empty());
        let joined = lines.reduce(|line, next| line.plain(separator).then(next));
        joined.unwrap_or_default()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub(crate) fn text(&self) -> String {
        self.pieces.iter().map(|(_, text)| text.as_str()).collect()
    }

    fn with(mut self, tone: Tone, text: impl Display) -> Line {
        let text = on_one_line(&text.to_string());
        if !text.is_empty() {
            self.pieces.push((tone, text));
        }
        self
    }
}

impl Place {
    fn text(self, tone: Tone, notebooks: &Notebooks) -> String {
        let Place { path, span, .. } = self;
        match tone {
            Tone::Place => on_one_line(&format!("{path}:{}", notebooks.lines(path, span))),
            _ => notebooks.words(path, span.start_line),
        }
    }
}

fn on_one_line(text: &str) -> String {
    printable(text).replace('\t', " ")
}
