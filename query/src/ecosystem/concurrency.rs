//! `concurrency`: the spawns, channels and selects, by the symbol that they are in.

use std::collections::HashSet;

use anyhow::Result;
use rkg_graph::{Certainty, EdgeKind, LabelKind, Name, SymbolId};
use serde::Serialize;

use super::Asked;
use super::sites::Site;
use super::topology::{Made, Spawn};
use crate::render::Answer;
use crate::render::document::{Block, Document, Line};
use crate::render::wording::{counted, number};
use crate::source::shorten;
use crate::{Page, Reply, View};

/// How many of the functions that an inline task calls are named in text.
const NAMED: usize = 4;

#[derive(Clone, Serialize)]
struct Concurrency {
    concurrency: Page<Entry>,
    /// Of the whole list.
    spawns: usize,
    channels: usize,
    selects: usize,
    in_tests: usize,
}

#[derive(Clone, Serialize)]
struct Entry {
    /// The symbol that it is written in.
    within: SymbolId,
    #[serde(flatten)]
    what: What,
}

#[derive(Clone, Serialize)]
#[serde(tag = "site", rename_all = "snake_case")]
enum What {
    Spawn {
        #[serde(flatten)]
        spawn: Spawn,
        /// The repository's functions that an inline task calls.
        calls: Vec<SymbolId>,
    },
    Channel(Made),
    Select {
        framework: String,
        kind: String,
        path: Name,
        line: u32,
        arms: Vec<Arm>,
    },
}

#[derive(Clone, Serialize)]
struct Arm {
    line: u32,
    text: String,
    /// Those that are sent to or received from on its line.
    channels: Vec<SymbolId>,
}

impl View {
    pub(super) fn concurrency(&self, asked: &Asked<'_>) -> Result<Reply> {
        let extent = self.extent(asked)?;
        let kinds = [LabelKind::Channel, LabelKind::Spawn, LabelKind::Select];
        let mut spawners = HashSet::new();
        for named in &extent.symbols {
            let edges = self.snapshot.edges_into(named.id)?.into_iter();
            let spawns = edges.filter(|edge| edge.kind == EdgeKind::Spawns);
            spawners.extend(spawns.map(|edge| (edge.from, edge.line)));
        }
        let is_wanted = |site: Site<'_>| {
            extent.holds(site.owner) || spawners.contains(&(site.owner.id, site.line()))
        };
        let sites = self.sites(&kinds, asked, is_wanted)?;
        let [channels, spawns, selects] =
            kinds.map(|kind| sites.shown.iter().filter(|it| it.head.kind == kind).count());
        let answer = Concurrency {
            concurrency: asked
                .listing
                .page(sites.shown)
                .try_map(|it| self.concurrent(it))?,
            spawns,
            channels,
            selects,
            in_tests: sites.in_tests,
        };
        asked.output.write(self.notebooks(), &answer)
    }

    fn concurrent(&self, site: Site<'_>) -> Result<Entry> {
        let mut within = site.owner.id;
        let what = match site.head.kind {
            LabelKind::Channel => {
                within = site.owner.parent.unwrap_or(within);
                What::Channel(Made::of(site.owner))
            }
            LabelKind::Spawn => {
                let spawn = self.spawn(site)?;
                let mut seen = HashSet::new();
                let mut edges = self.snapshot.edges_from(within)?;
                edges.retain(|edge| {
                    (edge.kind, edge.certainty) == (EdgeKind::Calls, Certainty::Resolved)
                        && spawn.runs.is_none()
                        && site.span().contains(edge.line)
                        && seen.insert(edge.target)
                });
                let calls = edges.iter().filter_map(|edge| edge.target).collect();
                What::Spawn { spawn, calls }
            }
            _ => {
                let edges = self
                    .snapshot
                    .channel_edges_from(&site.path(), |it| it == within)?;
                let arms = site.details(LabelKind::Arm).map(|arm| {
                    let here = edges.iter().filter(|edge| edge.line == arm.line);
                    let mut channels: Vec<_> = here.filter_map(|edge| edge.target).collect();
                    channels.dedup();
                    Arm {
                        line: arm.line,
                        text: arm.value.clone(),
                        channels,
                    }
                });
                What::Select {
                    framework: site.head.value.clone(),
                    kind: site.detail(LabelKind::Form).unwrap_or_default().to_owned(),
                    path: site.path(),
                    line: site.line(),
                    arms: arms.collect(),
                }
            }
        };
        Ok(Entry { within, what })
    }
}

impl Answer for Concurrency {
    fn write(&self, document: &mut Document) {
        let counts = [
            (self.spawns, "spawn"),
            (self.channels, "channel"),
            (self.selects, "select"),
        ];
        let summary = match self.concurrency.total {
            0 => "No spawn, channel or select was found in Rust, Python, Go, Kotlin or Swift."
                .to_owned(),
            _ => counts.map(|(count, noun)| counted(count, noun)).join(", "),
        };
        document.push(Block::Paragraph(Line::new().plain(summary)));
        for same in self
            .concurrency
            .items
            .chunk_by(|one, next| one.within == next.within)
        {
            document.push(Block::Caption(Line::new().symbol(same[0].within)));
            document.push(Block::List(
                same.iter().flat_map(|it| it.what.rows()).collect(),
            ));
        }
        document.note_cut(&self.concurrency);
        document.note_in_tests(self.in_tests);
    }

    fn cut(&mut self, rows: usize) {
        self.concurrency.items.truncate(rows);
    }
}

impl What {
    fn rows(&self) -> Vec<Vec<Line>> {
        let row = |word: &str, path, line, rest| {
            vec![Line::new().plain(word), Line::new().place(path, line), rest]
        };
        match self {
            What::Channel(made) => {
                let name = Line::new().name(made.name).naming([made.id]).plain(": ");
                vec![row(
                    "channel",
                    made.path,
                    made.line,
                    name.then(made.description()),
                )]
            }
            What::Spawn { spawn, calls } => {
                let how = Line::new().faint(format_args!("{} {}: ", spawn.framework, spawn.kind));
                let task = match (spawn.task, &spawn.runs) {
                    (Some(task), _) => Line::new().symbol(task),
                    (None, Some(written)) => Line::new().code(written),
                    (None, None) if calls.is_empty() => Line::new().plain("a block"),
                    (None, None) => Line::new()
                        .plain("a block that calls ")
                        .then(first_of(calls)),
                };
                vec![row("spawn", spawn.path, spawn.line, how.then(task))]
            }
            What::Select {
                framework,
                kind,
                path,
                line,
                arms,
            } => {
                let how = Line::new().faint(format_args!("{framework} {kind}"));
                let arms = arms.iter().map(|arm| {
                    let on = Line::new().faint(if arm.channels.is_empty() { "" } else { "  on " });
                    let text = Line::new().code(shorten(&arm.text)).then(on);
                    row("  arm", *path, arm.line, text.then(first_of(&arm.channels)))
                });
                [row("select", *path, *line, how)]
                    .into_iter()
                    .chain(arms)
                    .collect()
            }
        }
    }
}

fn first_of(ids: &[SymbolId]) -> Line {
    let named = ids.iter().take(NAMED).map(|id| Line::new().symbol(*id));
    match (Line::join(named, ", "), ids.len().saturating_sub(NAMED)) {
        (line, 0) => line,
        (line, more) => line.plain(format_args!(" and {} more", number(more))),
    }
}
