//! The commands that list what rules about frameworks found.

use clap::{Args, Subcommand};
use rkg_query::{Question, Topic};

use super::flags::Listed;

#[derive(Debug, Subcommand)]
pub enum Ecosystem {
    /// List the HTTP routes, with their handlers, models and dependencies
    Routes(Narrowed),
    /// List the command-line entry points, with their handlers
    Commands(Narrowed),
    /// List the data models, or show one's fields and who reads and writes them
    Model(Narrowed),
    /// List the pipelines, each with its steps in order
    Pipeline(Narrowed),
    /// List the spawns, channels and selects
    Concurrency(Narrowed),
    /// Pair each channel's senders with its receivers
    Topology(Narrowed),
    /// List Rust's unsafe code and FFI, and the safe wrappers around them
    Safety(Narrowed),
    /// List the packages of the repository
    Workspace(Narrowed),
    /// List a package's dependencies, locked versions and dependents
    Deps(Narrowed),
    /// List an app's components or resources, for Android and iOS
    #[command(subcommand)]
    Android(Android),
}

#[derive(Debug, Subcommand)]
pub enum Android {
    /// List the manifest's components, and SwiftUI's views
    Components(Narrowed),
    /// List the layouts, ids, strings, navigation and storyboards, with their uses
    Resources(Narrowed),
}

#[derive(Debug, Args)]
pub struct Narrowed {
    /// Only what has this name, or is in this symbol, file or folder
    #[arg(value_name = "NAME")]
    subject: Option<String>,
    /// List what is in tests too
    #[arg(long, conflicts_with = "no_tests")]
    tests: bool,
    #[command(flatten)]
    flags: Listed,
}

impl Ecosystem {
    pub fn into_question(self) -> (Question, Listed) {
        let (topic, narrowed) = match self {
            Ecosystem::Routes(it) => (Topic::Routes, it),
            Ecosystem::Commands(it) => (Topic::Commands, it),
            Ecosystem::Model(it) => (Topic::Model, it),
            Ecosystem::Pipeline(it) => (Topic::Pipeline, it),
            Ecosystem::Concurrency(it) => (Topic::Concurrency, it),
            Ecosystem::Topology(it) => (Topic::Topology, it),
            Ecosystem::Safety(it) => (Topic::Safety, it),
            Ecosystem::Workspace(it) => (Topic::Workspace, it),
            Ecosystem::Deps(it) => (Topic::Deps, it),
            Ecosystem::Android(Android::Components(it)) => (Topic::Components, it),
            Ecosystem::Android(Android::Resources(it)) => (Topic::Resources, it),
        };
        let question = Question::Ecosystem {
            topic,
            subject: narrowed.subject,
            with_tests: narrowed.tests,
        };
        (question, narrowed.flags)
    }
}
