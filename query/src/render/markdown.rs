//! A document as Markdown, in which no text from a repository can become markup.

use super::document::{Block, Code, Column, Document, Line, Tone};
use super::printable;

pub(crate) fn lay_out(document: &Document) -> String {
    let blocks: Vec<_> = document.blocks.iter().map(block).collect();
    blocks.join("\n")
}

fn block(block: &Block) -> String {
    match block {
        Block::Title(line) => format!("# {}\n", inline(line)),
        Block::Heading(line) => format!("## {}\n", inline(line)),
        Block::Paragraph(line) | Block::Caption(line) | Block::Note(line) => inline(line) + "\n",
        Block::List(rows) => {
            let item = |row: &Vec<Line>| format!("- {}\n", inline(&Line::join(row.clone(), " ")));
            rows.iter().map(item).collect()
        }
        Block::Table(columns, rows) => table(columns, rows),
        Block::Code(code) => fenced(code),
        Block::Diff(lines) => {
            let lines = lines.iter().map(|line| printable(line).into_owned() + "\n");
            fence("diff", &lines.collect::<String>())
        }
        Block::Quote(text) => {
            let lines = text.lines().map(|line| printable(line).into_owned() + "\n");
            fence("text", &lines.collect::<String>())
        }
    }
}

fn table(columns: &[Column], rows: &[Vec<Line>]) -> String {
    let row = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let rule = |column: &Column| match column {
        Column::Words(_) => "---".to_owned(),
        Column::Numbers(_) => "--:".to_owned(),
    };
    let mut text = row(columns.iter().map(|column| column.name().into()).collect());
    text += &row(columns.iter().map(rule).collect());
    for cells in rows {
        // A bar ends a cell even inside a code span.
        let cell = |line| inline(line).replace('|', "\\|");
        text += &row(cells.iter().map(cell).collect());
    }
    text
}

fn fenced(code: &Code) -> String {
    let lines = code.margins_and_texts();
    let body: String = lines.map(|(margin, text)| margin + &text + "\n").collect();
    // A manifest counts as of the language that it builds, but is not written in it.
    let language = match code.path.rsplit('.').next() {
        Some(format @ ("toml" | "json" | "xml" | "gradle")) => format,
        Some("csproj" | "fsproj") => "xml",
        _ => code.language.as_str(),
    };
    fence(language, &body)
}

fn fence(language: &str, body: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(body).max(2) + 1);
    format!("{fence}{language}\n{body}{fence}\n")
}

fn inline(line: &Line) -> String {
    let piece = |(tone, text): &(Tone, String)| match tone {
        Tone::Name | Tone::Place | Tone::Code => code_span(text),
        Tone::Plain | Tone::Faint | Tone::Caution => escaped(text),
    };
    line.pieces.iter().map(piece).collect()
}

fn code_span(text: &str) -> String {
    let ticks = "`".repeat(longest_backtick_run(text) + 1);
    let touches = text.starts_with('`') || text.ends_with('`');
    let space = if touches { " " } else { "" };
    format!("{ticks}{space}{text}{space}{ticks}")
}

/// Prose. Every line begins with rkg's own words, so only inline markup needs escaping.
fn escaped(text: &str) -> String {
    let mut safe = String::new();
    let mut previous = ' ';
    for character in text.chars() {
        // An underscore inside a word cannot open emphasis.
        let opens_emphasis = character == '_' && !previous.is_alphanumeric();
        if opens_emphasis || "\\`*[]<>&~$".contains(character) {
            safe.push('\\');
        }
        safe.push(character);
        previous = character;
    }
    safe
}

fn longest_backtick_run(text: &str) -> usize {
    let runs = text.split(|character| character != '`');
    runs.map(str::len).max().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_span_outlasts_the_backticks_in_it() {
        assert_eq!(code_span("a``b"), "```a``b```");
        assert_eq!(code_span("`a`"), "`` `a` ``");
    }

    #[test]
    fn prose_cannot_become_markup() {
        let line = Line::new().plain("__init__ <b>[x](y) *z* snake_case");
        assert_eq!(inline(&line), r"\_\_init_\_ \<b\>\[x\](y) \*z\* snake_case");
    }
}
