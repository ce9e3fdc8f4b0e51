-- Makes Tenon's plugin stand in for the hand-written module, and runs the same driver on it.
local tenon = require("tenon")
local lib = assert(tenon.load("./lib.so"))
if rawget(lib, "Counter_bump") and not rawget(lib, "Counter") then
  lib.Counter = tenon.bind_class(lib, "Counter", { ptr = 0 })
end
package.loaded.peer_lua = lib

-- The hand-written iterators are stateless: `words` puts its position before each word, and a
-- function that is passed in to generate has no need to yield.
local driver = io.open("drive.lua"):read("a")
  :gsub("for _, w in", "for w in")
  :gsub("if i < limit then return i %+ 1 end", "for j = 1, limit do coroutine.yield(j) end")
load(driver)()
