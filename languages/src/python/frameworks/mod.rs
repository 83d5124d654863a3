//! The rules about the frameworks of Python.

mod django;
mod fastapi;
mod flask;
mod argparse;
mod click;
mod command_line;
mod pipes;
mod columns;
mod constructions;
mod models;
mod concurrency;
#[allow(dead_code)]
mod syntax;
mod web;
mod torch;
mod typer;

use crate::frameworks::Frameworks;
use crate::syntax::Tree;

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    parse: |_, text| Tree::parse(&super::GRAMMAR, text).ok(),
    rules: &[django::RULE, fastapi::RULE, flask::RULE, argparse::RULE, click::RULE, typer::RULE, pipes::RULE, torch::RULE, models::PYDANTIC, models::DATACLASSES, constructions::RULE, columns::RULE, concurrency::RULE],
};
