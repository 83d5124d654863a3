//! The field or variable that a value was taken from, through any containers inside it.
//!
//! Containers need no types. Only a holder that was given a function makes an edge, so whatever a
//! library takes out of it and is then called can only be one of those functions.

use rkg_graph::{DeclKind, Destination, Expr, ExprId, Name, Space, Terminal};

use super::given::kept_by;
use super::{Tracer, contents_of, is_ours};
use crate::FileRef;
use crate::calls::Call;
use crate::ty::{Callable, Subst, Ty};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Held {
    pub contents: Terminal,
    /// The literal or constant that picked it out.
    pub key: Option<Name>,
}

impl Held {
    fn whole(contents: Terminal) -> Held {
        Held {
            contents,
            key: None,
        }
    }
}

/// What a method that every function has does with its receiver.
#[derive(PartialEq, Eq)]
pub(super) enum FunctionMember {
    Calls,
    /// Gives back a function of the same type.
    Binds,
}

impl<'w> Tracer<'_, 'w> {
    /// The holders whose contents a call runs.
    pub(super) fn called_contents(&mut self, expr: ExprId, call: Call<'w>) -> Vec<Held> {
        match self.file.facts()[call.callee] {
            Expr::Member { of, name, .. } if contents_of(&self.value(call.callee)).is_none() => {
                self.invoked(expr, of, name)
            }
            // In `wrap(stored)(...)`, the wrapper is there to call what it was given.
            Expr::Call { ref arguments, .. } => match (self.held(call.callee), &arguments[..]) {
                (held, [only]) if held.is_empty() => self.held(only.value),
                (held, _) => held,
            },
            Expr::Name { .. } => Vec::from_iter(self.holder(call.callee).map(Held::whole)),
            _ => self.held(call.callee),
        }
    }

    /// The holders of a receiver, where its method `name` is how a function is called.
    fn invoked(&mut self, call: ExprId, receiver: ExprId, name: Name) -> Vec<Held> {
        let semantics = self.evaluator.semantics();
        if semantics.nominal.is_none() && semantics.function_type.is_none() {
            return Vec::new();
        }
        let origin = (self.operands).get(&(self.within, Destination::Receiver { call }));
        let held = self.held(origin.map_or(receiver, |handover| handover.value));
        if held.is_empty() {
            return held;
        }
        let is_call = if semantics.nominal.is_some() {
            let ty = self.evaluator.ty(self.file, receiver);
            let method = self.evaluator.functional_method(&ty);
            method.is_some_and(|method| method.decl.get().name == name)
                || self.is_own_function(&ty, name)
        } else {
            self.function_member(name) == Some(FunctionMember::Calls)
        };
        if is_call { held } else { Vec::new() }
    }

    /// Whether the prelude gives a function a field of that name which holds the function itself.
    fn is_own_function(&mut self, ty: &Ty<'w>, name: Name) -> bool {
        let Ty::Function(own) = ty else {
            return false;
        };
        let member = self.evaluator.member(ty, name, Space::DATA).ty;
        matches!(member, Ty::Function(held) if held[0].decl == own[0].decl)
    }

    pub(super) fn function_member(&mut self, name: Name) -> Option<FunctionMember> {
        let class = self.evaluator.semantics().function_type?;
        let function = (self.evaluator).builtin_instance(self.file.language, Some(class), None);
        let Ty::Instance(class, _) = function else {
            return None;
        };
        let member = self.evaluator.own_member(class, name, Space::FUNCTION);
        let Ty::Function(_) = member.ty else {
            return None;
        };
        Some(match self.evaluator.result_of(&member.ty) {
            Ty::Var(_) => FunctionMember::Binds,
            _ => FunctionMember::Calls,
        })
    }

    /// The holders that a library's method stores the argument at `index` in. Few containers have
    /// a known type, so any method of the prelude with that name will do.
    pub(super) fn containers_keeping(&mut self, call: Call<'w>, index: usize) -> Vec<Held> {
        let Expr::Member { of, name, .. } = self.file.facts()[call.callee] else {
            return Vec::new();
        };
        let keepers = self.keepers.get_or_init(|| {
            let prelude = self.evaluator.rules(self.file.language).prelude().iter();
            let decls = prelude.flat_map(|file| FileRef(file).decls());
            let methods = decls.filter(|decl| decl.owner().is_some() && !decl.get().is_static);
            methods
                .filter(|&method| kept_by(method).is_some())
                .collect()
        });
        let mut methods = keepers.clone();
        methods.retain(|method| method.get().name == name);
        let keeps = |method| self.keeps(&Callable::new(method, Subst::default()), call, index);
        if !methods.into_iter().any(keeps) || is_ours(&self.value(call.callee)) {
            return Vec::new();
        }
        self.held(of)
    }

    pub(super) fn held(&mut self, expr: ExprId) -> Vec<Held> {
        if let Some(contents) = self.holder(expr) {
            return vec![Held::whole(contents)];
        }
        if let Some(known) = self.taken_from.get(&expr) {
            return known.clone();
        }
        let found = self.deeper(|this| this.held_inside(expr));
        if !self.evaluator.guard.was_cut_short() {
            self.taken_from.insert(expr, found.clone());
        }
        found
    }

    /// The field or variable that the expression itself names.
    pub(super) fn holder(&mut self, expr: ExprId) -> Option<Terminal> {
        match self.file.facts()[expr] {
            Expr::Name { .. }
            | Expr::Member { .. }
            | Expr::Decl(_)
            | Expr::Narrow { .. }
            | Expr::Destructure { .. } => contents_of(&self.value(expr)),
            _ => None,
        }
    }

    fn held_inside(&mut self, expr: ExprId) -> Vec<Held> {
        let facts = self.file.facts();
        match facts[expr] {
            // A protocol's member, a part of a tuple, or what an option wraps.
            Expr::Member {
                of,
                space: Space::DATA,
                ..
            }
            | Expr::Destructure { value: of, .. }
                if !is_ours(&self.value(expr)) =>
            {
                self.held(of)
            }
            // The parts of a holder that is a tuple have different jobs.
            Expr::Element { of, .. } if self.holder(of).is_none() => self.held(of),
            Expr::Instance(ty) if let Expr::TypeOf(value) = facts[ty] => self.held(value),
            Expr::Unwrap { value, .. } | Expr::Exclude { value, .. } => self.held(value),
            Expr::Narrow { value, to } => self.held_by_any(&[value, to]),
            Expr::Union(ref parts) | Expr::FirstOf(ref parts) => self.held_by_any(parts),
            // A copy such as `[...listeners]`.
            Expr::Instance(ty)
                if let Expr::Apply { generic, arguments } = &facts[ty]
                    && let (Expr::Builtin(_), [items]) = (&facts[*generic], &arguments[..]) =>
            {
                self.held(items.value)
            }
            // The lambda in `listeners.forEach(...)` is given the items.
            Expr::Parameter { of, .. }
                if let Expr::Expected { call, .. } = facts[of]
                    && let Some(call) = Call::at(self.file, call) =>
            {
                self.held_by_receiver(call)
            }
            _ => match Call::at(self.file, expr) {
                Some(call) => self.taken_by(call),
                None => Vec::new(),
            },
        }
    }

    fn held_by_any(&mut self, parts: &[ExprId]) -> Vec<Held> {
        let mut all = Vec::new();
        for &part in parts {
            for held in self.held(part) {
                if self.evaluator.guard.may_scan(all.len()) && !all.contains(&held) {
                    all.push(held);
                }
            }
        }
        all
    }

    /// What a library's method takes from its receiver, or the prelude's function from its first
    /// argument: `hooks.get(name)`, `reversed(hooks)`.
    fn taken_by(&mut self, call: Call<'w>) -> Vec<Held> {
        let mut held = self.held_by_receiver(call);
        if !held.is_empty() {
            let key = self.first_key(call);
            held.iter_mut().for_each(|held| held.key = held.key.or(key));
            return held;
        }
        let callee = self.value(call.callee);
        let is_described = (callee.decls().iter())
            .any(|decl| decl.file.is_prelude() && decl.get().kind != DeclKind::Data);
        match call.arguments.first() {
            // What a lookup gives is not its key.
            Some(first) if is_described && !self.is_on_container(call) => self.held(first.value),
            _ => held,
        }
    }

    fn held_by_receiver(&mut self, call: Call<'w>) -> Vec<Held> {
        match self.file.facts()[call.callee] {
            Expr::Member { of, .. } if !is_ours(&self.value(call.callee)) => self.held(of),
            _ => Vec::new(),
        }
    }

    fn is_on_container(&mut self, call: Call<'w>) -> bool {
        matches!(self.file.facts()[call.callee], Expr::Member { of, .. }
            if matches!(self.value(of).ty, Ty::Instance(_, subst) if !subst.is_empty()))
    }
}
