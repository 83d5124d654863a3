//! Rust.
//!
//! References and lifetimes are erased, so `&'a mut T` is `T`. A variable has one type for all its
//! life, so no paths are forked or joined. Names that start with `__` are the prelude's own.

mod attributes;
mod calls;
mod cargo;
pub(crate) mod derives;
mod expressions;
mod frameworks;
mod functions;
mod impls;
mod imports;
mod inference;
mod items;
mod macros;
mod matching;
mod modules;
mod patterns;
mod records;
mod routes;
mod templates;
mod testing;
mod types;

use rkg_graph::{
    DeclId, ExprId, FileFacts, FileRole, Language, Name, ScopeId, Space, SymbolIndex, SymbolKind,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::builder::{self, Builder};
use crate::syntax::{Grammar, LazyGrammar, Tree};
use crate::{Adapter, FileType};

pub(crate) static ADAPTER: Adapter = Adapter {
    languages: &[Language::Rust],
    file_type,
    extract,
    grammar: |file_type| (file_type == SOURCE).then(|| &*GRAMMAR),
    role,
    rules: &modules::RustRules,
    frameworks: &frameworks::FRAMEWORKS,
};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_rust::LANGUAGE));

const SOURCE: FileType = FileType {
    language: Language::Rust,
    syntax: "rust",
};
const CARGO: FileType = FileType {
    syntax: "cargo",
    ..SOURCE
};

/// Where a path in an expression is looked up. Constants and variants are bound here as well as in
/// [`Space::DATA`], so that a path finds everything but a field.
const PATHS: Space = Space::FUNCTION;

fn file_type(name: &str) -> Option<FileType> {
    match name.rsplit_once('.')? {
        (_, "rs") => Some(SOURCE),
        ("Cargo", "toml") => Some(CARGO),
        _ => None,
    }
}

fn role(name: &str) -> FileRole {
    match crate::paths::stem(name).rsplit('_').next() {
        Some("test" | "tests") => FileRole::Test,
        _ => FileRole::Source,
    }
}

fn extract(file_type: FileType, text: &str) -> FileFacts {
    if file_type == CARGO {
        return builder::manifest_facts(cargo::read_manifest(text));
    }
    builder::build(Tree::parse(&GRAMMAR, text), |builder, root| {
        let mut walker = Walker {
            b: builder,
            holder: None,
            implementing: None,
            body: functions::Body::default(),
            inline_folder: String::new(),
            has_child_files: false,
            symbols: FxHashMap::default(),
            own_members: FxHashSet::default(),
            type_parameters: FxHashMap::default(),
            renames: FxHashMap::default(),
            extensions: Vec::new(),
            open: FxHashMap::default(),
            macros: macros::Macros::for_text(text),
        };
        walker.file(root);
        walker.b
    })
}

struct Walker {
    b: Builder,
    /// The trait or `impl` whose items are being read.
    holder: Option<impls::Holder>,
    /// The name of the method that is being read and the trait that it implements, if it does.
    implementing: Option<(Name, ExprId)>,
    body: functions::Body,
    /// The inline modules around the current node, as the folders that they stand for.
    inline_folder: String,
    has_child_files: bool,
    symbols: FxHashMap<SymbolKey, SymbolIndex>,
    /// The parent, qualifier and name of each item of an `impl` without a trait.
    own_members: FxHashSet<(SymbolIndex, Option<Name>, Name)>,
    type_parameters: FxHashMap<(ScopeId, Name), DeclId>,
    /// The name behind each `use a as b` and `type B = A`.
    renames: FxHashMap<(ScopeId, Name), Name>,
    /// Each `impl` of a named type, with the scope that it is written in.
    extensions: Vec<(DeclId, ScopeId)>,
    /// The variables whose types later statements may still tell more about.
    open: FxHashMap<ExprId, inference::Open>,
    macros: macros::Macros,
}

/// Two items with the same key cannot be compiled together, so they are `#[cfg]` twins.
#[derive(PartialEq, Eq, Hash)]
struct SymbolKey {
    parent: SymbolIndex,
    /// For an item in a function, its block.
    block: Option<ScopeId>,
    /// For an item of an `impl`, the trait and the type as written.
    header: Name,
    name: Name,
    kind: SymbolKind,
}
