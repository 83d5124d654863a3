//! The rules about the frameworks of Swift.

mod codable;
mod concurrency;
mod storyboards;
mod views;

use crate::frameworks::Frameworks;

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    parse: |_, text| super::repair::parse(text).ok(),
    rules: &[
        codable::RULE,
        codable::CONSTRUCTORS,
        concurrency::RULE,
        storyboards::RULE,
        views::RULE,
    ],
};
