//! C#.
//!
//! Every variable has a declared type, so nothing is followed through branches. Types of one name
//! differ by their number of type parameters, so a generic one is bound as the runtime spells it:
//! ``List`1``.

mod assemblies;
mod attributes;
mod calls;
mod classes;
mod conditionals;
mod creations;
mod docs;
mod entries;
mod expressions;
mod extensions;
mod frameworks;
mod functions;
mod literals;
mod members;
mod namespaces;
mod patterns;
mod queries;
mod statements;
mod types;
mod usings;

use std::ops::Range;

use rkg_graph::{DeclId, ExprId, FileFacts, FileRole, Language, Name, ScopeId};
use rustc_hash::FxHashMap;

use crate::builder::declared::Exits;
use crate::builder::{self, Builder, Walk};
use crate::dotnet::msbuild;
use crate::syntax::{Grammar, LazyGrammar, Node};
use crate::{Adapter, FileType, spelling};

pub(crate) static ADAPTER: Adapter = Adapter {
    languages: &[Language::CSharp],
    file_type,
    extract,
    grammar: |file_type| (file_type == SOURCE).then(|| &*GRAMMAR),
    role,
    rules: &namespaces::CSharpRules,
    frameworks: &frameworks::FRAMEWORKS,
};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| {
    let mut grammar = Grammar::new(tree_sitter_c_sharp::LANGUAGE)
        .with_trivia(&["preproc_", "#"])
        .with_values(&["this", "base"]);
    grammar.is_directive = conditionals::is_directive;
    grammar
});

const SOURCE: FileType = FileType {
    language: Language::CSharp,
    syntax: "csharp",
};
/// Source in which everything is public, and a type outside any namespace is seen everywhere.
const PRELUDE: FileType = FileType {
    language: Language::CSharp,
    syntax: "prelude",
};
const PROJECT: FileType = FileType {
    language: Language::CSharp,
    syntax: "msbuild",
};

/// The name that indexers are bound under, which no other member can have.
const INDEXER: &str = "this[]";

fn file_type(name: &str) -> Option<FileType> {
    if name.ends_with(".csproj") || msbuild::is_shared(name) {
        return Some(PROJECT);
    }
    name.ends_with(".cs").then_some(SOURCE)
}

fn role(name: &str) -> FileRole {
    let ends_with = |endings: &[&str]| crate::paths::stem_ends_with(name, endings);
    // The endings by which the compiler's analysers pass a file over.
    if ends_with(&[
        ".g",
        ".g.i",
        ".generated",
        ".Generated",
        ".designer",
        ".Designer",
    ]) {
        FileRole::Generated
    } else if ends_with(&["Test", "Tests"]) {
        FileRole::Test
    } else {
        FileRole::Source
    }
}

fn extract(file_type: FileType, text: &str) -> FileFacts {
    if file_type == PROJECT {
        return usings::with_project_usings(msbuild::extract(text));
    }
    builder::build(conditionals::parse(text), |builder, root| {
        let mut walker = Walker {
            b: builder,
            is_prelude: file_type == PRELUDE,
            namespace: Namespace::default(),
            classes: Vec::new(),
            returns: Exits::expecting(ExprId::UNKNOWN),
            receiver: ExprId::UNKNOWN,
            declared: FxHashMap::default(),
            fallbacks: conditionals::fallbacks(text),
            skipped_branches: conditionals::skipped_branches(root),
        };
        walker.compilation_unit(root);
        walker.b
    })
}

struct Walker<'t> {
    b: Builder,
    is_prelude: bool,
    namespace: Namespace,
    /// The types around the current node, outermost first.
    classes: Vec<Class>,
    /// Of the innermost function, accessor or lambda.
    returns: Exits,
    /// What comes before the innermost `?.`.
    receiver: ExprId,
    /// The first declaration of each type and member, by its full name and its parameters. A
    /// second is another part of it, or its twin on the other side of an `#if`.
    declared: FxHashMap<String, DeclId>,
    /// The stretches of text that only older platforms compile, in order.
    fallbacks: Vec<Range<usize>>,
    /// Those that are still to be walked, last first.
    skipped_branches: Vec<Node<'t>>,
}

/// The innermost namespace declaration, or the file.
#[derive(Clone, Copy)]
struct Namespace {
    name: Name,
    members: ScopeId,
    usings: ScopeId,
    /// Where the names in its own usings are sought, which do not see one another.
    before_usings: ScopeId,
}

impl Default for Namespace {
    fn default() -> Namespace {
        Namespace {
            name: Name::default(),
            members: ScopeId::FILE,
            usings: ScopeId::FILE,
            before_usings: ScopeId::FILE,
        }
    }
}

#[derive(Clone, Copy)]
struct Class {
    decl: DeclId,
    /// With its namespace, and the types around it.
    full_name: Name,
    is_partial: bool,
    has_tests: bool,
}

impl Walk for Walker<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.b
    }
}

/// An identifier, without the `@` that lets it be spelt as a keyword.
fn name_of(identifier: Node<'_>) -> Name {
    match identifier.text().strip_prefix('@') {
        Some(name) => name.into(),
        None => identifier.name(),
    }
}

fn has_modifier(node: Node<'_>, keyword: &str) -> bool {
    let header = node.children();
    let mut header = header.take_while(|one| matches!(one.kind(), "modifier" | "attribute_list"));
    header.any(|one| one.text() == keyword)
}

/// `outer.inner`, where either may be empty.
fn dotted(outer: &str, inner: &str) -> String {
    spelling::joined(outer, ".", inner)
}
