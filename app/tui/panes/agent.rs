//! The Agent tab: the journal's calls by connection, newest first, each with the symbols that its
//! reply quoted or named.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use rkg_query::{Call, CallSymbol, Standing, counted, local_time};
use rkg_themes::{Role, Syntax};
use rkg_widgets::{Aside, Document, Piece, Row, fold, thousands};
use serde_json::{Map, Value};

use super::label_of;
use crate::tui::list::{Item, Kind, List, RowKey, Step, Target, arrow};
use crate::tui::questions::Question;

/// A list this wide has room for each call's time, and for the tokens so far.
const WIDE: u16 = 60;
/// The arguments that say how to answer, and not what about.
const MANNERS: [&str; 5] = ["at", "project", "format", "exclude", "detail"];

/// The journal as it was at one moment. Reading it needs no view.
pub struct Journal {
    pub read_at: Instant,
    pub calls: Result<Vec<Arc<Call>>>,
}

#[derive(Default)]
pub struct Agent {
    pub list: List,
    /// Oldest first.
    pub calls: Vec<Arc<Call>>,
    /// Why the journal could not be read.
    pub error: Option<String>,
    pub read_at: Option<Instant>,
    /// By call, for those that are in view.
    standings: HashMap<i64, Vec<Standing>>,
    open: HashSet<RowKey>,
    is_wide: bool,
    /// The reply that was laid out last, with its width.
    reply: Option<(Arc<Call>, usize, Arc<Document>)>,
}

impl Agent {
    /// With `follows`, a selection that was on the newest call moves on to the new newest.
    pub fn show(&mut self, calls: Vec<Arc<Call>>, follows: bool) {
        let newest = |calls: &[Arc<Call>]| calls.last().map(|call| key_of(call));
        let selected = self.list.current().map(|item| item.key.clone());
        let follows = selected.is_none() || follows && selected == newest(&self.calls);
        self.calls = calls;
        self.relist();
        if let Some(key) = newest(&self.calls).filter(|_| follows) {
            self.list.select_key(&key);
        }
    }

    pub fn show_standings(&mut self, calls: &[Arc<Call>], standings: Vec<Vec<Standing>>) {
        self.standings = calls.iter().map(|call| call.id).zip(standings).collect();
        self.relist();
    }

    pub fn fit_width(&mut self, width: u16) {
        if std::mem::replace(&mut self.is_wide, width >= WIDE) != self.is_wide {
            self.relist();
        }
    }

    pub fn set_open(&mut self, key: RowKey, is_open: bool) {
        match is_open {
            true => self.open.insert(key),
            false => self.open.remove(&key),
        };
        self.relist();
    }

    /// How the code stands for each call that has a row in view.
    pub fn question(&self) -> Option<Question> {
        let items = self.list.items[self.list.visible()].iter();
        let mut calls: Vec<_> = items.filter_map(|it| self.call_of(it)).cloned().collect();
        calls.dedup_by_key(|call| call.id);
        (!calls.is_empty()).then_some(Question::Standings(calls))
    }

    /// The call whose own row is selected.
    pub fn selected(&self) -> Option<&Arc<Call>> {
        let item = self.list.current()?;
        self.call_of(item).filter(|call| item.key == key_of(call))
    }

    /// Whether the selected row has all that it will have.
    pub fn is_settled(&self) -> bool {
        let call = self.selected();
        call.is_none_or(|call| self.standings.contains_key(&call.id))
    }

    /// The selected call's reply, in lines of `room` cells.
    pub fn reply(&mut self, room: usize) -> Option<Arc<Document>> {
        let call = self.selected()?.clone();
        if self
            .reply
            .as_ref()
            .is_none_or(|it| (&it.0, it.1) != (&call, room))
        {
            let document = Document::new(fold(&call.reply, room).into(), Syntax::MARKDOWN);
            self.reply = Some((call, room, Arc::new(document)));
        }
        self.reply.as_ref().map(|(.., document)| document.clone())
    }

    /// As in `12 calls · 8,412 tokens`.
    pub fn totals(&self) -> Option<String> {
        let tokens = self.calls.iter().map(|call| call.tokens as usize).sum();
        let calls = counted(self.calls.len(), "call");
        (!self.calls.is_empty()).then(|| format!("{calls} · {}", counted(tokens, "token")))
    }

    fn call_of(&self, item: &Item) -> Option<&Arc<Call>> {
        let Step::Call(id) = item.key.first()? else {
            return None;
        };
        let position = self.calls.binary_search_by_key(&id, |call| call.id);
        Some(&self.calls[position.ok()?])
    }

    fn relist(&mut self) {
        let mut connections: Vec<Vec<&Call>> = Vec::new();
        let mut positions = HashMap::new();
        for call in self.calls.iter().rev() {
            let position = *positions.entry(call.connection).or_insert_with(|| {
                connections.push(Vec::new());
                connections.len() - 1
            });
            connections[position].push(call);
        }

        let mut items = Vec::new();
        for calls in connections {
            let mut so_far = calls.iter().map(|call| call.tokens as usize).sum();
            items.push(heading(calls[calls.len() - 1], so_far));
            for call in calls {
                let standings = self.standings.get(&call.id).map(Vec::as_slice);
                let item = self.call_item(call, standings, so_far);
                so_far -= call.tokens as usize;
                let (key, is_open) = (item.key.clone(), item.kind == Kind::Open);
                items.push(item);
                let symbols = call.symbols.iter().enumerate().filter(|_| is_open);
                items.extend(symbols.map(|(at, shown)| {
                    symbol_item(&key, shown, standings.and_then(|all| all.get(at)))
                }));
            }
        }
        self.list.replace(items);
    }

    /// It stands for the first symbol of its reply that still exists.
    fn call_item(&self, call: &Call, standings: Option<&[Standing]>, so_far: usize) -> Item {
        let key = key_of(call);
        let kind = match self.open.contains(&key) {
            _ if call.symbols.is_empty() => Kind::Leaf,
            true => Kind::Open,
            false => Kind::Closed,
        };
        let mut row = Row::new(Piece::plain(subject(call)));
        row.lead.push(arrow(kind));
        let mut figures = vec![Piece::plain(thousands(call.tokens as usize))];
        if self.is_wide {
            let time = local_time(call.time, "%H:%M:%S  ");
            row.lead.push(Piece::muted(time));
            figures.push(Piece::muted(format!("{:>9}", thousands(so_far))));
        }
        row.lead.push(Piece::muted(format!("{:<8}", verb(call))));
        row.aside = Aside::Column(figures);

        let known = standings.unwrap_or_default();
        if call.failed {
            row.tags.push(Piece::new(Role::Error, "✗"));
        } else if known.iter().any(|standing| standing.is_changed) {
            row.tags.push(Piece::new(Role::Warning, "~"));
        }
        let first = known.iter().find_map(|standing| standing.symbol.as_ref());
        Item {
            target: first.map(Target::declaration),
            caption: standings.map_or_else(Vec::new, |all| verdict(call, all)),
            ..Item::new(key, kind, row)
        }
    }
}

fn key_of(call: &Call) -> RowKey {
    RowKey::default().child(Step::Call(call.id))
}

/// The row of a connection that began with `first`.
fn heading(first: &Call, tokens: usize) -> Item {
    let client = Piece::new(Role::Heading, first.client.as_str());
    let mut item = Item::remark(&RowKey::default(), client);
    let start = local_time(first.time, "%b %-d %H:%M");
    item.row.is_file = true;
    item.row.tags.push(Piece::muted(start));
    item.row.aside = Aside::Column(vec![Piece::new(Role::Heading, thousands(tokens))]);
    item
}

/// The word that tells its tool from the others: `impact` for `get_impact_analysis`.
fn verb(call: &Call) -> &str {
    let mut words = call.tool.split('_');
    words.find(|&word| word != "get").unwrap_or_default()
}

/// What it asked about: its first text, or else the names of its switches.
fn subject(call: &Call) -> String {
    let arguments: Map<String, Value> = serde_json::from_str(&call.arguments).unwrap_or_default();
    let about = arguments.iter();
    let about = about.filter(|(name, _)| !MANNERS.contains(&name.as_str()));
    let texts = about.filter_map(|(name, value)| match value {
        Value::String(text) => Some((name == "path", text.as_str())),
        Value::Bool(true) => Some((true, name.as_str())),
        _ => None,
    });
    let texts = texts.filter(|(_, text)| !text.trim().is_empty());
    let first = texts.min_by_key(|&(is_secondary, _)| is_secondary);
    first.map_or_else(String::new, |(_, text)| text.trim().replace('\n', ", "))
}

/// Whether the code in a reply has changed since.
fn verdict(call: &Call, standings: &[Standing]) -> Vec<Piece> {
    let symbols = call.symbols.iter().zip(standings);
    let changed = symbols.filter(|(_, standing)| standing.is_changed);
    let changed: Vec<_> = changed.map(|(shown, _)| label_of(shown.id)).collect();
    match changed.len() {
        _ if call.failed => vec![Piece::new(Role::Error, "✗ the call failed")],
        _ if standings.is_empty() => vec![Piece::muted("it showed no code")],
        0 => vec![Piece::new(Role::Good, "✓ this code has not changed since")],
        _ => vec![
            Piece::new(Role::Warning, "~ changed since: "),
            Piece::plain(changed.join(", ")),
        ],
    }
}

fn symbol_item(call: &RowKey, shown: &CallSymbol, standing: Option<&Standing>) -> Item {
    let key = call.child(Step::Symbol(shown.id, 0));
    let symbol = standing.and_then(|standing| standing.symbol.as_ref());
    let mut item = match (symbol, standing.and_then(|standing| standing.line)) {
        (Some(symbol), Some(line)) => Item::symbol(key, Target::site(symbol, symbol.path, line)),
        (Some(symbol), None) => Item::symbol(key, Target::declaration(symbol)),
        (None, _) => Item::new(key, Kind::Leaf, Row::new(Piece::muted(label_of(shown.id)))),
    };

    let (amount, words) = match shown.lines.len() {
        0 => ("named".to_owned(), "only named".to_owned()),
        lines => (
            counted(lines, "line"),
            format!("delivered {}", ranges(shown)),
        ),
    };
    item.row.aside = Aside::Column(vec![Piece::muted(amount)]);
    item.caption = vec![Piece::plain(words)];
    if standing.is_some_and(|standing| standing.is_changed) {
        let fate = if symbol.is_some() { "changed" } else { "gone" };
        item.row.tags.push(Piece::new(Role::Warning, "~"));
        let fate = Piece::new(Role::Warning, format!("~ {fate} since"));
        item.caption.splice(..0, [fate, Piece::muted(" · ")]);
    }
    item.at_depth(2)
}

/// As in `lines 3-9, 14`, by the numbers that the reply has.
fn ranges(shown: &CallSymbol) -> String {
    let runs = shown.lines.chunk_by(|one, next| one.0 + 1 == next.0);
    let runs = runs.map(|run| match run {
        [(first, _), .., (last, _)] => format!("{first}-{last}"),
        _ => run[0].0.to_string(),
    });
    let plural = if shown.lines.len() == 1 { "" } else { "s" };
    format!("line{plural} {}", runs.collect::<Vec<_>>().join(", "))
}
