//! Rules that do have an effect, but hardly the one that was meant.

use houserules_rules::{Code, Cond, Counter, Diagnostic, EntryId, Node, Num, Rules, Slot, Stmt, Total, Verdict};

use crate::house::{Judge, OWN_FILE};

/// The endings by which every player wins, or every player loses, at once.
pub(super) fn shared_fates(judge: &Judge) -> Vec<Diagnostic> {
    let rules = judge.rules;
    let Some(proof) = judge.proof().filter(|_| rules.players.len() > 1) else { return Vec::new() };
    let own = rules.sides[0].endings.iter().filter(|ending| rules.entry(ending.entry).span.file == OWN_FILE);
    let alike = own.filter(|ending| proof.idle(ending.entry).is_none() && proof.holds_for_all(ending.entry));
    let describe = |ending: &houserules_rules::Ending| {
        let (entry, first) = (rules.entry(ending.entry), &rules.players[0].name);
        let (verb, fate) = match ending.verdict {
            Verdict::Win => ("win", "wins"),
            Verdict::Lose => ("lose", "loses"),
            Verdict::Finish => ("finish", "finishes"),
            Verdict::Draw => return None,
        };
        let message = format!("everybody {fate} at once by `{}`", entry.name);
        let help = format!(
            "an ending is judged for each player: write `own` for that player's pieces, name one as in `{verb} when me == {first} and …`, \
             or add `just_moved and …`; for a tie, write `draw when`"
        );
        Some(
            Diagnostic::new(Code::SharedFate, entry.span, message, help)
                .labelled("this holds for all the players or for none"),
        )
    };
    alike.filter_map(describe).collect()
}

/// The counters that grow with every turn, in a game whose rules wait for a position to come back.
pub(super) fn unrepeatable(rules: &Rules) -> Vec<Diagnostic> {
    let repeats = |cond: &Cond| Node::Cond(cond).contains(&mut |node| matches!(node, Node::Num(Num::Repetitions)));
    let side = &rules.sides[0];
    let endings = side.endings.iter().filter(|ending| repeats(&ending.condition)).map(|ending| ending.entry);
    let limits = side.limits.iter().filter(|limit| {
        matches!(&limit.kind, houserules_rules::LimitKind::Forbid(cond) | houserules_rules::LimitKind::ForbidTurn(cond) if repeats(cond))
    });
    let Some(waiting) = endings.chain(limits.map(|limit| limit.entry)).next().map(|id| rules.entry(id)) else {
        return Vec::new();
    };
    let describe = |counter: &Counter| {
        let raiser = (0..counter.natural.len()).find_map(|index| raiser(rules, counter.slot(index)))?;
        let (declared, raiser, name) = (rules.entry(counter.entry?), rules.entry(raiser), &counter.name);
        let span = [raiser.span, declared.span, waiting.span].into_iter().find(|span| span.file == OWN_FILE)?;
        let message = format!(
            "no position can ever come back, so `{}` never applies: `{name}` changes with every turn",
            waiting.name
        );
        let help = format!(
            "a counter that play depends on is part of the position: stop it at the last value that matters, as in `if {name} < 10 {{ {name} += 1 }}`, or ask `turn_number`, which is no part of it"
        );
        let finding = Diagnostic::new(Code::Unrepeatable, span, message, help)
            .labelled("this keeps every position apart from all before it");
        Some(if span == waiting.span {
            finding.also(raiser.span, "it is changed here")
        } else {
            finding.also(waiting.span, "this waits for a repetition")
        })
    };
    rules.counters.iter().filter(|counter| counter.identifies && !counter.per_turn).filter_map(describe).collect()
}

/// A rule that changes a counter in every turn of some player, if all rules change it the same way.
fn raiser(rules: &Rules, slot: Slot) -> Option<EntryId> {
    let sign = |stmt: &Stmt| match stmt {
        Stmt::SetCounter(own, value) if *own == slot => Some(match value {
            Num::Total(Total::Sum, items) => match &items[..] {
                [Num::Counter(old), Num::Const(step)] | [Num::Const(step), Num::Counter(old)] if *old == slot => {
                    step.signum()
                }
                _ => 0,
            },
            Num::Arithmetic(houserules_rules::Arithmetic::Subtract, old, step) => match (&**old, &**step) {
                (Num::Counter(old), Num::Const(step)) if *old == slot => -step.signum(),
                _ => 0,
            },
            _ => 0,
        }),
        _ => None,
    };
    let hooks = rules
        .sides
        .iter()
        .flat_map(|side| [&side.before_move, &side.after_move, &side.turn, &side.after_turn, &side.after_round]);
    let (entry, way) = hooks.flatten().find_map(|stmt| match stmt {
        Stmt::Rule(entry, body) => Some((*entry, body.iter().find_map(sign).filter(|&way| way != 0)?)),
        _ => None,
    })?;
    let mut goes_back = false;
    for side in &rules.sides {
        side.each_root(&mut |root| {
            goes_back |= root
                .contains(&mut |node| matches!(node, Node::Stmt(stmt) if sign(stmt).is_some_and(|other| other != way)))
        });
    }
    (!goes_back).then_some(entry)
}
