//! `gumption test`

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::value_parser;

use crate::{
    error::{Error, Result},
    scenario::{self, Outcome, Runner, Scenario},
    show::terminal::{self, BAD, GOOD, Printable, paint},
    watch::Watch,
};

#[derive(clap::Args)]
pub(crate) struct Test {
    /// Scenario files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Cut every tick into calls of this many steps, which must change nothing
    #[arg(long, value_name = "STEPS", value_parser = value_parser!(u32).range(1..))]
    budget: Option<u32>,
}

impl Test {
    pub(super) fn execute(self) -> Result<ExitCode> {
        let mut output = terminal::output();
        let (mut passed, mut failed) = (0, 0);
        for (path, found) in scenario::find(&self.paths) {
            match found.and_then(|()| self.test(&path)) {
                Ok(()) => passed += 1,
                Err(error) => {
                    failed += 1;
                    writeln!(
                        output,
                        "{} {}\n{error}\n",
                        paint(BAD.bold(), "FAIL"),
                        Printable(&path.to_string_lossy())
                    )?;
                }
            }
        }
        if passed + failed == 0 {
            terminal::tell(Error::new("no scenario was found").help("a scenario is a file that ends in `.json`"));
        }
        let (style, code) =
            if passed > 0 && failed == 0 { (GOOD, ExitCode::SUCCESS) } else { (BAD, ExitCode::FAILURE) };
        writeln!(output, "{}", paint(style, format!("{passed} passed, {failed} failed")))?;
        Ok(code)
    }

    fn test(&self, path: &Path) -> Result<()> {
        let mut scenario = Scenario::load(path)?;
        if let Some(budget) = self.budget {
            scenario.settle_within(budget);
        }
        let expectations =
            scenario.expect.take().filter(|entries| !entries.is_empty()).ok_or_else(|| {
                Error::new("the scenario expects nothing").help("give `expect` an entry for each tick")
            })?;
        let mut runner = Runner::new(scenario)?;
        for (tick, expectation) in expectations.iter().enumerate() {
            let record = runner.tick(&mut Watch::default())?;
            expectation.compare(tick, Outcome::of(&record, runner.tree())).map_err(|difference| {
                record.faults().take(1).fold(difference, |difference, fault| difference.note("fault", fault))
            })?;
        }
        Ok(())
    }
}
