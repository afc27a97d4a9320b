//! Prints the rows, and the ratios between them.

use serde_json::json;

use crate::{loading, measure::Row};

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

    let ns = |engine: &str, workload: &str| {
        Some(rows.iter().find(|row| row.engine == engine && row.workload == workload)?.ns)
    };
    let between = |slow: &str, fast: &str, workload: &str| Some(ns(slow, workload)? / ns(fast, workload)?);
    let within = |slow: &str, fast: &str| Some(ns("gumption", slow)? / ns("gumption", fast)?);
    let each = |ratio: &dyn Fn(&str) -> Option<f64>| -> Vec<String> {
        let names = crate::workload::Workload::ALL.map(|workload| workload.name());
        names.into_iter().filter_map(|name| Some(format!("{name} {:.1}x", ratio(name)?))).collect()
    };
    let one = |ratio: Option<f64>| -> Vec<String> { ratio.map(|ratio| format!("{ratio:.2}x")).into_iter().collect() };

    let growth = |shape: &str, figure: fn(&Row) -> f64| -> Vec<String> {
        let at =
            |format, size| rows.iter().find(|row| row.workload == format!("load-{format}-{shape}-{size}")).map(figure);
        let ratio = |format| Some(format!("{format} {:.1}x", 10.0 * at(format, "100k")? / at(format, "10k")?));
        loading::FORMATS.into_iter().filter_map(ratio).collect()
    };
    let scaled =
        |name| Some(format!("{name} {:.1}x", within(&format!("jobs-{name}-10x"), &format!("jobs-{name}-1x"))?));

    let against_hand = |name| Some(format!("{name} {:.1}x", between("gumption", "hand", name)?));

    println!("\n| Measure | Ratio |\n| --- | --- |");
    for (measure, ratios) in [
        ("faster than bonsai-bt", each(&|name| between("bonsai-bt", "gumption", name))),
        ("faster than bhv", each(&|name| between("bhv", "gumption", name))),
        ("time against hand-written", each(&|name| between("gumption", "hand", name))),
        (
            "100,000 guards in Bevy, time against a hand-written system",
            ["bevy-guard", "bevy-dot"].into_iter().filter_map(against_hand).collect(),
        ),
        ("single agents against a crowd", each(&|name| between("gumption-alone", "gumption", name))),
        ("registry against `#[tasks]`", each(&|name| between("gumption-registry", "gumption", name))),
        ("time per agent at 1,000,000 against 10,000", each(&|name| within(&format!("{name}-1m"), name))),
        ("1,000,000 soldiers, two threads against one", one(within("soldier-1m-1-thread", "soldier-1m-2-threads"))),
        ("1,000,000 errands against as many agents of which 99% sleep", one(within("errand-1m", "dozing-1m"))),
        ("snapshot and roll back 10,000 soldiers, against one frame of them", one(within("rollback", "soldier"))),
        (
            "load and build 100,000 nodes against 10,000",
            one(within("load-100k", "load-10k").map(|per_node| per_node * 10.0)),
        ),
        ("the same by format: time, wide", growth("wide", |row| row.ns)),
        ("time, deep", growth("deep", |row| row.ns)),
        ("bytes, wide", growth("wide", |row| row.bytes)),
        ("bytes, deep", growth("deep", |row| row.bytes)),
        (
            "job board, time per worker at 10x against 1x",
            ["busy", "choosy", "idle"].into_iter().filter_map(scaled).collect(),
        ),
    ] {
        if !ratios.is_empty() {
            println!("| {measure} | {} |", ratios.join(", "));
        }
    }
}
