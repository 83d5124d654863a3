//! Tracks the answer to the latest question of each topic.
//!
//! A pane never sends a request. It says which [`Question`] it needs answered now, and its
//! [`Lane`] asks when that differs from the last one. So no change of state can forget to ask.

use super::questions::Question;

/// Each topic has a lane and a worker of its own, so that a slow answer delays no other kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Topic {
    Index,
    Search,
    Graph,
    Impact,
    Pack,
    Source,
    Site,
    Enclosing,
    Symbols,
    Standings,
    Status,
}

impl Topic {
    pub const ALL: [Topic; 11] = [
        Topic::Index,
        Topic::Search,
        Topic::Graph,
        Topic::Impact,
        Topic::Pack,
        Topic::Source,
        Topic::Site,
        Topic::Enclosing,
        Topic::Symbols,
        Topic::Standings,
        Topic::Status,
    ];
}

/// Names one request, so that the answer to an earlier one can be told from it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Generation {
    pub topic: Topic,
    number: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Stage {
    Wanted,
    Asked,
    Settled,
}

/// The latest question of one topic, and how far it has come.
pub struct Lane {
    question: Option<Question>,
    generation: Generation,
    stage: Stage,
    /// Why the latest question has no answer.
    pub error: Option<String>,
}

impl Lane {
    pub fn new(topic: Topic) -> Lane {
        Lane {
            question: None,
            generation: Generation { topic, number: 0 },
            stage: Stage::Settled,
            error: None,
        }
    }

    pub fn want(&mut self, question: Option<Question>) {
        if question != self.question {
            self.question = question;
            self.repeat();
        }
    }

    /// Asks again, and disowns any answer that is on its way.
    pub fn repeat(&mut self) {
        self.generation.number += 1;
        self.error = None;
        self.stage = match self.question.is_some() || self.generation.topic == Topic::Index {
            true => Stage::Wanted,
            false => Stage::Settled,
        };
    }

    /// The request to send, once.
    pub fn take_request(&mut self) -> Option<(Generation, Option<Question>)> {
        (self.stage == Stage::Wanted).then(|| {
            self.stage = Stage::Asked;
            (self.generation, self.question.clone())
        })
    }

    pub fn is_latest(&self, generation: Generation) -> bool {
        generation == self.generation
    }

    /// Whether `generation` answers the latest question, which is then settled.
    pub fn accept(&mut self, generation: Generation) -> bool {
        let is_latest = self.is_latest(generation);
        if is_latest {
            self.stage = Stage::Settled;
        }
        is_latest
    }

    pub fn needs_review(&self) -> bool {
        self.question.as_ref().is_some_and(Question::needs_review)
    }

    pub fn is_pending(&self) -> bool {
        self.stage != Stage::Settled
    }

    pub fn is_asked(&self) -> bool {
        self.stage == Stage::Asked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_answer_is_refused_and_the_same_question_is_asked_once() {
        let question = |text: &str| Some(Question::Named(text.to_owned()));
        let mut lane = Lane::new(Topic::Search);
        lane.want(question("to"));
        let (first, _) = lane.take_request().unwrap();
        lane.want(question("total"));
        let (second, _) = lane.take_request().unwrap();
        lane.want(question("total"));
        assert!(lane.take_request().is_none());

        assert!(!lane.accept(first));
        assert!(lane.is_pending());
        assert!(lane.accept(second));
        assert!(!lane.is_pending());
    }
}
