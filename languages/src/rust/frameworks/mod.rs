//! The rules about the frameworks of Rust.

mod clap_builder;
mod clap_derive;
mod concurrency;
mod macro_flow;
mod safety;
mod serde;
pub(crate) mod syntax;
mod web;

use crate::frameworks::Frameworks;
use crate::syntax::Tree;

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    parse: |_, text| Tree::parse(&super::GRAMMAR, text).ok(),
    rules: &[
        web::actix::RULE,
        web::axum::RULE,
        clap_builder::RULE,
        clap_derive::RULE,
        serde::RULE,
        concurrency::RULE,
        safety::RULE,
    ],
};
