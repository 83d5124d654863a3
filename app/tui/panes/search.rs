//! The Search pane: a query, and the symbols that match it.

use rkg_query::{Found, Page, Symbol, SymbolKind};
use rkg_themes::Role;
use rkg_widgets::Piece;
use tui_input::{Input, InputRequest};

use super::{GROWTH, listing};
use crate::tui::list::{Item, List, RowKey, Step, Target};
use crate::tui::questions::Question;

const FIRST_RESULTS: usize = 100;

pub struct Search {
    pub input: Input,
    pub list: List,
    /// How many symbols match. `None` before the first answer.
    pub total: Option<usize>,
    limit: usize,
    /// Whether the query came from the command line, where it names symbols exactly.
    is_exact: bool,
    /// Whether the results on show are those of an earlier query.
    pub is_outdated: bool,
    /// Whether the next letter replaces the query, as it does on coming from another pane.
    pub starts_over: bool,
}

impl Search {
    pub fn new(symbol: Option<String>) -> Search {
        Search {
            is_exact: symbol.is_some(),
            input: Input::new(symbol.unwrap_or_default()),
            list: List::default(),
            total: None,
            limit: FIRST_RESULTS,
            is_outdated: true,
            starts_over: false,
        }
    }

    pub fn question(&self, shows_tests: bool) -> Question {
        let query = self.input.value().to_owned();
        match self.is_exact {
            true => Question::Named(query),
            false => Question::Search(query, listing(Some(self.limit), shows_tests)),
        }
    }

    pub fn edit(&mut self, request: InputRequest) {
        let before = self.input.value().to_owned();
        if std::mem::take(&mut self.starts_over) && matches!(request, InputRequest::InsertChar(_)) {
            self.input.reset();
        }
        self.input.handle(request);
        if self.input.value() == before {
            return;
        }
        self.is_exact = false;
        self.is_outdated = true;
        self.limit = FIRST_RESULTS;
    }

    pub fn show_more(&mut self) {
        self.limit *= GROWTH;
    }

    pub fn show(&mut self, page: Page<Found>) {
        let root = RowKey::default();
        let mut items: Vec<_> = page.items.iter().map(|found| item(&root, found)).collect();
        if items.len() < page.total {
            items.push(Item::more(&root, items.len(), page.total));
        }
        if std::mem::take(&mut self.is_outdated) {
            self.list = List::default();
        }
        self.list.replace(items);
        self.total = Some(page.total);
    }

    pub fn show_symbols(&mut self, symbols: Vec<Symbol>) {
        let found = |symbol| Found {
            symbol,
            positions: Vec::new(),
        };
        self.show(Page {
            total: symbols.len(),
            offset: 0,
            items: symbols.into_iter().map(found).collect(),
        });
    }
}

fn item(root: &RowKey, Found { symbol, positions }: &Found) -> Item {
    let key = root.child(Step::Symbol(symbol.id, 0));
    let mut item = Item::symbol(key, Target::declaration(symbol));
    item.row.lead.push(match symbol.kind {
        SymbolKind::Module => Piece::new(Role::String, "m "),
        SymbolKind::Section => Piece::muted("§ "),
        kind if kind.is_type() => Piece::new(Role::Keyword, "T "),
        kind if kind.is_callable() => Piece::new(Role::Function, "f "),
        kind if kind >= SymbolKind::Route => Piece::new(Role::Keyword, "◇ "),
        _ => Piece::muted("v "),
    });
    item.row.matches.clone_from(positions);
    item
}
