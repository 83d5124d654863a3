//! The review of a change: what it does to each symbol, what it breaks, and which tests to run.
//!
//! The base's graph is held beside the new one. The changed [`files`] are cut into parts, one for
//! each symbol ([`sheet`]). [`pairing`] says which old part became which new one, and [`changes`]
//! what happened to it. [`breaks`] compares the edges of the files that depend on them.
//! [`findings`] and [`related`] add what the author may have missed, and [`risk`] sets the order.
//! [`blind_spots`] holds it all against the journal of what an agent was shown.

mod answer;
mod blind_spots;
mod breaks;
mod changes;
mod files;
mod findings;
mod flows;
mod json;
mod likeness;
mod pack;
mod pairing;
mod places;
mod related;
mod render;
mod risk;
mod routes;
mod safety;
mod sheet;

use std::{panic, thread};

use anyhow::{Result, ensure};
use rkg_index::{Comparison, End, Head, Revision};

pub use answer::{
    Caller, Change, ChangeKind, DiffLine, Finding, FindingKind, Review, ReviewRequest, Reviewed,
    Side,
};
pub use blind_spots::{Affected, BlindSpots, Exposure, Spot, SpotKind};
pub use pack::{REVIEW_BUDGET, ReviewPack, ReviewPackItem};

use crate::{OnProgress, Repository};
use pairing::Pairing;

impl Repository {
    /// Brings the index up to date, then compares the two states that `request` names.
    pub fn review(&self, request: &ReviewRequest, progress: &OnProgress<'_>) -> Result<Reviewed> {
        let comparison = self.comparison(request)?;
        // Not one of the pool's jobs: a thread that holds the index's lock may take up any of them.
        let (views, files) = thread::scope(|scope| {
            let files = scope.spawn(|| self.index.changed_files(&comparison));
            (self.views_of(&comparison, progress), files.join())
        });
        let [base, new] = views?;
        let files = files.unwrap_or_else(|panic| panic::resume_unwind(panic))?;
        let pairing = Pairing::new(&base, &new, files::pair_files(&files, &base, &new)?)?;

        let mut changes = pairing.changes()?;
        let mut findings = pairing.findings(&mut changes)?;
        risk::sort(&mut changes, &findings);
        let mut related = pairing.related(&changes)?;
        if comparison.new.revision == Revision::WorkTree && self.index.is_sparse() {
            let note = "Changes and callers outside this sparse checkout are not seen. \
                        Commit, and add `--at HEAD`, to review every file.";
            related.notes.push(note.to_owned());
        }
        findings.extend(related.findings);
        findings.extend(pairing.unsafe_edits(&changes)?);
        findings.extend(pairing.lost_routes()?);
        risk::rank(&mut changes, &mut findings);
        let review = Review {
            request: request.clone(),
            base: side(comparison.old),
            head: side(comparison.new),
            files: pairing.files.len(),
            packages: pairing.packages(&changes)?,
            flows: flows::flows(&changes),
            changes,
            findings,
            entry_points: related.entry_points,
            tests: related.tests,
            notes: related.notes,
        };
        drop(pairing);
        Ok(Reviewed { review, new, base })
    }

    fn comparison(&self, request: &ReviewRequest) -> Result<Comparison> {
        if let Some(range) = &request.range {
            ensure!(
                request.base.is_none() && request.at.is_none() && !request.staged,
                "a range names both sides of a review: leave out base, staged and at"
            );
            return self.index.compare_range(range);
        }
        ensure!(
            request.at.is_none() || !request.staged,
            "staged and at both name what to review: choose one"
        );
        let head = match &request.at {
            Some(name) => Head::Commit(name),
            None if request.staged => Head::Staged,
            None => Head::WorkTree,
        };
        self.index.compare(request.base.as_deref(), head)
    }
}

fn side(end: End) -> Side {
    Side {
        name: end.name,
        commit: match end.revision {
            Revision::Commit(id) => Some(id),
            _ => None,
        },
    }
}
