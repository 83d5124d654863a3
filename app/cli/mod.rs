//! The command line: arguments in, one question to the query layer, its reply out.

mod args;
mod bench;
mod console;
mod ecosystem;
mod flags;
mod help;
mod hook;
mod manual;
mod review;
mod setup;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::FromArgMatches;
use clap::error::ErrorKind;
use rkg_query::{
    Format, HistoryQuestion, Listing, Output, PackRequest, Question, Reply, Repository, View,
};

use crate::clipboard::{self, Copied};
use crate::{config, tui};
use args::{Cli, Command, Db, Export, Mcp};
use flags::{Formatted, Listed, Snapshot};

const NOTHING_MATCHED: u8 = 1;
const FAILED: u8 = 2;

pub fn main() -> ExitCode {
    let matches = help::command().try_get_matches();
    let outcome = match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => run(cli),
        Err(error) if is_help(&error) => error.exit(),
        Err(error) if hook::is_meant(&help::command(), std::env::args_os().skip(1)) => {
            console::notice(help::one_line(&error));
            Ok(ExitCode::SUCCESS)
        }
        Err(error) => Err(anyhow::anyhow!(help::one_line(&error))),
    };
    match outcome {
        Ok(code) => code,
        Err(error) if console::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            console::notice(rkg_query::describe(&error));
            ExitCode::from(FAILED)
        }
    }
}

fn is_help(error: &clap::Error) -> bool {
    !error.use_stderr() || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand
}

fn run(cli: Cli) -> Result<ExitCode> {
    let here = cli.folder.as_deref().unwrap_or(Path::new("."));
    let command = match cli.command {
        Some(command) => command,
        None if io::stdin().is_terminal() && io::stdout().is_terminal() => {
            Command::Tui(args::Tui::default())
        }
        None => {
            help::command().print_help()?;
            return Ok(ExitCode::SUCCESS);
        }
    };
    let list = |question, flags: Listed| ask(here, &question, &flags.query, flags.listing());
    match command {
        Command::Tui(args::Tui { mcp: true, .. }) | Command::Mcp(Mcp::Serve) => serve(here),
        Command::Tui(options) => open_tui(here, options),
        Command::Find { words, flags } => list(Question::Find(words.join(" ")), flags),
        Command::Search { words, flags } => list(Question::Search(words.join(" ")), flags),
        Command::Docs(about) => list(Question::Docs(about.symbol), about.flags),
        Command::DocSearch { words, flags } => list(Question::DocSearch(words.join(" ")), flags),
        Command::Show(about) => list(Question::Show(about.symbol), about.flags),
        Command::Symbols(under) => list(Question::Symbols, under.into_flags()),
        Command::Files(under) => list(Question::Files, under.into_flags()),
        Command::Callers(about) => list(Question::Callers(about.symbol), about.flags),
        Command::Callees(about) => list(Question::Callees(about.symbol), about.flags),
        Command::Types(about) => list(Question::Types(about.symbol), about.flags),
        Command::Decorators { name, flags } => list(Question::Decorators(name), flags),
        Command::Imports(about) => list(Question::Imports(about.file), about.flags),
        Command::ImportedBy(about) => list(Question::ImportedBy(about.file), about.flags),
        Command::Path { from, to, flags } => list(Question::Path { from, to }, flags),
        Command::Impact { depth, about } => {
            let symbol = about.symbol;
            list(Question::Impact { symbol, depth }, about.flags)
        }
        Command::Tests(about) => list(Question::Tests(about.symbol), about.flags),
        Command::TestDeps(about) => list(Question::TestDeps(about.symbol), about.flags),
        Command::Fixtures { name, flags } => list(Question::Fixtures(name), flags),
        Command::Context(pack) => context(here, pack),
        Command::Explore {
            words,
            path,
            no_tests,
            query,
        } => {
            let listing = Listing {
                path,
                no_tests,
                ..Listing::default()
            };
            ask(here, &Question::Explore(words.join(" ")), &query, listing)
        }
        Command::Map { path, query } => {
            let listing = Listing {
                path,
                ..Listing::default()
            };
            ask(here, &Question::Map, &query, listing)
        }
        Command::Review(arguments) => review::run(here, arguments),
        Command::Coverage { subject, flags } => list(Question::Coverage(subject), flags),
        Command::ImportCoverage {
            file: None,
            test_suite,
            format,
            ..
        } => deliver(&Repository::open(here)?.remove_coverage(&test_suite, &output(&format))?),
        Command::ImportCoverage {
            file: Some(file),
            test_suite,
            format,
            ..
        } => {
            let imported = view(here, &Snapshot::default())?.import_coverage(&file, &test_suite)?;
            deliver(&imported.reply(&output(&format))?)
        }
        Command::Git { place, flags } => history(here, &HistoryQuestion::Churn(place), &flags),
        Command::Cochange { subject, flags } => {
            history(here, &HistoryQuestion::Cochange(subject), &flags)
        }
        Command::Ecosystem(command) => {
            let (question, flags) = command.into_question();
            list(question, flags)
        }
        Command::Install { setup, hook } => setup::install(here, &setup, hook),
        Command::Uninstall { setup, .. } => setup::uninstall(here, &setup),
        Command::Hook => Ok(hook::run(cli.folder.as_deref())),
        Command::Init(format) => index(&Repository::open_anywhere(here)?, &format),
        Command::Index { force, format } if force => rebuild(here, &format),
        Command::Index { format, .. } => index(&Repository::open(here)?, &format),
        Command::Status(query) => ask(here, &Question::Status, &query, Listing::default()),
        Command::Db(Db::Status(format)) => {
            deliver(&Repository::open(here)?.storage()?.reply(&output(&format))?)
        }
        Command::Db(Db::Reset) => reset(here),
        Command::Db(Db::ClearJournal) => clear_journal(here),
        Command::Export(Export::Calls(at)) => export(here, &at, View::export_calls),
        Command::Export(Export::Graph(at)) => export(here, &at, View::export_graph),
        Command::Bench(arguments) => bench::run(here, arguments),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man { pages } => manual::man(pages.as_deref()),
    }
}

fn view(here: &Path, snapshot: &Snapshot) -> Result<View> {
    let repository = Repository::open(here)?;
    let at = snapshot.at.as_deref();
    console::with_progress(&repository, |progress| repository.view(at, progress))
}

fn output(format: &Formatted) -> Output {
    Output {
        terminal: console::terminal(),
        ..Output::new(format.or(Format::Text))
    }
}

fn deliver(reply: &Reply) -> Result<ExitCode> {
    console::print(&reply.text)?;
    Ok(ExitCode::from(if reply.matched {
        0
    } else {
        NOTHING_MATCHED
    }))
}

fn ask(
    here: &Path,
    question: &Question,
    query: &flags::Query,
    listing: Listing,
) -> Result<ExitCode> {
    let output = Output {
        budget: query.budget,
        listing,
        ..output(&query.format)
    };
    // The view is let go before printing: a pager must not hold the index's read transaction.
    let reply = view(here, &query.snapshot)?.reply(question, &output)?;
    deliver(&reply)
}

fn history(here: &Path, question: &HistoryQuestion, flags: &Listed) -> Result<ExitCode> {
    let output = Output {
        budget: flags.query.budget,
        listing: flags.listing(),
        ..output(&flags.query.format)
    };
    let snapshot = &flags.query.snapshot;
    let (at, view) = (snapshot.at.as_deref(), || view(here, snapshot));
    deliver(&Repository::open(here)?.reply_from_history(question, at, &output, view)?)
}

fn default_budget() -> Result<usize> {
    Ok(config::load()?.budget)
}

fn context(here: &Path, pack: args::Pack) -> Result<ExitCode> {
    let request = PackRequest {
        symbols: pack.symbols,
        exclude: pack.exclude,
        detail: pack.detail,
        budget: pack.query.budget.map_or_else(default_budget, Ok)?,
        format: pack.query.format.or(Format::Markdown),
    };
    let reply = view(here, &pack.query.snapshot)?.reply_with_pack(&request)?;
    if !reply.matched {
        return deliver(&reply);
    }
    let size = format!("{} of {} tokens", reply.tokens(), request.budget);
    if pack.copy {
        console::notice(match clipboard::copy(&reply.text)? {
            Copied::ToSystem => format!("copied {size}"),
            Copied::ToTerminal => format!("copied {size} through the terminal"),
        });
    } else {
        console::print(&reply.text)?;
        if io::stderr().is_terminal() {
            console::notice(size);
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn open_tui(here: &Path, arguments: args::Tui) -> Result<ExitCode> {
    let options = tui::Options {
        symbol: arguments.symbol,
        request: rkg_query::ReviewRequest {
            base: arguments.base,
            range: arguments.range,
            staged: arguments.staged,
            at: arguments.snapshot.at,
        },
        theme: arguments.theme,
    };
    tui::run(Repository::open(here)?, options)?;
    Ok(ExitCode::SUCCESS)
}

fn serve(here: &Path) -> Result<ExitCode> {
    rkg_mcp::serve(here, default_budget, config::journals)?;
    Ok(ExitCode::SUCCESS)
}

fn index(repository: &Repository, format: &Formatted) -> Result<ExitCode> {
    let view = console::with_progress(repository, |progress| repository.view(None, progress))?;
    deliver(&view.indexed().reply(&output(format))?)
}

fn rebuild(here: &Path, format: &Formatted) -> Result<ExitCode> {
    let repository = Repository::open(here)?;
    let view = console::with_progress(&repository, |progress| repository.rebuild(progress))?;
    deliver(&view.indexed().reply(&output(format))?)
}

fn reset(here: &Path) -> Result<ExitCode> {
    console::print(if Repository::open(here)?.reset()? {
        "Deleted the index. The next query builds it again.\n"
    } else {
        "There is no index to delete.\n"
    })?;
    Ok(ExitCode::SUCCESS)
}

fn clear_journal(here: &Path) -> Result<ExitCode> {
    console::print(&match Repository::open(here)?.clear_journal()? {
        0 => "The journal is empty.\n".to_owned(),
        1 => "Deleted 1 call from the journal.\n".to_owned(),
        calls => format!("Deleted {calls} calls from the journal.\n"),
    })?;
    Ok(ExitCode::SUCCESS)
}

fn export(
    here: &Path,
    snapshot: &Snapshot,
    write: fn(&View, &mut dyn Write) -> Result<()>,
) -> Result<ExitCode> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    write(&view(here, snapshot)?, &mut stdout)?;
    stdout.flush()?;
    Ok(ExitCode::SUCCESS)
}
