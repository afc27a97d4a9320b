//! What expressions compute.

use gumption::{Behavior, FaultKind, Value};

use crate::support::{Run, World, bt, errors};

/// Each is computed at run time from these keys.
fn assert_values(cases: &[(&str, &str)]) {
    for (expression, expected) in cases {
        let mut run = Run::new(&format!("set $two = 2; $yes = true; $word = 'hi'; $result = {expression}"));
        assert_eq!(run.tick(), "-> Success", "{expression}");
        assert_eq!(run.get("result").unwrap().to_string(), *expected, "{expression}");
    }
}

#[test]
#[rustfmt::skip]
fn operators() {
    assert_values(&[
        ("$two + 3", "5"), ("$two - 3.5", "-1.5"), ("$two * -4", "-8"), ("7 / $two", "3.5"), ("-7 % $two", "-1"),
        ("7.5 % $two", "1.5"), ("6 & $two", "2"), ("5 | $two", "7"), ("3 ^ $two", "1"), ("~$two", "-3"),
        ("$yes ^ true", "false"), ("$yes & false", "false"), ("$yes | false", "true"), ("!$yes", "false"),
        ("$two == 2.0", "true"), ("$two != 2", "false"), ("$two < 2", "false"), ("$two <= 2", "true"),
        ("$two > 1.5", "true"), ("$two >= 3", "false"), ("$word < 'ho'", "true"), ("$word + \"!\"", "\"hi!\""),
        ("1s + 500ms * $two", "2s"), ("1s - 1ms", "999ms"), ("1s / $two", "500ms"), ("1s / 250ms", "4.0"),
        ("1min > 59s", "true"), ("vec(1, 2, 3) * $two - vec(1, 1, 1)", "(vec(1.0, 3.0, 5.0))"),
        ("-vec(2, 4, 6) / $two", "(vec(-1.0, -2.0, -3.0))"), ("entity($two) == entity(2)", "true"),
    ]);
}

#[test]
#[rustfmt::skip]
fn functions() {
    assert_values(&[
        ("abs(-$two)", "2"), ("abs(-0.5)", "0.5"), ("floor(-1.5)", "-2"), ("round(2.5)", "3"), ("sqrt(9)", "3.0"),
        ("min($two, 3)", "2"), ("max($two, 0.5)", "2.0"), ("min(1s, 2s)", "1s"), ("clamp(9, 0, $two)", "2"),
        ("clamp(-9, 0, $two)", "0"), ("x(vec(1, 2, 3))", "1.0"), ("y(vec(1, 2, 3))", "2.0"), ("z(vec(1, 2, 3))", "3.0"),
        ("length(vec(3, 4, 0))", "5.0"), ("length('né')", "2"), ("distance(vec(1, 1, 1), vec(1, 4, 5))", "5.0"),
        ("bool($two)", "true"), ("bool('false')", "false"), ("number($yes)", "1"), ("number(250ms)", "0.25"),
        ("text($two)", "\"2\""), ("has($two)", "true"), ("has($other)", "false"),
    ]);
}

#[test]
#[rustfmt::skip]
fn precedence() {
    assert_values(&[
        ("1 + $two * 3", "7"), ("(1 + $two) * 3", "9"), ("10 - $two - 3", "5"), ("8 / $two / 2", "2.0"),
        ("$two-1", "1"), ("6 & $two + 1", "2"), ("1 | $two & 2", "3"), ("$two & 1 == 0", "true"),
        ("$yes or false and false", "true"), ("not $two == 3", "true"), ("not $yes or true", "true"),
        ("not $yes and false", "false"), ("!$yes == false", "true"), ("false or $yes ? 1 : 2", "1"),
        ("$two == 1 ? 10 : $two == 2 ? 20 : 30", "20"), ("1 + $two .. $word", "\"3hi\""),
        ("has($other) and $other > 1", "false"), ("$yes or $other", "true"), ("$yes ? 1 : $other", "1"),
    ]);
}

/// A check has quicker ways to its result than an assignment has.
#[test]
fn a_check_agrees_with_the_value_of_its_expression() {
    let keys = "$two = 2; $half = 0.5; $yes = true; $no = false";
    let comparisons =
        ["==", "!=", "<", "<=", ">", ">="].map(|operator| [1, 2, 3].map(|n| format!("{n} {operator} $two")));
    let others = [
        "$yes",
        "not $yes",
        "true",
        "$half < $two",
        "$half >= 0.5",
        "$half == $two",
        "1s < $two * 1s",
        "$yes == $no",
        "($no ? 1 : 2) < $two",
        "$yes & $no",
    ];
    for a in comparisons.iter().flatten().map(String::as_str).chain(others) {
        for test in ["A", "A and $yes", "$no or A", "A and $no or $two < 3", "not ($yes and A)", "A ? $no : $yes"] {
            let test = test.replace('A', &format!("({a})"));
            let mut run = Run::new(&format!("sequence\n  set {keys}; $result = {test}\n  check {test}"));
            let has_passed = run.tick() == "-> Success";
            assert_eq!(run.get("result"), Some(Value::Bool(has_passed)), "{test}");
        }
    }
}

/// Each construct of that language which is spelt otherwise, or has not been seen above.
#[test]
#[rustfmt::skip]
fn behaviortree_cpp_scripts_can_be_expressed() {
    assert_values(&[
        ("0x1F + 1e-1", "31.1"), ("$yes && false || true", "true"), ("0 < $two && $two < 4", "true"),
        ("$word .. $two", "\"hi2\""), ("number('2.5') > $two", "true"), ("abs(0.1 + 0.2 - 0.3) < 1.2e-7", "true"),
        ("bool($two) & bool(0)", "false"), ("1; $result += 4; $result -= 1; $result *= 3; $result /= 8;", "1.5"),
        ("has($other) ? $other : 0", "0"), ("1; $`odd.name` = 4; $result = $`odd.name`", "4"),
    ]);
}

#[test]
fn a_mistake_at_run_time_fails_the_node_with_a_fault() {
    let cases: [(&str, Value, _, _); 6] = [
        ("check $a > 1", "x".into(), FaultKind::WrongType, "`>` does not work on text and a whole number"),
        ("check $a", 1.into(), FaultKind::WrongType, "expected `true` or `false`, but this is a whole number"),
        ("check $a > $b", 1.into(), FaultKind::UnsetKey, "`$b` has no value"),
        ("check 1 / $a > 0", 0.into(), FaultKind::Arithmetic, "`/` has no result"),
        ("set $a += 1", i64::MAX.into(), FaultKind::Arithmetic, "`+` has no result"),
        ("wait $a", 2.into(), FaultKind::WrongType, "`duration` must be a duration"),
    ];
    for (line, value, kind, message) in cases {
        let mut run = Run::new(line);
        assert_eq!(run.set("a", value).tick(), "-> Failure");
        let fault = run.agent.take_fault().unwrap();
        assert_eq!(fault.kind(), kind);
        assert!(fault.to_string().starts_with(&format!("t.bt:2:3: {message}")), "{fault}");
    }
}

#[test]
fn variables_stand_inside_expressions() {
    assert_eq!(errors("check $n < <high>"), ["2:9 the variable `<high>` has no value"]);
    let mut tree = bt("key $n int initial=<low>\nset $a = $n < <high> ? <name> .. (3-<low>) : ''; $b = <rest> * 2");
    assert_eq!(tree.variables().collect::<Vec<_>>(), ["low", "high", "name", "rest"]);
    let values = [("low", "-1"), ("high", "2.5"), ("name", "a \"b\" "), ("rest", "2s")];
    tree.resolve(|name| values.into_iter().find_map(|(known, value)| (known == name).then_some(value)));
    let mut run = Run::of(Behavior::new(&tree));
    run.tick();
    assert_eq!([run.get("a"), run.get("b")], [Some("a \"b\" 4".into()), "4s".parse().ok()]);
}

#[test]
fn huge_and_deep_expressions_fit_a_small_stack() {
    let test = || {
        let nested = |open: &str, close: &str, n| format!("set $b = {}$a{}", open.repeat(n), close.repeat(n));
        for (open, close) in [("(", ")"), ("-", ""), ("clamp(1, 1, ", ")"), ("true ? ", " : 0"), ("false ? 0 : ", "")] {
            let mut run = Run::new(&nested(open, close, 30));
            run.set("a", 1).tick();
            assert_eq!(run.get("b"), Some(1.into()), "{open}");
            let error = Behavior::<World>::new(&bt(&nested(open, close, 50_000))).unwrap_err();
            assert_eq!(error.diagnostics()[0].message(), "the expression is nested deeper than the limit of 32");
        }
        let mut run = Run::new(&nested("1 + ", "", 50_000));
        run.set("a", 1).tick();
        assert_eq!(run.get("b"), Some(50_001.into()));
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

const LONG_TEXT: &str = "this would make a text longer than the text limit of 65536 bytes";

#[test]
fn text_cannot_grow_past_its_limit() {
    for growth in [
        "$s = $s .. $s",
        "$s = $s + $s",
        "$s += $s",
        "$s = compat($s + $s)",
        "$s = compat($s .. $s)",
        "$t = text($s); $s = max($s, $s) .. $t",
    ] {
        let mut run = Run::new(&format!("key $s initial=ab\nrepeat 40\n  set {growth}"));
        run.tick();
        assert_eq!(run.get("s").unwrap().as_text().unwrap().len(), 65536, "{growth}");
        let fault = run.agent.take_fault().unwrap();
        assert_eq!((fault.kind(), fault.to_string()), (FaultKind::TooMuchText, format!("t.bt:4:5: {LONG_TEXT}")));
    }
}

#[test]
fn the_text_limit_holds_wherever_an_expression_stands() {
    for line in ["say! ($s .. 1)", "check 1 .. $s == ''", "switch $s .. 1\n  default\n    success"] {
        let mut run = Run::new(line);
        assert_eq!(run.set("s", "x".repeat(65536)).tick(), "-> Failure");
        assert!(run.fault().ends_with(LONG_TEXT), "{line}");
    }
    let mut run = Run::new("run twice ab\ntree twice s\nrun twice ($s .. $s)");
    (0..40).for_each(|_| _ = run.tick());
    assert!(run.fault().ends_with(LONG_TEXT));
}

#[test]
fn fixed_text_that_grows_from_call_to_call_is_an_error() {
    let trees: String = (0..40).map(|n| format!("\ntree t{n} s\nrun t{} ($s .. $s)", n + 1)).collect();
    let errors = errors(&format!("run t0 ab{trees}\ntree t40 s\nsay! $s"));
    assert!(matches!(&errors[..], [only] if only.starts_with("34:") && only.ends_with(LONG_TEXT)), "{errors:?}");
}

#[test]
fn a_longer_text_from_the_game_can_be_kept_and_read() {
    let mut run = Run::new("set $copy = $s; $n = length($s)");
    assert_eq!(run.set("s", "x".repeat(100_000)).tick(), "-> Success");
    assert_eq!((run.get("copy"), run.get("n")), (run.get("s"), Some(100_000.into())));
}

#[test]
fn one_expression_goes_through_only_so_much_text() {
    let tick = |terms: usize| {
        let mut run = Run::new(&format!("check {}0 > 0", "length($s) + ".repeat(terms)));
        (run.set("s", "x".repeat(65536)).tick(), run.agent.take_fault().map(|fault| fault.to_string()))
    };
    assert_eq!(tick(16), ("-> Success".into(), None));
    let fault = "t.bt:2:3: this goes through more text than the limit of 1048576 bytes for one expression";
    assert_eq!(tick(17), ("-> Failure".into(), Some(fault.into())));
}

#[test]
fn many_keys_share_the_room_for_text() {
    let longest = |declared: &str, count: usize, last: &str| {
        let keys: String = (0..count).map(|n| format!("key $k{n} {declared}\n")).collect();
        let mut run = Run::new(&format!("key $s initial=ab\n{keys}sequence\n  repeat 40\n    set $s += $s\n  {last}"));
        run.tick();
        run.get("s").unwrap().as_text().unwrap().len()
    };
    assert_eq!(longest("text", 4000, "success"), 16384);
    assert_eq!(longest("int", 4000, "success"), 65536);
    // Each of 256 recursive calls may have them.
    assert_eq!(longest("text", 30, "run main"), 8192);
}

#[test]
fn a_second_case_for_a_value_is_an_error_however_far_it_is_from_the_first() {
    let cases: String = (0..1000).map(|n| format!("\n  case {n}\n    success")).collect();
    let errors = errors(&format!("switch $n{cases}\n  case 1.0\n    success"));
    assert_eq!(errors, ["2003:5 this `switch` already has a case 1.0"]);
}
