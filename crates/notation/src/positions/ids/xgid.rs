//! eXtreme Gammon's ID, like `XGID=-b----E-C---eE---c-e----B-:0:0:1:52:0:0:0:7:10`. Capitals are the bottom player's.

use super::{BAR, PositionError, Snapshot, wrong};
use crate::text::quotable;

const PREFIX: &str = "XGID=";
const MOST_DOUBLINGS: u32 = 15;
/// The limit of the cube that the program itself gives, as a power of two.
const USUAL_LIMIT: u32 = 10;

pub(super) fn read(text: &str) -> Option<Result<Snapshot, PositionError>> {
    let prefixed = text.split_at_checked(PREFIX.len()).filter(|(start, _)| start.eq_ignore_ascii_case(PREFIX));
    let fields: Vec<&str> = prefixed.map_or(text, |(_, rest)| rest).split(':').map(str::trim).collect();
    let is_board =
        fields[0].len() == BAR + 1 && fields[0].chars().all(|sign| sign == '-' || sign.is_ascii_alphabetic());
    (prefixed.is_some() || is_board && fields.len() > 2).then(|| match fields[..] {
        _ if !is_board => Err(wrong("the board of an XGID is 26 letters and dashes")),
        [board, cube, owner, turn, dice, bottom, top, crawford, length]
        | [board, cube, owner, turn, dice, bottom, top, crawford, length, _] => {
            let length = number("the length of the match", length, 0, i16::MAX.into())?;
            let snapshot = Snapshot {
                mover: seat("the turn", turn)?.ok_or_else(|| wrong("it is nobody's turn"))?,
                doublings: number("the cube", cube, 0, MOST_DOUBLINGS as i32)? as u32,
                owner: seat("the owner of the cube", owner)?,
                scores: [number("a score", bottom, 0, i32::MAX)?, number("a score", top, 0, i32::MAX)?],
                length,
                // In play for money this field is about other rules.
                is_crawford_game: length > 0 && number("the Crawford field", crawford, 0, 3)? == 1,
                ..Snapshot::default()
            };
            with_board(with_dice(snapshot, dice)?, board)
        }
        _ => Err(wrong(format!("an XGID has 10 fields, and this has {}", fields.len()))),
    })
}

fn number(what: &str, field: &str, low: i32, high: i32) -> Result<i32, PositionError> {
    let number = field.parse().ok().filter(|number| (low..=high).contains(number));
    number.ok_or_else(|| PositionError::value(what, field, format!("a number from {low} to {high}")))
}

fn seat(what: &str, field: &str) -> Result<Option<usize>, PositionError> {
    number(what, field, -1, 1).map(|sign| (sign != 0).then_some(usize::from(sign < 0)))
}

fn with_dice(snapshot: Snapshot, field: &str) -> Result<Snapshot, PositionError> {
    match *field.as_bytes() {
        [b'0', b'0'] => Ok(snapshot),
        [one @ b'1'..=b'6', other @ b'1'..=b'6'] => Ok(Snapshot { dice: Some([one - b'0', other - b'0']), ..snapshot }),
        [b'D'] => Ok(Snapshot { is_doubled: true, ..snapshot }),
        [b'B' | b'R'] => Err(wrong("these rules have no beavers or raccoons")),
        _ => Err(wrong(format!("`{}` are no dice", quotable(field)))),
    }
}

/// The points are in the bottom player's order, with the top player's bar before them and the other bar after.
fn with_board(mut snapshot: Snapshot, board: &str) -> Result<Snapshot, PositionError> {
    for (index, sign) in board.bytes().enumerate().filter(|&(_, sign)| sign != b'-') {
        let (seat, number) = if sign.is_ascii_uppercase() { (0, index) } else { (1, BAR - index) };
        if number == 0 {
            return Err(wrong("a player has checkers on the other's bar"));
        }
        snapshot.checkers[seat][number] = usize::from(sign.to_ascii_lowercase() - b'a') + 1;
    }
    Ok(snapshot)
}

pub(super) fn write(snapshot: &Snapshot) -> Option<String> {
    let point = |index: usize| match (snapshot.checkers[0][index], snapshot.checkers[1][BAR - index]) {
        (0, 0) => Some('-'),
        (bottom, 0) => ('A'..='Z').nth(bottom - 1),
        (0, top) => ('a'..='z').nth(top - 1),
        _ => None,
    };
    let board: String = (0..=BAR).map(point).collect::<Option<_>>()?;
    let sign = |seat: usize| 1 - 2 * seat as i32;
    let [one, other] = snapshot.dice.unwrap_or_default();
    let dice = if snapshot.is_doubled { "D".to_owned() } else { format!("{one}{other}") };
    let Snapshot { doublings, scores: [bottom, top], length, .. } = *snapshot;
    let (owner, turn, crawford) =
        (snapshot.owner.map_or(0, sign), sign(snapshot.mover), u8::from(snapshot.is_crawford_game));
    let limit = USUAL_LIMIT.max(doublings);
    Some(format!("{PREFIX}{board}:{doublings}:{owner}:{turn}:{dice}:{bottom}:{top}:{crawford}:{length}:{limit}"))
}
