//! The verdict on one site, from what it means now and what it meant in the base.

use anyhow::Result;
use rkg_graph::{Certainty, EdgeKind, FileRole, Flaw, SymbolKind};

use super::{Break, lost};
use crate::review::answer::FindingKind;
use crate::review::changes::header;
use crate::review::likeness::words;
use crate::review::pairing::Pairing;
use crate::symbol::{Declared, label};
use crate::uses::Edge;
use crate::view::is_within;

impl<'a> Pairing<'a> {
    pub(super) fn judge(&self, site: &Edge, twins: &[&Edge]) -> Result<Option<Break<'a>>> {
        if site.flaw.is_some() && twins.iter().any(|twin| twin.flaw == site.flaw) {
            return Ok(None);
        }
        let resolved = twins.iter().find(|it| it.certainty == Certainty::Resolved);
        let was = resolved.and_then(|twin| twin.target);
        let was = was.map(|id| self.base.declared(id)).transpose()?;
        let was = was.map(|target| self.named(site, target)).transpose()?;
        match (site.flaw, was) {
            (Some(Flaw::Undeclared), Some(was)) => self.dangling(site, was),
            (Some(Flaw::Undeclared), None) if twins.is_empty() => self.newly_dangling(site),
            (Some(Flaw::Undeclared), None) => Ok(None),
            (None, None) => self.out_of_candidates(site, twins),
            (Some(flaw), _) => self.misfit(site, flaw, was, twins),
            (None, Some(was)) if site.target.is_some() => self.redirected(site, was),
            (None, Some(was)) => self.unsettled(site, was),
        }
    }

    /// What the name at a site stands for: a constructor is called by the name of its type.
    fn named(&self, site: &Edge, target: &'a Declared) -> Result<&'a Declared> {
        let is_construction = target.kind == SymbolKind::Constructor;
        let owner = self.base.owner(target)?.filter(|_| is_construction);
        let owner = owner.filter(|owner| owner.name == site.name || target.name != site.name);
        Ok(owner.unwrap_or(target))
    }

    /// How a symbol of the base ceased to be, as in "was removed", if it did.
    pub(super) fn fate(&self, was: &Declared) -> Result<Option<String>> {
        // It lies in a submodule, or outside a sparse checkout.
        if self.old_file(was.id.path).is_none() {
            return Ok(None);
        }
        Ok(match self.successor(was.id)? {
            None => Some("was removed".to_owned()),
            Some(is) if is.name != was.name => Some(format!("was renamed to `{}`", is.name)),
            Some(is) if is.id == was.id => None,
            Some(is) if is.id.path != was.id.path => Some(format!("moved to `{}`", is.id.path)),
            Some(is) if self.has_moved(was, is)? => Some(format!("is now `{}`", label(is.id))),
            Some(_) => None,
        })
    }

    fn dangling(&self, site: &Edge, was: &'a Declared) -> Result<Option<Break<'a>>> {
        let fate = self.fate(was)?;
        if fate.is_none() && self.successor(was.id)?.is_none() {
            return Ok(None);
        }
        let is_member = self.base.owner(was)?.is_some_and(|it| it.kind.is_type());
        let doubt = if let Some(doubt) = self.unparsed(site, was) {
            Some(doubt)
        } else if fate.is_none() && is_member {
            Some("the receiver's type no longer has it")
        } else if is_member && self.is_supplied_below(was)? {
            Some("a subclass still has it")
        } else if !is_member && self.may_be_global(site, was)? {
            Some("it may mean a global now")
        } else if !is_member && self.may_be_included(site, was)? {
            Some("a header that is now included may declare it")
        } else if self.may_be_opened(site, was)? {
            Some("a library that is opened now may have it")
        } else {
            None
        };
        let fate = fate.unwrap_or_else(|| "is no longer in scope here".to_owned());
        Ok(Some(lost(site, was, fate, doubt)))
    }

    /// A site that the base does not have, and that names something which the change took away.
    fn newly_dangling(&self, site: &Edge) -> Result<Option<Break<'a>>> {
        let language = self.new.declared(site.from)?.language.family();
        let name = words(&site.name).last().unwrap_or_default();
        for was in self.base.snapshot.symbols_named(name)? {
            let is_usable = was.language.family() == language
                && (site.kind == EdgeKind::Imports || was.kind.is_callable() || was.kind.is_type())
                && was.visibility.reaches(&was.id.path, &site.from.path)
                && !self.base.is_local(was)?;
            if is_usable && self.fate(was)?.is_some() {
                return self.dangling(site, was);
            }
        }
        Ok(None)
    }

    /// A site whose target is gone, and of which too little is known now.
    fn unsettled(&self, site: &Edge, was: &'a Declared) -> Result<Option<Break<'a>>> {
        let candidates = self.new.snapshot.candidates(site)?;
        let successor = self.successor_id(was.id);
        let is_followed = candidates.iter().any(|symbol| symbol.id == successor);
        // A call that no longer fits an extension is taken for one of the library's members.
        let fate = match (site.kind, site.certainty) {
            (EdgeKind::Calls, Certainty::External) => self.fate_for_calls(was)?,
            _ => self.fate(was)?,
        };
        let fate = fate.filter(|_| self.old_line(site).is_some() && !is_followed);
        let Some(fate) = fate else { return Ok(None) };
        let doubt = match site.certainty {
            Certainty::External if self.is_stranded(site, was)? => self.unparsed(site, was),
            Certainty::External => Some("a library may supply it"),
            _ => Some("what the name means now is unknown"),
        };
        Ok(Some(lost(site, was, fate, doubt)))
    }

    /// An unedited site whose target was renamed, and which has silently come to mean another.
    fn redirected(&self, site: &Edge, was: &'a Declared) -> Result<Option<Break<'a>>> {
        let is_named = words(&site.name).last() == Some(was.name.as_str());
        if !is_named || self.old_file(was.id.path).is_none() || self.old_line(site).is_none() {
            return Ok(None);
        }
        let renamed = self.successor(was.id)?.filter(|is| is.name != was.name);
        let (Some(is), Some(now)) = (renamed, site.target) else {
            return Ok(None);
        };
        // An alias, or a type's constructor, may still lead to it.
        if is_within(now, is.id) {
            return Ok(None);
        }
        // A call of an interface's member cannot fall back on what implemented that member.
        let doubt = format!("this now means `{}`", label(now));
        let doubt = match self.base.overriders(was.id)?.contains(&now) {
            true => self.unparsed(site, was),
            false => Some(doubt.as_str()),
        };
        Ok(self.fate(was)?.map(|fate| lost(site, was, fate, doubt)))
    }

    /// A call on a receiver of unknown type, which fitted members of the base and fits none now.
    fn out_of_candidates(&self, site: &Edge, twins: &[&Edge]) -> Result<Option<Break<'a>>> {
        let [twin] = twins else { return Ok(None) };
        if twin.certainty != Certainty::Possible
            || site.certainty != Certainty::Unknown
            || self.old_line(site).is_none()
            || !self.new.snapshot.candidates(site)?.is_empty()
        {
            return Ok(None);
        }
        let Some(&was) = self.base.snapshot.candidates(twin)?.first() else {
            return Ok(None);
        };
        let doubt = Some("the receiver's type is unknown");
        Ok(self
            .fate_for_calls(was)?
            .map(|fate| lost(site, was, fate, doubt)))
    }

    /// As [`Self::fate`], for a call that nothing fits any more.
    fn fate_for_calls(&self, was: &Declared) -> Result<Option<String>> {
        let is_reshaped = self
            .successor(was.id)?
            .is_some_and(|is| header(is) != header(was));
        let reshaped = is_reshaped.then(|| "no longer takes these arguments".to_owned());
        Ok(self.fate(was)?.or(reshaped))
    }

    fn misfit(
        &self,
        site: &Edge,
        flaw: Flaw,
        was: Option<&'a Declared>,
        twins: &[&Edge],
    ) -> Result<Option<Break<'a>>> {
        let Some(target) = site.target.map(|id| self.new.declared(id)).transpose()? else {
            return Ok(None);
        };
        let was_sound = was.is_some() && twins.iter().all(|twin| twin.flaw.is_none());
        let is_new_site = twins.is_empty() && self.old_line(site).is_none();
        if !was_sound && !is_new_site {
            return Ok(None);
        }
        if let Some(was) = was.filter(|_| self.old_line(site).is_some())
            && let Some(lost) = self.lost_overload(site, was, target)?
        {
            return Ok(Some(lost));
        }
        let origin = self.origin(target)?;
        let is_reshaped = origin.is_none_or(|origin| header(origin) != header(target));
        let is_same_target =
            |twin: &&Edge| twin.target.map(|id| self.successor_id(id)) == Some(target.id);
        // A test may call wrongly on purpose.
        let is_in_test = self.new.declared(site.from)?.role == FileRole::Test;
        let is_this_changes_doing = match is_new_site {
            true => is_reshaped && origin.is_some(),
            false => is_reshaped || twins.iter().any(is_same_target) && !is_in_test,
        };
        let is_certain = site.certainty == Certainty::Resolved
            && is_this_changes_doing
            && self.unparsed(site, target).is_none();
        let problem = match flaw {
            Flaw::MissingArgument(name) if name.is_empty() => "misses an argument".to_owned(),
            Flaw::MissingArgument(name) => format!("misses `{name}`"),
            Flaw::UnknownLabel(name) => format!("passes `{name}`, which is no parameter"),
            Flaw::TooManyArguments | Flaw::Undeclared => "passes too many arguments".to_owned(),
        };
        Ok(Some(Break {
            kind: match is_certain {
                true => FindingKind::BrokenCall,
                false => FindingKind::PossiblyBroken,
            },
            site: *site,
            target: origin.unwrap_or(target),
            message: format!("the call of `{}` {problem}", label(target.id)),
            problem,
        }))
    }

    /// An unedited call whose own target went or changed, and which no namesake can take.
    fn lost_overload(
        &self,
        site: &Edge,
        was: &'a Declared,
        nearest: &Declared,
    ) -> Result<Option<Break<'a>>> {
        let is_followed = self.successor_id(was.id) == nearest.id;
        if was.name != nearest.name || is_followed && site.certainty == Certainty::Resolved {
            return Ok(None);
        }
        let doubt = self.unparsed(site, was);
        Ok(self
            .fate_for_calls(was)?
            .map(|fate| lost(site, was, fate, doubt)))
    }
}
