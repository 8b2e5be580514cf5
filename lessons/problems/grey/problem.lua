local coverage = require "lib.coverage"
local lab = require "fplab"
local tr, cases = lab.translate, lab.cases

return lab.problem {
  title = tr "Make a picture grey",
  statement = tr [[
    Write `solve`, which fills `grey` from `rgb`. A pixel of `rgb` is three
    bytes: R, G and B. Its grey is `(77 * R + 150 * G + 29 * B) / 256`,
    rounded down. So the pixel [255, 0, 0] becomes 76.

    Both pictures are on the device, stored row after row. Each side is
    from 1 to 1,100 pixels, and each limit is tried alone. `grey` starts with no values.]],
  signature = "void solve(const unsigned char *rgb, unsigned char *grey, int rows, int columns)",
  shapes = { rgb = { "rows", "columns", 3 }, grey = { "rows", "columns" } },

  reference = function(v)
    local rgb = v.rgb
    return {
      grey = function(i)
        return (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) // 256
      end,
    }
  end,

  defaults = { rgb = lab.fill.uniform(0, 255) },
  cases = {
    { rows = 1, columns = 2, rgb = { 255, 0, 0, 10, 200, 30 } },
    { tr "a white picture", rows = 2, columns = 3, rgb = 255 },
    { tr "a black picture", rows = 3, columns = 2, rgb = 0 },
    cases.shapes({ "rows", "columns" }, 120, nil, 1100),
    { tr "a picture of whole blocks", rows = 64, columns = 128, measured = true },
    { tr "a million pixels", rows = 1024, columns = 1024, timed = true },
  },
  hint = coverage("grey", "rows", "columns"),
  goals = {
    lab.goals.parallel(),
    -- Three loads of one byte each touch the same sectors three times, so 10 is usual.
    lab.goals.coalesced { most = 24 },
  },
}
