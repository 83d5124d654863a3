//! `topology`: each channel with its senders and receivers, and the tasks that they run in.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rkg_graph::{EdgeKind, FileRole, LabelKind, Name, SymbolId};
use rkg_index::{Channel, Fate, LooseEnd};
use serde::Serialize;

use super::Asked;
use super::tasks::Spawn;
use crate::listing::Filter;
use crate::render::Answer;
use crate::render::document::{Block, Document, Line};
use crate::render::wording::{counted, number};
use crate::symbol::{Declared, label};
use crate::uses::Edge;
use crate::{Page, Reply, Symbol, View};

/// How many of its tasks are named in the row of a send or a receive.
const NAMED: usize = 2;

#[derive(Clone, Serialize)]
struct Topology {
    topology: Page<Paired>,
    /// The sends and receives that no channel was followed to.
    unpaired: Page<End>,
    in_tests: usize,
}

#[derive(Clone, Serialize)]
struct Paired {
    #[serde(flatten)]
    made: Made,
    senders: Page<End>,
    closers: Page<End>,
    receivers: Page<End>,
    unfollowed: Page<Unfollowed>,
}

/// A channel, where it is made.
#[derive(Clone, Serialize)]
pub(super) struct Made {
    pub id: SymbolId,
    pub name: Name,
    framework: String,
    kind: String,
    capacity: Option<String>,
    message: Option<String>,
    pub path: Name,
    pub line: u32,
}

/// A send, a close or a receive.
#[derive(Clone, Serialize)]
struct End {
    /// What it is written in.
    symbol: Symbol,
    kind: EdgeKind,
    path: Name,
    line: u32,
    text: String,
    tasks: Vec<Spawn>,
}

#[derive(Clone, Serialize)]
struct Unfollowed {
    path: Name,
    line: u32,
    reason: String,
}

/// The symbol, the kind and the line of a use of a channel.
type Operation = (SymbolId, EdgeKind, u32);

type TestLines = HashMap<Name, HashSet<u32>>;

fn operation(edge: &Edge) -> Operation {
    (edge.from, edge.kind, edge.line)
}

impl Made {
    pub fn of(channel: &Declared) -> Made {
        let text = |kind| channel.label(kind).map(str::to_owned);
        Made {
            id: channel.id,
            name: channel.name,
            framework: text(LabelKind::Channel).unwrap_or_default(),
            kind: text(LabelKind::Form).unwrap_or_default(),
            capacity: text(LabelKind::Capacity),
            message: text(LabelKind::Type),
            path: channel.id.path,
            line: channel.location().name_line,
        }
    }

    /// `tokio mpsc of Job, capacity 8`.
    pub fn description(&self) -> Line {
        let detail = |words, text: &Option<String>| match text {
            Some(text) => Line::new().plain(words).code(text),
            None => Line::new(),
        };
        let kind = Line::new().plain(format_args!("{} {}", self.framework, self.kind));
        kind.then(detail(" of ", &self.message))
            .then(detail(", capacity ", &self.capacity))
    }
}

impl View {
    /// NAME keeps the channels that are made, sent to or received from in it.
    pub(super) fn topology(&self, asked: &Asked<'_>) -> Result<Reply> {
        let (extent, filter) = (self.extent(asked)?, self.filter(asked.listing)?);
        let anywhere = Filter {
            under: String::new(),
            ..filter
        };
        let (mut channels, mut in_tests, mut paired) = (Vec::new(), 0, HashSet::new());
        let mut tests = TestLines::new();
        for channel in self.snapshot.channels()? {
            let role = self.role_of_channel(channel, &mut tests)?;
            // A use that only a hidden channel gets to must still show somewhere.
            if anywhere.keeps(&channel.path, role) {
                paired.extend(channel.links.iter().map(operation));
            }
            let mut is_wanted = extent.holds(self.declared(channel.id)?);
            for link in &channel.links {
                is_wanted |= extent.holds(self.declared(link.from)?);
            }
            if is_wanted && filter.keeps(&channel.path, FileRole::Source) {
                match filter.keeps(&channel.path, role) {
                    true => channels.push((role, channel)),
                    false => in_tests += 1,
                }
            }
        }
        channels.sort_by_key(|(role, channel)| (*role, channel.path, channel.line));

        let mut unpaired = Vec::new();
        for owner in self.listed(LabelKind::Operation, asked.listing)?.symbols {
            let labels = owner.labels_of(LabelKind::Operation);
            let all =
                labels.filter_map(|it| Some((owner.id, EdgeKind::parse(&it.value)?, it.line)));
            unpaired.extend(all.filter(|it| extent.holds(owner) && paired.insert(*it)));
        }
        let (page, limit) = (asked.listing.page(channels), asked.listing.limit);
        let answer = Topology {
            topology: page.try_map(|(_, it)| self.paired(it, &anywhere, limit))?,
            unpaired: first(unpaired, limit).try_map(|it| self.end(it, None))?,
            in_tests,
        };
        asked.output.write(self.notebooks(), &answer)
    }

    /// What a test has a factory make is the test's. `tests` remembers each file's test lines.
    fn role_of_channel(&self, channel: &Channel, tests: &mut TestLines) -> Result<FileRole> {
        let lines = match tests.entry(channel.path) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let symbols = self.snapshot.symbols_in(&channel.path)?.iter();
                let in_tests = symbols.filter(|it| it.role == FileRole::Test);
                let spans = in_tests.map(|it| it.location().span);
                new.insert(spans.flat_map(|it| it.start_line..=it.end_line).collect())
            }
        };
        Ok(match lines.contains(&channel.line) {
            true => FileRole::Test,
            false => self.declared(channel.id)?.role,
        })
    }

    fn paired(&self, channel: &Channel, filter: &Filter, limit: Option<usize>) -> Result<Paired> {
        let is_kept =
            |id: SymbolId| Ok::<_, anyhow::Error>(filter.keeps(&id.path, self.declared(id)?.role));
        let ends = |kind| {
            let mut kept: Vec<&Edge> = Vec::new();
            for link in &channel.links {
                kept.extend((link.kind == kind && is_kept(link.from)?).then_some(link));
            }
            kept.dedup_by_key(|link| operation(link));
            first(kept, limit).try_map(|link| self.end(operation(link), Some(link.column)))
        };
        let mut unfollowed = Vec::new();
        for end in &channel.loose_ends {
            unfollowed.extend(is_kept(end.symbol)?.then(|| explain(end)));
        }
        Ok(Paired {
            made: Made {
                path: channel.path,
                line: channel.line,
                ..Made::of(self.declared(channel.id)?)
            },
            senders: ends(EdgeKind::Sends)?,
            closers: ends(EdgeKind::Closes)?,
            receivers: ends(EdgeKind::Receives)?,
            unfollowed: first(unfollowed, limit),
        })
    }

    fn end(&self, (id, kind, line): Operation, column: Option<u32>) -> Result<End> {
        Ok(End {
            symbol: Symbol::of(self.declared(id)?),
            kind,
            path: id.path,
            line,
            text: self.lines_of(id.path)?.quote(line),
            tasks: self.tasks_running(id, line, column)?,
        })
    }
}

fn first<T>(mut items: Vec<T>, limit: Option<usize>) -> Page<T> {
    let total = items.len();
    items.truncate(limit.unwrap_or(total));
    Page {
        total,
        offset: 0,
        items,
    }
}

fn explain(end: &LooseEnd) -> Unfollowed {
    let name = label(end.symbol);
    Unfollowed {
        path: end.path,
        line: end.line,
        reason: match end.fate {
            Fate::Given(to) => format!("an end is given to `{to}`, which is not followed"),
            Fate::Passed => format!("an end is passed to `{name}`, where no use of it was found"),
            Fate::Returned => format!("an end is returned by `{name}`, and no use of it was found"),
            Fate::Kept => format!("an end is kept in `{name}`, and no use of it was found"),
            Fate::TooFar => "its ends go to more places than are followed".to_owned(),
        },
    }
}

impl Answer for Topology {
    fn write(&self, document: &mut Document) {
        let summary = match self.topology.total {
            0 => "No channel was found in Rust, Python, Go, Kotlin or Swift.".to_owned(),
            total => counted(total, "channel"),
        };
        document.push(Block::Paragraph(Line::new().plain(summary)));
        for channel in &self.topology.items {
            let Made { id, path, line, .. } = channel.made;
            let name = Line::new()
                .symbol(id)
                .plain(" ")
                .place(path, line)
                .plain(": ");
            document.push(Block::Caption(name.then(channel.made.description())));
            let ends = [&channel.senders, &channel.closers, &channel.receivers];
            let rows = Vec::from_iter(ends.into_iter().flat_map(rows_of));
            if !rows.is_empty() {
                document.push(Block::List(rows));
            }
            if let Some(missing) = channel.missing() {
                let note = Line::new().caution(format_args!("No {missing} was found."));
                document.push(Block::Note(note));
            }
            for end in &channel.unfollowed.items {
                let place = Line::new()
                    .caution("Not followed at ")
                    .place(end.path, end.line);
                document.push(Block::Note(place.plain(": ").plain(&end.reason).plain(".")));
            }
            if let Some(more) = left_out(&channel.unfollowed) {
                document.push(Block::Note(more));
            }
        }
        document.note_cut(&self.topology);
        if self.unpaired.total > 0 {
            let title = "Uses of a channel that was not found";
            document.push(Block::Caption(Line::new().plain(title)));
            document.push(Block::List(rows_of(&self.unpaired)));
        }
        document.note_in_tests(self.in_tests);
    }

    fn cut(&mut self, rows: usize) {
        self.topology.items.truncate(rows);
        self.unpaired.items.truncate(rows);
        for channel in &mut self.topology.items {
            channel.senders.items.truncate(rows);
            channel.closers.items.truncate(rows);
            channel.receivers.items.truncate(rows);
            channel.unfollowed.items.truncate(rows);
        }
    }
}

impl Paired {
    /// A channel that is only ever closed is a signal, and lacks nothing.
    fn missing(&self) -> Option<&'static str> {
        match (
            self.senders.total + self.closers.total,
            self.receivers.total,
        ) {
            (0, 0) => Some("sender or receiver"),
            (0, _) => Some("sender"),
            (_, 0) => Some("receiver"),
            _ => None,
        }
    }
}

fn left_out<T>(page: &Page<T>) -> Option<Line> {
    let more = page.total - page.items.len();
    (more > 0).then(|| {
        Line::new().faint(format_args!(
            "{} more: raise --limit or --budget.",
            number(more)
        ))
    })
}

fn rows_of(ends: &Page<End>) -> Vec<Vec<Line>> {
    let rows = ends.items.iter().map(|end| {
        vec![
            Line::new().plain(end.kind),
            Line::new().symbol(end.symbol.id),
            Line::new().place(end.path, end.line),
            tasks_of(end),
            Line::new().quote(end.path, end.line, &end.text),
        ]
    });
    rows.chain(left_out(ends).map(|more| vec![Line::new(), more]))
        .collect()
}

/// `in task main.rs:4`.
fn tasks_of(end: &End) -> Line {
    let mut places = Vec::from_iter(end.tasks.iter().map(|it| (it.path, it.line)));
    places.dedup();
    let words = match places.len() {
        0 => "",
        1 => "in task ",
        _ => "in tasks ",
    };
    let places = places
        .iter()
        .map(|&(path, line)| Line::new().place(path, line));
    Line::new().faint(words).then(first_of(places, NAMED))
}

/// `a, b and 3 more`.
pub(super) fn first_of(all: impl ExactSizeIterator<Item = Line>, count: usize) -> Line {
    match (
        all.len().saturating_sub(count),
        Line::join(all.take(count), ", "),
    ) {
        (0, line) => line,
        (more, line) => line.plain(format_args!(" and {} more", number(more))),
    }
}
