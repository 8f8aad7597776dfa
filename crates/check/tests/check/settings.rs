use houserules_check::Program;

/// The value that the option takes, or the help that refuses it.
fn set(game: &str, name: &str, value: &str) -> Result<String, String> {
    match Program::built_in(game).unwrap().resolve(&[(name.into(), value.into())]) {
        Ok(rules) => {
            Ok(rules.options.iter().filter(|it| it.value != it.default).map(|it| it.value.to_string()).collect())
        }
        Err(mistakes) => Err(mistakes.into_iter().map(|mistake| mistake.help).collect()),
    }
}

#[test]
fn a_clear_meaning_is_taken_however_it_is_typed() {
    for value in ["yes", "YES", "true", "On", "1", "да", " yеs "] {
        assert_eq!(set("russian-draughts", "Huffing", value).as_deref(), Ok("yes"), "{value}");
    }
    assert_eq!(set("pig", "roll-off", "false").as_deref(), Ok("no"));
    assert_eq!(set("pig", "рlayers", "3").as_deref(), Ok("3"));
    assert_eq!(set("chaturanga", "ending", "First-King").as_deref(), Ok("first_king"));
}

#[test]
fn a_wrong_name_or_value_is_told_what_would_do() {
    let cases = [
        ("russian-draughts", "hufing", "yes", "did you mean `huffing`?"),
        ("russian-draughts", "huffing", "perhaps", "it can be `yes` or `no`"),
        ("corners", "city", "triangel", "did you mean `triangle`?"),
        ("corners", "size", "3", "this game has `city` and `limit`"),
        ("pig", "players", "9", "it can be a whole number from 2 to 8"),
        ("pig", "target", "99999999999999999999", "it can be a whole number from 1 to 10000"),
        ("thousand", "target", "600", "it can be `500`, `1000` or `1500`"),
        ("chess", "players", "3", "only a game with a range of players, like `players 2..4`, has it"),
        ("chess", "huffing", "yes", "this game has no options"),
    ];
    for (game, name, value, help) in cases {
        assert_eq!(set(game, name, value), Err(help.into()));
    }
}
