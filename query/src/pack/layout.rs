//! The text of a pack: a title, notes, one part for each item, and what was left out.

use anyhow::Result;
use rkg_graph::SymbolKind;
use serde_json::{Value, json};

use super::fit::Slot;
use super::gather::{Candidate, Role};
use super::notes::Note;
use super::rows::row;
use super::{Detail, PackRequest};
use crate::render::document::{Block, Code, Document, Line};
use crate::render::wording::{counted, names};
use crate::render::{json, markdown, text};
use crate::source::{SourceLine, shorten};
use crate::symbol::label;
use crate::{Delivery, Format, Notebooks, Terminal, View, tokens};

/// Under this budget there is no title or note: the target needs the room.
pub(super) const TITLED_FROM: usize = 200;
/// How many targets the title names.
const TITLE_NAMES: usize = 3;
/// The most names that are given of what was left out.
const LEFT_OUT_NAMES: usize = 30;
/// Room is kept for one such name per this many tokens of the budget.
const TOKENS_PER_NAME: usize = 250;

pub(super) struct Layout<'a> {
    pub candidates: &'a [Candidate<'a>],
    notes: &'a [Note],
    pub format: Format,
    budget: usize,
    commit: Option<&'a str>,
    notebooks: &'a Notebooks,
}

pub(super) struct Written {
    pub text: String,
    /// Each item's position among the candidates and its first line, in the order of the text.
    pub starts: Vec<(usize, usize)>,
    pub delivery: Delivery,
}

impl<'a> Layout<'a> {
    pub(super) fn new(
        candidates: &'a [Candidate<'a>],
        notes: &'a [Note],
        request: &PackRequest,
        view: &'a View,
    ) -> Layout<'a> {
        Layout {
            candidates,
            notes,
            format: request.format,
            budget: request.budget,
            commit: view.commit(),
            notebooks: view.notebooks(),
        }
    }

    /// The pack with these items, naming as much as it can of the rest. `None` if it is over budget.
    pub(super) fn write(&self, slots: &[Option<Slot>]) -> Result<Option<Written>> {
        let mut text = self.opening()?;
        let mut line = text.matches('\n').count() + 1;
        let mut starts = Vec::new();
        let mut delivery = Delivery::default();
        let mut listed = None;
        for (position, slot) in self.in_order(slots) {
            let candidate = &self.candidates[position];
            let path = candidate.symbol.id.path;
            let mut item = self.item(candidate, slot)?;
            if slot.is_row && listed != Some(path) {
                if listed.replace(path).is_some() && self.format != Format::Json {
                    text.push('\n');
                    line += 1;
                }
                item = self.rows_heading(path) + &item;
            }
            starts.push((position, line));
            deliver(candidate, slot, &mut delivery);
            line += item.matches('\n').count();
            text += &item;
        }
        // The last item has nothing to be kept apart from.
        text.truncate(text.trim_end_matches([',', '\n']).len());

        let left_out: Vec<_> = self.left_out(slots).collect();
        let ending =
            |named| Ok::<_, anyhow::Error>(text.clone() + &self.closing(&left_out, named)?);
        let fits = |named| ending(named).is_ok_and(|text| tokens::fits(&text, self.budget));
        let text = match tokens::largest(left_out.len().min(LEFT_OUT_NAMES), fits) {
            Some(named) => {
                for candidate in &left_out[..named] {
                    delivery.name(candidate.symbol.id);
                }
                ending(named)?.trim_start().to_owned()
            }
            // Where there is room for nothing else, the target's name is worth more than a count.
            None if starts.len() == 1 && self.is_bare(slots) => text + "\n",
            None => return Ok(None),
        };
        Ok(tokens::fits(&text, self.budget).then_some(Written {
            text,
            starts,
            delivery,
        }))
    }

    fn is_bare(&self, slots: &[Option<Slot>]) -> bool {
        let mut items = slots.iter().flatten();
        self.format != Format::Json && items.all(|slot| slot.lines.is_empty())
    }

    /// What a budget too small for any pack gets.
    pub(super) fn nothing(&self) -> Written {
        Written {
            text: self.format.over_budget(self.budget),
            starts: Vec::new(),
            delivery: Delivery::default(),
        }
    }

    pub(super) fn left_out<'s>(
        &self,
        slots: &'s [Option<Slot>],
    ) -> impl Iterator<Item = &'a Candidate<'a>> + use<'a, 's> {
        let all = self.candidates.iter().zip(slots);
        // A lead that is no neighbour was only a suggestion, so nothing is missing without it.
        let missing = all.filter_map(|(candidate, slot)| slot.is_none().then_some(candidate));
        missing.filter(|candidate| candidate.role != Role::Related)
    }

    /// What a pack costs that has no items and leaves nothing out.
    pub(super) fn frame_tokens(&self) -> Result<usize> {
        Ok(tokens::count(&(self.opening()? + &self.closing(&[], 0)?)))
    }

    /// What to keep back for saying what was left out.
    pub(super) fn footer_tokens(&self) -> Result<usize> {
        let mut last: Vec<_> = self.candidates.iter().skip(1).rev().collect();
        last.retain(|candidate| candidate.role != Role::Related);
        let named = (self.budget / TOKENS_PER_NAME).min(LEFT_OUT_NAMES);
        Ok(tokens::count(&self.closing(&last, named)?))
    }

    fn opening(&self) -> Result<String> {
        if self.format == Format::Json {
            let commit = serde_json::to_string(&self.commit)?;
            let budget = self.budget;
            let notes = json::line(&self.notes.iter().map(Note::record).collect::<Value>())?;
            let notes = notes.trim_end();
            return Ok(format!(
                "{{\"budget\":{budget},\"commit\":{commit},\"notes\":{notes},\"items\":[\n"
            ));
        }
        let targets = self.candidates.iter().filter(|item| item.is_target());
        let labels: Vec<_> = targets.map(|target| label(target.symbol.id)).collect();
        if self.budget < TITLED_FROM || labels.is_empty() {
            return Ok(String::new());
        }
        let named = names(labels.iter().take(TITLE_NAMES), labels.len());
        let mut title = Line::new().plain("Context for ").then(named);
        if let Some(commit) = self.commit {
            title = title.plain(" at commit ").code(commit);
        }
        let mut blocks = vec![Block::Title(title)];
        let notes = self.notes.iter();
        blocks.extend(notes.map(|note| Block::Paragraph(note.line.clone())));
        Ok(self.blocks(blocks) + "\n")
    }

    /// From the end of the last item on.
    fn closing(&self, left_out: &[&Candidate<'_>], named: usize) -> Result<String> {
        let first = left_out.iter().take(named);
        if self.format == Format::Json {
            let ids: Vec<_> = first.map(|item| item.symbol.id).collect();
            let list = json!({"total": left_out.len(), "items": ids});
            return Ok(format!(
                "\n],\"left_out\":{}}}\n",
                json::line(&list)?.trim_end()
            ));
        }
        if left_out.is_empty() {
            return Ok("\n".to_owned());
        }
        let labels = first.map(|item| match item.role {
            Role::Imports => format!("imports of {}", label(item.symbol.id)),
            Role::Doc => Line::new()
                .place(item.symbol.id.path, item.sites[0])
                .located(self.notebooks),
            _ => label(item.symbol.id).to_owned(),
        });
        let listed = names(labels, left_out.len());
        let line = Line::new().plain("Left out: ").then(listed).plain(".");
        Ok(format!("\n\n{}", self.blocks(vec![Block::Paragraph(line)])))
    }

    /// An item's part of the text, with what keeps it apart from the next.
    pub(super) fn item(&self, candidate: &Candidate<'_>, slot: &Slot) -> Result<String> {
        let lines = numbered(candidate, slot);
        if self.format == Format::Json {
            let record = record(candidate, slot, &lines, self.notebooks);
            let record = json::line(&self.notebooks.in_json(&record)?)?;
            return Ok(format!("{},\n", record.trim_end()));
        }
        if slot.is_row {
            return Ok(self.blocks(vec![Block::List(vec![row(candidate)])]));
        }
        let mut blocks = vec![Block::Heading(heading(candidate, slot))];
        if !lines.is_empty() {
            let (path, language) = (candidate.symbol.id.path, candidate.symbol.language);
            blocks.push(Block::Code(Code::new(path, language, lines)));
        }
        Ok(self.blocks(blocks) + "\n")
    }

    pub(super) fn blocks(&self, blocks: Vec<Block>) -> String {
        let mut document = Document {
            blocks,
            ..Document::default()
        };
        document.locate(self.notebooks);
        match self.format {
            Format::Markdown => markdown::lay_out(&document),
            _ => text::lay_out(&document, Terminal::default()),
        }
    }
}

fn deliver(candidate: &Candidate<'_>, slot: &Slot, delivery: &mut Delivery) {
    let id = candidate.symbol.id;
    let lines = numbered(candidate, slot).into_iter().flatten();
    delivery.name(id);
    delivery.quote(id.path, lines.map(|it| it.line));
    if !slot.is_row {
        delivery.include(&candidate.reason);
    }
}

/// `charge shop/checkout.py:10-16: calls Cart.total`.
fn heading(candidate: &Candidate<'_>, slot: &Slot) -> Line {
    let symbol = candidate.symbol;
    let span = symbol.location().span;
    let name = match symbol.kind {
        SymbolKind::Section => Line::new().name(shorten(&symbol.signature)).plain(" "),
        _ => Line::new().name(symbol.id.qualified).plain(" "),
    };
    let is_at_site = slot.lines.is_empty() && (candidate.is_user() || symbol.parent.is_none());
    let site = candidate.sites.first().copied().filter(|_| is_at_site);
    let place = match (symbol.parent, site) {
        (None, Some(site)) => Line::new().place(symbol.id.path, site),
        (None, None) => Line::new().path(symbol.id.path),
        (Some(_), Some(site)) => name.place(symbol.id.path, site),
        (Some(_), None) => name.span(symbol.id.path, span),
    };
    let heading = place.plain(": ").then(candidate.reason.clone());
    if !candidate.is_target() || slot.detail == Detail::Body {
        return heading;
    }
    let members = &candidate.members;
    if slot.detail != Detail::Excerpt || members.is_empty() {
        return heading.plain(format_args!(" ({})", slot.detail.as_str()));
    }
    let name_lines = members.iter().map(|member| member.location().name_line);
    let shown = name_lines.filter(|line| slot.lines.contains(line)).count();
    let all = counted(members.len(), "member");
    heading.plain(format_args!(" (outline: {shown} of {all})"))
}

/// An item's lines, with a mark wherever some of its code is passed over. An outline has no
/// marks: they would be every second line.
fn numbered(candidate: &Candidate<'_>, slot: &Slot) -> Vec<Option<SourceLine>> {
    let source = &candidate.source;
    let is_outline = !candidate.members.is_empty() && slot.detail == Detail::Excerpt;
    let has_marks = !is_outline && candidate.symbol.parent.is_some();
    let hides_code =
        |after: u32, before: u32| (after + 1..before).any(|line| !source.is_blank(line));
    let mut lines = Vec::new();
    let mut previous = None;
    for &line in slot.lines.iter().filter(|&&line| !source.is_blank(line)) {
        if has_marks && previous.is_some_and(|previous| hides_code(previous, line)) {
            lines.push(None);
        } else if let Some(previous) = previous.filter(|&previous| !hides_code(previous, line)) {
            let blanks = (previous + 1..line).filter(|blank| slot.lines.contains(blank));
            lines.extend(blanks.map(|blank| Some(source.numbered(blank))));
        }
        lines.push(Some(source.numbered(line)));
        previous = Some(line);
    }
    let end = candidate.symbol.location().span.end_line;
    if has_marks && previous.is_some_and(|last| hides_code(last, end + 1)) {
        lines.push(None);
    }
    lines
}

fn record(
    candidate: &Candidate<'_>,
    slot: &Slot,
    lines: &[Option<SourceLine>],
    notebooks: &Notebooks,
) -> Value {
    let lines: Vec<_> = lines.iter().flatten().collect();
    let runs = lines.chunk_by(|a, b| a.line + 1 == b.line).map(|run| {
        let texts: Vec<_> = run.iter().map(|line| line.text.as_str()).collect();
        json!({"line": run[0].line, "text": texts.join("\n")})
    });
    let symbol = candidate.symbol;
    json!({
        "id": symbol.id,
        "kind": symbol.kind,
        "path": symbol.id.path,
        "line": symbol.location().name_line,
        "reason": candidate.reason.located(notebooks),
        "certainty": candidate.certainty,
        "detail": slot.detail,
        "source": runs.collect::<Value>(),
    })
}
