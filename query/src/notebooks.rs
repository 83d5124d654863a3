//! Places in notebooks. Answers hold lines of a notebook's text, and these become cells and
//! lines only as an answer is written.

use std::sync::Arc;

use anyhow::Result;
use rkg_graph::{CellLine, Cells, Name, Span};
use rkg_index::Snapshot;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::{Reviewed, View};

/// The cells of every notebook in a view. Cheap to clone, and it holds no transaction.
#[derive(Debug, Clone, Default)]
pub struct Notebooks {
    cells: Arc<FxHashMap<Name, Cells>>,
    /// In a review, those of the base.
    base: Option<Arc<Notebooks>>,
}

/// The keys of JSON that hold a line, each with the two that a notebook adds.
const LINE_KEYS: [[&str; 3]; 5] = [
    ["line", "cell", "cell_line"],
    ["start_line", "start_cell", "start_cell_line"],
    ["end_line", "end_cell", "end_cell_line"],
    ["new", "new_cell", "new_cell_line"],
    ["old", "old_cell", "old_cell_line"],
];

impl View {
    pub fn notebooks(&self) -> &Notebooks {
        self.notebooks.get_or_init(|| Notebooks::of(&self.snapshot))
    }
}

impl Reviewed {
    /// Those of the new state, with those of the base behind them.
    pub fn notebooks(&self) -> Notebooks {
        Notebooks {
            base: Some(Arc::new(self.base.notebooks().clone())),
            ..self.new.notebooks().clone()
        }
    }
}

impl Notebooks {
    fn of(snapshot: &Snapshot) -> Notebooks {
        let files = snapshot.files();
        let cells = files.filter_map(|file| Some((file.path, file.cells.clone()?)));
        Notebooks {
            cells: Arc::new(cells.collect()),
            base: None,
        }
    }

    pub fn base(&self) -> &Notebooks {
        self.base.as_deref().unwrap_or(self)
    }

    /// `None` for any file but a notebook.
    pub fn cells(&self, path: Name) -> Option<&Cells> {
        self.cells.get(&path)
    }

    pub fn locate(&self, path: Name, line: u32) -> Option<CellLine> {
        self.cells(path)?.locate(line)
    }

    /// What follows the path in a place: `41`, or `cell3:2`.
    pub fn line(&self, path: Name, line: u32) -> String {
        let place = self.locate(path, line);
        place.map_or_else(|| line.to_string(), |place| place.to_string())
    }

    /// `41-50`, `cell3:2-9` or `cell3:2-cell5:1`, and for one line as [`Notebooks::line`].
    pub(crate) fn lines(&self, path: Name, span: Span) -> String {
        let start = self.line(path, span.start_line);
        match [span.start_line, span.end_line].map(|line| self.locate(path, line)) {
            _ if span.start_line == span.end_line => start,
            [Some(first), Some(last)] if first.cell == last.cell => {
                format!("{start}-{}", last.line)
            }
            _ => format!("{start}-{}", self.line(path, span.end_line)),
        }
    }

    /// For a sentence: `line 41`, or `cell 3, line 2`.
    pub(crate) fn words(&self, path: Name, line: u32) -> String {
        match self.locate(path, line) {
            Some(CellLine { cell, line }) => format!("cell {cell}, line {line}"),
            None => format!("line {line}"),
        }
    }

    /// `value` as it serializes, with a cell beside each line of a notebook.
    pub(crate) fn in_json<'v, T: Serialize>(&self, value: &'v T) -> Result<Located<'v, T>> {
        if self.cells.is_empty() && self.base().cells.is_empty() {
            return Ok(Located::Plain(value));
        }
        let mut value = serde_json::to_value(value)?;
        self.add_cells(&mut value, None);
        Ok(Located::WithCells(value))
    }

    /// `around` is the file of the object that holds `value`, and that file's path in the base.
    fn add_cells(&self, value: &mut Value, around: Option<[Name; 2]>) {
        let object = match value {
            Value::Array(items) => {
                return items.iter_mut().for_each(|it| self.add_cells(it, around));
            }
            Value::Object(object) => object,
            _ => return,
        };
        let former = object.get("was").and_then(Value::as_object);
        let former = former.and_then(file_of);
        let own = file_of(object).map(|path| [path, former.unwrap_or(path)]);
        let paths = own.or(around);
        for (key, inner) in object.iter_mut() {
            let notebooks = if key == "was" { self.base() } else { self };
            notebooks.add_cells(inner, paths);
        }

        let Some([path, old_path]) = paths else {
            return;
        };
        let is_removal = object.get("change").is_some_and(|kind| kind == "removed");
        for [key, cell_key, line_key] in LINE_KEYS {
            let line = object.get(key).and_then(Value::as_u64);
            let place = line.and_then(|line| match key == "old" || is_removal {
                true => self.base().locate(old_path, line as u32),
                false => self.locate(path, line as u32),
            });
            if let Some(CellLine { cell, line }) = place {
                object.insert(cell_key.to_owned(), cell.into());
                object.insert(line_key.to_owned(), line.into());
            }
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Located<'v, T> {
    Plain(&'v T),
    WithCells(Value),
}

/// The file that an object's lines are in: its own, or that of the symbol which it is about.
fn file_of(object: &Map<String, Value>) -> Option<Name> {
    let text = |key| object.get(key).and_then(Value::as_str);
    let of_symbol = || object.get("symbol")?.get("path")?.as_str();
    let of_id = || text("id")?.split("::").next();
    text("path")
        .or_else(of_symbol)
        .or_else(of_id)
        .map(Name::from)
}
