//! A review as JSON, within a limit and a budget.

use anyhow::Result;
use serde::Serialize;

use super::answer::Review;
use super::blind_spots::BlindSpots;
use crate::render::json;
use crate::{Notebooks, tokens};

#[derive(Serialize)]
struct Shortened {
    #[serde(flatten)]
    review: Review,
    changes_left_out: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    blind_spots: Option<BlindSpots>,
}

impl Review {
    /// A budget takes diffs and callers first, then changes and tests. No finding is ever cut.
    pub(super) fn json(
        &self,
        blind_spots: Option<&BlindSpots>,
        limit: Option<usize>,
        budget: Option<usize>,
        notebooks: &Notebooks,
    ) -> Result<String> {
        let shortened = |review: &Review, rows: usize| {
            let mut review = review.clone();
            review.changes.truncate(rows);
            review.flows.truncate(rows);
            review.entry_points.found.items.truncate(rows);
            review.tests.truncate(rows);
            let mut blind_spots = blind_spots.cloned();
            if let Some(spots) = &mut blind_spots {
                spots.items.truncate(rows);
            }
            json::indented(&notebooks.in_json(&Shortened {
                blind_spots,
                changes_left_out: self.changes.len() - review.changes.len(),
                review,
            })?)
        };
        let longest = self.changes.len().max(self.tests.total);
        let longest = longest.max(self.entry_points.found.total);
        let longest = longest.max(blind_spots.map_or(0, |spots| spots.total));
        let most = limit.filter(|&rows| rows > 0).unwrap_or(longest);
        let whole = shortened(self, most)?;
        let Some(budget) = budget.filter(|&budget| !tokens::fits(&whole, budget)) else {
            return Ok(whole);
        };
        let mut bare = self.clone();
        for change in &mut bare.changes {
            (change.diff, change.callers) = Default::default();
        }
        let cut = |rows| shortened(&bare, rows);
        let fits = |rows| cut(rows).is_ok_and(|text| tokens::fits(&text, budget));
        cut(tokens::largest(most, fits).unwrap_or_default())
    }
}
