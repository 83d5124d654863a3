//! Kotlin, which shares Java's packages and, through its prelude, Java's types.
//!
//! `this` is a local variable, and so is each `this@label`. An *implicit receiver* is a glob of a
//! value, in a scope of its own: a class's instance, an extension's receiver, or a lambda's.

mod branches;
mod calls;
mod classes;
mod declarations;
mod expressions;
mod for_java;
mod frameworks;
mod functions;
mod imports;
mod lambdas;
mod operators;
mod packages;
mod platforms;
mod properties;
mod repair;
mod statements;
mod types;

use rkg_graph::{DeclId, Exposure, Expr, ExprId, FileFacts, Language, Name, Parameter, ScopeId};
use rustc_hash::FxHashSet;

use crate::builder::{self, Builder, Place, Walk};
use crate::java::{generated, jvm};
use crate::spelling::without_backticks as name_of;
use crate::syntax::{Grammar, LazyGrammar, Node, Tree};
use crate::{Adapter, FileType};

pub(crate) static ADAPTER: Adapter = Adapter {
    languages: &[Language::Kotlin],
    file_type,
    extract,
    grammar: |_| Some(&*GRAMMAR),
    role: jvm::role,
    rules: &packages::KotlinRules,
    frameworks: &frameworks::FRAMEWORKS,
};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_kotlin_sg::LANGUAGE));

const SOURCE: FileType = FileType {
    language: Language::Kotlin,
    syntax: "kotlin",
};
const SCRIPT: FileType = FileType {
    syntax: "kotlin script",
    ..SOURCE
};

/// A file that is a whole package, and whose top is in scope as it stands.
const PRELUDE: FileType = FileType {
    syntax: "kotlin prelude",
    ..SOURCE
};

const THIS: &str = "this";

fn file_type(name: &str) -> Option<FileType> {
    match name.rsplit_once('.')?.1 {
        "kt" => Some(SOURCE),
        "kts" => Some(SCRIPT),
        _ => None,
    }
}

fn extract(file_type: FileType, text: &str) -> FileFacts {
    let tree = Tree::parse_repaired(&GRAMMAR, text, &repair::repaired(text));
    builder::build(tree, |builder, root| {
        let mut walker = Walker {
            b: builder,
            file_type,
            package: Vec::new(),
            package_starts: FxHashSet::default(),
            classes: Vec::new(),
            constructor_parameters: Vec::new(),
            receiver: None,
            narrowed_in: None,
            expected_result: ExprId::UNKNOWN,
        };
        walker.file(root);
        if file_type == SOURCE {
            walker.join_overloads();
        }
        walker.b.facts.generated = generated::shows_so(&walker.b.facts);
        walker.b
    })
}

struct Walker {
    b: Builder,
    file_type: FileType,
    package: Vec<Name>,
    /// The first name, and the first two, of that package and of each import.
    package_starts: FxHashSet<(Name, Option<Name>)>,
    /// The classes around the current node, outermost first.
    classes: Vec<Class>,
    /// Those of the innermost class that are no properties, each with its type in a body.
    constructor_parameters: Vec<(Parameter, ExprId)>,
    /// The value that `this` had when it was last made an implicit receiver.
    receiver: Option<ExprId>,
    /// The scope that was last opened for what a test has shown about `this`.
    narrowed_in: Option<ScopeId>,
    /// The declared result of the innermost function.
    expected_result: ExprId,
}

#[derive(Clone, Copy)]
struct Class {
    decl: DeclId,
    /// Holds its members. Code here sees its nested types and its companion, but no instance.
    members: ScopeId,
    /// For a companion, the scope of its class's members.
    host: Option<ScopeId>,
    /// For an object expression, which is no symbol, the name that its members' ids carry.
    qualifier: Option<Name>,
    /// Whether it is only declared here, and each platform has the `actual` one.
    is_expected: bool,
}

/// Where a declaration is written.
#[derive(Clone, Copy)]
enum Home {
    File,
    Class(Class),
    Block,
}

impl Walk for Walker {
    fn builder(&mut self) -> &mut Builder {
        &mut self.b
    }

    /// Walks code whose variables, local declarations and receivers end with it.
    fn in_block<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let (scope, receiver, block) = (self.b.scope, self.receiver, self.b.open_block());
        let walked = walk(self);
        self.b.close_block(block);
        (self.b.scope, self.receiver) = (scope, receiver);
        walked
    }
}

impl Walker {
    /// Walks code that runs at another time, so that neither its jumps nor its tests carry on.
    fn in_body<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let fork = self.b.fork();
        let walked = self.in_block(walk);
        self.b.discard_path(fork);
        walked
    }

    /// Makes `value` an implicit receiver, and `this@label`, for the rest of the block.
    fn enter_receiver(&mut self, value: ExprId, label: Name) {
        self.b.declare(THIS.into(), value);
        self.b.declare(labelled_this(label), value);
        self.narrowed_in = None;
        self.follow_receiver();
    }

    /// Lets bare names see what a test has shown about `this`.
    fn follow_receiver(&mut self) {
        let this = self.b.flow.value(Place::Name(THIS.into()));
        if let Some(value) = this.filter(|_| this != self.receiver) {
            self.receiver = this;
            // What a later test shows takes the place of the earlier, so scopes do not pile up.
            if self.narrowed_in == Some(self.b.scope) {
                self.b.scope = self.b.facts[self.b.scope].parent.unwrap_or(self.b.scope);
            }
            self.b.enter_scope();
            self.b.glob(value, Exposure::LOCAL);
            let is_narrowed = matches!(self.b.facts[value], Expr::Narrow { .. });
            self.narrowed_in = is_narrowed.then_some(self.b.scope);
        }
    }
}

fn labelled_this(label: Name) -> Name {
    Name::from(&format!("{THIS}@{label}"))
}

/// The first named child after a keyword or a sign.
fn after<'t>(node: Node<'t>, token: &str) -> Option<Node<'t>> {
    let end = node.child(token)?.range().end;
    node.children().find(|child| child.range().start >= end)
}
