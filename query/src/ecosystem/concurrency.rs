//! `concurrency`: the spawns, channels and selects, by the symbol that they are in.

use std::collections::HashSet;

use anyhow::Result;
use rkg_graph::{EdgeKind, FileRole, LabelKind, Name, SymbolId};
use serde::Serialize;

use super::Asked;
use super::sites::Site;
use super::tasks::Spawn;
use super::topology::{Made, first_of};
use crate::render::Answer;
use crate::render::document::{Block, Document, Line};
use crate::render::wording::counted;
use crate::source::shorten;
use crate::symbol::Declared;
use crate::{Listing, Page, Reply, Symbol, View};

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
    /// What it is written in.
    symbol: Symbol,
    #[serde(flatten)]
    what: What,
}

#[derive(Clone, Serialize)]
#[serde(tag = "site", rename_all = "snake_case")]
enum What {
    Spawn(Spawn),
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
                .try_map(|it| self.concurrent(it, asked.listing))?,
            spawns,
            channels,
            selects,
            in_tests: sites.in_tests,
        };
        asked.output.write(self.notebooks(), &answer)
    }

    fn concurrent(&self, site: Site<'_>, listing: &Listing) -> Result<Entry> {
        let mut within = site.owner.id;
        let what = match site.head.kind {
            LabelKind::Channel => {
                within = site.owner.parent.unwrap_or(within);
                What::Channel(Made::of(site.owner))
            }
            LabelKind::Spawn => What::Spawn(self.spawn(site)?),
            _ => {
                let path = site.path();
                let mut edges = Vec::new();
                for edge in self.snapshot.channel_edges_from(&path, |it| it == within)? {
                    let channel = edge.target.map(|it| self.declared(it)).transpose()?;
                    let is_kept = |it: &Declared| !listing.no_tests || it.role != FileRole::Test;
                    edges.extend(channel.is_some_and(is_kept).then_some(edge));
                }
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
        let symbol = Symbol::of(self.declared(within)?);
        Ok(Entry { symbol, what })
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
            .chunk_by(|one, next| one.symbol.id == next.symbol.id)
        {
            document.push(Block::Caption(Line::new().symbol(same[0].symbol.id)));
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
                let name = match made.name.as_str() {
                    "channel" => Line::new(),
                    name => Line::new().name(name).plain(": "),
                };
                let name = name.naming([made.id]);
                vec![row(
                    "channel",
                    made.path,
                    made.line,
                    name.then(made.description()),
                )]
            }
            What::Spawn(spawn) => {
                let how = Line::new().faint(format_args!("{} {}: ", spawn.framework, spawn.kind));
                let functions = named(&Vec::from_iter(spawn.functions.iter().map(|it| it.id)));
                let task = match (&spawn.runs, functions.is_empty()) {
                    (Some(written), true) => Line::new().code(written),
                    (Some(_), false) => functions,
                    (None, true) => Line::new().plain("a block"),
                    (None, false) => Line::new().plain("a block that calls ").then(functions),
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
                    row("  arm", *path, arm.line, text.then(named(&arm.channels)))
                });
                [row("select", *path, *line, how)]
                    .into_iter()
                    .chain(arms)
                    .collect()
            }
        }
    }
}

fn named(ids: &[SymbolId]) -> Line {
    // A function that is written once for each platform is named once.
    let same_names = Vec::from_iter(ids.chunk_by(|one, next| one.qualified == next.qualified));
    let lines = same_names.iter().map(|same| Line::new().symbol(same[0]));
    first_of(lines, NAMED)
}
