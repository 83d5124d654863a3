//! What rules about frameworks add to a file once its names are resolved.

use serde::{Deserialize, Serialize};

use crate::{SymbolFacts, SymbolIndex, vocabulary};

/// It may change when another file does, so it is stored with the file's edges.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Derived {
    /// Their [indexes](SymbolIndex) go on from those of the file's declared symbols.
    pub symbols: Vec<SymbolFacts>,
    /// Each with its symbol, declared or derived, in the order that the rules gave them.
    pub labels: Vec<(SymbolIndex, Label)>,
}

impl Derived {
    pub fn is_empty(&self) -> bool {
        self.symbols.is_empty() && self.labels.is_empty()
    }
}

/// The path of a route with these segments: one slash before each, and the last one's own end.
pub fn join_route<'a>(segments: impl IntoIterator<Item = &'a str>) -> String {
    let mut path = String::from("/");
    for segment in segments.into_iter().filter(|it| !it.is_empty()) {
        path.extend((!path.ends_with('/')).then_some('/'));
        path.push_str(segment.trim_start_matches('/'));
    }
    path
}

/// `path` with `value` for each [`token`](LabelKind::Placeholder), whatever its case.
pub fn fill_placeholder(path: &str, token: &str, value: &str) -> String {
    let (mut filled, mut done) = (String::new(), 0);
    for (start, _) in path.to_ascii_lowercase().match_indices(token) {
        filled.extend([&path[done..start], value]);
        done = start + token.len();
    }
    filled + &path[done..]
}

/// One thing that a rule knows about a symbol. A symbol may have several of a kind.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Label {
    pub kind: LabelKind,
    pub value: String,
    /// Where it is written.
    pub line: u32,
}

vocabulary! {
    /// Those up to `Generated` put a symbol in a listing, and their value names the framework.
    LabelKind {
        Route = "route",
        Command = "command",
        Model = "model",
        Pipeline = "pipeline",
        Package = "package",
        Spawn = "spawn",
        Channel = "channel",
        Select = "select",
        Safety = "safety",
        Component = "component",
        Resource = "resource",
        Generated = "generated",

        /// A use of a channel, whether or not that is known. Its value is an edge's kind.
        Operation = "operation",
        /// The details of a spawn, a channel, a select or an unsafe site follow its label. This one
        /// is its library's word for it, or an [`Unsafety`](crate::Unsafety).
        Form = "form",
        /// Its line is where the site ends.
        LastLine = "last_line",
        /// A column of its line. Two of them say where a task that is a block starts and ends.
        Bound = "bound",
        /// What the site runs, as written.
        Runs = "runs",
        Arm = "arm",
        Capacity = "capacity",
        /// The text of a `SAFETY` comment.
        Justification = "justification",
        /// A hash of the site's code.
        Fingerprint = "fingerprint",

        /// These two as a manifest writes them for a component.
        Exported = "exported",
        Permission = "permission",
        /// Opens a component's filter. Its actions, categories and data follow.
        IntentFilter = "intent_filter",
        IntentAction = "intent_action",
        IntentCategory = "intent_category",
        IntentData = "intent_data",

        /// What it adds to the path of a route or the words of a command.
        Segment = "segment",
        /// On a mount whose segment stands in place of that of what it mounts.
        Replaces = "replaces",
        /// On what is mounted on a function: which of its parameters is the router, from 0.
        FromParameter = "from_parameter",
        /// On a mount of a function: which of its parameters it gives the router to.
        ToParameter = "to_parameter",
        /// `[controller]=Orders`: a token of a route's full path, and what it stands for there.
        Placeholder = "placeholder",
        /// On a command without a word, which is run by the name of its file or its package.
        Program = "program",
        /// On a program that is its own command if it has just one.
        Collapses = "collapses",
        /// On a command whose lines hold the code that runs for it.
        Inline = "inline",
        /// On a branch that runs for a command, which is declared elsewhere.
        Dispatch = "dispatch",
        /// The first paragraph of a command's help.
        Help = "help",
        /// What a pipeline starts from. Its label opens it, and these three follow that in order.
        Input = "input",
        Step = "step",
        /// What made the layer that the step before applies, as written.
        Layer = "layer",
        /// Of HTTP, in capitals.
        Method = "method",
        /// The type of a route's body, as written.
        Request = "request",
        /// The type of a route's answer, as written.
        Response = "response",
        /// As written.
        Type = "type",
        /// As written.
        Default = "default",
        /// What a field is called once it is serialised.
        WireName = "wire_name",
        /// On a package: the name of another of ours that only its tests and tools need.
        ForDevelopment = "for_development",
        /// On a field of a model, or a case of one that is an enum. It names the framework.
        Field = "field",
        /// On a field that is not serialised.
        Skipped = "skipped",
        /// On a field that is serialised as the fields of the model that it holds.
        Flattened = "flattened",
        /// Any other option of a model or a field, as written.
        Setting = "setting",
        /// On the module of a file that uses the columns of a table. It names the library.
        Columns = "columns",
    }
}
