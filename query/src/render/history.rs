//! The answers of `git` and `cochange`.
//!
//! Authors and subjects are a stranger's text. They are set as code, so that in a pull-request
//! comment they can neither mention anyone nor link anywhere.

use super::Answer;
use super::document::{Block, Document, Line};
use super::wording::{counted, heading, number};
use crate::history::Extent;
use crate::history::churn::{Change, Churn};
use crate::history::cochange::Cochange;
use crate::source::shorten;

/// How much of a commit's id is shown.
const SHORT_ID: usize = 10;

impl Answer for Churn {
    fn write(&self, document: &mut Document) {
        let gone = if self.exists { "" } else { " deleted" };
        document.push(Block::Heading(Line::new().path(self.path).caution(gone)));
        let (Some(first), Some(last)) = (&self.first_change, &self.last_change) else {
            let line = Line::new().plain("No commit that was read changed it.");
            document.push(Block::Paragraph(line));
            return write_extent(self.history, document);
        };
        document.push(Block::Paragraph(summary(self, first)));
        let when = format!("Last changed on {} by ", last.date);
        let line = Line::new().plain(when).name(&last.author).plain(".");
        document.push(Block::Note(line));
        if !self.earlier_paths.is_empty() {
            let paths = self.earlier_paths.iter().map(|path| Line::new().path(path));
            let line = Line::new().plain("Renamed from ");
            document.push(Block::Note(line.then(Line::join(paths, ", ")).plain(".")));
        }

        let activity = |who: Line, commits, date: &str| {
            vec![
                who,
                Line::new().plain(counted(commits, "commit")),
                Line::new().faint(format_args!("last on {date}")),
            ]
        };
        document.section(Line::new().plain("Authors:"), &self.authors, |it| {
            activity(Line::new().name(&it.name), it.commits, &it.last_date)
        });
        if let Some(files) = &self.files {
            document.section(Line::new().plain("Most changed files:"), files, |it| {
                activity(Line::new().path(it.path), it.commits, &it.last_date)
            });
        }
        document.section(Line::new().plain("Commits:"), &self.commits, change_row);
        write_extent(self.history, document);
    }

    fn cut(&mut self, rows: usize) {
        self.authors.items.truncate(rows);
        self.commits.items.truncate(rows);
        if let Some(files) = &mut self.files {
            files.items.truncate(rows);
        }
    }
}

fn summary(churn: &Churn, first: &Change) -> Line {
    let commits = counted(churn.commits.total, "commit");
    let authors = counted(churn.authors.total, "author");
    let lines = churn.lines;
    let counts = format!("+{} -{} lines", number(lines.added), number(lines.removed));
    let counts = match lines.commits {
        0 => String::new(),
        all if all == churn.commits.total => format!(", {counts}"),
        some => format!(", {counts} in the latest {}", number(some)),
    };
    let since = &first.date;
    Line::new().plain(format_args!(
        "{commits} by {authors} since {since}{counts}."
    ))
}

fn change_row(change: &Change) -> Vec<Line> {
    let lines = change.added.zip(change.removed);
    let lines = lines.map(|(added, removed)| format!("+{} -{}", number(added), number(removed)));
    vec![
        Line::new().path(&change.commit[..SHORT_ID]),
        Line::new().plain(&change.date),
        Line::new().name(&change.author),
        Line::new().faint(lines.unwrap_or_default()),
        Line::new().code(shorten(&change.subject)),
    ]
}

impl Answer for Cochange {
    fn write(&self, document: &mut Document) {
        let title = self.symbol.as_ref().map(heading);
        document.push(Block::Heading(
            title.unwrap_or_else(|| Line::new().path(self.path)),
        ));
        document.push(Block::Paragraph(basis(self)));

        let share = |support: usize, rate: f64| {
            let support = format!("{} of {}", number(support), number(self.commits));
            let rate = format!("{:.0}%", rate * 100.0);
            [Line::new().plain(support), Line::new().faint(rate)]
        };
        if let Some(symbols) = &self.symbols {
            document.section(
                Line::new().plain("Symbols changed with it:"),
                symbols,
                |it| {
                    let name = Line::new().symbol(it.symbol.id);
                    let place = Line::new().place(it.symbol.path, it.symbol.line);
                    [[name, place], share(it.support, it.rate)].concat()
                },
            );
        }
        document.section(
            Line::new().plain("Files changed with it:"),
            &self.files,
            |it| {
                let path = [Line::new().path(it.path)];
                [&path[..], &share(it.support, it.rate)].concat()
            },
        );

        let symbols = self.symbols.as_ref().map_or(0, |page| page.total);
        if self.commits > 0 && symbols + self.files.total == 0 {
            let line = Line::new().plain("Nothing changed with it more than once.");
            document.push(Block::Note(line));
        }
        if let Some(compared) = self.compared.filter(|it| it.files_left_out > 0) {
            let files = counted(compared.files_left_out, "other file");
            let note = format!("The symbols of {files} were not compared.");
            document.push(Block::Paragraph(Line::new().faint(note)));
        }
        write_extent(self.history, document);
    }

    fn cut(&mut self, rows: usize) {
        self.files.items.truncate(rows);
        if let Some(symbols) = &mut self.symbols {
            symbols.items.truncate(rows);
        }
    }
}

/// Which commits the rates are shares of.
fn basis(cochange: &Cochange) -> Line {
    let commits = match cochange.compared {
        None => counted(cochange.commits, "commit"),
        Some(compared) if compared.commits == compared.file_commits => {
            let all = counted(compared.commits, "commit");
            format!("{} of its file's {all}", number(cochange.commits))
        }
        Some(compared) => format!(
            "{} of the latest {} of its file's {}",
            number(cochange.commits),
            number(compared.commits),
            counted(compared.file_commits, "commit")
        ),
    };
    let aside = match cochange.sweeping {
        0 => String::new(),
        count => format!(", leaving out {}", counted(count, "sweeping commit")),
    };
    Line::new().plain(format_args!("Changed in {commits}{aside}."))
}

fn write_extent(extent: Extent, document: &mut Document) {
    let commits = counted(extent.commits, "commit");
    let line = if extent.shallow {
        let fact = format!("This is a shallow clone, with {commits} to read. For the rest, run ");
        let command = Line::new().code("git fetch --unshallow").plain(".");
        Line::new().caution(fact).then(command)
    } else if extent.bounded {
        Line::new().faint(format_args!("The repository's latest {commits} were read."))
    } else {
        return;
    };
    document.push(Block::Paragraph(line));
}
