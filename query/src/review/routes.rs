//! The routes that a change takes away. Their clients are outside the graph, so no call shows it.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rkg_graph::Name;

use super::answer::{Finding, FindingKind};
use super::pairing::Pairing;
use crate::ecosystem::routes::full_path::{ANY, Endpoint};

impl Pairing<'_> {
    pub(super) fn lost_routes(&self) -> Result<Vec<Finding>> {
        let before = match self.files.is_empty() {
            true => Vec::new(),
            false => self.base.endpoints()?,
        };
        if before.is_empty() {
            return Ok(Vec::new());
        }
        let after = self.new.endpoints()?;
        let [old, new] = [&before, &after].map(|all| HashSet::<_>::from_iter(all.iter().map(key)));
        let added = after.iter().filter(|it| !old.contains(&key(it)));
        let added: HashMap<_, _> = added.map(|it| ((place(it), it.method), it)).collect();

        let mut findings = Vec::new();
        let is_lost =
            |it: &&Endpoint<'_>| !new.contains(&key(it)) && !new.contains(&(ANY, &*it.path));
        for lost in before.iter().filter(is_lost) {
            let (path, line) = self.place_now(place(lost));
            let fate = match added.get(&((path, line), lost.method)) {
                Some(heir) => format!("is now `{}`", heir.path),
                None => "is no longer served".to_owned(),
            };
            findings.push(Finding {
                kind: FindingKind::LostRoute,
                path,
                line,
                message: format!("`{} {}` {fate}", lost.method, lost.path),
                text: String::new(),
                change: None,
            });
        }
        Ok(findings)
    }

    /// Where a line of the base is in the new state, or what stands in its place. A deleted file
    /// keeps its places.
    fn place_now(&self, (path, line): (Name, u32)) -> (Name, u32) {
        let file = self.old_file(path);
        let moved = file.and_then(|file| Some((file.path, file.nearest_new_line(line)?)));
        moved.unwrap_or((path, line))
    }
}

fn key<'a>(endpoint: &'a Endpoint<'_>) -> (&'a str, &'a str) {
    (endpoint.method, &endpoint.path)
}

fn place(endpoint: &Endpoint<'_>) -> (Name, u32) {
    (endpoint.route.id.path, endpoint.route.location().name_line)
}
