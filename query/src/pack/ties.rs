//! What ties other symbols to a target, apart from their words: commits, uses, tests and place.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use rkg_graph::{Certainty, EdgeKind, FileRole, SymbolId};

use crate::View;
use crate::symbol::Declared;
use crate::uses::strongest_per;
use crate::view::module_of;

/// How many of a target's users, of what it uses, and of its namesakes are looked at.
const MOST_OF_A_KIND: usize = 80;
/// What more files than this use is too common to tie its users together.
const COMMON_FROM: usize = 20;
/// How many symbols of one file are looked at: in the target's file, the nearest.
const MOST_IN_A_FILE: usize = 400;
/// How many other files are looked into for each reason: they change with the target's, they hold
/// its best tests, or they hold its nearest users.
const NEAR_FILES: usize = 3;

/// A reason to expect that a symbol changes along with a target.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tie {
    /// Commits changed both. Small and recent ones count most.
    History,
    Test,
    User,
    Used,
    /// Both use something that little else does, such as a field or a base method.
    SharedUse,
    Words,
    Nearness,
}

impl Tie {
    pub(super) fn reason(self) -> &'static str {
        match self {
            Tie::History => "changed with it",
            Tie::Test => "test",
            Tie::User => "uses it",
            Tie::Used => "used by it",
            Tie::SharedUse => "same uses",
            Tie::Words => "similar",
            Tie::Nearness => "same file",
        }
    }
}

/// The symbols that are worth a look, each with the strength of its ties, if it has any yet.
#[derive(Default)]
pub(super) struct Ties(pub BTreeMap<SymbolId, BTreeMap<Tie, f64>>);

impl Ties {
    fn add(&mut self, id: SymbolId, tie: Tie, strength: f64) {
        *self.0.entry(id).or_default().entry(tie).or_default() += strength;
    }

    fn consider(&mut self, symbols: &[&Declared], most: usize) {
        for symbol in symbols.iter().take(most) {
            self.0.entry(symbol.id).or_default();
        }
    }
}

impl View {
    /// `tests` are the target's, best first. `bytes` bounds the old code that is parsed.
    pub(super) fn ties_of(
        &self,
        target: &Declared,
        tests: &[SymbolId],
        bytes: usize,
    ) -> Result<Ties> {
        let mut ties = Ties::default();
        let mut commits = self.precedents(target.id, bytes).commits;
        // A first commit adds all that there is.
        commits.retain(|it| it.commit.parent().is_some());
        for (age, commit) in commits.iter().enumerate() {
            let strength = fading(age) / (commit.symbols.len() as f64).sqrt();
            for &id in &commit.symbols {
                ties.add(id, Tie::History, strength);
            }
        }
        for (place, &id) in tests.iter().enumerate() {
            ties.add(id, Tie::Test, fading(place));
        }
        self.tie_by_place(target, &mut ties)?;
        self.tie_by_what_it_uses(target, &mut ties)?;

        let mut users = strongest_per(self.uses_of_whole(target)?, |hop| hop.from);
        users.sort_by_key(|hop| (hop.certainty, hop.remoteness()));
        for hop in users.iter().take(MOST_OF_A_KIND) {
            // A possible call is no ground for saying that it uses the target.
            ties.add(hop.from, Tie::User, f64::from(!hop.is_possible()));
        }
        let mut partners = self.cochanged_files(&target.id.path)?.items;
        partners.retain(|it| it.role <= FileRole::Test && self.snapshot.file(&it.path).is_some());
        let mut files: BTreeSet<_> = partners.iter().take(NEAR_FILES).map(|it| it.path).collect();
        files.extend(tests.iter().take(NEAR_FILES).map(|test| test.path));
        let sure = users.iter().filter(|hop| !hop.is_possible());
        files.extend(sure.take(NEAR_FILES).map(|hop| hop.from.path));
        for path in files {
            ties.consider(&self.outline_here(module_of(path))?, MOST_IN_A_FILE);
        }
        ties.consider(&self.snapshot.symbols_named(&target.name)?, MOST_OF_A_KIND);
        Ok(ties)
    }

    fn tie_by_place(&self, target: &Declared, ties: &mut Ties) -> Result<()> {
        let outline = self.outline_here(module_of(target.id.path))?;
        let line = target.location().name_line;
        let own = outline.partition_point(|other| other.location().name_line < line);
        for (at, other) in outline.iter().enumerate() {
            let distance = at.abs_diff(own).max(1);
            if distance <= MOST_IN_A_FILE / 2 {
                ties.add(other.id, Tie::Nearness, 1.0 / distance as f64);
            }
        }
        Ok(())
    }

    fn tie_by_what_it_uses(&self, target: &Declared, ties: &mut Ties) -> Result<()> {
        let edges = self.edges_of_whole(target)?;
        let certain = edges
            .iter()
            .filter(|it| it.certainty != Certainty::Possible);
        let used: BTreeSet<_> = certain.filter_map(|edge| edge.target).collect();
        for &id in used.iter().take(MOST_OF_A_KIND) {
            let Some(symbol) = self.snapshot.symbol(id)?.filter(|it| it.parent.is_some()) else {
                continue;
            };
            ties.add(id, Tie::Used, 1.0);
            if self.snapshot.files_using(symbol)? > COMMON_FROM {
                continue;
            }
            let mut uses = self.snapshot.edges_into(id)?;
            uses.retain(|edge| edge.kind != EdgeKind::Imports);
            let users: BTreeSet<_> = uses.iter().map(|edge| edge.from).collect();
            if users.len() <= MOST_OF_A_KIND {
                for &user in &users {
                    ties.add(user, Tie::SharedUse, 1.0 / users.len() as f64);
                }
            }
        }
        Ok(())
    }
}

/// 1 for the first of a list, and slowly less for the later ones.
fn fading(place: usize) -> f64 {
    1.0 / ((place + 1) as f64).sqrt()
}
