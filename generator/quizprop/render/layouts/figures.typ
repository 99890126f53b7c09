// Plots, diagrams and pictures. Each comes as an SVG, with any labels that SVG cannot set.

// Inline maths may reach into the space between lines, and a fraction would then touch a table's rules.
// Here it takes all the height that it has.
#let whole-maths(body) = {
  show math.equation.where(block: false): set text(top-edge: "bounds", bottom-edge: "bounds")
  show math.equation.where(block: false): maths => box(height: 0.66em) + maths  // as tall as a capital at least
  body
}

// A label stands on the baseline y, and shrinks if it is wider than its room or much taller than a line.
#let figure-label(x, y, room, size, anchor, style, body) = (
  x: x, y: y, room: room, size: size, anchor: anchor, style: style,
  body: whole-maths(text(size, black, weight: if style == "bold" { "bold" } else { "regular" }, style: "normal", body)),
)
#let label-factor(label) = {
  let (width, height) = measure(label.body)
  calc.min(1, label.room / calc.max(width, 1pt), 1.6 * label.size / calc.max(height, 1pt))
}
#let lettering(..labels) = context for label in labels.pos() {
  let (natural, factor) = (measure(label.body), label-factor(label))
  let (width, height) = (natural.width * factor, natural.height * factor)
  let backing = if label.style == "backed" { white }
  let body = box(width: natural.width, height: natural.height, fill: backing, outset: 1.5pt, label.body)
  let body = scale(factor * 100%, reflow: true, body)
  let rise = 0.33 * label.size  // from the baseline to the middle of a capital
  if label.style == "turned" {
    place(top + left, dx: label.x - rise - height / 2, dy: label.y - width / 2, rotate(-90deg, reflow: true, body))
  } else {
    let before = width * (start: 0, middle: 0.5, end: 1).at(label.anchor)
    place(top + left, dx: label.x - before, dy: label.y - rise - height / 2, body)
  }
}

#let drawing(width, height, svg, ..labels) = (
  width: width, height: height,
  body: block(width: width, height: height, {
    image(bytes(svg), width: width, height: height)
    if labels.pos() != () { lettering(..labels) }
  }),
)

// Drawings stand side by side. They are made for type of 10.5pt, follow its size, and shrink to fit their place.
#let fitted(row) = layout(room => {
  let gap = 1em.to-absolute()
  let factor = calc.min(
    text.size / 10.5pt,
    (room.width - gap * (row.len() - 1)) / row.map(one => one.width).sum(),
    200mm / calc.max(..row.map(one => one.height)),
  )
  let sized(one) = if factor == 1 { one.body } else { scale(factor * 100%, reflow: true, one.body) }
  if row.len() == 1 { sized(..row) } else {
    grid(columns: row.len(), column-gutter: gap, align: horizon, ..row.map(sized))
  }
})
#let pictures(..row) = [#align(center, fitted(row.pos()))<centred>]
