//! Java.
//!
//! Types, fields and methods have a namespace each. Every variable has a declared type, so nothing
//! is followed through branches: a local is the type that it was declared with.

pub(crate) mod accessors;
mod calls;
mod classes;
mod expressions;
pub(crate) mod frameworks;
pub(crate) mod generated;
mod imports;
pub(crate) mod junit;
pub(crate) mod jvm;
mod members;
pub(crate) mod packages;
mod statements;
mod twins;
mod types;

use rkg_graph::{DeclId, ExprId, FileFacts, Language, Name};

use crate::builder::declared::Exits;
use crate::builder::{self, Builder, Walk};
use crate::syntax::{Grammar, LazyGrammar, Tree};
use crate::{Adapter, FileType};

pub(crate) static ADAPTER: Adapter = Adapter {
    languages: &[Language::Java],
    file_type,
    extract,
    grammar: |file_type| (file_type == SOURCE).then(|| &*GRAMMAR),
    role: jvm::role,
    rules: &packages::JavaRules,
    frameworks: &frameworks::FRAMEWORKS,
};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_java::LANGUAGE));

const SOURCE: FileType = FileType {
    language: Language::Java,
    syntax: "java",
};

fn file_type(name: &str) -> Option<FileType> {
    name.ends_with(".java").then_some(SOURCE)
}

fn extract(_: FileType, text: &str) -> FileFacts {
    builder::build(Tree::parse(&GRAMMAR, text), |builder, root| {
        let mut walker = Walker {
            b: builder,
            classes: Vec::new(),
            returns: Exits::expecting(ExprId::UNKNOWN),
            yields: Exits::expecting(ExprId::UNKNOWN),
        };
        walker.header(root);
        walker.statements(root);
        walker.b.facts.generated = generated::shows_so(&walker.b.facts);
        walker.b
    })
}

struct Walker {
    b: Builder,
    /// The classes around the current node, outermost first.
    classes: Vec<Class>,
    /// Of the innermost method or lambda.
    returns: Exits,
    /// Of the innermost `switch`.
    yields: Exits,
}

#[derive(Clone, Copy)]
struct Class {
    decl: DeclId,
    /// An instance of the class that it extends.
    superclass: ExprId,
    /// For an anonymous class, which is no symbol, the name that its members' ids carry.
    qualifier: Option<Name>,
}

impl Walk for Walker {
    fn builder(&mut self) -> &mut Builder {
        &mut self.b
    }
}
