//! Interfaces that extensions implement: which implementation a member is, where several have one
//! of its name.

use rkg_graph::{DeclKind, Expr, ExprId, Key, Name, Space, SymbolIndex};

use crate::calls::Call;
use crate::evaluate::Evaluator;
use crate::lineage::{Layer, could_be_same};
use crate::members::Wanted;
use crate::names::Access;
use crate::ty::{Callable, Subst, Ty, Value};
use crate::world::DeclRef;
use crate::{FileRef, SourceFile};

/// Provided by a file that declares an interface with a member `name`, and extends a type that it
/// does not declare.
fn lent_key(name: Name) -> Key {
    Key::new("lent member", &[&name])
}

pub(crate) fn provided_keys(file: &SourceFile) -> Vec<Key> {
    let facts = &file.facts;
    let of_kind = |kind| facts.decls.iter().filter(move |decl| decl.kind == kind);
    let declared: rustc_hash::FxHashSet<_> = of_kind(DeclKind::Type).map(|ty| ty.name).collect();
    if of_kind(DeclKind::Extension).all(|extension| declared.contains(&extension.name)) {
        return Vec::new();
    }
    let scopes = of_kind(DeclKind::Interface).filter_map(|interface| interface.members);
    let members = scopes.flat_map(|scope| &facts[scope].bindings);
    members.map(|member| lent_key(member.name)).collect()
}

impl<'w> Evaluator<'w> {
    /// See [`Expr::Implementation`].
    pub fn implementation(
        &mut self,
        file: FileRef<'w>,
        member: ExprId,
        interface: ExprId,
    ) -> Value<'w> {
        let found = self.value(file, member);
        let Expr::Member {
            of, name, space, ..
        } = file.facts()[member]
        else {
            return found;
        };
        let (of, interface) = (self.ty(file, of), self.ty(file, interface));
        let on_type = matches!(of, Ty::Type(_));
        let owner = found.decls().first().and_then(|decl| decl.owner());
        let is_own = owner.is_none_or(|owner| {
            owner.get().kind == DeclKind::Extension && owner.get().bases.is_empty()
        });
        if !on_type && is_own {
            return found;
        }

        let mut receiver = if on_type { of.instance() } else { of };
        for _ in 0..crate::members::MAX_DEREFS {
            let wanted = Wanted {
                receiver: &receiver,
                name,
                space,
                on_type,
            };
            let implemented = self.implemented_member(wanted, &interface);
            if implemented.exists() {
                return implemented;
            }
            let lineage = self.lineage(&receiver);
            if on_type || self.member_in(&lineage.layers, wanted).exists() {
                break;
            }
            let Some(inner) = self.deref(&receiver, &lineage) else {
                break;
            };
            receiver = inner;
        }
        found
    }

    /// A member as the receiver's implementation of `interface` has it, or else the interface.
    pub fn implemented_member(&mut self, wanted: Wanted<'_, 'w>, interface: &Ty<'w>) -> Value<'w> {
        let mut layers = self.lineage(wanted.receiver).layers.clone();
        layers.retain(|layer| self.belongs_to(layer, interface));
        self.member_in(&layers, wanted)
    }

    fn belongs_to(&mut self, layer: &Layer<'w>, interface: &Ty<'w>) -> bool {
        if layer.decl.get().kind != DeclKind::Extension {
            return matches!(interface, Ty::Instance(decl, _) if *decl == layer.decl);
        }
        let bases = self.bases(layer.decl, &layer.subst);
        let mut known = bases.iter().filter(|base| base.is_known());
        known.any(|base| could_be_same(base, interface))
    }

    /// Whether two members of extensions can be built together, and so are not platform twins:
    /// they stand side by side, or differ in the type extended or the interface implemented.
    pub fn are_rivals(&mut self, one: DeclRef<'w>, other: DeclRef<'w>) -> bool {
        let is_extension = |owner: &DeclRef<'w>| owner.get().kind == DeclKind::Extension;
        let [Some(first), Some(second)] = [one, other].map(|it| it.owner().filter(is_extension))
        else {
            return false;
        };
        let place = |decl: DeclRef<'w>| (decl.file, decl.symbol().map(|symbol| symbol.parent));
        let [first_header, second_header] = [first, second].map(|extension| {
            let mut header = self.bases(extension, &Subst::default());
            header.push(self.own_type(extension));
            header
        });
        let mut pairs = first_header.iter().zip(&second_header);
        place(one) == place(other) || pairs.any(|(one, other)| !could_be_twins(one, other))
    }

    /// The member in `layers`, leaving out those of interfaces that the file has not in scope.
    pub fn usable_member(&mut self, layers: &[Layer<'w>], wanted: Wanted<'_, 'w>) -> Value<'w> {
        let found = self.member_in(layers, wanted);
        // A bound, or an interface used as a type, brings its members with it.
        let is_concrete = match wanted.receiver {
            Ty::Instance(decl, _) => decl.get().kind == DeclKind::Type,
            other => matches!(other, Ty::External(_) | Ty::Tuple(_)),
        };
        if !self.semantics().lends_members || !is_concrete || wanted.space != Space::FUNCTION {
            return found;
        }
        let mut owners = found.decls().iter().filter_map(|decl| decl.owner());
        if owners.all(|owner| self.is_usable(owner)) {
            return found;
        }
        let mut usable = layers.to_vec();
        usable.retain(|layer| self.is_usable(layer.decl));
        let narrowed = self.member_in(&usable, wanted);
        // A type of ours has nothing unseen to fall back on, and a macro may hold the import.
        if narrowed.exists() || is_of_library(wanted.receiver) {
            return narrowed;
        }
        found
    }

    fn is_usable(&mut self, layer: DeclRef<'w>) -> bool {
        match layer.get().kind {
            DeclKind::Interface => self.is_in_scope(layer),
            DeclKind::Extension => match self.bases(layer, &Subst::default())[..] {
                [Ty::Instance(interface, _)] => self.is_in_scope(interface),
                _ => true,
            },
            _ => true,
        }
    }

    /// Whether any part of the file sees the interface: by its name, as an import named `_`, or by
    /// implementing it.
    fn is_in_scope(&mut self, interface: DeclRef<'w>) -> bool {
        let file = self.file;
        if interface.file == file || interface.file.is_prelude() {
            return true;
        }
        let search = |this: &mut Self| {
            for (id, scope) in (0..).zip(&file.facts().scopes) {
                let here = file.scope(rkg_graph::ScopeId(id));
                for name in [interface.get().name, "_".into()] {
                    let seen = [
                        this.bound(here, name, Space::TYPE, Access::Inside),
                        this.globbed(here, name, Space::TYPE, Access::Inside),
                    ];
                    if seen.iter().any(|value| value.decls().contains(&interface)) {
                        return true;
                    }
                }
                let owner = scope.owner.map(|id| file.decl(id));
                if let Some(extension) = owner.filter(|it| it.get().kind == DeclKind::Extension)
                    && let [Ty::Instance(base, _)] = this.bases(extension, &Subst::default())[..]
                    && base == interface
                {
                    return true;
                }
            }
            false
        };
        self.memoised(|this| &mut this.in_scope, interface, search)
            .unwrap_or(true)
    }

    /// Whether a call runs `callable`, if that can be told, where the library whose type it
    /// extends may have a function of the same name that no prelude shows.
    pub fn beats_library(
        &mut self,
        callable: &Callable<'w>,
        call: Call<'w>,
        caller: SymbolIndex,
    ) -> Option<bool> {
        let decl = callable.decl;
        let is_lent = self.semantics().lends_members && !decl.file.is_prelude();
        let owner = decl
            .owner()
            .filter(|it| is_lent && it.get().kind == DeclKind::Extension);
        let Some(owner) = owner.filter(|owner| is_of_library(&self.own_type(*owner))) else {
            return Some(true);
        };
        // What looks like recursion is most often a call of the type's own function.
        if decl.file == self.file && decl.get().symbol == Some(caller) {
            return None;
        }
        // The library implements its generic interfaces for other arguments too.
        match &self.bases(owner, &Subst::default())[..] {
            [Ty::Instance(interface, given)]
                if interface.file.is_prelude() && !given.is_empty() =>
            {
                self.arguments_fit(callable, call)
            }
            _ => Some(true),
        }
    }

    /// Whether the repository gives some type of a library a member called `name`.
    pub fn lends_member(&mut self, name: Name) -> bool {
        for file in self.reader.providers(lent_key(name)) {
            let is_extension = |decl: &DeclRef<'w>| decl.get().kind == DeclKind::Extension;
            for extension in file.decls().filter(is_extension) {
                let bases = self.bases(extension, &Subst::default());
                let [Ty::Instance(interface, _)] = bases[..] else {
                    continue;
                };
                let is_lent = interface.file == file
                    && self.own_member(interface, name, Space::FUNCTION).exists()
                    && is_of_library(&self.own_type(extension))
                    && self.is_in_scope(interface);
                if is_lent {
                    return true;
                }
            }
        }
        false
    }
}

fn is_of_library(ty: &Ty<'_>) -> bool {
    match ty {
        Ty::Instance(decl, _) => decl.file.is_prelude(),
        _ => matches!(ty, Ty::External(_)),
    }
}

/// Whether two types are the same, or are what two platforms each declare under one name.
fn could_be_twins<'w>(one: &Ty<'w>, other: &Ty<'w>) -> bool {
    match (one, other) {
        (Ty::Instance(first, _), Ty::Instance(second, _)) if first != second => {
            first.get().name == second.get().name
        }
        _ => could_be_same(one, other),
    }
}
