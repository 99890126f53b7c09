// The answer sheet and the key sheet. Every size is fixed and keys are placed on top,
// so that no name, number or key can move a box.

#import "paper.typ": *

#let key-colour = rgb("#a31515")
#let row-height = 2.2em

// `name` and `id` are each (label, text).
#let sheet-head(keyed, heading, title, code, code-label, name, id, advice) = {
  let colour = if keyed { key-colour } else { accent }
  let field(body) = grid.cell(stroke: (bottom: box-stroke), one-line(strong(body)))
  block(below: 0pt, grid(
    columns: (auto, 1fr, auto), rows: 2.4em, column-gutter: 1em, align: horizon,
    text(1.7em, colour, weight: "bold", heading),
    one-line(text(muted, title)),
    boxed-code(code-label, code, 1.3em),
  ))
  block(spacing: 0pt, grid(
    columns: (auto, 3fr, auto, 1.3fr), rows: 2.3em, column-gutter: 0.6em, align: bottom, inset: (bottom: 0.3em),
    name.first(), field(name.last()), [#h(0.8em) #id.first()], field(id.last()),
  ))
  context block(
    width: 100%, height: if text.size > 12pt { 4.4em } else { 3em }, spacing: 0pt, stroke: (bottom: 1.2pt + colour),
    align(horizon, text(0.85em, advice)),
  )
}

#let sheet-question(name, topic, ..slots) = block(
  width: 100%, breakable: slots.pos().len() > 9, spacing: 0pt, inset: (y: 0.34em), stroke: (bottom: hairline),
  grid(
    columns: (4.8em, 1fr),
    block(width: 100%, height: row-height, stack(
      spacing: 0.35em, text(1.4em, accent, weight: "bold", name), one-line(text(0.72em, muted, topic)),
    )),
    grid(columns: (1fr,) * 12, row-gutter: 0.34em, ..slots),
  ),
)
#let gap(span) = grid.cell(colspan: span, none)
// Where one part has names over its boxes, the whole line makes room for them, so that its boxes stay level.
#let slot(span, label, line-has-names, space) = grid.cell(
  colspan: span, breakable: false, inset: (top: if line-has-names { name-height } else { 0pt }),
  grid(
    columns: (2.4em, 1fr),
    block(width: 100%, height: row-height, inset: (right: 0.35em), align(right + horizon, strong(label))),
    space,
  ),
)

// A key that would be too small to read in its box is set in full after the last question.
#let set-aside(label, key) = [#metadata((label, key))<long-key>#text(0.7em, emph[see end])]
#let long-keys = context for found in query(<long-key>) {
  let (label, key) = found.value
  block(above: 1em, grid(columns: (3em, 1fr), strong(label), text(key-colour, key)))
}

#let fitted(label, key) = layout(room => {
  let large = text(1.25em, box(key))
  let size = measure(large, width: float.inf * 1pt)
  let factor = calc.min(1, room.width / calc.max(size.width, 1pt), room.height / calc.max(size.height, 1pt))
  if factor < 0.5 { set-aside(label, key) } else {
    scale(factor * 100%, reflow: true, box(width: size.width + 0.1pt, large))
  }
})
#let wrapped(label, key) = layout(room => {
  let fits(size) = measure(text(size, key), width: room.width).height <= room.height
  let size = (1em, 0.85em, 0.7em).find(fits)
  if size == none { set-aside(label, key) } else { text(size, key) }
})

#let cells(label, across, widest, names: (), ..keys) = layout(room => grid(
  columns: (if type(widest) == ratio { 1fr } else { calc.min(widest.to-absolute(), room.width / across) },) * across,
  rows: row-height,
  ..if names != () { (row-gutter: name-height) },
  ..keys.pos().enumerate().map(((index, key)) => grid.cell(stroke: box-stroke, {
    if names != () { name-over(names.at(index)) }
    block(
      width: 100%, height: row-height, inset: (x: 0.25em, y: 0.15em),
      if key != none { align(center + horizon, text(key-colour, fitted(label, key))) },
    )
  })),
))
#let example(boxes) = {
  place(dx: -1.8em, dy: 1.6em, text(0.8em, key-colour, emph[e.g.]))
  boxes
}

#let ruled(label, key) = block(width: 100%, height: 4 * 1.9em, stroke: box-stroke, {
  if key == none {
    for row in range(1, 4) { place(dy: row * 1.9em, line(length: 100%, stroke: hairline)) }
  } else { block(width: 100%, height: 100%, inset: 0.5em, text(key-colour, wrapped(label, key))) }
})

#let bubbles(count, many, chosen) = par(leading: 0pt, range(count).map(index => box(
  width: 1.95em, height: row-height,
  align(horizon, box(
    width: 1.55em, height: 1.55em, radius: if many { 1.5pt } else { 50% },
    stroke: box-stroke, fill: if index in chosen { key-colour },
    align(center + horizon, text(0.85em, if index in chosen { white } else { muted }, str.from-unicode(65 + index))),
  )),
)).join())
