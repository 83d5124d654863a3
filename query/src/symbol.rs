//! A symbol as answers show it.

use rkg_graph::{FileRole, Language, Name, SymbolId, SymbolKind};
use serde::Serialize;

/// A symbol as the index has it.
pub(crate) type Declared = rkg_index::Symbol;

/// A declaration, or a file's own module.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Symbol {
    pub id: SymbolId,
    /// The last name. For a file's module, the file's name.
    pub name: Name,
    pub kind: SymbolKind,
    pub language: Language,
    pub path: Name,
    /// The line of the name.
    pub line: u32,
    pub start_line: u32,
    pub end_line: u32,
    pub signature: String,
    /// Left out of JSON, where every row of a list would repeat it. `show` has it.
    #[serde(skip)]
    pub doc: Option<String>,
    /// Its file's role, or `Test` for test code in a source file.
    pub role: FileRole,
    /// Its places in other files: a function's prototypes, or the other parts of a class.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also_in: Vec<OtherPlace>,
    /// Where this is one of those places, the symbol's main one. A prototype may have several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub part_of: Vec<SymbolId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct OtherPlace {
    pub id: SymbolId,
    pub path: Name,
    /// The line of the name.
    pub line: u32,
}

impl Symbol {
    pub(crate) fn of(declared: &Declared) -> Symbol {
        let id = declared.id;
        let location = declared.location();
        let is_file = id.qualified.is_empty();
        let other = |place: &rkg_index::Place| OtherPlace {
            id: place.id,
            path: place.id.path,
            line: place.line,
        };
        Symbol {
            id,
            name: if is_file {
                label(id).into()
            } else {
                declared.name
            },
            kind: declared.kind,
            language: declared.language,
            path: id.path,
            line: location.name_line,
            start_line: location.span.start_line,
            end_line: location.span.end_line,
            signature: declared.signature.clone(),
            doc: declared.doc.clone(),
            role: declared.role,
            also_in: declared.also_in.iter().map(other).collect(),
            part_of: declared.part_of.clone(),
        }
    }

    /// What to call it in a list: `Outer.inner`, or the file's name for a file's module.
    pub fn label(&self) -> &'static str {
        label(self.id)
    }

    pub fn is_test(&self) -> bool {
        self.role == FileRole::Test
    }

    pub fn is_file(&self) -> bool {
        self.id.qualified.is_empty()
    }
}

pub(crate) fn label(id: SymbolId) -> &'static str {
    if !id.qualified.is_empty() {
        return id.qualified.as_str();
    }
    crate::file_name(id.path.as_str())
}
