//! Swift.
//!
//! A variable keeps the type that it is declared with, so nothing is followed through branches.
//! Types flow inwards too: each expression is walked with the type that its place *expects*, which
//! gives a closure its parameters and a leading dot its type. `T?` is the prelude's `Optional<T>`.

mod calls;
mod closures;
mod declarations;
mod dependencies;
mod frameworks;
mod functions;
mod imports;
mod manifests;
mod modules;
mod operands;
mod operators;
mod patterns;
mod pieces;
mod properties;
mod repair;
mod statements;
mod symbols;
mod targets;
mod testing;
mod types;

use rkg_graph::{DeclId, ExprId, FileFacts, FileRole, Language, Name, ScopeId, Space};

use crate::builder::declared::Exits;
use crate::builder::{self, Builder, Walk};
use crate::spelling::without_backticks as name_of;
use crate::syntax::{Grammar, LazyGrammar, Node};
use crate::{Adapter, FileType};
pub(crate) use dependencies::packaging;
pub(crate) use imports::OWN_MODULE;

pub(crate) static ADAPTER: Adapter = Adapter {
    languages: &[Language::Swift],
    file_type,
    extract,
    grammar: |file_type| (file_type == SOURCE).then(|| &*GRAMMAR),
    role,
    rules: &modules::SwiftRules,
    frameworks: &frameworks::FRAMEWORKS,
};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_swift::LANGUAGE));

const SOURCE: FileType = FileType {
    language: Language::Swift,
    syntax: "swift",
};

const MANIFEST: FileType = FileType {
    language: Language::Swift,
    syntax: "Package.swift",
};

const PRELUDE: FileType = FileType {
    language: Language::Swift,
    syntax: "prelude",
};

const INITIALISER: &str = "init";
const SUBSCRIPT: &str = "subscript";

/// What a name may be where it is called. A property is called only for want of a function.
const CALLED: Space = Space::FUNCTION.with(Space::TYPE);
/// What a name may be anywhere else in an expression.
const USED: Space = Space::VALUE.with(Space::TYPE);

fn file_type(name: &str) -> Option<FileType> {
    match name.strip_suffix(".swift")? {
        stem if stem == "Package" || stem.starts_with("Package@swift-") => Some(MANIFEST),
        _ => Some(SOURCE),
    }
}

fn role(name: &str) -> FileRole {
    match crate::paths::stem_ends_with(name, &["Tests", "TestCase"]) {
        true => FileRole::Test,
        false => FileRole::Source,
    }
}

fn extract(file_type: FileType, text: &str) -> FileFacts {
    // A type may be called `Package` too.
    if file_type == MANIFEST && manifests::is_manifest(text) {
        return manifests::read(text);
    }
    builder::build(repair::parse(text), |builder, root| {
        let mut walker = Walker {
            b: builder,
            holder: None,
            returns: Exits::expecting(ExprId::UNKNOWN),
            private_functions: ScopeId::FILE,
            is_prelude: file_type == PRELUDE,
            imports_xctest: false,
            is_async: closures::waits(root),
            wrapped_by: ExprId::UNKNOWN,
            overloads: symbols::Overloads::default(),
        };
        walker.header();
        walker.members(root);
        walker.distinguish_overloads();
        walker.b
    })
}

struct Walker {
    b: Builder,
    /// The innermost type or extension.
    holder: Option<Holder>,
    /// Of the innermost function, accessor or closure.
    returns: Exits,
    /// Apart from the top scope, where they would hide their overloads in the module's other files.
    private_functions: ScopeId,
    is_prelude: bool,
    imports_xctest: bool,
    /// Whether the innermost body waits for anything.
    is_async: bool,
    /// What the first attribute of the innermost declaration makes, if that is a property wrapper.
    wrapped_by: ExprId,
    overloads: symbols::Overloads,
}

#[derive(Clone, Copy)]
struct Holder {
    decl: DeclId,
    /// `self`, with all that an extension's `where` clause says of it.
    this: ExprId,
    /// For an extension, which is no symbol, the name that its members' ids carry.
    qualifier: Option<Name>,
    /// Whether it is a `private extension`.
    is_private: bool,
    /// Whether the member that is being walked is static.
    is_static: bool,
}

impl Walk for Walker {
    fn builder(&mut self) -> &mut Builder {
        &mut self.b
    }
}

/// Every child but the comments.
fn tokens_of(node: Node<'_>) -> Vec<Node<'_>> {
    node.code_tokens().collect()
}
