local tasks = require("gumption.tasks")
local values = require("gumption.values")

require("gumption.engine").set_dispatch(require("gumption.dispatch"))

---Decides what game characters do: behavior trees, states, utility AI and plans.
---@class gumption
---@field mods fun(name: string): gumption.Tasks Only in a game in Rust: what mods add to one of its behaviors.
local gumption = {
  parse = require("gumption.tree").parse,
  load = require("gumption.tree").load,
  behavior = require("gumption.behavior").Behavior._build,
  blackboard = require("gumption.blackboard")._new,
  selector = require("gumption.selector")._new,
  debug_link = require("gumption.link")._open,

  condition = tasks.declarer("condition", "tick"),
  instant = tasks.declarer("instant", "tick"),
  action = tasks.declarer("action", "tick"),
  ---An action whose function runs as a coroutine, a new one for each run.
  coroutine = tasks.declarer("action", "run"),
  scorer = tasks.declarer("scorer", "tick"),
  targets = tasks.declarer("targets", "tick"),

  vector = values.vector,
  entity = values.entity,
  duration = values.duration,

  SUCCESS = values.SUCCESS,
  FAILURE = values.FAILURE,
  ---What an action returns to be ticked again.
  RUNNING = values.RUNNING,
}

return gumption
