//! Which members override or implement which.

use rkg_graph::{Certainty, DeclKind, Edge, EdgeKind, Space, SymbolId, SymbolKind};

use crate::evaluate::Evaluator;
use crate::members::Wanted;
use crate::ty::{Subst, Ty};
use crate::world::DeclRef;

impl<'w> Evaluator<'w> {
    pub fn override_edges(&mut self) -> Vec<Edge> {
        let mut edges = Vec::new();
        for member in self.file.decls() {
            let (Some(owner), Some(from)) = (member.owner(), member.get().symbol) else {
                continue;
            };
            let symbol = &self.file.facts()[from];
            use SymbolKind::{Fixture, Method, Property, Test};
            // An implicit member has the symbol of its type, or of the property that it serves.
            let may_witness = self.has_conformance() && symbol.name == member.get().name;
            let is_member = matches!(symbol.kind, Method | Property | Test | Fixture);
            if !(is_member || may_witness && !symbol.kind.is_type()) {
                continue;
            }
            self.guard.start_site();
            let targets = self.overridden(member, owner);
            if self.guard.was_cut_short() {
                continue;
            }
            let at = (symbol.locations[0].name_line, 0);
            edges.extend(targets.into_iter().map(|target| Edge {
                certainty: target.map_or(Certainty::External, |_| Certainty::Resolved),
                target,
                ..Edge::new(EdgeKind::Overrides, from, symbol.name, at)
            }));
        }
        edges
    }

    /// The nearest member of the same name along each base. `None` stands for a library's.
    fn overridden(&mut self, member: DeclRef<'w>, owner: DeclRef<'w>) -> Vec<Option<SymbolId>> {
        if self.has_conformance() {
            return self.witnessed(member, owner);
        }
        let mut targets = Vec::new();
        if !self.guard.may_scan(owner.get().bases.len()) {
            return targets;
        }
        for base in self.bases(owner, &Subst::default()) {
            if self.semantics().nominal.is_some() {
                targets.extend(self.overridden_in(member, &base).map(DeclRef::target));
                continue;
            }
            let wanted = Wanted {
                receiver: &Ty::Var(owner),
                name: member.get().name,
                space: Space::VALUE,
                on_type: false,
            };
            let lineage = self.lineage(&base);
            let found = self.member_in(&lineage.layers, wanted);
            let others = found.decls().iter().filter(|decl| **decl != member);
            targets.extend(others.map(|decl| decl.target()));
            // An extension that implements an interface holds that interface's members only.
            let implements = owner.get().kind == DeclKind::Extension;
            if !found.exists() && implements && lineage.has_library_base() {
                targets.push(None);
            }
        }
        targets
    }
}
