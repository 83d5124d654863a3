//! F#: implementation files, signature files, scripts and projects.
//!
//! A name means what was declared or opened last before it, so scopes form a chain that grows as
//! the file is read (`modules`). What F# keeps apart from values (the cases of patterns, the labels
//! of records, attributes) is bound under names that no identifier can have (`names`).

mod bindings;
mod calls;
mod computations;
mod definitions;
mod expressions;
mod frameworks;
mod members;
mod modules;
mod names;
mod namespaces;
mod operators;
mod order;
mod parser;
mod patterns;
mod records;
mod signatures;
mod symbols;
mod testing;
#[cfg(test)]
mod tests;
mod types;

use rkg_graph::{DeclId, ExprId, FileFacts, FileRole, Language, Name, ScopeId, Space};
use rustc_hash::FxHashMap;

use crate::builder::{self, Builder, Walk};
use crate::dotnet::msbuild;
use crate::syntax::{Grammar, LazyGrammar, Tree};
use crate::{Adapter, FileType};

pub(crate) static ADAPTER: Adapter = Adapter {
    languages: &[Language::FSharp],
    file_type,
    extract,
    grammar: |file_type| (file_type != PROJECT).then(|| &*GRAMMAR),
    role,
    rules: &namespaces::FSharpRules,
    frameworks: &frameworks::FRAMEWORKS,
};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::own(parser::parse));

const SOURCE: FileType = syntax("fsharp");
const SIGNATURE: FileType = syntax("signature");
const PRELUDE: FileType = syntax("prelude");
const PROJECT: FileType = syntax("fsproj");

const fn syntax(syntax: &'static str) -> FileType {
    FileType {
        language: Language::FSharp,
        syntax,
    }
}

fn file_type(name: &str) -> Option<FileType> {
    match name.rsplit_once('.')?.1 {
        "fs" | "fsx" => Some(SOURCE),
        "fsi" => Some(SIGNATURE),
        "fsproj" => Some(PROJECT),
        _ => None,
    }
}

fn role(name: &str) -> FileRole {
    let stem = crate::paths::stem(name);
    if stem.ends_with("Tests") || stem.ends_with("Specs") {
        FileRole::Test
    } else {
        FileRole::Source
    }
}

fn extract(file_type: FileType, text: &str) -> FileFacts {
    if file_type == PROJECT {
        return msbuild::extract(text);
    }
    let text = if is_shader(text) { "" } else { text };
    builder::build(Tree::parse(&GRAMMAR, text), |b, root| {
        let mut walker = Walker {
            b,
            file_type,
            container: modules::Container::of(ScopeId::FILE),
            sought: FxHashMap::default(),
            places: FxHashMap::default(),
            types: FxHashMap::default(),
            type_variables: Vec::new(),
            unknowns: FxHashMap::default(),
            twins: symbols::Twins::default(),
            class: None,
            computation: None,
        };
        walker.file(root);
        walker.b
    })
}

/// Fragment shaders end in `.fs` too.
fn is_shader(text: &str) -> bool {
    let mut code = text
        .lines()
        .skip_while(|line| line.trim().is_empty() || line.starts_with("//"));
    let starts = [
        "#version ",
        "precision ",
        "uniform ",
        "varying ",
        "void main",
    ];
    code.next()
        .is_some_and(|first| starts.iter().any(|start| first.starts_with(start)))
}

struct Walker {
    b: Builder,
    file_type: FileType,
    container: modules::Container,
    /// For each name, the latest scope that there was when it was last looked up.
    sought: FxHashMap<(Name, Space), ScopeId>,
    /// Where each name stands among the bindings of a scope.
    places: FxHashMap<(ScopeId, Name, Space), usize>,
    /// The types so far, by their module or namespace, for `type T with` to add to.
    types: FxHashMap<(ScopeId, Name), DeclId>,
    /// Those in scope, the innermost last.
    type_variables: Vec<(Name, DeclId)>,
    /// The variables whose types are not written.
    unknowns: FxHashMap<ExprId, patterns::Unknown>,
    twins: symbols::Twins,
    /// The type that `base` is the base of.
    class: Option<DeclId>,
    /// The computation expression that the current statement is part of.
    computation: Option<computations::Computation>,
}

impl Walk for Walker {
    fn builder(&mut self) -> &mut Builder {
        &mut self.b
    }

    /// Only its variables end with it: the chain of scopes goes on.
    fn in_block<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let block = self.b.open_block();
        let walked = walk(self);
        self.b.close_block(block);
        walked
    }
}
