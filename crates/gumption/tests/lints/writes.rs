//! Writes that reach no reader.

use crate::support::{finds, is_clean, told};

#[test]
fn a_misspelt_key_that_is_set_is_underlined_and_named() {
    assert_eq!(
        told("key $alert | sequence | .set $n = 1; $alret = true | .check $alert"),
        "warning[unread-key]: `$alret` is set, but never read
 --> <text>:4:17
4 |     set $n = 1; $alret = true
  |                 ^^^^^^
  = help: did you mean `$alert`? Otherwise, if the game reads it, say so with the line `key $alret`"
    );
    finds("unread-key:3", "key $alert | set $alret = true");
    finds("unread-key:4", "sequence | .set $alert = false | .set $alret = true");
    finds("unread-key:3", "sequence | .set $lastSeen = 1 | .walk to=$last_seen");
    finds("unread-key:3", "key $is_hungry | set $is_hungy = true");
    finds("unread-key:3", "key $alert | run raise $alret | tree raise flag | set $flag = true");
}

#[test]
fn the_game_may_read_a_key_of_the_entry() {
    is_clean("set $mood = 'calm'");
    is_clean("key $alert | key $alret | set $alret = true");
    is_clean("run a | tree a | key $mood global | set $mood = 'calm'");
    for (read, set) in [
        ("pos_x", "pos_y"),
        ("posX", "posY"),
        ("min_speed", "max_speed"),
        ("goal1", "goal2"),
        ("walk", "talk"),
        ("alert", "alerted"),
        ("hp", "mp"),
    ] {
        is_clean(&format!("key ${read} | set ${set} = ${read}"));
    }
}

#[test]
fn nothing_else_can_read_a_called_trees_own_key() {
    finds("unread-key:4", "run a | tree a | set $done = true");
    finds("unread-key:7", "sequence | .run a | .run a | tree a | key $done bool | set $done = true");
    is_clean("run a | tree a | sequence | .set $goal = 1 | .walk to=$goal");
    is_clean("run a | tree a | sequence | .set $n = 1 | .run b $n ($n + 1) | tree b x y | check $y > 0");
    is_clean("run a | tree a | run b $ignored | tree b out | set $out = true");
    is_clean("run a | tree a | find! into=$ignored");
    is_clean("run a | tree a | sequence | .set $n = 1s | .run b $n | tree b m | wait $m");
}

#[test]
fn a_called_tree_does_not_write_its_callers_key() {
    let caller = "key $ammo initial=0 | sequence | .run reload | .check $ammo > 0 | tree reload";
    assert_eq!(
        told(&format!("{caller} | set $ammo = 6")),
        "warning[shadowed-key]: this `$ammo` is the call's own key, and not the `$ammo` that the entry tree reads
 --> <text>:7:7
7 |   set $ammo = 6
  |       ^^^^^
  = help: pass it as an argument, or declare it `global`; if two keys are meant, add the line `key $ammo`"
    );
    finds("shadowed-key:7", &format!("{caller} | count! into=$ammo"));
    finds("shadowed-key:8", &format!("{caller} | sequence | .set $ammo = 6 | .check $ammo > 0"));
    finds("shadowed-key:9", &format!("{caller} | run fill | tree fill | set $ammo = 6"));
    finds("shadowed-key:7", "sequence | .set $ammo = 0 | .run reload | .check $ammo > 0 | tree reload | set $ammo = 6");
    finds(
        "shadowed-key:9",
        "key $n | run a $n | tree a ammo | sequence | .run b | .check $ammo > 0 | tree b | set $ammo = 6",
    );
    is_clean(&format!("{caller} | key $ammo global | set $ammo = 6"));
    is_clean(&format!("{caller} | key $ammo | sequence | .set $ammo = 6 | .check $ammo > 0"));
    is_clean("sequence | .run reload $ammo | .check $ammo > 0 | tree reload ammo | set $ammo = 6");
}

#[test]
fn two_trees_may_each_have_a_counter_of_one_name() {
    is_clean("sequence | .set $i = 0 | .run a | .check $i < 3 | tree a | sequence | .set $i = 5 | .check $i > 0");
}
