//! GNU Backgammon's IDs: strings of bits, lowest first, in Base64. Its player 1 sits at the bottom.

use base64::Engine as _;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

use super::{BAR, PositionError, Snapshot, wrong};

const BASE64: GeneralPurpose = GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
const POSITION_BYTES: usize = 10;
const MATCH_BYTES: usize = 9;

/// The widths of a match ID's fields: the cube, its owner, who has the dice, the Crawford game, the state of the game,
/// who decides, a double, a resignation, two dice, the length, two scores, and the want of the Jacoby rule.
const WIDTHS: [u32; 14] = [4, 2, 1, 1, 3, 1, 1, 2, 3, 3, 15, 15, 15, 1];
const CENTRED: u32 = 3;
const PLAYING: u32 = 1;

fn decode(word: &str, bytes: usize) -> Option<u128> {
    let decoded = BASE64.decode(word).ok().filter(|decoded| decoded.len() == bytes)?;
    Some(decoded.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte)))
}

/// The IDs may come in either order, and with the labels that the program prints.
pub(super) fn read(text: &str) -> Option<Result<Snapshot, PositionError>> {
    let is_label = |word: &str| {
        ["gnu", "backgammon", "gnubg", "gnubgid", "position", "match", "id"].contains(&&*word.to_lowercase())
    };
    let words = text.split(|sign: char| sign.is_whitespace() || sign == ':').filter(|word| !word.is_empty());
    let mut words: Vec<&str> = words.filter(|word| !is_label(word)).collect();
    words.sort_by_key(|word| std::cmp::Reverse(word.len()));
    let (position, state) = match words[..] {
        [position] => (decode(position, POSITION_BYTES)?, Ok(Snapshot::default())),
        [position, state] => {
            let (position, state) = (decode(position, POSITION_BYTES)?, decode(state, MATCH_BYTES));
            (position, state.ok_or_else(|| wrong("a match ID has 12 letters and digits")).and_then(read_match))
        }
        _ => return None,
    };
    Some(state.map(|snapshot| with_checkers(snapshot, position)))
}

/// Each point is a 1 for each checker and then a 0. The player who waits comes first.
fn with_checkers(mut snapshot: Snapshot, mut bits: u128) -> Snapshot {
    for seat in [1 - snapshot.mover, snapshot.mover] {
        for count in &mut snapshot.checkers[seat][1..=BAR] {
            *count = bits.trailing_ones() as usize;
            bits >>= *count + 1;
        }
    }
    snapshot
}

fn read_match(mut bits: u128) -> Result<Snapshot, PositionError> {
    let [doublings, owner, mover, crawford, _, _, doubled, _, one, other, length, top, bottom, _] =
        WIDTHS.map(|width| {
            let field = bits as u32 & ((1 << width) - 1);
            bits >>= width;
            field
        });
    let dice = match [one, other] {
        [0, 0] => None,
        [1..=6, 1..=6] => Some([one as u8, other as u8]),
        _ => return Err(wrong(format!("its dice show {one} and {other}"))),
    };
    Ok(Snapshot {
        mover: 1 - mover as usize,
        dice,
        is_doubled: doubled == 1,
        doublings,
        owner: 1usize.checked_sub(owner as usize),
        scores: [bottom as i32, top as i32],
        length: length as i32,
        is_crawford_game: crawford == 1,
        ..Snapshot::default()
    })
}

pub(super) fn write(snapshot: &Snapshot) -> Option<String> {
    let counts = [1 - snapshot.mover, snapshot.mover].into_iter().flat_map(|seat| &snapshot.checkers[seat][1..=BAR]);
    let (mut position, mut length) = (0u128, 0);
    for &count in counts {
        if length + count >= 8 * POSITION_BYTES {
            return None;
        }
        position |= ((1 << count) - 1) << length;
        length += count + 1;
    }
    let (mover, [one, other]) = (1 - snapshot.mover as u32, snapshot.dice.unwrap_or_default().map(u32::from));
    let (doubled, [bottom, top]) = (u32::from(snapshot.is_doubled), snapshot.scores.map(|score| score as u32));
    let (owner, crawford) = (snapshot.owner.map_or(CENTRED, |seat| 1 - seat as u32), snapshot.is_crawford_game.into());
    let (cube, decider, length) = (snapshot.doublings, mover ^ doubled, snapshot.length as u32);
    let fields = [cube, owner, mover, crawford, PLAYING, decider, doubled, 0, one, other, length, top, bottom, 1];
    let add = |bits: u128, (field, width): (u32, u32)| (field >> width == 0).then(|| bits << width | u128::from(field));
    let state = fields.into_iter().zip(WIDTHS).rev().try_fold(0, add)?;
    let encode = |bits: u128, bytes| BASE64.encode(&bits.to_le_bytes()[..bytes]);
    Some(format!("{}:{}", encode(position, POSITION_BYTES), encode(state, MATCH_BYTES)))
}
