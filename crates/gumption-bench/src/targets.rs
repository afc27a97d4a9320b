//! The figures that follow from the rows, and what each should be.

use self::Target::{AtLeast, AtMost};
use crate::{loading, measure::Row, planning, workload::Workload};

#[derive(Clone, Copy)]
pub(crate) enum Target {
    None,
    AtMost(f64),
    AtLeast(f64),
}

pub(crate) struct Measure {
    pub name: String,
    pub value: f64,
    pub unit: &'static str,
    pub target: Target,
}

/// An engine and a workload.
type Key<'a> = (&'a str, &'a str);

struct Table<'a> {
    rows: &'a [Row],
    measures: Vec<Measure>,
}

/// Those whose rows were run.
pub(crate) fn measures(rows: &[Row]) -> Vec<Measure> {
    let mut table = Table { rows, measures: Vec::new() };
    table.against_others();
    table.room();
    table.growth();
    table.planning();
    table.measures
}

impl Table<'_> {
    fn against_others(&mut self) {
        let by_hand = [
            ("villager", 3.0, 2.0),
            ("trooper", 3.0, 2.0),
            ("errand", 2.5, 1.5),
            ("soldier", 4.0, 1.5),
            ("sentry", 5.0, 1.5),
            ("deep", 3.0, 1.5),
        ];
        for (name, most, _) in by_hand {
            self.ratio(
                format!("{name}, loaded at run time, against hand-written"),
                ("gumption", name),
                ("hand", name),
                AtMost(most),
            );
        }
        for (name, _, most) in by_hand {
            self.ratio(
                format!("{name}, compiled, against hand-written"),
                ("gumption-compiled", name),
                ("hand", name),
                AtMost(most),
            );
        }
        for (name, least) in [("errand", 30.0), ("sentry", 150.0), ("deep", 100.0)] {
            self.ratio(
                format!("{name}, compiled, faster than bonsai-bt"),
                ("bonsai-bt", name),
                ("gumption-compiled", name),
                AtLeast(least),
            );
            self.ratio(
                format!("{name}, compiled, faster than bhv"),
                ("bhv", name),
                ("gumption-compiled", name),
                Target::None,
            );
        }
        let utility = "bevy-utility";
        self.ratio(
            "utility in Bevy, faster than big-brain",
            ("big-brain", utility),
            ("gumption", utility),
            AtLeast(10.0),
        );
        for name in ["bevy-guard", "bevy-dot"] {
            self.ratio(
                format!("{name}, against a hand-written system"),
                ("gumption", name),
                ("hand", name),
                AtMost(2.0),
            );
            let compiled = format!("{name}, compiled, against a hand-written system");
            self.ratio(compiled, ("gumption-compiled", name), ("hand", name), AtMost(2.0));
        }
        for name in Workload::ALL.map(Workload::name) {
            self.ratio(
                format!("{name}, registry against `#[tasks]`"),
                ("gumption-registry", name),
                ("gumption", name),
                AtMost(1.7),
            );
        }
    }

    fn room(&mut self) {
        let bytes = [("villager", 112.0), ("errand", 40.0), ("soldier", 40.0), ("sentry", 40.0), ("deep", 40.0)];
        for (name, most) in bytes {
            self.add(
                format!("{name}, bytes an agent"),
                self.row(("gumption", name)).map(|row| row.bytes),
                "",
                AtMost(most),
            );
        }
        let worker = self.row(("gumption", "jobs-busy-1x")).map(|row| row.bytes);
        self.add("bytes of a job board's worker with its ten requests", worker, "", AtMost(1500.0));
        for name in Workload::ALL.map(Workload::name).into_iter().chain(["spawn"]) {
            let allocations = self.row(("gumption", name)).map(|row| (row.allocs * 1000.0).round());
            self.add(format!("{name}, allocations in a thousand"), allocations, "", AtMost(0.0));
        }
    }

    fn growth(&mut self) {
        let own = |workload| ("gumption", workload);
        for name in Workload::ALL.map(Workload::name) {
            let measure = format!("{name}, time an agent at 1,000,000 against 10,000");
            self.ratio(measure, ("gumption", &format!("{name}-1m")), own(name), AtMost(1.3));
        }
        for name in ["soldier", "villager"] {
            let [one, two] = ["1-thread", "2-threads"].map(|threads| format!("{name}-1m-{threads}"));
            self.ratio(
                format!("1,000,000 {name}s, two threads against one"),
                ("gumption", &one),
                ("gumption", &two),
                AtLeast(1.8),
            );
        }
        self.ratio(
            "1,000,000 errands against as many agents of which 99% sleep",
            own("errand-1m"),
            own("dozing-1m"),
            AtLeast(20.0),
        );
        self.ratio(
            "snapshot and roll back 10,000 soldiers, against one frame",
            own("rollback"),
            own("soldier"),
            Target::None,
        );

        let load = |name: &str| {
            Some(10.0 * self.time(("gumption", &format!("{name}-100k")), ("gumption", &format!("{name}-10k")))?)
        };
        let by_format = loading::FORMATS
            .into_iter()
            .flat_map(|format| loading::SHAPES.map(|shape| format!("load-{format}-{shape}")));
        let (plain, worst) = (load("load"), by_format.filter_map(|name| load(&name)).reduce(f64::max));
        self.add("load and build 100,000 nodes against 10,000", plain, "x", AtMost(12.0));
        self.add("the same for the worst format and shape", worst, "x", Target::None);
        for name in ["busy", "choosy", "idle"] {
            let [large, small] = [10, 1].map(|scale| format!("jobs-{name}-{scale}x"));
            let measure = format!("job board, time a {name} worker at 10x against 1x");
            self.ratio(measure, ("gumption", &large), ("gumption", &small), Target::None);
        }
    }

    fn planning(&mut self) {
        for (problem, peer) in planning::PROBLEMS {
            let names = planning::STEPS.map(|steps| planning::workload(problem, steps));
            for name in &names {
                self.ratio(format!("{name}, faster than {peer}"), (peer, name), ("gumption", name), AtLeast(5.0));
                let allocations = self.row(("gumption", name)).map(|row| (row.allocs * 1000.0).ceil());
                self.add(format!("{name}, allocations in a thousand plans"), allocations, "", AtMost(0.0));
            }
            let [short, .., long] = &names;
            for engine in ["gumption", peer] {
                self.ratio(
                    format!("{long} against {short}, on {engine}"),
                    (engine, long),
                    (engine, short),
                    Target::None,
                );
            }
        }
    }

    fn row(&self, (engine, workload): Key<'_>) -> Option<&Row> {
        self.rows.iter().find(|row| row.engine == engine && row.workload == workload)
    }

    fn time(&self, slow: Key<'_>, fast: Key<'_>) -> Option<f64> {
        Some(self.row(slow)?.ns / self.row(fast)?.ns)
    }

    fn ratio(&mut self, name: impl Into<String>, slow: Key<'_>, fast: Key<'_>, target: Target) {
        self.add(name, self.time(slow, fast), "x", target);
    }

    fn add(&mut self, name: impl Into<String>, value: Option<f64>, unit: &'static str, target: Target) {
        self.measures.extend(value.map(|value| Measure { name: name.into(), value, unit, target }));
    }
}
