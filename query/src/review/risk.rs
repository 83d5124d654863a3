//! The order of a review, and the reasons for it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use rkg_graph::{Certainty, EdgeKind, FileRole, SymbolId};

use super::answer::{Change, ChangeKind, Finding, FindingKind};
use crate::render::wording::counted;

type Counts = BTreeMap<FindingKind, usize>;

/// Sorts the changes by risk and says why, and sorts the findings by gravity and then by the risk
/// of their changes.
pub(super) fn rank(changes: &mut [Change], findings: &mut Vec<Finding>) {
    let mut seen = HashSet::new();
    findings.retain(|it| seen.insert((it.kind, it.path, it.line, it.message.clone())));
    let mut counts = counts(findings);
    for change in changes.iter_mut() {
        let reasons = reasons(change, counts.entry(Some(change.id)).or_default());
        change.reasons.extend(reasons);
    }
    sort(changes, findings);

    let ranks: HashMap<_, _> = changes.iter().map(|it| Some(it.id)).zip(0..).collect();
    let rank = |finding: &Finding| ranks.get(&finding.change).unwrap_or(&usize::MAX);
    // Unedited callers can be hundreds, and keep the order of callers: source before tests.
    let place =
        |it: &Finding| (it.kind != FindingKind::UneditedCaller).then_some((it.path, it.line));
    findings.sort_by_key(|it| (it.kind, rank(it), place(it)));
}

pub(super) fn sort(changes: &mut [Change], findings: &[Finding]) {
    let mut counts = counts(findings);
    changes.sort_by_cached_key(|change| {
        let counts = counts.entry(Some(change.id)).or_default();
        let broken = counts.iter().filter(|(kind, _)| kind.is_certain());
        let broken: usize = broken.map(|(_, count)| count).sum();
        let is_doubtful = counts.keys().any(|kind| kind.is_grave());
        let harm = (Reverse(broken), !is_doubtful);
        let weight = Reverse(weight(change, counts));
        let place = (change.path, change.line, change.id);
        (harm, Group::of(change), weight, place)
    });
}

fn counts(findings: &[Finding]) -> HashMap<Option<SymbolId>, Counts> {
    let mut counts: HashMap<_, Counts> = HashMap::new();
    for finding in findings {
        let of_change = counts.entry(finding.change).or_default();
        *of_change.entry(finding.kind).or_default() += 1;
    }
    counts
}

/// What a reviewer reads first, where no finding says otherwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Group {
    Source,
    Tests,
    Other,
    Cosmetic,
}

impl Group {
    pub(super) fn of(change: &Change) -> Group {
        match change.subject().map(|symbol| symbol.role) {
            _ if change.change == ChangeKind::Cosmetic => Group::Cosmetic,
            Some(FileRole::Source) => Group::Source,
            Some(FileRole::Test) => Group::Tests,
            _ => Group::Other,
        }
    }
}

/// The symbols that surely use a change and that it left alone, and how many of them are tests.
fn untouched(change: &Change) -> (usize, usize) {
    let callers = change.callers.iter().filter(|caller| {
        !caller.edited && caller.problem.is_none() && caller.link.certainty == Certainty::Resolved
    });
    let users = callers.map(|caller| &caller.link.symbol);
    let users: HashMap<_, _> = users.map(|user| (user.id, user.is_test())).collect();
    (users.len(), users.values().filter(|&&it| it).count())
}

/// Counts weigh by their logarithm: the second caller says more than the twentieth.
fn weight(change: &Change, counts: &Counts) -> u32 {
    let scale = |count: usize| (count + 1).ilog2();
    let kind = match change.change {
        _ if change.subject().is_none() => 0,
        ChangeKind::Removed | ChangeKind::Signature => 6,
        ChangeKind::Renamed | ChangeKind::Body => 4,
        ChangeKind::Moved | ChangeKind::Added => 1,
        ChangeKind::Other | ChangeKind::Cosmetic => 0,
    };
    let (users, tests) = untouched(change);
    let gaps = [FindingKind::NoTestFound, FindingKind::NotCovered];
    let is_unguarded = gaps.iter().any(|gap| counts.contains_key(gap));
    let size = change.diff.iter().filter(|line| line.sign() != ' ').count();
    let is_unsafe = counts.contains_key(&FindingKind::TouchesUnsafe);
    kind + 4 * u32::from(is_unsafe)
        + 2 * scale(users - tests)
        + 2 * u32::from(is_unguarded)
        + scale(size)
}

fn reasons(change: &Change, counts: &Counts) -> Vec<String> {
    let mut reasons = Vec::new();
    for (&kind, &count) in counts {
        reasons.extend(match kind {
            FindingKind::NoTestFound => Some("no test found".to_owned()),
            FindingKind::NotCovered => Some("changed lines not covered".to_owned()),
            FindingKind::UneditedCaller => None,
            _ => Some(kind.counted(count)),
        });
    }
    if change.change == ChangeKind::Cosmetic {
        reasons.push("only layout, comments or docs".to_owned());
        return reasons;
    }
    let Some(subject) = change.subject() else {
        return reasons;
    };
    let noun = if subject.kind.is_callable() {
        "caller"
    } else {
        "user"
    };
    let sure = change.callers.iter();
    let edited = sure.filter(|it| it.edited && it.link.certainty == Certainty::Resolved);
    let edited: HashSet<_> = edited.map(|caller| caller.link.symbol.id).collect();
    let users = |receives: bool| -> HashSet<_> {
        let links = change.callers.iter().map(|it| &it.link);
        let links = links.filter(|link| (link.kind == EdgeKind::Receives) == receives);
        links.map(|link| link.symbol.id).collect()
    };
    let (possible, receivers) = (users(false), users(true));
    if !receivers.is_empty() {
        reasons.push(format!("sends to {}", counted(receivers.len(), "receiver")));
    }
    match untouched(change) {
        (0, _) if change.callers.iter().any(|it| it.problem.is_some()) => {}
        (0, _) if !edited.is_empty() => {
            reasons.push(format!("{}, edited too", counted(edited.len(), noun)));
        }
        (0, _) if !possible.is_empty() => {
            reasons.push(counted(possible.len(), &format!("possible {noun}")));
        }
        (0, _) if !change.is_to_source() => {}
        (0, _) if change.change == ChangeKind::Removed => reasons.push("no use left".to_owned()),
        (0, _) => reasons.push(format!("no {noun} found")),
        (users, 0) => reasons.push(format!("{} not edited", counted(users, noun))),
        (users, tests) => {
            reasons.push(format!(
                "{} not edited ({tests} in tests)",
                counted(users, noun)
            ));
        }
    }
    reasons
}

impl FindingKind {
    /// As in "2 broken calls".
    pub fn counted(self, count: usize) -> String {
        let (noun, rest) = match self {
            FindingKind::BrokenCall => ("broken call", ""),
            FindingKind::BrokenImport => ("broken import", ""),
            FindingKind::BrokenBase => ("broken supertype", ""),
            FindingKind::SyntaxError => ("syntax error", ""),
            FindingKind::PossiblyBroken => ("possibly broken use", ""),
            FindingKind::StaleCounterpart => ("stale counterpart", ""),
            FindingKind::OverrideMismatch => ("mismatched override", ""),
            FindingKind::LostRoute => ("route", " removed or moved"),
            FindingKind::TouchesUnsafe => ("change", " to unsafe code or FFI"),
            FindingKind::TouchesWrapper => ("change", " around unsafe code"),
            FindingKind::StaleDoc => ("stale mention", " in docs"),
            FindingKind::UneditedCaller => ("unedited call", " of a changed signature"),
            FindingKind::NotCovered => ("change", " not covered"),
            FindingKind::NoTestFound => ("change", " with no test found"),
            FindingKind::UsuallyChanges => ("file", " that would usually change too"),
        };
        counted(count, noun) + rest
    }
}
