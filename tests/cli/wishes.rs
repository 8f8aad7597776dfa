//! The house rules of `docs/wishes.md` are short. The test of the docs plays their examples.

use crate::docs::blocks;
use crate::sandbox::root;

#[test]
fn the_wishes_take_a_median_of_five_lines_and_each_has_an_example() {
    let wishes = blocks(&root().join("docs/wishes.md"));
    let rules =
        wishes.iter().filter(|block| block.info == "game").map(|wish| wish.text.split_once("\nexample ").unwrap().0);
    let mut lines: Vec<_> = rules.map(|rules| rules.lines().filter(|line| !line.is_empty()).count()).collect();
    assert!(lines[..7].iter().all(|&lines| lines <= 5), "the seven everyday wishes: {lines:?}");
    lines.sort_unstable();
    assert!(lines.len() >= 22 && lines[lines.len() / 2] <= 5, "{lines:?}");
}
