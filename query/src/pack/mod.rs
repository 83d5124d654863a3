//! Context packs: some symbols and the code around them, within a budget, ready for a prompt.
//!
//! A pack is made in three steps. [`gather`] ranks the candidates, each with its reason, and
//! marks the [`leads`] among them. [`fit`] decides which lines each one gets, choosing among the
//! [`shapes`] of its source. [`layout`] writes them out, under the [`notes`]. No step looks at
//! anything but the request and the view, so the same request gives the same bytes.

mod evidence;
mod fit;
mod gather;
mod imports;
mod layout;
mod leads;
mod likeness;
mod neighbours;
mod notes;
mod rows;
mod shapes;
mod ties;

use anyhow::{Context, Result};
use serde::Serialize;

use crate::{Delivery, Format, Symbol, View, tokens};
pub(crate) use gather::Candidate;

/// The budget of a pack, in tokens, where nobody has chosen one.
pub const DEFAULT_BUDGET: usize = 2000;

impl View {
    /// Fails with [`NoMatch`](crate::NoMatch) if the request names an unknown symbol.
    pub fn pack(&self, request: &PackRequest) -> Result<Pack> {
        tokens::check_budget(request.budget)?;
        let candidates = self.gather(request)?;
        let notes = self.notes(&candidates, request.budget)?;
        let layout = layout::Layout::new(&candidates, &notes, request, self);
        let (slots, written) = fit::fit(&candidates, &layout, request.budget)?;

        let mut items = Vec::new();
        for &(position, line) in &written.starts {
            if let (candidate, Some(slot)) = (&candidates[position], &slots[position]) {
                items.push(PackItem {
                    symbol: Symbol::of(candidate.symbol),
                    is_target: candidate.is_target(),
                    is_imports: candidate.role == gather::Role::Imports,
                    reason: candidate.reason.located(self.notebooks()),
                    detail: slot.detail,
                    tokens: slot.tokens,
                    line,
                });
            }
        }
        let left_out = layout.left_out(&slots);
        Ok(Pack {
            items,
            left_out: left_out.map(|left| Symbol::of(left.symbol)).collect(),
            tokens: tokens::count(&written.text),
            text: written.text,
            delivery: written.delivery,
            budget: request.budget,
            command: request.command(self.commit())?,
        })
    }
}

/// Everything that decides a pack's bytes, but for the view that it is made from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PackRequest {
    /// The targets, in any form that [`View::lookup`] takes.
    pub symbols: Vec<String>,
    /// Symbols to leave out.
    pub exclude: Vec<String>,
    /// Symbols to show in this detail, as far as the budget allows.
    pub detail: Vec<(String, Detail)>,
    pub budget: usize,
    pub format: Format,
}

impl PackRequest {
    /// A Markdown pack of `symbols`.
    pub fn new(symbols: Vec<String>, budget: usize) -> PackRequest {
        PackRequest {
            symbols,
            exclude: Vec::new(),
            detail: Vec::new(),
            budget,
            format: Format::Markdown,
        }
    }

    /// It spells out the budget and the format, since their defaults can be configured.
    fn command(&self, commit: Option<&str>) -> Result<String> {
        let mut words = vec!["rkg".to_owned(), "context".to_owned()];
        // A path that begins with a hyphen would be taken for a flag.
        let needs_a_separator = self.symbols.iter().any(|symbol| symbol.starts_with('-'));
        if !needs_a_separator {
            words.extend(self.symbols.iter().cloned());
        }
        let mut flag = |name: &str, value: String| words.extend([name.to_owned(), value]);
        for symbol in &self.exclude {
            flag("--exclude", symbol.clone());
        }
        for (symbol, detail) in &self.detail {
            flag("--detail", format!("{symbol}={}", detail.as_str()));
        }
        flag("--budget", self.budget.to_string());
        flag("--format", self.format.as_str().to_owned());
        if let Some(commit) = commit {
            flag("--at", commit.to_owned());
        }
        if needs_a_separator {
            words.push("--".to_owned());
            words.extend(self.symbols.iter().cloned());
        }
        Ok(shlex::try_join(words.iter().map(String::as_str))?)
    }
}

/// How much of a symbol a pack shows, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Detail {
    Name,
    /// Its header. A caller's has the calling lines too.
    Signature,
    /// The lines around a call, the start of a function, or the outline of a type or a file.
    Excerpt,
    Body,
}

impl Detail {
    pub const ALL: [Detail; 4] = [Self::Name, Self::Signature, Self::Excerpt, Self::Body];

    pub fn as_str(self) -> &'static str {
        match self {
            Detail::Name => "name",
            Detail::Signature => "signature",
            Detail::Excerpt => "excerpt",
            Detail::Body => "body",
        }
    }

    /// Reads `SYMBOL=DETAIL`, one entry of [`PackRequest::detail`].
    pub fn parse_choice(text: &str) -> Result<(String, Detail)> {
        let choice = text.rsplit_once('=').and_then(|(symbol, word)| {
            let detail = Detail::ALL.into_iter().find(|it| it.as_str() == word)?;
            Some((symbol.to_owned(), detail))
        });
        choice
            .context("expected SYMBOL=DETAIL, with name, signature, excerpt or body as the detail")
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pack {
    /// In the order of the text, targets first.
    pub items: Vec<PackItem>,
    /// What did not fit, best first.
    pub left_out: Vec<Symbol>,
    /// The exact text to export.
    pub text: String,
    pub delivery: Delivery,
    /// The o200k tokens of `text`. Never more than `budget`.
    pub tokens: usize,
    pub budget: usize,
    /// A shell command that prints `text`.
    pub command: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PackItem {
    pub symbol: Symbol,
    pub is_target: bool,
    /// Whether it is a file that is there for its import lines alone.
    pub is_imports: bool,
    /// Why it is in the pack, such as "calls Cart.total".
    pub reason: String,
    pub detail: Detail,
    /// What its part of the text costs.
    pub tokens: usize,
    /// The line of the text on which its part starts, counted from 1.
    pub line: usize,
}
