//! The Changes tab: a review's findings, then its changes by file, each with its review mark.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rkg_query::{Call, Change, ChangeKind, FindingKind, Mark, Marks, Name, SymbolId, file_name};
use rkg_themes::Role;
use rkg_widgets::{Aside, Diff, Piece, Row, thousands};

use super::blind_spots::Spots;
use super::diff::diff_of;
use super::{findings, overview};
use crate::tui::compared::{Compared, Era};
use crate::tui::list::{Item, Kind, List, RowKey, Step, Target};
use crate::tui::place::Place;

#[derive(Default)]
pub struct Changes {
    pub list: List,
    pub compared: Option<Arc<Compared>>,
    /// Why there is no review.
    pub error: Option<String>,
    /// `None` where no call of an agent bears on the review.
    pub spots: Option<Spots>,
    marks: Marks,
    open: HashSet<RowKey>,
    /// The diff that was laid out last, with its change and its width.
    diff: Option<(SymbolId, u16, Arc<Diff>)>,
}

impl Changes {
    /// Whether the first review has come, or failed.
    pub fn is_known(&self) -> bool {
        self.compared.is_some() || self.error.is_some()
    }

    pub fn all(&self) -> &[Change] {
        let compared = self.compared.as_ref();
        compared.map_or(&[], |compared| &compared.review.changes)
    }

    /// The first review opens on the first change that is not yet reviewed.
    pub fn show(&mut self, compared: Arc<Compared>, calls: &[Arc<Call>]) {
        let is_first = self.list.items.is_empty();
        self.compared = Some(compared);
        self.error = None;
        self.diff = None;
        self.show_calls(calls);
        if is_first && !self.select_unreviewed() {
            self.step(1);
        }
    }

    pub fn show_calls(&mut self, calls: &[Arc<Call>]) {
        let compared = self.compared.as_ref();
        let spots = compared.and_then(|compared| compared.affected.blind_spots(calls));
        self.spots = spots.map(Spots::new);
        self.relist();
    }

    pub fn show_marks(&mut self, marks: Marks) {
        self.marks = marks;
        self.relist();
    }

    pub fn mark_of(&self, change: &Change) -> Mark {
        self.marks.of(&change.id.to_string(), change.fingerprint)
    }

    pub fn reviewed(&self) -> usize {
        let marks = self.all().iter().map(|change| self.mark_of(change));
        marks.filter(|&mark| mark == Mark::Reviewed).count()
    }

    /// The selected row's change, or the one that its finding follows from.
    pub fn selected(&self) -> Option<&Change> {
        self.compared.as_ref()?.change(self.list.current()?.change?)
    }

    /// Whether the selected row is a change's own.
    pub fn is_on_change(&self) -> bool {
        self.list.current().is_some_and(is_change_row)
    }

    pub fn select(&mut self, id: SymbolId) {
        self.list.select_key(&key_of(id));
    }

    /// Goes to the next change (1) or the one before (-1), if there is one.
    pub fn step(&mut self, step: isize) -> bool {
        let (items, selected) = (&self.list.items, self.list.selected);
        let is_change = |&index: &usize| is_change_row(&items[index]);
        let first_after = selected + usize::from(self.is_on_change());
        let found = match step > 0 {
            true => (first_after..items.len()).find(is_change),
            false => (0..selected).rfind(is_change),
        };
        self.list.selected = found.unwrap_or(selected);
        found.is_some()
    }

    /// Goes to the first change from here on, and then from the top, that is not reviewed.
    pub fn select_unreviewed(&mut self) -> bool {
        let (items, selected) = (&self.list.items, self.list.selected);
        let found = (selected..items.len()).chain(0..selected).find(|&index| {
            let id = items[index].change.filter(|_| is_change_row(&items[index]));
            let change = id.and_then(|id| self.compared.as_ref()?.change(id));
            change.is_some_and(|change| self.mark_of(change) != Mark::Reviewed)
        });
        self.list.selected = found.unwrap_or(selected);
        found.is_some()
    }

    pub fn set_open(&mut self, key: RowKey, is_open: bool) {
        match is_open {
            true => self.open.insert(key),
            false => self.open.remove(&key),
        };
        self.relist();
    }

    pub fn diff(&mut self, id: SymbolId, width: u16) -> Option<Arc<Diff>> {
        if self
            .diff
            .as_ref()
            .is_none_or(|it| (it.0, it.1) != (id, width))
        {
            let compared = self.compared.as_ref()?;
            let diff = diff_of(compared, compared.change(id)?, width);
            self.diff = Some((id, width, Arc::new(diff)));
        }
        self.diff.as_ref().map(|(.., diff)| diff.clone())
    }

    fn relist(&mut self) {
        let Some(compared) = &self.compared else {
            return;
        };
        let review = &compared.review;
        let is_open = |key: &RowKey| self.open.contains(key);
        let mut items = overview::rows(compared, is_open);
        items.extend(self.spots.iter().flat_map(|spots| spots.rows(is_open)));

        // Findings come gravest first, so the last one written for a change is its gravest.
        let gravest = review.findings.iter().rev();
        let gravest: HashMap<_, _> = gravest.map(|it| (it.change, it.kind)).collect();
        let row = |change: &Change, name| {
            let gravest = gravest.get(&Some(change.id)).copied();
            item(change, name, self.mark_of(change), gravest)
        };
        let (files, others) = by_file(&review.changes);
        for (path, changes) in files {
            let mut heading = Item::remark(
                &RowKey::default(),
                Piece::new(Role::Heading, file_name(path.as_str())),
            );
            heading.row.tags.extend(folder(path));
            items.push(heading);
            items.extend(changes.into_iter().map(|change| match change.subject() {
                Some(symbol) => row(change, symbol.label()),
                None => row(change, "(top level)"),
            }));
        }
        if !others.is_empty() {
            let title = Piece::new(Role::Heading, "other changes");
            items.push(Item::remark(&RowKey::default(), title));
        }
        for change in others {
            let mut item = row(change, file_name(change.path.as_str()));
            item.row.is_file = true;
            items.push(item);
        }
        self.list.replace(items);
    }
}

/// The files in which a symbol changed, in the order of their riskiest changes, and the rest.
fn by_file(changes: &[Change]) -> (Vec<(Name, Vec<&Change>)>, Vec<&Change>) {
    let mut files: Vec<(Name, Vec<&Change>)> = Vec::new();
    let mut positions = HashMap::new();
    for change in changes {
        let at = *positions.entry(change.path).or_insert_with(|| {
            files.push((change.path, Vec::new()));
            files.len() - 1
        });
        files[at].1.push(change);
    }
    for (_, changes) in &mut files {
        order_additions(changes);
    }
    let has_symbol = |changes: &[&Change]| changes.iter().any(|it| it.subject().is_some());
    let (files, rest): (Vec<_>, Vec<_>) = files.into_iter().partition(|it| has_symbol(&it.1));
    (files, rest.into_iter().flat_map(|it| it.1).collect())
}

/// New code reads best as it was written: a type before its members. The rest keep their ranks.
fn order_additions(changes: &mut [&Change]) {
    let is_added = |change: &Change| change.change == ChangeKind::Added;
    let mut added: Vec<_> = changes.iter().copied().filter(|it| is_added(it)).collect();
    added.sort_by_key(|change| change.line);
    for (slot, change) in changes.iter_mut().filter(|it| is_added(it)).zip(added) {
        *slot = change;
    }
}

fn folder(path: Name) -> Option<Piece> {
    let folder = rkg_query::folder_of(&path);
    (!folder.is_empty()).then(|| Piece::muted(folder))
}

fn key_of(id: SymbolId) -> RowKey {
    RowKey::default().child(Step::Symbol(id, 0))
}

fn is_change_row(item: &Item) -> bool {
    item.change.is_some_and(|id| item.key == key_of(id))
}

fn item(change: &Change, name: &str, mark: Mark, gravest: Option<FindingKind>) -> Item {
    let mut row = Row::new(match mark {
        Mark::Reviewed => Piece::muted(name),
        _ => Piece::plain(name),
    });
    row.lead.push(check_box(mark));
    let gravest = gravest.filter(|kind| kind.is_grave());
    row.lead.extend(gravest.map(findings::mark));
    let is_plain = change.subject().is_none() && change.change == ChangeKind::Other;
    row.aside = Aside::Column(match is_plain && change.added + change.removed > 0 {
        true => size(change),
        false => vec![kind(change)],
    });

    let era = Era::of(change);
    Item {
        target: (change.subject()).map(|symbol| Target::declaration(symbol).of_era(era)),
        place: Some(Place::of_change(change)),
        change: Some(change.id),
        ..Item::new(key_of(change.id), Kind::Leaf, row)
    }
}

pub fn check_box(mark: Mark) -> Piece {
    match mark {
        Mark::Unreviewed => Piece::muted("[ ] "),
        Mark::Reviewed => Piece::new(Role::Good, "[x] "),
        Mark::ChangedSince => Piece::new(Role::Warning, "[~] "),
    }
}

fn kind(change: &Change) -> Piece {
    let role = match change.change {
        ChangeKind::Removed => Role::Error,
        ChangeKind::Renamed | ChangeKind::Signature => Role::Warning,
        ChangeKind::Added => Role::Good,
        ChangeKind::Body | ChangeKind::Moved => Role::Text,
        ChangeKind::Other | ChangeKind::Cosmetic => Role::Muted,
    };
    Piece::new(role, change.change.as_str())
}

/// As in `+6 -2`.
pub fn size(change: &Change) -> Vec<Piece> {
    let sides = [
        (change.added, '+', Role::Good),
        (change.removed, '-', Role::Error),
    ];
    let sides = sides.into_iter().filter(|&(lines, ..)| lines > 0);
    let piece = |(lines, sign, role)| Piece::new(role, format!(" {sign}{}", thousands(lines)));
    sides.map(piece).collect()
}

/// Its kind, and why it ranks where it does.
pub fn caption(change: &Change, mark: Mark) -> Vec<Piece> {
    let mut caption = vec![kind(change)];
    let again = (mark == Mark::ChangedSince).then_some("changed since you reviewed it");
    for reason in again
        .into_iter()
        .chain(change.reasons.iter().map(String::as_str))
    {
        caption.extend([Piece::muted(" · "), Piece::plain(reason)]);
    }
    caption
}
