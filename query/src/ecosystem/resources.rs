//! `android resources`: an app's resources and storyboards, with what uses each and what each uses.

use std::collections::HashSet;

use anyhow::Result;
use rkg_graph::{EdgeKind, FileRole, LabelKind, SymbolId, SymbolKind};
use serde::Serialize;

use super::Asked;
use crate::render::Answer;
use crate::render::document::{Block, Document, Line};
use crate::render::wording::{counted, number};
use crate::symbol::Declared;
use crate::{Link, Listing, Page, Reply, Symbol, View};

/// How many uses are shown of each of several resources.
const BRIEF: usize = 8;

#[derive(Clone, Serialize)]
struct Resources {
    resources: Page<Resource>,
    in_tests: usize,
    /// Whether each has its uses spelt out, as when NAME is given.
    #[serde(skip)]
    is_detailed: bool,
}

#[derive(Clone, Serialize)]
struct Resource {
    framework: String,
    /// `layout`, `string`, `scene` and so on.
    kind: &'static str,
    /// The element that has this id, or that is this scene.
    element: Option<String>,
    /// Its translations and other variants are its other places.
    symbol: Symbol,
    used_by: Page<Link>,
    uses: Page<Link>,
}

impl View {
    pub(super) fn resources(&self, asked: &Asked<'_>) -> Result<Reply> {
        let listing = Listing {
            no_tests: false,
            ..asked.listing.clone()
        };
        let all = self.listed(LabelKind::Resource, &listing)?.symbols;
        let is_of_type = |it: &&Declared| Some(type_of(it.id)) == asked.subject;
        let is_type = all.iter().any(is_of_type);
        let places = match asked.subject {
            Some(_) if is_type => all.into_iter().filter(is_of_type).collect(),
            Some(subject) => self.resources_meant(all, subject, asked)?,
            None => all,
        };
        let mut shown = self.snapshot.as_wholes(places)?;
        shown.sort_by_key(|it| (it.role, it.id.path, it.location().name_line));
        let all = shown.len();
        shown.retain(|it| !asked.listing.no_tests || it.role != FileRole::Test);

        let uses = Listing {
            limit: (shown.len() > 1).then_some(BRIEF),
            ..Listing::default()
        };
        let answer = Resources {
            in_tests: all - shown.len(),
            is_detailed: asked.subject.is_some() && !is_type,
            resources: (asked.listing.page(shown)).try_map(|it| self.resource(it, &uses))?,
        };
        asked.output.write(self.notebooks(), &answer)
    }

    /// Those that `@string/title`, `R.string.title` or `string.title` names.
    pub(crate) fn resources_spelt(&self, text: &str) -> Result<Vec<&Declared>> {
        let rest = text.strip_prefix("R.").unwrap_or(text);
        let Some((kind, name)) = rest.trim_start_matches(['@', '+']).split_once(['/', '.']) else {
            return Ok(Vec::new());
        };
        let mut found = self.snapshot.symbols_named(&name.replace('.', "_"))?;
        found.retain(|it| it.kind == SymbolKind::Resource && type_of(it.id) == kind);
        self.snapshot.as_wholes(found)
    }

    /// Those of a name, however it is spelt. Or else those in a symbol, a file or a folder, and
    /// those that its code uses.
    fn resources_meant<'v>(
        &'v self,
        mut all: Vec<&'v Declared>,
        subject: &str,
        asked: &Asked<'_>,
    ) -> Result<Vec<&'v Declared>> {
        let spelt = self.resources_spelt(subject)?;
        let spelt: HashSet<_> = spelt.iter().map(|it| it.id).collect();
        let is_named = |it: &&Declared| it.name == subject || spelt.contains(&it.id);
        if all.iter().any(is_named) {
            all.retain(is_named);
            return Ok(all);
        }
        let mut extent = self.extent(asked)?;
        // A class's name means the class, and not the rest of the file that is named after it.
        if extent.symbols.iter().any(|it| it.parent.is_some()) {
            extent.symbols.retain(|it| it.parent.is_some());
        }
        let mut meant = Vec::new();
        for resource in all {
            let mut is_meant = extent.holds(resource);
            if !is_meant && resource.part_of.is_empty() {
                let users: HashSet<_> =
                    (self.uses_of(resource)?.iter().map(|it| it.from)).collect();
                for user in users {
                    let user = self.declared(user)?;
                    is_meant |= user.label(LabelKind::Resource).is_none() && extent.holds(user);
                }
            }
            meant.extend(is_meant.then_some(resource));
        }
        Ok(meant)
    }

    fn resource(&self, symbol: &Declared, listing: &Listing) -> Result<Resource> {
        let filter = self.filter(listing)?;
        let mut hops = self.uses_of(symbol)?;
        // A graph or a storyboard refers to each of its screens where it declares it.
        let here = symbol
            .locations
            .iter()
            .map(|it| (symbol.id.path, it.name_line));
        let elsewhere = symbol.also_in.iter().map(|it| (it.id.path, it.line));
        let places: HashSet<_> = here.chain(elsewhere).collect();
        let holds_screens = |id| {
            matches!(
                type_of(id),
                "navigation" | "id" | "storyboard" | "xib" | "scene"
            )
        };
        hops.retain(|hop| {
            let is_declaration = holds_screens(hop.from) && places.contains(&(hop.path, hop.line));
            hop.from != symbol.id && !is_declaration
        });
        let users = self.users(hops, &filter)?;
        let mut used = self.used(self.follow(&self.edges_of(symbol.id)?)?, &filter)?;
        used.sort_by_key(|(hop, _)| hop.kind != EdgeKind::HandledBy);
        Ok(Resource {
            framework: symbol.label(LabelKind::Resource).unwrap_or_default().into(),
            kind: type_of(symbol.id),
            element: symbol.label(LabelKind::Type).map(str::to_owned),
            symbol: Symbol::of(symbol),
            used_by: self.links(users, listing)?,
            uses: self.links(used, listing)?,
        })
    }
}

fn type_of(resource: SymbolId) -> &'static str {
    let qualified = resource.qualified.as_str();
    qualified.split('.').next().unwrap_or(qualified)
}

impl Resource {
    fn name(&self) -> Line {
        let element = self.element.iter().filter(|element| *element != self.kind);
        let element = element.map(|tag| Line::new().faint(tag.rsplit('.').next().unwrap_or(tag)));
        Line::join(
            [Line::new().symbol(self.symbol.id)]
                .into_iter()
                .chain(element),
            " ",
        )
    }

    /// Where a destination, an action, a scene or a segue leads.
    fn destination(&self) -> Option<&Link> {
        let is_way = matches!(self.element.as_deref(), Some("action" | "segue"));
        self.uses.items.iter().find(|link| {
            let is_screen = matches!(type_of(link.symbol.id), "id" | "scene");
            link.kind == EdgeKind::HandledBy || is_way && is_screen
        })
    }

    fn row(&self) -> Vec<Line> {
        let variants = match self.symbol.also_in.len() {
            0 => Line::new(),
            count => Line::new().faint(format_args!("also in {}", counted(count, "file"))),
        };
        let uses = match self.used_by.total {
            0 => Line::new().faint("no use found"),
            count => Line::new().plain(counted(count, "use")),
        };
        let leads = self.destination();
        let leads = leads.map(|link| Line::new().faint("leads to ").symbol(link.symbol.id));
        vec![
            self.name(),
            Line::new().place(self.symbol.path, self.symbol.line),
            Line::join([uses, variants, leads.unwrap_or_default()], ", "),
        ]
    }

    fn write_in_detail(&self, document: &mut Document) {
        let place = Line::new().place(self.symbol.path, self.symbol.line);
        document.push(Block::Caption(Line::join([self.name(), place], " ")));
        let row = |verb: &str, name: Line, path, line| {
            vec![Line::new().faint(verb), name, Line::new().place(path, line)]
        };
        let link = |verb, it: &Link| row(verb, Line::new().symbol(it.symbol.id), it.path, it.line);
        let mut rows = Vec::from_iter(self.used_by.items.iter().map(|it| link("used by", it)));
        rows.extend(self.uses.items.iter().map(|it| link("uses", it)));
        let variants = self.symbol.also_in.iter().take(BRIEF);
        rows.extend(variants.map(|it| row("also in", Line::new(), it.path, it.line)));
        let all = self.used_by.total + self.uses.total + self.symbol.also_in.len();
        let left_out = all - rows.len();
        if !rows.is_empty() {
            document.push(Block::List(rows));
        }
        if self.used_by.total == 0 {
            document.push(Block::Note(Line::new().faint("No use found.")));
        }
        if left_out > 0 {
            let note = format!("{} more: ask for it alone, with --json.", number(left_out));
            document.push(Block::Note(Line::new().faint(note)));
        }
    }
}

impl Answer for Resources {
    fn write(&self, document: &mut Document) {
        let summary = Line::new().plain(match self.resources.total {
            0 => "No resources found. rkg reads them from the XML in Android's res folders, and \
                  from storyboards and xibs."
                .to_owned(),
            total => format!("{}:", counted(total, "resource")),
        });
        if self.is_detailed || self.resources.items.is_empty() {
            document.push(Block::Paragraph(summary));
            for resource in &self.resources.items {
                resource.write_in_detail(document);
            }
            document.note_cut(&self.resources);
        } else {
            document.push(Block::Caption(summary));
            document.list(&self.resources, Resource::row);
        }
        document.note_in_tests(self.in_tests);
    }

    fn cut(&mut self, rows: usize) {
        self.resources.items.truncate(rows);
        for resource in &mut self.resources.items {
            resource.used_by.items.truncate(rows);
            resource.uses.items.truncate(rows);
        }
    }
}
