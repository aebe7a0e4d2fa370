vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, { pattern = "*.petri", command = "setfiletype petri" })
