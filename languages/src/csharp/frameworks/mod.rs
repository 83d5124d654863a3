//! The rules about the frameworks of C#.

use crate::frameworks::Frameworks;

pub(super) static FRAMEWORKS: Frameworks = Frameworks {
    parse: |_, text| super::conditionals::parse(text).ok(),
    rules: &[],
};
