//! The tools: one table gives their schemas, checks their arguments and asks their questions.

use anyhow::Result;
use rkg_query::{
    DEFAULT_DEPTH, Detail, Format, Listing, Output, PackRequest, Question, Reply, Repository,
    ReviewRequest, View,
};
use rmcp::model::{JsonObject, ToolAnnotations};
use serde_json::{Value, json};

use crate::DefaultBudget;
use crate::arguments::{Arguments, Parameter};
use crate::journal::Source;
use crate::projects::{Lookup, Projects};

pub(crate) struct Tool {
    pub name: &'static str,
    description: &'static str,
    /// The one parameter that is required, of any tool but the review and the overview.
    subject: Parameter,
    options: &'static [Parameter],
    verb: Verb,
}

enum Verb {
    List(fn(String, &Arguments) -> Question),
    /// An answer that its budget shapes, and that has no pages.
    Fitted(fn(String, &Arguments) -> Question),
    Overview,
    Pack,
    Review,
}

const SYMBOL: &str = "A name (run, Flask.run), an id, path:line or a file";

const EVERYWHERE: [Parameter; 3] = [
    Parameter::count("budget", "Most tokens in the reply"),
    Parameter::text("at", "A commit to read instead of the work tree"),
    Parameter::text("project", "Path of another indexed repository"),
];

const LISTING: [Parameter; 4] = [
    Parameter::count("limit", "Most rows per list; 0 for all"),
    Parameter::count("offset", "Rows to skip"),
    Parameter::text("path", "Only this file or folder"),
    Parameter::flag("no_tests", "Leave tests out"),
];

/// Clients cache the list, so its order is fixed.
pub(crate) static TOOLS: [Tool; 12] = [
    Tool {
        name: "explore",
        description: "Ask this first. From symbol names or a plain question, gives the call path \
                      that connects them, its numbered source by file, and what depends on it.",
        subject: Parameter::text("query", "A few symbol names, or plain words"),
        options: &[LISTING[2], LISTING[3]],
        verb: Verb::Fitted(|query, _| Question::Explore(query)),
    },
    Tool {
        name: "get_overview",
        description: "A map of the repository's central symbols by folder, or a topic's listing.",
        subject: Parameter::text("path", "A file or folder to centre on"),
        options: &[
            Parameter::text(
                "topic",
                "routes, commands, model, pipeline, concurrency, topology, safety, workspace, \
                 deps, android components or android resources",
            ),
            Parameter::text("name", "Narrows the topic"),
            Parameter::flag("tests", "Also list tests"),
            LISTING[0],
            LISTING[1],
        ],
        verb: Verb::Overview,
    },
    Tool {
        name: "search",
        description: "Symbols by the words in their names, docs and bodies, best first.",
        subject: Parameter::text("text", "Words, not a pattern"),
        options: &[],
        verb: Verb::List(|text, _| Question::Search(text)),
    },
    Tool {
        name: "find_symbol",
        description: "Find symbols by a fuzzy name. Gives each one's kind, place and signature.",
        subject: Parameter::text(
            "name",
            "Part of a name; may add kind:, lang: or path: filters",
        ),
        options: &[],
        verb: Verb::List(|name, _| Question::Find(name)),
    },
    Tool {
        name: "get_symbol",
        description: "A symbol's numbered source, with its callers and callees.",
        subject: Parameter::text("qualified_name", SYMBOL),
        options: &[],
        verb: Verb::List(|name, _| Question::Show(name)),
    },
    Tool {
        name: "get_callers",
        description: "Every call site of a symbol, with its line of source. Includes calls \
                      through a base class or interface, and uses as a value.",
        subject: Parameter::text("name", SYMBOL),
        options: &[],
        verb: Verb::List(|name, _| Question::Callers(name)),
    },
    Tool {
        name: "get_callees",
        description: "What a symbol calls, and where each callee is declared.",
        subject: Parameter::text("name", SYMBOL),
        options: &[],
        verb: Verb::List(|name, _| Question::Callees(name)),
    },
    Tool {
        name: "get_docs",
        description: "A symbol's doc comment, and the Markdown and reStructuredText sections \
                      that name it.",
        subject: Parameter::text("name", SYMBOL),
        options: &[],
        verb: Verb::List(|name, _| Question::Docs(name)),
    },
    Tool {
        name: "get_impact_analysis",
        description: "What a change to a symbol may break and what it relies on, each with its \
                      path to the symbol. Also its best tests, coverage, docs, and the files \
                      that usually change with it.",
        subject: Parameter::text("name", SYMBOL),
        options: &[Parameter::count("depth", "Hops to follow; default 2")],
        verb: Verb::List(|symbol, arguments| {
            let depth = arguments.count("depth");
            let depth = depth.map_or(DEFAULT_DEPTH, |depth| depth.try_into().unwrap_or(u32::MAX));
            Question::Impact { symbol, depth }
        }),
    },
    Tool {
        name: "get_tests",
        description: "The tests likeliest to run a symbol, best first, each with its way to the \
                      symbol, and a command line that runs them.",
        subject: Parameter::text("name", SYMBOL),
        options: &[],
        verb: Verb::List(|name, _| Question::Tests(name)),
    },
    Tool {
        name: "get_context_pack",
        description: "What to read before changing a symbol, within a token budget: its source, \
                      its callers at their call sites, its callees, types, imports, tests and docs.",
        subject: Parameter::text("symbol", "Names, ids, path:line or files, one per line"),
        options: &[
            Parameter::text("format", "markdown (default), text or json"),
            Parameter::text("exclude", "Symbols to leave out, one per line"),
            Parameter::text("detail", "SYMBOL=name|signature|excerpt|body, one per line"),
        ],
        verb: Verb::Pack,
    },
    Tool {
        name: "review_changes",
        description: "Review a change, by default the work tree against the default branch: the \
                      calls that it breaks, its symbols by risk, and the tests to run. Use it \
                      after editing.",
        subject: Parameter::text("base", "Compare with the merge base of this ref"),
        options: &[
            Parameter::text("range", "Commits to review, as A..B"),
            Parameter::flag("staged", "Review what is staged"),
            Parameter::flag("pack", "Give the diff with its call sites, tests and docs"),
            LISTING[0],
        ],
        verb: Verb::Review,
    },
];

impl Tool {
    pub(crate) fn describe(&self) -> rmcp::model::Tool {
        let parameters = self.parameters();
        let properties = parameters.iter().map(|it| (it.name, it.schema()));
        let mut schema = JsonObject::new();
        schema.insert("type".into(), json!("object"));
        schema.insert("properties".into(), properties.collect::<Value>());
        if self.needs_its_subject() {
            schema.insert("required".into(), json!([self.subject.name]));
        }
        let hints = ToolAnnotations::new().read_only(true).open_world(false);
        rmcp::model::Tool::new(self.name, self.description, schema).with_annotations(hints)
    }

    /// A review has a default base, and a map needs no centre.
    fn needs_its_subject(&self) -> bool {
        !matches!(self.verb, Verb::Review | Verb::Overview)
    }

    fn parameters(&self) -> Vec<Parameter> {
        let listing = match self.verb {
            Verb::List(_) => &LISTING[..],
            Verb::Fitted(_) | Verb::Overview | Verb::Pack | Verb::Review => &[],
        };
        [&[self.subject], self.options, listing, &EVERYWHERE].concat()
    }

    /// Whether its reply depends on the calls before it.
    pub(crate) fn reads_the_journal(&self) -> bool {
        matches!(self.verb, Verb::Review)
    }

    /// The text of the reply, and what it was made from. An error is for bad arguments, refusals
    /// and malfunctions.
    pub(crate) fn call(
        &self,
        arguments: JsonObject,
        projects: &Projects,
        default_budget: DefaultBudget,
    ) -> Result<(String, Option<Source>)> {
        let arguments = Arguments::check(arguments, &self.parameters())?;
        let subject = match self.needs_its_subject() {
            false => "",
            true => arguments.required(self.subject)?,
        };
        let repository = match projects.find(arguments.text("project"))? {
            Lookup::Found(repository) => repository,
            Lookup::Missing(advice) => return Ok((advice, None)),
        };
        let ask = |reply: &dyn Fn(&View) -> Result<Reply>| {
            let view = repository.view(arguments.text("at"), &|_| {})?;
            reply(&view).map(|reply| (reply, view))
        };
        let (reply, view) = match self.verb {
            Verb::List(question) | Verb::Fitted(question) => {
                let question = question(subject.to_owned(), &arguments);
                ask(&|view| view.reply(&question, &output(&arguments)))?
            }
            Verb::Overview => {
                let question = overview(&arguments)?;
                ask(&|view| view.reply(&question, &output(&arguments)))?
            }
            Verb::Pack => {
                let request = pack_request(subject, &arguments, default_budget)?;
                ask(&|view| view.reply_with_pack(&request))?
            }
            Verb::Review => review(&repository, &arguments)?,
        };
        let source = Source {
            repository,
            view,
            delivery: reply.delivery,
        };
        Ok((reply.text, Some(source)))
    }
}

fn overview(arguments: &Arguments) -> Result<Question> {
    let Some(topic) = arguments.text("topic") else {
        return Ok(Question::Map);
    };
    Ok(Question::Ecosystem {
        topic: topic.parse()?,
        subject: arguments.text("name").map(str::to_owned),
        with_tests: arguments.flag("tests"),
    })
}

fn review(repository: &Repository, arguments: &Arguments) -> Result<(Reply, View)> {
    let text = |name| arguments.text(name).map(str::to_owned);
    let request = ReviewRequest {
        base: text("base"),
        range: text("range"),
        staged: arguments.flag("staged"),
        at: text("at"),
    };
    let reviewed = repository.review(&request, &|_| {})?;
    let reply = match arguments.flag("pack") {
        true => reviewed.reply_with_pack(&output(arguments))?,
        false => reviewed.reply(&output(arguments))?,
    };
    Ok((reply, reviewed.new))
}

fn output(arguments: &Arguments) -> Output {
    Output {
        budget: arguments.count("budget"),
        listing: Listing {
            limit: arguments.count("limit"),
            offset: arguments.count("offset").unwrap_or_default(),
            path: arguments.text("path").map(str::to_owned),
            no_tests: arguments.flag("no_tests"),
        },
        ..Output::new(Format::Markdown)
    }
}

fn pack_request(
    symbols: &str,
    arguments: &Arguments,
    default_budget: DefaultBudget,
) -> Result<PackRequest> {
    let optional = |name| lines(arguments.text(name).unwrap_or_default());
    let detail = optional("detail").map(Detail::parse_choice);
    let format = arguments.text("format").map(str::parse).transpose()?;
    Ok(PackRequest {
        symbols: lines(symbols).map(str::to_owned).collect(),
        exclude: optional("exclude").map(str::to_owned).collect(),
        detail: detail.collect::<Result<_>>()?,
        budget: arguments.count("budget").map_or_else(default_budget, Ok)?,
        format: format.unwrap_or(Format::Markdown),
    })
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}
