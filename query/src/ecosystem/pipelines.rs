//! The pipelines, each with its steps in order and the functions that they run.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use rkg_graph::{EdgeKind, Label, LabelKind, Name, SymbolId};
use serde::Serialize;

use super::Asked;
use crate::render::Answer;
use crate::render::document::{Block, Document, Line};
use crate::render::wording::counted;
use crate::source::shorten;
use crate::symbol::Declared;
use crate::{Listing, Page, Reply, Symbol, View};

#[derive(Clone, Serialize)]
struct Pipelines {
    pipelines: Page<Pipeline>,
    in_tests: usize,
}

#[derive(Clone, Serialize)]
struct Pipeline {
    /// What it is written in.
    symbol: Symbol,
    framework: String,
    path: Name,
    line: u32,
    input: Option<Step>,
    steps: Vec<Step>,
}

#[derive(Clone, Serialize)]
struct Step {
    text: String,
    line: u32,
    functions: Vec<Symbol>,
    layer: Option<Layer>,
}

#[derive(Clone, Serialize)]
struct Layer {
    text: String,
    line: u32,
}

/// One pipeline's labels, from the one that opens it.
struct Run<'v> {
    symbol: &'v Declared,
    labels: &'v [Label],
}

/// The functions of a symbol's steps, by the line and the text of each.
type Functions = HashMap<(u32, Name), Vec<SymbolId>>;

impl View {
    pub(super) fn pipelines(&self, asked: &Asked<'_>) -> Result<Reply> {
        let extent = self.extent(asked)?;
        let named: HashSet<_> = extent.symbols.iter().map(|it| it.id).collect();
        let with_tests = Listing {
            no_tests: false,
            ..asked.listing.clone()
        };
        let (mut runs, mut functions) = (Vec::new(), HashMap::new());
        for symbol in self.listed(LabelKind::Pipeline, &with_tests)?.symbols {
            let mut own = runs_of(symbol);
            if !extent.holds(symbol) {
                let functions = self.step_functions(symbol, &mut functions)?;
                own.retain(|run| {
                    let mut run = run.labels.iter().flat_map(|it| functions_of(it, functions));
                    run.any(|id| named.contains(id))
                });
            }
            runs.extend(own);
        }
        let (all, filter) = (runs.len(), self.filter(asked.listing)?);
        runs.retain(|run| filter.keeps(&run.symbol.id.path, run.symbol.role));
        let in_tests = all - runs.len();
        let pipelines = asked
            .listing
            .page(runs)
            .try_map(|run| self.pipeline(&run, self.step_functions(run.symbol, &mut functions)?))?;
        asked.output.write(
            self.notebooks(),
            &Pipelines {
                pipelines,
                in_tests,
            },
        )
    }

    fn step_functions<'k>(
        &self,
        symbol: &Declared,
        known: &'k mut HashMap<SymbolId, Functions>,
    ) -> Result<&'k Functions> {
        let functions = known.entry(symbol.id).or_default();
        if functions.is_empty() {
            for edge in self.snapshot.edges_from(symbol.id)? {
                if let (EdgeKind::Step, Some(target)) = (edge.kind, edge.target) {
                    let own = functions.entry((edge.line, edge.name)).or_default();
                    own.extend(Some(target).filter(|it| !own.contains(it)));
                }
            }
        }
        Ok(functions)
    }

    fn pipeline(&self, run: &Run<'_>, functions: &Functions) -> Result<Pipeline> {
        let (mut input, mut steps) = (None, Vec::<Step>::new());
        for label in &run.labels[1..] {
            let (text, line) = (label.value.clone(), label.line);
            if let (LabelKind::Layer, Some(step)) = (label.kind, steps.last_mut()) {
                step.layer = Some(Layer { text, line });
                continue;
            }
            let ids = functions_of(label, functions).iter();
            let symbols = ids.filter_map(|id| self.symbol(*id).transpose());
            let step = Step {
                functions: symbols.collect::<Result<_>>()?,
                layer: None,
                text,
                line,
            };
            match label.kind {
                LabelKind::Input => input = Some(step),
                _ => steps.push(step),
            }
        }
        Ok(Pipeline {
            symbol: Symbol::of(run.symbol),
            framework: run.labels[0].value.clone(),
            path: run.symbol.id.path,
            line: run.labels[0].line,
            input,
            steps,
        })
    }
}

fn functions_of<'f>(step: &Label, functions: &'f Functions) -> &'f [SymbolId] {
    let found = functions.get(&(step.line, Name::from(&step.value)));
    found.map_or(&[], Vec::as_slice)
}

fn runs_of(symbol: &Declared) -> Vec<Run<'_>> {
    use LabelKind::{Input, Layer, Step};
    let all = symbol
        .labels
        .chunk_by(|_, next| matches!(next.kind, Input | Step | Layer));
    let all = all.filter(|labels| labels[0].kind == LabelKind::Pipeline);
    let mut runs: Vec<_> = all.map(|labels| Run { symbol, labels }).collect();
    runs.sort_by_key(|run| run.labels[0].line);
    runs
}

impl Answer for Pipelines {
    fn write(&self, document: &mut Document) {
        document.push(Block::Paragraph(match self.pipelines.total {
            0 => Line::new().plain(
                "No pipelines found. rkg reads F# pipes, the chains of returns, toolz, pandas \
                 and Polars, PyTorch modules and Kotlin flows.",
            ),
            total => Line::new().plain(counted(total, "pipeline")),
        }));
        for pipeline in &self.pipelines.items {
            let name = Line::new().symbol(pipeline.symbol.id).plain(" ");
            let kind = name.faint(&pipeline.framework).plain(" ");
            document.push(Block::Caption(kind.place(pipeline.path, pipeline.line)));
            let input = pipeline.input.iter().map(|step| ("from".to_owned(), step));
            let steps = (1..).map(|at: usize| at.to_string()).zip(&pipeline.steps);
            let rows = input
                .chain(steps)
                .map(|(mark, step)| row(pipeline.path, &mark, step));
            document.push(Block::List(rows.collect()));
        }
        document.note_cut(&self.pipelines);
        document.note_in_tests(self.in_tests);
    }

    fn cut(&mut self, rows: usize) {
        self.pipelines.items.truncate(rows);
    }
}

fn row(path: Name, mark: &str, step: &Step) -> Vec<Line> {
    let functions = step.functions.iter();
    let functions =
        functions.map(|it| Line::new().symbol(it.id).plain(" ").place(it.path, it.line));
    let layer = step
        .layer
        .as_ref()
        .map(|layer| Line::new().code(shorten(&layer.text)));
    vec![
        Line::new().faint(mark),
        Line::new().line_of(path, step.line),
        Line::new().code(&step.text),
        layer.unwrap_or_default(),
        Line::join(functions, ", "),
    ]
}
