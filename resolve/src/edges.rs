//! From a site and its value to edges, each with its certainty.

use rkg_graph::{
    Certainty, DeclKind, Edge, EdgeKind, Expr, ExprId, Passing, Site, SiteKind, Space, SymbolId,
    SymbolIndex, SymbolKind,
};

use crate::calls::{Call, Callee, Route, Selection};
use crate::evaluate::Evaluator;
use crate::fixtures::is_fixture;
use crate::flaws::{argument_flaw, naming_flaw};
use crate::memo::ENTRIES_PER_STEP;
use crate::pairing::pairing_work;
use crate::ty::{Origin, Ty, Value};
use crate::world::DeclRef;

/// Where a site leads.
enum Outcome {
    Resolved(Vec<SymbolId>),
    Heuristic(Vec<SymbolId>),
    /// One of these, or with none listed, any member of the name.
    Possible(Vec<SymbolId>),
    External,
    Unknown,
}

impl Outcome {
    fn edges(self, site: &Site, kind: EdgeKind) -> Vec<Edge> {
        let (certainty, targets) = match self {
            Outcome::Resolved(targets) => (Certainty::Resolved, targets),
            Outcome::Heuristic(targets) => (Certainty::Heuristic, targets),
            Outcome::Possible(targets) => (Certainty::Possible, targets),
            Outcome::External => (Certainty::External, Vec::new()),
            Outcome::Unknown => (Certainty::Unknown, Vec::new()),
        };
        let edge = |target| Edge {
            certainty,
            target,
            ..Edge::new(kind, site.from, site.name, (site.line, site.column))
        };
        if targets.is_empty() {
            return vec![edge(None)];
        }
        targets.into_iter().map(Some).map(edge).collect()
    }

    /// For a site that is kept only where it leads to the repository's symbols.
    fn edges_within(self, site: &Site, kind: EdgeKind) -> Vec<Edge> {
        let mut edges = self.edges(site, kind);
        edges.retain(|edge| edge.target.is_some());
        edges
    }
}

impl<'w> Evaluator<'w> {
    pub fn site_edges(&mut self) -> Vec<Edge> {
        let mut edges = Vec::new();
        for site in &self.file.facts().sites {
            self.guard.start_site();
            let mut found = match site.kind {
                SiteKind::Mention { is_explicit } => {
                    edges.extend(mention_edges(site, is_explicit));
                    continue;
                }
                SiteKind::Call => self.call_edges(site),
                SiteKind::Read | SiteKind::Write => self.use_edges(site),
                SiteKind::Base { of } => {
                    let from = self.subject(self.file.decl(of)).unwrap_or(site.from);
                    let outcome = self.named_by(site.expr);
                    outcome.edges(&Site { from, ..*site }, EdgeKind::Inherits)
                }
                SiteKind::Decorator => self.named_by(site.expr).edges(site, EdgeKind::DecoratedBy),
                SiteKind::Import => self.import_edges(site),
                SiteKind::Fixture => self.fixture_edges(site),
                SiteKind::PartOf => self
                    .named_by(site.expr)
                    .edges_within(site, EdgeKind::PartOf),
                SiteKind::Fulfils => self
                    .named_by(site.expr)
                    .edges_within(site, EdgeKind::Overrides),
                SiteKind::Implicit => Outcome::Resolved(self.special_methods(site.expr))
                    .edges_within(site, EdgeKind::CallsImplicitly),
            };
            self.mark_undeclared(site, &mut found);
            // An edge is kept for good, so each counts as a step.
            let is_too_many = !self
                .guard
                .may_scan(found.len().saturating_sub(1) * ENTRIES_PER_STEP);
            if is_too_many || self.guard.was_cut_short() {
                found = give_up(site, &found);
            }
            edges.extend(found);
        }
        edges
    }

    fn mark_undeclared(&mut self, site: &Site, edges: &mut [Edge]) {
        if let [edge] = edges
            && edge.target.is_none()
        {
            let call = Call::at(self.file, site.expr);
            let named = call.map_or(site.expr, |call| call.callee);
            edge.flaw = naming_flaw(&self.value(self.file, named));
        }
    }

    /// The symbol in this file for a type, or for the type that an extension extends.
    fn subject(&mut self, decl: DeclRef<'w>) -> Option<SymbolIndex> {
        match self.own_type(decl) {
            Ty::Instance(subject, _) if subject.file == self.file => subject.get().symbol,
            _ => None,
        }
    }

    fn named_by(&mut self, expr: ExprId) -> Outcome {
        outcome_of(&self.value(self.file, expr))
    }

    fn fixture_edges(&mut self, site: &Site) -> Vec<Edge> {
        let value = self.value(self.file, site.expr);
        let fixtures = value.decls().iter().filter(|decl| is_fixture(**decl));
        let targets = fixtures.filter_map(|decl| decl.target()).collect();
        Outcome::Heuristic(targets).edges_within(site, EdgeKind::UsesFixture)
    }

    fn import_edges(&mut self, site: &Site) -> Vec<Edge> {
        let value = self.value(self.file, site.expr);
        let mut targets: Vec<_> = value
            .decls()
            .iter()
            .filter_map(|one| one.target())
            .collect();
        for alternative in value.ty.alternatives() {
            let Ty::Module(module) = alternative else {
                continue;
            };
            if module.parts.iter().any(|part| part.file.is_prelude()) {
                return Outcome::External.edges(site, EdgeKind::Imports);
            }
            // A module that is declared inside a file is among the declarations already.
            let files = module.parts.iter().filter(|one| one.get().owner.is_none());
            targets.extend(files.map(|part| part.file.symbol_id(SymbolIndex::MODULE)));
            if targets.is_empty() {
                return Vec::new();
            }
        }
        if targets.is_empty() {
            return outcome_of(&value).edges(site, EdgeKind::Imports);
        }
        Outcome::Resolved(targets).edges(site, EdgeKind::Imports)
    }

    /// A use that is not a call is kept only where it leads to one of the repository's symbols.
    fn use_edges(&mut self, site: &Site) -> Vec<Edge> {
        let call = Call::at(self.file, site.expr);
        let value = self.value(self.file, call.map_or(site.expr, |call| call.callee));
        // Where methods are named as fields are, any name is written as a reference to one.
        let is_data = |decl: &DeclRef<'w>| decl.get().kind == DeclKind::Data;
        if let Some(call) = call
            && !(call.is_reference() && value.decls().iter().any(is_data))
        {
            let outcome = self.call_outcome(site, call);
            return outcome.edges_within(site, EdgeKind::References);
        }
        let mut edges = Vec::new();
        if !self.guard.may_scan(value.decls().len()) {
            return edges;
        }
        // Only the type that is expected of it tells which overload a bare name is.
        let is_overloaded = self.has_conformance()
            && value.decls().windows(2).any(|pair| {
                pair[0].get().kind == DeclKind::Function && pair[0].target() != pair[1].target()
            });
        let outcome = if is_overloaded {
            Outcome::Possible
        } else {
            Outcome::Resolved
        };
        for decl in value.decls() {
            let (Some(symbol), Some(target)) = (decl.symbol(), decl.target()) else {
                continue;
            };
            let kind = match symbol.kind {
                SymbolKind::Module => continue,
                kind if kind.is_type() => EdgeKind::UsesType,
                // A getter that stands in for data has no part in writing it.
                SymbolKind::Method
                    if site.kind == SiteKind::Write
                        && decl.get().kind == DeclKind::Data
                        && self.semantics().nominal.is_some() =>
                {
                    continue;
                }
                kind if kind.is_callable() => EdgeKind::References,
                _ if site.kind == SiteKind::Write => EdgeKind::Writes,
                _ => EdgeKind::Reads,
            };
            edges.extend(outcome(vec![target]).edges(site, kind));
        }
        edges
    }

    fn call_edges(&mut self, site: &Site) -> Vec<Edge> {
        let Some(call) = Call::at(self.file, site.expr) else {
            return Vec::new();
        };
        let callee = self.value(call.file, call.callee);
        let selection = self.select(call.file, site.expr);
        let callees = selection.callees.iter();
        let pairing = callees.map(|one| pairing_work(&one.callable, call.arguments));
        let work = callee.decls().len() + pairing.sum::<usize>();
        if !self.guard.may_scan(work) {
            return Outcome::Unknown.edges(site, EdgeKind::Calls);
        }
        let mut edges = self.call_outcome(site, call).edges(site, EdgeKind::Calls);
        let mut passing = call.arguments.iter().map(|argument| argument.passing);
        let is_countable = !passing.any(|one| one == Passing::Spread);
        let is_exact = skips_overrides(call, &selection);
        let flaw = argument_flaw(&selection, call).filter(|_| !self.may_pass_tuple(call));
        for edge in &mut edges {
            edge.arguments = u16::try_from(call.arguments.len())
                .ok()
                .filter(|_| is_countable);
            edge.is_exact = is_exact;
            edge.flaw = edge.target.and(flaw);
        }

        // What a field holds is a callback, but that the field is used here is certain.
        let fields = callee.decls().iter().filter(|decl| is_field(**decl));
        for target in fields.filter_map(|field| field.target()) {
            edges.extend(Outcome::Resolved(vec![target]).edges(site, EdgeKind::References));
        }
        if let Some((name, targets)) = self.handed_over(call, &selection) {
            let site = Site { name, ..*site };
            edges.extend(Outcome::Heuristic(targets).edges(&site, EdgeKind::CallsImplicitly));
        }
        edges
    }

    fn call_outcome(&mut self, site: &Site, call: Call<'w>) -> Outcome {
        let callee = self.value(call.file, call.callee);
        let is_own_target = |decl: &&DeclRef<'w>| is_constant(**decl);
        let constants = callee.decls().iter().filter(is_own_target);
        let mut targets: Vec<_> = constants.filter_map(|decl| decl.target()).collect();
        if !targets.is_empty() {
            return Outcome::Resolved(targets);
        }

        let selection = self.select(call.file, site.expr);
        let mut in_prelude = false;
        let mut ambiguous = selection.ambiguous;
        for one in &selection.callees {
            if let Some(decl) = self.called_decl(one, &callee) {
                match self.beats_library(&one.callable, call, site.from) {
                    Some(true) => {}
                    Some(false) => return Outcome::External,
                    None => ambiguous = true,
                }
                targets.extend(decl.target());
                in_prelude |= decl.file.is_prelude();
            }
        }
        match outcome_of(&callee) {
            _ if ambiguous && !targets.is_empty() => Outcome::Possible(targets),
            _ if !targets.is_empty() => Outcome::Resolved(targets),
            Outcome::External => match self.possible_additions(call) {
                added if added.is_empty() || in_prelude => Outcome::External,
                added => Outcome::Possible(added),
            },
            // A library's type that is reached by no name of its own.
            _ if self.has_conformance()
                && matches!(callee.ty, Ty::External(_))
                && self.semantics().constructors.contains(&site.name.as_str()) =>
            {
                Outcome::External
            }
            _ if in_prelude || selection.in_library => Outcome::External,
            _ if matches!(callee.origin, Origin::Unsure) && names_a_member(call) => {
                Outcome::Possible(Vec::new())
            }
            _ => Outcome::Unknown,
        }
    }

    /// The declaration that a call is a call of, unless it only has that declaration's type.
    fn called_decl(&mut self, callee: &Callee<'w>, value: &Value<'w>) -> Option<DeclRef<'w>> {
        let decl = callee.callable.decl;
        match &callee.route {
            Route::Constructs(built) if decl.target().is_none() => {
                let own = self.lineage(built).layers.first().map(|layer| layer.decl)?;
                // A library's interface asks for it, and which type is built is not known.
                let is_required = self.has_conformance() && own.get().kind != DeclKind::Type;
                Some(if is_required { decl } else { own })
            }
            Route::Constructs(_) | Route::CallMember => Some(decl),
            Route::Direct => {
                let mut named = value.decls().iter();
                let is_named =
                    named.any(|one| one.get().name == decl.get().name && !is_field(*one));
                is_named.then_some(decl)
            }
        }
    }
}

/// A mention is left open, so that docs never depend on code.
fn mention_edges(site: &Site, is_exact: bool) -> impl Iterator<Item = Edge> {
    let edges = Outcome::Possible(Vec::new()).edges(site, EdgeKind::Mentions);
    edges.into_iter().map(move |edge| Edge { is_exact, ..edge })
}

fn outcome_of(value: &Value<'_>) -> Outcome {
    let decls = value.decls();
    let targets: Vec<_> = decls.iter().filter_map(|decl| decl.target()).collect();
    if !targets.is_empty() {
        Outcome::Resolved(targets)
    } else if value.origin.is_external() || decls.iter().any(|decl| decl.file.is_prelude()) {
        Outcome::External
    } else {
        Outcome::Unknown
    }
}

/// Data that is the target of a call of it: a module's constant, or a function stored as data.
fn is_constant(decl: DeclRef<'_>) -> bool {
    decl.get().kind == DeclKind::Data && !is_field(decl)
}

fn is_field(decl: DeclRef<'_>) -> bool {
    let kind = decl.symbol().map(|symbol| symbol.kind);
    decl.get().kind == DeclKind::Data
        && decl.owner().is_some()
        && !matches!(kind, Some(SymbolKind::Function | SymbolKind::Method))
}

/// Whether the call names one implementation: through `super`, or as `Base.save(self)`.
fn skips_overrides(call: Call<'_>, selection: &Selection<'_>) -> bool {
    let facts = call.file.facts();
    let through_class = |one: &Callee<'_>| {
        let owner = one.callable.decl.owner();
        one.callable.unbound && owner.is_some_and(|owner| owner.get().kind == DeclKind::Type)
    };
    matches!(facts[call.callee], Expr::Member { of, .. } if matches!(facts[of], Expr::Super(_)))
        || selection.callees.iter().any(through_class)
}

/// Whether the callee has a receiver, written or not, and is not an import under a local name.
fn names_a_member(call: Call<'_>) -> bool {
    let facts = call.file.facts();
    let callee = match facts[call.callee] {
        Expr::Implementation { member, .. } => member,
        _ => call.bare_callee(),
    };
    match facts[callee] {
        Expr::Member { space, .. } => space != Space::ANY,
        Expr::Name { space, .. } => space.asks_receivers(),
        _ => false,
    }
}

/// Past a limit, a lookup may have missed the nearest declaration, so nothing found is certain.
fn give_up(site: &Site, found: &[Edge]) -> Vec<Edge> {
    use SiteKind::{Fixture, Fulfils, Implicit, PartOf, Read, Write};
    let kept = found.first().filter(|_| {
        !matches!(
            site.kind,
            Read | Write | Fixture | Implicit | PartOf | Fulfils
        )
    });
    let uncertain = kept.map(|edge| Edge {
        certainty: match edge.kind {
            EdgeKind::Calls => Certainty::Possible,
            _ => Certainty::Unknown,
        },
        target: None,
        flaw: None,
        ..*edge
    });
    uncertain.into_iter().collect()
}
