//! A line of a file that the Code pane can show, with or without a symbol around it.

use std::ops::Range;

use rkg_query::{CellLine, Change, Name, Notebooks, file_name};

use super::compared::{Era, from_zero};
use super::list::Target;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    pub era: Era,
    pub path: Name,
    pub line: u32,
    /// The name of what is there.
    pub label: &'static str,
    /// Its lines, from 0.
    pub extent: Range<usize>,
}

impl Place {
    pub fn in_file(era: Era, path: Name, line: u32) -> Place {
        Place {
            era,
            path,
            line,
            label: file_name(path.as_str()),
            extent: 0..0,
        }
    }

    pub fn of(target: &Target) -> Place {
        let symbol = &target.symbol;
        Place {
            label: symbol.label(),
            extent: match target.path == symbol.path {
                true => from_zero(symbol.start_line)..symbol.end_line as usize,
                false => 0..0,
            },
            ..Place::in_file(target.era, target.path, target.line)
        }
    }

    pub fn of_change(change: &Change) -> Place {
        let era = Era::of(change);
        match change.subject() {
            Some(symbol) => Place::of(&Target::declaration(symbol).of_era(era)),
            None => Place::in_file(era, change.path, change.line),
        }
    }

    /// Its cell and line, if it is in a notebook.
    pub fn cell(&self, notebooks: &Notebooks) -> Option<CellLine> {
        match self.era {
            Era::New => notebooks.locate(self.path, self.line),
            Era::Base => notebooks.base().locate(self.path, self.line),
        }
    }

    pub fn file(&self) -> (Era, Name) {
        (self.era, self.path)
    }
}
