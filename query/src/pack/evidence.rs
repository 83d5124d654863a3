//! The candidates that show how a target is meant to behave: its tests and its docs.

use anyhow::Result;
use rkg_graph::Certainty;

use super::gather::{Role, Sighting};
use crate::symbol::Declared;
use crate::{Hop, Listing, RankedTest, View};

/// How many of the ranked tests may be leads.
const RANKED_TESTS: usize = 30;
/// How many of them are neighbours, and how many of each target's doc sections.
const BEST_TESTS: usize = 12;
const BEST_SECTIONS: usize = 6;

pub(super) fn best_tests(ranked: &[RankedTest]) -> Vec<Sighting> {
    let sightings = ranked.iter().take(BEST_TESTS).map(|test| {
        // The last step that is taken inside the test. One that a fixture takes is not.
        let span = test.symbol.start_line..=test.symbol.end_line;
        let is_inside = |hop: &&Hop| hop.path == test.path && span.contains(&hop.line);
        let site = test.hops.iter().rfind(is_inside).map(|hop| hop.line);
        Sighting {
            certainty: test.certainty,
            sites: Vec::from_iter(site),
            ..Sighting::plain(test.id, Role::Test, &format!("test that {}", test.reason))
        }
    });
    sightings.collect()
}

impl View {
    pub(super) fn ranked_tests(&self, targets: &[&Declared]) -> Result<Vec<RankedTest>> {
        let ids: Vec<_> = targets.iter().map(|target| target.id).collect();
        let listing = Listing {
            limit: Some(RANKED_TESTS),
            ..Listing::default()
        };
        Ok(self.tests_of(&ids, &[], &listing)?.tests)
    }

    /// The sections that surely speak of a symbol, or the symbols that a section surely names.
    pub(super) fn joined_by_docs(&self, target: &Declared) -> Result<Vec<Sighting>> {
        let mut sections = self.docs_of(target.id)?;
        sections.retain(|found| found.is_telling());
        let mut sightings = Vec::new();
        for found in sections.into_iter().take(BEST_SECTIONS) {
            let mut sighting = Sighting::plain(found.section.id, Role::Doc, "docs that name ");
            sighting.reason = sighting.reason.symbol(found.named);
            sighting.sites.push(found.line);
            sightings.push(sighting);
        }
        for named in self.named_in(target)? {
            if named.certainty == Certainty::Resolved && !named.symbol.is_file() {
                let line = self.notebooks().line(named.path, named.line);
                let reason = format!("named at {}:{line}", named.path);
                sightings.push(Sighting::plain(named.symbol.id, Role::Callee, &reason));
            }
        }
        Ok(sightings)
    }
}
