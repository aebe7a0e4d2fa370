-- Plays the performer in Neovim, and prints what was seen as JSON.
local seen = {}

local function wait_for(name, look)
  assert(vim.wait(60000, function()
    seen[name] = look()
    return seen[name] ~= nil
  end, 5), "never saw " .. name)
end

local function press(keys)
  vim.api.nvim_feedkeys(vim.api.nvim_replace_termcodes(keys, true, false, true), "mx", false)
end

local function marks()
  local all = {}
  for _, namespace in pairs(vim.api.nvim_get_namespaces()) do
    vim.list_extend(all, vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true }))
  end
  return all
end

local function lit(group, wanted)
  for _, mark in ipairs(marks()) do
    local text = mark[4].hl_group == group and vim.fn.getline(mark[2] + 1):sub(mark[3] + 1, mark[4].end_col)
    if text == wanted then
      return text
    end
  end
end

local function perform()
  local said
  vim.notify = function(message)
    said = message
  end
  require("petrichor").setup()
  require("petrichor").setup({ program = vim.env.PETRICHOR, socket = vim.env.PETRICHOR_SOCKET })
  vim.cmd("edit " .. vim.fn.fnameescape(vim.env.PIECE))
  seen.keyword = vim.fn.synIDattr(vim.fn.synID(vim.fn.line("$"), 1, 1), "name")
  wait_for("firing", function() return lit("PetrichorFiring", "tick") end)
  wait_for("lens", function()
    for _, mark in ipairs(marks()) do
      local text = mark[4].virt_text and mark[4].virt_text[1][1]
      if text and text:match("loops") then
        return text
      end
    end
  end)

  vim.fn.append(vim.fn.line("$"), vim.env.BROKEN_LINE)
  wait_for("diagnostic", function()
    local first = vim.diagnostic.get(0)[1]
    return first and vim.fn.getline(first.lnum + 1):sub(first.col + 1, first.end_col) .. ": " .. first.message
  end)
  vim.cmd("$s/fsat/fast/")
  press("<C-e>")
  wait_for("step", function() return lit("PetrichorStep", "rim") end)
  press("\\s")
  wait_for("stop", function() return said == "stopped" and said or nil end)
  vim.fn.append(vim.fn.line("$"), { "", "play half = s(", "", 'play w = s("cp")' })
  press("G<M-e>")
  wait_for("block", function() return lit("PetrichorStep", "cp") end)
  press("\\h")
  wait_for("hush", function() return said == "hushed" and said or nil end)
end

local fine, failure = pcall(perform)
io.stdout:write(vim.json.encode(fine and seen or { failure = failure }))
vim.cmd("qall!")
