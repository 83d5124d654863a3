//! Go.
//!
//! Every variable has one type for life, so locals need no branches. Pointers are erased. Types
//! and values share one namespace and much of their syntax, so one walk reads both.

mod calls;
mod constraints;
mod declarations;
mod expressions;
mod frameworks;
mod imports;
mod locals;
mod manifests;
mod modules;
mod statements;
mod testing;
mod types;

use rkg_graph::{DeclId, ExprId, FileFacts, FileRole, Language, Name, Space, SymbolIndex};
use rustc_hash::FxHashMap;

use crate::builder::{self, Block, Builder, Walk};
use crate::syntax::{Grammar, LazyGrammar, Tree};
use crate::{Adapter, FileType};

pub(crate) static ADAPTER: Adapter = Adapter {
    languages: &[Language::Go],
    file_type,
    extract,
    grammar: |file_type| (file_type != MANIFEST).then(|| &*GRAMMAR),
    role,
    rules: &modules::GoRules,
    frameworks: &frameworks::FRAMEWORKS,
};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| {
    let mut grammar = Grammar::new(tree_sitter_go::LANGUAGE);
    grammar.is_directive = |comment| comment.text().starts_with("//go:");
    grammar
});

const SOURCE: FileType = FileType {
    language: Language::Go,
    syntax: "go",
};
/// A file in which `go test` looks for tests.
const TESTS: FileType = FileType {
    syntax: "go tests",
    ..SOURCE
};
/// `go.mod` and `go.work` share their syntax.
const MANIFEST: FileType = FileType {
    syntax: "go.mod",
    ..SOURCE
};

/// Where every name is bound, and where a callee is sought.
const NAMES: Space = Space::TYPE.with(Space::VALUE);
/// Where a member that is not called is sought.
const UNCALLED: Space = Space::TYPE.with(Space::DATA);

fn file_type(name: &str) -> Option<FileType> {
    match name.rsplit_once('.')? {
        _ if is_test(name) => Some(TESTS),
        (_, "go") => Some(SOURCE),
        ("go", "mod" | "work") => Some(MANIFEST),
        _ => None,
    }
}

fn role(name: &str) -> FileRole {
    if is_test(name) {
        FileRole::Test
    } else {
        FileRole::Source
    }
}

fn is_test(path: &str) -> bool {
    path.ends_with("_test.go")
}

fn extract(file_type: FileType, text: &str) -> FileFacts {
    if file_type == MANIFEST {
        return builder::manifest_facts(manifests::read(text));
    }
    // The grammar needs a line ending after the last declaration.
    let ended = [text, "\n"].concat();
    let text = if text.ends_with('\n') { text } else { &ended };
    builder::build(Tree::parse(&GRAMMAR, text), |builder, root| {
        let mut walker = Walker {
            b: builder,
            is_test_file: file_type == TESTS,
            block: None,
            imports: imports::Imports::default(),
            types: FxHashMap::default(),
            extensions: FxHashMap::default(),
            aliases: FxHashMap::default(),
            variables: FxHashMap::default(),
        };
        walker.package(root);
        walker.statements(root);
        walker.b
    })
}

struct Walker {
    b: Builder,
    is_test_file: bool,
    /// The innermost block. There is none at the top of the file.
    block: Option<Block>,
    imports: imports::Imports,
    /// The types that the file has declared so far, as parents for their methods.
    types: FxHashMap<Name, SymbolIndex>,
    /// The extension that holds the file's methods for each receiver type, as it is spelt.
    extensions: FxHashMap<Name, DeclId>,
    /// The name that each of the file's aliases stands for.
    aliases: FxHashMap<Name, Name>,
    /// The local variables that may be names for one function, by their expressions.
    variables: FxHashMap<ExprId, locals::Variable>,
}

impl Walk for Walker {
    fn builder(&mut self) -> &mut Builder {
        &mut self.b
    }

    fn in_block<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let block = self.b.open_block();
        let outer = self.block.replace(block);
        let walked = walk(self);
        self.block = outer;
        self.b.close_block(block);
        walked
    }
}
