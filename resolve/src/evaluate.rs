//! The evaluator: an expression to its value.

use std::rc::Rc;

use rkg_graph::{DeclKind, Expr, ExprId, Language, Name, Space, SymbolId};
use rustc_hash::FxHashMap;

use crate::calls::Selection;
use crate::lineage::Lineage;
use crate::memo::{Guard, Table};
use crate::names::Access;
use crate::ty::{Callable, Subst, Ty, Value};
use crate::world::DeclRef;
use crate::{FileRef, Module, Reader, Rules, ScopeRef, Semantics, Trails, World};

/// The state of resolving one file.
pub(crate) struct Evaluator<'w> {
    pub file: FileRef<'w>,
    pub reader: Reader<'w>,
    pub guard: Guard,
    pub values: Table<(FileRef<'w>, ExprId, Space), Value<'w>>,
    pub exports: Table<(ScopeRef<'w>, Name, Space, Access), Value<'w>>,
    pub lineages: Table<Ty<'w>, Rc<Lineage<'w>>>,
    pub extensions: Table<Name, Rc<[DeclRef<'w>]>>,
    pub extensions_by_file: FxHashMap<FileRef<'w>, FxHashMap<Name, Vec<DeclRef<'w>>>>,
    pub scoped_extensions: Table<(ScopeRef<'w>, Name), Rc<[Value<'w>]>>,
    pub parts: FxHashMap<DeclRef<'w>, Option<Rc<[DeclRef<'w>]>>>,
    pub main_places: FxHashMap<SymbolId, SymbolId>,
    pub in_scope: Table<DeclRef<'w>, bool>,
    pub selections: Table<(FileRef<'w>, ExprId, bool), Rc<Selection<'w>>>,
    pub trails: Table<(FileRef<'w>, ExprId), Trails>,
}

impl<'w> Evaluator<'w> {
    pub fn new(world: &'w dyn World, file: FileRef<'w>) -> Evaluator<'w> {
        Evaluator {
            file,
            reader: Reader::new(world, file),
            guard: Guard::new(),
            values: Table::default(),
            exports: Table::default(),
            lineages: Table::default(),
            extensions: Table::default(),
            extensions_by_file: FxHashMap::default(),
            scoped_extensions: Table::default(),
            parts: FxHashMap::default(),
            main_places: FxHashMap::default(),
            in_scope: Table::default(),
            selections: Table::default(),
            trails: Table::default(),
        }
    }

    pub fn value(&mut self, file: FileRef<'w>, expr: ExprId) -> Value<'w> {
        self.value_in(file, expr, Space::ANY)
    }

    /// The type of an expression. What is missing has an unknown one.
    pub fn ty(&mut self, file: FileRef<'w>, expr: ExprId) -> Ty<'w> {
        self.value(file, expr).ty.or_unknown()
    }

    /// The value of an expression that a lookup in `wanted` has led to. Only an import heeds it.
    pub fn value_in(&mut self, file: FileRef<'w>, expr: ExprId, wanted: Space) -> Value<'w> {
        let wanted = match file.facts()[expr] {
            Expr::Unknown => return Ty::Unknown.into(),
            Expr::Null => return Ty::Null.into(),
            Expr::Name { space, .. } | Expr::Member { space, .. } if space != Space::ANY => space,
            Expr::Name { .. } | Expr::Member { .. } | Expr::FirstOf(_) => wanted,
            _ => Space::ANY,
        };
        let evaluate = |this: &mut Self| {
            let value = this.evaluate(file, expr, wanted);
            Value {
                ty: value.ty.bounded(),
                ..value
            }
        };
        self.memoised(|this| &mut this.values, (file, expr, wanted), evaluate)
            .unwrap_or(Value::MISSING)
    }

    fn evaluate(&mut self, file: FileRef<'w>, expr: ExprId, space: Space) -> Value<'w> {
        match &file.facts()[expr] {
            Expr::Unknown => Ty::Unknown.into(),
            Expr::Null => Ty::Null.into(),
            Expr::Text(_) => {
                let string = self.rules(file.language).semantics().string_type;
                self.builtin_instance(file.language, string, None).into()
            }
            Expr::Decl(id) => self.declared(file.decl(*id)),
            Expr::Name { name, scope, .. } if space.asks_receivers() => {
                self.lookup_on_receivers(file.scope(*scope), *name, space)
            }
            Expr::Name { name, scope, .. } => self.lookup(file.scope(*scope), *name, space),
            Expr::Fixture {
                name,
                scope,
                overridden,
            } => self.fixture(file.scope(*scope), *name, *overridden),
            Expr::Builtin(name) => self.builtin_of_family(file.language, *name),
            Expr::Module { path, scope } => self.module(file.scope(*scope), *path),
            Expr::Member {
                of,
                name,
                extended_in,
                ..
            } => match file.facts()[*of] {
                Expr::Super(decl) => self.inherited_member(file.decl(decl), *name, space),
                Expr::Qualifier { .. } => {
                    self.qualified_member(file, *of, (*name, space), *extended_in)
                }
                _ => {
                    let receiver = self.value(file, *of).ty;
                    match extended_in {
                        Some(scope) => {
                            self.extended_member(&receiver, *name, space, file.scope(*scope))
                        }
                        None => self.member(&receiver, *name, space),
                    }
                }
            },
            Expr::Implementation { member, interface } => {
                self.implementation(file, *member, *interface)
            }
            Expr::Call { .. } => self.call_result(file, expr).into(),
            Expr::Apply { generic, arguments } => self.apply(file, *generic, arguments),
            Expr::Instance(of) => self.value(file, *of).ty.instance().into(),
            Expr::TypeOf(of) => self.value(file, *of).ty.as_value().into(),
            Expr::This(decl) => Ty::Var(self.main_part(file.decl(*decl))).into(),
            Expr::Super(decl) => {
                let bases = self.bases(file.decl(*decl), &Subst::default());
                bases.into_iter().next().unwrap_or(Ty::Unknown).into()
            }
            Expr::Tuple(parts) => Ty::Tuple(self.types(file, parts).into()).into(),
            Expr::Element {
                of,
                index,
                otherwise,
            } => match self.element(file, *of, *index) {
                Ty::Missing => self.value(file, *otherwise),
                part => part.into(),
            },
            Expr::Union(parts) => {
                let parts = parts.iter().map(|part| self.value(file, *part));
                let any = Value::union(parts.collect());
                Value {
                    ty: self.common_type(any.ty),
                    ..any
                }
            }
            Expr::Intersection(parts) => {
                let parts = self.types(file, parts);
                self.all_of(parts).into()
            }
            Expr::FirstOf(choices) => choices
                .iter()
                .map(|choice| self.value_in(file, *choice, space))
                .find(Value::exists)
                .unwrap_or(Value::MISSING),
            Expr::FirstKnown(choices) => self.first_known(file, choices),
            Expr::Qualifier { of, with_types } => self.qualifier(file, *of, *with_types),
            Expr::Unwrap { value, member } => self.unwrap(file, *value, *member),
            Expr::Narrow { value, to } => Value {
                ty: self.narrow(file, *value, *to),
                ..self.value(file, *value)
            },
            Expr::Exclude { value, from } => Value {
                ty: self.exclude(file, *value, *from),
                ..self.value(file, *value)
            },
            Expr::Destructure {
                value,
                pattern,
                field,
            } => self.destructure(file, *value, *pattern, *field),
            Expr::Expected { call, index } => self.expected(file, *call, *index as usize).into(),
            Expr::Parameter { of, index } => {
                let function = self.ty(file, *of);
                self.parameter_of(&function, *index as usize).into()
            }
            Expr::Result(of) => {
                let function = self.ty(file, *of);
                self.result_of(&function).into()
            }
            Expr::Receiver(of) => {
                let function = self.ty(file, *of);
                self.receiver_of(&function).into()
            }
        }
    }

    /// The value that naming a declaration gives.
    pub fn declared(&mut self, decl: DeclRef<'w>) -> Value<'w> {
        let decl = self.main_part(decl);
        let instance = Ty::Instance(decl, Subst::default());
        let ty = match decl.get().kind {
            DeclKind::Module => match decl.members() {
                Some(scope) => Ty::Module(Rc::new(Module::of(scope))),
                None => Ty::Unknown,
            },
            DeclKind::Type | DeclKind::Interface => instance.as_value(),
            DeclKind::Object => instance,
            DeclKind::Variant if decl.get().signature.is_none() => self.built_by(decl),
            DeclKind::Function | DeclKind::Lambda | DeclKind::Variant => {
                Ty::Function(Rc::new([Callable::new(decl, Subst::default())]))
            }
            DeclKind::Alias | DeclKind::Extension => {
                self.ty(decl.file, decl.get().value).as_value()
            }
            DeclKind::TypeParameter => Ty::Var(decl).as_value(),
            DeclKind::Data => self.ty(decl.file, decl.get().value),
        };
        Value::named(ty, decl)
    }

    fn first_known(&mut self, file: FileRef<'w>, choices: &[ExprId]) -> Value<'w> {
        let mut value = Value::MISSING;
        for choice in choices {
            value = self.value(file, *choice);
            let is_known = match value.ty {
                Ty::Instance(..) => !self.is_root(&value.ty),
                Ty::Var(decl) => decl.get().kind != DeclKind::TypeParameter,
                Ty::Function(_) | Ty::Tuple(_) | Ty::Type(_) => true,
                _ => false,
            };
            if is_known {
                break;
            }
        }
        value
    }

    fn element(&mut self, file: FileRef<'w>, of: ExprId, index: u32) -> Ty<'w> {
        let whole = self.ty(file, of);
        let mut parts = Vec::new();
        for alternative in whole.alternatives() {
            let tuple = match alternative {
                Ty::Tuple(tuple) => Some(tuple.clone()),
                Ty::Instance(..) => self.lineage(alternative).tuple.clone(),
                Ty::Function(overloads) if overloads[0].parameters().len() == 1 => {
                    let only = self.parameter_of(alternative, 0);
                    self.lineage(&only).tuple.clone()
                }
                _ => None,
            };
            parts.extend(tuple.and_then(|tuple| tuple.get(index as usize).cloned()));
        }
        Ty::union(parts)
    }

    fn unwrap(&mut self, file: FileRef<'w>, value: ExprId, member: Name) -> Value<'w> {
        let wrapped = self.value(file, value);
        let mut parts = Vec::new();
        for alternative in wrapped.ty.alternatives() {
            let inner = self.member(alternative, member, Space::ANY);
            // What a type itself holds is not inside its instances.
            let is_static = inner.decls().iter().any(|decl| decl.get().is_static);
            let is_inside = !is_static || matches!(alternative, Ty::Type(_));
            parts.push(if inner.is_declared() && is_inside {
                inner
            } else {
                Value {
                    ty: alternative.clone(),
                    origin: wrapped.origin.clone(),
                }
            });
        }
        Value::union(parts)
    }

    pub fn types(&mut self, file: FileRef<'w>, exprs: &[ExprId]) -> Vec<Ty<'w>> {
        exprs.iter().map(|expr| self.ty(file, *expr)).collect()
    }

    pub fn rules(&self, language: Language) -> &'static dyn Rules {
        self.reader.rules(language)
    }

    /// The semantics of the file that is being resolved.
    pub fn semantics(&self) -> &'static Semantics {
        self.rules(self.file.language).semantics()
    }
}
