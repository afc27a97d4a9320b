use crate::trace::Trace;

/// The options of one call: its budget, and where its events go.
///
/// ```
/// # use gumption::*;
/// # let tree = Tree::parse("tree main\n  sequence\n    success\n    success")?;
/// # let mut agent = Behavior::<Plain<()>>::new(&tree)?.spawn();
/// # let (dt, mut context) = (std::time::Duration::ZERO, ());
/// let options = Options::new().budget(1).trace(|event: Event<'_>| println!("{event:?}"));
/// agent.tick_with(dt, &mut context, options);
/// assert!(agent.is_suspended());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Options<R = ()> {
    pub(crate) budget: Option<u32>,
    pub(crate) trace: R,
}

impl Options {
    /// The behavior's own budget, and no trace.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }
}

impl<R: Trace> Options<R> {
    /// Does at most this many steps. A reset ignores it.
    ///
    /// A step is one call into the game, or a constant amount of the engine's own work.
    #[inline]
    pub fn budget(self, steps: u32) -> Self {
        Self { budget: Some(steps), ..self }
    }

    /// Sends every event to `trace`. That changes nothing about what the agent does.
    #[inline]
    pub fn trace<S: Trace>(self, trace: S) -> Options<S> {
        Options { budget: self.budget, trace }
    }
}
