// A worksheet or exam paper, and its solutions.

#import "prose.typ": *

#let box-stroke = 0.7pt + luma(70)
#let one-line(body) = layout(room => shrunk(box(body), room.width))
// Blocks of known widths, side by side. A grid would set the text of each twice, first to find its height.
#let row(alignment, ..blocks) = align(alignment, stack(dir: ltr, ..blocks))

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
#let bubble-size = 1.3em
#let bubble(letter, shape) = box(
  width: bubble-size, height: if shape == "none" { auto } else { bubble-size }, stroke: if shape != "none" { box-stroke },
  radius: if shape == "round" { 50% } else { 1.5pt },
  align(center + horizon, text(if shape == "none" { 0.9em } else { 0.8em }, weight: "bold", letter)),
)
#let options(shape, across, gap: 0.25em, ..texts) = {
  show <centred>: it => it.body // a picture stands beside its bubble
  let space = 0.55em
  let option((index, body)) = (
    block(inset: (y: 0.3 * gap), bubble(str.from-unicode(65 + index), shape)),
    block(width: (100% + space) / across - bubble-size - 2 * space, inset: (y: 0.2em + 0.6 * gap), body),
  )
  let rows = texts.pos().enumerate().chunks(across)
  stack(spacing: gap, ..rows.map(one => row(horizon, spacing: space, ..one.map(option).flatten())))
}
#let hint(body) = text(0.9em, muted, body)

// Each field is (label, text).
#let name-line(name, id) = block(above: 1.3em, grid(
  columns: (auto, 3fr, auto, 1.3fr), column-gutter: 0.6em, align: bottom, inset: (bottom: 0.3em),
  name.first(), grid.cell(stroke: (bottom: box-stroke), strong(wrapping(name.last()))),
  [#h(0.8em) #id.first()], grid.cell(stroke: (bottom: box-stroke), strong(wrapping(id.last()))),
))
#let notice(body) = block(width: 100%, fill: rgb("#eef3f8"), inset: 0.75em, radius: 3pt, text(0.92em, body))
#let section(title) = block(above: 1.6em, sticky: true, text(1.35em, weight: "bold", title))

// The logo keeps its size whatever the type's.
#let letterhead(logo, header, masthead) = {
  let words = { if header != "" { block(below: 0.9em, text(1.05em, weight: "bold", wrapping(header))) }; masthead }
  if logo == none { words } else { grid(columns: (auto, 1fr), column-gutter: 1.2em, align: horizon, text(10.5pt, logo), words) }
}

// A part's box stands beside its prompt, where it takes `width`, or below if it is wide.
#let part(letter, prompt, points, beside: none, width: 0em, below: none, gap: 0.65em, margin: 2.8em) = {
  let asked = [#h(-1.7em)#box(width: 1.7em, strong("(" + letter + ")"))#prompt]
  block(breakable: false, width: 100%, spacing: if beside == none { 1.7 * gap } else { gap }, {
    row(
      if beside == none { top } else { horizon },
      block(width: 100% - width - margin, inset: (left: 1.7em, right: 1.7 * gap, y: 0.25em), asked),
      block(width: width, beside),
      block(width: margin, inset: (y: 0.3em), align(right, hint("[" + points + "]"))),
    )
    if below != none { v(0.85 * gap, weak: true) + block(width: 100% - margin, inset: (left: 1.7em), below) }
  })
}
#let blanks(across, ..parts) = grid(
  columns: (1.7em, 1fr, 2.8em) * across, column-gutter: (0pt, 0pt, 2em, 0pt), row-gutter: 0.45em, align: horizon,
  ..parts.pos().map(((letter, points)) => (
    strong("(" + letter + ")"), answer-box(100%), align(right, hint("[" + points + "]")),
  )).flatten(),
)
#let blank-points(..parts) = par(parts.pos().map(((letter, points)) => (
  box[#strong("(" + letter + ")") #hint("[" + points + "]")]
)).join(h(1.5em, weak: true) + " "))

// Nothing here is measured, since that would lay it out twice.
#let whole(gap, body) = block(breakable: false, width: 100%, above: gap, below: 0pt, body)
// The empty block moves on to the next page unless `least` is free, and the body then takes its place.
#let starting-with(least, gap, body) = {
  block(breakable: false, height: least, above: gap, below: 0pt)
  v(-least)
  block(width: 100%, spacing: 0pt, body)
}
#let stem(may-break, body) = block(breakable: may-break, sticky: not may-break, width: 100%, below: 0.8em, body)
#let appendix(heading, title, body) = { question-heading(heading, text(1.15em, black, weight: "bold", title), ""); body }

#let room-label(words) = text(0.85em, luma(130), emph(words))
#let with-room(label, room, last-part) = block(breakable: false, width: 100%, above: 0.65em, {
  last-part
  block(height: room, above: 0.6em, inset: 0.5em, room-label(label))
})
// It takes its share of what is left of the page, and frames that together with the room above it.
#let room-frame(room, share) = block(
  width: 100%, height: share, above: 0pt, outset: (top: room), radius: 3pt, stroke: 0.4pt + luma(200),
)
// Its share is tiny, so it gets what is left of a page only if nothing else there asks for it.
#let spare-room(label, share) = block(height: share, spacing: 0pt, layout(room => {
  if room.height > 6em.to-absolute() { pad(top: 2em, room-label(label)) }
}))
// The label shows only on a page that is added to reach a new leaf.
#let new-leaf(label) = {
  set page(header: room-label(label), header-ascent: -1em)
  pagebreak(to: "odd", weak: true)
}

#let compact(body) = {
  set page(margin: (x: 13mm, top: 11mm, bottom: 14mm))
  set par(leading: 0.5em, spacing: 0.7em)
  set block(spacing: 0.55em)
  body
}
#let tight-part = part.with(gap: 0.35em, margin: 2.2em)
#let tight-options = options.with(gap: 0.1em)
#let side-by-side(alignment, ..parts) = block(breakable: false, width: 100%, spacing: 0.35em, row(
  alignment, spacing: 1.4em, ..parts.pos().map(block.with(width: 50% - 0.7em)),
))

// One question in the table of keys. A real table would lay each cell out twice.
#let key-row(number, keys) = block(
  width: 100%, spacing: 0pt, inset: (left: 2.7em, right: 0.5em, y: 0.45em), stroke: (bottom: hairline),
  [#h(-2.2em)#box(width: 2.2em, strong(number))#keys],
)
#let keyed(label, answer) = [#text(muted, label)~#answer#h(1.3em, weak: true)#sym.zws]
#let mistakes(heading, ..items) = block(
  width: 100%, inset: (left: 0.8em, y: 0.25em), stroke: (left: 1.5pt + rgb("#c8501e")),
  text(0.92em, {
    set par(spacing: 0.65em)
    block(sticky: true, below: 0.65em, text(rgb("#a8430f"), weight: "bold", heading))
    for item in items.pos() { item + parbreak() }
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
