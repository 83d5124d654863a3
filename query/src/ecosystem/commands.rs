//! The entry points of command lines, each with all its words.
//!
//! Several symbols may describe one command: a group, its callback, the `match` arm that runs it,
//! the script that starts it. Those with the same root and the same words make one row.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use rkg_graph::{EdgeKind, FileRole, LabelKind, Language, Name, SymbolId, SymbolKind};
use serde::Serialize;

use super::Asked;
use super::nesting::Way;
use crate::render::Answer;
use crate::render::document::{Block, Document, Line};
use crate::render::wording::counted;
use crate::source::shorten;
use crate::symbol::Declared;
use crate::{Page, Reply, Symbol, View};

/// How many calls may lie between a script's function and the parser that it runs.
const MAX_CALLS: usize = 3;
/// Stands for the words of a group that was not found.
const UNKNOWN: &str = "…";

#[derive(Clone, Serialize)]
struct Commands {
    commands: Page<Command>,
    in_tests: usize,
}

#[derive(Clone, Serialize)]
struct Command {
    id: SymbolId,
    words: String,
    framework: String,
    help: Option<String>,
    path: Name,
    line: u32,
    handlers: Vec<Symbol>,
}

/// What describes one command, the outermost first.
struct Row<'v> {
    words: String,
    ways: Vec<Way<'v>>,
    script: Option<&'v Declared>,
}

impl<'v> Row<'v> {
    fn symbols(&self) -> impl Iterator<Item = &'v Declared> {
        let own = self.ways.iter().filter_map(|way| way.symbols.last());
        own.copied().chain(self.script)
    }
}

impl View {
    pub(super) fn commands(&self, asked: &Asked<'_>) -> Result<Reply> {
        let mut rows = self.command_rows()?;
        if let Some(subject) = asked.subject {
            rows = self.commands_named(rows, subject, asked)?;
        }
        let filter = self.filter(asked.listing)?;
        rows.retain(|row| {
            row.symbols()
                .any(|it| filter.keeps(&it.id.path, FileRole::Source))
        });
        let all = rows.len();
        rows.retain(|row| row.symbols().any(|it| filter.keeps(&it.id.path, it.role)));
        let answer = Commands {
            in_tests: all - rows.len(),
            commands: asked.listing.page(rows).try_map(|row| self.command(&row))?,
        };
        asked.output.write(self.notebooks(), &answer)
    }

    /// The words of each command's symbols, by the first way to each.
    pub(crate) fn command_titles(&self) -> Result<HashMap<SymbolId, String>> {
        let mut titles = HashMap::new();
        for row in self.command_rows()?.iter().rev() {
            titles.extend(row.symbols().map(|it| (it.id, row.words.clone())));
        }
        Ok(titles)
    }

    /// Programs of the source first, and each one's commands by their words.
    fn command_rows(&self) -> Result<Vec<Row<'_>>> {
        let listed = self.snapshot.symbols_labelled(LabelKind::Command)?;
        let (scripts, listed): (Vec<_>, Vec<_>) = listed
            .into_iter()
            .partition(|it| it.label(LabelKind::Command) == Some("script"));
        let mut by_root: BTreeMap<SymbolId, Vec<Way<'_>>> = BTreeMap::new();
        for symbol in listed {
            for way in self.ways(symbol)? {
                by_root.entry(way.symbols[0].id).or_default().push(way);
            }
        }
        let mut started = self.started_by(&scripts, &by_root)?;
        let mut programs = Vec::new();
        for (root, ways) in by_root {
            let root = self.declared(root)?;
            let scripts = started.remove(&Some(root.id)).unwrap_or_default();
            let scripts = scripts.into_iter().map(Some).chain([None]);
            for (at, script) in scripts.enumerate() {
                if script.is_some() || at == 0 {
                    let rank = (root.role == FileRole::Test, script.is_none());
                    programs.push((rank, self.rows_under(root, script, &ways)?));
                }
            }
        }
        for script in started.remove(&None).unwrap_or_default() {
            let row = Row {
                words: script
                    .label(LabelKind::Segment)
                    .unwrap_or(UNKNOWN)
                    .to_owned(),
                ways: Vec::new(),
                script: Some(script),
            };
            programs.push(((false, false), vec![row]));
        }
        programs.sort_by_key(|(rank, _)| *rank);
        Ok(programs.into_iter().flat_map(|(_, rows)| rows).collect())
    }

    /// The scripts by the root that each runs: the nearest to its function, if there is any.
    fn started_by<'v>(
        &'v self,
        scripts: &[&'v Declared],
        roots: &BTreeMap<SymbolId, Vec<Way<'v>>>,
    ) -> Result<HashMap<Option<SymbolId>, Vec<&'v Declared>>> {
        let mut by_name = HashMap::new();
        for root in roots.keys().rev() {
            let root = self.declared(*root)?;
            let function = root
                .parent
                .filter(|it| root.is_derived && !it.qualified.is_empty());
            by_name.insert(function.unwrap_or(root.id), root.id);
        }
        let mut started: HashMap<_, Vec<_>> = HashMap::new();
        for script in scripts {
            let (mut level, mut seen, mut root) = (vec![script.id], HashSet::new(), None);
            for _ in 0..=MAX_CALLS {
                let mut next = Vec::new();
                for id in level {
                    next.extend(
                        self.snapshot
                            .edges_from(id)?
                            .iter()
                            .filter_map(|it| it.target),
                    );
                }
                next.retain(|id| seen.insert(*id));
                root = next.iter().find_map(|id| by_name.get(id)).copied();
                if root.is_some() {
                    break;
                }
                level = next;
            }
            started.entry(root).or_default().push(*script);
        }
        Ok(started)
    }

    fn rows_under<'v>(
        &'v self,
        root: &'v Declared,
        script: Option<&'v Declared>,
        ways: &[Way<'v>],
    ) -> Result<Vec<Row<'v>>> {
        let own = root.label(LabelKind::Segment);
        let first = match script.and_then(|it| it.label(LabelKind::Segment)).or(own) {
            Some(word) => word.to_owned(),
            None if root.label(LabelKind::Program).is_some() => self.program_of(root)?,
            None => UNKNOWN.to_owned(),
        };
        let is_its_command = root.label(LabelKind::Collapses).is_some()
            && matches!(ways, [one, other] if one.segments.len() != other.segments.len())
            && ways.iter().all(|way| way.symbols.len() <= 2);
        let mut by_words: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for way in ways {
            let rest = way.segments.iter().skip(usize::from(own.is_some()));
            let rest = Vec::from_iter(rest.filter(|_| !is_its_command).copied());
            by_words.entry(rest).or_default().push(way.clone());
        }
        if script.is_some() {
            by_words.entry(Vec::new()).or_default();
        }
        let rows = by_words.into_iter().map(|(rest, mut ways)| {
            ways.sort_by_key(|way| way.symbols.len());
            Row {
                script: script.filter(|_| rest.is_empty()),
                words: [&[first.as_str()], &rest[..]].concat().join(" "),
                ways,
            }
        });
        Ok(rows.collect())
    }

    /// What is typed to run a program that gives itself no name.
    fn program_of(&self, root: &Declared) -> Result<String> {
        let parts: Vec<_> = root.id.path.split('/').collect();
        let binary = parts
            .windows(2)
            .find(|it| matches!(it[0], "bin" | "examples"));
        Ok(match (root.language, &parts[..], binary) {
            (Language::Rust, _, Some(pair)) => pair[1].trim_end_matches(".rs").to_owned(),
            (Language::Rust, ..) if let Some(name) = self.snapshot.package_of(&root.id.path)? => {
                name
            }
            (_, [.., name, "__main__.py" | "__init__.py"] | [.., name], _) => (*name).to_owned(),
            (_, [], _) => UNKNOWN.to_owned(),
        })
    }

    fn commands_named<'v>(
        &'v self,
        mut rows: Vec<Row<'v>>,
        subject: &str,
        asked: &Asked<'_>,
    ) -> Result<Vec<Row<'v>>> {
        let wanted = format!(" {} ", subject.trim());
        let has_words = |row: &Row<'_>| format!(" {} ", row.words).contains(&wanted);
        if rows.iter().any(has_words) {
            rows.retain(has_words);
            return Ok(rows);
        }
        let extent = self.extent(asked)?;
        let mut kept = Vec::new();
        for row in rows {
            if row
                .symbols()
                .chain(self.handlers_of(&row)?)
                .any(|it| extent.holds(it))
            {
                kept.push(row);
            }
        }
        Ok(kept)
    }

    /// A script's own function stands in only where the framework names none.
    fn handlers_of(&self, row: &Row<'_>) -> Result<Vec<&Declared>> {
        let mut handlers = Vec::new();
        for symbol in row.symbols() {
            if row.script.is_some_and(|it| it.id == symbol.id) && !handlers.is_empty() {
                break;
            }
            for edge in self.snapshot.edges_from(symbol.id)? {
                let handler = edge.target.filter(|_| edge.kind == EdgeKind::HandledBy);
                handlers.extend(handler.filter(|it| !handlers.contains(it)));
            }
        }
        let declared = handlers.into_iter().map(|id| self.snapshot.symbol(id));
        declared.filter_map(Result::transpose).collect()
    }

    fn command(&self, row: &Row<'_>) -> Result<Command> {
        let handlers = Vec::from_iter(self.handlers_of(row)?.into_iter().map(Symbol::of));
        let main = row.symbols().next();
        let main = main.ok_or_else(|| anyhow::anyhow!("nothing declares `{}`", row.words))?;
        Ok(Command {
            id: main.id,
            words: row.words.clone(),
            framework: main
                .label(LabelKind::Command)
                .unwrap_or_default()
                .to_owned(),
            help: self.help_of(row, &handlers)?,
            path: main.id.path,
            line: main.location().name_line,
            handlers,
        })
    }

    /// That of the mount that names it, its own, that of the arguments it takes, or a docstring's.
    fn help_of(&self, row: &Row<'_>, handlers: &[Symbol]) -> Result<Option<String>> {
        let namer = row.ways.first().and_then(|way| {
            let mut inwards = way.symbols.iter().rev();
            inwards
                .find(|it| it.label(LabelKind::Segment).is_some())
                .copied()
        });
        let mount = namer.filter(|it| it.kind == SymbolKind::Mount);
        let mut sources = Vec::from_iter(mount.into_iter().chain(row.symbols()));
        for variant in row.symbols().filter(|it| it.kind == SymbolKind::Variant) {
            let edges = self.snapshot.edges_from(variant.id)?.into_iter();
            for edge in edges.filter(|edge| edge.kind == EdgeKind::Mounts) {
                sources.extend(edge.target.map(|id| self.declared(id)).transpose()?);
            }
        }
        let given = sources.iter().find_map(|it| it.label(LabelKind::Help));
        let is_from_docs =
            |it: &Declared| matches!(it.label(LabelKind::Command), Some("typer" | "script"));
        let doc = handlers.first().filter(|_| row.symbols().any(is_from_docs));
        let doc = doc.and_then(|it| it.doc.as_deref()?.lines().next());
        Ok(given.or(doc).map(str::to_owned))
    }
}

impl Answer for Commands {
    fn write(&self, document: &mut Document) {
        let line = match self.commands.total {
            0 => Line::new().plain(
                "No commands found. rkg reads click, Typer, argparse, the scripts of \
                 pyproject.toml, clap and cobra.",
            ),
            total => Line::new().plain(counted(total, "command")),
        };
        document.push(Block::Caption(line));
        document.list(&self.commands, row);
        document.note_in_tests(self.in_tests);
    }

    fn cut(&mut self, rows: usize) {
        self.commands.items.truncate(rows);
    }
}

fn row(command: &Command) -> Vec<Line> {
    let handlers = command.handlers.iter().map(|it| {
        let name = Line::new().symbol(it.id);
        let is_here =
            it.path == command.path && (it.start_line..=it.end_line).contains(&command.line);
        match is_here {
            true => name,
            false => name.plain(" ").place(it.path, it.line),
        }
    });
    vec![
        Line::new().name(&command.words).naming([command.id]),
        Line::new().faint(&command.framework),
        Line::new().place(command.path, command.line),
        Line::join(handlers, ", "),
        Line::new().plain(shorten(command.help.as_deref().unwrap_or_default())),
    ]
}
