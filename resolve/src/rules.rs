//! What a language tells the resolver: how its imports find files, and how its types behave.

use rkg_graph::{Key, Language, Name, SymbolId};

use crate::{FileRef, Nominal, Reader, ScopeRef, SourceFile};

/// A language's module rules. Whatever they learn of other files must come through the [`Reader`].
pub trait Rules: Sync {
    fn semantics(&self) -> &'static Semantics;

    /// Signatures of the standard library. The top of the first file is in scope everywhere.
    fn prelude(&self) -> &'static [SourceFile];

    /// The keys by which the methods below find this file.
    fn provides(&self, file: &SourceFile) -> Vec<Key>;

    /// The module that `path` means, written in the scope `from`.
    fn module<'w>(&self, reader: &mut Reader<'w>, from: ScopeRef<'w>, path: Name) -> Located<'w>;

    /// What a library's users call a module or a name that the adapter spells so.
    fn library_name<'a>(&self, spelling: &'a str) -> &'a str {
        spelling.strip_suffix(".*").unwrap_or(spelling)
    }

    /// The namespaces that a module stands for, if it is one that gathers several.
    fn namespaces_in(&self, _module: &Module<'_>) -> Vec<Name> {
        Vec::new()
    }

    /// More parts of `module`, which bind `name`. A package of many files is found this way, so
    /// that a lookup reads only the files that it needs.
    fn parts_binding<'w>(
        &self,
        _reader: &mut Reader<'w>,
        _module: &Module<'w>,
        _name: Name,
    ) -> Vec<ScopeRef<'w>> {
        Vec::new()
    }

    /// The module called `name` inside `module`, asked for when nothing there binds the name.
    fn submodule<'w>(
        &self,
        _reader: &mut Reader<'w>,
        _module: &Module<'w>,
        _name: Name,
    ) -> Located<'w> {
        Located::Missing
    }

    /// The members of each part of a type, given those of one, with the main part first. It is
    /// asked only under [`Semantics::partial_types`], and must give each part the same answer.
    fn parts_of_type<'w>(
        &self,
        _reader: &mut Reader<'w>,
        _part: ScopeRef<'w>,
    ) -> Vec<ScopeRef<'w>> {
        Vec::new()
    }

    /// The place that stands for `symbol`, as a definition does for its prototypes. It is asked
    /// only under [`Semantics::prototypes`], of the target of every edge.
    fn main_place(&self, _reader: &mut Reader<'_>, _symbol: SymbolId) -> Option<SymbolId> {
        None
    }

    /// Whether some build of `one` holds `other`. None holds twins for different platforms.
    fn built_together(&self, _one: FileRef<'_>, _other: FileRef<'_>) -> bool {
        true
    }

    /// Whether the extensions in the file at `path` apply in `from`.
    fn sees_extensions<'w>(
        &self,
        _reader: &mut Reader<'w>,
        _from: FileRef<'w>,
        _path: Name,
    ) -> bool {
        true
    }

    /// The scopes, in any file, that declare `name` for every file to see without an import.
    fn global_scopes<'w>(&self, _reader: &mut Reader<'w>, _name: Name) -> Vec<ScopeRef<'w>> {
        Vec::new()
    }

    /// The scopes in other files whose fixtures the tests in `from` can have, nearest first.
    fn fixture_scopes<'w>(
        &self,
        _reader: &mut Reader<'w>,
        _from: FileRef<'w>,
    ) -> Vec<ScopeRef<'w>> {
        Vec::new()
    }

    /// The module that a bare `name` means when neither a scope nor the prelude binds it.
    fn global<'w>(&self, _reader: &mut Reader<'w>, _from: FileRef<'w>, _name: Name) -> Located<'w> {
        Located::Missing
    }
}

#[derive(Debug, Clone)]
pub enum Located<'w> {
    Module(Module<'w>),
    /// A library that is neither in the repository nor in the prelude.
    External,
    /// It should be in the repository, and is not.
    Missing,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Module<'w> {
    pub language: Language,
    /// Whatever the language's rules need to find its submodules, such as its folder.
    pub place: Name,
    /// The scopes that hold its members. A mere folder of modules has none.
    pub parts: Vec<ScopeRef<'w>>,
}

impl<'w> Module<'w> {
    /// The module that is one scope and nothing more.
    pub fn of(scope: ScopeRef<'w>) -> Module<'w> {
        Module {
            language: scope.file.language,
            place: Name::default(),
            parts: vec![scope],
        }
    }
}

/// The ways in which type systems differ, as data.
#[derive(Debug, Clone, Copy)]
pub struct Semantics {
    /// The members that calling a type runs, the preferred one first.
    pub constructors: &'static [&'static str],
    /// The names under which a constructor calls another, to go on building the same instance.
    pub delegations: &'static [&'static str],
    /// The member that calling an instance runs.
    pub call_member: Option<&'static str>,
    /// The member that gives its type to all those that a value does not declare.
    pub any_member: Option<&'static str>,
    /// The associated type in which a member is sought when a value itself has none of that name.
    pub deref_member: Option<&'static str>,
    /// The prelude type whose members every instance has.
    pub root_type: Option<&'static str>,
    /// The prelude type of a string literal.
    pub string_type: Option<&'static str>,
    /// The prelude type that gives a tuple its members, generic over the union of its parts.
    pub tuple_type: Option<&'static str>,
    /// The prelude type that gives a function its members, generic over the function's own type.
    pub function_type: Option<&'static str>,
    /// Whether a type can be given members from outside its declaration.
    pub extensions: bool,
    /// Whether extensions can implement the repository's interfaces for a library's types. The
    /// members that they give can then be used only where the interface is in scope.
    pub lends_members: bool,
    /// The functions of a library's type that, by convention, return an instance of it.
    pub factories: &'static [&'static str],
    /// Whether a type's bases are parts of it, so that the shallowest member wins. A type may then
    /// also be defined from its `value`, and has that type's fields but not its methods.
    pub embedding: bool,
    /// Whether a type implements every interface whose methods it has.
    pub implicit_interfaces: bool,
    /// Whether the prelude declares each function of its modules that can return a type of ours.
    pub prelude_has_all_generics: bool,
    /// Whether a value may have members that its type does not declare.
    pub dynamic_members: bool,
    /// Whether the platform supplies global names beyond those in the prelude.
    pub open_globals: bool,
    /// Whether macros can declare variables, so that one which is not found need not be the platform's.
    pub unseen_variables: bool,
    /// Whether the first glob of a scope, or part of a module, to have a name hides the others. A
    /// glob of a library is then not taken to have any.
    pub shadowing_imports: bool,
    /// Whether a type can be declared in several [parts](Rules::parts_of_type).
    pub partial_types: bool,
    /// Whether a name may lead to a symbol whose [main place](Rules::main_place) is elsewhere.
    pub prototypes: bool,
    /// The name of the file that says under which name the code around it is published.
    pub manifest: Option<&'static str>,
    pub events: Events,
    /// Present where overloads are inherited, and chosen by the declared types of the arguments.
    pub nominal: Option<Nominal>,
}

impl Semantics {
    /// A language with none of these features, for others to be written as changes to.
    pub const PLAIN: Semantics = Semantics {
        constructors: &[],
        delegations: &[],
        call_member: None,
        any_member: None,
        deref_member: None,
        root_type: None,
        string_type: None,
        tuple_type: None,
        function_type: None,
        extensions: false,
        lends_members: false,
        factories: &[],
        embedding: false,
        implicit_interfaces: false,
        prelude_has_all_generics: false,
        dynamic_members: false,
        open_globals: false,
        unseen_variables: false,
        shadowing_imports: false,
        partial_types: false,
        prototypes: false,
        manifest: None,
        events: Events {
            listens: &[],
            emits: &[],
        },
        nominal: None,
    };
}

/// The methods of an emitter, in any case. Each takes the event first.
#[derive(Debug, Clone, Copy)]
pub struct Events {
    /// These take a listener last.
    pub listens: &'static [&'static str],
    pub emits: &'static [&'static str],
}
