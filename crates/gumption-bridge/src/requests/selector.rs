//! The standalone selector.

use gumption::utility::Selector;

use super::unknown;
use crate::{
    data::{Arguments, Data, Fields},
    failure::Result,
    runtime::Runtime,
    things::Thing,
};

pub(super) fn request(runtime: &Runtime, what: &str, mut arguments: Arguments) -> Result<Data> {
    if what == "new" {
        let names: Vec<String> = arguments.take("the options")?;
        let mut builder = names.into_iter().fold(Selector::builder(), |builder, name| builder.option(name));
        let mut options: Fields = arguments.take("the settings")?;
        builder =
            options.take::<Option<_>>("margin")?.into_iter().fold(builder, |builder, margin| builder.margin(margin));
        builder = options.take::<Option<_>>("hold")?.into_iter().fold(builder, |builder, hold| builder.hold(hold));
        options.finish()?;
        return Ok(runtime.things.insert(Thing::Selector(Box::new(builder.build()?))).into());
    }
    runtime.things.selector(arguments.take("the selector")?, |selector| {
        match what {
            "update" => {
                let dt = arguments.take("the time")?;
                let scores = match arguments.take("the scores")? {
                    Data::Map(by_name) => {
                        let mut by_name = Fields(by_name);
                        let scores = selector.options().map(|name| by_name.take(name)).collect::<Result<Vec<_>>>()?;
                        by_name.finish().map(|()| scores)?
                    }
                    in_order => in_order.read("the scores")?,
                };
                selector.update(dt, &scores)?;
            }
            "reset" => selector.reset(),
            "choice" => {}
            _ => return Err(unknown(what)),
        }
        Ok(selector.choice().map(|choice| choice.name()).into())
    })?
}
