//! The resolver's view of a repository, and references into it.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use rkg_graph::{
    Decl, DeclId, Expr, FileFacts, Key, Language, Name, Scope, ScopeId, Space, SymbolFacts,
    SymbolId, SymbolIndex,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Rules;

/// The files of one snapshot. Facts may be loaded on first use, from any thread.
pub trait World: Sync {
    fn file(&self, path: &str) -> Option<&SourceFile>;

    /// The paths of the files whose [`provided_keys`](crate::provided_keys) hold `key`, sorted.
    fn providers(&self, key: Key) -> Vec<Name>;

    fn rules(&self, language: Language) -> &'static dyn Rules;
}

#[derive(Debug)]
pub struct SourceFile {
    /// Relative to the root, with `/` between its parts.
    pub path: Name,
    pub language: Language,
    pub facts: FileFacts,
}

/// How the path of a prelude file starts. No path in a repository is absolute.
pub const PRELUDE_ROOT: &str = "/prelude/";

/// The only way to another file. It records the key of every read, the failed ones too.
pub struct Reader<'w> {
    world: &'w dyn World,
    keys: FxHashSet<Key>,
    origin: FileRef<'w>,
    inclusions: Option<Rc<Inclusions>>,
}

/// The paths of the files whose text is part of another's, each with a rank that the rules give it.
pub type Inclusions = FxHashMap<Name, u8>;

impl<'w> Reader<'w> {
    pub fn new(world: &'w dyn World, origin: FileRef<'w>) -> Reader<'w> {
        Reader {
            world,
            keys: FxHashSet::default(),
            origin,
            inclusions: None,
        }
    }

    /// The file that is being resolved.
    pub fn origin(&self) -> FileRef<'w> {
        self.origin
    }

    /// What the file that is being resolved includes. `find` is asked only the first time.
    pub fn inclusions(&mut self, find: fn(&mut Self, FileRef<'w>) -> Inclusions) -> Rc<Inclusions> {
        let known = self.inclusions.take();
        let found = known.unwrap_or_else(|| Rc::new(find(self, self.origin)));
        self.inclusions.insert(found).clone()
    }

    pub fn file(&mut self, path: &str) -> Option<FileRef<'w>> {
        self.keys.insert(Key::file(path));
        let file = self.world.file(path)?;
        // A file that was skipped has no scope to look into.
        let readable = !file.facts.scopes.is_empty() || file.facts.manifest.is_some();
        readable.then_some(FileRef(file))
    }

    /// The paths of the files that provide `key`, without a dependency on what they hold.
    pub fn provider_paths(&mut self, key: Key) -> Vec<Name> {
        self.keys.insert(key);
        self.world.providers(key)
    }

    pub fn providers(&mut self, key: Key) -> Vec<FileRef<'w>> {
        let paths = self.provider_paths(key);
        paths.iter().filter_map(|path| self.file(path)).collect()
    }

    pub(crate) fn rules(&self, language: Language) -> &'static dyn Rules {
        self.world.rules(language)
    }

    pub(crate) fn into_keys(self) -> Vec<Key> {
        let mut keys: Vec<Key> = self.keys.into_iter().collect();
        keys.sort_unstable();
        keys
    }
}

/// A file, equal only to itself.
#[derive(Clone, Copy)]
pub struct FileRef<'w>(pub &'w SourceFile);

impl<'w> FileRef<'w> {
    pub fn facts(self) -> &'w FileFacts {
        &self.0.facts
    }

    pub fn scope(self, id: ScopeId) -> ScopeRef<'w> {
        ScopeRef { file: self, id }
    }

    pub fn top(self) -> ScopeRef<'w> {
        self.scope(ScopeId::FILE)
    }

    pub fn is_prelude(self) -> bool {
        self.path.starts_with(PRELUDE_ROOT)
    }

    /// What an edge to a declaration holds. Nothing in a prelude has one.
    pub fn target(self, id: DeclId) -> Option<SymbolId> {
        self.decl(id).target()
    }

    /// The first member of this name that a type itself declares.
    pub fn member(self, owner: DeclId, name: Name, space: Space) -> Option<DeclId> {
        let facts = self.facts();
        let mut bindings = facts[facts[owner].members?].named(name).iter();
        bindings.find_map(|binding| match facts[binding.value] {
            Expr::Decl(member) if binding.space.meets(space) => Some(member),
            _ => None,
        })
    }

    pub(crate) fn decl(self, id: DeclId) -> DeclRef<'w> {
        DeclRef { file: self, id }
    }

    pub(crate) fn decls(self) -> impl Iterator<Item = DeclRef<'w>> {
        (0..self.facts.decls.len() as u32).map(move |id| self.decl(DeclId(id)))
    }

    pub fn symbol_id(self, index: SymbolIndex) -> SymbolId {
        SymbolId {
            path: self.path,
            qualified: self.facts[index].qualified,
        }
    }
}

impl Deref for FileRef<'_> {
    type Target = SourceFile;

    fn deref(&self) -> &SourceFile {
        self.0
    }
}

impl PartialEq for FileRef<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl Eq for FileRef<'_> {}

impl Hash for FileRef<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.path.hash(state);
    }
}

impl std::fmt::Debug for FileRef<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.path)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ScopeRef<'w> {
    pub file: FileRef<'w>,
    pub id: ScopeId,
}

impl<'w> ScopeRef<'w> {
    pub fn get(self) -> &'w Scope {
        &self.file.facts()[self.id]
    }

    pub fn parent(self) -> Option<ScopeRef<'w>> {
        self.get().parent.map(|id| self.file.scope(id))
    }

    /// This scope, and those around it.
    pub fn outwards(self) -> impl Iterator<Item = ScopeRef<'w>> {
        std::iter::successors(Some(self), |scope| scope.parent())
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct DeclRef<'w> {
    pub file: FileRef<'w>,
    pub id: DeclId,
}

impl<'w> DeclRef<'w> {
    pub fn get(self) -> &'w Decl {
        &self.file.facts()[self.id]
    }

    pub fn owner(self) -> Option<DeclRef<'w>> {
        self.get().owner.map(|id| self.file.decl(id))
    }

    pub fn members(self) -> Option<ScopeRef<'w>> {
        self.get().members.map(|id| self.file.scope(id))
    }

    pub fn symbol(self) -> Option<&'w SymbolFacts> {
        self.get().symbol.map(|index| &self.file.facts()[index])
    }

    /// What an edge to this declaration holds. Nothing in a prelude has one.
    pub fn target(self) -> Option<SymbolId> {
        let index = self.get().symbol.filter(|_| !self.file.is_prelude())?;
        Some(self.file.symbol_id(index))
    }
}

impl std::fmt::Debug for DeclRef<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}#{}", self.get().name, self.id.0)
    }
}
