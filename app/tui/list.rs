//! A pane's rows, with a selection that stays on its row when they are made again.

use std::ops::Range;

use rkg_query::{Certainty, FindingKind, Name, Symbol, SymbolId};
use rkg_themes::Role;
use rkg_widgets::{Aside, Piece, Row, thousands};

use super::compared::Era;
use super::place::Place;

/// How many rows stay in view beyond the selection.
const SCROLL_MARGIN: usize = 2;

/// Where a row hangs in its pane. It holds no position or line, so it outlasts a refresh.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct RowKey(Vec<Step>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    Word(&'static str),
    /// The number tells apart the rows of one symbol under one parent.
    Symbol(SymbolId, usize),
    File(Name, usize),
    Findings(FindingKind),
    /// By its id in the journal.
    Call(i64),
}

impl RowKey {
    pub fn word(word: &'static str) -> RowKey {
        RowKey(vec![Step::Word(word)])
    }

    pub fn child(&self, step: Step) -> RowKey {
        RowKey([&self.0[..], &[step]].concat())
    }

    pub fn parent(&self) -> Option<RowKey> {
        let (_, parent) = self.0.split_last()?;
        Some(RowKey(parent.to_vec()))
    }

    pub fn first(&self) -> Option<Step> {
        self.0.first().copied()
    }

    pub fn starts_with(&self, word: &'static str) -> bool {
        self.0.first() == Some(&Step::Word(word))
    }

    pub fn passes_through(&self, id: SymbolId) -> bool {
        let mut steps = self.0.iter();
        steps.any(|step| matches!(step, Step::Symbol(symbol, _) if *symbol == id))
    }
}

#[derive(Debug, Clone)]
pub struct Item {
    pub key: RowKey,
    pub row: Row,
    pub kind: Kind,
    /// The Code pane shows the subject for a row without one.
    pub target: Option<Target>,
    /// Where a row without a symbol points.
    pub place: Option<Place>,
    /// The change that the row is, or follows from.
    pub change: Option<SymbolId>,
    /// What the row means, in a sentence beneath the code.
    pub caption: Vec<Piece>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The selection passes over it.
    Remark,
    Leaf,
    Closed,
    Open,
    /// Ends a cut list, and lengthens it when followed.
    More,
}

/// The symbol that a row stands for, and the line to show for it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Target {
    pub symbol: Symbol,
    pub path: Name,
    pub line: u32,
    pub era: Era,
}

impl Target {
    pub fn declaration(symbol: &Symbol) -> Target {
        Target::site(symbol, symbol.path, symbol.line)
    }

    pub fn site(symbol: &Symbol, path: Name, line: u32) -> Target {
        Target {
            symbol: symbol.clone(),
            path,
            line,
            era: Era::New,
        }
    }

    pub fn of_era(self, era: Era) -> Target {
        Target { era, ..self }
    }
}

impl Item {
    pub fn new(key: RowKey, kind: Kind, row: Row) -> Item {
        Item {
            key,
            row,
            kind,
            target: None,
            place: None,
            change: None,
            caption: Vec::new(),
        }
    }

    /// The symbol's name, with the target's place.
    pub fn symbol(key: RowKey, target: Target) -> Item {
        let mut row = Row::new(Piece::plain(target.symbol.label()));
        row.is_file = target.symbol.id.qualified.is_empty();
        row.aside = Aside::Place {
            path: target.path.to_string(),
            line: target.line.to_string(),
        };
        Item {
            target: Some(target),
            ..Item::new(key, Kind::Leaf, row)
        }
    }

    /// The file's name, with the place in it.
    pub fn file(key: RowKey, place: Place) -> Item {
        let mut row = Row::new(Piece::plain(place.label));
        row.is_file = true;
        row.aside = Aside::Place {
            path: place.path.to_string(),
            line: place.line.to_string(),
        };
        Item {
            place: Some(place),
            ..Item::new(key, Kind::Leaf, row)
        }
    }

    pub fn place(&self) -> Option<Place> {
        let of_target = self.target.as_ref().map(Place::of);
        of_target.or_else(|| self.place.clone())
    }

    pub fn heading(key: RowKey, name: &str, is_open: bool, count: Option<usize>) -> Item {
        let kind = if is_open { Kind::Open } else { Kind::Closed };
        let mut row = Row::new(Piece::new(Role::Heading, name));
        row.lead.push(arrow(kind));
        row.tags.extend(count.map(thousands).map(Piece::muted));
        Item::new(key, kind, row)
    }

    pub fn remark(parent: &RowKey, text: Piece) -> Item {
        let key = parent.child(Step::Word("remark"));
        Item::new(key, Kind::Remark, Row::new(text))
    }

    pub fn more(parent: &RowKey, shown: usize, total: usize) -> Item {
        let text = format!("… {} of {}, show more", thousands(shown), thousands(total));
        let key = parent.child(Step::Word("more"));
        Item::new(key, Kind::More, Row::new(Piece::muted(text)))
    }

    pub fn at_depth(mut self, depth: usize) -> Item {
        self.row.depth = depth;
        self
    }

    /// Marks a link that is not sure, in its row and in its caption.
    pub fn qualify(&mut self, certainty: Certainty) {
        let mark = match certainty {
            Certainty::Possible => "? ",
            Certainty::Heuristic => "~ ",
            _ => return,
        };
        self.row.lead.push(Piece::new(Role::Warning, mark));
        let caption = format!("{mark}{certainty}: ");
        self.caption.insert(0, Piece::new(Role::Warning, caption));
    }
}

pub fn arrow(kind: Kind) -> Piece {
    Piece::muted(match kind {
        Kind::Open => "▾ ",
        Kind::Closed => "▸ ",
        _ => "· ",
    })
}

#[derive(Default)]
pub struct List {
    pub items: Vec<Item>,
    pub selected: usize,
    top: usize,
    height: usize,
}

impl List {
    /// The selection follows its key, and a list that is scrolled keeps it on its row of the
    /// screen. If the key is gone, the selection keeps its position.
    pub fn replace(&mut self, items: Vec<Item>) {
        let before = self.current().filter(|item| item.kind != Kind::More);
        let key = before.map(|item| item.key.clone());
        let row = self.selected.saturating_sub(self.top);
        self.items = items;
        if !key.is_some_and(|key| self.select_key(&key)) {
            self.move_by(0);
        } else if self.top > 0 {
            self.top = self.selected.saturating_sub(row);
        }
    }

    pub fn current(&self) -> Option<&Item> {
        let item = self.items.get(self.selected)?;
        (item.kind != Kind::Remark).then_some(item)
    }

    pub fn target(&self) -> Option<&Target> {
        self.current()?.target.as_ref()
    }

    pub fn select_key(&mut self, key: &RowKey) -> bool {
        let position = self.items.iter().position(|item| item.key == *key);
        self.selected = position.unwrap_or(self.selected);
        position.is_some()
    }

    /// Passes over remarks, and stops at the ends.
    pub fn move_by(&mut self, rows: isize) {
        let last = self.items.len().saturating_sub(1);
        let aim = self.selected.saturating_add_signed(rows).min(last);
        let can_select = |&index: &usize| {
            let item = self.items.get(index);
            item.is_some_and(|item| item.kind != Kind::Remark)
        };
        let (below, above) = ((aim..=last).find(can_select), (0..=aim).rfind(can_select));
        let nearest = if rows < 0 {
            above.or(below)
        } else {
            below.or(above)
        };
        self.selected = nearest.unwrap_or(0);
    }

    /// Scrolls so that the selection shows in a pane of `height` rows.
    pub fn fit(&mut self, height: usize) {
        self.height = height;
        self.top = scrolled(self.top, self.selected, height, self.items.len());
    }

    pub fn visible(&self) -> Range<usize> {
        let end = (self.top + self.height).min(self.items.len());
        self.top.min(end)..end
    }
}

/// The first row in view, as near to `top` as keeps `selected` clear of the edges.
pub fn scrolled(top: usize, selected: usize, height: usize, total: usize) -> usize {
    let margin = SCROLL_MARGIN.min(height.saturating_sub(1) / 2);
    let top = top.max((selected + margin + 1).saturating_sub(height));
    let top = top.min(selected.saturating_sub(margin));
    top.min(total.saturating_sub(height))
}
