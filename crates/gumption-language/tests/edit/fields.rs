use gumption_language::edit::{Edit, Field, Result};

use crate::{edit, with_file};

/// Types into the field with this label, of a root that has a child if `line` ends with `:`.
fn fill(line: &str, label: &str, typed: &str) -> Result<String> {
    let text = tree(line);
    let form = with_file(&text, |file| file.form(2))?;
    let row = form.rows.into_iter().chain(form.notes).find(|row| row.label == label);
    let field = row.and_then(|row| row.field).unwrap_or_else(|| panic!("`{line}` has no field `{label}`"));
    Ok(edit(&text, Edit::Set { line: 2, changes: vec![(field, typed.into())] })?.lines().nth(1).unwrap().trim().into())
}

fn tree(line: &str) -> String {
    format!("tree a\n  {}\n", line.strip_suffix(':').map_or(line.into(), |line| format!("{line}\n    success")))
}

fn check(cases: &[(&str, &str, &str, &str)]) {
    for (line, label, typed, wanted) in cases {
        assert_eq!(fill(line, label, typed).unwrap_or_else(|why| why), *wanted, "`{typed}` in {label} of `{line}`");
    }
}

#[test]
fn values_are_taken_as_people_type_them() {
    check(&[
        ("wait 1s # c", "duration", "1s .. 3s", "wait 1s..3s # c"),
        ("wait 1s", "duration", "100..300 ms", "wait 100ms..300ms"),
        ("wait 1s", "duration", "2", "wait 2s"),
        ("wait 1s", "duration", "<rest> .. 2 min", "wait <rest>..2min"),
        ("wait 1s", "duration", "$rest * 2", "wait ($rest * 2)"),
        ("go", "to", "1, 0, 2", "go to=(vec(1, 0, 2))"),
        ("go", "to", "(1.5,-2,$z)", "go to=(vec(1.5, -2, $z))"),
        ("go", "to", "1 0 2", "go to=(vec(1, 0, 2))"),
        ("go", "to", "vec(1, 0, 2) * 2", "go to=(vec(1, 0, 2) * 2)"),
        ("go", "with", "#7", "go with=(entity(7))"),
        ("go", "cry", "Stop, \"thief\" #1", r#"go cry="Stop, \"thief\" #1""#),
        ("go", "cry", "007", "go cry=\"007\""),
        ("go", "found", "the spot", "go found=$`the spot`"),
        ("go", "speed", "speed=2 * 3", "go speed=(2 * 3)"),
        ("key $p vector", "initial", "1 0 2", "key $p vector initial=(vec(1, 0, 2))"),
        ("send x", "value", "1, 0, 2", "send x value=(vec(1, 0, 2))"),
        ("send x", "value", "hello there", "send x value=\"hello there\""),
        ("send x", "name", "two words", "send name=\"two words\""),
        ("jump", "add setting", "time = 1s .. 3s", "jump time=1s..3s"),
        ("jump @j", "add setting", "a=1 b=\"x y\"", "jump a=1 b=\"x y\" @j"),
        ("achieve $a @g:", "expression", "not ready()", "achieve (not ready()) @g"),
        ("achieve $a @g:", "expression", "$a and $b", "achieve $a and $b @g"),
        ("sequence memory=true resume:", "mode", "reactive", "sequence reactive resume"),
    ]);
}

#[test]
fn what_would_be_misread_is_refused() {
    check(&[
        ("go", "to", "1, 0", "It takes a vector, or an expression."),
        ("go", "speed", "very fast", "It takes a number, or an expression."),
        ("check $a", "expression", "$a # $b", "`#` means nothing in an expression."),
        ("check $a", "expression", "$a speed", "This is not one whole expression."),
        ("check $a \"Title\"", "expression", "$a >", "This is not one whole expression."),
        (
            "check $a >",
            "title",
            "Title",
            "It would be read as part of what comes before it on its line. Finish that first.",
        ),
        ("run b", "tree", "", "`run` cannot do without it."),
        ("jump a=1", "add setting", "a=2", "The line has `a` already."),
        ("jump", "task", "danger", "`danger` belongs in an `option`, as `consider danger`."),
        ("jump", "title", "a\nb", "It takes one line."),
    ]);
    let taken =
        edit("tree a\n  invert @x\n    one\n", Edit::Set { line: 3, changes: vec![(Field::Label, "@x".into())] });
    assert_eq!(taken.unwrap_err(), "Line 2 has the label `x` already.");
}

#[test]
fn a_name_is_taken_as_a_message_spells_it() {
    check(&[
        ("can_se range=4", "task", "can_see?", "can_see? range=4"),
        ("can_se", "task", "can_see", "can_see?"),
        ("ready?", "task", "fire!", "fire!"),
        ("ready?", "task", "armed", "armed?"),
        ("ready?", "task", "patrol", "patrol"),
        ("ready?", "task", "Is Armed?", "`Is Armed`?"),
        ("ready", "task", "`wait`", "`wait`"),
        ("sequnce:", "task", "sequence", "sequence"),
        ("leg @l", "task", "run leg", "run leg @l"),
        ("jump speed=1", "task", "go speed=3", "go speed=3"),
        ("run lg", "tree", "run leg", "run leg"),
        ("run lg", "tree", "`first leg`", "run `first leg`"),
        ("ensure $a:", "key", "b", "ensure $b"),
        ("jump", "label", "@hop", "jump @hop"),
    ]);
}

#[test]
fn every_word_of_a_line_has_a_field() {
    check(&[
        ("patrol 3", "value", "", "patrol"),
        ("patrol 3 # c", "value", "4", "patrol 4 # c"),
        ("jump 3 high", "value 2", "height=2", "jump 3 height=2"),
        ("go speed=1 speed=2", "value", "", "go speed=1"),
        ("wait 1s 2s", "value", "", "wait 1s"),
        ("success meta.x=1", "meta.x", "2", "success meta.x=2"),
        ("go 1 $there", "speed", "", "go to=$there"),
        ("wait 1s \"open", "line", "wait 2s", "wait 2s"),
    ]);
}

#[test]
fn a_field_takes_back_what_it_shows() {
    let text =
        "tree a n $m k=\"x y\"\n  go 2 (vec(1, 0, 2)) cry=\"$5\" odd=`a b` meta.x=1s..2s @`l 1` \"T \\\"q\\\"\"\n";
    for line in [1, 2] {
        let form = with_file(text, |file| file.form(line)).unwrap();
        for row in form.rows.into_iter().chain(form.notes).filter(|row| row.renames.is_none() && !row.value.is_empty())
        {
            let changes = vec![(row.field.unwrap(), row.value)];
            assert_eq!(edit(text, Edit::Set { line, changes }).unwrap(), text, "{}", row.label);
        }
    }
}

#[test]
fn a_line_may_be_very_long() {
    let line = format!("invert \"{}\"", "x".repeat(70_000));
    assert_eq!(fill(&format!("{line}:"), "label", "l").unwrap(), line.replace("invert", "invert @l"));
}

#[test]
fn a_new_curve_drops_the_settings_of_the_old() {
    let text = |settings: &str| format!("tree a\n  utility\n    option x\n      consider $a {settings}\n      one\n");
    let changes = vec![(Field::Setting("curve".into()), "step".into())];
    let edited = edit(&text("curve=bell width=0.2 midpoint=0.3"), Edit::Set { line: 4, changes });
    assert_eq!(edited.unwrap(), text("curve=step midpoint=0.3"));
}
