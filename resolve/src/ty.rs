//! Types, the functions among them, and what their type parameters stand for.

mod value;

use std::rc::Rc;

use rkg_graph::{DeclKind, Name, Parameter, Signature};

pub(crate) use self::value::{Origin, Value};
use crate::Module;
use crate::world::DeclRef;

/// How many parts a type may have. Inference can double a type at each step.
const MAX_TYPE_PARTS: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Ty<'w> {
    /// Looked for, and not there.
    Missing,
    Unknown,
    Null,
    /// A library's type, module or function that no prelude describes.
    External(Foreign),
    Module(Rc<Module<'w>>),
    /// A type used as a value. It holds the type of its instances.
    Type(Rc<Ty<'w>>),
    Instance(DeclRef<'w>, Subst<'w>),
    /// A function with its overloads. There is at least one.
    Function(Rc<[Callable<'w>]>),
    /// A type parameter or, where the declaration is a type, the receiver inside that type.
    Var(DeclRef<'w>),
    /// An associated type of a type that is not known yet.
    Projection(Rc<Ty<'w>>, Name),
    Tuple(Rc<[Ty<'w>]>),
    Union(Rc<[Ty<'w>]>),
    Intersection(Rc<[Ty<'w>]>),
}

/// A library can hand back one of the repository's types only if it was given one. So what comes
/// out of it is external too, unless it `holds_ours`, and then it is unknown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Foreign {
    /// The last name that led to it. Empty for the result of a call.
    pub name: Name,
    pub holds_ours: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Callable<'w> {
    pub decl: DeclRef<'w>,
    pub subst: Subst<'w>,
    /// A method reached through its type, so that its first argument is the receiver.
    pub unbound: bool,
    /// How far out it was found. An overload that fits hides those of any higher tier.
    pub tier: u32,
    /// How many arguments a curried function has had already.
    pub applied: u32,
    /// A method that it overrides, and whose parameters have the defaults for its own.
    pub defaults_from: Option<DeclRef<'w>>,
}

impl<'w> Callable<'w> {
    pub fn new(decl: DeclRef<'w>, subst: Subst<'w>) -> Callable<'w> {
        Callable {
            decl,
            subst,
            unbound: false,
            tier: 0,
            applied: 0,
            defaults_from: None,
        }
    }

    /// Whether the parameter at `place` has a default, of its own or inherited.
    pub fn has_default(&self, place: usize) -> bool {
        let decls = [self.decl].into_iter().chain(self.defaults_from);
        let mut signatures = decls.filter_map(|decl| decl.get().signature.as_deref());
        signatures.any(|it| it.parameters.get(place).is_some_and(|one| one.optional))
    }

    pub fn signature(&self) -> Option<&'w Signature> {
        self.decl.get().signature.as_deref()
    }

    /// All its parameters, even those that a curried function has had already.
    pub fn declared(&self) -> &'w [Parameter] {
        self.signature().map_or(&[], |one| &one.parameters)
    }

    /// The parameters that a call of it has to fill.
    pub fn parameters(&self) -> &'w [Parameter] {
        let rest = self.declared().get(self.applied as usize..);
        rest.unwrap_or_default()
    }

    pub fn is_variadic(&self) -> bool {
        self.declared().iter().any(|one| one.variadic.is_some())
    }
}

/// The types that type parameters stand for.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Subst<'w>(Option<Rc<[(DeclRef<'w>, Ty<'w>)]>>);

impl<'w> Subst<'w> {
    pub fn entries(&self) -> &[(DeclRef<'w>, Ty<'w>)] {
        self.0.as_deref().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn get(&self, var: DeclRef<'w>) -> Option<&Ty<'w>> {
        let mut entries = self.entries().iter();
        entries.find_map(|(other, ty)| (*other == var).then_some(ty))
    }

    /// This, and the entries of `more` for the parameters that this says nothing about.
    pub fn or(&self, more: impl IntoIterator<Item = (DeclRef<'w>, Ty<'w>)>) -> Subst<'w> {
        let added = more.into_iter().filter(|(var, _)| self.get(*var).is_none());
        self.entries().iter().cloned().chain(added).collect()
    }
}

impl<'w> FromIterator<(DeclRef<'w>, Ty<'w>)> for Subst<'w> {
    fn from_iter<I: IntoIterator<Item = (DeclRef<'w>, Ty<'w>)>>(entries: I) -> Subst<'w> {
        let entries: Vec<_> = entries.into_iter().collect();
        Subst((!entries.is_empty()).then(|| entries.into()))
    }
}

impl<'w> Ty<'w> {
    pub fn external(name: Name) -> Ty<'w> {
        Ty::External(Foreign {
            name,
            holds_ours: false,
        })
    }

    /// The union of what is known. A part that is unknown does not hide the others: as in a type
    /// checker, a member that they declare is still that member.
    pub fn union(parts: impl IntoIterator<Item = Ty<'w>>) -> Ty<'w> {
        let mut known: Vec<Ty<'w>> = Vec::new();
        let mut fallback = Ty::Missing;
        for part in parts {
            for member in part.alternatives() {
                match member {
                    Ty::Missing => {}
                    Ty::Unknown => fallback = Ty::Unknown,
                    Ty::Null if fallback == Ty::Missing => fallback = Ty::Null,
                    Ty::Null => {}
                    _ if known.len() < MAX_TYPE_PARTS && !known.contains(member) => {
                        known.push(member.clone());
                    }
                    _ => {}
                }
            }
        }
        match known.len() {
            0 => fallback,
            1 => known.remove(0),
            _ => Ty::Union(known.into()),
        }
    }

    pub fn intersection(parts: impl IntoIterator<Item = Ty<'w>>) -> Ty<'w> {
        let mut parts: Vec<_> = parts.into_iter().map(Ty::or_unknown).collect();
        parts.dedup();
        match parts.len() {
            0 => Ty::Unknown,
            1 => parts.remove(0),
            _ => Ty::Intersection(parts.into()),
        }
    }

    /// The members of a union, or the type alone.
    pub fn alternatives(&self) -> &[Ty<'w>] {
        match self {
            Ty::Union(members) => members,
            other => std::slice::from_ref(other),
        }
    }

    /// Whether this says anything about a value.
    pub fn is_known(&self) -> bool {
        !matches!(self, Ty::Missing | Ty::Unknown | Ty::Null)
    }

    pub fn or_unknown(self) -> Ty<'w> {
        match self {
            Ty::Missing => Ty::Unknown,
            other => other,
        }
    }

    /// This type, as a value.
    pub fn as_value(&self) -> Ty<'w> {
        match self {
            Ty::Missing | Ty::Unknown | Ty::External(_) => self.clone(),
            _ => Ty::Type(Rc::new(self.clone())),
        }
    }

    /// An instance of the type that this value is.
    pub fn instance(&self) -> Ty<'w> {
        match self {
            Ty::Type(instance) => (**instance).clone(),
            Ty::Union(members) => Ty::union(members.iter().map(Ty::instance)),
            Ty::Missing | Ty::Null | Ty::External(_) => self.clone(),
            _ => Ty::Unknown,
        }
    }

    /// Whether `test` holds for this type or for any type inside it.
    pub fn any(&self, test: &mut impl FnMut(&Ty<'w>) -> bool) -> bool {
        let within =
            |subst: &Subst<'w>, test: &mut _| subst.entries().iter().any(|(_, ty)| ty.any(test));
        test(self)
            || match self {
                Ty::Type(inner) | Ty::Projection(inner, _) => inner.any(test),
                Ty::Instance(_, subst) => within(subst, test),
                Ty::Function(overloads) => overloads.iter().any(|one| within(&one.subst, test)),
                Ty::Tuple(parts) | Ty::Union(parts) | Ty::Intersection(parts) => {
                    parts.iter().any(|part| part.any(test))
                }
                _ => false,
            }
    }

    /// Whether substituting could change this. Functions and objects capture what is around them.
    pub fn is_generic(&self) -> bool {
        self.any(&mut |ty| match ty {
            Ty::Var(_) | Ty::Function(_) => true,
            Ty::Instance(decl, _) => decl.get().kind == DeclKind::Object,
            _ => false,
        })
    }

    /// Whether a value of this type could be, or lead to, one of the repository's own.
    pub fn holds_ours(&self) -> bool {
        self.any(&mut |ty| match ty {
            Ty::Unknown | Ty::Var(_) | Ty::Function(_) | Ty::Module(_) => true,
            Ty::External(foreign) => foreign.holds_ours,
            Ty::Instance(decl, _) => !decl.file.is_prelude(),
            _ => false,
        })
    }

    /// This type, with its innermost parts forgotten until it is small enough to work with.
    pub fn bounded(self) -> Ty<'w> {
        let mut ty = self;
        for depth in [4, 2, 1, 0] {
            let mut parts = 0;
            let too_large = ty.any(&mut |_| {
                parts += 1;
                parts > MAX_TYPE_PARTS
            });
            if !too_large {
                break;
            }
            ty = ty.cut_below(depth);
        }
        ty
    }

    fn cut_below(&self, depth: u32) -> Ty<'w> {
        let cut = |ty: &Ty<'w>| match depth {
            0 => Ty::Unknown,
            _ => ty.cut_below(depth - 1),
        };
        let cut_subst = |subst: &Subst<'w>| -> Subst<'w> {
            let entries = subst.entries().iter();
            entries.map(|(var, ty)| (*var, cut(ty))).collect()
        };
        match self {
            Ty::Type(inner) => cut(inner).as_value(),
            Ty::Projection(..) => Ty::Unknown,
            Ty::Instance(decl, subst) => Ty::Instance(*decl, cut_subst(subst)),
            Ty::Function(overloads) => {
                let overloads = overloads.iter().map(|one| Callable {
                    subst: cut_subst(&one.subst),
                    ..*one
                });
                Ty::Function(overloads.collect())
            }
            Ty::Tuple(_) if depth == 0 => Ty::Unknown,
            Ty::Tuple(parts) => Ty::Tuple(parts.iter().map(cut).collect()),
            Ty::Union(parts) => Ty::union(parts.iter().map(cut)),
            Ty::Intersection(parts) => Ty::intersection(parts.iter().map(cut)),
            _ => self.clone(),
        }
    }
}
