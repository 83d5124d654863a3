//! What a rule works with: a file's syntax, beside the resolver's answers about it.

use std::ops::{Deref, DerefMut};

use rkg_graph::{
    Argument, EdgeKind, Expr, ExprId, LabelKind, Name, Site, SiteKind, SymbolId, SymbolIndex,
    SymbolKind,
};
use rkg_resolve::{Deriver, NewEdge, NewSymbol, Trails};

use crate::syntax::Node;

pub struct Scene<'t, 'w> {
    deriver: &'t mut Deriver<'w>,
    pub root: Node<'t>,
    /// What new edges and listed symbols are credited to. At first, the rule's name.
    pub rule: Name,
}

/// A written call. Local variables are no sites, so their values are found here.
#[derive(Clone, Copy)]
pub struct Call<'t, 'w> {
    /// The callee's last name.
    pub name: Node<'t>,
    pub expr: ExprId,
    pub callee: ExprId,
    pub receiver: Option<ExprId>,
    pub arguments: &'w [Argument],
    pub from: SymbolIndex,
}

/// Questions.
impl<'t, 'w> Scene<'t, 'w> {
    pub(super) fn new(deriver: &'t mut Deriver<'w>, root: Node<'t>, rule: &str) -> Self {
        let rule = Name::from(rule);
        Scene {
            deriver,
            root,
            rule,
        }
    }

    /// The sites of a kind, each with the token of its name, in the order of the text.
    pub fn sites_of(&self, is_wanted: impl Fn(SiteKind) -> bool) -> Vec<(&'w Site, Node<'t>)> {
        let sites = self.sites().iter().filter(|site| is_wanted(site.kind));
        let with_name = |site: &&'w Site| Some((*site, self.token_of(site)?));
        sites.filter_map(with_name).collect()
    }

    /// Every call, in the order of the text.
    pub fn calls(&self) -> Vec<Call<'t, 'w>> {
        let sites = self.sites().iter();
        sites.filter_map(|site| self.call_of(site)).collect()
    }

    /// The calls of what `package` has under one of `endings`, by whatever name they are written.
    pub fn calls_of(&mut self, package: &str, endings: &[&str]) -> Vec<Call<'t, 'w>> {
        let mut calls = self.calls();
        calls.retain(|call| self.trails(call.callee).is_any(package, endings));
        calls
    }

    /// The call whose callee's last name is `name`.
    pub fn call_at(&self, name: Node<'t>) -> Option<Call<'t, 'w>> {
        let sites = self.sites_between(name.position(), name.position());
        sites.iter().find_map(|site| self.call_of(site))
    }

    pub fn call_of(&self, site: &Site) -> Option<Call<'t, 'w>> {
        let facts = self.file().facts();
        let (SiteKind::Call, Expr::Call { callee, arguments }) = (site.kind, &facts[site.expr])
        else {
            return None;
        };
        let named = match facts[*callee] {
            Expr::Apply { generic, .. } => generic,
            _ => *callee,
        };
        Some(Call {
            name: self.token_of(site)?,
            expr: site.expr,
            callee: *callee,
            receiver: match facts[named] {
                Expr::Member { of, .. } => Some(of),
                _ => None,
            },
            arguments,
            from: site.from,
        })
    }

    fn token_of(&self, site: &Site) -> Option<Node<'t>> {
        self.root.starting_at((site.line, site.column))
    }

    /// The expression of a name or a path, such as `views.index`: that of its last token's site.
    pub fn expr_of(&self, path: Node<'t>) -> Option<ExprId> {
        let last = path.last_position();
        let site = self.sites_between(last, last).first()?;
        Some(self.call_of(site).map_or(site.expr, |call| call.callee))
    }

    /// As [`Deriver::trails`], for a name or a path.
    pub fn trails_of(&mut self, path: Node<'t>) -> Trails {
        let expr = self.expr_of(path);
        expr.map(|expr| self.trails(expr)).unwrap_or_default()
    }

    /// As [`Deriver::targets`], for a name or a path.
    pub fn targets_of(&mut self, path: Node<'t>) -> Vec<SymbolId> {
        let expr = self.expr_of(path);
        expr.map(|expr| self.targets(expr)).unwrap_or_default()
    }

    /// The repository's types that are named anywhere in `node`, as in `Json<Vec<Cart>>`.
    pub fn types_named_in(&self, node: Node<'t>) -> Vec<SymbolId> {
        let edges = self.edges_between(node.position(), node.last_position());
        let types = edges.iter().filter(|edge| edge.kind == EdgeKind::UsesType);
        types.filter_map(|edge| edge.target).collect()
    }
}

/// Additions.
impl<'t> Scene<'t, '_> {
    /// A symbol that spans `node` and has its first line as signature.
    pub fn derive(
        &mut self,
        kind: SymbolKind,
        name: &str,
        parent: SymbolIndex,
        node: Node<'t>,
    ) -> SymbolIndex {
        self.add_symbol(NewSymbol {
            kind,
            name,
            parent,
            span: node.span(),
            signature: node.text().lines().next().unwrap_or_default(),
        })
    }

    /// Puts a symbol in a listing, as this rule's.
    pub fn list(&mut self, symbol: SymbolIndex, listing: LabelKind, at: Node<'t>) {
        let rule = self.rule;
        self.add_label(symbol, listing, &rule, at.line());
    }

    pub fn label(&mut self, symbol: SymbolIndex, kind: LabelKind, value: &str, at: Node<'t>) {
        self.add_label(symbol, kind, value, at.line());
    }

    /// An edge to each target, under the text of `at`.
    pub fn link(
        &mut self,
        from: SymbolIndex,
        kind: EdgeKind,
        targets: impl IntoIterator<Item = SymbolId>,
        at: Node<'t>,
    ) {
        for target in targets {
            self.link_as(at.text(), from, kind, target, at);
        }
    }

    pub fn link_as(
        &mut self,
        name: &str,
        from: SymbolIndex,
        kind: EdgeKind,
        target: SymbolId,
        at: Node<'_>,
    ) {
        let rule = self.rule;
        self.add_edge(NewEdge {
            kind,
            from,
            target: Some(target),
            name,
            at: at.position(),
            rule,
        });
    }

    /// As [`Deriver::adopt`], for all that is in `node`.
    pub fn adopt_all_in(&mut self, by: SymbolIndex, node: Node<'t>) {
        self.adopt(by, node.position(), node.last_position());
    }
}

impl<'w> Deref for Scene<'_, 'w> {
    type Target = Deriver<'w>;

    fn deref(&self) -> &Deriver<'w> {
        self.deriver
    }
}

impl DerefMut for Scene<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.deriver
    }
}
