-- Drives `gumption lsp` from a headless Neovim that is set up as the manual says, in a copy of `project`.

local function expect(found, wanted)
  assert(vim.deep_equal(found, wanted), ("found %s, wanted %s"):format(vim.inspect(found), vim.inspect(wanted)))
end

local function wait_for(wanted, look)
  vim.wait(60000, function()
    return vim.deep_equal(look(), wanted)
  end)
  expect(look(), wanted)
end

local function problems()
  return vim.tbl_map(function(found)
    return { found.lnum, found.col, found.code }
  end, vim.diagnostic.get(0))
end

local function line(buffer, number)
  return vim.fn.getbufoneline(buffer, number)
end

vim.cmd.edit("guard.bt")
expect(vim.bo.filetype, "gumption")

-- A task that the manifest lacks, a setting after an emoji, and the first one's quick fix.
wait_for({ { 7, 6, "unknown-task" }, { 8, 19, "wrong-setting" } }, problems)
vim.api.nvim_win_set_cursor(0, { 8, 6 })
local function is_preferred(action)
  return action.isPreferred
end
vim.lsp.buf.code_action({ apply = true, filter = is_preferred })
wait_for("      can_see? range=4", function()
  return line("%", 8)
end)

-- Diagnostics follow typing.
vim.cmd("9normal! 0ftrd")
wait_for({}, problems)

-- Completion knows the manifest's tasks.
vim.api.nvim_win_set_cursor(0, { 9, 8 })
local client = vim.lsp.get_clients({ bufnr = 0 })[1]
local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
local chase = vim.iter(client:request_sync("textDocument/completion", place, 60000).result):find(function(item)
  return item.label == "chase"
end)
expect(chase.documentation.value:match("Runs after the player"), "Runs after the player")

-- A rename reaches a file that is not open.
vim.api.nvim_win_set_cursor(0, { 10, 8 })
vim.lsp.buf.rename("patrol")
wait_for({ "    run patrol laps=2", "tree patrol laps" }, function()
  return { line("%", 10), line("lib/moves.bt", 2) }
end)
vim.cmd("silent wall")
local check = vim.system({ "gumption", "check", "guard.bt", "--tasks", "tasks.json", "--deny-warnings" }):wait()
expect(check.code, 0)

-- Colours, from the server and from the syntax file if there is one.
wait_for("type", function()
  return vim.tbl_get(vim.lsp.semantic_tokens.get_at_pos(0, 9, 8) or {}, 1, "type")
end)
if #vim.api.nvim_get_runtime_file("syntax/gumption.vim", false) > 0 then
  local groups = vim.tbl_map(function(at)
    return vim.fn.synIDattr(vim.fn.synID(at[1], at[2], true), "name"):sub(#"gumption" + 1)
  end, { { 1, 1 }, { 3, 1 }, { 4, 6 }, { 5, 7 }, { 6, 3 }, { 8, 7 }, { 8, 16 }, { 8, 22 }, { 9, 13 } })
  expect(groups, { "Include", "Description", "Tree", "Key", "Keyword", "Task", "Setting", "Number", "String" })
end
print("Neovim got its diagnostics, a quick fix, a completion, a rename and colours.\n")
