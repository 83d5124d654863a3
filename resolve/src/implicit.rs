//! Interfaces that a type implements without saying so, by having their methods.
//!
//! An edge belongs to the file of the type or the method that it starts from, so that file must
//! find the interfaces. It does so by the names of its methods, and finds what embeds a type or an
//! interface by that one's name. Both are keys, so a new interface reaches the files that fit it.

use rkg_graph::{
    Certainty, DeclKind, Edge, EdgeKind, Expr, ExprId, FileFacts, Key, Language, Name, Space,
    Visibility,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::evaluate::Evaluator;
use crate::ty::{Callable, Subst, Ty};
use crate::world::DeclRef;
use crate::{FileRef, SourceFile};

/// How many of the types that embed one type, at any depth, are looked at.
const MAX_EMBEDDERS: usize = 256;
/// How many candidates one file's search looks at. Any type may fit any interface.
const MAX_CANDIDATES: usize = 2_000_000;

/// What makes a declaration worth finding from a name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mention {
    /// An interface that declares a method of this name.
    Requires(Name),
    /// A type or an interface that embeds one of this name.
    Embeds(Name),
}

impl Mention {
    fn key(self, language: Language) -> Key {
        let (topic, name) = match self {
            Mention::Requires(name) => ("required method", name),
            Mention::Embeds(name) => ("embedded type", name),
        };
        Key::new(topic, &[language.family().as_str(), &name])
    }
}

/// What one file's search has worked out so far.
#[derive(Default)]
struct Search<'w> {
    mentions: FxHashMap<Mention, Vec<DeclRef<'w>>>,
    embedders: FxHashMap<DeclRef<'w>, Vec<DeclRef<'w>>>,
    verdicts: FxHashMap<(DeclRef<'w>, DeclRef<'w>), Option<Certainty>>,
    /// What each file that was looked into mentions.
    files: FxHashMap<FileRef<'w>, FxHashMap<Mention, Vec<DeclRef<'w>>>>,
    candidates: usize,
}

impl Search<'_> {
    /// Counts candidates, or says that the search has had all that it may.
    fn may_try(&mut self, count: usize) -> bool {
        self.candidates += count;
        self.candidates <= MAX_CANDIDATES
    }
}

pub(crate) fn provided_keys(file: &SourceFile) -> impl Iterator<Item = Key> {
    let mentions = FileRef(file).decls().flat_map(mentions_of);
    mentions.map(|mention| mention.key(file.language))
}

impl<'w> Evaluator<'w> {
    pub fn implicit_edges(&mut self) -> Vec<Edge> {
        let mut edges = Vec::new();
        if !self.semantics().implicit_interfaces {
            return edges;
        }
        let mut search = Search::default();
        for decl in self.file.decls() {
            if !search.may_try(1) {
                break;
            }
            self.guard.start_site();
            match (decl.get().kind, decl.owner()) {
                (DeclKind::Type, _) => edges.extend(self.implemented_interfaces(decl, &mut search)),
                (DeclKind::Function, Some(owner)) if owner.get().kind != DeclKind::Interface => {
                    edges.extend(self.implemented_methods(decl, owner, &mut search));
                }
                _ => {}
            }
        }
        edges
    }

    fn implemented_interfaces(&mut self, ty: DeclRef<'w>, search: &mut Search<'w>) -> Vec<Edge> {
        let lineage = self.lineage(&Ty::Instance(ty, Subst::default()));
        let mut candidates = FxHashSet::default();
        for method in lineage.layers.iter().flat_map(|one| methods_of(one.decl)) {
            candidates.extend(self.mentioning(Mention::Requires(method), search));
        }
        let mut candidates: Vec<_> = candidates.into_iter().collect();
        candidates.sort_by_key(|decl| (decl.file.path, decl.id));

        let mut edges = Vec::new();
        for candidate in candidates {
            if self.verdict(ty, candidate, search).is_none() {
                continue;
            }
            // An interface that only combines others has no method to be found by.
            for interface in self.with_embedders(candidate, search) {
                // What the type embeds has its edge already.
                if interface.get().kind == DeclKind::Interface
                    && interface.target().is_some()
                    && lineage.layer(interface).is_none()
                    && let Some(certainty) = self.verdict(ty, interface, search)
                {
                    edges.extend(edge(ty, EdgeKind::Inherits, interface, certainty));
                }
            }
        }
        edges
    }

    /// A method implements an interface's if its own type fits the interface, or if a type does
    /// that the method is promoted to.
    fn implemented_methods(
        &mut self,
        method: DeclRef<'w>,
        owner: DeclRef<'w>,
        search: &mut Search<'w>,
    ) -> Vec<Edge> {
        let name = method.get().name;
        let interfaces = self.mentioning(Mention::Requires(name), search);
        if interfaces.is_empty() {
            return Vec::new();
        }
        let mut holders = Vec::new();
        for receiver in self.own_type(owner).alternatives() {
            if let Ty::Instance(decl, _) = receiver {
                holders.extend(self.with_embedders(*decl, search));
            }
        }
        holders.retain(|holder| {
            self.guard.start_site();
            let ty = Ty::Instance(*holder, Subst::default());
            let found = self.member(&ty, name, Space::FUNCTION);
            found.decls().contains(&method)
        });

        let mut edges = Vec::new();
        for interface in interfaces {
            let holders = holders.iter();
            let verdicts = holders.filter_map(|holder| self.verdict(*holder, interface, search));
            if let Some(certainty) = verdicts.min() {
                for required in self.own_member(interface, name, Space::FUNCTION).decls() {
                    edges.extend(edge(method, EdgeKind::Overrides, *required, certainty));
                }
            }
        }
        edges
    }

    fn mentioning(&mut self, mention: Mention, search: &mut Search<'w>) -> Vec<DeclRef<'w>> {
        let language = self.file.language;
        let found = search.mentions.entry(mention).or_insert_with(|| {
            let mut files = self.reader.providers(mention.key(language));
            files.retain(|file| self.rules(language).built_together(self.file, *file));
            let prelude = self.rules(language).prelude().iter().map(FileRef);
            let mut found = Vec::new();
            for file in files.into_iter().chain(prelude) {
                let mentions = search
                    .files
                    .entry(file)
                    .or_insert_with(|| mentions_in(file));
                found.extend(mentions.get(&mention).into_iter().flatten());
            }
            found
        });
        let count = found.len();
        match search.may_try(1 + count) {
            true => search.mentions[&mention].clone(),
            false => Vec::new(),
        }
    }

    /// `decl`, then whatever embeds it at any depth.
    fn with_embedders(&mut self, decl: DeclRef<'w>, search: &mut Search<'w>) -> Vec<DeclRef<'w>> {
        if let Some(known) = search.embedders.get(&decl) {
            return known.clone();
        }
        let mut found = vec![decl];
        let mut next = 0;
        while let Some(&inner) = found.get(next) {
            next += 1;
            for outer in self.mentioning(Mention::Embeds(inner.get().name), search) {
                if found.len() < MAX_EMBEDDERS && !found.contains(&outer) {
                    self.guard.start_site();
                    let lineage = self.lineage(&Ty::Instance(outer, Subst::default()));
                    found.extend(lineage.layer(inner).map(|_| outer));
                }
            }
        }
        search.embedders.insert(decl, found.clone());
        found
    }

    fn verdict(
        &mut self,
        ty: DeclRef<'w>,
        interface: DeclRef<'w>,
        search: &mut Search<'w>,
    ) -> Option<Certainty> {
        if !search.may_try(1) {
            return None;
        }
        *search.verdicts.entry((ty, interface)).or_insert_with(|| {
            self.guard.start_site();
            let verdict = self.implements(ty, interface);
            verdict.filter(|_| !self.guard.was_cut_short())
        })
    }

    /// Whether a type has every method of an interface. It is only possible where a library
    /// holds part of the answer.
    fn implements(&mut self, ty: DeclRef<'w>, interface: DeclRef<'w>) -> Option<Certainty> {
        let ty = Ty::Instance(ty, Subst::default());
        let interface = Ty::Instance(interface, Subst::default());
        let (has, needs) = (self.lineage(&ty), self.lineage(&interface));
        // An interface that lists types is a constraint, and no value has it as its type.
        let mut parts = needs.layers.iter().map(|layer| layer.decl);
        if needs.has_unknown_base() || parts.any(|part| part.get().kind != DeclKind::Interface) {
            return None;
        }

        let mut is_certain = needs.opaque.iter().all(|base| has.opaque.contains(base));
        let mut has_own_method = false;
        for name in needs.layers.iter().flat_map(|one| methods_of(one.decl)) {
            let wanted = self.member(&interface, name, Space::FUNCTION);
            let given = self.member(&ty, name, Space::FUNCTION);
            let required = *wanted.decls().first()?;
            if given.origin.is_external() && required.file.is_prelude() && !has.opaque.is_empty() {
                is_certain = false;
                continue;
            }
            let mut methods = given.decls().iter();
            if !methods.any(|method| can_stand_for(*method, required)) {
                return None;
            }
            is_certain &= self.same_type(&wanted.ty, &given.ty)?;
            has_own_method |= !required.file.is_prelude();
        }
        if is_certain {
            return Some(Certainty::Resolved);
        }
        // A library's method, such as `Close`, is too common to suggest anything.
        has_own_method.then_some(Certainty::Possible)
    }

    /// `None` if two types differ, and otherwise whether all their parts are known.
    fn same_type(&mut self, one: &Ty<'w>, other: &Ty<'w>) -> Option<bool> {
        let compare = |this: &mut Self| match (one, other) {
            (Ty::Var(_), _) | (_, Ty::Var(_)) => Some(true),
            _ if !one.is_known() || !other.is_known() => Some(false),
            _ if one == other => Some(true),
            (Ty::Union(twins), single) | (single, Ty::Union(twins)) => {
                let twins = twins.iter();
                twins.filter_map(|twin| this.same_type(twin, single)).max()
            }
            (Ty::External(one), Ty::External(other)) => (one.name == other.name).then_some(true),
            (Ty::Tuple(one), Ty::Tuple(other)) => this.same_types(one, other),
            (Ty::Function(one), Ty::Function(other)) => {
                this.same_signature(one.first()?, other.first()?)
            }
            (Ty::Instance(decl, given), Ty::Instance(other, theirs)) if decl == other => {
                let pairs = given.entries().iter();
                let pairs = pairs.filter_map(|(var, ty)| Some((ty, theirs.get(*var)?)));
                let (one, other): (Vec<_>, Vec<_>) =
                    pairs.map(|(a, b)| (a.clone(), b.clone())).unzip();
                this.same_types(&one, &other)
            }
            // Types without names are each their own declaration, however alike they are.
            (Ty::Instance(one, _), Ty::Instance(other, _)) => {
                let is_literal = |decl: &DeclRef<'w>| decl.get().name.is_empty();
                let names = |decl: &DeclRef<'w>| member_names(*decl).collect::<Vec<_>>();
                (is_literal(one) && is_literal(other) && names(one) == names(other)).then_some(true)
            }
            _ => None,
        };
        self.guarded(compare).flatten()
    }

    fn same_types(&mut self, one: &[Ty<'w>], other: &[Ty<'w>]) -> Option<bool> {
        let mut is_known = (one.len() == other.len()).then_some(true)?;
        for (one, other) in one.iter().zip(other) {
            is_known &= self.same_type(one, other)?;
        }
        Some(is_known)
    }

    fn same_signature(&mut self, one: &Callable<'w>, other: &Callable<'w>) -> Option<bool> {
        let mut parts = |callable: &Callable<'w>| {
            let signature = callable.signature()?;
            let mut types = self.parameter_types(callable);
            types.push(self.in_callable(callable, signature.result));
            let last = signature.parameters.last();
            Some((types, last.and_then(|parameter| parameter.variadic)))
        };
        let ((one, is_variadic), (other, other_is_variadic)) = (parts(one)?, parts(other)?);
        self.same_types(&one, &other)
            .filter(|_| is_variadic == other_is_variadic)
    }
}

/// A method that is private to its folder can only be implemented there.
fn can_stand_for(method: DeclRef<'_>, required: DeclRef<'_>) -> bool {
    let (here, there) = (method.file.path, required.file.path);
    let visibility = required.symbol().map(|symbol| symbol.visibility);
    let visibility = visibility.unwrap_or(Visibility::Public);
    method.get().kind == DeclKind::Function
        && visibility.reaches(&here, &there)
        && visibility.reaches(&there, &here)
}

fn member_names(decl: DeclRef<'_>) -> impl Iterator<Item = Name> {
    let bindings = decl.members().into_iter();
    let bindings = bindings.flat_map(|scope| &scope.get().bindings);
    bindings.map(|binding| binding.name)
}

fn methods_of(decl: DeclRef<'_>) -> impl Iterator<Item = Name> {
    let facts = decl.file.facts();
    let bindings = decl.members().into_iter();
    let bindings = bindings.flat_map(|scope| &scope.get().bindings);
    bindings.filter_map(|binding| match facts[binding.value] {
        Expr::Decl(member) if facts[member].kind == DeclKind::Function => Some(binding.name),
        _ => None,
    })
}

/// Only what the [interface hash](crate::interface_hash) covers may be found from another file:
/// any interface, and the types at the top of a file.
fn mentions_of(decl: DeclRef<'_>) -> impl Iterator<Item = Mention> {
    let facts = decl.file.facts();
    let is_interface = decl.get().kind == DeclKind::Interface;
    let is_covered = is_interface || decl.get().kind == DeclKind::Type && is_at_top(decl);
    let methods = is_interface.then(|| methods_of(decl)).into_iter().flatten();
    let bases = decl.get().bases.iter().filter(move |_| is_covered);
    let embedded = bases.filter_map(|base| written_name(facts, *base));
    methods
        .map(Mention::Requires)
        .chain(embedded.map(Mention::Embeds))
}

fn mentions_in(file: FileRef<'_>) -> FxHashMap<Mention, Vec<DeclRef<'_>>> {
    let mut mentions: FxHashMap<Mention, Vec<DeclRef<'_>>> = FxHashMap::default();
    for decl in file.decls() {
        for mention in mentions_of(decl) {
            let decls = mentions.entry(mention).or_default();
            if decls.last() != Some(&decl) {
                decls.push(decl);
            }
        }
    }
    mentions
}

fn is_at_top(decl: DeclRef<'_>) -> bool {
    let mut bindings = decl.file.top().get().named(decl.get().name).iter();
    bindings.any(|binding| decl.file.facts()[binding.value] == Expr::Decl(decl.id))
}

fn written_name(facts: &FileFacts, mut ty: ExprId) -> Option<Name> {
    loop {
        match facts[ty] {
            Expr::Instance(inner) | Expr::Apply { generic: inner, .. } => ty = inner,
            Expr::Name { name, .. } | Expr::Member { name, .. } => return Some(name),
            Expr::Decl(decl) => return Some(facts[decl].name),
            _ => return None,
        }
    }
}

fn edge(from: DeclRef<'_>, kind: EdgeKind, to: DeclRef<'_>, certainty: Certainty) -> Option<Edge> {
    let target = to.target();
    let at = (from.symbol()?.locations[0].name_line, 0);
    Some(Edge {
        certainty: target.map_or(Certainty::External, |_| certainty),
        target,
        ..Edge::new(kind, from.get().symbol?, to.get().name, at)
    })
}
