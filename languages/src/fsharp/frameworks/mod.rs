//! The rules about the frameworks of F#.

mod giraffe;
mod giraffe_syntax;
mod pipes;

use crate::frameworks::Frameworks;
use crate::syntax::Tree;

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    parse: |_, text| Tree::parse(&super::GRAMMAR, text).ok(),
    rules: &[giraffe::RULE, pipes::RULE],
};
