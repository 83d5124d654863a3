//! A benchmark as text: a row for each task, then the totals.

use anyhow::Result;

use super::mined::{MOST_FILES, MOST_SYMBOLS, Mining};
use super::score::{Accuracy, Rival, Score, Summary, Totals};
use super::{Benchmark, Outcome};
use crate::render::document::{Block, Column, Document, Line};
use crate::render::wording::{counted, number};
use crate::render::{Answer, Render};
use crate::{Format, Notebooks, Terminal};

/// How much of a commit's id names its task.
const SHORT_ID: usize = 8;

impl Benchmark {
    /// The budget is that of the sides, so the report is never cut.
    pub fn report(&self, format: Format, terminal: Terminal) -> Result<String> {
        let render = Render {
            hides_tests: false,
            notebooks: &Notebooks::default(),
            format,
            budget: None,
            terminal,
        };
        Ok(render.answer(self)?.0)
    }
}

impl Answer for Benchmark {
    fn write(&self, document: &mut Document) {
        let tasks = counted(self.tasks.len(), "task");
        let title = format!("Benchmark: {tasks} at {} tokens", number(self.budget));
        document.push(Block::Title(Line::new().plain(title)));
        if let Some(mining) = &self.mining {
            write_mining(document, mining);
        }
        write_tasks(document, &self.tasks);
        write_summary(document, &self.summary);
    }

    fn cut(&mut self, rows: usize) {
        self.tasks.truncate(rows);
    }
}

fn write_mining(document: &mut Document, mining: &Mining) {
    document.push(Block::Paragraph(Line::new().plain(format_args!(
        "Mined from {}, merges aside. Skipped: {} with over {MOST_FILES} files or \
         {MOST_SYMBOLS} symbols, {} without a seed and another symbol.",
        counted(mining.commits, "commit"),
        number(mining.bulk),
        number(mining.unsuitable),
    ))));
    if mining.shallow {
        let warning = "This clone is shallow, so packs have less history to learn from: run ";
        let warning = Line::new().caution(warning).code("git fetch --unshallow");
        document.push(Block::Note(warning.plain(".")));
    }
}

fn write_tasks(document: &mut Document, outcomes: &[Outcome]) {
    let caption = "Each task, with precision, recall and F1 in per cent:";
    document.push(Block::Caption(Line::new().plain(caption)));
    let mut columns = vec![Column::Words("task"), Column::Words("side")];
    let figures = ["symbols", "P", "R", "F1", "files", "P", "R", "F1"];
    columns.extend(figures.map(Column::Numbers));
    columns.extend(["tokens", "ms", "success"].map(Column::Numbers));
    columns.push(Column::Words("seed"));

    let mut rows = Vec::new();
    for outcome in outcomes {
        let task = &outcome.task;
        let commit = task.commit.as_ref().and_then(|id| id.get(..SHORT_ID));
        let mut ours = vec![Line::new().plain(commit.unwrap_or(&task.name))];
        ours.extend(cells("rkg", &outcome.rkg, outcome));
        ours.push(Line::new().symbol(task.seed));
        rows.push(ours);
        for (side, score) in [("read", &outcome.baseline), ("outline", &outcome.outline)] {
            let mut theirs = vec![Line::new()];
            theirs.extend(cells(side, score, outcome));
            theirs.push(Line::new());
            rows.push(theirs);
        }
    }
    document.push(Block::Table(columns, rows));
}

fn cells(side: &str, score: &Score, outcome: &Outcome) -> impl Iterator<Item = Line> {
    let expected = &outcome.task.expected;
    let mut cells = vec![side.to_owned()];
    for (found, all, accuracy) in [
        (
            score.found_symbols.len(),
            expected.symbols.len(),
            score.symbols,
        ),
        (score.found_files.len(), expected.files.len(), score.files),
    ] {
        cells.push(format!("{found}/{all}"));
        let percent = |part: f64| format!("{:.0}", part * 100.0);
        cells.extend(parts(accuracy).map(|part| part.map_or("-".to_owned(), percent)));
    }
    cells.extend([
        number(score.tokens),
        number(score.latency_ms.round() as usize),
        if score.success { "yes" } else { "no" }.to_owned(),
    ]);
    cells.into_iter().map(|cell| Line::new().plain(cell))
}

fn parts(accuracy: Option<Accuracy>) -> [Option<f64>; 3] {
    accuracy.map_or([None; 3], |it| [it.precision, it.recall, it.f1].map(Some))
}

fn write_summary(document: &mut Document, summary: &Summary) {
    document.push(Block::Caption(Line::new().plain("In total:")));
    let rivals = [
        ("grep and read", &summary.baseline),
        ("grep and outline", &summary.outline),
    ];
    let mut columns = vec![Column::Words("measure"), Column::Numbers("rkg")];
    columns.extend(rivals.map(|(name, _)| Column::Numbers(name)));
    let [read, outline] = rivals.map(|(_, rival)| figures(&rival.totals));
    let sides = figures(&summary.rkg).into_iter().zip(read).zip(outline);
    let rows = sides.filter_map(|(((name, ours), (_, read)), (_, outline))| {
        let cells = [name.to_owned(), ours?, read?, outline?];
        Some(cells.map(|cell| Line::new().plain(cell)).to_vec())
    });
    document.push(Block::Table(columns, rows.collect()));

    if summary.rkg.symbols.is_some() {
        for (name, rival) in rivals {
            document.push(Block::Paragraph(verdict(name, rival)));
        }
    }
}

fn verdict(name: &str, rival: &Rival) -> Line {
    let ratio = match rival.recall_ratio {
        Some(ratio) => format!("rkg has {ratio:.2} times the symbol recall of {name}"),
        None => format!("None of the symbols was found by {name}"),
    };
    Line::new().plain(format_args!(
        "{ratio}. rkg found more in {}, and fewer in {}.",
        counted(rival.rkg_ahead, "task"),
        number(rival.rkg_behind)
    ))
}

/// Each measure's name, and its value if any task has one.
fn figures(totals: &Totals) -> Vec<(&'static str, Option<String>)> {
    let percent = |part: Option<f64>| part.map(|part| format!("{:.1}%", part * 100.0));
    let whole = |value: f64| Some(number(value.round() as usize));
    let symbols = ["symbol precision", "symbol recall", "symbol F1"].into_iter();
    let files = ["file precision", "file recall", "file F1"].into_iter();
    let mut figures = Vec::from_iter(symbols.zip(parts(totals.symbols).map(percent)));
    figures.extend(files.zip(parts(totals.files).map(percent)));
    figures.extend([
        ("edit recall", percent(totals.edit_recall)),
        ("task success", percent(Some(totals.success))),
        ("tokens, mean", whole(totals.tokens)),
        ("latency in ms, median", whole(totals.latency_ms)),
    ]);
    figures
}
