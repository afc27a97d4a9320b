//! Prints the rows, and what follows from them beside its target.

use serde_json::json;

use crate::{
    measure::Row,
    targets::{self, Measure, Target},
};

pub(crate) fn json(rows: &[Row]) {
    for Row { engine, workload, ns, bytes, allocs, checksum } in rows {
        println!(
            "{}",
            json!({ "engine": engine, "workload": workload, "ns": ns, "bytes": bytes, "allocs": allocs, "checksum": checksum })
        );
    }
}

pub(crate) fn tables(rows: &[Row]) {
    println!("| Workload | Engine | ns | Bytes | Allocations | Checksum |\n| --- | --- | ---: | ---: | ---: | ---: |");
    for Row { engine, workload, ns, bytes, allocs, checksum } in rows {
        println!("| {workload} | {engine} | {ns:.1} | {bytes:.0} | {allocs:.2} | {checksum} |");
    }

    println!("\n| Measure | Result | Target | |\n| --- | ---: | ---: | --- |");
    for Measure { name, value, unit, target } in targets::measures(rows) {
        let figure =
            |value: f64| if unit == "x" && value < 20.0 { format!("{value:.2}x") } else { format!("{value:.0}{unit}") };
        let (target, verdict) = match target {
            Target::None => (String::new(), ""),
            Target::AtMost(most) => (format!("at most {most}{unit}"), if value <= most { "met" } else { "**missed**" }),
            Target::AtLeast(least) => {
                (format!("at least {least}{unit}"), if value >= least { "met" } else { "**missed**" })
            }
        };
        println!("| {name} | {} | {target} | {verdict} |", figure(value));
    }
}
