//! Events: who listens and who emits, by the methods that a language's [`Events`](crate::Events) name.
//!
//! An emitter is known by the field or variable that holds it, and from inside by its class.

use rkg_graph::{Expr, ExprId, Name, Part, Terminal};

use super::Tracer;
use crate::calls::Call;

impl<'w> Tracer<'_, 'w> {
    pub(super) fn emitted(&mut self, call: Call<'w>) -> Option<Terminal> {
        let emits = self.evaluator.semantics().events.emits;
        let (emitter, event) = self.event(call, emits)?;
        match self.file.facts()[emitter] {
            Expr::This(class) => {
                Some(self.terminal(self.file.facts()[class].symbol?, Part::Event(event)))
            }
            _ => self.event_of_object(emitter, event),
        }
    }

    /// A listener hears the object that it was added to, whether that emits from outside or from
    /// a method of its own.
    pub(super) fn listened_for(&mut self, call: Call<'w>) -> Vec<Terminal> {
        let listens = self.evaluator.semantics().events.listens;
        let Some((emitter, event)) = self.event(call, listens) else {
            return Vec::new();
        };
        let ty = self.evaluator.ty(self.file, emitter);
        let lineage = self.evaluator.lineage(&ty);
        let classes = lineage.layers.iter().filter_map(|one| one.decl.target());
        let part = Part::Event(event);
        let from_inside = classes.map(|symbol| Terminal { symbol, part });
        from_inside
            .chain(self.event_of_object(emitter, event))
            .collect()
    }

    /// The receiver and the event, if the call is of a method with one of these names.
    fn event(&mut self, call: Call<'w>, words: &[&str]) -> Option<(ExprId, Name)> {
        let Expr::Member { of, name, .. } = self.file.facts()[call.callee] else {
            return None;
        };
        words.iter().find(|word| word.eq_ignore_ascii_case(&name))?;
        Some((of, self.first_key(call)?))
    }

    fn event_of_object(&mut self, emitter: ExprId, event: Name) -> Option<Terminal> {
        if let Some(holder) = self.holder(emitter) {
            let part = Part::Event(event);
            return Some(Terminal { part, ..holder });
        }
        let made_here = Call::at(self.file, emitter);
        made_here.map(|_| self.terminal(self.within, Part::LocalEvent(emitter, event)))
    }
}
