---@meta
-- The functions that src/engine.rs defines. A request and a tick return a result, a message if they have failed, and
-- whether there are notices.

---@class gumption.Engine
---@field is_native boolean Whether it can open files and the debug link.
---@field set_dispatch fun(dispatch: function)
---@field own fun(number: integer): userdata
---@field release fun(handle: userdata)
---@field request fun(name: string, ...: any): any, string?, boolean
---@field tick fun(handle: userdata, seconds: number, budget: integer): integer, string?, boolean
---@field take_notices fun(): gumption.Notice[]
local engine = {}

return engine
