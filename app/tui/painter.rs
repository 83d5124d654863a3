//! The worker that colours the lines in view.
//!
//! Only a pass from a file's first line is sure to know whether a line is inside a string or a
//! comment. While that pass is far behind, a sketch that starts at the declaration stands in.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use rkg_themes::{Highlighter, Pass, Run};
use rkg_widgets::{Colouring, Document};

use super::workers::{Inbox, guarded};

/// How many lines the exact pass may be behind before a sketch is worth making.
const NEAR: usize = 200;
/// Past this line, the sketch is all that a file gets.
const LAST_EXACT_LINE: usize = 20_000;
const REMEMBERED_FILES: usize = 16;

static HIGHLIGHTER: LazyLock<Highlighter> = LazyLock::new(Highlighter::default);

/// The texts that can be in view at once. Each has a painter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Code,
    /// The old text, from which a diff takes its removed lines.
    Removed,
    Site,
}

impl Layer {
    pub const ALL: [Layer; 3] = [Layer::Code, Layer::Removed, Layer::Site];
}

/// What was last asked for and last delivered, for one layer.
#[derive(Default)]
pub struct Coat {
    pub commission: Option<Commission>,
    pub colours: Option<Colours>,
}

impl Coat {
    pub fn on(&self, document: &Arc<Document>) -> Colouring<'_> {
        let colours = self.colours.as_ref().filter(|it| it.document == *document);
        colours.map_or_else(Colouring::default, |colours| Colouring {
            first_line: colours.first_line,
            runs: &colours.runs,
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Commission {
    pub document: Arc<Document>,
    pub lines: Range<usize>,
    /// A line known to be outside any string or comment.
    pub anchor: usize,
}

/// The runs of some lines of a document.
pub struct Colours {
    pub document: Arc<Document>,
    pub first_line: usize,
    pub runs: Vec<Vec<Run>>,
}

pub fn serve(inbox: Inbox<Commission>, send: &dyn Fn(Colours)) {
    let mut painter = Painter {
        highlighter: &HIGHLIGHTER,
        recent: VecDeque::new(),
    };
    let mut interruption = None;
    while let Some(commission) = interruption.take().or_else(|| inbox.next()) {
        // A grammar that fails leaves its text plain.
        let outcome = guarded(|| Ok(painter.paint(&commission, &inbox, send)));
        interruption = outcome.unwrap_or_default();
    }
}

struct Painter<'a> {
    highlighter: &'a Highlighter,
    /// The most recent is last.
    recent: VecDeque<Exact<'a>>,
}

/// A pass from the first line, as far as it has come.
struct Exact<'a> {
    document: Arc<Document>,
    pass: Pass<'a>,
    runs: Vec<Vec<Run>>,
}

impl<'a> Painter<'a> {
    /// Returns the newer commission that interrupted this one, if any did.
    fn paint(
        &mut self,
        commission: &Commission,
        inbox: &Inbox<Commission>,
        send: &dyn Fn(Colours),
    ) -> Option<Commission> {
        let Commission {
            document, lines, ..
        } = commission;
        let highlighter = self.highlighter;
        let exact = self.exact_pass(document);

        if lines.start > exact.runs.len() + NEAR {
            send(sketch(highlighter, commission));
            if lines.start > LAST_EXACT_LINE {
                return None;
            }
        }
        for line in exact.runs.len()..lines.end {
            if let Some(newer) = inbox.newer() {
                return Some(newer);
            }
            exact
                .runs
                .push(runs_of(document, line, &mut exact.pass, highlighter));
        }
        send(Colours {
            document: document.clone(),
            first_line: lines.start,
            runs: exact.runs[lines.clone()].to_vec(),
        });
        None
    }

    fn exact_pass(&mut self, document: &Arc<Document>) -> &mut Exact<'a> {
        let mut recent = self.recent.iter();
        let position = recent.position(|exact| exact.document == *document);
        let known = position.and_then(|position| self.recent.remove(position));
        if self.recent.len() == REMEMBERED_FILES {
            self.recent.pop_front();
        }
        self.recent.push_back_mut(known.unwrap_or_else(|| Exact {
            document: document.clone(),
            pass: self.highlighter.start(document.syntax),
            runs: Vec::new(),
        }))
    }
}

/// The runs of the next line of a pass, which starts afresh with each part of the document.
fn runs_of<'a>(
    document: &Document,
    line: usize,
    pass: &mut Pass<'a>,
    highlighter: &'a Highlighter,
) -> Vec<Run> {
    let (start, syntax) = document.part_at(line);
    if start == line {
        *pass = highlighter.start(syntax);
    }
    pass.next_line(document.line(line))
}

fn sketch(highlighter: &Highlighter, commission: &Commission) -> Colours {
    let Commission {
        document,
        lines,
        anchor,
    } = commission;
    let is_near = (lines.start.saturating_sub(NEAR)..lines.end).contains(anchor);
    let first_line = if is_near { *anchor } else { lines.start };
    let mut pass = highlighter.start(document.part_at(first_line).1);
    let runs = (first_line..lines.end).map(|line| runs_of(document, line, &mut pass, highlighter));
    Colours {
        document: document.clone(),
        first_line,
        runs: runs.collect(),
    }
}
