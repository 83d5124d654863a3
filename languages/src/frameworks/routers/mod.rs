//! Follows routers through one file, for the frameworks in which a router is a value with methods.
//!
//! A framework says what each method does. This finds which router a method is called on: through
//! variables, chains of calls and parameters. Symbols are made last, by `plan`, when the file has
//! said all that it knows of each path.

pub mod dialect;
mod plan;

use std::ops::Range;

use rkg_graph::{DeclKind, Expr, ExprId, Signature, SymbolId, SymbolIndex, SymbolKind};
use rkg_resolve::Trails;
use rustc_hash::FxHashMap;

use super::routes::{Named, Path, Route};
use super::{Scene, last_word};
use dialect::{Dialect, Invocation, Value, named_by_callee, receiver_of, value_behind};
pub use plan::{Plan, RouterId};

use crate::syntax::Node;

/// It gives the router that the call's result is, if that is one.
pub type Step = for<'t> fn(&mut Routers<'_, 't, '_>, &Invocation<'t>) -> Option<RouterId>;

pub struct Framework {
    pub dialect: &'static Dialect,
    pub is_router: fn(&Trails) -> bool,
    /// The methods of a router that `step` knows.
    pub methods: &'static [&'static str],
    /// Reads a call of one of them.
    pub step: Step,
    /// Reads what a call that makes a router says of it.
    pub configure: for<'t> fn(&mut Routers<'_, 't, '_>, &Invocation<'t>, RouterId),
}

pub struct Routers<'s, 't, 'w> {
    pub scene: &'s mut Scene<'t, 'w>,
    pub plan: Plan<'t>,
    pub framework: &'static Framework,
    /// By the call's place in the text.
    results: FxHashMap<Range<usize>, RouterId>,
    /// The routers that each local variable has held, with where its scope ends.
    locals: FxHashMap<&'t str, Vec<(usize, RouterId)>>,
    signatures: FxHashMap<SymbolIndex, &'w Signature>,
}

impl Framework {
    pub fn derive(&'static self, scene: &mut Scene<'_, '_>) {
        let calls = scene.calls().into_iter();
        let mut calls: Vec<_> = calls.filter_map(|it| self.dialect.invocation(it)).collect();
        // The order in which they run: a call after its receiver and its arguments.
        calls.sort_by_key(|call| call.node.range().end);
        let decls = scene.file().facts().decls.iter();
        let signatures = decls.filter_map(|decl| decl.symbol.zip(decl.signature.as_deref()));
        let mut routers = Routers {
            signatures: signatures.collect(),
            scene,
            plan: Plan::default(),
            framework: self,
            results: FxHashMap::default(),
            locals: FxHashMap::default(),
        };
        for call in &calls {
            if let Some(router) = routers.read(call) {
                routers.results.insert(call.node.range(), router);
                routers.bind(call, router);
            }
        }
        routers.plan.carry_out(routers.scene);
    }
}

/// What frameworks call.
impl<'t> Routers<'_, 't, '_> {
    pub fn path(&mut self, node: Node<'t>) -> Path<'t> {
        self.framework.dialect.path(self.scene, node)
    }

    pub fn is_router(&mut self, expr: ExprId) -> bool {
        (self.framework.is_router)(&self.scene.trails(expr)) && !self.is_handed_out(expr)
    }

    /// The router that a method is called on.
    pub fn receiver(&mut self, call: &Invocation<'t>) -> Option<RouterId> {
        Some(self.router_of(call.receiver?, call.from))
    }

    /// Adds a route whose last value is its handler, and whose others are its middleware.
    pub fn route(
        &mut self,
        call: &Invocation<'t>,
        on: RouterId,
        mut route: Route<'t>,
        values: &[Value<'t>],
    ) {
        if let Some((last, before)) = values.split_last() {
            let handler = self.framework.dialect.handler(self.scene, *last);
            route.dependencies.extend(self.middleware(before));
            route.dependencies.extend(handler.wrappers);
            route.handlers.extend(handler.named);
            route.inline = handler.inline;
        }
        self.plan.add_route(call, on, route);
    }

    /// The values that have names. Lists of them count as their items.
    pub fn middleware(&mut self, values: &[Value<'t>]) -> Vec<Named<'t>> {
        let mut nodes = Vec::new();
        for Value { node, .. } in values {
            match node.kind() {
                "array" | "spread_element" | "variadic_argument" => nodes.extend(node.children()),
                _ => nodes.push(*node),
            }
        }
        nodes.retain(|node| !(self.framework.dialect.is_lambda)(*node));
        let named = |node| named_by_callee(self.scene, node);
        nodes.into_iter().map(named).collect()
    }

    /// Adds the router `inner` to `outer`, and gives the mount.
    pub fn mount(
        &mut self,
        call: &Invocation<'t>,
        outer: RouterId,
        path: Path<'t>,
        inner: Value<'t>,
    ) -> RouterId {
        let mut routers = vec![self.router_of(inner, call.from)];
        // The function that made it may have given it routes.
        let (file, value) = value_behind(self.scene, inner.expr);
        if let Expr::Call { callee, .. } = file.facts()[value] {
            for (file, decl) in self.scene.declarations(file, callee) {
                let symbol = file.facts()[decl].symbol;
                let maker = symbol.filter(|symbol| file.facts()[*symbol].kind.is_callable());
                routers.extend(maker.map(|it| self.plan.declared(file.symbol_id(it), None)));
            }
        }
        let mount = self.plan.add_group(call, outer, path);
        for router in routers {
            self.plan.mount(mount, router, inner.node);
        }
        mount
    }
}

impl<'t> Routers<'_, 't, '_> {
    fn read(&mut self, call: &Invocation<'t>) -> Option<RouterId> {
        if self.framework.methods.contains(&call.name.text())
            && let Some(receiver) = call.receiver
        {
            let is_ours = self.is_router(receiver.expr);
            return is_ours.then(|| (self.framework.step)(self, call))?;
        }
        self.hand_over(call);
        if !self.is_router(call.expr) {
            return None;
        }
        let router = match self.home_of(call) {
            Some(variable) => self.plan.declared(variable, None),
            None => self.plan.add_local(call),
        };
        self.plan.get(router).made_at = Some(call.node);
        (self.framework.configure)(self, call, router);
        Some(router)
    }

    /// Trails take what a router hands to a lambda, or keeps under a key, for the router itself.
    fn is_handed_out(&self, mut expr: ExprId) -> bool {
        const MAX_STEPS: usize = 16;

        let facts = self.scene.file().facts();
        for _ in 0..MAX_STEPS {
            expr = match &facts[expr] {
                Expr::Parameter { of, .. } => return matches!(facts[*of], Expr::Expected { .. }),
                Expr::Call { callee, arguments } => match (&facts[*callee], &arguments[..]) {
                    (Expr::Member { name, .. }, [key])
                        if *name == "get" && matches!(facts[key.value], Expr::Text(_)) =>
                    {
                        return true;
                    }
                    _ => *callee,
                },
                Expr::Member { of, .. } | Expr::Apply { generic: of, .. } => *of,
                _ => break,
            };
        }
        false
    }

    /// Mounts each function of the repository that is given a router on that router.
    fn hand_over(&mut self, call: &Invocation<'t>) {
        let here = self.scene.file();
        for (file, decl) in self.scene.declarations(here, call.callee) {
            let decl = &file.facts()[decl];
            let Some((symbol, signature)) = decl.symbol.zip(decl.signature.as_deref()) else {
                continue;
            };
            for (index, parameter) in signature.parameters.iter().enumerate() {
                if let Some(given) = call.argument(index, &parameter.name)
                    && (self.framework.is_router)(&self.scene.trails_in(file, parameter.value))
                {
                    let outer = self.router_of(given, call.from);
                    let inner = self.plan.declared(file.symbol_id(symbol), Some(index));
                    let is_new_group = self.plan.is_made_by(outer, given.node);
                    let mount = match is_new_group {
                        true => outer,
                        false => self.plan.add_group(call, outer, Path::default()),
                    };
                    self.plan.mount(mount, inner, call.name);
                }
            }
        }
    }

    /// Where nothing else is known of a router, the symbol `from` that uses it stands for it.
    fn router_of(&mut self, value: Value<'t>, from: SymbolIndex) -> RouterId {
        let range = value.node.range();
        if let Some(router) = self.results.get(&range) {
            return *router;
        }
        if let Some(held) = self.locals.get_mut(value.node.text()) {
            while held.pop_if(|(end, _)| *end < range.start).is_some() {}
            if let Some((_, router)) = held.last() {
                return *router;
            }
        }
        let here = self.scene.file();
        for (file, decl) in self.scene.declarations(here, value.expr) {
            let decl = &file.facts()[decl];
            if let (DeclKind::Data, Some(symbol)) = (decl.kind, decl.symbol) {
                return self.plan.declared(file.symbol_id(symbol), None);
            }
        }
        let outwards = std::iter::successors(Some(from), |it| self.scene.symbol(*it).parent);
        let parameter = |function| {
            let mut parameters = self.signatures.get(&function)?.parameters.iter();
            let index = parameters.position(|it| it.name == value.node.text())?;
            Some((function, Some(index)))
        };
        let (holder, index) = outwards
            .into_iter()
            .find_map(parameter)
            .unwrap_or((from, None));
        self.plan.declared(self.scene.id_of(holder), index)
    }

    /// The variable or the field that a new router is kept in, at the end of its chain of calls.
    fn home_of(&mut self, call: &Invocation<'t>) -> Option<SymbolId> {
        let next = |node: &Node<'t>| {
            let outer = node.parent()?.parent()?;
            (receiver_of(outer) == Some(*node)).then_some(outer)
        };
        let whole = std::iter::successors(Some(call.node), next).last()?;
        let binding = (self.framework.dialect.binding_of)(whole)?;
        self.variable(binding.name, call.from)
    }

    fn variable(&mut self, name: Node<'t>, from: SymbolIndex) -> Option<SymbolId> {
        let around = self.scene.symbol(from);
        let is_data = matches!(
            around.kind,
            SymbolKind::Constant | SymbolKind::Variable | SymbolKind::Field
        );
        match is_data && around.name == last_word(name.text()) {
            true => Some(self.scene.id_of(from)),
            false => self.scene.targets_of(name).first().copied(),
        }
    }

    fn bind(&mut self, call: &Invocation<'t>, router: RouterId) {
        let Some(binding) = (self.framework.dialect.binding_of)(call.node) else {
            return;
        };
        if let Some(variable) = self.variable(binding.name, call.from) {
            let variable = self.plan.declared(variable, None);
            return self.plan.mount(router, variable, binding.name);
        }
        let mut around = call.node.ancestors();
        let scope = around.find(|node| binding.scopes.contains(&node.kind()));
        let end = scope.map_or(usize::MAX, |scope| scope.range().end);
        let held = self.locals.entry(binding.name.text()).or_default();
        held.push((end, router));
    }
}

/// Whether a trail from `package` has only `words`: the ways to make a router, and its methods.
pub fn has_only(trails: &Trails, package: &str, words: &[&[&str]]) -> bool {
    let is_known = |word: &str| words.iter().any(|list| list.contains(&word));
    let mut rests = trails.within(package);
    rests.any(|rest| rest.split(['.', '/']).skip(1).all(is_known))
}
