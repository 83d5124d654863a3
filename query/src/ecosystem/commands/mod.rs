//! The entry points of command lines, each with all its words.

mod inline;
mod rows;

use std::collections::HashMap;

use anyhow::Result;
use rkg_graph::{EdgeKind, FileRole, LabelKind, Name, SymbolId, SymbolKind};
use serde::Serialize;

use super::Asked;
use crate::render::Answer;
use crate::render::document::{Block, Document, Line};
use crate::render::wording::counted;
use crate::source::shorten;
use crate::symbol::Declared;
use crate::{Page, Reply, Symbol, View};
pub(super) use inline::InlineCommands;
use rows::Row;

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
        rows.retain(|row| !(filter.no_tests && row.is_test));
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
        // A mount's word stands in place of that of the group, which follows it.
        let mount = row.ways.first().and_then(|way| {
            let has_word = |it: &&Declared| it.label(LabelKind::Segment).is_some();
            let named = &way.symbols[..=way.symbols.iter().rposition(has_word)?];
            let mut last_two = named.iter().rev().take(2).copied();
            last_two.find(|it| it.kind == SymbolKind::Mount)
        });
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
