//! The rules about the frameworks of Rust.

mod actix;
mod axum;
mod clap_builder;
mod clap_derive;
mod concurrency;
mod extractors;
mod flow;
mod macro_flow;
mod parts;
mod safety;
mod serde;
pub(crate) mod syntax;

use crate::frameworks::Frameworks;
use crate::syntax::Tree;

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    parse: |_, text| Tree::parse(&super::GRAMMAR, text).ok(),
    rules: &[
        actix::RULE,
        axum::RULE,
        clap_builder::RULE,
        clap_derive::RULE,
        serde::RULE,
        concurrency::RULE,
        safety::RULE,
    ],
};
