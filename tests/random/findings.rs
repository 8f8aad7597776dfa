//! What random files and the fuzzer have found, each as its whole kind.

use crate::referee::judge;

const START: &str = "game \"Found\"\nplayers white, black\nboard: grid 4 by 4\narea hand\npiece man\npiece king\n\
                     setup men: man on rank 1\nmove step: man goes forward to open\nrule over: lose when stuck\n";

/// Joining a kind of piece to a value of another sort once sent the checker round in a circle.
#[test]
fn any_two_sorts_of_value_may_be_joined_and_used_as_places() {
    let values =
        ["man", "white", "own man", "a1", "empty", "forward", "2", "yes", "dice", "[man, a1]", "(man or king)"];
    for (first, second) in values.iter().flat_map(|first| values.map(|second| (first, second))) {
        for joined in [format!("{first} or {second}"), format!("[{first}, {second}]")] {
            judge(
                &format!("{START}rule found: after move {{ for x in ({joined}) {{ remove x on ({joined}) }} }}"),
                0,
                4,
            );
        }
    }
}
