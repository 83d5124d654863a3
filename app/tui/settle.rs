//! What follows from the state after each event, and the work that this calls for.

use super::compared::Era;
use super::event::{Order, Work};
use super::lanes::{Lane, Topic};
use super::layout::{Pane, arrange};
use super::painter::Layer;
use super::panes::pack::Pack;
use super::place::Place;
use super::questions::Question;
use super::state::State;

impl State {
    /// Brings all that is derived up to date: the layout, the scrolling, the code on show, and
    /// the question in each lane.
    pub fn settle(&mut self) {
        match self.leader {
            Pane::Changes => self.preview_change(),
            Pane::Agent => self.preview_call(),
            _ => {}
        }
        self.screen = arrange(self.size, self.focus, self.leader, self.tab, self.is_zoomed);
        if self.tab == Pane::Agent {
            self.agent.fit_width(self.rows_of(Pane::Agent).width);
        }
        for pane in Pane::LISTS {
            let height = self.height_of(pane);
            if let Some(list) = self.list_mut(pane) {
                list.fit(height);
            }
        }
        if let Some(help) = &mut self.help {
            help.list
                .fit(Pane::Search.rows(self.screen.help).height.into());
        }

        if self.subject.is_none() && !self.pack.is_pinned() {
            self.pack = Pack::new(self.pack.budget);
        }
        let source = |(era, path)| Question::Source(era, path);
        let [code, site] = self.aim_code().map(|file| file.map(source));
        let (subject, id) = (self.subject.as_ref(), self.subject_id());
        let mentioned = id.into_iter().chain(self.pack.mentions()).collect();
        let (depth, tests) = (self.depth, self.shows_tests);
        let impact = subject.map(|it| it.impact.question(it.symbol.id, depth, tests));
        let pack = match self.packs_the_review() {
            true => Some(Question::ReviewPack(self.review_pack.budget)),
            false => self.pack.question(id),
        };
        let enclosing = |it: &Place| Question::Enclosing(it.era, it.path, it.line as usize);
        let standings = (self.tab == Pane::Agent).then(|| self.agent.question());
        let questions = [
            (Topic::Search, Some(self.search.question(tests))),
            (
                Topic::Graph,
                subject.and_then(|it| it.graph.question(tests)),
            ),
            (Topic::Impact, impact),
            (Topic::Pack, pack),
            (Topic::Source, code),
            (Topic::Site, site),
            (Topic::Enclosing, self.sought_line.as_ref().map(enclosing)),
            (Topic::Symbols, Some(Question::Symbols(mentioned))),
            (Topic::Standings, standings.flatten()),
            (Topic::Status, Some(Question::Status)),
        ];
        for (topic, question) in questions {
            self.lane_mut(topic).want(question);
        }
    }

    /// The work that the lanes and the code are waiting for.
    pub fn take_work(&mut self) -> Vec<Work> {
        let index = self.lane_mut(Topic::Index).take_request();
        let mut work = Vec::from_iter(index.map(|(generation, _)| {
            Work::Index(Order {
                generation,
                request: self.request.clone(),
                reviewed: self.content.filter(|_| !self.changes.all().is_empty()),
            })
        }));
        let awaits_review = self.lane(Topic::Index).is_pending();
        if let Some(views) = &self.view {
            let is_ready = |lane: &&mut Lane| !(awaits_review && lane.needs_review());
            for lane in self.lanes.iter_mut().filter(is_ready) {
                if let Some((generation, Some(question))) = lane.take_request() {
                    let compared = self.changes.compared.clone();
                    work.push(Work::Ask(generation, question, views.clone(), compared));
                }
            }
        }
        for (layer, coat) in Layer::ALL.into_iter().zip(&mut self.coats) {
            let wanted = match layer {
                Layer::Code => self.code.commission(Era::New),
                Layer::Removed => self.code.commission(Era::Base),
                Layer::Site => self.site_code.commission(Era::New),
            };
            if wanted.is_some() && wanted != coat.commission {
                coat.commission.clone_from(&wanted);
                work.extend(wanted.map(|commission| Work::Paint(layer, commission)));
            }
        }
        work
    }
}
