//! The floor under a cold index: reading and parsing the same files, on as many threads.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use tree_sitter::{Language, Parser};

use crate::measure::{Cost, timed};

pub fn bare(files: &[PathBuf]) -> Result<Cost> {
    let parse = |parser: &mut Parser, path: &PathBuf| {
        if let Some(grammar) = grammar_of(path) {
            parser.set_language(&grammar)?;
            parser.parse(fs::read(path)?, None);
        }
        Ok(())
    };
    timed(|| files.par_iter().try_for_each_init(Parser::new, parse))
}

fn grammar_of(path: &Path) -> Option<Language> {
    let grammar = match path.extension()?.to_str()? {
        "c" => tree_sitter_c::LANGUAGE,
        "cc" | "cpp" | "cxx" | "h" | "hpp" => tree_sitter_cpp::LANGUAGE,
        "cs" => tree_sitter_c_sharp::LANGUAGE,
        "go" => tree_sitter_go::LANGUAGE,
        "java" => tree_sitter_java::LANGUAGE,
        "kt" | "kts" => tree_sitter_kotlin_sg::LANGUAGE,
        "py" | "pyi" => tree_sitter_python::LANGUAGE,
        "rs" => tree_sitter_rust::LANGUAGE,
        "swift" => tree_sitter_swift::LANGUAGE,
        "ts" | "mts" | "cts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
        "tsx" | "js" | "jsx" | "mjs" | "cjs" => tree_sitter_typescript::LANGUAGE_TSX,
        _ => return None,
    };
    Some(grammar.into())
}
