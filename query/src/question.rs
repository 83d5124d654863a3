//! A question in, its finished text out. The command line and MCP both come through here, which
//! is why they give the same bytes.

use anyhow::Result;
use rkg_graph::SymbolId;
use serde::Serialize;

use crate::ecosystem::Asked;
use crate::render::{Answer, Delivery, Format, Render, Terminal};
use crate::symbol::Declared;
use crate::verbs::decorators::{Decoration, DecoratorCount};
use crate::verbs::inventory::IndexedFile;
use crate::verbs::search::Hit;
use crate::{
    Found, Indexed, Listing, NoMatch, Notebooks, PackRequest, Page, Storage, Symbol, Topic, View,
    tokens,
};

/// The budget of a Markdown answer where none is given. Agents read these, and their clients
/// warn about or cut replies that are not much longer.
const MARKDOWN_BUDGET: usize = 8000;

/// Each `String` that names a symbol is in any form that [`View::lookup`] takes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Question {
    Find(String),
    Search(String),
    Show(String),
    Symbols,
    Files,
    Callers(String),
    Callees(String),
    Types(String),
    Decorators(Option<String>),
    Imports(String),
    ImportedBy(String),
    Impact {
        symbol: String,
        depth: u32,
    },
    Path {
        from: String,
        to: String,
    },
    /// Names of symbols, plain words, or both.
    Explore(String),
    /// Centred on the path of the listing.
    Map,
    /// Of a symbol, a file or a folder, or else of the repository.
    Coverage(Option<String>),
    Tests(String),
    TestDeps(String),
    Fixtures(Option<String>),
    Docs(String),
    DocSearch(String),
    Ecosystem {
        topic: Topic,
        /// What the listing is narrowed to: a path, a name or a package, as the topic has it.
        subject: Option<String>,
        with_tests: bool,
    },
    Status,
}

impl Question {
    /// How long its lists are where no limit is given. Scripts get whole lists, except of the
    /// searches and rankings, whose tails are noise.
    fn usual_limit(&self, format: Format) -> Option<usize> {
        match self {
            Question::Find(_) | Question::Search(_) | Question::DocSearch(_) => Some(20),
            Question::Tests(_) => Some(10),
            Question::Path { .. } => Some(5),
            _ if format == Format::Json => None,
            Question::Symbols | Question::Files | Question::Imports(_) => None,
            Question::Show(_) => Some(20),
            Question::Impact { .. } => Some(30),
            _ => Some(50),
        }
    }
}

/// How an answer is to be written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Output {
    pub format: Format,
    /// A ceiling in tokens. Colour is not counted.
    pub budget: Option<usize>,
    pub terminal: Terminal,
    /// Here, no limit means the question's usual one, and a limit of zero means none.
    pub listing: Listing,
}

impl Output {
    pub fn new(format: Format) -> Output {
        Output {
            format,
            budget: None,
            terminal: Terminal::default(),
            listing: Listing::default(),
        }
    }

    pub(crate) fn write(&self, notebooks: &Notebooks, answer: &impl Answer) -> Result<Reply> {
        let usual = (self.format == Format::Markdown).then_some(MARKDOWN_BUDGET);
        let render = Render {
            notebooks,
            format: self.format,
            budget: self.budget.or(usual),
            terminal: self.terminal,
            hides_tests: self.listing.no_tests,
        };
        let (text, delivery) = render.answer(answer)?;
        Ok(Reply {
            text,
            matched: true,
            delivery,
        })
    }

    /// Turns a failed lookup into the ordinary reply that it is.
    pub(crate) fn or_nearest(&self, notebooks: &Notebooks, reply: Result<Reply>) -> Result<Reply> {
        reply.or_else(|error| {
            let missing: NoMatch = error.downcast()?;
            Ok(Reply {
                matched: false,
                ..self.write(notebooks, &missing)?
            })
        })
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reply {
    pub text: String,
    /// False where the question named something that does not exist. `text` then says so.
    pub matched: bool,
    pub delivery: Delivery,
}

impl Reply {
    pub fn tokens(&self) -> usize {
        tokens::count(&self.text)
    }
}

impl Storage {
    pub fn reply(&self, output: &Output) -> Result<Reply> {
        output.write(&Notebooks::default(), self)
    }
}

impl Indexed {
    pub fn reply(&self, output: &Output) -> Result<Reply> {
        output.write(&Notebooks::default(), self)
    }
}

/// The same answer for each symbol that a name matches.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Matches<T> {
    pub query: String,
    pub matches: Vec<T>,
    /// The matches past the limit or the budget.
    pub left_out: Page<SymbolId>,
    /// The symbol of each of `matches`.
    #[serde(skip)]
    pub ids: Vec<SymbolId>,
}

/// The answers that are one list and nothing else.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum List {
    Symbols(Page<Symbol>),
    #[serde(rename = "symbols")]
    Found(Page<Found>),
    Hits(Page<Hit>),
    #[serde(rename = "hits")]
    DocHits(Page<Hit>),
    Files(Page<IndexedFile>),
    Decorators(Page<DecoratorCount>),
    Decorations(Page<Decoration>),
}

impl View {
    pub fn reply(&self, question: &Question, output: &Output) -> Result<Reply> {
        output.budget.map(tokens::check_budget).transpose()?;
        output.within_reach(|output| {
            output.or_nearest(self.notebooks(), self.answer(question, output))
        })
    }

    /// The text of a pack, or the nearest names where the request names an unknown symbol.
    pub fn reply_with_pack(&self, request: &PackRequest) -> Result<Reply> {
        let output = Output {
            budget: Some(request.budget),
            ..Output::new(request.format)
        };
        output.or_nearest(
            self.notebooks(),
            self.pack(request).map(|pack| Reply {
                text: pack.text,
                matched: true,
                delivery: pack.delivery,
            }),
        )
    }

    fn answer(&self, question: &Question, output: &Output) -> Result<Reply> {
        let limit = output.listing.limit.or(question.usual_limit(output.format));
        let listing = &Listing {
            limit: limit.filter(|&limit| limit > 0),
            ..output.listing.clone()
        };
        let notebooks = self.notebooks();
        let subjects = |query, symbols| Subjects {
            query,
            symbols,
            listing,
            output,
            notebooks,
        };
        let symbols = |text| self.named(text).map(|found| subjects(text, found));
        let files = |text| {
            let found = self.named_preferring_files(text);
            found.map(|found| subjects(text, found))
        };
        let test_code = |text| {
            let found = self.named_preferring_tests(text);
            found.map(|found| subjects(text, found))
        };
        match question {
            Question::Find(query) => {
                let found = self.find(query, listing)?;
                if found.total == 0 {
                    return Err(self.no_symbol(query)?.into());
                }
                output.write(notebooks, &List::Found(found))
            }
            Question::Search(text) => {
                let hits = self.search(text, listing)?;
                let matched = hits.total > 0;
                let reply = output.write(notebooks, &List::Hits(hits))?;
                Ok(Reply { matched, ..reply })
            }
            Question::Show(text) => symbols(text)?.each(|id| self.show(id, listing)),
            Question::Docs(text) => symbols(text)?.each(|id| self.docs(id, listing)),
            Question::DocSearch(text) => {
                let hits = self.search_docs(text, listing)?;
                let matched = hits.total > 0;
                let reply = output.write(notebooks, &List::DocHits(hits))?;
                Ok(Reply { matched, ..reply })
            }
            Question::Symbols => output.write(notebooks, &List::Symbols(self.symbols(listing)?)),
            Question::Files => output.write(notebooks, &List::Files(self.files(listing)?)),
            Question::Callers(text) => symbols(text)?.each(|id| self.callers(id, listing)),
            Question::Callees(text) => symbols(text)?.each(|id| self.callees(id, listing)),
            Question::Types(text) => symbols(text)?.each(|id| self.types(id, listing)),
            Question::Decorators(None) => {
                output.write(notebooks, &List::Decorators(self.decorators(listing)?))
            }
            Question::Decorators(Some(text)) => output.write(
                notebooks,
                &List::Decorations(self.decorations(text, listing)?),
            ),
            Question::Imports(text) => files(text)?.each(|id| self.imports(id, listing)),
            Question::ImportedBy(text) => files(text)?.each(|id| self.importers(id, listing)),
            Question::Impact { symbol, depth } => {
                symbols(symbol)?.each(|id| self.impact(id, *depth, listing))
            }
            Question::Path { from, to } => {
                output.write(notebooks, &self.connection(from, to, listing)?)
            }
            Question::Explore(query) => self.explore(query, output),
            Question::Map => self.reply_with_map(output),
            Question::Tests(text) => {
                let ids: Vec<_> = self.named(text)?.iter().map(|symbol| symbol.id).collect();
                output.write(notebooks, &self.tests_of(&ids, &[], listing)?)
            }
            Question::TestDeps(text) => {
                test_code(text)?.each(|id| self.test_dependencies(id, listing))
            }
            Question::Fixtures(None) => output.write(notebooks, &self.fixtures(listing)?),
            Question::Fixtures(Some(text)) => test_code(text)?.each(|id| self.wiring(id, listing)),
            Question::Coverage(Some(text)) if !self.is_folder(text) => {
                symbols(text)?.each(|id| self.symbol_coverage(id, listing))
            }
            Question::Coverage(folder) => output.write(
                notebooks,
                &self.coverage_overview(folder.as_deref(), listing)?,
            ),
            Question::Ecosystem {
                topic,
                subject,
                with_tests,
            } => {
                let mut output = Output {
                    listing: listing.clone(),
                    ..output.clone()
                };
                output.listing.no_tests |= !with_tests;
                let asked = Asked {
                    subject: subject.as_deref(),
                    listing: &output.listing,
                    output: &output,
                };
                self.ecosystem(*topic, &asked)
            }
            Question::Status => output.write(notebooks, &self.status()?),
        }
    }
}

/// The symbols that a question is about.
struct Subjects<'a> {
    query: &'a str,
    symbols: Vec<&'a Declared>,
    listing: &'a Listing,
    output: &'a Output,
    notebooks: &'a Notebooks,
}

impl Subjects<'_> {
    /// A short limit is meant for the lists, so it does not hide matches.
    const ALWAYS_ANSWERED: usize = 20;

    fn each<T: Answer>(self, verb: impl Fn(SymbolId) -> Result<T>) -> Result<Reply> {
        let mut ids: Vec<_> = self.symbols.iter().map(|symbol| symbol.id).collect();
        let limit = self.listing.limit.unwrap_or(ids.len());
        let rest = ids.split_off(limit.max(Self::ALWAYS_ANSWERED).min(ids.len()));
        let named = Listing {
            limit: self.listing.limit,
            ..Listing::default()
        };
        self.output.write(
            self.notebooks,
            &Matches {
                query: self.query.to_owned(),
                matches: ids.iter().map(|&id| verb(id)).collect::<Result<_>>()?,
                left_out: named.page(rest),
                ids,
            },
        )
    }
}
