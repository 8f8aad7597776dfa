vim.filetype.add({ extension = { game = "houserules" }, pattern = { [".*%.game%.txt"] = "houserules" } })
