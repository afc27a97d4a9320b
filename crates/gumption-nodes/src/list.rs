//! Turns the list of nodes into the enums over them, so that dispatch is static.

macro_rules! nodes {
    ($($module:ident::$type:ident [$($kind:ident = $spec:ident),*] $(or $variant:ident)?,)*) => {
        /// What a node is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            $($(
                /// A built-in node, which the manual describes under its keyword.
                $kind,
            )*)*
            /// `key $name`, a declaration. It belongs to a subtree, and is under no node.
            Key,
            /// `name?`, a task that is true or false.
            Condition,
            /// `name!`, a task that does something and finishes at once.
            Instant,
            /// `name`, a task that may take many ticks.
            Action,
            /// A node with children that is not built in.
            Custom,
            /// Stands where `Tree::read` could not read a node. It is always an error.
            Invalid,
        }

        /// In the order of the kinds.
        #[doc(hidden)]
        pub static SPECS: &[(Kind, &Spec)] =
            &[$($((Kind::$kind, &$module::$spec),)*)* (Kind::Key, &key::DECLARATION)];

        #[doc(hidden)]
        impl Rule {
            /// `is_imported` is whether the node has a `compat.` setting.
            pub fn read(kind: Kind, is_imported: bool, reader: &mut dyn Reader) -> Option<Self> {
                $(if [$(Kind::$kind),*].contains(&kind) {
                    $(if is_imported {
                        return NodeType::read(reader).map(Self::$variant);
                    })?
                    return NodeType::read(reader).map(Self::$type);
                })*
                match kind {
                    Kind::Condition | Kind::Instant | Kind::Action => NodeType::read(reader).map(Self::Task),
                    Kind::Custom => NodeType::read(reader).map(Self::Custom),
                    _ => None,
                }
            }
        }

        list::dispatch! { $($type($module::$type), $($variant(compat::$variant),)?)* }
    };
}

macro_rules! dispatch {
    ($($name:ident($type:ty),)*) => {
        /// A node's meaning. Its methods are those of [`NodeType`].
        #[doc(hidden)]
        pub enum Rule {
            $($name($type),)*
        }

        #[doc(hidden)]
        impl Rule {
            pub fn lay_out(&self, layout: &mut impl Layout) {
                match self { $(Self::$name(node) => node.lay_out(layout),)* }
            }

            pub fn may_end(&self, outlook: &mut Outlook<'_>) -> Ends {
                match self { $(Self::$name(node) => node.may_end(outlook),)* }
            }

            pub fn explain(&self, why: Why, run: &dyn LastRun) -> Reason {
                match self { $(Self::$name(node) => node.explain(why, run),)* }
            }

            pub fn ahead(&self) -> Ahead<'_> {
                match self { $(Self::$name(node) => node.ahead(),)* }
            }

            pub fn order(&self) -> Order {
                match self { $(Self::$name(node) => node.order(),)* }
            }

            pub fn passes(&self) -> Passes {
                match self { $(Self::$name(node) => node.passes(),)* }
            }

            pub fn carry(&self, carry: &mut Carry<'_>) {
                match self { $(Self::$name(node) => node.carry(carry),)* }
            }

            pub fn likeness(&self) -> Option<u8> {
                match self { $(Self::$name(node) => node.likeness(),)* }
            }

            pub fn plain(&self) -> &dyn core::any::Any {
                match self { $(Self::$name(node) => node.plain(),)* }
            }

            /// The node, if it is an `N` or a variant of one.
            pub fn get<N: NodeType>(&self) -> Option<&N> {
                self.plain().downcast_ref()
            }
        }

        /// What an op does. Its methods are those of [`Step`].
        // A tag of its own, which the machine need not decode before it jumps.
        #[repr(u8)]
        #[doc(hidden)]
        pub enum Code {
            $($name(<$type as NodeType>::Step),)*
        }

        #[doc(hidden)]
        impl Code {
            pub fn of(step: impl Step) -> Self {
                Self::take(&mut Some(step))
            }

            fn take(step: &mut dyn core::any::Any) -> Self {
                let id = (*step).type_id();
                $(if id == core::any::TypeId::of::<Option<<$type as NodeType>::Step>>()
                    && let Some(step) = step.downcast_mut().and_then(Option::take)
                {
                    return Self::$name(step);
                })*
                unreachable!("a step belongs to a node in the list")
            }

            /// Following the outcome is pasted into each arm, where that is mostly known.
            #[inline(always)]
            pub fn run<'a>(&'a self, machine: &mut impl Runner<'a, Self>) -> Flow {
                match self {
                    $(Self::$name(step) => {
                        let mut step = step;
                        loop {
                            let outcome = step.run(machine);
                            machine.follow(outcome)?;
                            match <$type as NodeType>::Step::COMES_IN_ROWS.then(|| machine.next_op()).flatten() {
                                Some(Self::$name(next)) => step = next,
                                _ => return Ok(()),
                            }
                        }
                    })*
                }
            }

            pub fn steady(&self, view: &mut impl View) -> Option<Steady> {
                match self { $(Self::$name(step) => step.steady(view),)* }
            }

            pub fn way(&self, bearing: Bearing) -> Option<Way> {
                match self { $(Self::$name(step) => step.way(bearing),)* }
            }

            #[inline(always)]
            pub fn pass(&self, machine: &mut impl Weigher, memo: &mut u64) -> bool {
                match self { $(Self::$name(step) => step.pass(machine, memo),)* }
            }

            pub fn complete_pass(&self, machine: &mut impl Weigher) {
                match self { $(Self::$name(step) => step.complete_pass(machine),)* }
            }

            pub fn due(&self, view: &mut impl View) -> u64 {
                match self { $(Self::$name(step) => step.due(view),)* }
            }

            pub fn refresh(&self, machine: &mut impl Machine) {
                match self { $(Self::$name(step) => step.refresh(machine),)* }
            }

            pub fn aborted(&self, machine: &mut impl Machine) {
                match self { $(Self::$name(step) => step.aborted(machine),)* }
            }
        }
    };
}

pub(super) use dispatch;
pub(super) use nodes;
