//! Syntax highlighting: lines of text to runs of roles.

use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use crate::Role;

/// Longer lines stay plain: they are minified or generated, and the grammars' regular expressions
/// can take seconds over them.
const LONGEST_LINE: usize = 1_000;

/// The role of each TextMate scope. The first prefix that fits wins.
const SCOPE_ROLES: &[(&str, Role)] = &[
    ("comment", Role::Comment),
    ("string", Role::String),
    ("constant.other", Role::Text),
    ("constant", Role::Constant),
    ("keyword.operator.word", Role::Keyword),
    ("keyword.operator.logical.python", Role::Keyword),
    ("keyword.operator.new", Role::Keyword),
    ("keyword.operator.expression", Role::Keyword),
    ("keyword.operator", Role::Text),
    ("keyword", Role::Keyword),
    ("storage", Role::Keyword),
    ("variable.language", Role::Keyword),
    ("variable.annotation", Role::Attribute),
    ("punctuation.definition.annotation", Role::Attribute),
    ("entity.other.attribute-name", Role::Attribute),
    ("entity.name.function", Role::Function),
    ("entity.type.function", Role::Function),
    ("variable.function", Role::Function),
    ("support.function", Role::Function),
    ("support.macro", Role::Function),
    ("entity.name.tag", Role::Keyword),
    ("entity.name.section", Role::Heading),
    ("entity.name", Role::Type),
    ("entity.other.inherited-class", Role::Type),
    ("support.type", Role::Type),
    ("support.class", Role::Type),
    ("meta.interpolation", Role::Text),
    ("meta.template.expression", Role::Text),
    ("markup.heading", Role::Heading),
    ("markup.raw.inline", Role::Function),
    ("punctuation.definition.raw", Role::Muted),
];

/// Mojo has no grammar. It gets Python's, and these keywords, each with the role of what it names.
const MOJO_KEYWORDS: &[(&str, Role)] = &[
    ("alias", Role::Text),
    ("comptime", Role::Text),
    ("fn", Role::Function),
    ("raises", Role::Text),
    ("struct", Role::Type),
    ("trait", Role::Type),
    ("var", Role::Text),
];

/// Loads the grammars once, and starts a [`Pass`] for each text.
pub struct Highlighter {
    syntaxes: SyntaxSet,
    roles: Vec<(Scope, Role)>,
}

impl Default for Highlighter {
    fn default() -> Highlighter {
        let roles = SCOPE_ROLES
            .iter()
            .filter_map(|&(prefix, role)| Some((Scope::new(prefix).ok()?, role)));
        Highlighter {
            syntaxes: two_face::syntax::extra_newlines(),
            roles: roles.collect(),
        }
    }
}

impl Highlighter {
    pub fn start(&self, syntax: Syntax) -> Pass<'_> {
        let (name, keywords) = match syntax.0 {
            "Mojo" => ("Python", MOJO_KEYWORDS),
            name => (name, &[][..]),
        };
        let grammar = self.syntaxes.find_syntax_by_name(name);
        let grammar = grammar.unwrap_or_else(|| self.syntaxes.find_syntax_plain_text());
        Pass {
            highlighter: self,
            parser: ParseState::new(grammar),
            scopes: ScopeStack::new(),
            keywords,
        }
    }

    /// The role of the innermost scope that has one.
    fn role_of(&self, scopes: &ScopeStack) -> Role {
        let role = scopes.as_slice().iter().rev().find_map(|&scope| {
            self.roles
                .iter()
                .find(|(prefix, _)| prefix.is_prefix_of(scope))
        });
        role.map_or(Role::Text, |&(_, role)| role)
    }
}

/// A grammar, by its name. syntect's own choice by extension takes `.h` for Objective-C and
/// `.fs` for GLSL.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Syntax(&'static str);

impl Syntax {
    pub const PLAIN: Syntax = Syntax("Plain Text");
    pub const MARKDOWN: Syntax = Syntax("Markdown");

    pub fn of_path(path: &str) -> Syntax {
        let (_, extension) = path.rsplit_once('.').unwrap_or_default();
        match extension {
            "py" | "pyi" | "pyw" => Syntax("Python"),
            "rs" => Syntax("Rust"),
            "ts" | "mts" | "cts" => Syntax("TypeScript"),
            "tsx" | "js" | "jsx" | "mjs" | "cjs" => Syntax("TypeScriptReact"),
            "go" => Syntax("Go"),
            "fs" | "fsi" | "fsx" => Syntax("F#"),
            "java" => Syntax("Java"),
            "swift" => Syntax("Swift"),
            "kt" | "kts" => Syntax("Kotlin"),
            "cs" => Syntax("C#"),
            "mojo" | "🔥" => Syntax("Mojo"),
            "c" => Syntax("C"),
            "cc" | "cpp" | "cxx" | "c++" | "h" | "hh" | "hpp" | "hxx" | "h++" | "inl" | "ipp"
            | "tcc" | "tpp" => Syntax("C++"),
            "md" => Syntax::MARKDOWN,
            "toml" => Syntax("TOML"),
            "json" => Syntax("JSON"),
            "gradle" => Syntax("Groovy"),
            "xml" | "csproj" | "fsproj" | "storyboard" | "xib" => Syntax("XML"),
            _ => Syntax::PLAIN,
        }
    }
}

/// A stretch of a line that starts where the run before it ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Run {
    /// An offset in the line, in bytes.
    pub end: usize,
    pub role: Role,
}

/// One walk down a text. It carries open strings and comments from each line to the next.
pub struct Pass<'a> {
    highlighter: &'a Highlighter,
    parser: ParseState,
    scopes: ScopeStack,
    /// Those that the grammar does not know.
    keywords: &'static [(&'static str, Role)],
}

impl Pass<'_> {
    /// The runs of the next line, which has no line ending. A line without runs is plain.
    pub fn next_line(&mut self, line: &str) -> Vec<Run> {
        if line.len() > LONGEST_LINE {
            return Vec::new();
        }
        let syntaxes = &self.highlighter.syntaxes;
        let Ok(changes) = self.parser.parse_line(&format!("{line}\n"), syntaxes) else {
            return Vec::new();
        };

        let mut runs = Vec::new();
        for (offset, change) in changes {
            self.extend(&mut runs, offset.min(line.len()));
            if self.scopes.apply(&change).is_err() {
                return Vec::new();
            }
        }
        self.extend(&mut runs, line.len());
        match self.keywords {
            [] => runs,
            _ => self.with_keywords(line, &runs),
        }
    }

    /// Gives their roles to the keywords in plain text, and to the names that they declare.
    fn with_keywords(&self, line: &str, runs: &[Run]) -> Vec<Run> {
        let mut marked = Vec::new();
        let (mut end, mut declared) = (0, Role::Text);
        for run in runs {
            let text = line.get(end..run.end).unwrap_or_default();
            for piece in text.split_inclusive(' ') {
                let after = piece.trim_start_matches(|it: char| it.is_alphanumeric() || it == '_');
                let word = &piece[..piece.len() - after.len()];
                let is_word = run.role == Role::Text && !line[..end].ends_with('.');
                let role = match self.keywords.iter().find(|it| is_word && it.0 == word) {
                    Some(&(_, named)) => {
                        declared = named;
                        Role::Keyword
                    }
                    None if piece == " " => run.role,
                    None => match std::mem::replace(&mut declared, Role::Text) {
                        Role::Text => run.role,
                        named => named,
                    },
                };
                push(&mut marked, end + word.len(), role);
                end += piece.len();
                push(&mut marked, end, run.role);
            }
        }
        marked
    }

    fn extend(&self, runs: &mut Vec<Run>, end: usize) {
        if end > runs.last().map_or(0, |run| run.end) {
            push(runs, end, self.highlighter.role_of(&self.scopes));
        }
    }
}

fn push(runs: &mut Vec<Run>, end: usize, role: Role) {
    match runs.last_mut() {
        Some(last) if last.role == role => last.end = end,
        Some(last) if last.end == end => {}
        None if end == 0 => {}
        _ => runs.push(Run { end, role }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The pieces of `text` that play `role`.
    fn pieces<'a>(path: &str, text: &'a str, role: Role) -> Vec<&'a str> {
        let highlighter = Highlighter::default();
        let mut pass = highlighter.start(Syntax::of_path(path));
        let mut pieces = Vec::new();
        for line in text.lines() {
            let mut start = 0;
            for run in pass.next_line(line) {
                if run.role == role {
                    pieces.push(&line[start..run.end]);
                }
                start = run.end;
            }
        }
        pieces
    }

    #[test]
    fn each_language_finds_its_grammar() {
        let cases = [
            ("a.py", "def brew(): pass"),
            ("a.rs", "fn brew() {}"),
            ("a.ts", "function brew(cups: number) {}"),
            ("a.jsx", "function brew() { return <b/> }"),
            ("a.go", "func brew() {}"),
            ("a.swift", "func brew() {}"),
            ("A.java", "class A { void brew() {} }"),
            ("A.kt", "fun brew() {}"),
            ("A.cs", "class A { void brew() {} }"),
            ("a.c", "void brew(void) {}"),
            ("a.h", "namespace a { void brew() {} }"),
            ("a.md", "```python\ndef brew(): pass\n```"),
        ];
        for (path, text) in cases {
            assert_eq!(pieces(path, text, Role::Function), ["brew"], "{path}");
        }
        assert!(pieces("Makefile", "def brew(): pass", Role::Function).is_empty());
        // This grammar does not tell a function's name from a variable's.
        assert_eq!(pieces("a.fs", "(* tea *)", Role::Comment), ["(* tea *)"]);
        for (path, comment) in [
            ("a.toml", "# tea"),
            ("a.gradle", "// tea"),
            ("a.xml", "<!-- tea -->"),
        ] {
            assert_eq!(pieces(path, comment, Role::Comment), [comment]);
        }
        assert_eq!(pieces("a.json", "[12]", Role::Constant), ["12"]);
    }

    #[test]
    fn mojo_has_its_own_keywords_beside_those_of_python() {
        let text = "struct Pot:  # fn\n    fn brew() raises:\n        return pot.var + variety";
        let keywords = ["struct", "fn", "raises", "return"];
        assert_eq!(pieces("a.🔥", text, Role::Keyword), keywords);
        assert_eq!(pieces("a.mojo", text, Role::Type), ["Pot"]);
        assert_eq!(pieces("a.mojo", text, Role::Function), ["brew"]);
    }

    #[test]
    fn a_comment_carries_over_lines() {
        let comment = pieces("a.rs", "/* thé\nfn */ fn brew() {}", Role::Comment);
        assert_eq!(comment, ["/* thé", "fn */"]);
    }

    #[test]
    fn a_huge_line_stays_plain_and_the_next_is_coloured() {
        let text = format!("{}\nfunction brew() {{}}", "steep(1);".repeat(100_000));
        assert_eq!(pieces("a.js", &text, Role::Function), ["brew"]);
    }
}
