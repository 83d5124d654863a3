//! What the rules about pipelines share.
//!
//! A pipeline is no symbol, as some languages write one on every other line. It is a run of labels
//! on the symbol that holds it, with an edge for each function of the repository in a step.

use rkg_graph::{Certainty, EdgeKind, LabelKind, Site, SiteKind, SymbolId, SymbolKind};
use rkg_resolve::NewEdge;

use super::Scene;
use crate::syntax::Node;

/// One step alone is a call.
pub const FEWEST_STEPS: usize = 2;
/// Of a step's text, in characters.
const MAX_TEXT: usize = 60;
/// A long lambda calls much, and its first calls say what it is for.
const MAX_FUNCTIONS: usize = 3;

pub struct Step<'t> {
    pub at: Node<'t>,
    pub text: &'t str,
    pub functions: Vec<SymbolId>,
    /// What made the layer that it applies.
    pub layer: Option<Node<'t>>,
}

impl<'t> Scene<'t, '_> {
    pub fn add_pipeline(&mut self, at: Node<'t>, input: Option<Step<'t>>, steps: Vec<Step<'t>>) {
        let (from, rule) = (self.owner_of(at.line()), self.rule);
        self.list(from, LabelKind::Pipeline, at);
        let input = input.map(|step| (LabelKind::Input, step));
        let steps = steps.into_iter().map(|step| (LabelKind::Step, step));
        for (kind, step) in input.into_iter().chain(steps) {
            // Queries pair an edge with its label by this text and the line.
            let text = abridged(step.text);
            self.label(from, kind, &text, step.at);
            if let Some(layer) = step.layer {
                self.label(from, LabelKind::Layer, layer.text(), layer);
            }
            for function in step.functions {
                self.add_edge(NewEdge {
                    kind: EdgeKind::Step,
                    from,
                    target: Some(function),
                    name: &text,
                    at: step.at.position(),
                    rule,
                });
            }
        }
    }

    /// The step that is written as `node`.
    pub fn step(&mut self, node: Node<'t>) -> Step<'t> {
        self.step_from(node, node)
    }

    /// The step from `first` to the end of `whole`: a link of a chain, without its receiver.
    pub fn step_from(&mut self, first: Node<'t>, whole: Node<'t>) -> Step<'t> {
        let mut functions = Vec::new();
        let sites = self
            .sites_between(first.position(), whole.last_position())
            .to_vec();
        for site in sites {
            for function in self.functions_at(site) {
                functions.extend(Some(function).filter(|it| !functions.contains(it)));
            }
            if functions.len() >= MAX_FUNCTIONS {
                break;
            }
        }
        let start = first.range().start.saturating_sub(whole.range().start);
        Step {
            at: first,
            text: whole.text().get(start..).unwrap_or_default(),
            functions,
            layer: None,
        }
    }

    /// The repository's functions that a site surely names, and the variables that it calls.
    pub fn functions_at(&mut self, site: &Site) -> Vec<SymbolId> {
        let position = (site.line, site.column);
        let edges = self.edges_between(position, position).iter();
        let edges = edges.filter(|edge| edge.certainty == Certainty::Resolved);
        let mut targets: Vec<_> = edges.filter_map(|edge| edge.target).collect();
        targets.dedup();
        if targets.is_empty() {
            return targets;
        }
        let named = self.call_of(site).map_or(site.expr, |call| call.callee);
        let file = self.file();
        let runs = |kind| match kind {
            SymbolKind::Function | SymbolKind::Method => true,
            SymbolKind::Variable | SymbolKind::Constant => site.kind == SiteKind::Call,
            _ => false,
        };
        let is_function = self.declarations(file, named).iter().any(|(file, decl)| {
            let symbol = file.facts()[*decl].symbol;
            symbol.is_some_and(|symbol| runs(file.facts()[symbol].kind))
        });
        if is_function { targets } else { Vec::new() }
    }
}

/// On one line, as it would have been written there.
fn abridged(text: &str) -> String {
    let mut line = String::new();
    for part in text.lines().map(str::trim).take(MAX_TEXT) {
        if part.starts_with([')', ']']) {
            line.truncate(line.trim_end_matches(',').len());
        }
        let is_tight = line.ends_with(['(', '[']) || part.starts_with(['.', ')', ']']);
        line.extend((!is_tight && !line.is_empty() && !part.is_empty()).then_some(' '));
        line += &Vec::from_iter(part.split_whitespace().take(MAX_TEXT)).join(" ");
    }
    match line.char_indices().nth(MAX_TEXT) {
        Some((end, _)) => format!("{}…", line[..end].trim_end()),
        None => line,
    }
}
