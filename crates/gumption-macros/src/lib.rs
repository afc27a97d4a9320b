//! `#[tasks]` and `#[derive(FromValue)]`. Use them through the `gumption` crate.

mod choice;
mod describe;
mod expand;
mod groups;
mod keys;
mod model;

use proc_macro::TokenStream;
use quote::quote;
use syn::parse::Parser;

/// Makes each method of an `impl` block a task that trees can call by name.
///
/// The block's type is the context that the game hands to each tick. It may have up to three lifetimes.
///
/// | A method that | is | In a tree |
/// | --- | --- | --- |
/// | is `async` and takes `Co<Self>` in place of `self` | an action that is a coroutine | `name` |
/// | takes `&Question` | a composite or decorator | `name`, with children |
/// | else takes `&mut Tick` or a state, or returns `Status` or `Progress` | an action | `name` |
/// | else takes `&mut self` or `&mut Blackboard` | an instant | `name!` |
/// | else returns `f32` or `f64` | a scorer | `consider name` |
/// | else | a condition | `name?` |
///
/// A `&mut` parameter of any other type is the task's **state**: one agent's own, and the
/// default at each start of an action. A `Random` is drawn from the agent's stream. Every other parameter is a **setting**, which a tree gives by name or in
/// order, as a value or as a `$key`. An `Option` may be left out. Doc comments, on settings too, go into the manifest.
///
/// | Attribute | Meaning |
/// | --- | --- |
/// | `#[abort(walk, run)]` | This method is the abort handler of those actions. It may take their state, and their settings by name. |
/// | `#[pause(walk, run)]` | The same for when a `pause` makes those actions stand still. One method may have both. |
/// | `#[default(4.0)]` | On a setting: its value when the tree gives none. |
/// | `#[task(condition)]` | The kind, whatever the signature. Also `instant`, `action` and `scorer`. |
/// | `#[task(targets)]` | Offers the targets of `option ... each=name`: it takes `index: usize` first, and returns an `Option`. |
/// | `#[task(name = "Move To")]` | The name in trees. A keyword goes in backticks: ``"`wait`"``. |
/// | `#[task(skip)]` | An ordinary method. So is any function with neither `self` nor a `Co`. |
///
/// ```
/// use gumption::{Status, Tick};
///
/// struct Miner<'a> { ore: &'a mut u32, noise: &'a mut Vec<String> }
///
/// #[gumption::tasks]
/// impl Miner<'_> {
///     /// Is the bag full?
///     fn loaded(&self, #[default(10)] capacity: u32) -> bool {
///         *self.ore >= capacity
///     }
///
///     fn shout(&mut self, words: &str) {
///         self.noise.push(words.to_owned());
///     }
///
///     fn dig(&mut self, tick: &mut Tick, depth: &mut f32, hardness: f32) -> Result<Status, &'static str> {
///         if hardness > 9.0 {
///             return Err("the rock is too hard");
///         }
///         *depth += tick.seconds() / hardness;
///         Ok(if *depth < 1.0 { Status::Running } else { Status::Success })
///     }
///
///     #[abort(dig)]
///     fn down_tools(&mut self, depth: &mut f32) {
///         self.noise.push(format!("stopped at {depth}"));
///     }
/// }
/// ```
///
/// # Several blocks
///
/// A type has one main block. Each further one is a **group** with a name, and the main block includes it by its path.
///
/// ```
/// struct Guard { arrows: u32 }
///
/// mod combat {
///     #[gumption::tasks(group = Combat)]
///     impl super::Guard {
///         fn shoot(&mut self) { self.arrows -= 1 }
///     }
/// }
///
/// #[gumption::tasks(include(combat::Combat))]
/// impl Guard {
///     fn armed(&self) -> bool { self.arrows > 0 }
/// }
/// # fn main() { assert_eq!(gumption::Manifest::of::<Guard>().tasks().len(), 2) }
/// ```
///
/// # Compiling trees
///
/// With `compile("trees/guard.bt")` on the main block, and the crate `gumption-compile` among the game's dependencies,
/// those trees are checked while the game compiles, and their steady ticks call these methods directly.
#[proc_macro_attribute]
pub fn tasks(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let (mut groups, mut trees) = (groups::Groups::default(), None);
    let parser = syn::meta::parser(|argument| {
        if !argument.path.is_ident("compile") || trees.is_some() {
            return groups.read(&argument);
        }
        let list;
        syn::parenthesized!(list in argument.input);
        list.parse().map(|list| trees = Some(list))
    });
    let parsed = parser.parse(arguments);
    let mut block = syn::parse_macro_input!(item as syn::ItemImpl);
    // The block is kept even after an error, so that the error is the only one.
    let (tasks, errors) = model::read(&mut block);
    let generated = parsed
        .and_then(|()| expand::implement(&block, &tasks, &groups, trees))
        .unwrap_or_else(syn::Error::into_compile_error);
    let errors = errors.into_iter().map(syn::Error::into_compile_error);
    quote!(#block #generated #(#errors)*).into()
}

#[doc(hidden)]
#[proc_macro]
pub fn collect_tasks(input: TokenStream) -> TokenStream {
    describe::collect(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Lets an enum whose variants have no fields be a setting, or the value of a key.
///
/// A tree names a variant in snake case, and any other word is an error that lists the choices. The enum also
/// becomes `Into<Value>`, for `#[default]` and the blackboard.
///
/// ```
/// use gumption::{Behavior, FromValue, Tree};
///
/// #[derive(Clone, Copy, FromValue)]
/// enum Gait { Walk, FullGallop }
///
/// struct Horse { gait: Gait }
///
/// #[gumption::tasks]
/// impl Horse {
///     fn go(&mut self, #[default(Gait::Walk)] gait: Gait) {
///         self.gait = gait;
///     }
/// }
///
/// Behavior::<Horse>::new(&Tree::parse("tree horse\n  go! gait=full_gallop")?)?;
/// # Ok::<(), gumption::Error>(())
/// ```
#[proc_macro_derive(FromValue)]
pub fn from_value(item: TokenStream) -> TokenStream {
    choice::implement(&syn::parse_macro_input!(item)).unwrap_or_else(syn::Error::into_compile_error).into()
}
