//! The routes as text: a row for each, and then where their models and dependencies are.

use std::collections::HashSet;

use super::full_path::method_words;
use super::{Part, Route, Routes};
use crate::render::Answer;
use crate::render::document::{Block, Document, Line};

impl Answer for Routes {
    fn write(&self, document: &mut Document) {
        if self.routes.total == 0 {
            let text = "No routes found. docs/frameworks.md says which frameworks are recognised.";
            document.push(Block::Paragraph(Line::new().plain(text)));
        }
        let is_alone = self.routes.total == 1;
        document.list(&self.routes, |route| row(route, is_alone));
        document.note_in_tests(self.in_tests);

        let mut seen = HashSet::new();
        let parts = self.routes.items.iter().flat_map(Route::needs);
        let targets = parts.flat_map(|part| &part.targets);
        let rows = targets.filter(|target| seen.insert(target.id)).map(|it| {
            let name = Line::new().symbol(it.id);
            vec![name, Line::new().place(it.path, it.line)]
        });
        let rows: Vec<_> = rows.collect();
        if !rows.is_empty() {
            let caption = Line::new().plain("Models and dependencies:");
            document.push(Block::Caption(caption));
            document.push(Block::List(rows));
        }
    }

    fn cut(&mut self, rows: usize) {
        self.routes.items.truncate(rows);
    }
}

/// Every route of an application repeats its middleware, so a list has only the innermost.
fn row(route: &Route, is_alone: bool) -> Vec<Line> {
    const SHOWN: usize = 4;

    let all = &route.dependencies;
    let needs = match all.len().saturating_sub(SHOWN) {
        left_out @ 2.. if !is_alone => {
            phrase(&format!("needs {left_out} others, "), &all[left_out..])
        }
        _ => phrase("needs ", all),
    };
    let handlers = match &route.handlers[..] {
        [] => Line::new().faint("inline"),
        all => Line::join(all.iter().map(|it| handler(route, it)), ", "),
    };
    let phrases = [
        handlers,
        phrase("takes ", &route.requests),
        phrase("returns ", &route.responses),
        needs,
    ];
    vec![
        Line::new().plain(method_words(&route.methods)),
        Line::new().name(&route.route).naming([route.id]),
        Line::new().place(route.path, route.line),
        Line::join(phrases, "; "),
    ]
}

fn handler(route: &Route, part: &Part) -> Line {
    let targets = part.targets.iter().map(|target| {
        let name = Line::new().symbol(target.id);
        match route.is_on_handler {
            true => name,
            false => name.plain(" ").place(target.path, target.line),
        }
    });
    match part.targets.is_empty() {
        true => Line::new().code(&part.name),
        false => Line::join(targets, ", "),
    }
}

fn phrase(verb: &str, parts: &[Part]) -> Line {
    let names = parts.iter().map(|part| Line::new().name(brief(&part.name)));
    match parts.is_empty() {
        true => Line::new(),
        false => Line::new().faint(verb).then(Line::join(names, ", ")),
    }
}

/// The last two names of a long path in Rust.
fn brief(name: &str) -> &str {
    match name.rmatch_indices("::").nth(1) {
        Some((at, colons)) if !name.contains(['<', '(']) => &name[at + colons.len()..],
        _ => name,
    }
}
