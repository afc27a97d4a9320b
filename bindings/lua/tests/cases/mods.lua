local test = ...
local gumption = require("gumption")
local support = require("support")

local logged, raises, same, tree = support.logged, support.raises, support.same, support.tree

test("mods add children to a subtree or a labelled node while agents run, and take them away", function()
  local trees =
    { [tree("selector", "  reactions", "  idle")] = "selector", [tree("selector @reactions", "  idle")] = false }
  for text, subtree in pairs(trees) do
    local behavior = gumption.behavior(text, { idle = logged("idle"), reactions = subtree or nil })
    local agent, is_music_on = behavior:spawn({}), false
    agent:tick(1)
    local hears_music = gumption.condition(function()
      return is_music_on
    end)
    local remove = behavior:children("reactions"):prepend({ "sequence", hears_music, logged("dance") })
    agent:tick(1)
    same(agent.context, { "start idle" })
    is_music_on = true
    agent:tick(1)
    behavior:children("reactions"):append([[
      sequence
        wait 1s
        failure
    ]])
    agent:tick(0)
    remove()
    agent:tick(1)
    same(agent.context, { "start idle", "abort idle", "start dance", "abort dance", "start idle" })
  end
end)

test("a task that is bound anew gets its abort through the old one", function()
  local tasks = { work = logged("old"), other = logged("other") }
  local behavior = support.build(tree("parallel", "  work", "  other"), tasks, { allow_unbound = true })
  local agent = behavior:spawn({})
  agent:tick(1)
  behavior:bind("work", logged("passing"))
  behavior:bind({ work = gumption.parse("tree job\n  new"), new = logged("new") })
  support.collect()
  agent:tick(1)
  same(
    { behavior:unbind("work"), behavior:unbind("work"), behavior:unbound() },
    { true, false, { { name = "work", kind = "action" } } }
  )
  agent:tick(1)
  same(agent.context, { "start old", "start other", "abort old", "start new", "abort new", "abort other" })
end)

test("a key that a reload has added can be set at once", function()
  local behavior = gumption.behavior(tree("work"), { work = logged("work") })
  local agent, crowd = behavior:spawn({}), behavior:crowd()
  agent:tick(1)
  behavior:reload(tree("check $n"))
  agent:set("n", true)
  same({ agent.context, crowd:spawn({}, { keys = { n = true } }):get("n") }, { { "start work", "abort work" }, true })
end)

test("a change that is refused changes nothing", function()
  local behavior = gumption.behavior(tree("selector @top", "  work"), { work = logged("work") })
  local agent, top, cycle = behavior:spawn({}), behavior:children("top"), { "sequence" }
  cycle[2] = cycle
  agent:tick(1)
  raises("`work` is not bound", behavior.unbind, behavior, "work")
  raises("`misspelt` is not bound", top.prepend, top, { "sequence", logged("mod"), "misspelt" })
  raises("a task must be", top.append, top, cycle)
  raises("a task must be", top.append, print)
  raises("must be a duration", behavior.reload, behavior, tree("wait soon"))
  same({ support.ticks(agent, 1, 1), agent.context }, { "r", { "start work" } })
end)
