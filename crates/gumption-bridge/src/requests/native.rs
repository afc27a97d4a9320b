//! Files on disk, and the debug link.

use gumption::{Badge, DebugLink, EntityId, Tree, TreeFile};

use super::unknown;
use crate::{
    data::{Arguments, Data},
    failure::Result,
    runtime::{Change, Runtime},
    things::Thing,
};

pub(super) fn request(runtime: &Runtime, name: &str, mut arguments: Arguments) -> Result<Data> {
    let things = &runtime.things;
    let keep = |tree| things.insert(Thing::Tree(tree));
    let link = |arguments: &mut Arguments| things.link(arguments.take("the link")?, |link| link.clone());
    match name {
        "file.load" => return Ok(keep(Tree::load(arguments.take::<String>("the path")?)?).into()),
        "file.watch" => {
            let mut file = TreeFile::new(arguments.take::<String>("the path")?);
            file.path().metadata().map_err(|cause| format!("cannot read {}: {cause}", file.path().display()))?;
            file.read();
            return Ok(things.insert(Thing::File(Box::new(file))).into());
        }
        "file.changed" => return Ok(things.file(arguments.take("the file")?, TreeFile::changed)?.map(keep).into()),
        "link.open" => {
            let name: Option<String> = arguments.take("the name")?;
            let link = name.map_or_else(DebugLink::open, |name| DebugLink::named(&name))?;
            return Ok(things.insert(Thing::Link(link)).into());
        }
        "link.is_paused" => return Ok(link(&mut arguments)?.is_paused().into()),
        "link.attach" => link(&mut arguments)?.attach(&things.behavior(arguments.take("the behavior")?)?),
        "link.name" => {
            let (link, entity): (_, EntityId) = (link(&mut arguments)?, arguments.take("what to name")?);
            let name: Option<String> = arguments.take("the name")?;
            name.map_or_else(|| link.forget_name(entity), |name| link.name(entity, name));
        }
        "link.name_squad" => {
            let link = link(&mut arguments)?;
            let board = things.board(arguments.take("the squad")?, |own| own.board.clone())?;
            link.name_squad(&board, arguments.take::<String>("the name")?);
        }
        "link.describe" => {
            let address = (arguments.take("the agent")?, arguments.take("the agent")?);
            let badge = Badge::new(arguments.take::<String>("the name")?);
            let at = arguments.take::<Option<f64>>("x")?.zip(arguments.take::<Option<f64>>("y")?);
            let badge = at.into_iter().fold(badge, |badge, (x, y)| badge.at(x as f32, y as f32));
            runtime.change(address, Change::Describe(badge))?;
        }
        _ => return Err(unknown(name)),
    }
    Ok(Data::Nil)
}
