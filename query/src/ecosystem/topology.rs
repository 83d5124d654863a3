//! `topology`: each channel with its senders and receivers, and the tasks that they run in.

use std::collections::HashSet;

use anyhow::Result;
use rkg_graph::{EdgeKind, FileRole, LabelKind, Name, SymbolId};
use rkg_index::{Channel, Fate, LooseEnd};
use serde::Serialize;

use super::Asked;
use super::sites::Site;
use crate::listing::Filter;
use crate::render::Answer;
use crate::render::document::{Block, Document, Line};
use crate::render::wording::{counted, number};
use crate::symbol::{Declared, label};
use crate::uses::Edge;
use crate::{Page, Reply, View};

/// How many calls may lie between a spawn and a send or a receive that it is said to run.
const MAX_CALLS: usize = 6;
const MAX_CALLERS: usize = 200;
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

#[derive(Clone, Serialize)]
pub(super) struct Spawn {
    pub framework: String,
    pub kind: String,
    pub path: Name,
    pub line: u32,
    /// What it runs, as written, unless that is a block or a lambda.
    pub runs: Option<String>,
    /// The same, where it is a function of the repository.
    pub task: Option<SymbolId>,
}

/// A send or a receive.
#[derive(Clone, Serialize)]
struct End {
    id: SymbolId,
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

/// The symbol, the kind and the line of a send or a receive.
type Operation = (SymbolId, EdgeKind, u32);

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
        let (mut wanted, mut paired) = (HashSet::new(), HashSet::new());
        for channel in self.snapshot.channels()? {
            paired.extend(channel.links.iter().map(operation));
            for link in &channel.links {
                wanted.extend(
                    extent
                        .holds(self.declared(link.from)?)
                        .then_some(channel.id),
                );
            }
        }
        let is_wanted =
            |site: Site<'_>| extent.holds(site.owner) || wanted.contains(&site.owner.id);
        let made = self.sites(&[LabelKind::Channel], asked, is_wanted)?;

        let mut unpaired = Vec::new();
        for owner in self.listed(LabelKind::Operation, asked.listing)?.symbols {
            let labels = owner.labels_of(LabelKind::Operation);
            let all =
                labels.filter_map(|it| Some((owner.id, EdgeKind::parse(&it.value)?, it.line)));
            unpaired.extend(all.filter(|it| extent.holds(owner) && paired.insert(*it)));
        }
        let anywhere = Filter {
            under: String::new(),
            ..filter
        };
        let limit = asked.listing.limit;
        let topology = asked.listing.page(made.shown).try_map(|site| {
            let channel = self.snapshot.channel(site.owner.id)?;
            self.paired(site.owner, channel, &anywhere, limit)
        })?;
        let answer = Topology {
            topology,
            unpaired: first(unpaired, limit).try_map(|it| self.end(it))?,
            in_tests: made.in_tests,
        };
        asked.output.write(self.notebooks(), &answer)
    }

    fn paired(
        &self,
        symbol: &Declared,
        channel: Option<&Channel>,
        filter: &Filter,
        limit: Option<usize>,
    ) -> Result<Paired> {
        let is_kept =
            |id: SymbolId| Ok::<_, anyhow::Error>(filter.keeps(&id.path, self.declared(id)?.role));
        let ends = |kind| {
            let mut kept = Vec::new();
            for link in channel.iter().flat_map(|it| &it.links) {
                kept.extend((link.kind == kind && is_kept(link.from)?).then(|| operation(link)));
            }
            kept.dedup();
            first(kept, limit).try_map(|it| self.end(it))
        };
        let mut unfollowed = Vec::new();
        for end in channel.iter().flat_map(|it| &it.loose_ends) {
            unfollowed.extend(is_kept(end.symbol)?.then(|| explain(end)));
        }
        Ok(Paired {
            made: Made::of(symbol),
            senders: ends(EdgeKind::Sends)?,
            receivers: ends(EdgeKind::Receives)?,
            unfollowed: first(unfollowed, limit),
        })
    }

    fn end(&self, (id, kind, line): Operation) -> Result<End> {
        Ok(End {
            id,
            kind,
            path: id.path,
            line,
            text: self.lines_of(id.path)?.quote(line),
            tasks: self.tasks_running(id, line)?,
        })
    }

    pub(super) fn spawn(&self, site: Site<'_>) -> Result<Spawn> {
        let runs = site.detail(LabelKind::Runs);
        let edges = self.snapshot.edges_from(site.owner.id)?;
        let is_it = |edge: &&Edge| {
            (edge.kind, edge.line) == (EdgeKind::Spawns, site.line())
                && runs == Some(edge.name.as_str())
        };
        Ok(Spawn {
            framework: site.head.value.clone(),
            kind: site.detail(LabelKind::Form).unwrap_or_default().to_owned(),
            path: site.path(),
            line: site.line(),
            runs: runs.map(str::to_owned),
            task: edges.iter().find(is_it).and_then(|edge| edge.target),
        })
    }

    /// The nearest spawn on each way of calls that leads to a line. A test's spawn runs only tests.
    fn tasks_running(&self, id: SymbolId, line: u32) -> Result<Vec<Spawn>> {
        let is_test = self.declared(id)?.role == FileRole::Test;
        let (mut tasks, mut seen) = (Vec::new(), HashSet::new());
        // Each place, with the name that it calls.
        let mut level = vec![(id, line, None)];
        for _ in 0..=MAX_CALLS {
            for (id, line, called) in std::mem::take(&mut level) {
                let symbol = self.declared(id)?;
                if symbol.role == FileRole::Test && !is_test {
                    continue;
                }
                let around = Site::all_of(symbol, LabelKind::Spawn).filter(|site| {
                    let runs = site.detail(LabelKind::Runs);
                    site.span().contains(line) && (runs.is_none() || runs == called)
                });
                if let Some(site) = around.min_by_key(|site| site.span().line_count()) {
                    tasks.push(self.spawn(site)?);
                } else if seen.len() < MAX_CALLERS && seen.insert(id) {
                    let hops = self.uses_of(symbol)?.into_iter();
                    let calls = hops.filter(|hop| {
                        matches!(hop.kind, EdgeKind::Calls | EdgeKind::Spawns) && !hop.is_possible()
                    });
                    level.extend(calls.map(|hop| (hop.from, hop.line, Some(symbol.name.as_str()))));
                }
            }
        }
        tasks.sort_by_key(|task| (task.path, task.line, task.task));
        tasks.dedup_by_key(|task| (task.path, task.line, task.task));
        Ok(tasks)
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
            let mut rows = rows_of(&channel.senders, "sender");
            rows.extend(rows_of(&channel.receivers, "receiver"));
            document.push(Block::List(rows));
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
            let title = "Sends and receives whose channel was not found";
            document.push(Block::Caption(Line::new().plain(title)));
            document.push(Block::List(rows_of(&self.unpaired, "")));
        }
        document.note_in_tests(self.in_tests);
    }

    fn cut(&mut self, rows: usize) {
        self.topology.items.truncate(rows);
        self.unpaired.items.truncate(rows);
        for channel in &mut self.topology.items {
            channel.senders.items.truncate(rows);
            channel.receivers.items.truncate(rows);
            channel.unfollowed.items.truncate(rows);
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

fn rows_of(ends: &Page<End>, noun: &str) -> Vec<Vec<Line>> {
    if ends.total == 0 {
        return vec![vec![
            Line::new(),
            Line::new().caution(format_args!("no {noun} found")),
        ]];
    }
    let rows = ends.items.iter().map(|end| {
        vec![
            Line::new().plain(end.kind),
            Line::new().symbol(end.id),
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
    let places = end.tasks.iter().take(NAMED);
    let places = Line::join(places.map(|it| Line::new().place(it.path, it.line)), ", ");
    match end.tasks.len() {
        0 => Line::new(),
        1 => Line::new().faint("in task ").then(places),
        2..=NAMED => Line::new().faint("in tasks ").then(places),
        all => Line::new()
            .faint("in tasks ")
            .then(places)
            .faint(format_args!(" and {} more", number(all - NAMED))),
    }
}
