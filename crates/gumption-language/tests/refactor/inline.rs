use crate::support::{case, gives, one, refuses};

#[test]
fn arguments_are_written_as_their_places_need_them() {
    let tree = "tree go to word n=-2 pause=1s..2s\n  sequence\n    say! $word line=$word\n    check $word != \"\" and 1 -$n > $to\n    wait $pause\n    \
        utility\n      option a\n        consider $n from=-4\n        walk $to\n";
    let body = "sequence @here \"Go\" # now\n    say! `two words` line=\"two words\"\n    check \"two words\" != \"\" and 1 -(-2) > $goal\n    wait 1s..2s\n    \
        utility\n      option a\n        consider (-2) from=-4\n        walk $goal\n";
    let text = format!("tree main\n  |run go ($goal) word=\"two words\" @here \"Go\" # now\n{tree}");
    gives(one(&text).inline(), &[&format!("tree main\n  {body}{tree}")]);
}

#[test]
fn private_keys_and_labels_stay_apart_and_globals_join() {
    let lib = "tree knock\n\tkey $n int initial=0\n\tkey $all int initial=5 global\n\tlimit 2 @a\n\t\tset $n += 1; $all += 1\n";
    let main = "use \"lib.bt\"\ntree main\n  key $all\n  random @a\n    |run knock weight=2\n    say! $n\n";
    let after = "use \"lib.bt\"\ntree main\n  key $all int initial=5\n  key $n_2 int initial=0\n  random @a\n    \
        limit 2 @a_2 weight=2\n      set $n_2 += 1; $all += 1\n    say! $n\n";
    gives(case(&[("lib.bt", lib), ("main.bt", main)]).inline(), &[after]);
}

#[test]
fn what_would_behave_otherwise_is_refused() {
    refuses(one("tree main\n  |run a ($x + 1)\ntree a n\n  say! $n\n").inline(), "`n` is computed once");
    refuses(one("tree main\n  |run a\ntree a\n  sequence\n    x\n    run a\n").inline(), "`a` runs itself");
    refuses(
        one("tree main\n  run a\ntree a\n  sequence\n    say! $n\n    |run b\ntree b\n  key $n global\n  say! $n\n")
            .inline(),
        "the name `n` is taken",
    );
    refuses(one("tree main\n  random\n    |run a\ntree a\n  lift weight=3\n").inline(), "`weight=` at main.bt:5");
    refuses(
        one("tree main\n  |run a hit\ntree a what\n  send $what\n").inline(),
        "main.bt:4 would be read as another node",
    );
    refuses(one("tree main\n  |run a\n").inline(), "there is no tree `a`");
    refuses(one("tree main\n  |walk\n").inline(), "only a `run`");
}
