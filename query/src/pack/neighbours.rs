//! The symbols that an edge joins to a target, each with its role and its reason.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rkg_graph::{Certainty, EdgeKind, FileRole, SymbolId, SymbolKind};

use super::evidence::best_tests;
use super::gather::{Role, Sighting, TARGETS_WITH_NEIGHBOURS};
use crate::render::document::Line;
use crate::render::wording::{passive, through, verb, via, wired};
use crate::symbol::Declared;
use crate::uses::{Edge, standing, strongest_per};
use crate::view::{is_member, module_of};
use crate::wholes::Whole;
use crate::{Hop, RankedTest, View};

/// A framework's tests register hundreds of callbacks, and a few show what those are like.
const CALLBACKS_FROM_TESTS: usize = 3;

impl View {
    /// Everything next to the targets, best first: what is certain, what is possible, then
    /// generated code.
    pub(super) fn neighbours_of(
        &self,
        targets: &[&Declared],
        tests: &[RankedTest],
        excluded: &[&Declared],
    ) -> Result<Vec<Sighting>> {
        let served = &targets[..targets.len().min(TARGETS_WITH_NEIGHBOURS)];
        let tests = best_tests(tests);
        let test_ids: Vec<_> = tests.iter().map(|test| test.id).collect();
        let mut groups = vec![tests];
        let wholes = targets.iter().map(|target| self.whole(target.id));
        let wholes: Vec<_> = wholes.collect::<Result<_>>()?;
        for (target, whole) in served.iter().zip(&wholes) {
            let mut edges = self.edges_of_whole(target)?;
            edges.retain(|edge| excluded.iter().all(|other| other.id != edge.from));
            let mut sightings = self.users_of(target)?;
            sightings.retain(|user| !test_ids.iter().any(|&test| is_member(user.id, test)));
            sightings.extend(other_places(target, whole));
            sightings.extend(self.used_by(target, &edges)?);
            sightings.extend(self.imports_of(target, &edges)?);
            sightings.extend(self.joined_by_docs(target)?);
            groups.push(sightings);
        }

        let mut ranked = Vec::new();
        for (position, sightings) in groups.into_iter().enumerate() {
            // Other test code that uses a target waits for the ranked tests.
            let waits = if position == 0 { 0 } else { test_ids.len() };
            let mut turns = HashMap::from([(Role::Test, waits)]);
            let mut seen = HashSet::new();
            for sighting in sightings {
                let is_part = |whole: &Whole| whole.has_member(sighting.id);
                if sighting.role != Role::Member && wholes.iter().any(is_part) {
                    continue;
                }
                let turn = turns.entry(sighting.role).or_insert(0);
                let (first, stride) = sighting.role.first_and_stride();
                let rank = first + stride * *turn;
                *turn += usize::from(seen.insert(sighting.id));
                let is_possible = sighting.certainty == Certainty::Possible;
                let is_generated = sighting.role.puts_last(self.declared(sighting.id)?);
                ranked.push(((is_generated, is_possible, rank), sighting));
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        Ok(ranked.into_iter().map(|(_, sighting)| sighting).collect())
    }

    fn users_of(&self, target: &Declared) -> Result<Vec<Sighting>> {
        let mut hops = self.uses_of_whole(target)?;
        hops.retain(|hop| hop.from != target.id);
        // A mirror's fields are a line each, which read best under their type.
        for hop in hops.iter_mut().filter(|hop| hop.kind == EdgeKind::Mirrors) {
            let user = self.declared(hop.from)?;
            if let Some(owner) = self.owner_here(user.id)?.filter(|_| !user.kind.is_type()) {
                (hop.from, hop.to) = (owner.id, target.id);
            }
        }
        let mut sites: HashMap<_, Vec<_>> = HashMap::new();
        for hop in strongest_per(hops.clone(), |hop| (hop.from, hop.line)) {
            sites.entry(hop.from).or_default().push(hop.line);
        }
        let mut users = Vec::new();
        for hop in strongest_per(hops, |hop| hop.from) {
            let is_constructor = self.declared(hop.to)?.kind == SymbolKind::Constructor;
            let is_of_a_part = hop.to != target.id && !is_constructor;
            users.push((hop, self.declared(hop.from)?, is_of_a_part));
        }
        // A test that is named after the target is likely to be about it.
        let name = target.name.to_lowercase();
        users.sort_by_cached_key(|&(hop, user, is_of_a_part)| {
            let is_namesake = user.name.to_lowercase().contains(&name);
            let only_names_it = matches!(hop.kind, EdgeKind::UsesType | EdgeKind::Reads);
            let closeness = (
                hop.via.is_some(),
                only_names_it,
                is_of_a_part,
                hop.remoteness(),
            );
            (
                standing(hop.certainty, user.role),
                closeness,
                !is_namesake,
                hop.path,
                hop.line,
            )
        });
        let sighting = |(hop, user, _): (Hop, &Declared, bool)| {
            let is_test = user.role == FileRole::Test;
            let reason = Line::new().plain(match user.role {
                FileRole::Test => "test code that ",
                FileRole::Generated if hop.kind != EdgeKind::GeneratedFrom => {
                    "generated code that "
                }
                _ => "",
            });
            let reason = reason.plain(verb(hop.kind, hop.certainty)).plain(" ");
            Sighting {
                id: user.id,
                role: if is_test { Role::Test } else { Role::Caller },
                reason: reason.symbol(hop.to).then(grounds(&hop)),
                certainty: hop.certainty,
                sites: sites.remove(&user.id).unwrap_or_default(),
            }
        };
        Ok(users.into_iter().map(sighting).collect())
    }

    fn used_by(&self, target: &Declared, edges: &[Edge]) -> Result<Vec<Sighting>> {
        let mut hops = Vec::new();
        // Each of two mirrors has an edge to the other, so they are among the users.
        for edge in edges.iter().filter(|edge| edge.kind != EdgeKind::Mirrors) {
            // Of several candidates all but one are wrong, and would mislead more than help.
            if let [only] = self.snapshot.candidates(edge)?[..] {
                hops.push(Hop::new(edge, only.id));
            }
        }
        let mut hops = strongest_per(hops, |hop| hop.to);
        hops.retain(|hop| hop.to != target.id && !hop.to.qualified.is_empty());
        hops.sort_by_key(|hop| (hop.certainty, hop.from != target.id, hop.line));

        let mut sightings = Vec::new();
        let mut from_tests = 0;
        for hop in hops {
            if self.calls_back_a_test(&hop)? {
                from_tests += 1;
                if from_tests > CALLBACKS_FROM_TESTS {
                    continue;
                }
            }
            let used = self.declared(hop.to)?;
            let doubt = if hop.is_possible() { "possibly " } else { "" };
            let mut sighting = Sighting::plain(used.id, Role::Type, doubt);
            sighting.certainty = hop.certainty;
            let mut relation = passive(hop.kind);
            let is_field = matches!(used.kind, SymbolKind::Field | SymbolKind::Variant);
            if let Some(owner) = self.owner_here(used.id)?.filter(|_| is_field) {
                // A field is one line, which reads best under its type.
                sighting.id = owner.id;
                sighting.sites.push(used.location().name_line);
                relation = "has members used by";
            } else if matches!(hop.kind, EdgeKind::Inherits | EdgeKind::Overrides) {
                sighting.role = Role::Base;
            } else if used.kind.is_callable() {
                sighting.role = Role::Callee;
            }
            let reason = sighting.reason.plain(relation).plain(" ");
            sighting.reason = reason.symbol(hop.from).then(grounds(&hop));
            sightings.push(sighting);
        }
        Ok(sightings)
    }

    fn imports_of(&self, target: &Declared, edges: &[Edge]) -> Result<Option<Sighting>> {
        let sites = self.import_lines(target, edges)?;
        let id = module_of(target.id.path);
        let mut sighting = Sighting::plain(id, Role::Imports, "imports used by ");
        sighting.reason = sighting.reason.symbol(target.id);
        sighting.sites = sites;
        Ok((!sighting.sites.is_empty()).then_some(sighting))
    }
}

/// What a hop goes through. Of a rule's, where it is wired, unless that is the use itself.
fn grounds(hop: &Hop) -> Line {
    if hop.certainty != Certainty::Heuristic {
        return through(hop);
    }
    let rule = match hop.wiring {
        Some(it) if (it.path, it.line) == (hop.path, hop.line) => Line::new().plain(it.rule),
        wiring => wired(wiring),
    };
    let grounds = Line::join([Line::new().plain("heuristic"), rule], ": ");
    via(hop.via).plain(" (").then(grounds).plain(")")
}

/// What lies of a target in other files.
fn other_places(target: &Declared, whole: &Whole) -> Vec<Sighting> {
    let sighting = |id: &SymbolId, role, relation| {
        let mut sighting = Sighting::plain(*id, role, relation);
        sighting.reason = sighting.reason.symbol(target.id);
        sighting
    };
    let places = whole.places().iter().skip(1);
    let places = places.map(|id| sighting(id, Role::Place, "also declares "));
    let members = whole.outlying().iter();
    let members = members.map(|id| sighting(id, Role::Member, "member of "));
    places.chain(members).collect()
}
