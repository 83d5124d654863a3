//! The phrases that several answers share.

use rkg_graph::{Certainty, EdgeKind, FileRole, Name, SymbolId, Wiring};

use super::document::{Block, Document, Line};
use crate::source::shorten;
use crate::{Hop, Link, Page, Symbol};

/// `12,345`.
pub(crate) fn number(count: usize) -> String {
    let mut digits = count.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// `1 caller`, `2 callers`, `3 dependencies`.
pub fn counted(count: usize, noun: &str) -> String {
    match count {
        1 => format!("1 {noun}"),
        _ => format!("{} {}", number(count), plural(noun)),
    }
}

pub(crate) fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) => format!("{stem}ies"),
        None => format!("{noun}s"),
    }
}

/// ` (2 possible, 5 in tests)`, without the counts that are zero.
pub(crate) fn breakdown(counts: &[(usize, &str)]) -> String {
    let present = counts.iter().filter(|(count, _)| *count > 0);
    let parts: Vec<_> = present
        .map(|(count, what)| format!("{} {what}", number(*count)))
        .collect();
    if parts.is_empty() {
        return String::new();
    }
    format!(" ({})", parts.join(", "))
}

/// `a, b and 3 more`, for a list of `total` names of which these are the first.
pub(crate) fn names(shown: impl IntoIterator<Item = impl ToString>, total: usize) -> Line {
    let shown = shown
        .into_iter()
        .map(|name| Line::new().name(name.to_string()));
    let shown: Vec<_> = shown.collect();
    match (shown.len(), total - shown.len()) {
        (_, 0) => Line::join(shown, ", "),
        (0, _) => Line::new().plain(counted(total, "symbol")),
        (_, more) => Line::join(shown, ", ").plain(format_args!(" and {} more", number(more))),
    }
}

/// What `from` does to `to`, as in "charge calls total".
pub fn verb(kind: EdgeKind, certainty: Certainty) -> &'static str {
    let (sure, unsure) = match kind {
        EdgeKind::Calls => ("calls", "may call"),
        EdgeKind::References => ("refers to", "may refer to"),
        EdgeKind::UsesType => ("uses", "may use"),
        EdgeKind::Reads => ("reads", "may read"),
        EdgeKind::Mentions => ("names", "may name"),
        EdgeKind::Writes => ("writes", "may write"),
        EdgeKind::Inherits => ("inherits", "may inherit"),
        EdgeKind::Overrides => ("overrides", "may override"),
        EdgeKind::DecoratedBy => ("is decorated by", "may be decorated by"),
        EdgeKind::Imports => ("imports", "may import"),
        EdgeKind::UsesFixture => ("uses the fixture", "may use the fixture"),
        EdgeKind::CallsImplicitly => ("implicitly calls", "may implicitly call"),
        EdgeKind::CallsBack => ("calls back", "may call back"),
        EdgeKind::PartOf => ("is part of", "may be part of"),
        EdgeKind::HandledBy => ("is handled by", "may be handled by"),
        EdgeKind::MountedOn => ("is mounted on", "may be mounted on"),
        EdgeKind::Mounts => ("mounts", "may mount"),
        EdgeKind::DependsOn => ("depends on", "may depend on"),
        EdgeKind::ValidatedBy => ("is validated by", "may be validated by"),
        EdgeKind::Mirrors => ("mirrors", "may mirror"),
        EdgeKind::ReadsColumn => ("reads the column", "may read the column"),
        EdgeKind::WritesColumn => ("writes the column", "may write the column"),
        EdgeKind::Step => ("has the step", "may have the step"),
        EdgeKind::Spawns => ("spawns", "may spawn"),
        EdgeKind::Sends => ("sends to", "may send to"),
        EdgeKind::Receives => ("receives from", "may receive from"),
        EdgeKind::Closes => ("closes", "may close"),
        EdgeKind::GeneratedFrom => ("is generated from", "may be generated from"),
    };
    if certainty == Certainty::Possible {
        unsure
    } else {
        sure
    }
}

/// What `to` is to `from`, as in "total, called by charge".
pub(crate) fn passive(kind: EdgeKind) -> &'static str {
    match kind {
        EdgeKind::Calls => "called by",
        EdgeKind::References => "referred to by",
        EdgeKind::UsesType => "used by",
        EdgeKind::Reads => "read by",
        EdgeKind::Mentions => "named by",
        EdgeKind::Writes => "written by",
        EdgeKind::Inherits => "inherited by",
        EdgeKind::Overrides => "overridden by",
        EdgeKind::DecoratedBy => "decorates",
        EdgeKind::Imports => "imported by",
        EdgeKind::UsesFixture => "fixture of",
        EdgeKind::CallsImplicitly => "implicitly called by",
        EdgeKind::CallsBack => "called back by",
        EdgeKind::PartOf => "also declared as",
        EdgeKind::HandledBy => "handles",
        EdgeKind::MountedOn => "holds",
        EdgeKind::Mounts => "mounted by",
        EdgeKind::DependsOn => "needed by",
        EdgeKind::ValidatedBy => "validates",
        EdgeKind::Mirrors => "mirrored by",
        EdgeKind::ReadsColumn => "column read by",
        EdgeKind::WritesColumn => "column written by",
        EdgeKind::Step => "step of",
        EdgeKind::Spawns => "spawned by",
        EdgeKind::Sends => "sent to by",
        EdgeKind::Receives => "received from by",
        EdgeKind::Closes => "closed by",
        EdgeKind::GeneratedFrom => "source of",
    }
}

/// ` via Base.method`, or nothing.
pub(crate) fn via(base: Option<SymbolId>) -> Line {
    base.map_or_else(Line::new, |base| Line::new().faint(" via ").symbol(base))
}

/// `decorator at app.py:12`, or nothing.
pub(crate) fn wired(wiring: Option<Wiring>) -> Line {
    wiring.map_or_else(Line::new, |Wiring { rule, path, line }| {
        Line::new()
            .faint(format_args!("{rule} at "))
            .place(path, line)
    })
}

/// As [`wired`], for a row that shows this site: the rule alone, if that is where it joins them.
pub(crate) fn wired_at(wiring: Option<Wiring>, path: Name, line: u32) -> Line {
    match wiring {
        Some(it) if (it.path, it.line) == (path, line) => Line::new().faint(it.rule),
        _ => wired(wiring),
    }
}

/// What a hop goes through, to follow a name: ` via Base.method`, ` (event at app.js:4)`, or nothing.
pub(crate) fn through(hop: &Hop) -> Line {
    match hop.wiring {
        Some(_) => Line::new().faint(" (").then(wired(hop.wiring)).faint(")"),
        None => via(hop.via),
    }
}

/// The marker of what is only heuristic or possible, or nothing.
pub(crate) fn doubt(certainty: Certainty) -> Line {
    match certainty {
        Certainty::Resolved => Line::new(),
        other => Line::new().caution(other),
    }
}

/// The marker of generated code, or nothing.
pub(crate) fn generated(role: FileRole) -> Line {
    match role {
        FileRole::Generated => Line::new().faint(role),
        _ => Line::new(),
    }
}

/// How a use differs from a plain, certain call.
pub(crate) fn remarks(link: &Link) -> Line {
    let kind = match link.kind {
        EdgeKind::Calls | EdgeKind::CallsBack => "",
        EdgeKind::References => "reference",
        EdgeKind::UsesType => "type",
        EdgeKind::DecoratedBy => "decorator",
        EdgeKind::UsesFixture => "fixture",
        EdgeKind::CallsImplicitly if link.certainty == Certainty::Heuristic => {
            "handed to a library"
        }
        EdgeKind::CallsImplicitly => "implicit",
        other => other.as_str(),
    };
    let via = link.via.map(|id| Line::new().faint("via ").symbol(id));
    let parts = [
        doubt(link.certainty),
        generated(link.symbol.role),
        Line::new().faint(kind),
        via.unwrap_or_default(),
        wired_at(link.wiring, link.path, link.line),
    ];
    Line::join(parts, " ")
}

/// `Cart.total method shop/cart.py:37`.
pub(crate) fn heading(symbol: &Symbol) -> Line {
    if symbol.is_file() {
        return Line::new().path(symbol.path).naming([symbol.id]);
    }
    let name = Line::new().symbol(symbol.id).plain(" ");
    name.then(kind_of(symbol)).plain(" ").then(places(symbol))
}

/// `class`, or `generated class`.
fn kind_of(symbol: &Symbol) -> Line {
    Line::join(
        [generated(symbol.role), Line::new().faint(symbol.kind)],
        " ",
    )
}

/// `cart.c:37, also cart.h:9`, or just the first of these.
fn places(symbol: &Symbol) -> Line {
    const NAMED: usize = 2;

    let own = Line::new().place(symbol.path, symbol.line);
    if symbol.also_in.is_empty() {
        return own;
    }
    let others = symbol.also_in.iter().take(NAMED);
    let others = others.map(|place| Line::new().place(place.path, place.line));
    let line = own.faint(", also ").then(Line::join(others, ", "));
    match symbol.also_in.len().saturating_sub(NAMED) {
        0 => line,
        more => line.faint(format_args!(" and {} more", number(more))),
    }
}

pub(crate) fn symbol_row(symbol: &Symbol) -> Vec<Line> {
    vec![
        Line::new().symbol(symbol.id),
        kind_of(symbol),
        places(symbol),
        Line::new().code(shorten(&symbol.signature)),
    ]
}

/// A use at its site, with that line of source.
pub(crate) fn site_row(link: &Link) -> Vec<Line> {
    vec![
        Line::new().symbol(link.symbol.id),
        Line::new().place(link.path, link.line),
        remarks(link),
        Line::new().quote(link.path, link.line, &link.text),
    ]
}

/// A line of the file `here` by its number alone, and any other with its path.
pub(crate) fn line_near(here: Name, path: Name, line: u32) -> Line {
    match path == here {
        true => Line::new().line_of(path, line).faint(":"),
        false => Line::new().place(path, line).faint(":"),
    }
}

/// What a symbol of the file `here` uses, where it is declared.
pub(crate) fn target_row(here: Name, link: &Link) -> Vec<Line> {
    let symbol = &link.symbol;
    vec![
        Line::new().symbol(symbol.id),
        Line::new().place(symbol.path, symbol.line),
        remarks(link),
        line_near(here, link.path, link.line),
        Line::new().quote(link.path, link.line, &link.text),
    ]
}

impl Document {
    /// A page as a list, with a note if that is not all of it.
    pub(crate) fn list<T>(&mut self, page: &Page<T>, row: impl Fn(&T) -> Vec<Line>) {
        if !page.items.is_empty() {
            self.push(Block::List(page.items.iter().map(row).collect()));
        }
        self.note_cut(page);
    }

    /// A page as a list under its caption, or nothing if the whole list is empty.
    pub(crate) fn section<T>(
        &mut self,
        caption: Line,
        page: &Page<T>,
        row: impl Fn(&T) -> Vec<Line>,
    ) {
        if page.total > 0 {
            self.push(Block::Caption(caption));
            self.list(page, row);
        }
    }

    /// Says how many rows of a listing are in tests, which were not asked for.
    pub(crate) fn note_in_tests(&mut self, count: usize) {
        if count > 0 {
            let note = format!("{} more in tests: add --tests.", number(count));
            self.push(Block::Note(Line::new().faint(note)));
        }
    }

    /// Says how much of a list is shown, and how to get the rest.
    pub(crate) fn note_cut<T>(&mut self, page: &Page<T>) {
        let shown = page.items.len();
        if shown == page.total {
            return;
        }
        let mut note = format!("{} of {}", number(shown), number(page.total));
        if page.offset > 0 {
            note += &format!(", after the first {}", number(page.offset));
        }
        let next = page.offset.saturating_add(shown);
        let is_first = !std::mem::replace(&mut self.has_cut_list, true);
        note += &match (shown, next < page.total) {
            (_, false) => ".".to_owned(),
            (0, true) => ". Raise --budget to see them.".to_owned(),
            _ if is_first => format!(
                ". Continue with --offset {next}, raise --limit or --budget, \
                 or narrow with --path{}.",
                if self.hides_tests {
                    ""
                } else {
                    " or --no-tests"
                }
            ),
            _ => format!(". Continue with --offset {next}."),
        };
        self.push(Block::Note(Line::new().faint(note)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_by_thousands() {
        let grouped = [0, 999, 1000, 123_456, 1_234_567].map(number);
        assert_eq!(grouped, ["0", "999", "1,000", "123,456", "1,234,567"]);
    }
}
