vim.filetype.add({ extension = { bt = "gumption" } })
