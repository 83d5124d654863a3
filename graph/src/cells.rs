//! Where a notebook's cells lie in its text.
//!
//! A notebook's text is its cells in order, each under a *marker* line of its own. Everything
//! counts lines of that text, and only what is shown to people counts cells.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cells(Arc<[Cell]>);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    pub kind: CellKind,
    /// Its own lines, counted from 1. Its marker is the line before them.
    pub lines: Range<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum CellKind {
    Code,
    Markdown,
    Raw,
}

/// A line of a cell. Both count from 1, and cells of every kind count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CellLine {
    pub cell: u32,
    pub line: u32,
}

impl Cells {
    pub fn new(cells: Vec<Cell>) -> Cells {
        Cells(cells.into())
    }

    pub fn all(&self) -> &[Cell] {
        &self.0
    }

    /// Where a line of the text is. A marker counts as the first line of its cell.
    pub fn locate(&self, line: u32) -> Option<CellLine> {
        let at = self.position(line)?;
        Some(CellLine {
            cell: at as u32 + 1,
            line: line.saturating_sub(self.0[at].lines.start) + 1,
        })
    }

    /// The line of the text at a place, if the notebook has that place.
    pub fn line_at(&self, place: CellLine) -> Option<u32> {
        let lines = &self.0.get((place.cell as usize).checked_sub(1)?)?.lines;
        let line = lines.start.checked_add(place.line.checked_sub(1)?)?;
        match lines.is_empty() && place.line == 1 {
            true => Some(lines.start - 1),
            false => lines.contains(&line).then_some(line),
        }
    }

    /// What stands beside a line in a block of code: `3:2`, or nothing for a marker.
    pub fn margin(&self, line: u32) -> String {
        let place = self.locate(line).filter(|_| !self.is_marker(line));
        place.map_or_else(String::new, |it| format!("{}:{}", it.cell, it.line))
    }

    pub fn is_marker(&self, line: u32) -> bool {
        let start = self.position(line).map(|at| self.0[at].lines.start);
        start == line.checked_add(1)
    }

    /// Whether a line is in a Markdown cell, or is the marker of one.
    pub fn is_prose(&self, line: u32) -> bool {
        let kind = self.position(line).map(|at| self.0[at].kind);
        kind == Some(CellKind::Markdown)
    }

    fn position(&self, line: u32) -> Option<usize> {
        let begun = self.0.partition_point(|cell| cell.lines.start - 1 <= line);
        begun.checked_sub(1)
    }
}

impl CellLine {
    /// Reads the start of `cell3:2`. The line may be left out, and other tools put a space or an
    /// underscore before the cell's number.
    pub fn parse(text: &str) -> Option<CellLine> {
        let rest = text.strip_prefix("cell")?.trim_start_matches([' ', '_']);
        let mut numbers = rest.split([':', '-']).map(|number| number.parse().ok());
        Some(CellLine {
            cell: numbers.next()??,
            line: numbers.next().unwrap_or(Some(1))?,
        })
    }
}

/// Without a space, so that a place can be pasted into a command.
impl fmt::Display for CellLine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "cell{}:{}", self.cell, self.line)
    }
}
