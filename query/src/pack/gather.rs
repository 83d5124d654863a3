//! What a pack could hold, ranked.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::Result;
use rkg_graph::{Certainty, EdgeKind, FileRole, SymbolId, SymbolKind, Visibility};

use super::{Detail, PackRequest};
use crate::render::document::Line;
use crate::render::wording::{passive, through, verb};
use crate::source::Source;
use crate::symbol::Declared;
use crate::uses::{Edge, standing, strongest_per};
use crate::view::{is_member, module_of};
use crate::wholes::Whole;
use crate::{Hop, View};

/// Past this many targets, the rest get no neighbours: no budget would have room for them.
pub(super) const TARGETS_WITH_NEIGHBOURS: usize = 50;
/// A framework's tests register hundreds of callbacks, and a few show what those are like.
const CALLBACKS_FROM_TESTS: usize = 3;

pub(crate) struct Candidate<'a> {
    pub symbol: &'a Declared,
    pub source: Arc<Source>,
    pub role: Role,
    pub reason: Line,
    pub certainty: Certainty,
    /// The lines that it is here for: its calls of a target, or the fields that a target uses.
    pub sites: Vec<u32>,
    /// The members of a type or a file, those to keep longest first.
    pub members: Vec<&'a Declared>,
    /// The detail that the request asks for.
    pub pinned: Option<Detail>,
    /// The lines of the excluded symbols that lie inside it.
    pub holes: Vec<RangeInclusive<u32>>,
}

impl Candidate<'_> {
    /// Whether it is here because it uses a target.
    pub(super) fn is_user(&self) -> bool {
        matches!(self.role, Role::Caller | Role::Test | Role::Doc)
    }

    pub(super) fn is_target(&self) -> bool {
        self.role == Role::Target
    }
}

/// What a candidate is to the targets. The text has them in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Role {
    Target,
    /// Another place of a target: its prototype, or a part of its class.
    Place,
    /// The definition of a target's member, outside the target.
    Member,
    Imports,
    /// What a target inherits or overrides.
    Base,
    /// It calls, names, inherits or overrides a target.
    Caller,
    Callee,
    /// A type or a value that a target uses.
    Type,
    Test,
    /// A section of the docs that names a target.
    Doc,
    /// Unrelated, but the request gives it a detail.
    Asked,
}

impl Role {
    /// The rank of a role's first candidate, and the distance to each next one. The roles take
    /// turns, so that a hundred callers do not crowd out the one callee.
    fn first_and_stride(self) -> (usize, usize) {
        match self {
            Role::Target | Role::Asked => (0, 0),
            Role::Place => (0, 4),
            Role::Member => (3, 3),
            Role::Caller => (1, 2),
            Role::Callee => (2, 3),
            Role::Base => (1, 6),
            Role::Type => (4, 4),
            Role::Imports => (6, 6),
            Role::Test => (5, 6),
            Role::Doc => (7, 8),
        }
    }
}

/// A candidate, before the sightings of one symbol are merged.
pub(super) struct Sighting {
    pub id: SymbolId,
    pub role: Role,
    pub reason: Line,
    pub certainty: Certainty,
    pub sites: Vec<u32>,
}

impl View {
    /// The targets in the order of the request, then everything else, best first.
    pub(super) fn gather(&self, request: &PackRequest) -> Result<Vec<Candidate<'_>>> {
        let mut excluded = Vec::new();
        for text in &request.exclude {
            excluded.extend(self.places_named(text)?);
        }
        let mut targets = self.all_named(&request.symbols)?;
        targets.retain(|target| excluded.iter().all(|other| other.id != target.id));
        let mut pins = BTreeMap::new();
        for (text, detail) in &request.detail {
            let places = self.places_named(text)?;
            let pinned = places
                .iter()
                .filter(|it| it.part_of.is_empty() || places.len() == 1);
            pins.extend(pinned.map(|symbol| (symbol.id, *detail)));
        }

        let mut sightings: Vec<_> = targets
            .iter()
            .map(|target| Sighting::plain(target.id, Role::Target, "target"))
            .collect();
        sightings.extend(self.neighbours_of(&targets, &excluded)?);
        let asked = pins.keys();
        sightings.extend(asked.map(|&id| Sighting::plain(id, Role::Asked, "asked for")));
        sightings.retain(|sighting| excluded.iter().all(|other| other.id != sighting.id));

        let mut candidates: Vec<Candidate<'_>> = Vec::new();
        let mut positions = HashMap::new();
        for sighting in sightings {
            let position = *positions.entry(sighting.id).or_insert(candidates.len());
            if let Some(known) = candidates.get_mut(position) {
                for site in sighting.sites {
                    if !known.sites.contains(&site) {
                        known.sites.push(site);
                    }
                }
            } else {
                let pinned = pins.get(&sighting.id).copied();
                candidates.push(self.candidate(sighting, pinned, &excluded)?);
            }
        }
        Ok(candidates)
    }

    /// A symbol as a target on its own, for the shapes of its source.
    pub(crate) fn target(&self, id: SymbolId) -> Result<Candidate<'_>> {
        self.candidate(Sighting::plain(id, Role::Target, "target"), None, &[])
    }

    fn all_named(&self, texts: &[String]) -> Result<Vec<&Declared>> {
        let mut symbols = Vec::new();
        for text in texts {
            symbols.extend(self.named(text)?);
        }
        Ok(symbols)
    }

    fn candidate(
        &self,
        sighting: Sighting,
        pinned: Option<Detail>,
        excluded: &[&Declared],
    ) -> Result<Candidate<'_>> {
        let symbol = self.declared(sighting.id)?;
        let source = self.lines_of(symbol.id.path)?;
        let has_outline = symbol.kind.is_type() || symbol.kind == SymbolKind::Module;
        let wants_outline = sighting.sites.is_empty();
        let mut members = Vec::new();
        if has_outline && wants_outline {
            members = self.ranked_members(symbol)?;
        }
        let inside = excluded.iter().filter(|part| is_member(part.id, symbol.id));
        Ok(Candidate {
            symbol,
            role: sighting.role,
            reason: sighting.reason,
            certainty: sighting.certainty,
            sites: sighting.sites,
            members,
            pinned,
            holes: inside.map(|part| source.extent(part)).collect(),
            source,
        })
    }

    /// An outline in the order in which to keep it: what others can use, the most used first.
    fn ranked_members<'a>(&'a self, whole: &'a Declared) -> Result<Vec<&'a Declared>> {
        let mut uses: HashMap<_, usize> = HashMap::new();
        for edge in self.snapshot.edges_into_file(&whole.id.path)? {
            *uses.entry(edge.target).or_default() += 1;
        }
        let mut members = self.outline_here(whole.id)?;
        for member in members.iter().filter(|member| !member.part_of.is_empty()) {
            uses.insert(Some(member.id), self.snapshot.files_using(member)?);
        }
        members.sort_by_key(|member| {
            let is_marked = member.name.starts_with('_') && !member.name.ends_with("__");
            let is_private = is_marked || member.visibility == Visibility::File;
            let is_data = !member.kind.is_callable() && !member.kind.is_type();
            // A class is known by its methods, but a struct or an enum by what it holds.
            let is_known_by_data = matches!(whole.kind, SymbolKind::Struct | SymbolKind::Enum);
            let is_secondary = is_data != is_known_by_data;
            // A file's outline names its types before it goes into any of them.
            let depth = member.id.qualified.matches('.').count();
            let uses = Reverse(uses.get(&Some(member.id)).copied());
            (member.role, is_secondary, depth, is_private, uses)
        });
        Ok(members)
    }

    /// Everything next to the targets, best first: what is certain before what is possible.
    fn neighbours_of(
        &self,
        targets: &[&Declared],
        excluded: &[&Declared],
    ) -> Result<Vec<Sighting>> {
        let served = &targets[..targets.len().min(TARGETS_WITH_NEIGHBOURS)];
        let tests = self.best_tests(served)?;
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
                let is_generated = sighting.role == Role::Caller
                    && self.declared(sighting.id)?.role == FileRole::Generated;
                ranked.push(((is_possible, is_generated, rank), sighting));
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        Ok(ranked.into_iter().map(|(_, sighting)| sighting).collect())
    }

    fn users_of(&self, target: &Declared) -> Result<Vec<Sighting>> {
        let mut hops = self.uses_of_whole(target)?;
        hops.retain(|hop| hop.from != target.id);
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
            let reason = reason.symbol(hop.to).then(through(&hop));
            Sighting {
                id: user.id,
                role: if is_test { Role::Test } else { Role::Caller },
                reason: match hop.certainty {
                    Certainty::Heuristic => reason.plain(" (heuristic)"),
                    _ => reason,
                },
                certainty: hop.certainty,
                sites: sites.remove(&user.id).unwrap_or_default(),
            }
        };
        Ok(users.into_iter().map(sighting).collect())
    }

    fn used_by(&self, target: &Declared, edges: &[Edge]) -> Result<Vec<Sighting>> {
        let mut hops = Vec::new();
        for edge in edges {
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
            let doubt = match hop.certainty {
                Certainty::Possible => "possibly ",
                Certainty::Heuristic => "heuristic: ",
                _ => "",
            };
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
            sighting.reason = reason.symbol(hop.from).then(through(&hop));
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

impl Sighting {
    pub(super) fn plain(id: SymbolId, role: Role, reason: &str) -> Sighting {
        Sighting {
            id,
            role,
            reason: Line::new().plain(reason),
            certainty: Certainty::Resolved,
            sites: Vec::new(),
        }
    }
}
