//! A fighter picks a tactic with a `Selector`, which needs no tree.

use std::time::Duration;

use gumption::utility::{Selector, SelectorError};

#[derive(Debug)]
struct Fighter {
    health: f64,
    danger: f64,
    ammo: f64,
}

impl Fighter {
    /// For attack, retreat and reload. Zero rules a tactic out.
    fn scores(&self) -> [f64; 3] {
        let attack = if self.ammo > 0.0 { self.health } else { 0.0 };
        let retreat = self.danger * (1.0 - self.health);
        let reload = (1.0 - self.ammo) * (1.0 - self.danger);
        [attack, retreat, reload]
    }
}

fn main() -> Result<(), SelectorError> {
    let mut tactics = Selector::builder().option("attack").option("retreat").option("reload").build()?;

    for (fighter, expected) in [
        (Fighter { health: 1.0, danger: 0.5, ammo: 1.0 }, "attack"),
        (Fighter { health: 0.8, danger: 0.5, ammo: 0.0 }, "reload"),
        (Fighter { health: 0.6, danger: 0.9, ammo: 1.0 }, "attack"),
        // Retreat leads, but by less than the margin.
        (Fighter { health: 0.45, danger: 0.9, ammo: 0.6 }, "attack"),
        (Fighter { health: 0.2, danger: 0.9, ammo: 0.4 }, "retreat"),
    ] {
        let tactic = tactics.update(Duration::from_secs(1), &fighter.scores())?.map_or("wait", |choice| choice.name());
        println!("{fighter:?}: {tactic}");
        assert_eq!(tactic, expected);
    }
    Ok(())
}
