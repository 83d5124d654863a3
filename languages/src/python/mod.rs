//! Python. Its statements, operators and imports also serve its [dialects](Dialect).

mod annotations;
mod calls;
mod classes;
mod conditions;
mod declarations;
mod decorators;
mod dialect;
mod expressions;
mod frameworks;
mod functions;
mod imports;
mod modules;
mod parameters;
mod patterns;
mod pyproject;
mod rules;
pub(crate) mod scripts;
mod special;
mod statements;
mod testing;
mod variables;

use rkg_graph::{DeclId, ExprId, FileFacts, FileRole, Language, Name, Space, SymbolIndex};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use dialect::Dialect;
use dialect::Python;
#[cfg(feature = "mojo")]
pub(crate) use {
    declarations::{doc_of_statement, docstring},
    expressions::{last_name, passing_of, plain_string},
    imports::imported_modules,
    modules::ImportPath,
    rules::IMPORT_PATH,
};

use crate::builder::{self, Block, Builder};
use crate::syntax::{Grammar, LazyGrammar, Node, Tree};
use crate::{Adapter, FileType};

pub(crate) static ADAPTER: Adapter = Adapter {
    languages: &[Language::Python],
    file_type,
    extract,
    grammar: |file_type| [SOURCE, TESTS].contains(&file_type).then(|| &*GRAMMAR),
    role,
    rules: &rules::PythonRules,
    frameworks: &frameworks::FRAMEWORKS,
};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| {
    let mut grammar = Grammar::new(tree_sitter_python::LANGUAGE);
    grammar.is_docs = is_docstring;
    grammar
});

/// A string that stands alone does nothing, wherever it is. After an attribute, it documents it.
pub(crate) fn is_docstring(node: Node<'_>) -> bool {
    let is_inert = |it: Node<'_>| it.kind() == "string" && it.child("interpolation").is_none();
    node.kind() == "expression_statement" && node.children().all(is_inert)
}

const SOURCE: FileType = FileType {
    language: Language::Python,
    syntax: "python",
};
/// A file whose name makes pytest and unittest look for tests in it.
const TESTS: FileType = FileType {
    syntax: "python tests",
    ..SOURCE
};
const PYPROJECT: FileType = FileType {
    syntax: "pyproject",
    ..SOURCE
};

/// Python has one namespace. [`Space::ANY`] is kept for imports.
pub(crate) const NAMES: Space = Space::TYPE.with(Space::VALUE);

fn file_type(name: &str) -> Option<FileType> {
    match name.rsplit_once('.')? {
        (_, "py") if role(name) == FileRole::Test => Some(TESTS),
        (_, "py" | "pyi") => Some(SOURCE),
        ("pyproject", "toml") => Some(PYPROJECT),
        _ => None,
    }
}

fn role(name: &str) -> FileRole {
    let stem = crate::paths::stem(name);
    if stem.starts_with("test_") || stem.ends_with("_test") || matches!(stem, "conftest" | "tests")
    {
        FileRole::Test
    } else {
        FileRole::Source
    }
}

fn extract(file_type: FileType, text: &str) -> FileFacts {
    if file_type == PYPROJECT {
        return builder::manifest_facts(pyproject::read(text));
    }
    builder::build(Tree::parse(&GRAMMAR, text), |builder, root| {
        let mut walker = Walker::new(builder, Python, root);
        walker.is_test_file = file_type == TESTS || testing::imports_pytest(root);
        walker.block(root);
        walker.close_namespace();
        walker.apply_exports();
        walker.b
    })
}

pub(crate) struct Walker<'t, D = Python> {
    pub b: Builder,
    pub dialect: D,
    /// The module, then each class and function around the current node.
    frames: Vec<Frame<'t>>,
    /// What each name imported from `typing` is called there. The module itself is `""`.
    typing: FxHashMap<Name, Name>,
    exports: imports::Exports,
    is_test_file: bool,
}

#[derive(Default)]
pub(crate) struct Frame<'t> {
    kind: FrameKind,
    is_enum: bool,
    /// The variables of a module, or the attributes of a class, in the order of the text.
    assignments: Vec<variables::Assignment<'t>>,
    /// The latest function or class of each name, which a later one may be a twin of.
    definitions: FxHashMap<Name, declarations::Definition>,
    /// The names that a function declares `global`, and those that it declares `nonlocal`.
    globals: FxHashSet<Name>,
    nonlocals: FxHashSet<Name>,
    returns: Vec<ExprId>,
    yields: Vec<ExprId>,
}

#[derive(Default, Clone, Copy)]
enum FrameKind {
    #[default]
    Module,
    Class(DeclId),
    /// A function, a lambda or a comprehension, with the block of its variables.
    Function(Block),
}

impl Frame<'_> {
    fn is_function(&self) -> bool {
        matches!(self.kind, FrameKind::Function(_))
    }
}

impl<'t, D: Dialect> Walker<'t, D> {
    pub fn new(mut b: Builder, dialect: D, root: Node<'t>) -> Self {
        b.facts[SymbolIndex::MODULE].doc = declarations::docstring(root);
        Walker {
            b,
            dialect,
            frames: vec![Frame::default()],
            typing: FxHashMap::default(),
            exports: imports::Exports::default(),
            is_test_file: false,
        }
    }

    fn frame(&mut self) -> &mut Frame<'t> {
        let last = self.frames.len() - 1;
        &mut self.frames[last]
    }

    pub fn in_function(&mut self) -> bool {
        self.frame().is_function()
    }

    fn enclosing_class(&self) -> Option<DeclId> {
        self.frames.iter().rev().find_map(|frame| match frame.kind {
            FrameKind::Class(class) => Some(class),
            _ => None,
        })
    }

    /// Walks code that has local variables of its own. Returns its frame with what `walk` gives.
    pub fn in_locals<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> (Frame<'t>, T) {
        let outer = self.b.enter_scope();
        let fork = self.b.fork();
        let block = self.b.open_block();
        self.frames.push(Frame {
            kind: FrameKind::Function(block),
            ..Frame::default()
        });
        let walked = walk(self);
        let frame = self.frames.pop().unwrap_or_default();
        self.b.close_hoisting_block(block);
        if frame.nonlocals.is_empty() {
            self.b.discard_path(fork);
        } else {
            self.b.end_optional_path(fork);
        }
        self.b.scope = outer;
        (frame, walked)
    }
}
