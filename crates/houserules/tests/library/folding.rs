//! Seeded random expressions. Each is written twice, with constants and with counters and marks that hold the same
//! values, so that what the checker works out is compared with what the engine does.

use houserules::{Error, Rules};
use houserules_engine::Rng;

const GAME: &str = r#"game "Folding"
players white, black, red turned 90
board: grid 5 by 4 where not c2
area hand
piece man
piece king
setup men: white man on [b2, c3], black man on d4, white king on a1, red king on e4, 2 man in hand
counter zero: 0 in -3..3
counter two: 2 in -3..3
counter less: -1 in -3..3
counter lit: yes
counter unlit: no
counter him: black
counter sort: king
counter purse per player: seat in 0..3
counter score per player
mark corner: a1
mark row: [a2, b2, d2]
mark mixed: [b2, d4, e1, hand]
mark nowhere
"#;

type Sort = (char, &'static [(&'static str, &'static str)], &'static [&'static str]);

/// `N` is a number, `C` a condition, `S` places, `M` pieces, `L` numbers, `W` directions, `P` a player and `K` a kind.
/// Each has its leaves, as a constant and as a variable, and then its forms.
const SORTS: [Sort; 8] = [
    (
        'N',
        &[("0", "zero"), ("2", "two"), ("-1", "less"), ("purse", "purse"), ("die", "die")],
        &[
            "N + N",
            "N - N",
            "N * N",
            "-N",
            "N / 2",
            "N % 3",
            "count(S)",
            "count(M)",
            "count(L)",
            "sum(L)",
            "highest(L)",
            "lowest(L)",
            "if C then N else N",
            "pick(N, L)",
            "N of P",
            "rank(a1 or S)",
            "number(S)",
            "showing(N)",
            "longest(S, W)",
            "number(P)",
            "sum(file(x) * N for x in S)",
            "highest(rank(x) - N for x in S)",
            "count(players where C)",
        ],
    ),
    (
        'C',
        &[("yes", "lit"), ("no", "unlit")],
        &[
            "C and C",
            "C or C",
            "not C",
            "N < N",
            "N == N",
            "N >= N",
            "N in L",
            "any(S or none)",
            "no M",
            "S == S",
            "P == P",
            "K != K",
            "if C then C else C",
            "C of P",
            "C == C",
            "P in (players where C)",
            "K in (K or K)",
            "forward in W",
        ],
    ),
    (
        'S',
        &[
            ("(a1)", "corner"),
            ("(a2 or b2 or d2)", "row"),
            ("(b2 or d4 or e1 or hand)", "mixed"),
            ("(a1 on b1)", "nowhere"),
            ("empty", "empty"),
            ("board", "board"),
        ],
        &[
            "S or S",
            "S on S",
            "S except S",
            "board on (not S)",
            "(board or hand) on M",
            "if C then S else S",
            "board on ahead(S, W)",
            "board on ahead(S, W, N)",
            "board on ray(S, W)",
            "x in S where rank(x) > N",
            "x in S where ahead(x, W) on S",
            "board on rank(N)",
            "board on group(S, W, S)",
            "board on pick(N, S)",
            "board on pick(N, [S, S])",
            "board on [ahead(x, W) for x in S]",
            "S of P",
        ],
    ),
    (
        'M',
        &[("(own man)", "(own man)"), ("(black king)", "(him sort)"), ("(enemy man)", "(enemy man)")],
        &[
            "P K",
            "M on S",
            "K in S",
            "M or M",
            "M except S",
            "M except P",
            "M except K",
            "if C then M else M",
            "(P or P) K",
            "M of P",
        ],
    ),
    (
        'L',
        &[("dice", "dice"), ("(0..2)", "(zero..two)"), ("[2, -1]", "[two, less]")],
        &["[N, N]", "x in L where x > N", "[x * N for x in L]", "L except [N]", "L on L", "if C then L else L"],
    ),
    (
        'W',
        &[("forward", "forward"), ("diagonal", "diagonal"), ("sideways", "sideways")],
        &["W or W", "-W", "W except W", "if C then W else W", "W of P"],
    ),
    ('P', &[("black", "him"), ("white", "mover"), ("me", "me")], &["if C then P else P", "opponent of P"]),
    ('K', &[("king", "sort"), ("man", "man")], &["if C then K else K"]),
];

/// With `mix`, one part in so many is of a sort that does not belong there.
fn write(sort: char, depth: usize, mix: usize, rng: &mut Rng, texts: &mut [String; 2]) {
    let is_mixed = mix > 0 && rng.below(mix) == 0;
    let (_, leaves, forms) =
        if is_mixed { SORTS[rng.below(SORTS.len())] } else { *SORTS.iter().find(|row| row.0 == sort).unwrap() };
    if depth == 0 || rng.below(5) == 0 {
        let (fixed, variable) = leaves[rng.below(leaves.len())];
        texts[0] += &format!("({fixed})");
        texts[1] += &format!("({})", if rng.below(4) == 0 { fixed } else { variable });
        return;
    }
    for sign in format!("({})", forms[rng.below(forms.len())]).chars() {
        if sign.is_ascii_uppercase() {
            write(sign, depth - 1, mix, rng, texts);
        } else {
            texts.iter_mut().for_each(|text| text.push(sign));
        }
    }
}

fn values(seed: u64, mix: usize) -> ([String; 2], [Result<i32, Error>; 2]) {
    let mut texts = [String::new(), String::new()];
    write('N', 4, mix, &mut Rng::new(seed), &mut texts);
    let value = |text: &String| {
        let mut game = Rules::from_text(&format!("{GAME}turn {{ dice = [2, 2, 1]; score = {text}; roll 1 }}"))?.start();
        game.moves()?;
        Ok(game.score("white").unwrap())
    };
    let values = texts.each_ref().map(value);
    (texts, values)
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(400, |count| count.parse().unwrap())
}

#[test]
fn the_checker_and_the_engine_agree() {
    let (mut compared, mut wrong) = (0, Vec::new());
    for seed in seeds() {
        match values(seed, 0) {
            (_, [Ok(fixed), Ok(variable)]) if fixed == variable => compared += 1,
            // A constant may name a rank that the board lacks, and not every list can be counted through.
            (_, [Err(Error::Rules(found)), _] | [_, Err(Error::Rules(found))])
                if ["E022", "E024"].contains(&found[0].code) => {}
            other => wrong.push(other),
        }
    }
    wrong.sort_by_key(|(texts, _)| texts[1].len());
    assert!(wrong.is_empty(), "{} differ: {:#?}", wrong.len(), &wrong[..wrong.len().min(6)]);
    assert!(compared > seeds().end * 4 / 5, "{compared}");
}

#[test]
fn a_part_of_the_wrong_sort_is_refused_or_means_something() {
    let refused = seeds().filter(|&seed| match values(seed, 6) {
        (texts, [_, Err(Error::Rules(found))]) => {
            assert!(found.iter().all(|mistake| mistake.file == "rules" && !mistake.help.is_empty()), "{}", texts[1]);
            assert!(!found.is_empty(), "{}", texts[1]);
            true
        }
        _ => false,
    });
    assert!((seeds().end / 4..seeds().end * 9 / 10).contains(&(refused.count() as u64)));
}
