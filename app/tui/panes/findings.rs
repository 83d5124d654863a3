//! The rows of a review's findings, which Changes lists by kind and Impact for one change.

use std::collections::HashMap;

use rkg_query::{Finding, FindingKind};
use rkg_themes::Role;
use rkg_widgets::Piece;

use super::overview::group;
use crate::tui::compared::{Compared, Era};
use crate::tui::list::{Item, RowKey, Step, Target};
use crate::tui::place::Place;

/// Broken for certain, in doubt, or only worth knowing.
pub fn mark(kind: FindingKind) -> Piece {
    match kind {
        _ if kind.is_certain() => Piece::new(Role::Error, "✗ "),
        _ if kind.is_grave() => Piece::new(Role::Warning, "? "),
        _ => Piece::muted("! "),
    }
}

/// A group for each kind of finding.
pub fn rows(
    compared: &Compared,
    findings: &[&Finding],
    is_open: impl Fn(&RowKey) -> bool,
) -> Vec<Item> {
    let mut items = Vec::new();
    for same in findings.chunk_by(|one, next| one.kind == next.kind) {
        let kind = same[0].kind;
        let key = RowKey::default().child(Step::Findings(kind));
        let mut seen = HashMap::new();
        let members = same.iter().map(|finding| {
            let repeats = seen.entry(finding.path).or_insert(0);
            *repeats += 1;
            item(
                compared,
                key.child(Step::File(finding.path, *repeats)),
                finding,
            )
        });
        let title = vec![mark(kind), Piece::plain(kind.counted(same.len()))];
        items.extend(group(&key, title, members.collect(), is_open(&key)));
    }
    items
}

fn item(compared: &Compared, key: RowKey, finding: &Finding) -> Item {
    let (path, line) = (finding.path, finding.line);
    let change = finding.change.and_then(|id| compared.change(id));
    let links = change.iter().flat_map(|it| &it.callers).map(|it| &it.link);
    let mut at_site = links.filter(|link| (link.path, link.line) == (path, line));
    let changed = change.and_then(|change| change.symbol.as_ref());
    let around =
        changed.filter(|it| it.path == path && (it.start_line..=it.end_line).contains(&line));

    let mut item = match at_site.next().map(|link| &link.symbol).or(around) {
        Some(symbol) => Item::symbol(key, Target::site(symbol, path, line)),
        None => Item::file(key, Place::in_file(Era::New, path, line)),
    };
    item.change = finding.change;
    item.caption = vec![mark(finding.kind), Piece::plain(finding.message.as_str())];
    item
}
