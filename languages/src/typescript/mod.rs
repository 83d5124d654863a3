//! TypeScript and JavaScript, with JSX.
//!
//! JavaScript is parsed by the TSX grammar, so that both languages have one shape of tree.

mod assignments;
mod blocks;
mod calls;
mod classes;
mod commonjs;
mod control;
mod definitions;
mod expressions;
mod frameworks;
mod functions;
mod holders;
mod imports;
mod jsdoc;
mod manifests;
mod modules;
mod objects;
mod repair;
mod suites;
mod types;
mod variables;

use rkg_graph::{DeclId, ExprId, FileFacts, FileRole, Language, Name, ScopeId, Space, SymbolIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::builder::{self, Block, Builder, Walk};
use crate::syntax::{Grammar, LazyGrammar};
use crate::{Adapter, FileType};

pub(crate) static ADAPTER: Adapter = Adapter {
    languages: &[Language::TypeScript, Language::JavaScript],
    file_type,
    extract,
    grammar,
    role,
    rules: &modules::TypeScriptRules,
    frameworks: &frameworks::FRAMEWORKS,
};

static WITHOUT_JSX: LazyGrammar =
    LazyGrammar::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TYPESCRIPT));
static WITH_JSX: LazyGrammar =
    LazyGrammar::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TSX));

const TYPESCRIPT: FileType = FileType {
    language: Language::TypeScript,
    syntax: "typescript",
};
const TSX: FileType = FileType {
    syntax: "tsx",
    ..TYPESCRIPT
};
const DECLARATIONS: FileType = FileType {
    syntax: "declarations",
    ..TYPESCRIPT
};
const TSCONFIG: FileType = FileType {
    syntax: "tsconfig",
    ..TYPESCRIPT
};
const JAVASCRIPT: FileType = FileType {
    language: Language::JavaScript,
    syntax: "javascript",
};
const PACKAGE: FileType = FileType {
    syntax: "package",
    ..JAVASCRIPT
};

/// What a class, an enum and a namespace each are: a type and a value under one name.
const TYPE_AND_VALUE: Space = Space::TYPE.with(Space::VALUE);

/// Members that stand for the language's protocols. No identifier can spell them.
mod protocol {
    /// A call signature or a construct signature.
    pub const CALL: &str = "()";
    /// What `value[key]` gives.
    pub const INDEX: &str = "[]";
    /// What any member that is not declared gives, by an index signature.
    pub const ANY_KEY: &str = "[*]";
    /// What a loop over the value gives.
    pub const ITEM: &str = "[item]";
    pub const AWAITED: &str = "[awaited]";
    /// The value that a module is, where it assigns to `module.exports` or says `export =`.
    pub const EXPORTED: &str = "export=";
    /// The namespace of a file's global declarations.
    pub const GLOBALS: &str = "[global]";
}

fn file_type(name: &str) -> Option<FileType> {
    let is_config = |stem: &str| stem.starts_with("tsconfig") || stem.starts_with("jsconfig");
    match name.rsplit_once('.')? {
        (stem, "ts" | "mts" | "cts") if stem.ends_with(".d") => Some(DECLARATIONS),
        (_, "ts" | "mts" | "cts") => Some(TYPESCRIPT),
        (_, "tsx") => Some(TSX),
        (_, "js" | "mjs" | "cjs" | "jsx") => Some(JAVASCRIPT),
        ("package", "json") => Some(PACKAGE),
        (stem, "json") if is_config(stem) => Some(TSCONFIG),
        _ => None,
    }
}

fn role(name: &str) -> FileRole {
    let stem = crate::paths::stem(name);
    match stem.rsplit_once(['.', '-', '_']) {
        Some((_, "min")) => FileRole::Generated,
        Some((_, "test" | "spec")) => FileRole::Test,
        _ if stem == "test" || stem.ends_with(".test-d") || stem.ends_with(".cy") => FileRole::Test,
        _ => FileRole::Source,
    }
}

fn extract(file_type: FileType, text: &str) -> FileFacts {
    let Some(grammar) = grammar(file_type) else {
        return builder::manifest_facts(match file_type {
            PACKAGE => manifests::read_package(text),
            _ => manifests::read_tsconfig(text),
        });
    };
    let mut facts = builder::build(repair::parse(grammar, text), |builder, root| {
        let mut walker = Walker::new(builder, file_type);
        walker.program(root);
        walker.b
    });
    facts.generated = file_type == JAVASCRIPT && is_minified(text);
    facts
}

fn grammar(file_type: FileType) -> Option<&'static Grammar> {
    match file_type {
        PACKAGE | TSCONFIG => None,
        TSX | JAVASCRIPT => Some(&WITH_JSX),
        _ => Some(&WITHOUT_JSX),
    }
}

/// Whether the lines are, on average, far longer than anyone writes them.
fn is_minified(text: &str) -> bool {
    const LONG_LINE: usize = 500;
    text.len() > LONG_LINE * text.lines().count().max(4)
}

struct Walker<'t> {
    b: Builder,
    is_javascript: bool,
    /// Inside `declare` or a declaration file, where everything is exported without saying so.
    is_ambient: bool,
    /// The scope of the file or of the innermost namespace. Its variables are symbols.
    namespace: ScopeId,
    /// The innermost function, or the file.
    frame: Frame,
    /// The declaration of each value and member, for assignments to add to.
    values: FxHashMap<(ScopeId, Name), DeclId>,
    /// The classes and interfaces, and the namespaces, that a later one of their name merges with.
    types: FxHashMap<(ScopeId, Name), DeclId>,
    namespaces: FxHashMap<(ScopeId, Name), DeclId>,
    /// The symbol of each run of overload signatures, by scope, name and whether it is static.
    overloads: FxHashMap<(ScopeId, Name, bool), SymbolIndex>,
    /// The names whose `prototype` the file uses: functions that are classes.
    constructors: FxHashSet<Name>,
    /// Where each name is assigned to, in the order of the text.
    reassignments: FxHashMap<Name, Vec<usize>>,
    /// The names that a JSDoc type may mean.
    documentable: FxHashSet<Name>,
    /// The names of all the type parameters so far.
    type_variables: FxHashSet<&'t str>,
    /// What the conditional types of the current alias `infer`.
    inferences: Vec<ExprId>,
    assigned: assignments::Assigned<'t>,
    exports: imports::Exports,
}

struct Frame {
    /// The block of its `var`s. The file has none.
    block: Option<Block>,
    this: ExprId,
    /// The type that its `return`s are expected to have.
    expected: ExprId,
    returns: Vec<ExprId>,
    yields: Vec<ExprId>,
}

impl Frame {
    fn new(block: Option<Block>, this: ExprId) -> Frame {
        Frame {
            block,
            this,
            expected: ExprId::UNKNOWN,
            returns: Vec::new(),
            yields: Vec::new(),
        }
    }
}

/// What its surroundings say about an expression.
#[derive(Clone, Copy)]
struct Context {
    expected: ExprId,
    /// The receiver, should it be a `function`.
    this: ExprId,
    /// The declaration that it is the value of.
    defines: Option<DeclId>,
    /// What to put before the names of its methods, should it be an object that is no symbol.
    qualifier: Option<Name>,
}

impl Context {
    const NONE: Context = Context::expecting(ExprId::UNKNOWN);

    const fn expecting(expected: ExprId) -> Context {
        Context {
            expected,
            this: ExprId::UNKNOWN,
            defines: None,
            qualifier: None,
        }
    }
}

impl Walk for Walker<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.b
    }
}

impl Walker<'_> {
    fn new(b: Builder, file_type: FileType) -> Self {
        Walker {
            b,
            is_javascript: file_type == JAVASCRIPT,
            is_ambient: file_type == DECLARATIONS,
            namespace: ScopeId::FILE,
            frame: Frame::new(None, ExprId::UNKNOWN),
            values: FxHashMap::default(),
            types: FxHashMap::default(),
            namespaces: FxHashMap::default(),
            overloads: FxHashMap::default(),
            constructors: FxHashSet::default(),
            reassignments: FxHashMap::default(),
            documentable: FxHashSet::default(),
            type_variables: FxHashSet::default(),
            inferences: Vec::new(),
            assigned: assignments::Assigned::default(),
            exports: imports::Exports::default(),
        }
    }
}

#[cfg(test)]
mod tests;
