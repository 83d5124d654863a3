//! The answer of `rkg model`, as plain data.

use rkg_graph::{Name, SymbolId};
use serde::Serialize;

use crate::{Link, Page, Symbol};

#[derive(Clone, Serialize)]
pub(super) struct Models {
    pub models: Page<Model>,
    /// Those that join no field.
    pub columns: Page<Column>,
    /// How many models or uses are in tests, which were not asked for.
    pub in_tests: usize,
    /// Whether models or fields were named, and are given with their uses.
    #[serde(skip)]
    pub is_detailed: bool,
}

#[derive(Clone, Serialize)]
pub(super) struct Model {
    pub symbol: Symbol,
    pub framework: String,
    /// The models that it inherits from, nearest first.
    pub bases: Vec<SymbolId>,
    pub settings: Vec<String>,
    /// Those of the whole model.
    pub validators: Vec<Symbol>,
    pub mirrors: Vec<Symbol>,
    /// How many it has, however many are given.
    pub field_count: usize,
    pub fields: Vec<Field>,
    /// Whether the budget has taken any of them.
    #[serde(skip)]
    pub is_cut: bool,
}

#[derive(Clone, Serialize)]
pub(super) struct Field {
    pub symbol: Symbol,
    #[serde(rename = "type")]
    pub ty: Option<String>,
    pub default: Option<String>,
    /// Where that is not its name.
    pub serialised_name: Option<String>,
    pub skipped: bool,
    pub flattened: bool,
    pub settings: Vec<String>,
    pub inherited_from: Option<SymbolId>,
    /// The models in its type.
    pub nested: Vec<Symbol>,
    pub validators: Vec<Symbol>,
    pub mirrors: Vec<Symbol>,
    #[serde(flatten)]
    pub uses: Option<Uses>,
}

#[derive(Clone, Serialize)]
pub(super) struct Uses {
    pub reads: Page<Link>,
    pub writes: Page<Link>,
    #[serde(skip)]
    pub in_tests: usize,
}

#[derive(Clone, Serialize)]
pub(super) struct Column {
    pub name: String,
    pub reads: usize,
    pub writes: usize,
    /// The first, or as many as the limit allows where the column was named.
    pub uses: Vec<ColumnUse>,
}

#[derive(Clone, Serialize)]
pub(super) struct ColumnUse {
    pub kind: &'static str,
    pub library: Name,
    pub path: Name,
    pub line: u32,
    pub text: String,
}
