//! The rows above the changes, about the review as a whole: its findings, the chains of calls that
//! run through it, its entry points, and the tests to run. Each group is one row until it is opened.

use rkg_query::{RankedTest, SymbolId, counted};
use rkg_themes::Role;
use rkg_widgets::{Piece, Row};

use super::impact::entry_point_row;
use super::{findings, label_of};
use crate::tui::compared::{Compared, Era};
use crate::tui::list::{Item, Kind, RowKey, Step, Target, arrow};

pub fn rows(compared: &Compared, is_open: impl Fn(&RowKey) -> bool) -> Vec<Item> {
    let review = &compared.review;
    let all: Vec<_> = review.findings.iter().collect();
    let mut items = findings::rows(compared, &all, &is_open);

    let key = RowKey::word("flows");
    let flows = review.flows.iter().enumerate();
    let links = flows.flat_map(|(number, flow)| flow_rows(compared, &key, number, flow));
    let title = Piece::plain(counted(review.flows.len(), "call chain"));
    items.extend(group(&key, vec![title], links.collect(), is_open(&key)));

    let key = RowKey::word("entry points");
    let all = &review.entry_points.found;
    let entry_points = all.items.iter().map(|entry_point| Item {
        change: entry_point.reached.hops.last().map(|hop| hop.to),
        ..entry_point_row(&key, entry_point)
    });
    let title = Piece::plain(counted(all.total, "entry point"));
    items.extend(group(
        &key,
        vec![title],
        entry_points.collect(),
        is_open(&key),
    ));

    let key = RowKey::word("tests");
    let tests = review.tests.tests.iter().map(|test| Item {
        change: test.reaches.first().copied(),
        ..test_row(&key, test)
    });
    let title = Piece::plain(counted(review.tests.tests.len(), "test") + " to run");
    items.extend(group(&key, vec![title], tests.collect(), is_open(&key)));
    items
}

/// `title` is any marks, then a name. Its row previews the first member, but stands for no symbol.
pub fn group(key: &RowKey, mut title: Vec<Piece>, members: Vec<Item>, is_open: bool) -> Vec<Item> {
    let (Some(first), Some(name)) = (members.first(), title.pop()) else {
        return Vec::new();
    };
    let kind = if is_open { Kind::Open } else { Kind::Closed };
    let mut row = Row::new(name);
    row.lead = [arrow(kind)].into_iter().chain(title).collect();
    let mut items = vec![Item {
        place: first.place(),
        change: first.change,
        caption: first.caption.clone(),
        ..Item::new(key.clone(), kind, row)
    }];
    let members = members.into_iter().filter(|_| is_open);
    items.extend(members.map(|member| member.at_depth(1)));
    items
}

/// A test shows where it takes its first step towards the symbol.
pub fn test_row(parent: &RowKey, test: &RankedTest) -> Item {
    let symbol = &test.symbol;
    let inside = test.hops.first().filter(|hop| hop.from == symbol.id);
    let target = inside.map_or_else(
        || Target::declaration(symbol),
        |hop| Target::site(symbol, hop.path, hop.line),
    );
    let mut item = Item::symbol(parent.child(Step::Symbol(symbol.id, 0)), target);
    item.caption = vec![Piece::plain(test.reason.as_str())];
    item.qualify(test.certainty);
    item.row
        .lead
        .extend(test.edited.then(|| Piece::new(Role::Good, "* ")));
    item.row
        .tags
        .extend(test.covered.then(|| Piece::muted("ran")));
    item
}

/// A symbol that did not change shows at its call of the next one, beneath that one's diff.
fn flow_rows(compared: &Compared, parent: &RowKey, number: usize, flow: &[SymbolId]) -> Vec<Item> {
    let names: Vec<_> = flow.iter().copied().map(label_of).collect();
    let row = |(index, &id): (usize, &SymbolId)| {
        let (change, target) = match compared.change_to(id, Era::New) {
            Some(change) => (change, Target::declaration(change.subject()?)),
            None => {
                let next = compared.change(*flow.get(index + 1)?)?;
                let mut links = next.callers.iter().map(|caller| &caller.link);
                let link = links.find(|link| link.symbol.id == id)?;
                (next, Target::site(&link.symbol, link.path, link.line))
            }
        };
        let mut item = Item::symbol(parent.child(Step::Symbol(id, number)), target);
        item.row
            .lead
            .extend((index > 0).then(|| Piece::muted("→ ")));
        item.change = Some(change.id);
        item.caption = vec![Piece::plain(names.join(" → "))];
        Some(item)
    };
    flow.iter().enumerate().filter_map(row).collect()
}
