-- The counters of one account: a day of the visitors' spending, or of the staff's.
-- They are one hash, so an eviction takes all of them or none:
--   held, held:<hour>        what counts against a ceiling: settled costs and open reservations
--   settled, settled:<hour>  the settled part of that
--   by:<payer>, by:<payer>:<hour>  one visitor's part of what is held
--   open:<id>, done:<id>     each call's amount, which makes every step safe to repeat
--   ready                    the run of the server in which the hash was rebuilt from the ledger
--   rebuild                  the ticket of a rebuild that is under way
local key, step, embedded = KEYS[1], ARGV[1], ARGV[2] == '1'
local KEEP_SECONDS = 2 * 24 * 3600

local function digits(number) return string.format('%.0f', number) end

-- A snapshot or a promoted replica brings back old counters, but never the old run id.
local function run_id()
  if embedded then return 'embedded' end
  return string.match(redis.call('INFO', 'server'), 'run_id:(%x+)')
end

-- The id of a visitor's call ends with its payer.
local function payer_total(id)
  local payer = string.match(id, '^%d+:%d+:(.+)$')
  return payer and 'by:' .. payer
end

local function reserve(id, hour, amount, day_cap, hour_cap, payer_day_cap, payer_hour_cap, nonce)
  local run, open, payer = run_id(), 'open:' .. id, payer_total(id)
  local totals = {'held', 'held:' .. hour}
  if payer then totals[3], totals[4] = payer, payer .. ':' .. hour end
  local got = redis.call('HMGET', key, 'ready', 'rebuild', open, 'done:' .. id, unpack(totals))
  if got[1] ~= run then
    if got[2] and string.sub(got[2], 1, #run) == run then return {'stale', got[2]} end
    redis.call('HSET', key, 'rebuild', run .. nonce)
    redis.call('EXPIRE', key, KEEP_SECONDS)
    return {'stale', run .. nonce}
  end
  if got[4] then return {'ok'} end

  -- A rebuild may have counted this call already. It must fit all the same.
  local counted = tonumber(got[3] or 0)
  local others = {}
  for i = 1, #totals do others[i] = tonumber(got[4 + i] or 0) - counted end
  local function hold(own)
    local writes = {open, digits(own)}
    for i, total in ipairs(totals) do writes[2 * i + 1], writes[2 * i + 2] = total, digits(others[i] + own) end
    redis.call('HSET', key, unpack(writes))
  end

  -- A visitor needs only something left: on a dear model, one call's bound is more than a fair share.
  local day, this_hour = others[1], others[2]
  local payer_is_spent = payer and (others[3] >= payer_day_cap or others[4] >= payer_hour_cap)
  if not payer_is_spent and day + amount <= day_cap and this_hour + amount <= hour_cap then
    hold(amount)
    return {'ok'}
  end
  if got[3] then
    hold(0)
    redis.call('HDEL', key, open)
  end
  if payer_is_spent then return {'visitor'} end
  local settled = redis.call('HMGET', key, 'settled', 'settled:' .. hour)
  return {day + amount > day_cap and 'day' or 'hour', settled[1] or '0', settled[2] or '0'}
end

-- Takes in calls, as (id, hour, amount, settled) from ARGV[first] on. A settled call never opens again.
local function record(first)
  local fields, value = {}, {}
  local function want(field)
    if value[field] == nil then fields[#fields + 1], value[field] = field, false end
  end
  want('held'); want('settled')
  for i = first, #ARGV, 4 do
    want('open:' .. ARGV[i]); want('done:' .. ARGV[i]); want('held:' .. ARGV[i + 1]); want('settled:' .. ARGV[i + 1])
    local payer = payer_total(ARGV[i])
    if payer then want(payer); want(payer .. ':' .. ARGV[i + 1]) end
  end
  local got = redis.call('HMGET', key, unpack(fields))
  for i, field in ipairs(fields) do value[field] = got[i] and tonumber(got[i]) end
  local is_new = not value.held

  local function add(total, hour, change)
    value[total] = (value[total] or 0) + change
    value[total .. ':' .. hour] = (value[total .. ':' .. hour] or 0) + change
  end
  local function hold(id, hour, change)
    add('held', hour, change)
    local payer = payer_total(id)
    if payer then add(payer, hour, change) end
  end
  local closed = {}
  for i = first, #ARGV, 4 do
    local open, done, hour, amount = 'open:' .. ARGV[i], 'done:' .. ARGV[i], ARGV[i + 1], tonumber(ARGV[i + 2])
    if ARGV[i + 3] == '1' then
      hold(ARGV[i], hour, amount - (value[done] or value[open] or 0))
      add('settled', hour, amount - (value[done] or 0))
      if value[open] then closed[#closed + 1] = open end
      value[done], value[open] = amount, false
    elseif not value[done] and amount > (value[open] or 0) then
      hold(ARGV[i], hour, amount - (value[open] or 0))
      value[open] = amount
    end
  end

  local writes = {}
  for _, field in ipairs(fields) do
    if value[field] then
      writes[#writes + 1] = field
      writes[#writes + 1] = digits(value[field])
    end
  end
  if #writes > 0 then redis.call('HSET', key, unpack(writes)) end
  if #closed > 0 then redis.call('HDEL', key, unpack(closed)) end
  if is_new then redis.call('EXPIRE', key, KEEP_SECONDS) end
  return {'ok', digits(value.settled or 0), digits(value['settled:' .. ARGV[#ARGV - 2]] or 0)}
end

-- The ticket was issued before the ledger was read. If it is still here, every call that was let in since
-- is in this hash, and every earlier one was in the ledger.
local function rebuild(ticket, is_last)
  local run = run_id()
  if redis.call('HGET', key, 'rebuild') ~= ticket or string.sub(ticket, 1, #run) ~= run then return {'void'} end
  if #ARGV > 4 then record(5) end
  if is_last then
    redis.call('HSET', key, 'ready', run)
    redis.call('HDEL', key, 'rebuild')
  end
  return {'ok'}
end

if step == 'reserve' then
  local function cap(i) return tonumber(ARGV[i]) or math.huge end  -- blank is no limit
  return reserve(ARGV[3], ARGV[4], tonumber(ARGV[5]), cap(6), cap(7), cap(8), cap(9), ARGV[10])
elseif step == 'rebuild' then
  return rebuild(ARGV[3], ARGV[4] == '1')
end
return record(3)
