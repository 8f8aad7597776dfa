//! `reach`: all that a step leads to when it is repeated.

use super::scope::{Bound, Scope};
use super::value::Value;
use super::{Checked, Lowering};
use crate::fold;
use houserules_rules::{LocalId, Node, Places, Set, Which};
use houserules_syntax::ast::{Expr, Name};

/// Whether a step gives for many places together just what it gives for each of them, so that one go serves for all.
fn spreads(step: &Set, local: LocalId) -> bool {
    let uses = |node: Node| node.contains(&mut |node| matches!(node, Node::Set(Set::Local(used)) if *used == local));
    match step {
        Set::Local(_) => true,
        Set::Union(items) => items.iter().all(|item| spreads(item, local)),
        Set::Intersection(items) => {
            items.iter().filter(|item| uses(Node::Set(item))).count() <= 1
                && items.iter().all(|item| spreads(item, local))
        }
        Set::Except(left, right) => spreads(left, local) && !uses(Node::Set(right)),
        Set::Ahead(start, _, steps) => spreads(start, local) && !uses(Node::Num(steps)),
        Set::Ray(start, _) => spreads(start, local),
        Set::Pieces(pieces) if !matches!((&pieces.owners, &pieces.kinds), (Which::Is(_), _) | (_, Which::Is(_))) => {
            spreads(&pieces.places, local)
        }
        other => !uses(Node::Set(other)),
    }
}

impl Lowering<'_> {
    /// `reach(step for name in start)`
    pub(super) fn reach(
        &mut self,
        step: &Expr,
        name: &Name,
        start: Set,
        condition: Option<&Expr>,
        scope: Scope,
    ) -> Checked<Set> {
        let from = |this: &mut Self, found: Set| {
            scope.looping().with(&name.text, Bound::Value(&Value::Places(found)), |scope| {
                Ok(fold::set_if(this.optional_condition(condition, scope)?, this.places(step, scope)?, fold::nowhere()))
            })
        };
        let mut found: Option<Places> = fold::fixed(&start);
        while let Some(known) = found {
            found = fold::fixed(&from(self, Set::fixed(known))?).map(|more| known | more);
            if found == Some(known) {
                return Ok(Set::fixed(known));
            }
        }
        let local = self.new_local();
        let mut more = from(self, Set::Local(local))?;
        if !spreads(&more, local) {
            let each = self.new_local();
            more = fold::gather(each, Set::Local(local), from(self, Set::Local(each))?);
        }
        Ok(Set::Reach(local, start.into(), more.into()))
    }
}
