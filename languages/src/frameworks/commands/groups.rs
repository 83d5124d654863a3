//! Which group a variable or an expression stands for.

use std::ops::Range;

use rkg_graph::{Expr, ExprId, SymbolId, SymbolIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::is_data;
use crate::frameworks::Scene;
use crate::syntax::Node;

/// The groups that a file has made so far, by where they are kept. Facts know no local variables.
#[derive(Default)]
pub struct Groups<'t> {
    variables: FxHashMap<(SymbolIndex, &'t str), Vec<SymbolId>>,
    values: FxHashMap<Range<usize>, Vec<SymbolId>>,
    returned: FxHashSet<(SymbolIndex, &'t str)>,
    bearers: FxHashSet<SymbolIndex>,
}

impl<'t> Groups<'t> {
    /// `returned` are the expressions that the file's functions return.
    pub fn new(scene: &Scene<'t, '_>, returned: impl Iterator<Item = Node<'t>>) -> Groups<'t> {
        let returned = returned.map(|node| (scene.scope_of(node), node.text()));
        Groups {
            returned: returned.collect(),
            ..Groups::default()
        }
    }

    /// The bearer of the group that `value` makes. A symbol bears only its first.
    pub fn bearer(
        &mut self,
        scene: &mut Scene<'t, '_>,
        value: Node<'t>,
        variable: Option<Node<'t>>,
    ) -> Option<SymbolIndex> {
        let kept = variable.unwrap_or(value);
        let owner = scene.owner_of(kept.line());
        let is_variable = variable.is_some() && is_data(scene.symbol(owner).kind);
        let bearer = match is_variable || self.returned.contains(&(owner, kept.text())) {
            true => owner,
            false => {
                let (file, expr) = (scene.file(), scene.expr_of(variable?)?);
                let (holder, decl) = scene.declarations(file, expr).pop()?;
                let own = holder.facts()[decl].symbol;
                own.filter(|_| holder.path == file.path)?
            }
        };
        self.bearers.insert(bearer).then_some(bearer)
    }

    pub fn keep(
        &mut self,
        scene: &Scene<'t, '_>,
        value: Node<'t>,
        variable: Option<Node<'t>>,
        holders: Vec<SymbolId>,
    ) {
        if let Some(variable) = variable {
            let key = (scene.scope_of(variable), variable.text());
            self.variables.insert(key, holders.clone());
        }
        self.values.insert(value.range(), holders);
    }

    /// Those that this file made for `node`, which is a variable or what made them.
    pub fn made(&self, scene: &Scene<'t, '_>, node: Node<'t>) -> Option<Vec<SymbolId>> {
        let outer = |scope: &SymbolIndex| scene.symbol(*scope).parent;
        let mut scopes = std::iter::successors(Some(scene.scope_of(node)), outer);
        let variable = || scopes.find_map(|scope| self.variables.get(&(scope, node.text())));
        self.values.get(&node.range()).or_else(variable).cloned()
    }

    /// What stands for the group that `node`, whose expression is `expr`, gives.
    pub fn named(&self, scene: &mut Scene<'t, '_>, node: Node<'t>, expr: ExprId) -> Vec<SymbolId> {
        if let Some(made) = self.made(scene, node) {
            return made;
        }
        let facts = scene.file().facts();
        let mut expr = expr;
        // Each of these wraps an earlier expression.
        while let Expr::Narrow { value: inner, .. } | Expr::Element { of: inner, .. } = facts[expr]
            && inner.0 < expr.0
        {
            expr = inner;
        }
        match facts[expr] {
            Expr::Call { callee, .. } | Expr::Result(callee) => scene.targets(callee),
            _ => scene.targets(expr),
        }
    }

    /// As [`named`](Self::named). A function that is given a group holds what it adds to it.
    pub fn holders(
        &self,
        scene: &mut Scene<'t, '_>,
        node: Node<'t>,
        expr: ExprId,
    ) -> Vec<SymbolId> {
        if let Some(made) = self.made(scene, node) {
            return made;
        }
        let (named, scope) = (self.named(scene, node, expr), scene.scope_of(node));
        match named.is_empty() && scene.symbol(scope).kind.is_callable() {
            true => vec![scene.id_of(scope)],
            false => named,
        }
    }
}
