//! `android components`: what manifests declare, and SwiftUI's views with those that each shows.

use anyhow::Result;
use rkg_graph::{Certainty, EdgeKind, FileRole, LabelKind, Name, SymbolKind};
use serde::Serialize;

use super::Asked;
use crate::render::Answer;
use crate::render::document::{Block, Document, Line};
use crate::render::wording::counted;
use crate::symbol::Declared;
use crate::uses::{Hop, strongest_per};
use crate::{Link, Listing, Page, Reply, Symbol, View};

const MAIN: &str = "android.intent.action.MAIN";
const LAUNCHERS: [&str; 2] = [
    "android.intent.category.LAUNCHER",
    "android.intent.category.LEANBACK_LAUNCHER",
];

#[derive(Clone, Serialize)]
struct Components {
    components: Page<Component>,
    in_tests: usize,
}

#[derive(Clone, Serialize)]
struct Component {
    framework: String,
    /// A manifest's tag, or `app`, `scene`, `widget`, `modifier` or `view`.
    kind: String,
    /// For Android, the full name of the class.
    name: String,
    symbol: Symbol,
    /// `None` for a class that is not in the repository. A view is its own.
    class: Option<Symbol>,
    /// Whether other apps can start it. `None` where that does not apply, or a build decides.
    exported: Option<bool>,
    launcher: bool,
    permission: Option<String>,
    intent_filters: Vec<IntentFilter>,
    /// The repository's views that it makes, each where it first does.
    views: Vec<Link>,
}

#[derive(Clone, Default, Serialize)]
struct IntentFilter {
    path: Name,
    line: u32,
    actions: Vec<String>,
    categories: Vec<String>,
    /// Each as `scheme=https`.
    data: Vec<String>,
}

impl View {
    pub(super) fn components(&self, asked: &Asked<'_>) -> Result<Reply> {
        let kinds = self.snapshot.symbols_labelled(LabelKind::Component)?;
        let is_of_kind = |it: &Declared| it.label(LabelKind::Type) == asked.subject;
        let is_named = |it: &Declared| {
            let mut endings = it.signature.match_indices('.');
            let class = asked.subject.filter(|_| it.kind == SymbolKind::Component);
            class.is_some_and(|class| {
                it.signature == class || endings.any(|(dot, _)| &it.signature[dot + 1..] == class)
            })
        };
        let is_meant = |it: &Declared| is_of_kind(it) || is_named(it);
        let extent = match kinds.into_iter().any(is_meant) {
            true => None,
            false => Some(self.extent(asked)?),
        };
        let listing = Listing {
            no_tests: false,
            ..asked.listing.clone()
        };
        let mut shown = Vec::new();
        for symbol in self.listed(LabelKind::Component, &listing)?.symbols {
            let class = self.class_of(symbol)?;
            let is_wanted = match &extent {
                Some(extent) => extent.holds(symbol) || class.is_some_and(|it| extent.holds(it)),
                None => is_meant(symbol),
            };
            shown.extend(is_wanted.then_some((symbol, class)));
        }
        let all = shown.len();
        shown.retain(|(it, _)| !asked.listing.no_tests || it.role != FileRole::Test);
        let answer = Components {
            in_tests: all - shown.len(),
            components: (asked.listing.page(shown))
                .try_map(|(symbol, class)| self.component(symbol, class))?,
        };
        asked.output.write(self.notebooks(), &answer)
    }

    fn class_of<'v>(&'v self, component: &'v Declared) -> Result<Option<&'v Declared>> {
        if component.kind != SymbolKind::Component {
            return Ok(Some(component));
        }
        let mut edges = self.snapshot.edges_from(component.id)?.into_iter();
        let handler = edges.find(|edge| edge.kind == EdgeKind::HandledBy);
        match handler.and_then(|edge| edge.target) {
            Some(class) => self.snapshot.symbol(class),
            None => Ok(None),
        }
    }

    fn component(&self, symbol: &Declared, class: Option<&Declared>) -> Result<Component> {
        let label = |kind| symbol.label(kind).map(str::to_owned);
        let kind = label(LabelKind::Type).unwrap_or_default();
        let is_in_manifest = symbol.kind == SymbolKind::Component;
        let intent_filters = intent_filters(symbol);
        Ok(Component {
            framework: label(LabelKind::Component).unwrap_or_default(),
            name: match is_in_manifest {
                true => symbol.signature.clone(),
                false => symbol.id.qualified.to_string(),
            },
            symbol: Symbol::of(symbol),
            class: class.map(Symbol::of),
            exported: match (symbol.label(LabelKind::Exported), kind.as_str()) {
                (Some(written), _) => written.parse().ok(),
                (None, "provider") => Some(false),
                (None, "application") => None,
                (None, _) => is_in_manifest.then_some(!intent_filters.is_empty()),
            },
            launcher: intent_filters.iter().any(IntentFilter::launches),
            permission: label(LabelKind::Permission),
            views: match is_in_manifest {
                true => Vec::new(),
                false => self.views_in(symbol)?,
            },
            intent_filters,
            kind,
        })
    }

    /// A `body` is often split among other properties, so all of a view's members count.
    fn views_in(&self, view: &Declared) -> Result<Vec<Link>> {
        let mut hops = Vec::new();
        for edge in self.edges_of_whole(view)? {
            let is_use = matches!(edge.kind, EdgeKind::Calls | EdgeKind::References);
            let Some(target) = edge.target.filter(|_| is_use) else {
                continue;
            };
            let made = match self.snapshot.symbol(target)? {
                Some(it) if it.kind == SymbolKind::Constructor => self.owner(it)?,
                other => other,
            };
            let made = made.filter(|it| it.id != view.id);
            if let Some(made) = made.filter(|it| it.label(LabelKind::Component).is_some()) {
                // Where only the initialiser is in doubt, the view is not.
                let certainty = Certainty::Resolved;
                let hop = Hop::new(&edge, made.id);
                hops.push(Hop { certainty, ..hop });
            }
        }
        let all = Listing::default();
        let made = self.used(strongest_per(hops, |hop| hop.to), &self.filter(&all)?)?;
        Ok(self.links(made, &all)?.items)
    }
}

fn intent_filters(component: &Declared) -> Vec<IntentFilter> {
    let mut filters: Vec<IntentFilter> = Vec::new();
    for label in &component.labels {
        let value = label.value.clone();
        match (label.kind, filters.last_mut()) {
            (LabelKind::IntentFilter, _) => filters.push(IntentFilter {
                path: component.id.path,
                line: label.line,
                ..IntentFilter::default()
            }),
            (LabelKind::IntentAction, Some(filter)) => filter.actions.push(value),
            (LabelKind::IntentCategory, Some(filter)) => filter.categories.push(value),
            (LabelKind::IntentData, Some(filter)) => filter.data.push(value),
            _ => {}
        }
    }
    filters
}

impl IntentFilter {
    fn launches(&self) -> bool {
        let mut categories = self.categories.iter();
        self.actions.iter().any(|action| action == MAIN)
            && categories.any(|category| LAUNCHERS.contains(&category.as_str()))
    }

    fn row(&self) -> Vec<Line> {
        let parts = self
            .actions
            .iter()
            .chain(&self.categories)
            .chain(&self.data);
        let parts = parts.map(|part| {
            let standard = ["android.intent.action.", "android.intent.category."];
            let short = standard.iter().find_map(|start| part.strip_prefix(start));
            Line::new().code(short.unwrap_or(part))
        });
        vec![
            Line::new().faint("answers"),
            Line::join(parts, " "),
            Line::new().place(self.path, self.line),
        ]
    }
}

impl Component {
    fn caption(&self) -> Line {
        let permission = self.permission.iter();
        let permission = permission.map(|name| Line::new().plain("needs ").code(name));
        let flags = [
            (self.launcher, "launcher"),
            (self.exported == Some(true), "exported"),
        ];
        let flags = flags.into_iter().filter(|(holds, _)| *holds);
        let flags = flags.map(|(_, flag)| Line::new().plain(flag));
        let head = Line::new().faint(&self.kind).plain(" ");
        let head = head.name(&self.name).naming([self.symbol.id]).plain(" ");
        let head = head.place(self.symbol.path, self.symbol.line);
        Line::join([head].into_iter().chain(flags).chain(permission), ", ")
    }

    fn rows(&self) -> Vec<Vec<Line>> {
        let row = |verb: &str, symbol: &Symbol, path, line| {
            let (verb, name) = (Line::new().faint(verb), Line::new().symbol(symbol.id));
            vec![verb, name, Line::new().place(path, line)]
        };
        let class = self.class.iter().filter(|class| **class != self.symbol);
        let class = class.map(|class| row("class", class, class.path, class.line));
        let views = self.views.iter();
        let views = views.map(|view| row("shows", &view.symbol, view.path, view.line));
        let filters = self.intent_filters.iter().map(IntentFilter::row);
        class.chain(filters).chain(views).collect()
    }
}

impl Answer for Components {
    fn write(&self, document: &mut Document) {
        let summary = match self.components.total {
            0 => "No components found. rkg reads them from AndroidManifest.xml, and from Swift \
                  files that import SwiftUI."
                .to_owned(),
            total => format!("{}:", counted(total, "component")),
        };
        document.push(Block::Paragraph(Line::new().plain(summary)));
        for component in &self.components.items {
            match component.rows() {
                rows if rows.is_empty() => document.push(Block::Paragraph(component.caption())),
                rows => {
                    document.push(Block::Caption(component.caption()));
                    document.push(Block::List(rows));
                }
            }
        }
        document.note_cut(&self.components);
        document.note_in_tests(self.in_tests);
    }

    fn cut(&mut self, rows: usize) {
        self.components.items.truncate(rows);
    }
}
