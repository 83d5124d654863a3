//! What a pack could hold, ranked.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::Result;
use rkg_graph::{Certainty, FileRole, SymbolId, SymbolKind, Visibility};

use super::leads::LEADS_FROM;
use super::ties::Tie;
use super::{Detail, PackRequest};
use crate::View;
use crate::render::document::Line;
use crate::source::Source;
use crate::symbol::Declared;
use crate::view::{is_member, is_within};

/// Past this many targets, the rest get no neighbours: no budget would have room for them.
pub(super) const TARGETS_WITH_NEIGHBOURS: usize = 50;
/// The budget allows for one lead per this many tokens, at the most.
const TOKENS_PER_LEAD: usize = 30;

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
    /// For a lead, its rank among them and its reason.
    pub lead: Option<(usize, Tie)>,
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
    /// A lead, and nothing else.
    Related,
}

impl Role {
    /// Whether `symbol` is generated code that only neighbours a target. Nobody edits that, and it
    /// is long, so it gets the room that is left.
    pub(super) fn puts_last(self, symbol: &Declared) -> bool {
        let is_neighbour = matches!(self, Role::Base | Role::Caller | Role::Callee | Role::Type);
        is_neighbour && symbol.role == FileRole::Generated
    }

    /// The rank of a role's first candidate, and the distance to each next one. The roles take
    /// turns, so that a hundred callers do not crowd out the one callee.
    pub(super) fn first_and_stride(self) -> (usize, usize) {
        match self {
            Role::Target | Role::Asked | Role::Related => (0, 0),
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
        let tests = self.ranked_tests(&targets[..targets.len().min(TARGETS_WITH_NEIGHBOURS)])?;
        sightings.extend(self.neighbours_of(&targets, &tests, &excluded)?);
        let asked = pins.keys();
        sightings.extend(asked.map(|&id| Sighting::plain(id, Role::Asked, "asked for")));
        let mut leads = Vec::new();
        if request.budget >= LEADS_FROM {
            leads = self.leads(&targets, &tests)?;
            // To exclude a file is to drop its imports, not what it declares.
            for other in excluded.iter().filter(|other| other.parent.is_some()) {
                leads.retain(|lead| !is_within(lead.id, other.id));
            }
            leads.truncate(request.budget / TOKENS_PER_LEAD);
        }
        let related = leads.iter();
        sightings.extend(related.map(|it| Sighting::plain(it.id, Role::Related, it.tie.reason())));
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
        for (rank, lead) in leads.iter().enumerate() {
            if let Some(&position) = positions.get(&lead.id) {
                candidates[position].lead = Some((rank, lead.tie));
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
        let wants_outline = sighting.sites.is_empty() && sighting.role != Role::Related;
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
            lead: None,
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
