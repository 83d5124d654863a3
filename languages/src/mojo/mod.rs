//! Mojo, read as a [dialect](Dialect) of Python once its text is [disguised](disguise) as that.
//!
//! In Mojo's own words, which these files use, *parameters* are the compile-time ones in square
//! brackets, and *arguments* are those in parentheses.

mod aliases;
mod disguise;
mod errors;
mod expressions;
mod functions;
mod lexer;
mod modules;
mod signatures;
mod structs;
mod types;
mod variables;

use rkg_graph::{DeclId, Exposure, ExprId, FileFacts, FileRole, Language, Name, SymbolIndex};
use rustc_hash::FxHashMap;

use crate::builder;
use crate::python::{self, Dialect};
use crate::syntax::{Grammar, LazyGrammar, Node, Tree};
use crate::{Adapter, FileType};
use signatures::Header;

pub(crate) static ADAPTER: Adapter = Adapter {
    languages: &[Language::Mojo],
    file_type,
    extract,
    grammar: |_| Some(&GRAMMAR),
    role,
    rules: &modules::MojoRules,
    frameworks: &crate::frameworks::NONE,
};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| {
    let mut grammar = Grammar::new(tree_sitter_python::LANGUAGE);
    grammar.is_docs = python::is_docstring;
    grammar
});

const EXTENSIONS: [&str; 2] = ["mojo", "🔥"];

const SOURCE: FileType = FileType {
    language: Language::Mojo,
    syntax: "mojo",
};
/// A file whose name says that it holds tests.
const TESTS: FileType = FileType {
    syntax: "mojo tests",
    ..SOURCE
};

fn file_type(name: &str) -> Option<FileType> {
    let (_, extension) = name.rsplit_once('.')?;
    EXTENSIONS.contains(&extension).then(|| match role(name) {
        FileRole::Test => TESTS,
        _ => SOURCE,
    })
}

fn role(name: &str) -> FileRole {
    let stem = crate::paths::stem(name);
    if stem.starts_with("test_") || stem.ends_with("_test") {
        FileRole::Test
    } else {
        FileRole::Source
    }
}

fn extract(file_type: FileType, text: &str) -> FileFacts {
    let tokens = lexer::tokens(text);
    let mut tree = Tree::parse_repaired(&GRAMMAR, text, &disguise::disguise(text, &tokens));
    // The disguise may have blanked it.
    if let (Ok(tree), Some(bracket)) = (&mut tree, lexer::first_unclosed(&tokens)) {
        let line = text[..bracket.start].matches('\n').count() as u32 + 1;
        tree.error_line = Some(tree.error_line.map_or(line, |other| other.min(line)));
    }
    builder::build(tree, |builder, root| {
        let mojo = Mojo {
            is_test_file: file_type == TESTS || imports_testing(root),
            ..Mojo::default()
        };
        let mut walker = Walker::new(builder, mojo, root);
        walker.see_enclosing_packages();
        walker.members(root);
        walker.apply_exports();
        walker.b
    })
}

fn imports_testing(root: Node<'_>) -> bool {
    python::imported_modules(root)
        .any(|module| module.trim_start_matches("std.").split('.').next() == Some("testing"))
}

type Walker<'t> = python::Walker<'t, Mojo>;

#[derive(Default)]
pub(crate) struct Mojo {
    is_test_file: bool,
    /// The struct, trait or extension that `Self` is.
    this: Option<DeclId>,
    /// The parameters of that type, as values.
    parameters: FxHashMap<Name, ExprId>,
    /// The variables of the current function that no `var` declares, with their types.
    implicit: Vec<(Name, ExprId)>,
    /// Whether a pattern assigns to the variables that there are, and does not declare new ones.
    is_assigning: bool,
    /// The calls in the current `try` that no handler has caught yet.
    attempts: Option<Vec<errors::Attempt>>,
    /// The folder that was last put on Python's path.
    python_folder: Name,
    /// The first function of each parent, name and types of arguments, with its longer distinction.
    overloads: FxHashMap<(SymbolIndex, Name, String), (SymbolIndex, String)>,
}

/// What stands around a declaration, and is no part of its node.
#[derive(Default)]
struct Trimmings<'t> {
    decorators: Vec<Node<'t>>,
    /// The statement after it, which may be its docstring.
    next: Option<Node<'t>>,
}

impl Trimmings<'_> {
    fn decorator(&self, name: &str) -> Option<Node<'_>> {
        let mut decorators = self.decorators.iter().copied();
        decorators.find(|one| lexer::first_word(&one.text()[1..]) == name)
    }
}

impl Dialect for Mojo {
    const HAS_OVERLOADS: bool = true;

    fn built_in(python: &str) -> &str {
        match python {
            "bool" => "Bool",
            "dict" => "Dict",
            "float" => "FloatLiteral",
            "int" => "IntLiteral",
            "list" => "List",
            "set" => "Set",
            "slice" => "Slice",
            "str" => "StringLiteral",
            "tuple" => "Tuple",
            other => other,
        }
    }

    fn block<'t>(walker: &mut Walker<'t>, node: Node<'t>) {
        match node.kind() {
            "block" => walker.in_block(|walker| walker.members(node)),
            _ => walker.members(node),
        }
    }

    fn statement<'t>(walker: &mut Walker<'t>, node: Node<'t>) {
        match node.kind() {
            "for_statement" | "with_statement" => {
                walker.in_block(|walker| walker.shared_statement(node));
            }
            "try_statement" => walker.attempt(node),
            "except_clause" => walker.handler(node),
            _ => walker.shared_statement(node),
        }
    }

    fn expression<'t>(walker: &mut Walker<'t>, node: Node<'t>) -> ExprId {
        walker.value(node)
    }

    fn assign_name<'t>(walker: &mut Walker<'t>, name: Node<'t>, value: ExprId) {
        walker.bind_variable(name, value);
    }
}

impl<'t> Walker<'t> {
    /// Before Mojo 1.0, a module could use the names of the packages around it without an import.
    fn see_enclosing_packages(&mut self) {
        let packages = self.b.module(modules::ENCLOSING);
        let around = self.b.surround_file();
        self.b.glob_in(around, packages, Exposure::LOCAL);
    }

    /// Walks a body, and gives each declaration in it its decorators.
    fn members(&mut self, body: Node<'t>) {
        let mut trimmings = Trimmings::default();
        let mut statements = body.children().peekable();
        while let Some(node) = statements.next() {
            if node.text().starts_with('@') && node.kind() == "expression_statement" {
                trimmings.decorators.push(node);
                continue;
            }
            trimmings.next = statements.peek().copied();
            match Header::of_definition(node) {
                Some(header) if header.is_function() => self.function(node, &header, &trimmings),
                Some(header) => self.structure(node, &header, &trimmings),
                None if self.declaration(node, &trimmings) => {}
                None => self.statement(node),
            }
            trimmings.decorators.clear();
        }
    }
}
