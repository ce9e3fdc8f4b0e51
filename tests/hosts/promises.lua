-- lua promises.lua PLUGIN NAME: checks one promise of the Lua host.
local tenon = require("tenon")
local equal, raises, joined = table.unpack((require("checks")))
local lib = assert(tenon.load(arg[1]))
local promise = {}

function promise.atoms_keep_their_types()
  for _, value in ipairs { 7, math.mininteger, 7.0, "a\0\255", "", true, false } do
    equal(lib.same(value), value)
  end
  equal(lib.same(nil), nil)
  equal(lib.power(2, 70), "1180591620717411303424")
  equal(lib.power(lib.power(2, 70), 0), 1)
  equal(lib.count(table.unpack({}, 1, 500)), 500)
end

function promise.tables_are_copied_with_their_sharing_and_cycles()
  local shared = { 1, 2 }
  local original = { shared, { key = shared, [shared] = 3.5 } }
  original[3] = original
  local copy = lib.same(original)
  assert(copy ~= original and copy[3] == copy and copy[2].key == copy[1])
  equal(copy[2][copy[1]], 3.5)
  equal(lib.same({ 1, nil, 3 })[3], 3)
  equal(lib.assortment().point.x, 0.5)
  equal(lib.assortment().set[1], true)
end

function promise.tables_that_nest_too_deeply_are_refused()
  local deep = {}
  for _ = 1, 100000 do deep = { deep } end
  raises("nest more than 1000", lib.same, deep)
  raises("nest more than 1000", lib.nest, 100000)
  equal(#lib.nest(1000), 1)
  raises("cannot pass a userdata", lib.same, io.stdout)
end

function promise.a_table_is_what_its_parameter_asks_for()
  equal(lib.sizes({}, {}), 0)
  equal(lib.sizes({ "a", "b" }, lib.assortment().set), 21)
  raises("argument 's' must be a set", lib.sizes, {}, { "a" })
end

function promise.a_value_with_no_counterpart_is_blamed_on_its_parameter()
  raises("plus: argument 'b': cannot pass a thread", lib.plus, 1, { { coroutine.running() } })
end

function promise.the_sql_plugins_store_false_as_zero()
  local db <close> = tenon.load("sqlite").open(":memory:")
  db:define("odd", function(x) return x % 2 == 1 end)
  for row in db:rows("select ? = 0, odd(2) = 0, ? is null", false, nil) do
    equal(table.concat(row), "111")
  end
end

function promise.a_null_that_a_query_gives_is_stored_as_null()
  local db <close> = tenon.load("sqlite").open(":memory:")
  db:execute("create table t(a, b, c)")
  db:define("same", function(x) return x end)
  for row in db:rows("select null, 0, same(null)") do
    assert(#row == 3 and not row[1])
    db:execute("insert into t values (?, ?, ?)", table.unpack(row))
  end
  for row in db:rows("select typeof(a), typeof(b), typeof(c) from t") do
    equal(table.concat(row, " "), "null integer null")
  end
end

function promise.a_table_loses_none_of_its_nulls()
  for _, length in ipairs { 1, 3, 100 } do
    local nulls = {}
    for i = 1, length do nulls[i] = tenon.null end
    local list = lib.same(lib.same { lib.same(nulls) }[1])
    assert(#list == length and list[1] == nil)
    equal(select(2, joined(pairs(list)):gsub("%d+", "")), length)
    for i = 1, 70 do table.insert(list, i) end
    equal(lib.same(list)[length + 70], 70)
  end
  local keyed = lib.same { a = tenon.null, b = false, [tenon.null] = 1 }
  assert(keyed.a == tenon.null and keyed.b == false and keyed[tenon.null] == 1)
end

function promise.failure_is_nil_and_a_reason()
  equal(select("#", lib.refuse("plain")), 1)
  equal(select(2, lib.refuse("reason")), "out of luck")
  equal(select(2, lib.refuse("plain")), nil)
  assert(select(2, tenon.load("./absent.so")):find("absent.so"))
end

function promise.errors_are_lua_errors_and_leave_the_runtime_usable()
  raises("refuse: Invalid value; offending value: 7 (error 205)", lib.refuse, "error")
  raises("beyond saving", lib.refuse, "fatal")
  raises("plus", function() return lib.pluss end)
  equal(lib.plus(2), 3)
end

function promise.generators_drive_for()
  equal(joined(lib.span(1, 4)), "1 2 3 4")
  equal(joined(lib.each(nil, "a", 2)), "null a 2")
  for position, word in lib.located(" be") do equal(position .. word, "2be") end
  equal(joined(lib.one_then("plain")), "1")
  raises("out of luck", joined, lib.one_then("reason"))
  raises("beyond saving", joined, lib.one_then("fatal"))
  equal(lib.unfinished(), 0)
end

function promise.leaving_a_loop_closes_its_generator()
  collectgarbage("stop")
  for _ in lib.span(1, 9) do
    equal(lib.unfinished(), 1)
    break
  end
  raises("early", function() for _ in lib.span(1, 9) do error("early") end end)
  equal(lib.unfinished(), 0)

  local step, state = lib.span(1, 9)
  equal(step(state), 1)
  state = nil
  collectgarbage()
  equal(lib.unfinished(), 0)
  raises("iterator state expected", step, io.stdout)
end

function promise.loops_over_one_function_do_not_meet()
  local step, state = lib.each(1, 2)
  equal(joined(step, state), "1 2")
  local later, its_state = lib.each(3, 4)
  equal(select("#", step(state)), 0)
  equal(later(its_state), 3)
  raises("iterator state expected", later)

  local seen = {}
  for a in lib.each("a", "b") do
    for b in lib.each(1, 2, 3) do
      seen[#seen + 1] = a .. b
      if b == 2 then break end
    end
    collectgarbage()
  end
  equal(table.concat(seen, " "), "a1 a2 b1 b2")
  equal(joined(later, its_state), "4")
end

function promise.loops_in_any_order_give_their_own_results()
  math.randomseed(8)
  local open = {}
  for round = 1, 20000 do
    local slot, action = math.random(4), math.random(10)
    local loop = open[slot]
    if not loop or action == 1 then
      local step, state = lib.each(round, round + 1)
      open[slot] = { step = step, state = state, next = round, last = round + 1 }
    elseif action == 2 then
      collectgarbage("step")
    else
      equal(loop.step(loop.state), loop.next <= loop.last and loop.next or nil)
      loop.next = loop.next + 1
    end
  end
end

function promise.a_loop_that_is_left_early_lets_go_of_its_arguments()
  for _ = 1, 100 do
    for _ in lib.each(1, lib.tally()) do break end
  end
  tenon.collect()
  assert(lib.unfinished() < 3)
end

function promise.results_of_every_size_come_whole()
  for _, length in ipairs { 0, 1, 1023, 1024, 1025, 5000 } do
    local text = ("x"):rep(length)
    equal(lib.same(text), text)
    equal(table.concat(lib.same { "a", text, "", "b" }), "a" .. text .. "b")
  end
  for count = 0, 70 do
    local items = {}
    for i = 1, count do items[i] = ({ i, i + 0.5, tostring(i), true, false })[i % 5 + 1] end
    local copy = lib.same(items)
    equal(#copy, count)
    for i = 1, count do equal(copy[i], items[i]) end
    equal(joined(lib.each(table.unpack(items))), joined(lib.each(table.unpack(copy))))
  end
end

function promise.many_arguments_come_whole()
  for _, count in ipairs { 17, 80, 1000, 1001 } do
    local items = {}
    for i = 1, count do items[i] = i end
    for _, last in ipairs { 0.5, "text", {} } do
      items[count] = last
      equal(lib.count(table.unpack(items)), count)
    end
  end
  raises("plus", lib.plus, lib.tally(), table.unpack({}, 1, 40))
end

function promise.only_keys_from_one_up_make_a_list()
  equal(lib.same({ 1, 2, more = 3 }).more, 3)
  equal(lib.same({ 1, ["2"] = 2 })["2"], 2)
  equal(table.concat(lib.same { [3] = "c", [2] = "b", [1] = "a" }), "abc")
  local sparse, row = {}, { 1, 2 }
  for power = 0, 50 do sparse[1 << power] = power end
  equal(lib.same(sparse)[1 << 50], 50)
  local matrix = lib.same { row, row }
  assert(matrix[1] == matrix[2])
end

function promise.an_error_in_a_cleanup_is_raised_on_leaving_the_loop()
  raises("untidy: cannot flush", function() for _ in lib.untidy() do break end end)
end

function promise.handles_have_methods_and_close()
  local kept
  do
    local tally <close> = lib.tally(1)
    kept = tally
    equal(tally:add(2), 3)
    equal(joined(tally:upto()), "1 2 3")
    equal(lib.same(tally), tally)
    assert(tostring(tally):find("Tally"))
  end
  equal(lib.unfinished(), 0)
  raises("Already closed", kept.add, kept, 1)
  raises("must be a Tally handle", kept.add, 1, 1)
  kept:close()
end

function promise.dropped_handles_are_collected()
  for _ = 1, 20000 do lib.tally() end
  assert(lib.unfinished() < 5000)
  tenon.collect()
  assert(lib.unfinished() < 5)
end

local function stays_small(action)
  for _, mode in ipairs { "generational", "incremental" } do
    collectgarbage(mode)
    local most = 0
    for i = 1, 200000 do
      action()
      if i % 1000 == 0 then most = math.max(most, collectgarbage("count")) end
    end
    assert(most < 500, most)
  end
end

function promise.dropped_handles_do_not_pile_up()
  stays_small(lib.tally)
end

function promise.finished_loops_do_not_pile_up()
  stays_small(function() for _ in lib.span(1, 1) do end end)
end

function promise.what_a_dropped_iterator_keeps_counts_toward_luas_collection()
  local lua_heap, load, most = ("x"):rep(1 << 20), ("x"):rep(1 << 18), 0
  for _ = 1, 500 do
    local step, state = lib.one_then(load)
    step(state)
    most = math.max(most, lib.unfinished())
  end
  assert(most < 100 and #lua_heap > 0, most)
end

function promise.what_a_handle_keeps_counts_toward_luas_collection()
  local lua_heap, load, alive = ("x"):rep(1 << 20), ("x"):rep(1 << 18), setmetatable({}, { __mode = "v" })
  for i = 1, 500 do alive[i] = lib.ballast(load) end
  local count = 0
  for _ in pairs(alive) do count = count + 1 end
  assert(count < 100 and #lua_heap > 0, count)
end

function promise.a_finaliser_that_uses_what_was_finalised_gets_an_error()
  local ffi, finished = assert(tenon.load("ffi")), false
  local holder = setmetatable({}, {
    __gc = function(self)
      raises("already finalised", lib.same, self.tally)
      raises("(error 106)", self.abs, -1)
      finished = self.library.plus(1) == 2
    end,
  })
  holder.tally, holder.library = lib.tally(), tenon.load(arg[1])
  holder.abs = ffi.load("libc.so.6", "int abs(int)")
  equal(holder.abs(-1), 1)
  holder = nil
  collectgarbage()
  assert(finished)
end

function promise.a_loop_that_a_finaliser_saved_is_never_cut_short_silently()
  local finished, begun
  do
    local library = tenon.load(arg[1])
    local loop = { library.each(1) }
    equal(joined(table.unpack(loop)), "1")
    setmetatable({}, { __gc = function() finished, begun = loop, { library.each(2, 3) } end })
  end
  collectgarbage()
  equal(joined(table.unpack(finished)), "")
  raises("already finalised", joined, table.unpack(begun))
end

function promise.a_class_can_be_bound()
  local Counter = tenon.bind_class(lib, "Counter", { ptr = 10 })
  local first, second = Counter(), Counter()
  first:bump()
  equal(first:bump(), 12)
  equal(second:bump(), 11)
  raises("is a method of Absent", tenon.bind_class, lib, "Absent", {})
end

function promise.functions_pass_in_as_callbacks()
  local function twice(x) return { x, x } end
  equal(lib.apply(twice, "a")[2], "a")
  equal(lib.same(twice), twice)
  equal(lib.apply(lib.plus, 1, 2), 3)
  equal(select(2, lib.apply(function() return nil, "no" end)), "no")
  equal(lib.apply(function(f) return lib.apply(f, 5) end, twice)[1], 5)
end

function promise.a_callback_takes_and_gives_any_number_of_values()
  for count = 0, 30 do
    equal(lib.apply(function(...) return select("#", ...) end, table.unpack({}, 1, count)), count)
  end
  equal(lib.apply(function() end), nil)
  equal(lib.apply(function() return nil end), nil)
  equal(lib.apply(function() return false end), false)
  equal(lib.apply(function(n, s) return n .. s, "more" end, 1, "a"), "1a")
  local function blanks()
    coroutine.yield()
    coroutine.yield(nil)
    coroutine.yield(1, 2)
    return "last"
  end
  equal(joined(lib.results_of(blanks)), "null null 1 last")
end

function promise.a_callbacks_error_comes_back_as_itself()
  local problem = {}
  equal(select(2, pcall(lib.apply, function() error(problem) end)), problem)
  local function forever() return lib.apply(forever) end
  assert(not pcall(forever))
  equal(lib.apply(function() return 1 end), 1)
end

function promise.a_callback_generates_by_yielding_and_is_closed()
  local closed = 0
  local function upto(n)
    local _ <close> = setmetatable({}, { __close = function() closed = closed + 1 end })
    for i = 1, n do coroutine.yield(i) end
  end
  equal(joined(lib.results_of(upto, 3)), "1 2 3")
  for _ in lib.results_of(upto, 3) do break end
  equal(closed, 2)
end

function promise.an_abandoned_callback_leaves_nothing_for_the_next()
  local function guarded() xpcall(coroutine.yield, function() return "stale handler" end, 1) end
  for _ in lib.results_of(guarded) do break end
  local problem = {}
  equal(select(2, pcall(lib.apply, function() error(problem) end)), problem)
  equal(lib.apply(function() return 1 end), 1)
end

function promise.a_name_is_not_cut_short_at_a_zero_byte()
  raises("zero byte", function() return lib["plus\0more"] end)
  raises("zero byte", tenon.bind_class, lib, "Counter\0more", {})
end

function promise.callbacks_do_not_pile_up()
  local function heap_after_calls()
    for i = 1, 50000 do lib.apply(function() return i end) end
    collectgarbage()
    return collectgarbage("count")
  end
  assert(heap_after_calls() + 500 > heap_after_calls())
end

promise[arg[2]]()
print("kept")
