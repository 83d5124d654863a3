//! The functions that a value is or contains, and the parameters that may stand for some.

use rkg_graph::{
    DeclId, DeclKind, Destination, EdgeKind, Expr, ExprId, Handover, Parameter, Part, Passing,
    Site, SiteKind, SymbolId, Terminal,
};

use super::held::FunctionMember;
use super::{Tracer, is_function};
use crate::calls::Call;
use crate::pairing::pair_arguments;
use crate::ty::Callable;
use crate::world::DeclRef;

/// The parameter of a prelude's function whose argument is held on to: by the receiver of a
/// method, or else by the result. A prelude marks it by its name.
pub(super) fn kept_by(function: DeclRef<'_>) -> Option<&Parameter> {
    let mut parameters = function.get().signature.as_ref()?.parameters.iter();
    parameters.find(|parameter| parameter.name == "kept")
}

impl<'w> Tracer<'_, 'w> {
    pub(super) fn given_as_argument(
        &mut self,
        expr: ExprId,
        call: Call<'w>,
        index: usize,
    ) -> Vec<Terminal> {
        let value = call.arguments[index].value;
        if matches!(self.file.facts()[value], Expr::Text(_)) {
            return Vec::new();
        }
        let to = Destination::Argument {
            call: expr,
            index: index as u32,
        };
        let handover = self.operands.get(&(self.within, to)).copied();
        self.given(value, handover)
    }

    pub(super) fn given(&mut self, expr: ExprId, handover: Option<&Handover>) -> Vec<Terminal> {
        match handover.and_then(|handover| handover.parameter) {
            Some((function, name)) => vec![self.terminal(function, Part::Parameter(name))],
            None => self.functions_in(expr),
        }
    }

    fn functions_in(&mut self, expr: ExprId) -> Vec<Terminal> {
        let facts = self.file.facts();
        match &facts[expr] {
            Expr::Decl(decl)
                if facts[*decl].symbol.is_none() && facts[*decl].signature.is_some() =>
            {
                Vec::from_iter(self.forwarded_to(*decl))
            }
            Expr::Decl(_) | Expr::Name { .. } | Expr::Member { .. } => {
                Vec::from_iter(self.named_function(expr))
            }
            Expr::Union(parts) => self.functions_in_each(parts),
            // A tuple with anything else in it is a record, whose parts have different jobs.
            Expr::Tuple(parts) => {
                let found = self.functions_in_each(parts);
                if found.len() == parts.len() {
                    found
                } else {
                    Vec::new()
                }
            }
            // A literal of a container is an instance of its type, with the items for arguments.
            Expr::Instance(ty)
                if let Expr::Apply { generic, arguments } = &facts[*ty]
                    && let (Expr::Builtin(_), Some(items)) =
                        (&facts[*generic], arguments.last()) =>
            {
                self.functions_in_each(&[items.value])
            }
            Expr::Call { .. } => self.deeper(|this| this.wrapped(expr)),
            _ => Vec::new(),
        }
    }

    fn functions_in_each(&mut self, parts: &[ExprId]) -> Vec<Terminal> {
        let mut all = Vec::new();
        for &part in parts {
            all.extend(self.deeper(|this| match &this.file.facts()[part] {
                Expr::Tuple(row) => this.only_function_in(row),
                _ => this.functions_in(part),
            }));
        }
        all
    }

    /// Where a row of a table has several functions, a call cannot be told which it runs.
    fn only_function_in(&mut self, row: &[ExprId]) -> Vec<Terminal> {
        let found = self.functions_in_each(row);
        if found.len() == 1 { found } else { Vec::new() }
    }

    fn named_function(&mut self, expr: ExprId) -> Option<Terminal> {
        let value = self.value(expr);
        let (first, others) = value.decls().split_first()?;
        let symbol = first
            .target()
            .filter(|_| first.symbol().is_some_and(|one| is_function(one.kind)))?;
        let symbol = self.evaluator.main_place(symbol);
        let is_only = others.iter().all(|other| self.is_place_of(*other, symbol));
        let part = Part::Function;
        is_only.then_some(Terminal { symbol, part })
    }

    fn is_place_of(&mut self, decl: DeclRef<'w>, symbol: SymbolId) -> bool {
        decl.target()
            .is_some_and(|it| self.evaluator.main_place(it) == symbol)
    }

    /// A lambda is no symbol. One that is written here stands for the function whose result it
    /// returns.
    fn forwarded_to(&mut self, lambda: DeclId) -> Option<Terminal> {
        let facts = self.file.facts();
        let result = facts[lambda].signature.as_ref()?.result;
        let call =
            Call::at(self.file, result).filter(|_| facts[lambda].kind == DeclKind::Lambda)?;
        let call_sites = self.call_sites.get_or_insert_with(|| {
            let sites = facts.sites.iter().filter(|site| {
                matches!(site.kind, SiteKind::Call | SiteKind::Read)
                    && matches!(facts[site.expr], Expr::Call { .. })
            });
            let place = |site: &Site| (site.expr, (site.line, site.column));
            sites.map(place).collect()
        });
        // An earlier call was made before the lambda, which only returns what that gave.
        let at = *call_sites.get(&result).filter(|at| **at > self.at)?;
        let edge = match self.only_callee(at) {
            Some(edge) => Some(edge).filter(|_| self.is_fixed(call.callee)),
            None => self.only_edge(at, EdgeKind::References),
        };
        let symbol = edge?.target?;

        let callee = self.value(call.callee);
        let mut named = callee
            .decls()
            .iter()
            .filter(|decl| self.is_place_of(**decl, symbol));
        let part = Part::Function;
        is_function(named.next()?.symbol()?.kind).then_some(Terminal { symbol, part })
    }

    /// Whether a callee is reached from a name or from `this`. In `(reply) => reply.text()`, the
    /// method is how the lambda answers, and nothing that it forwards to.
    fn is_fixed(&self, mut callee: ExprId) -> bool {
        let facts = self.file.facts();
        while let Expr::Member { of, .. } = facts[callee] {
            callee = of;
        }
        use Expr::{Decl, Module, Name, This};
        matches!(
            facts[callee],
            Name { .. } | Decl(_) | This(_) | Module { .. }
        )
    }

    /// What the standard library puts into the result of a call: `Box::new(f)`, `f.bind(this)`.
    fn wrapped(&mut self, expr: ExprId) -> Vec<Terminal> {
        let Some(call) = Call::at(self.file, expr) else {
            return Vec::new();
        };
        let selection = self.evaluator.select(self.file, expr);
        let callable = selection.callees.first().map(|callee| &callee.callable);
        let Some(callable) = callable.filter(|one| one.decl.file.is_prelude()) else {
            return Vec::new();
        };
        if let Expr::Member { of, name, .. } = self.file.facts()[call.callee]
            && self.function_member(name) == Some(FunctionMember::Binds)
        {
            return self.functions_in(of);
        }
        let is_variant = callable.decl.get().kind == DeclKind::Variant;
        let mut found = Vec::new();
        for index in 0..call.arguments.len() {
            if is_variant || self.keeps(callable, call, index) {
                found.extend(self.given_as_argument(expr, call, index));
            }
        }
        found
    }

    /// Whether the call fits a function of the prelude that holds on to the argument at `index`.
    pub(super) fn keeps(&mut self, callable: &Callable<'w>, call: Call<'w>, index: usize) -> bool {
        let Some(kept) = kept_by(callable.decl) else {
            return false;
        };
        if !self.evaluator.guard.may_scan(call.arguments.len()) {
            return false;
        }
        let pairing = pair_arguments(callable, call.arguments);
        let is_spread = call.arguments[index].passing == Passing::Spread && kept.variadic.is_some();
        pairing.complete && (is_spread || pairing.parameters[index] == Some(kept))
    }
}
