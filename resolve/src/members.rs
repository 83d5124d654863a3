//! Members of values and of types.

use std::rc::Rc;

use rkg_graph::{DeclKind, Name, Space, SymbolKind};

use crate::evaluate::Evaluator;
use crate::lineage::{Layer, Lineage};
use crate::names::Access;
use crate::ty::{Callable, Foreign, Origin, Subst, Ty, Value};
use crate::world::{DeclRef, FileRef};

/// How many wrappers a member is sought through.
pub(crate) const MAX_DEREFS: usize = 8;

/// A member that is being sought.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a, 'w> {
    /// The instance type that it is sought on.
    pub receiver: &'a Ty<'w>,
    pub name: Name,
    pub space: Space,
    /// Whether it is reached through the type rather than an instance.
    pub on_type: bool,
}

impl<'a, 'w> Wanted<'a, 'w> {
    /// A function of an instance.
    pub fn method(receiver: &'a Ty<'w>, name: Name) -> Wanted<'a, 'w> {
        Wanted {
            receiver,
            name,
            space: Space::FUNCTION,
            on_type: false,
        }
    }
}

impl<'w> Evaluator<'w> {
    pub fn member(&mut self, of: &Ty<'w>, name: Name, space: Space) -> Value<'w> {
        let (receiver, on_type) = match of {
            Ty::Type(instance) => (&**instance, true),
            other => (other, false),
        };
        match receiver {
            Ty::Missing => Value {
                ty: Ty::Missing,
                origin: Origin::Unsure,
            },
            Ty::Unknown | Ty::Null | Ty::Type(_) => Value::UNSURE,
            Ty::Module(module) => self.module_member(module, name, space, Access::ByName),
            Ty::Union(parts) if !self.guard.may_scan(parts.len()) => Value::UNSURE,
            Ty::Union(parts) => {
                let members = parts.iter().map(|part| {
                    let part = if on_type { &part.as_value() } else { part };
                    self.member(part, name, space)
                });
                Value::union(members.collect())
            }
            Ty::Tuple(parts) if let Ok(index) = name.parse::<usize>() => {
                parts.get(index).cloned().unwrap_or(Ty::Missing).into()
            }
            Ty::Function(overloads) => {
                // A function may have been given properties of its own.
                let mut functions = overloads.iter().map(|one| one.decl);
                if let Some(decl) = functions.find(|one| one.get().kind != DeclKind::Variant)
                    && let property = self.own_member(decl, name, space)
                    && property.exists()
                {
                    return property;
                }
                let function_type = self.semantics().function_type;
                let argument = Some(receiver.clone());
                let function = self.builtin_instance(self.file.language, function_type, argument);
                self.member(&function, name, space)
            }
            _ => self.typed_member(Wanted {
                receiver,
                name,
                space,
                on_type,
            }),
        }
    }

    /// A member as the supertypes of `decl` have it.
    pub fn inherited_member(&mut self, decl: DeclRef<'w>, name: Name, space: Space) -> Value<'w> {
        let bases = self.bases(decl, &Subst::default());
        let mut lineage = Lineage::default();
        self.inherit(&mut lineage, &bases);
        let wanted = Wanted {
            receiver: &Ty::Var(self.main_part(decl)),
            name,
            space,
            on_type: false,
        };
        let found = self.member_in(&lineage.layers, wanted);
        if found.exists() {
            return found;
        }
        self.absent_member(&lineage, wanted)
    }

    fn typed_member(&mut self, wanted: Wanted<'_, 'w>) -> Value<'w> {
        // A type's bases may name what is nested in it, so that is found without them.
        if let (Ty::Instance(decl, _), Space::TYPE) = (wanted.receiver, wanted.space) {
            let nested = self.own_member(*decl, wanted.name, wanted.space);
            let is_type = |kind| matches!(kind, DeclKind::Type | DeclKind::Interface);
            if matches!(nested.decls(), [only] if is_type(only.get().kind)) {
                return nested;
            }
        }
        let mut receivers = vec![wanted.receiver.clone()];
        let mut lineage = self.lineage(wanted.receiver);
        loop {
            let receiver = &receivers[receivers.len() - 1];
            let found = self.usable_member(&lineage.layers, Wanted { receiver, ..wanted });
            if found.exists() {
                return found;
            }
            if wanted.on_type || receivers.len() > MAX_DEREFS {
                break;
            }
            let Some(inner) = self.deref(receiver, &lineage) else {
                break;
            };
            lineage = self.lineage(&inner);
            receivers.push(inner);
        }

        for receiver in receivers.iter().filter(|receiver| receiver.is_known()) {
            let layers = self.blanket_layers(receiver);
            let found = self.usable_member(&layers, Wanted { receiver, ..wanted });
            if found.exists() {
                return found;
            }
        }
        match receivers.pop() {
            // The bound that declares an associated type may be written where it is not kept.
            Some(open @ (Ty::Var(_) | Ty::Projection(..)))
                if wanted.space == Space::TYPE && self.semantics().deref_member.is_some() =>
            {
                Ty::Projection(Rc::new(open), wanted.name).as_value().into()
            }
            // A value from a library, of no known type, may be of one that the repository extends.
            Some(Ty::External(foreign))
                if self.semantics().lends_members
                    && !wanted.on_type
                    && !foreign.name.contains(char::is_lowercase)
                    && self.lends_member(wanted.name) =>
            {
                Value::UNSURE
            }
            _ if self.may_have_addition(&lineage, wanted.name) => Value::UNSURE,
            _ => self.absent_member(&lineage, wanted),
        }
    }

    /// The type that a smart pointer or wrapper passes its members on to.
    pub fn deref(&mut self, receiver: &Ty<'w>, lineage: &Lineage<'w>) -> Option<Ty<'w>> {
        let wanted = Wanted {
            receiver,
            name: self.semantics().deref_member?.into(),
            space: Space::TYPE,
            on_type: true,
        };
        let target = self.member_in(&lineage.layers, wanted);
        target.exists().then(|| target.ty.instance())
    }

    /// What to make of a member that no layer declares.
    fn absent_member(&mut self, lineage: &Lineage<'w>, wanted: Wanted<'_, 'w>) -> Value<'w> {
        // An unknown type may override what every type has.
        if lineage.has_unknown_base() {
            return Value::UNSURE;
        }
        let root = self.builtin_instance(self.file.language, self.semantics().root_type, None);
        if let Ty::Instance(..) = root {
            let layers = &self.lineage(&root).layers;
            let found = self.member_in(layers, wanted);
            if found.exists() {
                return found;
            }
        }
        // An import, or a test for a protocol's member, asks only for what is declared.
        if let Some(name) = self.semantics().any_member
            && wanted.space != Space::ANY
        {
            let name = name.into();
            match self
                .member_in(&lineage.layers, Wanted { name, ..wanted })
                .ty
            {
                Ty::Missing => {}
                ty if ty.is_known() => return ty.into(),
                _ => return Value::UNSURE,
            }
        }
        if self.is_bare_root(lineage) {
            return Value::UNSURE;
        }
        if self.has_unlisted_members(lineage) {
            let holds_ours = match wanted.receiver {
                Ty::Instance(decl, _) if decl.file.is_prelude() => wanted.receiver.holds_ours(),
                _ => lineage.opaque.iter().any(Ty::holds_ours),
            };
            let is_field = wanted.space == Space::DATA
                || self.has_conformance()
                    && wanted.space.meets(Space::DATA)
                    && !wanted.name.starts_with(char::is_uppercase);
            let ty = if holds_ours && (is_field || !wanted.space.meets(Space::FUNCTION)) {
                Ty::Unknown
            } else {
                // A field's name says nothing of its type.
                let may_be_field = is_field
                    || wanted.space.meets(Space::DATA) && self.nominal().capitalised_members;
                let name = Some(wanted.name).filter(|_| !may_be_field);
                Ty::External(Foreign {
                    name: name.unwrap_or_default(),
                    holds_ours,
                })
            };
            let origin = match self.may_inherit_unseen(lineage) {
                true => Origin::External,
                false => Origin::Undeclared,
            };
            return Value { ty, origin };
        }
        let origin = if self.semantics().dynamic_members {
            Origin::Unsure
        } else {
            Origin::Unnamed
        };
        let ty = Ty::Missing;
        Value { ty, origin }
    }

    /// Whether a type is a library's, or has a base class there. A library's interface that one
    /// of our types implements seldom brings it members.
    fn may_inherit_unseen(&mut self, lineage: &Lineage<'w>) -> bool {
        let mut types = lineage.layers.iter().map(|layer| layer.decl);
        let is_ours = |decl: DeclRef<'w>| !decl.file.is_prelude();
        if !types.clone().next().is_some_and(is_ours) {
            return true;
        }
        // Where implementing is apart from declaring, a type has no base classes.
        let semantics = self.semantics();
        let is_class =
            |decl: DeclRef<'w>| decl.symbol().is_some_and(|it| it.kind == SymbolKind::Class);
        if semantics.extensions && !semantics.embedding && !types.clone().take(1).any(is_class) {
            return false;
        }
        let predeclared = self
            .rules(self.file.language)
            .prelude()
            .first()
            .map(FileRef);
        let is_library_class = |decl: DeclRef<'w>| {
            let is_root = semantics.root_type == Some(decl.get().name.as_str());
            // A slice or a number that a type is defined from has no members to pass on.
            let is_bare = semantics.embedding && Some(decl.file) == predeclared;
            !is_ours(decl) && decl.get().kind == DeclKind::Type && !is_root && !is_bare
        };
        !lineage.opaque.is_empty() || types.any(is_library_class)
    }

    /// The member as the first of `layers` to declare it has it.
    pub fn member_in(&mut self, layers: &[Layer<'w>], wanted: Wanted<'_, 'w>) -> Value<'w> {
        if !self.guard.may_scan(layers.len()) {
            return Value::UNSURE;
        }
        if self.has_conformance() {
            return self.conforming_member(layers, wanted);
        }
        if self.semantics().nominal.is_some() {
            return self.nominal_member(layers, wanted);
        }
        let mut declaring = layers.iter().filter(|layer| {
            let members = layer.decl.members();
            members.is_some_and(|scope| !scope.get().named(wanted.name).is_empty())
        });
        let Some((first, mut found)) = declaring.by_ref().find_map(|layer| {
            let value = self.layer_member(layer, layers, wanted);
            value.exists().then_some((layer, value))
        }) else {
            return Value::MISSING;
        };

        let mut is_inferred = has_inferred_type(&found);
        let mut beside = Vec::new();
        for layer in declaring {
            if is_inferred || !found.ty.is_known() {
                // An assignment in a subclass leaves the type to the base that declares it.
                let inherited = self.layer_member(layer, layers, wanted);
                let is_declared = !has_inferred_type(&inherited);
                if inherited.ty.is_known() && (is_declared || !found.ty.is_known()) {
                    (found.ty, is_inferred) = (inherited.ty, !is_declared);
                }
            } else if side_by_side(first, layer) && matches!(found.ty, Ty::Function(_)) {
                beside.push(self.layer_member(layer, layers, wanted));
            }
        }
        if beside.is_empty() {
            return found;
        }
        beside.insert(0, found);
        Value::overloads(beside)
    }

    fn layer_member(
        &mut self,
        layer: &Layer<'w>,
        layers: &[Layer<'w>],
        wanted: Wanted<'_, 'w>,
    ) -> Value<'w> {
        let mut value = self.own_member(layer.decl, wanted.name, wanted.space);
        keep_matching_side(&mut value, wanted.on_type);
        if let [associated] = *value.decls()
            && associated.get().kind == DeclKind::TypeParameter
        {
            let given = layers.iter().find_map(|layer| layer.subst.get(associated));
            let open = || Ty::Projection(Rc::new(wanted.receiver.clone()), wanted.name);
            value.ty = given.cloned().unwrap_or_else(open).as_value();
            return value;
        }

        let subst = layer.subst.or([(layer.decl, wanted.receiver.clone())]);
        value.ty = self.substitute(&value.ty, &subst);
        if wanted.on_type
            && let Ty::Function(overloads) = &value.ty
        {
            let unbound = overloads.iter().map(|overload| Callable {
                unbound: overload.signature().is_some_and(|one| one.takes_receiver),
                ..overload.clone()
            });
            value.ty = Ty::Function(unbound.collect());
        }
        value
    }

    /// A member as one declaration has it, with nothing inherited or substituted.
    pub fn own_member(&mut self, decl: DeclRef<'w>, name: Name, space: Space) -> Value<'w> {
        if let Some(parts) = self.parts(decl) {
            return self.member_of_parts(&parts, name, space);
        }
        match decl.members() {
            Some(scope) => self.bound(scope, name, space, Access::ByName),
            None => Value::MISSING,
        }
    }
}

fn has_inferred_type(value: &Value<'_>) -> bool {
    value.decls().iter().any(|decl| decl.get().is_inferred)
}

/// Whether neither of two layers hides the other's members, as two implementations of one generic
/// interface do not.
fn side_by_side(first: &Layer<'_>, other: &Layer<'_>) -> bool {
    let is_as_near = first.distance == other.distance;
    let (first, other) = (first.decl.get(), other.decl.get());
    first.kind == DeclKind::Extension
        && other.kind == DeclKind::Extension
        && is_as_near
        && first.bases.is_empty() == other.bases.is_empty()
}

/// Where a static member and an instance member share a name, keeps the one that is meant.
pub(crate) fn keep_matching_side(value: &mut Value<'_>, on_type: bool) {
    let matches = |decl: &DeclRef<'_>| decl.get().is_static == on_type;
    let decls = value.decls();
    if decls.iter().all(matches) || !decls.iter().any(matches) {
        return;
    }
    value.origin = Origin::Decls(decls.iter().copied().filter(matches).collect());
    if let Ty::Function(overloads) = &value.ty {
        // Fields may hold a function that is on neither side.
        let kept: Rc<[_]> = overloads
            .iter()
            .filter(|one| matches(&one.decl))
            .cloned()
            .collect();
        if !kept.is_empty() {
            value.ty = Ty::Function(kept);
        }
    }
}
