local test = ...
local gumption = require("gumption")
local support = require("support")

local field, raises, same, tree = support.field, support.raises, support.same, support.tree

test("a tree tells what is in it", function()
  local read = gumption.parse([[
## Keeps watch.
tree guard "Gate guard" pace=2 meta.team=red
  selector
    sequence reactive @hunt "Hunt" meta.colour=blue
      can_see? range=4
      chase 3 for=2s
    wait <rest>]])
  same(
    { read.name, read.title, read.description, read.properties },
    { "guard", "Gate guard", "Keeps watch.", { team = "red" } }
  )
  same({ read.parameters, read:variables() }, { { { name = "pace", default = 2 } }, { "rest" } })
  same(read:tasks(), { { name = "can_see", kind = "condition" }, { name = "chase", kind = "action" } })
  local nodes = read:nodes()
  same(field(nodes, "kind"), { "selector", "sequence", "condition", "action", "wait" })
  local hunt = nodes[1].children[1]
  same({ hunt.label, hunt.title, hunt.line, hunt.properties }, { "hunt", "Hunt", 4, { colour = "blue" } })
  same({ hunt.children[2].settings, hunt.parent == nodes[1] }, { { 3, ["for"] = 2 }, true })
  same(tostring(gumption.parse(tostring(read))), tostring(read))
end)

test("variables come from a table or a function", function()
  local function look_up(name)
    return ({ rest = "2s", on = false })[name]
  end
  for _, variables in ipairs({ { rest = gumption.duration(2), on = false }, look_up }) do
    local read = gumption.parse(tree("selector", "  check <on>", "  wait <rest>"), { variables = variables })
    same(support.ticks(gumption.behavior(read):spawn(), 2, 1), "rs")
  end
  raises("<rest>", gumption.behavior, tree("wait <rest>"))
end)

test("a file is read with those that it uses, from the disk or by the game's own function", function()
  local files = { ["main.bt"] = 'use "rest.bt"\ntree main\n  run nap', ["rest.bt"] = "tree nap\n  wait 1s" }
  for name, text in pairs(files) do
    support.write(support.scratch .. "/" .. name, text)
  end
  local function read(path)
    return files[path], "it is lost"
  end
  same(gumption.load(support.scratch .. "/main.bt").trees, { "main", "nap" })
  same(gumption.load("main.bt", { read = read, main = "nap" }).name, "nap")
  raises("cannot read lost.bt: it is lost", gumption.load, "lost.bt", { read = read })
  raises("cannot read lost.bt", gumption.load, "lost.bt")
  raises("has to be read with `gumption.load`", gumption.parse, files["main.bt"])
end)

test("every format opens, however it was saved", function()
  local texts = {
    '{"root": "a", "nodes": {"a": {"id": "a", "name": "Say", "properties": {"times": 2}}}}',
    '<root BTCPP_format="4"><BehaviorTree ID="A"><Say times="2"/></BehaviorTree></root>',
    "\239\187\191tree main\r\n\tSay times=2\r\n",
    "\255\254" .. tree("Say times=2"):gsub(".", "%0\0"),
  }
  for _, text in ipairs(texts) do
    local heard = {}
    local function say(_, settings)
      heard[1] = settings
    end
    gumption.behavior(text, { Say = say }):spawn():tick(0)
    same(heard, { { times = 2 } })
  end
end)

test("an error names its place in the tree, and the game's line", function()
  local function build()
    gumption.behavior(gumption.parse(tree("sequence", "  chaes"), { name = "guard.bt" }), { chase = print })
  end
  raises("trees.lua:%d+: .*guard.bt:3:5.*did you mean `chase`", build)
  raises("there is no option `varables`", gumption.parse, tree("wait 1s"), { varables = {} })
  raises("a tree is a string", gumption.behavior, nil)
  raises("with a colon", gumption.behavior(tree("success")):spawn().tick, 1)
end)

test("a watched file is reloaded, and a broken edit leaves the old tree running", function()
  local path = support.write(support.scratch .. "/watched.bt", tree("running"))
  local behavior = gumption.behavior(gumption.load(path))
  local agent, poll = behavior:spawn(), behavior:watch(path)
  local function edit(line)
    support.write(path, tree(line))
    same(poll(), nil)
    return poll()
  end
  same({ poll(), support.ticks(agent, 1, 1) }, { nil, "r" })
  local is_ok, message = edit("wait soon")
  same({ is_ok, support.ticks(agent, 1, 1) }, { false, "r" })
  support.matches(message, "watched.bt:2")
  same({ (edit("wait 1s")), support.ticks(agent, 1, 1) }, { true, "s" })
end)
