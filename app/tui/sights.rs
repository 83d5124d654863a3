//! What the Code pane shows for the selection: source, a pack's text, a reply, or a change's diff
//! with a *site* beneath it, which is a caller or whatever else is selected.

use std::sync::Arc;

use ratatui::layout::Rect;
use rkg_query::{Change, Name};
use rkg_widgets::{Document, Piece, wrap};

use super::branches::{BranchId, Side};
use super::compared::Era;
use super::lanes::Topic;
use super::layout::Pane;
use super::list::{Item, List, RowKey, Target};
use super::panes::blind_spots;
use super::panes::code::Sight;
use super::panes::graph::link_item;
use super::place::Place;
use super::state::State;

/// The fewest rows that are worth giving to a site, or to the diff above it.
const LEAST_ROWS: usize = 3;
/// The cells that the cursor and the rule take beside a text without line numbers.
const MARGIN: usize = 3;

/// The lower part of the Code pane.
pub struct Site {
    pub place: Place,
    pub caption: Vec<Piece>,
    /// Whether the user selected it. Otherwise it is the change's first caller.
    pub is_selected: bool,
    pub height: usize,
}

/// Whichever pack is on show, as it is previewed and exported.
pub struct Export<'a> {
    pub text: &'a str,
    pub tokens: usize,
    pub budget: usize,
    pub command: &'a str,
    pub preview: &'a Arc<Document>,
    /// What to name its file after.
    pub label: &'a str,
}

impl State {
    /// Points both parts of the Code pane at their text, and names the files that they wait for.
    pub fn aim_code(&mut self) -> [Option<(Era, Name)>; 2] {
        let area = self.rows_of(Pane::Code);
        let height = usize::from(area.height) - self.command_lines().len();
        let (mut sight, mut site) = self.sights(area.width, height);
        if height <= 2 * LEAST_ROWS
            && let Some(site) = site.take()
            && site.is_selected
        {
            sight = Some(Sight::Source(site.place));
        }

        let below = site.as_ref().map_or(0, |site| site.height + 1);
        let beneath = site.as_ref().map(|site| Sight::Source(site.place.clone()));
        self.site = site;
        [
            self.code.look_at(sight, height - below),
            self.site_code.look_at(beneath, below.saturating_sub(1)),
        ]
    }

    /// The change whose diff is on show.
    pub fn change(&self) -> Option<&Change> {
        match &self.subject {
            _ if self.tab != Pane::Changes => None,
            Some(subject) if self.leader != Pane::Changes => {
                let compared = self.changes.compared.as_ref()?;
                compared.change_to(subject.symbol.id, subject.era)
            }
            _ => self.changes.selected(),
        }
    }

    /// The site's rows of the Code pane, below the line that heads it.
    pub fn site_area(&self) -> Option<Rect> {
        let rows = Pane::Code.rows(self.screen.area_of(Pane::Code)?);
        let height = self.site.as_ref()?.height as u16;
        let y = rows.bottom() - height;
        Some(Rect { y, height, ..rows })
    }

    /// During a review the pack is that of the whole change, until the user builds another.
    pub fn packs_the_review(&self) -> bool {
        self.tab == Pane::Changes && !self.changes.all().is_empty() && !self.pack.is_pinned()
    }

    /// Whether the pack on show may not be that of the present request and files.
    pub fn is_pack_pending(&self) -> bool {
        let needs_refresh = self.view.is_none() || self.packs_the_review();
        self.lane(Topic::Pack).is_pending() || needs_refresh && self.lane(Topic::Index).is_pending()
    }

    pub fn export(&self) -> Option<Export<'_>> {
        if self.packs_the_review() {
            let (pack, preview) = self.review_pack.built.as_ref()?;
            return Some(Export {
                text: &pack.text,
                tokens: pack.tokens,
                budget: self.review_pack.budget,
                command: &pack.command,
                preview,
                label: "review",
            });
        }
        let built = self.pack.built.as_ref()?;
        let first = built.pack.items.first();
        Some(Export {
            text: &built.pack.text,
            tokens: built.pack.tokens,
            budget: self.pack.budget,
            command: &built.pack.command,
            preview: &built.preview,
            label: first.map_or("pack", |item| item.symbol.label()),
        })
    }

    /// The command that prints the pack, or the call that got the reply, as the last rows of the
    /// preview show it.
    pub fn command_lines(&self) -> Vec<String> {
        let command = match (self.call(), self.export()) {
            (Some(call), _) => &format!("{} {}", call.tool, call.arguments),
            (None, Some(export)) if self.leader == Pane::Pack => export.command,
            _ => return Vec::new(),
        };
        let area = self.rows_of(Pane::Code);
        let mut lines = wrap(command, usize::from(area.width).saturating_sub(5));
        let most = usize::from(area.height) / 3;
        if lines.len() > most {
            lines.truncate(most);
            if let Some(last) = lines.last_mut() {
                last.push('…');
            }
        }
        lines
    }

    fn sights(&mut self, width: u16, height: usize) -> (Option<Sight>, Option<Site>) {
        if self.call().is_some() {
            let reply = self.agent.reply(usize::from(width).saturating_sub(MARGIN));
            return (reply.map(|reply| Sight::Preview(reply, 0..0)), None);
        }
        if let Some(preview) = self.preview() {
            return (Some(preview), None);
        }
        let Some(change) = self.change() else {
            let selected = self.list(self.leader).and_then(List::current);
            let subject = || Some(Place::of(&self.target()?));
            let place = selected.and_then(Item::place).or_else(subject);
            return (place.map(Sight::Source), None);
        };

        let (id, mut own) = (change.id, Place::of_change(change));
        let site = self.site_of(change, &own);
        let (sight, rows) = if change.diff.is_empty() {
            let has_source = change.subject().is_some();
            (has_source.then_some(Sight::Source(own)), height)
        } else if self.shows_whole_file && self.has_whole_file(change) {
            let first = change.diff.iter().skip_while(|line| line.sign() == ' ');
            own.line = first.filter_map(|line| line.new).next().unwrap_or(own.line);
            (Some(Sight::Source(own)), height)
        } else {
            let diff = self.changes.diff(id, width);
            let rows = diff.as_ref().map_or(0, |diff| diff.rows.len());
            (diff.map(|diff| Sight::Diff(id, own, diff)), rows)
        };

        // The diff comes first. A site takes from it only when it was asked for, or is at fault.
        let site = site.and_then(|(mut site, is_at_fault)| {
            let least = match (site.is_selected, is_at_fault) {
                (true, _) => (height * 2 / 5).max(LEAST_ROWS),
                (false, true) => (height / 4).max(LEAST_ROWS),
                (false, false) => 0,
            };
            site.height = height.saturating_sub(rows + 1).max(least);
            (site.height >= LEAST_ROWS).then_some(site)
        });
        (sight, site)
    }

    /// Whether rkg has more of the change's file than the lines of the diff.
    pub fn has_whole_file(&self, change: &Change) -> bool {
        let compared = self.changes.compared.as_ref();
        compared.is_some_and(|compared| compared.text(change, Era::of(change)).is_some())
    }

    /// With whether something is, or may be, wrong there.
    fn site_of(&self, change: &Change, own: &Place) -> Option<(Site, bool)> {
        let site = |item: &Item, is_selected| {
            Some(Site {
                place: item.place().filter(|place| place != own)?,
                caption: self.caption_of(item),
                is_selected,
                height: 0,
            })
        };
        let selected = self.list(self.leader).and_then(List::current);
        if let Some(site) = selected.and_then(|item| site(item, true)) {
            return Some((site, false));
        }
        let caller = change.callers.first()?;
        let branch = BranchId::new(Side::Callers, change.id, Era::New);
        let item = link_item(RowKey::default(), branch, caller, true);
        Some((site(&item, false)?, caller.problem.is_some()))
    }

    /// A row's caption, with what an agent was shown of it.
    pub fn caption_of(&self, item: &Item) -> Vec<Piece> {
        let exposure = self.exposure_of(item).map(blind_spots::caption);
        let exposure = exposure.into_iter().flatten();
        exposure.chain(item.caption.iter().cloned()).collect()
    }

    fn preview(&self) -> Option<Sight> {
        let export = self.export().filter(|_| self.leader == Pane::Pack)?;
        let lines = match self.packs_the_review() {
            true => self.review_pack.selected_lines(),
            false => self.pack.selected_lines(),
        };
        Some(Sight::Preview(export.preview.clone(), lines?))
    }

    /// What the selected row stands for, or else the subject.
    pub fn target(&self) -> Option<Target> {
        let selected = self.list(self.leader).and_then(List::target).cloned();
        selected.or_else(|| {
            let subject = self.subject.as_ref()?;
            Some(Target::declaration(&subject.symbol).of_era(subject.era))
        })
    }
}
