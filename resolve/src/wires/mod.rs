//! A file's [wires](Wire): where it passes functions on, stores them, and calls what was stored.
//!
//! No function's body is read from another file, so what a function does with a parameter stays
//! out of its interface. `given` finds the functions in a value, `held` finds the field or
//! variable that a value was taken from, and `events` finds who listens and who emits.

mod events;
mod given;
mod held;

use std::cell::OnceCell;

use rkg_graph::{
    Certainty, DeclKind, Destination, Edge, EdgeKind, Expr, ExprId, Handover, Name, Part, Passage,
    Site, SiteKind, Space, SymbolFacts, SymbolId, SymbolIndex, SymbolKind, Terminal, Variadic,
    Wire,
};
use rustc_hash::{FxHashMap, FxHashSet};

use self::held::Held;
use crate::calls::{Call, Route};
use crate::derive::between;
use crate::evaluate::Evaluator;
use crate::memo::with_stack;
use crate::pairing::{pair_arguments, pairing_work};
use crate::ty::{Ty, Value};
use crate::world::DeclRef;
use crate::{FileRef, Position};

struct Tracer<'a, 'w> {
    evaluator: &'a mut Evaluator<'w>,
    file: FileRef<'w>,
    /// The file's edges, sorted.
    edges: &'a [Edge],
    /// What the expressions do not show of a call's operands. Equal calls may share an expression,
    /// so the symbol around the call is part of the key.
    operands: FxHashMap<(SymbolIndex, Destination), &'w Handover>,
    /// Where each call is written. Only a lambda needs it.
    call_sites: Option<FxHashMap<ExprId, Position>>,
    /// What each expression was taken from. A variable's expression is part of many others.
    taken_from: FxHashMap<ExprId, Vec<Held>>,
    /// The methods of the prelude that hold on to an argument.
    keepers: OnceCell<Vec<DeclRef<'w>>>,
    /// The symbol around the site or the handover that is being traced, and its position.
    within: SymbolIndex,
    at: Position,
    wires: Vec<Wire>,
}

impl Evaluator<'_> {
    /// It runs last, so that its steps are taken from no edge.
    pub fn wires(&mut self, edges: &[Edge]) -> Vec<Wire> {
        let (file, facts) = (self.file, self.file.facts());
        let operands = facts.handovers.iter().filter(|one| one.is_of_a_call());
        let mut tracer = Tracer {
            evaluator: self,
            file,
            edges,
            operands: operands.map(|one| ((one.from, one.to), one)).collect(),
            call_sites: None,
            taken_from: FxHashMap::default(),
            keepers: OnceCell::new(),
            within: SymbolIndex::MODULE,
            at: (0, 0),
            wires: Vec::new(),
        };
        for (index, site) in facts.sites.iter().enumerate() {
            if site.kind == SiteKind::Call {
                let next = facts.sites.get(index + 1);
                let trace = |tracer: &mut Tracer| tracer.call(site, next);
                tracer.trace(site.from, (site.line, site.column), trace);
            }
        }
        for handover in facts.handovers.iter().filter(|one| !one.is_of_a_call()) {
            let trace = |tracer: &mut Tracer| tracer.handover(handover);
            tracer.trace(handover.from, (handover.line, handover.column), trace);
        }
        tracer.overrides();
        let mut wires = tracer.wires;
        for terminal in wires
            .iter_mut()
            .flat_map(|wire| [&mut wire.from, &mut wire.to])
        {
            terminal.symbol = self.main_place(terminal.symbol);
        }
        wires
    }
}

impl<'w> Tracer<'_, 'w> {
    /// Keeps the wires of one place, unless it runs out of steps.
    fn trace(&mut self, within: SymbolIndex, at: Position, trace: impl FnOnce(&mut Self)) {
        self.evaluator.guard.start_site();
        (self.within, self.at) = (within, at);
        let before = self.wires.len();
        trace(self);
        if self.evaluator.guard.was_cut_short() {
            self.wires.truncate(before);
        }
    }

    fn call(&mut self, site: &Site, next: Option<&Site>) {
        let Some(call) = Call::at(self.file, site.expr) else {
            return;
        };
        let here = self.terminal(site.from, Part::Call(site.name));
        for held in self.called_contents(site.expr, call) {
            self.join(&[held.contents], here, held.key, Passage::Plain);
        }
        if let Some(event) = self.emitted(call) {
            self.join(&[event], here, None, Passage::Plain);
        }

        let is_decorator =
            next.is_some_and(|next| next.kind == SiteKind::Decorator && next.expr == call.callee);
        let facts = self.file.facts();
        let is_applied = matches!(call.arguments, [only] if matches!(facts[only.value],
            Expr::Decl(decl) if facts[decl].symbol == Some(site.from)));
        if is_decorator && !is_applied {
            self.decorate_with_result(call);
        }
        for index in 0..call.arguments.len() {
            let given = self.given_as_argument(site.expr, call, index);
            if !given.is_empty() {
                self.pass(&given, (site.expr, call), index, is_decorator && is_applied);
            }
        }
    }

    /// Follows the argument at `index` to an emitter, a container or a parameter.
    fn pass(
        &mut self,
        given: &[Terminal],
        (expr, call): (ExprId, Call<'w>),
        index: usize,
        is_decorated: bool,
    ) {
        if index > 0 && index + 1 == call.arguments.len() {
            for event in self.listened_for(call) {
                self.join(given, event, None, Passage::Plain);
            }
        }
        let Some(edge) = self.only_callee(self.at) else {
            for held in self.containers_keeping(call, index) {
                let key = self.first_key(call).or(held.key);
                self.join(given, held.contents, key, Passage::Plain);
            }
            return;
        };
        let passage = match (is_decorated, edge.is_exact) {
            (true, _) => Passage::Decorator,
            (false, true) => Passage::Exact,
            (false, false) => Passage::Plain,
        };
        if let Some(parameter) = self.parameter(edge, (expr, call), index) {
            let key = self.first_key(call);
            let before = self.wires.len();
            self.join(given, parameter, key, passage);
            let delegations = self.evaluator.semantics().delegations;
            let is_delegation = delegations.contains(&edge.name.as_str());
            let builds = self.built_class(expr).filter(|_| !is_delegation);
            for wire in &mut self.wires[before..] {
                wire.builds = builds;
            }
        }
    }

    fn built_class(&mut self, call: ExprId) -> Option<SymbolId> {
        let selection = self.evaluator.select(self.file, call);
        match &selection.callees.first()?.route {
            Route::Constructs(Ty::Instance(class, _)) => class.target(),
            _ => None,
        }
    }

    /// What takes the argument at `index` of the call that `edge` is of.
    fn parameter(
        &mut self,
        edge: Edge,
        (expr, call): (ExprId, Call<'w>),
        index: usize,
    ) -> Option<Terminal> {
        let selection = self.evaluator.select(self.file, expr);
        let callable = &selection.callees.first()?.callable;
        let work = pairing_work(callable, call.arguments);
        self.evaluator.guard.may_scan(work).then_some(())?;
        let parameter = pair_arguments(callable, call.arguments).parameters[index]?;
        if parameter.variadic == Some(Variadic::Labelled) {
            return None;
        }
        // A record has no constructor to store its fields.
        if callable.decl.get().kind == DeclKind::Type {
            let field = (self.evaluator).own_member(callable.decl, parameter.name, Space::DATA);
            if let Some(contents) = contents_of(&field) {
                return Some(contents);
            }
        }
        Some(Terminal {
            symbol: edge.target?,
            part: Part::Parameter(parameter.name),
        })
    }

    /// The current symbol is given to whatever `call` returns, as under `@route("/")`.
    fn decorate_with_result(&mut self, call: Call<'w>) {
        if !is_function(self.file.facts()[self.within].kind) {
            return;
        }
        let decorated = [self.terminal(self.within, Part::Function)];
        for event in self.listened_for(call) {
            self.join(&decorated, event, None, Passage::Decorator);
        }
        if let Some(symbol) = self.only_callee(self.at).and_then(|edge| edge.target) {
            let (part, key) = (Part::Decorated, self.first_key(call));
            self.join(
                &decorated,
                Terminal { symbol, part },
                key,
                Passage::Decorator,
            );
        }
    }

    fn handover(&mut self, handover: &Handover) {
        match handover.to {
            Destination::Place(place) => {
                let given = self.given(handover.value, Some(handover));
                if !given.is_empty() && !self.declares_alias(handover.value, place) {
                    for held in self.held(place) {
                        self.join(&given, held.contents, held.key, Passage::Plain);
                    }
                }
            }
            Destination::Result => {
                let facts = self.file.facts();
                if let Expr::Decl(decl) = facts[handover.value]
                    && let (Some(symbol), Some(signature)) =
                        (facts[decl].symbol, &facts[decl].signature)
                    && let [only] = &signature.parameters[..]
                    && only.variadic.is_none()
                {
                    let from = self.terminal(handover.from, Part::Decorated);
                    let to = self.terminal(symbol, Part::Parameter(only.name));
                    self.join(&[from], to, None, Passage::Plain);
                }
            }
            Destination::Argument { .. } | Destination::Receiver { .. } => {}
        }
    }

    /// Whether an assignment outside any function declares `place` as one more name for a function.
    fn declares_alias(&mut self, value: ExprId, place: ExprId) -> bool {
        let facts = self.file.facts();
        let is_table = matches!(facts[value], Expr::Instance(_) | Expr::Tuple(_));
        let around = facts[self.within].kind;
        if is_table || around.is_callable() || around == SymbolKind::Field {
            return false;
        }
        let is_here = |symbol: &SymbolFacts| {
            let mut locations = symbol.locations.iter();
            locations.any(|location| location.span.contains(self.at.0))
        };
        // Only this file's places may be read: those of another are no part of its interface.
        let named = self.evaluator.value(self.file, place);
        let mut own = named.decls().iter().filter(|decl| decl.file == self.file);
        own.any(|decl| decl.symbol().is_some_and(is_here))
    }

    /// What is passed to a method may arrive in its overrides.
    fn overrides(&mut self) {
        let mut bases: FxHashMap<SymbolId, Vec<&Edge>> = FxHashMap::default();
        for edge in self.edges {
            if edge.kind == EdgeKind::Overrides {
                let method = self.file.symbol_id(edge.from);
                bases.entry(method).or_default().push(edge);
            }
        }
        let mut seen = FxHashSet::default();
        for index in 0..self.wires.len() {
            let to = self.wires[index].from;
            if !matches!(to.part, Part::Parameter(_) | Part::Decorated) || !seen.insert(to) {
                continue;
            }
            for edge in bases.get(&to.symbol).into_iter().flatten() {
                self.at = (edge.line, edge.column);
                let base = edge.target.map(|symbol| Terminal { symbol, ..to });
                self.join(base.as_slice(), to, None, Passage::Override);
            }
        }
    }

    fn join(&mut self, from: &[Terminal], to: Terminal, key: Option<Name>, passage: Passage) {
        let (line, column) = self.at;
        self.wires.extend(from.iter().map(|&from| Wire {
            line,
            column,
            from,
            to,
            key,
            passage,
            builds: None,
        }));
    }

    /// The edge of the call at a position, if it surely leads to one symbol.
    fn only_callee(&self, at: Position) -> Option<Edge> {
        self.only_edge(at, EdgeKind::Calls)
    }

    fn only_edge(&self, at: Position, kind: EdgeKind) -> Option<Edge> {
        let there = between(self.edges, at, at, |edge| (edge.line, edge.column));
        let mut found = there.iter().filter(|edge| edge.kind == kind);
        match (found.next(), found.next()) {
            (Some(edge), None) if edge.certainty == Certainty::Resolved => Some(*edge),
            _ => None,
        }
    }

    fn first_key(&mut self, call: Call<'w>) -> Option<Name> {
        self.key(call.arguments.first()?.value)
    }

    /// The text of a literal, or the id of a constant.
    fn key(&mut self, expr: ExprId) -> Option<Name> {
        match &self.file.facts()[expr] {
            Expr::Text(text) if !text.is_empty() => Some(Name::from(text)),
            Expr::Name { .. } | Expr::Member { .. } => {
                let value = self.value(expr);
                let decl = value.decls().first()?;
                let kind = decl.symbol()?.kind;
                let is_fixed = matches!(kind, SymbolKind::Constant | SymbolKind::Variant);
                Some(decl.target().filter(|_| is_fixed)?.to_string().into())
            }
            _ => None,
        }
    }

    /// Runs one level of a recursion over expressions, for the price of a step.
    fn deeper<T>(&mut self, run: impl FnOnce(&mut Self) -> Vec<T>) -> Vec<T> {
        if !self.evaluator.guard.enter() {
            return Vec::new();
        }
        let found = with_stack(|| run(self));
        self.evaluator.guard.leave();
        found
    }

    fn value(&mut self, expr: ExprId) -> Value<'w> {
        self.evaluator.value(self.file, expr)
    }

    fn terminal(&self, symbol: SymbolIndex, part: Part) -> Terminal {
        let symbol = self.file.symbol_id(symbol);
        Terminal { symbol, part }
    }
}

/// The contents of the field or variable that a value names.
fn contents_of(value: &Value<'_>) -> Option<Terminal> {
    use SymbolKind::{Constant, Field, Variable};
    let [decl] = value.decls() else {
        return None;
    };
    let is_data = matches!(decl.symbol()?.kind, Field | Variable | Constant);
    Some(Terminal {
        symbol: decl.target().filter(|_| is_data)?,
        part: Part::Contents,
    })
}

fn is_function(kind: SymbolKind) -> bool {
    matches!(kind, SymbolKind::Function | SymbolKind::Method)
}

/// Whether a value names anything that the repository declares.
fn is_ours(value: &Value<'_>) -> bool {
    value.decls().iter().any(|decl| !decl.file.is_prelude())
}
