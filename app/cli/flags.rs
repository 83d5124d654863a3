//! The flags that many commands share.

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rkg_query::{Format, Listing, MAX_BUDGET};

/// The flags of a query that answers with lists.
#[derive(Debug, Args)]
pub struct Listed {
    /// Show at most this many of each list; 0 shows all
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Pass over this many first
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    offset: usize,
    /// Only what is in this file or folder
    #[arg(long)]
    path: Option<String>,
    /// Leave tests out
    #[arg(long)]
    no_tests: bool,
    #[command(flatten)]
    pub query: Query,
}

impl Listed {
    /// With `place`, if there is one, as its `--path`.
    pub fn under(self, place: Option<String>) -> Listed {
        let path = place.or(self.path);
        Listed { path, ..self }
    }

    pub fn listing(&self) -> Listing {
        Listing {
            limit: self.limit,
            offset: self.offset,
            path: self.path.clone(),
            no_tests: self.no_tests,
        }
    }
}

/// The flags of every query.
#[derive(Debug, Args)]
pub struct Query {
    /// The most o200k tokens that the answer may have
    #[arg(short, long, value_name = "TOKENS", value_parser = budget)]
    pub budget: Option<usize>,
    #[command(flatten)]
    pub format: Formatted,
    #[command(flatten)]
    pub snapshot: Snapshot,
}

#[derive(Debug, Default, Args)]
pub struct Snapshot {
    /// Read this commit instead of the work tree
    #[arg(long, value_name = "REF")]
    pub at: Option<String>,
}

#[derive(Debug, Args)]
pub struct Formatted {
    /// How to write the answer
    #[arg(short, long, value_parser = formats())]
    format: Option<Format>,
    /// Short for --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

impl Formatted {
    pub fn or(&self, usual: Format) -> Format {
        let chosen = self.json.then_some(Format::Json).or(self.format);
        chosen.unwrap_or(usual)
    }
}

fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.map(Format::as_str))
        .try_map(|name| name.parse::<Format>())
}

pub fn budget(text: &str) -> Result<usize> {
    let budget = text.parse().ok();
    let in_range = budget.filter(|budget| (1..=MAX_BUDGET).contains(budget));
    in_range.with_context(|| format!("expected a number from 1 to {MAX_BUDGET}"))
}
