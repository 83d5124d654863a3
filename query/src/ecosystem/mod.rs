//! The listings of what rules about frameworks found: each topic has a file, with its answer.

mod commands;
mod components;
mod concurrency;
pub(crate) mod entry_points;
mod extent;
mod messages;
mod models;
mod nesting;
pub(crate) mod packages;
mod pipelines;
mod resources;
pub(crate) mod routes;
pub(crate) mod safety;
pub(crate) mod sites;
mod tasks;
mod topology;

use std::str::FromStr;

use anyhow::{Result, bail};
use rkg_graph::LabelKind;

use crate::symbol::Declared;
use crate::{Listing, Output, Reply, View};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Routes,
    Commands,
    Model,
    Pipeline,
    Concurrency,
    Topology,
    Safety,
    Workspace,
    Deps,
    Components,
    Resources,
}

impl Topic {
    /// Each with the words of its command.
    pub const ALL: [(Topic, &str); 11] = [
        (Topic::Routes, "routes"),
        (Topic::Commands, "commands"),
        (Topic::Model, "model"),
        (Topic::Pipeline, "pipeline"),
        (Topic::Concurrency, "concurrency"),
        (Topic::Topology, "topology"),
        (Topic::Safety, "safety"),
        (Topic::Workspace, "workspace"),
        (Topic::Deps, "deps"),
        (Topic::Components, "android components"),
        (Topic::Resources, "android resources"),
    ];
}

impl FromStr for Topic {
    type Err = anyhow::Error;

    /// `android` alone is its components, and the word may be left out.
    fn from_str(text: &str) -> Result<Topic> {
        let is_meant = |name: &str| name == text || name.split(' ').any(|word| word == text);
        match Topic::ALL.iter().find(|(_, name)| is_meant(name)) {
            Some((topic, _)) => Ok(*topic),
            None => {
                let names = Topic::ALL.map(|(_, name)| name).join(", ");
                bail!("\"{text}\" is not a topic: choose one of {names}")
            }
        }
    }
}

/// What is asked of a topic.
pub(crate) struct Asked<'a> {
    pub subject: Option<&'a str>,
    /// It leaves tests out unless they were asked for.
    pub listing: &'a Listing,
    pub output: &'a Output,
}

/// The symbols of a listing.
pub(crate) struct Listed<'v> {
    /// By role, path and line.
    pub symbols: Vec<&'v Declared>,
    /// How many more are in tests, which were not asked for.
    pub in_tests: usize,
}

impl View {
    pub(crate) fn ecosystem(&self, topic: Topic, asked: &Asked<'_>) -> Result<Reply> {
        match topic {
            Topic::Routes => self.routes(asked),
            Topic::Commands => self.commands(asked),
            Topic::Model => self.models(asked),
            Topic::Pipeline => self.pipelines(asked),
            Topic::Concurrency => self.concurrency(asked),
            Topic::Topology => self.topology(asked),
            Topic::Safety => self.safety(asked),
            Topic::Workspace => self.workspace(asked),
            Topic::Deps => self.deps(asked),
            Topic::Components => self.components(asked),
            Topic::Resources => self.resources(asked),
        }
    }

    /// The symbols with a label of this kind that the filters keep.
    pub(crate) fn listed(&self, kind: LabelKind, listing: &Listing) -> Result<Listed<'_>> {
        let filter = self.filter(listing)?;
        let mut symbols = self.snapshot.symbols_labelled(kind)?;
        let in_tests = filter.retain(&mut symbols, |symbol| (symbol.id.path, symbol.role));
        symbols.sort_by_key(|symbol| symbol.role);
        Ok(Listed { in_tests, symbols })
    }
}
