//! From nbformat 4 to a notebook's text. What is not named here is passed over unread.

use serde::Deserialize;
use serde_json::Value;
use serde_json::error::Category;

use super::{MARKERS, marked_by};
use rkg_graph::CellKind;

const FORMAT: u64 = 4;

pub struct Notebook {
    pub text: String,
    /// Why its code is not indexed, if its kernel is another language's.
    pub refusal: Option<String>,
}

#[derive(Deserialize)]
struct Document {
    nbformat: Option<u64>,
    cells: Option<Vec<Cell>>,
    metadata: Option<Metadata>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    /// A kind of cell from a later minor version need not have any.
    source: Option<Source>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Source {
    Whole(String),
    /// Joined as they are: each piece has its own line ending.
    Pieces(Vec<String>),
}

#[derive(Deserialize)]
struct Metadata {
    #[serde(default)]
    kernelspec: Value,
    #[serde(default)]
    language_info: Value,
}

/// Fails with why there is no text. The reason never quotes the file, which may be all outputs.
pub fn read(json: &str) -> Result<Notebook, String> {
    let document: Document = serde_json::from_str(json).map_err(|error| {
        let line = error.line();
        match error.classify() {
            _ if json.trim().is_empty() => "not a notebook: it is empty".to_owned(),
            Category::Data => format!("not a notebook: line {line} does not follow nbformat"),
            Category::Eof => format!("not a notebook: its JSON is cut off at line {line}"),
            _ => format!("not a notebook: invalid JSON at line {line}"),
        }
    })?;
    let cells = match (document.nbformat, document.cells) {
        (Some(old @ ..FORMAT), _) => Err(format!(
            "a notebook in the old format {old}; `jupyter nbconvert --to notebook` upgrades it"
        )),
        (Some(FORMAT) | None, Some(cells)) => Ok(cells),
        (Some(FORMAT) | None, None) => Err("not a notebook: it has no cells".to_owned()),
        (Some(new), _) => Err(format!(
            "a notebook in format {new}, and rkg reads {FORMAT}"
        )),
    }?;

    let mut text = String::new();
    for cell in cells {
        write_cell(cell, &mut text);
    }
    let language = document.metadata.as_ref().and_then(Metadata::language);
    let foreign = language.filter(|name| !name.to_lowercase().contains("python"));
    Ok(Notebook {
        text,
        refusal: foreign
            .map(|name| format!("a notebook for {name:.30}, and rkg reads Python ones")),
    })
}

fn write_cell(cell: Cell, text: &mut String) {
    let kind = match cell.cell_type.as_str() {
        "code" => CellKind::Code,
        "markdown" => CellKind::Markdown,
        _ => CellKind::Raw,
    };
    let markers = MARKERS.iter().filter(|(marked, _)| *marked == kind);
    text.extend(markers.flat_map(|(_, marker)| [*marker, "\n"]));
    let source = match cell.source {
        Some(Source::Whole(whole)) => whole,
        Some(Source::Pieces(pieces)) => pieces.concat(),
        None => String::new(),
    };
    for line in source.replace("\r\n", "\n").split_terminator(['\n', '\r']) {
        // A space keeps a cell's own line from being taken for a marker.
        let ending = marked_by(line).map_or("\n", |_| " \n");
        text.extend([line, ending]);
    }
}

impl Metadata {
    /// `language_info` is written by the last kernel that ran, and so may be out of date.
    fn language(&self) -> Option<&str> {
        let names = [&self.kernelspec["language"], &self.language_info["name"]];
        let mut names = names.into_iter().filter_map(Value::as_str);
        names.find(|name| !name.is_empty())
    }
}
