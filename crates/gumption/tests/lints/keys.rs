//! Keys that are read and not written.

use crate::support::{finds, is_clean, told};

#[test]
fn a_called_trees_own_key_must_be_written_by_something() {
    finds("unwritten-key:6", "sequence | .set $ammo = 3 | .run a | tree a | check $ammo > 0");
    finds("unwritten-key:5", "run a | tree a | key $time duration | wait $time");
    finds("unwritten-key:6", "run a | tree a | run b $own | tree b given | check $given");
    finds("unwritten-key:4", "run a | tree a | ensure $path | .plan!");
    finds("unwritten-key:4", "run a | tree a | walk speed=($pace * 2)");
    is_clean("sequence | .set $ammo = 3 | .run a $ammo | tree a ammo | check $ammo > 0");
    is_clean("run a | tree a | key $ammo global | check $ammo > 0");
    is_clean("run a | tree a | key $ammo initial=3 | check $ammo > 0");
    is_clean("run a | tree a | sequence | .run b $own | .check $own | tree b out | set $out = true");
    is_clean("key $n | run a ($n + 1) | tree a n | check $n > 0");
}

#[test]
fn what_needs_a_value_cannot_give_the_first() {
    finds("unwritten-key:4", "run a | tree a | set $laps += 1");
    is_clean("run a | tree a | set $laps = 0; $laps += 1");
    is_clean("run a | tree a | set $laps = has($laps) ? $laps + 1 : 1");
}

#[cfg(feature = "xml")]
#[test]
fn xml_cannot_declare_keys_so_they_are_told_together() {
    let nodes = "<Sequence><ScriptCondition code='a == b'/><Script code='c := d'/></Sequence>";
    let tree = gumption::Tree::parse(&format!("<root><BehaviorTree>{nodes}</BehaviorTree></root>")).unwrap();
    let review = gumption::lint::Linter::new().review(&tree);
    let messages: Vec<_> = review.diagnostics().iter().map(|found| found.message()).collect();
    assert_eq!(messages, ["the game must write what the tree only reads: `a`, `b`, `d`"]);
}

#[test]
fn whatever_is_not_known_may_write() {
    is_clean("run a | tree a | ensure $path | .plan! $path");
    is_clean("run a | tree a | ensure $path | .plan! into=($path)");
    is_clean("run a | tree a | sequence | .set $n = <first> | .check $n > 0");
    is_clean("run a | tree a | utility | .option o each=foes into=$foe | ..consider ($foe == 1) | ..check $foe == 1");
    is_clean("run a | tree a | selector | .check has($n) | .run a2 $n | tree a2 n | limit 1 | .set $n = 1");
}

#[test]
fn a_key_that_some_callers_give_is_optional() {
    is_clean("sequence | .run a compat.ports | .run a goal=1 compat.ports | tree a | check has($goal)");
    finds("unwritten-key:4", "run a compat.ports | tree a | check has($goal)");
}

#[test]
fn the_game_may_write_the_entrys_keys_so_an_undeclared_one_is_a_hint() {
    finds("undeclared-key:3", "sequence | .check $health < 30 | .check $health > 0");
    is_clean("key $health | check $health < 30");
    is_clean("tree main health | check $health < 30");
    is_clean("sequence | .check $health < 30 | .set $health = 100");
}

#[test]
fn a_slip_is_underlined_and_named() {
    assert_eq!(
        told("key $health | check 0 < $helth"),
        "hint[undeclared-key]: `$helth` is read, but nothing in the tree writes it
 --> <text>:3:13
3 |   check 0 < $helth
  |             ^^^^^^
  = help: did you mean `$health`? Otherwise, if the game writes it, say so with the line `key $helth`"
    );
}

#[test]
fn a_signal_or_a_target_that_goes_into_a_key_writes_it() {
    is_clean("sequence | .receive hit into=$damage | .check $damage > 5");
    is_clean("sequence | .await hit into=$damage | .check $damage > 5");
    is_clean("for $post each=posts | .check $post == 1");
    is_clean("sequence | .run a x=$y | .check $y | tree a x | await hit into=$x");
    finds("undeclared-key:2", "await ($gold > 10)");
}
