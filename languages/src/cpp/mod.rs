//! C and C++.
//!
//! The text is first made fit to parse without a preprocessor (`repair`). Every variable has a
//! declared type, so nothing is followed through branches. A pointer is a prelude type, and a
//! reference is the type that it refers to.
//!
//! What a file declares in a namespace goes into its *table* for that namespace (`tables`), and a
//! lookup searches the tables of the files that are included (`rules`, `includes`). A prototype is
//! joined to its definition by the name that a linker would know it by (`linking`).

mod calls;
mod classes;
mod constructions;
mod declarations;
mod declarators;
mod detached;
mod expressions;
mod functions;
mod includes;
mod leaks;
mod linking;
mod macros;
mod names;
mod namespaces;
mod platforms;
mod problems;
mod repair;
mod rules;
mod statements;
mod symbols;
mod tables;
mod testing;
mod types;

use std::collections::BTreeMap;
use std::ops::Range;

use rkg_graph::{
    DeclId, ExprId, FileFacts, FileRole, Language, Name, Problem, ScopeId, SymbolIndex,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::builder::{self, Builder, Walk};
use crate::syntax::{Grammar, LazyGrammar, Tree};
use crate::{Adapter, FileType, paths, spelling};
use repair::Repaired;

pub(crate) static ADAPTER: Adapter = Adapter {
    languages: &[Language::C, Language::Cpp],
    file_type,
    extract,
    grammar: |file_type| Some(grammar(file_type == C_SOURCE)),
    role,
    rules: &rules::CppRules,
    frameworks: &crate::frameworks::NONE,
};

static C: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_c::LANGUAGE));
static CPP: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_cpp::LANGUAGE));

const C_SOURCE: FileType = FileType {
    language: Language::C,
    ..SOURCE
};
const SOURCE: FileType = cpp("source");
const HEADER: FileType = cpp("header");
/// A `.h` file, whose words tell which of the two languages it is in.
const SHARED_HEADER: FileType = cpp("shared header");
const PRELUDE: FileType = cpp("prelude");

const fn cpp(syntax: &'static str) -> FileType {
    let language = Language::Cpp;
    FileType { language, syntax }
}

fn file_type(name: &str) -> Option<FileType> {
    match name.rsplit_once('.')?.1 {
        "c" => Some(C_SOURCE),
        "cc" | "cpp" | "cxx" | "c++" => Some(SOURCE),
        "h" => Some(SHARED_HEADER),
        "hh" | "hpp" | "hxx" | "h++" | "inl" | "ipp" | "tcc" | "tpp" => Some(HEADER),
        _ => None,
    }
}

fn is_header(path: &str) -> bool {
    matches!(file_type(path), Some(HEADER | SHARED_HEADER))
}

fn role(name: &str) -> FileRole {
    let stem = paths::stem(name);
    let endings = [
        "_test",
        "_tests",
        "_unittest",
        "-test",
        ".test",
        ".tests",
        "Test",
        "Tests",
    ];
    let is_test = endings.iter().any(|it| stem.ends_with(it) && stem != *it)
        || stem.starts_with("test_")
        || stem.starts_with("test-");
    if is_test {
        FileRole::Test
    } else {
        FileRole::Source
    }
}

fn grammar(is_c: bool) -> &'static Grammar {
    if is_c { &C } else { &CPP }
}

fn extract(file_type: FileType, text: &str) -> FileFacts {
    let is_c = file_type == C_SOURCE || file_type == SHARED_HEADER && !repair::has_cpp_words(text);
    let repaired = repair::repair(text, is_c);
    let directives = Tree::parse_repaired(grammar(is_c), text, &repaired.directives);
    let (mut code, is_c) = parse(text, &repaired, is_c);
    let mut detached: &[Range<usize>] = &[];
    if let Ok(tree) = &mut code {
        let fault = problems::first_fault(tree, text, &repaired);
        let bodies = detached::bodies(tree, &repaired);
        if !bodies.is_empty()
            && let Ok(outline) =
                Tree::parse_repaired(grammar(is_c), text, &detached::emptied(&repaired, bodies))
        {
            (*tree, detached) = (outline, bodies);
        }
        tree.error_line = fault;
    }
    let is_c = is_c || file_type == C_SOURCE;
    builder::build(code, |builder, root| {
        let mut walker = Walker {
            b: builder,
            text,
            repaired: &repaired,
            detached,
            defined: functions::defined_in(root),
            file_type,
            is_c,
            at: Surroundings::FILE,
            returns: Vec::new(),
            tables: FxHashMap::default(),
            foreign_scopes: FxHashMap::default(),
            twins: FxHashMap::default(),
            leaks: BTreeMap::new(),
            landmarks: Vec::new(),
        };
        walker.open_file();
        let top = (walker.b.scope, walker.at);
        walker.items(root);
        (walker.b.scope, walker.at) = top;
        if let Ok(directives) = &directives {
            directives.walk(|root| walker.directives(root));
        }
        walker.bind_leaks();
        walker.drop_unusual_twins();
        walker.b
    })
}

/// Each grammar reads some C that the other cannot, and a header may be C++ without a word of it.
/// Also gives whether the tree is C's.
fn parse<'s>(text: &'s str, repaired: &Repaired, is_c: bool) -> (Result<Tree<'s>, Problem>, bool) {
    let first = Tree::parse_repaired(grammar(is_c), text, &repaired.code);
    if is_c
        && first.as_ref().is_ok_and(|tree| tree.error_line.is_some())
        && let Ok(second) = Tree::parse_repaired(&CPP, text, &repaired.code)
        && second.error_line.is_none()
    {
        return (Ok(second), false);
    }
    (first, is_c)
}

struct Walker<'s> {
    b: Builder,
    text: &'s str,
    repaired: &'s Repaired,
    /// The bodies that are empty in the tree, and are parsed on their own.
    detached: &'s [Range<usize>],
    /// The names of the functions that are defined at the top of the file.
    defined: FxHashSet<Name>,
    file_type: FileType,
    is_c: bool,
    at: Surroundings,
    /// What the innermost function or lambda returns.
    returns: Vec<ExprId>,
    /// By the path of their namespace.
    tables: FxHashMap<Name, ScopeId>,
    /// For a scope, the one inside it in which foreign code looks names up.
    foreign_scopes: FxHashMap<ScopeId, ScopeId>,
    /// The symbols that a later declaration may be one more place of, by their full names.
    twins: FxHashMap<(SymbolIndex, String), symbols::Twin>,
    /// The variables that the file's macros declare.
    leaks: BTreeMap<&'static str, leaks::Leak>,
    /// The offsets at which the scope changes outside functions, in order.
    landmarks: Vec<(usize, ScopeId)>,
}

/// What is around the current node.
#[derive(Clone, Copy)]
struct Surroundings {
    home: Home,
    /// The path of the namespace, as in `outer::inner`. Without one, the global namespace.
    namespace: Option<Name>,
    /// The classes from the namespace inwards, as a path.
    classes: Option<Name>,
    /// The template that the class is a specialisation of.
    specialised: Option<Name>,
    /// Whether it is a namespace without a name.
    is_anonymous: bool,
    /// The function or test whose body this is, or else the file.
    function: SymbolIndex,
    /// What `*this` is.
    receiver: ExprId,
}

impl Surroundings {
    const FILE: Surroundings = Surroundings {
        home: Home::Namespace,
        namespace: None,
        classes: None,
        specialised: None,
        is_anonymous: false,
        function: SymbolIndex::MODULE,
        receiver: ExprId::UNKNOWN,
    };
}

/// What a declaration becomes a part of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    Namespace,
    Class(DeclId),
    Block,
}

impl Walk for Walker<'_> {
    fn builder(&mut self) -> &mut Builder {
        &mut self.b
    }

    /// Walks code whose variables, scopes and surroundings end with it.
    fn in_block<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.b.scope, self.b.symbol, self.at);
        let block = self.b.open_block();
        let walked = walk(self);
        self.b.close_block(block);
        (self.b.scope, self.b.symbol, self.at) = outer;
        walked
    }
}

/// `outer::inner`, where either may be empty.
fn joined(outer: &str, inner: &str) -> Name {
    Name::from(&spelling::joined(outer, "::", inner))
}
