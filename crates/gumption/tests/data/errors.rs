//! What a designer is told before anything runs.

use crate::support::{bt, errors};

#[test]
fn an_error_points_into_its_expression() {
    let cases = [
        ("check $n > 1 and $t > 2", "4:23 `>` does not work on text and a whole number"),
        ("check $n and true", "4:9 expected `true` or `false`, but this is a whole number"),
        ("check $n + 1", "4:9 `check` needs `true` or `false`, but this is a whole number"),
        ("check $n = 1", "4:12 `=` sets a key, which only `set` can do; to compare, write `==`"),
        ("check 0 < $n < 4", "4:16 comparisons do not chain; write `0 < $n and $n < 4`"),
        ("check $t == idle", "4:15 `idle` means nothing here; a key is written `$idle`, and text \"idle\""),
        ("check $t == “idle”", "4:15 text goes in straight quotes"),
        ("check $n > 0,5", "4:15 a number has no comma; write decimals with a point, as in `0.5`"),
        ("check $n > 1 // why", "4:16 a comment starts with `#`"),
        ("check $n >", "4:13 expected a value here"),
        ("check lenght($t) > 1", "4:9 there is no function `lenght`; did you mean `length`?"),
        ("check min($n) > 1", "4:15 `min` takes two values"),
        ("set $t = 'a'; $n = $t", "4:17 `$n` holds a whole number, but this is text"),
        ("set $n = 1 $t = 'a'", "4:14 expected an operator here, or `;` before the next assignment"),
        ("walk speed=$n * 2", "4:17 cannot read `*`: an expression goes in brackets, as in `speed=($base * 2)`"),
        ("key $k int 3\nsuccess", "4:14 a key's first value is written `initial=3`"),
        ("run t\ntree t a\nsuccess", "4:7 `t` needs a value for its parameter `a`"),
        ("run t 1s..2s\ntree t d\nrun t $d", "6:7 a recursive call cannot pass a range, since no key can hold one"),
        ("set $n = 2.5", "4:7 `$n` holds a whole number, but this is 2.5"),
        ("walk speed=($n * $t)", "4:18 `*` does not work on a whole number and text"),
        ("walk speed=$t", "4:8 `speed` must be a number, but `$t` holds text"),
        ("plan! steps=1 into=3", "4:17 `into` must be a `$key` that can be written"),
        ("switch $n\n  case idle\n    success", "5:5 the `switch` is on a whole number, which is never \"idle\""),
    ];
    for (line, error) in cases {
        assert_eq!(errors(&format!("key $n int\nkey $t text\n{line}")), [error]);
    }
}

fn lines_with_errors(lines: &str) -> Vec<String> {
    errors(lines).iter().map(|error| error.split(':').next().unwrap().into()).collect()
}

#[test]
fn wrong_arguments_neither_hide_nor_invent_errors() {
    let callee = "tree t out=0 m\nutility margin=$m\n  option o\n    set $out = 1";
    assert_eq!(lines_with_errors(&format!("run t out=$x m=(1 +)\n{callee}")), ["2"]);
    assert_eq!(lines_with_errors("every 1s\n  run t (1 +)\ntree t a\nwait 1s"), ["3", "5"]);
    assert_eq!(lines_with_errors("run t b=1\ntree t a=$k\nsuccess"), ["2", "3"]);
    assert_eq!(lines_with_errors("run nowhere a=(1 +)"), ["2", "2"]);
    assert!(bt("success\ntree t m\nutility margin=$m\n  option o\n    success").check(None).unwrap().is_empty());
}

#[test]
fn wrong_settings_neither_hide_nor_invent_errors() {
    let switch =
        "switch 1 +\n  case 1\n    success\n  case 1\n    success\n  default\n    success\n  default\n    success";
    assert_eq!(lines_with_errors(switch), ["2", "5", "9"]);
    let utility = "utility margin=2\n  option a weight=2\n    consider nothing to=x\n  option a\n    success";
    assert_eq!(lines_with_errors(utility), ["2", "3", "3", "4", "4", "5"]);
    assert_eq!(lines_with_errors("random oops\n  success weight=-1"), ["2", "3"]);

    let path_as_speed = "sequence\n  plan! steps=1 into=$p\n  walk speed=$p";
    assert_eq!(lines_with_errors(path_as_speed), ["4"]);
    assert_eq!(lines_with_errors(&format!("{path_as_speed}\n  set $p = 1 +")), ["5"]);
}
