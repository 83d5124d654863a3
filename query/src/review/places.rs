//! Changes to a symbol that has places in several files.
//!
//! Each place that a change touches is a part with a diff of its own. But the symbol is added
//! only with its first place, and removed only with its last.

use std::collections::HashMap;

use anyhow::Result;
use rkg_graph::{EdgeKind, SymbolId};

use super::answer::{Change, ChangeKind, Finding, FindingKind};
use super::breaks::Break;
use super::pairing::Pairing;
use crate::symbol::{Declared, label};

impl<'a> Pairing<'a> {
    /// Another place of a symbol of the base that is still there, under the same name.
    pub(super) fn remainder(&self, was: SymbolId) -> Result<Option<&'a Declared>> {
        for place in self.base.snapshot.places_of(was)?.into_iter().skip(1) {
            let name = self.base.declared(place)?.name;
            let is = self.new.snapshot.symbol(self.successor_id(place))?;
            if let Some(is) = is.filter(|is| is.name == name) {
                return self.new.snapshot.symbol(self.new.snapshot.main_of(is.id)?);
            }
        }
        Ok(None)
    }

    /// The places that a symbol had in the base, as far as its other places tell.
    pub(super) fn former_places(&self, is: &Declared) -> Result<Vec<SymbolId>> {
        let mut former = Vec::new();
        for place in self.new.snapshot.places_of(is.id)?.into_iter().skip(1) {
            if let Some(was) = self.origin(self.new.declared(place)?)? {
                former.extend(self.base.snapshot.places_of(was.id)?);
            }
        }
        Ok(former)
    }

    /// The kind of change, and its reason, for a place that is gone.
    pub(super) fn loss(&self, was: &Declared) -> Result<(ChangeKind, Option<String>)> {
        let Some(is) = self.remainder(was.id)? else {
            return Ok((ChangeKind::Removed, part_of(was)));
        };
        let place = format!("`{}:{}`", is.id.path, is.location().name_line);
        Ok(match self.left_undefined(was)?.is_some() {
            true => (
                ChangeKind::Body,
                Some(format!("no longer defined; still declared at {place}")),
            ),
            false => (
                ChangeKind::Other,
                Some(format!("no longer declared here; still at {place}")),
            ),
        })
    }

    /// The same for a place that is new.
    pub(super) fn gain(&self, is: &Declared) -> Result<(ChangeKind, Option<String>)> {
        for place in self.new.snapshot.places_of(is.id)?.into_iter().skip(1) {
            if self.origin(self.new.declared(place)?)?.is_some() {
                let is_definition = is.kind.is_callable() && !is.is_only_declared;
                return Ok(match is_definition {
                    true => (ChangeKind::Body, Some(format!("now defines `{place}`"))),
                    false => (ChangeKind::Other, Some(format!("a new place of `{place}`"))),
                });
            }
        }
        Ok((ChangeKind::Added, part_of(is)))
    }

    /// What is left of a function whose definition was here, if no place defines it now.
    fn left_undefined(&self, was: &Declared) -> Result<Option<&'a Declared>> {
        if !was.kind.is_callable() || was.is_only_declared {
            return Ok(None);
        }
        let namesake = self.successor(was.id)?.filter(|is| is.name == was.name);
        let left = namesake.map_or_else(|| self.remainder(was.id), |is| Ok(Some(is)))?;
        let Some(left) = left else { return Ok(None) };
        for place in self.new.snapshot.places_of(left.id)? {
            if !self.new.declared(place)?.is_only_declared {
                return Ok(None);
            }
        }
        Ok(Some(left))
    }

    /// The uses of each function that is now only declared. They compile, but may not link.
    pub(super) fn uses_without_definition(&self) -> Result<Vec<Break<'a>>> {
        let mut breaks = Vec::new();
        for was in self
            .parts
            .iter()
            .filter_map(|(old, _)| old.as_ref()?.symbol)
        {
            let Some(is) = self.left_undefined(was)? else {
                continue;
            };
            // A method may have become abstract, and then its calls run the overrides.
            if !self.new.overriders(is.id)?.is_empty() {
                continue;
            }
            let problem = format!("`{}` is declared, but no longer defined", label(was.id));
            let mut sites = self.new.snapshot.edges_into(is.id)?;
            sites.retain(|site| matches!(site.kind, EdgeKind::Calls | EdgeKind::References));
            breaks.extend(sites.into_iter().map(|site| Break {
                kind: FindingKind::PossiblyBroken,
                site,
                target: was,
                message: problem.clone(),
                problem: problem.clone(),
            }));
        }
        Ok(breaks)
    }

    /// The lesser places that a new name or signature on one side has parted from their main one.
    pub(super) fn parted_places(&self, change: &Change) -> Result<Vec<Finding>> {
        let is_reshaped = matches!(change.change, ChangeKind::Renamed | ChangeKind::Signature);
        let Some(was) = change.was.as_ref().filter(|_| is_reshaped) else {
            return Ok(Vec::new());
        };
        let mains = was.part_of.iter().map(|&main| (was.id, main));
        let pairs = mains.chain(was.also_in.iter().map(|place| (place.id, was.id)));
        let mut findings = Vec::new();
        for pair in pairs {
            let now = |id| self.new.snapshot.symbol(self.successor_id(id));
            let (Some(lesser), Some(main)) = (now(pair.0)?, now(pair.1)?) else {
                continue;
            };
            let is_wanting = lesser.is_only_declared || main.is_only_declared;
            if is_wanting && !lesser.is_joined() {
                let (name, other, path) = (label(lesser.id), label(main.id), main.id.path);
                let message = format!("`{name}` no longer matches `{other}` in `{path}`");
                let place = (lesser.id.path, lesser.location().name_line);
                let kind = FindingKind::PossiblyBroken;
                findings.push(self.finding(kind, place, message, Some(change.id))?);
            }
        }
        Ok(findings)
    }
}

/// What a change to a lesser place says of itself.
pub(super) fn part_of(symbol: &Declared) -> Option<String> {
    let main = symbol.part_of.first()?;
    Some(format!("part of `{main}`"))
}

/// A lesser place has the callers of its main one, with their verdicts, where that is edited too.
pub(super) fn share_callers(changes: &mut [Change], edits: &HashMap<SymbolId, usize>) {
    for at in 0..changes.len() {
        let mains = changes[at].subject().map(|symbol| &symbol.part_of[..]);
        if let Some([main]) = mains
            && let Some(&main) = edits.get(main)
        {
            changes[at].callers = changes[main].callers.clone();
        }
    }
}
