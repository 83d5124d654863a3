//! The rules about the frameworks of Python.

mod argparse;
mod click;
mod columns;
mod command_line;
mod concurrency;
mod constructions;
mod django;
mod fastapi;
mod flask;
mod models;
mod pipes;
mod syntax;
mod torch;
mod typer;
mod viewsets;
mod web;

use crate::frameworks::Frameworks;
use crate::syntax::Tree;

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    parse: |_, text| Tree::parse(&super::GRAMMAR, text).ok(),
    rules: &[
        django::RULE,
        fastapi::RULE,
        flask::RULE,
        argparse::RULE,
        click::RULE,
        typer::RULE,
        pipes::RULE,
        torch::RULE,
        models::PYDANTIC,
        models::DATACLASSES,
        constructions::RULE,
        columns::RULE,
        concurrency::RULE,
    ],
};
