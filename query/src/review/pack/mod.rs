//! One pack for a whole change: the diff by symbol, then the call sites, tests and docs that
//! matter most. Wishes are granted in their order for as long as the budget lasts.

mod items;

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};

use super::{DiffLine, ReviewRequest, Reviewed};
use crate::render::document::{Block, Code, Document, Line};
use crate::render::wording::counted;
use crate::render::{json, markdown, text};
use crate::source::SourceLine;
use crate::{Delivery, Format, Notebooks, Output, Reply, Terminal, tokens};
use items::{Item, Role};

/// The budget of a change's pack, in tokens, where nobody has chosen one.
pub const REVIEW_BUDGET: usize = 8000;

/// The pack of a change, and what is in it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ReviewPack {
    pub text: String,
    pub tokens: usize,
    pub delivery: Delivery,
    /// The command line that prints `text`.
    pub command: String,
    /// In the order of the text.
    pub items: Vec<ReviewPackItem>,
    /// How many items had no room.
    pub left_out: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ReviewPackItem {
    pub label: String,
    /// `diff`, `broken`, `doubtful`, `site`, `test` or `doc`.
    pub role: &'static str,
    pub tokens: usize,
    /// Where it starts in the text, from 1.
    pub line: usize,
}

impl Reviewed {
    /// What `rkg review --pack` prints.
    pub fn reply_with_pack(&self, output: &Output) -> Result<Reply> {
        output.within_reach(|output| self.pack_as_reply(output))
    }

    fn pack_as_reply(&self, output: &Output) -> Result<Reply> {
        let pack = self.pack(output.budget.unwrap_or(REVIEW_BUDGET), output.format)?;
        Ok(Reply {
            text: pack.text,
            matched: true,
            delivery: pack.delivery,
        })
    }

    pub fn pack(&self, budget: usize, format: Format) -> Result<ReviewPack> {
        tokens::check_budget(budget)?;
        let (items, wishes) = self.pack_items()?;
        let layout = Layout {
            reviewed: self,
            notebooks: self.notebooks(),
            items: &items,
            format,
        };

        let mut spent = tokens::count(&layout.whole(&[])?);
        let mut chosen: Vec<Option<(usize, usize)>> = vec![None; items.len()];
        let mut granted = Vec::new();
        for wish in wishes {
            let (size, paid) = chosen[wish.item].unzip();
            if size >= Some(wish.size) {
                continue;
            }
            let cost = tokens::count(&layout.one(&items[wish.item], wish.size)?);
            let total = spent + cost - paid.unwrap_or_default();
            if total * 100 <= budget * wish.share {
                spent = total;
                chosen[wish.item] = Some((wish.size, cost));
                granted.push((wish.item, wish.size));
            }
        }

        // Costs do not quite add up, and the tests bring their command: the whole text decides.
        let text_with = |count: usize| layout.whole(&granted[..count]);
        let fits = |count| text_with(count).is_ok_and(|text| tokens::fits(&text, budget));
        let count = Some(granted.len()).filter(|&all| fits(all));
        let count = count.or_else(|| tokens::largest(granted.len(), fits));
        let text = match count {
            Some(count) => text_with(count)?,
            None => format.over_budget(budget),
        };
        granted.truncate(count.unwrap_or_default());
        let shown = layout.contents(&granted, &text)?;
        Ok(ReviewPack {
            tokens: tokens::count(&text),
            delivery: layout.delivery(&granted),
            command: command(&self.review.request, budget, format)?,
            left_out: items.len() - shown.len(),
            items: shown,
            text,
        })
    }
}

fn command(request: &ReviewRequest, budget: usize, format: Format) -> Result<String> {
    let mut words = vec!["rkg", "review", "--pack"];
    let ends = [
        ("--base", &request.base),
        ("--range", &request.range),
        ("--at", &request.at),
    ];
    for (flag, value) in ends {
        words.extend(value.iter().flat_map(|value| [flag, value]));
    }
    words.extend(request.staged.then_some("--staged"));
    let budget = budget.to_string();
    words.extend(["--budget", &budget, "--format", format.as_str()]);
    Ok(shlex::try_join(words)?)
}

struct Layout<'a> {
    reviewed: &'a Reviewed,
    notebooks: Notebooks,
    items: &'a [Item],
    format: Format,
}

impl Layout<'_> {
    /// Of two sizes for one item, the later holds.
    fn shown(&self, granted: &[(usize, usize)]) -> Vec<(&Item, usize)> {
        let sizes: BTreeMap<_, _> = granted.iter().copied().collect();
        let shown = sizes.iter().map(|(&at, &size)| (&self.items[at], size));
        let mut shown: Vec<_> = shown.collect();
        shown.sort_by_key(|(item, _)| item.role);
        shown
    }

    fn delivery(&self, granted: &[(usize, usize)]) -> Delivery {
        let mut delivery = Delivery::default();
        for (item, size) in self.shown(granted) {
            delivery.include(&item.heading);
            delivery.quote(item.path, item.sizes[size].iter().filter_map(|it| it.new));
        }
        delivery
    }

    fn contents(&self, granted: &[(usize, usize)], text: &str) -> Result<Vec<ReviewPackItem>> {
        let mut lines = text.lines().zip(1..);
        let mut contents = Vec::new();
        for (item, size) in self.shown(granted) {
            let alone = self.one(item, size)?;
            let start = lines.find(|(line, _)| alone.lines().next() == Some(line));
            contents.push(ReviewPackItem {
                label: item.label.to_owned(),
                role: item.word(),
                tokens: tokens::count(&alone),
                line: start.map_or(1, |(_, line)| line),
            });
        }
        Ok(contents)
    }

    /// The pack of these items at these sizes.
    fn whole(&self, granted: &[(usize, usize)]) -> Result<String> {
        let shown = self.shown(granted);
        let count = |role| shown.iter().filter(|(item, _)| item.role == role).count();
        let review = &self.reviewed.review;
        let left_out = self.left_out(count);
        let tests = count(Role::Test);

        if self.format == Format::Json {
            let mut commands = review.tests.clone();
            commands.truncate(tests);
            let items = shown
                .iter()
                .map(|&(item, size)| value(item, size, &self.notebooks));
            return json::line(&json!({
                "base": review.base,
                "head": review.head,
                "summary": review.verdict().text(),
                "items": items.collect::<Result<Value>>()?,
                "commands": commands.commands,
                "left_out": left_out,
            }));
        }
        let mut document = Document::default();
        document.push(Block::Title(review.title()));
        document.push(Block::Paragraph(review.verdict()));
        for same in shown.chunk_by(|one, next| one.0.role == next.0.role) {
            let role = same[0].0.role;
            document.push(Block::Heading(Line::new().plain(title(role))));
            for &(item, size) in same {
                write(item, size, &self.notebooks, &mut document);
            }
            if role == Role::Test {
                let commands = review.commands(tests).into_iter();
                document.blocks.extend(commands.map(Block::Paragraph));
            }
        }
        if !left_out.is_empty() {
            let note = format!(
                "Left out: {}. `rkg review` lists them.",
                left_out.join(", ")
            );
            document.push(Block::Paragraph(super::render::worded(&note)));
        }
        Ok(self.lay_out(document))
    }

    fn left_out(&self, shown: impl Fn(Role) -> usize) -> Vec<String> {
        let all = |role| self.items.iter().filter(|item| item.role == role).count();
        let counts = [
            (Role::Change, all(Role::Change), "change"),
            (
                Role::BrokenSite,
                all(Role::BrokenSite),
                "broken or doubtful site",
            ),
            (Role::Test, self.reviewed.review.tests.total, "test"),
        ];
        let missing = counts.map(|(role, all, noun)| (all - shown(role), noun));
        let missing = missing.into_iter().filter(|(count, _)| *count > 0);
        missing.map(|(count, noun)| counted(count, noun)).collect()
    }

    fn one(&self, item: &Item, size: usize) -> Result<String> {
        if self.format == Format::Json {
            return json::line(&value(item, size, &self.notebooks)?);
        }
        let mut document = Document::default();
        write(item, size, &self.notebooks, &mut document);
        Ok(self.lay_out(document))
    }

    fn lay_out(&self, mut document: Document) -> String {
        document.locate(&self.notebooks);
        match self.format {
            Format::Text => text::lay_out(&document, Terminal::default()),
            _ => markdown::lay_out(&document),
        }
    }
}

fn title(role: Role) -> &'static str {
    match role {
        Role::Change => "Changes, riskiest first",
        Role::BrokenSite => "Broken or in doubt",
        Role::Site => "Call sites that were not edited",
        Role::Test => "Tests",
        Role::Doc => "Docs",
    }
}

fn write(item: &Item, size: usize, notebooks: &Notebooks, document: &mut Document) {
    let lines = &item.sizes[size];
    if lines.is_empty() {
        return document.push(Block::Paragraph(item.heading.clone()));
    }
    document.push(Block::Caption(item.heading.clone()));
    let numbered = |line: &DiffLine| {
        let text = line.text.clone();
        line.new.map(|line| SourceLine { line, text })
    };
    document.push(match item.language {
        Some(language) => Block::Code(Code::new(
            item.path,
            language,
            lines.iter().map(numbered).collect(),
        )),
        None => Block::Diff(unified(item, lines, notebooks)),
    });
}

/// Each line after its sign, with a marker that gives the line's number wherever lines are skipped.
fn unified(item: &Item, lines: &[DiffLine], notebooks: &Notebooks) -> Vec<String> {
    let mut rows = Vec::new();
    let (mut old, mut new) = (None, None);
    for line in lines {
        let Some(number) = line.new.or(line.old) else {
            rows.push(line.text.clone());
            continue;
        };
        let skips = |last: Option<u32>, next| last.zip(next).is_some_and(|(at, to)| at + 1 != to);
        if rows.is_empty() || skips(old, line.old) || skips(new, line.new) {
            rows.push(match line.new {
                Some(_) => format!("@@ +{} @@", notebooks.line(item.path, number)),
                None => format!("@@ -{} @@", notebooks.base().line(item.old_path, number)),
            });
            (old, new) = (None, None);
        }
        (old, new) = (line.old.or(old), line.new.or(new));
        rows.push(format!("{}{}", line.sign(), line.text));
    }
    rows
}

fn value(item: &Item, size: usize, notebooks: &Notebooks) -> Result<Value> {
    let lines = &item.sizes[size];
    let texts = match item.language {
        Some(_) => lines.iter().map(|line| line.text.clone()).collect(),
        None => unified(item, lines, notebooks),
    };
    let record = json!({
        "role": item.word(),
        "path": item.path,
        "line": item.line,
        "heading": item.heading.located(notebooks),
        "text": texts.join("\n"),
    });
    let state = if item.is_removal {
        notebooks.base()
    } else {
        notebooks
    };
    Ok(serde_json::to_value(state.in_json(&record)?)?)
}
