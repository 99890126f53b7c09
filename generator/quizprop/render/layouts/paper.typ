// A worksheet or exam paper, and its solutions.

#import "prose.typ": *

#let box-stroke = 0.7pt + luma(70)
#let one-line(body) = layout(room => shrunk(box(body), room.width))

// A name takes no room in its box, so whoever places the box leaves `name-height` free above it.
#let name-height = 1.1em
#let name-over(name) = place(top, dy: -name-height, block(
  width: 100%, height: name-height, inset: (x: 0.1em, bottom: 0.35em),
  align(center + bottom, one-line(text(0.8em, name))),
))
#let answer-box(width, names: ()) = {
  let empty = rect(width: width, height: 2.15em, stroke: box-stroke, radius: 2pt)
  if names == () { empty } else { pad(top: name-height, block(width: width, name-over(..names) + empty)) }
}
#let answer-grid(rows, columns, width, names: ()) = {
  let boxes = grid.with(columns: (width,) * columns, rows: (2.1em,) * rows, stroke: box-stroke)
  if names == () { boxes(..([],) * (rows * columns)) } else {
    pad(top: name-height, boxes(row-gutter: name-height, ..names.map(name-over)))
  }
}
#let answer-lines(count) = grid(columns: 1fr, rows: (2.1em,) * count, stroke: (bottom: hairline), ..([],) * count)
#let bubble(letter, shape) = box(
  width: 1.3em, height: 1.3em, stroke: if shape != "none" { box-stroke },
  radius: if shape == "round" { 50% } else { 1.5pt },
  align(center + horizon, text(0.8em, weight: "bold", letter)),
)
#let options(shape, across, ..texts) = grid(
  columns: (auto, 1fr) * across, column-gutter: 0.55em, row-gutter: 0.25em, align: horizon,
  inset: (column, _) => (y: if calc.odd(column) { 0.35em } else { 0.08em }),
  ..texts.pos().enumerate().map(((index, body)) => (bubble(str.from-unicode(65 + index), shape), body)).flatten(),
)
#let hint(body) = text(0.9em, muted, body)

// Each field is (label, text).
#let name-line(name, id) = block(above: 1.3em, grid(
  columns: (auto, 3fr, auto, 1.3fr), column-gutter: 0.6em, align: bottom, inset: (bottom: 0.3em),
  name.first(), grid.cell(stroke: (bottom: box-stroke), strong(wrapping(name.last()))),
  [#h(0.8em) #id.first()], grid.cell(stroke: (bottom: box-stroke), strong(wrapping(id.last()))),
))
#let notice(body) = block(width: 100%, fill: rgb("#eef3f8"), inset: 0.75em, radius: 3pt, text(0.92em, body))
#let section(title) = block(above: 1.6em, sticky: true, text(1.35em, weight: "bold", title))

// A part's box stands beside its prompt, or below if it is wide.
#let part(letter, prompt, points, beside: none, below: none) = {
  let asked = [#h(-1.7em)#box(width: 1.7em, strong("(" + letter + ")"))#prompt]
  block(breakable: false, spacing: if beside == none { 1.1em } else { 0.65em }, grid(
    columns: (1fr, auto, 2.8em), row-gutter: 0.55em, align: if beside == none { top } else { horizon },
    grid.cell(inset: (left: 1.7em, right: 1.1em, y: 0.25em), asked), beside, align(right, hint("[" + points + "]")),
    ..if below != none { (grid.cell(colspan: 2, inset: (left: 1.7em), below),) },
  ))
}
#let blanks(across, ..parts) = grid(
  columns: (1.7em, 1fr, 2.8em) * across, column-gutter: (0pt, 0pt, 2em, 0pt), row-gutter: 0.6em, align: horizon,
  ..parts.pos().map(((letter, points)) => (
    strong("(" + letter + ")"), answer-box(100%), align(right, hint("[" + points + "]")),
  )).flatten(),
)
#let blank-points(..parts) = par(parts.pos().map(((letter, points)) => (
  box[#strong("(" + letter + ")") #hint("[" + points + "]")]
)).join(h(1.5em, weak: true) + " "))

// A question stays on one page if it can, and the space left on a page is shared out as room to work.
// Only one that may be too tall is measured, since that lays it out twice.
#let question(room-label, room, may-be-tall, body) = {
  let whole = block(breakable: false, above: 1.5em, {
    body
    block(height: room, above: 0.6em, if room > 1em { text(0.85em, luma(150), emph(room-label)) })
  })
  if may-be-tall {
    context {
      let spare = page.height - 38mm - measure(body, width: page.width - 36mm).height
      if spare > room.to-absolute() { whole } else { block(breakable: spare < 0pt, above: 1.5em, body) }
    }
  } else { whole }
  v(if room > 1em { 4fr } else { 1fr })
}

#let answer-table(..cells) = table(
  columns: (auto, 1fr), stroke: (_, row) => if row > 0 { (top: hairline) }, inset: (x: 0.5em, y: 0.45em),
  ..cells,
)
#let keyed(label, answer) = [#text(muted, label)~#answer#h(1.3em, weak: true)#sym.zws]
#let mistakes(heading, ..items) = block(
  width: 100%, inset: (left: 0.8em, y: 0.25em), stroke: (left: 1.5pt + rgb("#c8501e")),
  text(0.92em, {
    set par(spacing: 0.65em)
    block(sticky: true, below: 0.65em, text(rgb("#a8430f"), weight: "bold", heading))
    for item in items.pos() { par(item) }
  }),
)

// One paper in the markers' table, with its questions run on: a grid of them would take far longer to set.
#let answer-row(code, name, ..questions) = block(
  breakable: questions.pos().len() > 30, width: 100%, spacing: 0.6em, inset: (bottom: 0.6em), stroke: (bottom: hairline),
  {
    par[#text(font: mono-font, weight: "bold", code) #h(1em) #wrapping(name)]
    v(0.6em, weak: true)
    for (number, answers) in questions.pos().enumerate(start: 1) {
      text(accent, weight: "bold", "Q" + str(number) + "\u{a0}")
      answers + "\u{2003}\u{2003}"
    }
  },
)
