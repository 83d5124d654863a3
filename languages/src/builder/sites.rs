//! Sites: the places in the text that may become edges.

use std::ops::Range;

use rkg_graph::{DeclId, Expr, ExprId, Name, Site, SiteKind, Space, SymbolIndex};

use super::Builder;
use crate::syntax::Node;

impl Builder {
    /// A site at the name `at`.
    pub fn site(&mut self, kind: SiteKind, expr: ExprId, at: Node<'_>) {
        self.named_site(kind, expr, at, at.name());
    }

    pub fn named_site(&mut self, kind: SiteKind, expr: ExprId, at: Node<'_>, name: Name) {
        self.facts.sites.push(Site {
            kind,
            expr,
            name,
            line: at.line(),
            column: at.column(),
            from: self.symbol,
        });
    }

    /// A site for a use of `expr`, unless it is a local value that cannot name a declaration.
    pub fn read(&mut self, expr: ExprId, at: Node<'_>) -> ExprId {
        if matches!(
            self.facts[expr],
            Expr::Name { .. }
                | Expr::Member { .. }
                | Expr::Decl(_)
                | Expr::FirstOf(_)
                | Expr::Narrow { .. }
                | Expr::Exclude { .. }
                | Expr::Destructure { .. }
        ) {
            self.site(SiteKind::Read, expr, at);
        }
        expr
    }

    /// The value of the bare name `at`, with a site for its use. A local variable that holds a
    /// field's value is not one more use of the field.
    pub fn read_name(&mut self, at: Node<'_>, space: Space) -> ExprId {
        let name = at.name();
        let value = self.name(name, space);
        if self.is_local(name) && !self.is_alias(value) {
            return value;
        }
        self.read(value, at)
    }

    /// Whether a local name stands for a declaration or an import.
    fn is_alias(&self, value: ExprId) -> bool {
        match self.facts[value] {
            Expr::Decl(_) => true,
            Expr::Member { space, .. } => space == Space::ANY,
            _ => false,
        }
    }

    /// The site of a written call: at the callee's last name, or without one, at its `arguments`.
    pub fn call_site(&mut self, call: ExprId, name: Option<Node<'_>>, arguments: Node<'_>) {
        match name {
            Some(name) => self.site(SiteKind::Call, call, name),
            None => self.named_site(SiteKind::Call, call, arguments, Name::default()),
        }
    }

    /// An instance of the type `named`, with a site at `at` that makes it a supertype of `of`.
    pub fn supertype(&mut self, of: DeclId, named: ExprId, at: Node<'_>) -> ExprId {
        self.site(SiteKind::Base { of }, named, at);
        self.instance(named)
    }

    /// Gives `symbol` sites that were made before it was: those in its type or its value.
    pub fn give_sites(&mut self, sites: Range<usize>, symbol: SymbolIndex) {
        for site in &mut self.facts.sites[sites] {
            site.from = symbol;
        }
    }
}
