//! Jupyter notebooks: code cells as one Python module, and Markdown cells as a page of docs.
//!
//! A notebook is JSON on disk, and [`read`] makes its *text* of that: the source of each cell
//! under a marker line, and nothing else. The rest of rkg sees only the text, so no answer can
//! hold an output.

mod format;
mod ipython;
#[cfg(all(test, feature = "python"))]
mod tests;

use std::hash::BuildHasher;

use rkg_graph::{
    Cell, CellKind, Cells, FileFacts, Language, Problem, SymbolFacts, SymbolIndex, SymbolKind,
};
use rustc_hash::FxBuildHasher;

use crate::{FileType, Token, docs};
pub use format::{Notebook, read};

pub const FILE_TYPE: FileType = FileType {
    language: Language::Python,
    syntax: "notebook",
};

/// As in the percent format of scripts with cells. A marker has no number, so a new cell changes
/// no line of the others.
const MARKERS: [(CellKind, &str); 3] = [
    (CellKind::Code, "# %%"),
    (CellKind::Markdown, "# %% [markdown]"),
    (CellKind::Raw, "# %% [raw]"),
];

pub fn is_notebook(path: &str) -> bool {
    cfg!(feature = "python") && path.ends_with(".ipynb")
}

/// The cells of a notebook's text.
pub fn cells(text: &str) -> Cells {
    let mut cells: Vec<Cell> = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        if let Some(kind) = marked_by(line) {
            let lines = number + 1..number + 1;
            cells.push(Cell { kind, lines });
        } else if let Some(cell) = cells.last_mut() {
            cell.lines.end = number + 1;
        }
    }
    Cells::new(cells)
}

fn marked_by(line: &str) -> Option<CellKind> {
    let marker = MARKERS.iter().find(|(_, marker)| *marker == line);
    marker.map(|(kind, _)| *kind)
}

pub(crate) fn extract(text: &str) -> FileFacts {
    let script = Script::of(text);
    let Some(python) = python() else {
        return FileFacts::default();
    };
    let mut facts = crate::extract(python, &script.python.join("\n"));
    if facts.symbols.is_empty() {
        return facts;
    }
    let errors = facts.problem.iter().filter_map(|problem| match problem {
        Problem::Syntax { line } => Some(*line),
        _ => None,
    });
    let first_error = errors.chain(script.unfinished).min();
    facts.problem = first_error.map(|line| Problem::Syntax { line });

    facts[SymbolIndex::MODULE].locations[0].span.end_line = script.lines.len().max(1) as u32;
    for symbol in &mut facts.symbols {
        script.restore_signature(symbol);
        // No runner collects tests from a notebook.
        if symbol.kind == SymbolKind::Test {
            symbol.kind = SymbolKind::Function;
        }
    }
    docs::add_markdown_cells(facts, text, &script.cells)
}

/// The code cells as plain Python, each on its own lines.
pub(crate) fn as_python(text: &str) -> String {
    Script::of(text).python.join("\n")
}

/// The tokens of the Python, and one for each line that IPython reads in its own way.
pub(crate) fn tokens(text: &str) -> Option<Vec<Token>> {
    let script = Script::of(text);
    let mut tokens = crate::tokens(python()?, &script.python.join("\n"))?;
    for line in code_cells(&script.cells).flat_map(|cell| cell.lines.clone()) {
        let written = script.lines[line as usize - 1].trim();
        if written != script.python[line as usize - 1].trim() {
            let (depth, hash) = (0, FxBuildHasher.hash_one(written));
            tokens.push(Token { line, depth, hash });
        }
    }
    tokens.sort_by_key(|token| token.line);
    Some(tokens)
}

fn python() -> Option<FileType> {
    crate::file_type("notebook.py")
}

fn code_cells(cells: &Cells) -> impl Iterator<Item = &Cell> {
    let all = cells.all().iter();
    all.filter(|cell| cell.kind == CellKind::Code)
}

/// A notebook's text beside the same lines as plain Python.
struct Script<'t> {
    cells: Cells,
    lines: Vec<&'t str>,
    python: Vec<String>,
    /// The first statement that its cell ends in the middle of.
    unfinished: Option<u32>,
}

impl<'t> Script<'t> {
    fn of(text: &'t str) -> Script<'t> {
        let cells = cells(text);
        let lines: Vec<_> = text.lines().collect();
        let mut python = vec![String::new(); lines.len()];
        let mut unfinished = None;
        for cell in code_cells(&cells) {
            let own = cell.lines.start as usize - 1..cell.lines.end as usize - 1;
            let open = ipython::translate(&lines[own.clone()], &mut python[own]);
            unfinished = unfinished.or(open.map(|at| cell.lines.start + at as u32));
        }
        Script {
            cells,
            lines,
            python,
            unfinished,
        }
    }

    /// `files = !ls` is shown as it is written.
    fn restore_signature(&self, symbol: &mut SymbolFacts) {
        const LONGEST: usize = 300;

        let line = self.lines.get(symbol.locations[0].name_line as usize - 1);
        if let Some(line) = line.filter(|_| symbol.signature.contains(ipython::RESULT)) {
            let line = line.trim();
            symbol.signature = line[..line.floor_char_boundary(LONGEST)].to_owned();
        }
    }
}
