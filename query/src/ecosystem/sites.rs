//! Sites: places inside a symbol that are worth listing and are no symbols, such as a spawn.
//!
//! A site is a label of a listing, and the details that follow it among the symbol's labels.

use anyhow::Result;
use rkg_graph::{Label, LabelKind, Name, Span};

use super::Asked;
use crate::View;
use crate::symbol::Declared;

#[derive(Clone, Copy)]
pub(crate) struct Site<'v> {
    pub owner: &'v Declared,
    pub head: &'v Label,
    details: &'v [Label],
}

impl<'v> Site<'v> {
    pub fn all_of(owner: &'v Declared, kind: LabelKind) -> impl Iterator<Item = Site<'v>> {
        let runs = owner
            .labels
            .chunk_by(|_, next| next.kind > LabelKind::Generated);
        runs.filter_map(move |run| {
            let (head, details) = run.split_first().filter(|(head, _)| head.kind == kind)?;
            Some(Site {
                owner,
                head,
                details,
            })
        })
    }

    pub fn details(self, kind: LabelKind) -> impl Iterator<Item = &'v Label> {
        self.details.iter().filter(move |label| label.kind == kind)
    }

    pub fn detail(self, kind: LabelKind) -> Option<&'v str> {
        self.details(kind).next().map(|label| label.value.as_str())
    }

    pub fn path(self) -> Name {
        self.owner.id.path
    }

    pub fn line(self) -> u32 {
        self.head.line
    }

    /// The first and the last position of a task that is a block.
    pub fn bounds(self) -> Option<[(u32, u32); 2]> {
        let labels = self.details(LabelKind::Bound);
        let mut positions = labels.filter_map(|it| Some((it.line, it.value.parse().ok()?)));
        Some([positions.next()?, positions.next()?])
    }

    pub fn span(self) -> Span {
        let last = self.details(LabelKind::LastLine).next();
        Span {
            start_line: self.line(),
            end_line: last.unwrap_or(self.head).line,
        }
    }
}

/// The sites of a listing.
pub(super) struct Sites<'v> {
    /// By role, path and line.
    pub shown: Vec<Site<'v>>,
    /// How many more are in tests, which were not asked for.
    pub in_tests: usize,
}

impl View {
    pub(super) fn sites<'v>(
        &'v self,
        kinds: &[LabelKind],
        asked: &Asked<'_>,
        is_wanted: impl Fn(Site<'v>) -> bool,
    ) -> Result<Sites<'v>> {
        let filter = self.filter(asked.listing)?;
        let mut shown = Vec::new();
        for &kind in kinds {
            let owners = self.snapshot.symbols_labelled(kind)?.into_iter();
            shown.extend(owners.flat_map(|owner| Site::all_of(owner, kind)));
        }
        shown.retain(|site| is_wanted(*site));
        let in_tests = filter.retain(&mut shown, |site| (site.path(), site.owner.role));
        shown.sort_by_key(|site| (site.owner.role, site.path(), site.line()));
        Ok(Sites { in_tests, shown })
    }
}
