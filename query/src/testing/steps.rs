//! What may make a symbol run, and how doubtful each cause is.
//!
//! Most steps are edges of the graph. The rest come from [rules](Rule), for code that runs without
//! anything in the repository naming it.

use anyhow::Result;
use rkg_graph::{Certainty, EdgeKind, FileRole, SymbolId, SymbolKind};

use super::conditions;
use crate::symbol::Declared;
use crate::uses::Edge;
use crate::view::is_member;
use crate::{Hop, View};

/// Doubt that adds up along a way. A plain call costs 1, and an even chance about 4.
pub(super) type Cost = u32;

const CALL: Cost = 1;
/// A function that is passed as a value may never be called.
const CALLBACK: Cost = 4;
/// For each doubling of the methods that a site could mean.
const RIVALS: Cost = 3;
const UNKNOWN_RECEIVER: Cost = 4;
/// Another file's fixture that a test gets without asking says little about that test.
const UNASKED: Cost = 5;
/// A type that is only named, as in an annotation.
const MENTION: Cost = 10;
/// Data, whose initialiser ran before the test did.
const DATA: Cost = 3;

#[derive(Clone, Copy)]
pub(super) struct Step<'v> {
    pub from: &'v Declared,
    pub hop: Hop,
    pub rule: Option<Rule>,
    pub cost: Cost,
    /// The part of the cost that is doubt about which method the site runs.
    pub dispatch: Cost,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Rule {
    /// A function runs what it declares: a test its handlers, a decorator its wrapper.
    Local,
    /// The code in a suite or at the top of a test file runs for the tests in it.
    Surrounding,
    /// Once a type has instances, the language or a library may call this method.
    CalledBack,
    /// Test code that finds a package's built program runs its `main`.
    Program,
}

impl View {
    pub(super) fn steps_into<'v>(&'v self, symbol: &'v Declared) -> Result<Vec<Step<'v>>> {
        if symbol.parent.is_none() || matches!(symbol.kind, SymbolKind::Suite | SymbolKind::Module)
        {
            return self.steps_from_tests_inside(symbol);
        }
        // What a route's inline handler calls is run by whatever runs the code around the route.
        if symbol.is_derived
            && let Some(parent) = symbol.parent
        {
            return Ok(vec![by_rule(
                Rule::Local,
                self.declared(parent)?,
                symbol,
                CALL,
            )]);
        }
        let mut steps = self.steps_by_use(symbol)?;
        let Some(owner) = self.owner(symbol)? else {
            let starters = self.starters_of(symbol)?.into_iter();
            steps.extend(starters.map(|from| by_rule(Rule::Program, from, symbol, CALLBACK)));
            return Ok(steps);
        };
        let is_in_test = symbol.role == FileRole::Test;
        if owner.kind.is_callable() {
            let cost = if is_in_test { CALL } else { CALLBACK };
            steps.push(by_rule(Rule::Local, owner, symbol, cost));
        } else if owner.kind.is_type()
            && let Some(cost) = self.cost_of_calling_back(symbol, owner, &steps)?
        {
            steps.push(by_rule(Rule::CalledBack, owner, symbol, cost));
        }
        Ok(steps)
    }

    /// Whether a test expects the step to fail.
    pub(super) fn fails(&self, step: &Step<'_>) -> Result<bool> {
        if step.rule.is_some() || step.from.role != FileRole::Test {
            return Ok(false);
        }
        let source = self.lines_of(step.hop.path)?;
        Ok(conditions::expects_failure(
            &source,
            step.from,
            step.hop.line,
        ))
    }

    fn steps_from_tests_inside<'v>(&'v self, whole: &'v Declared) -> Result<Vec<Step<'v>>> {
        let symbols = self.snapshot.symbols_in(&whole.id.path)?.iter();
        let tests =
            symbols.filter(|one| one.kind == SymbolKind::Test && is_member(one.id, whole.id));
        let step = |test| by_rule(Rule::Surrounding, test, whole, CALLBACK);
        let is_test_code = whole.role == FileRole::Test;
        Ok(tests.filter(|_| is_test_code).map(step).collect())
    }

    /// For a Rust program's `main`, the code in its package's `tests` that finds the built file.
    fn starters_of(&self, main: &Declared) -> Result<Vec<&Declared>> {
        const MARKS: [&str; 3] = ["CARGO_BIN_EXE_", "cargo_bin", "EXE_SUFFIX"];
        let path = main.id.path.as_str();
        let is_program = path.ends_with("main.rs") || path.contains("src/bin/");
        if main.name != "main" || !is_program || path.contains("examples/") {
            return Ok(Vec::new());
        }
        let package = self.project_of(path)?.unwrap_or_default();
        let folder = format!("{package}tests/");
        let mut starters = Vec::new();
        for file in self.snapshot.files() {
            if !file.path.starts_with(&folder) || file.language != main.language {
                continue;
            }
            let symbols = self.snapshot.symbols_in(&file.path)?;
            for (line, text) in (1..).zip(self.source(&file.path)?.lines()) {
                if MARKS.iter().any(|mark| text.contains(mark)) {
                    let around = symbols.iter().filter(|one| {
                        one.kind != SymbolKind::Module && one.location().span.contains(line)
                    });
                    starters.extend(around.min_by_key(|one| one.location().span.line_count()));
                }
            }
        }
        Ok(starters)
    }

    fn steps_by_use<'v>(&'v self, symbol: &'v Declared) -> Result<Vec<Step<'v>>> {
        let mut steps = Vec::new();
        let mut rivals = Rivals::default();
        let (is_stand_in, is_local) = (symbol.role == FileRole::Test, self.is_local(symbol)?);
        for hop in self.uses_that_run(symbol)? {
            let Some(from) = self.snapshot.symbol(hop.from)? else {
                continue;
            };
            // A test's stand-in is run by the tests that build it, not by all that reach its base.
            let is_callback = hop.kind == EdgeKind::CallsBack;
            let is_dispatched = hop.via.is_some() || hop.is_possible() || is_callback;
            if is_dispatched && is_stand_in && (is_local || from.role != FileRole::Test) {
                continue;
            }
            // Nor do a framework's tests run what another package registers with it.
            let package = |one: &Declared| self.project_of(&one.id.path);
            if is_callback && package(from)? != package(symbol)? {
                continue;
            }
            let Some(mut cost) = cost_of_use(hop.kind, from, symbol) else {
                continue;
            };
            let dispatch = rivals.cost(self, &hop, symbol)?;
            // A test is written so that its own branches are taken.
            if from.role != FileRole::Test || from.kind == SymbolKind::Fixture {
                cost += conditions::cost(&*self.lines_of(hop.path)?, from, hop.line);
            }
            steps.push(Step {
                from,
                hop: Hop {
                    to: symbol.id,
                    ..hop
                },
                rule: None,
                cost: cost + dispatch,
                dispatch,
            });
        }
        Ok(steps)
    }

    /// Every use of a property leads to its getter. Those that assign to it run its setter.
    fn uses_that_run(&self, symbol: &Declared) -> Result<Vec<Hop>> {
        if symbol.kind != SymbolKind::Property {
            return self.uses_of(symbol);
        }
        let getter = symbol.id.qualified.strip_suffix("(setter)");
        let named = getter.map_or(symbol.id, |qualified| SymbolId {
            qualified: qualified.into(),
            ..symbol.id
        });
        let mut hops = Vec::new();
        for hop in self.uses_of(self.snapshot.symbol(named)?.unwrap_or(symbol))? {
            let source = self.lines_of(hop.path)?;
            let assigns = source
                .line(hop.line)
                .contains(&format!(".{} = ", symbol.name));
            if assigns == getter.is_some() {
                hops.push(hop);
            }
        }
        Ok(hops)
    }

    /// How doubtful it is that having an instance of `owner` runs `method`. `None` where the
    /// method's callers are all in the graph.
    fn cost_of_calling_back(
        &self,
        method: &Declared,
        owner: &Declared,
        uses: &[Step<'_>],
    ) -> Result<Option<Cost>> {
        match method.kind {
            SymbolKind::Method | SymbolKind::Property => {}
            // Whoever is given the type itself may build it.
            SymbolKind::Constructor => return Ok(Some(2 * CALLBACK)),
            _ => return Ok(None),
        }
        if method.role == FileRole::Test {
            return Ok(Some(CALLBACK));
        }
        let edges = self.snapshot.edges_from(method.id)?;
        let extends_library = edges.iter().any(|edge| {
            let is_own = edge.name == method.name && edge.certainty == Certainty::External;
            is_own && (edge.kind == EdgeKind::Overrides || edge.is_exact)
        });
        let overrides = edges.iter().any(|edge| edge.kind == EdgeKind::Overrides);
        let is_special = method.name.starts_with("__") && method.name.ends_with("__");
        let is_surely_called = uses.iter().any(|step| !step.hop.is_possible());
        let bases = self.lineage_edges(owner, EdgeKind::Inherits)?;
        let may_override = !is_surely_called && bases.iter().any(|base| base.target.is_none());
        Ok(if extends_library {
            Some(2 * CALLBACK)
        } else if is_special || may_override || overrides && !is_surely_called {
            Some(3 * CALLBACK)
        } else {
            None
        })
    }

    /// The edges of one kind that leave a class or any of its bases.
    pub(super) fn lineage_edges(&self, class: &Declared, kind: EdgeKind) -> Result<Vec<Edge>> {
        let mut edges = Vec::new();
        for id in std::iter::once(class.id).chain(self.ancestors(class.id)?) {
            edges.extend(self.snapshot.edges_from(id)?);
        }
        edges.retain(|edge| edge.kind == kind);
        Ok(edges)
    }
}

fn cost_of_use(kind: EdgeKind, user: &Declared, used: &Declared) -> Option<Cost> {
    let is_by_test = user.role == FileRole::Test;
    let is_unasked = || user.id.path != used.id.path && !user.signature.contains(&*used.name);
    Some(match kind {
        EdgeKind::UsesFixture if is_unasked() => UNASKED,
        EdgeKind::Calls | EdgeKind::CallsImplicitly | EdgeKind::UsesFixture => CALL,
        EdgeKind::Spawns | EdgeKind::ValidatedBy => CALL,
        EdgeKind::DecoratedBy | EdgeKind::Inherits => 2 * CALL,
        EdgeKind::References if used.kind == SymbolKind::Property => CALL,
        EdgeKind::References if is_by_test => 3 * CALL,
        EdgeKind::References => CALLBACK,
        // Most that reach the call have registered something else.
        EdgeKind::CallsBack => 3 * CALLBACK,
        EdgeKind::Reads | EdgeKind::Writes if is_by_test => CALL,
        EdgeKind::Reads | EdgeKind::Writes => DATA,
        // A class that is kept in a field, or that a test passes on, is there to be built.
        EdgeKind::UsesType if is_by_test || user.kind == SymbolKind::Field => CALLBACK,
        EdgeKind::UsesType => MENTION,
        _ => return None,
    })
}

fn by_rule<'v>(rule: Rule, from: &'v Declared, to: &Declared, cost: Cost) -> Step<'v> {
    let hop = Hop {
        from: from.id,
        to: to.id,
        kind: EdgeKind::References,
        certainty: Certainty::Heuristic,
        via: None,
        wiring: None,
        path: to.id.path,
        line: to.location().name_line,
    };
    Step {
        from,
        hop,
        rule: Some(rule),
        cost,
        dispatch: 0,
    }
}

/// How many methods the sites of one symbol could mean instead, by the base that they name.
#[derive(Default)]
struct Rivals(Vec<(Option<SymbolId>, usize)>);

impl Rivals {
    fn cost(&mut self, view: &View, hop: &Hop, method: &Declared) -> Result<Cost> {
        if hop.via.is_none() && !hop.is_possible() {
            return Ok(0);
        }
        let known = self.0.iter().find(|(base, _)| *base == hop.via);
        let count = match known {
            Some(&(_, count)) => count,
            None => {
                let count = count_rivals(view, hop.via, method)?;
                self.0.push((hop.via, count));
                count
            }
        };
        let receiver = if hop.is_possible() {
            UNKNOWN_RECEIVER
        } else {
            CALL
        };
        Ok(receiver + RIVALS * count.max(1).ilog2())
    }
}

/// The method is among them.
fn count_rivals(view: &View, base: Option<SymbolId>, method: &Declared) -> Result<usize> {
    let mut rivals = Vec::new();
    match base {
        Some(base) => {
            for id in view.overriders(base)? {
                rivals.extend(view.snapshot.symbol(id)?);
            }
        }
        None => rivals = view.snapshot.symbols_named(&method.name)?,
    }
    rivals.retain(|rival| rival.kind.is_callable() && rival.role == method.role);
    Ok(rivals.len())
}
