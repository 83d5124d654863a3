//! The help: every action with its keys, and the marks that rows carry, narrowed by a filter.

use rkg_themes::Role;
use rkg_widgets::{Piece, Row};
use tui_input::Input;

use super::actions::{self, Action};
use super::list::{Item, Kind, List, RowKey};
use crate::config::Keymap;

const MARKS: &[(&str, &str)] = &[
    (
        "?",
        "possible: the receiver's type is unknown, and this fits",
    ),
    ("~", "heuristic: linked by a rule, as a callback is"),
    ("✗", "broken by the change under review"),
    ("*", "edited in the change under review"),
    ("!", "a finding that breaks nothing for certain"),
    ("[ ] [x] [~]", "to review, reviewed, and changed since then"),
    ("via", "the call names a method that this one overrides"),
    ("ref", "used without being called, such as a callback"),
    ("↺ cycle", "already higher up in this branch"),
    ("1 2 3", "hops from the subject, in Impact"),
    (
        "f T v m §",
        "a function, type, value, module or section, in Search",
    ),
    ("◇", "a route, command, package, channel or resource"),
    ("+", "a target of the pack"),
];

#[derive(Default)]
pub struct Help {
    pub filter: Input,
    pub list: List,
}

impl Help {
    pub fn new(keymap: &Keymap) -> Help {
        let mut help = Help::default();
        help.relist(keymap);
        help
    }

    pub fn relist(&mut self, keymap: &Keymap) {
        let mut items = Vec::new();
        for &(heading, entries) in actions::GROUPS {
            let lines = entries.iter().map(|entry| {
                let keys: Vec<_> = keymap.keys(entry.action).map(|it| it.to_string()).collect();
                (entry.name, keys.join(" "), entry.help)
            });
            items.extend(self.group(heading, lines));
        }
        let marks = MARKS.iter();
        let marks = marks.map(|&(mark, meaning)| (mark, mark.to_owned(), meaning));
        items.extend(self.group("Marks", marks));

        self.list = List::default();
        self.list.replace(items);
    }

    pub fn selected_action(&self) -> Option<Action> {
        let key = &self.list.current()?.key;
        let entry = actions::entries().find(|entry| RowKey::word(entry.name) == *key)?;
        Some(entry.action)
    }

    /// Each line is a name, its keys and its meaning.
    fn group(
        &self,
        heading: &'static str,
        lines: impl Iterator<Item = (&'static str, String, &'static str)>,
    ) -> Vec<Item> {
        let filter = self.filter.value().to_lowercase();
        let mut items = Vec::new();
        for (name, keys, meaning) in lines {
            let text = format!("{heading} {name} {keys} {meaning}").to_lowercase();
            if filter.split_whitespace().all(|word| text.contains(word)) {
                let mut row = Row::new(Piece::plain(meaning));
                row.lead.push(Piece::new(Role::Key, format!("{keys:<16} ")));
                items.push(Item::new(RowKey::word(name), Kind::Leaf, row).at_depth(1));
            }
        }
        if !items.is_empty() {
            let title = Piece::new(Role::Heading, heading);
            items.insert(0, Item::remark(&RowKey::word(heading), title));
        }
        items
    }
}
