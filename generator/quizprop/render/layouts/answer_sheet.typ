// The answer sheet and the key sheet. Every line is in one picture, and words are placed over it,
// so that no name, key or translation can move a box. Most functions begin with a box in millimetres.

#import "paper.typ": *

#let key-colour = rgb("#a31515")

#let sheet-page(zoom, picture, words) = page(margin: 0pt, footer: none, {
  set text(size: 9pt * zoom)
  place(image(bytes(picture), format: "svg", width: 100%, height: 100%))
  words
})

#let within(x, y, width, height, alignment, body) = place(
  dx: x * 1mm, dy: y * 1mm, block(width: width * 1mm, height: height * 1mm, align(alignment, body)),
)
// Text wraps, and shrinks until it fits.
#let squeezed(body) = layout(room => {
  let fits(factor) = measure(body, width: room.width / factor).height * factor <= room.height
  let factor = (1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4).find(fits)
  if factor == 1 { body } else {
    let factor = if factor == none { 0.3 } else { factor }
    scale(factor * 100%, reflow: true, block(width: room.width / factor, body))
  }
})

#let sheet-heading(x, y, width, height, heading, title, page, code, code-label) = within(
  x, y, width, height, horizon,
  grid(
    columns: (1fr, auto), column-gutter: 1em,
    one-line[#text(1.5em, weight: "bold", heading) #h(0.8em) #title],
    [#page #h(0.8em) #paper-code(code-label, code, size: 1.3em)],
  ),
)
#let field-name(x, y, width, height, words) = within(x, y, width, height - 0.6, right + bottom, {
  set par(leading: 0.35em)
  context {
    let widest = calc.max(..words.split().map(word => measure(word).width))
    shrunk(box(width: calc.max(widest, width * 1mm), squeezed(words)), width * 1mm)
  }
})
#let field-text(x, y, width, height, words) = within(
  x + 1, y, width - 1, height - 1.4, left + bottom, one-line(text(1.25em, weight: "bold", words)),
)

// The worked example is smaller than a real field, so that nobody writes in it.
#let pen = 0.9pt
#let crossed(width, height) = {
  place(line(start: (0pt, 0pt), end: (width, height), stroke: pen))
  place(line(start: (0pt, height), end: (width, 0pt), stroke: pen))
}
#let sample-comb(characters, struck: 0) = box({
  grid(
    columns: (1.25em,) * characters.clusters().len(), rows: 1.5em, stroke: 0.2mm, align: center + horizon,
    ..characters.clusters().map(character => text(1.35em, character)),
  )
  if struck > 0 { place(top + left, dy: 0.2em, crossed(struck * 1.25em, 1.1em)) }
})
#let sample-bubbles(filled, cancelled: none) = box(stack(dir: ltr, spacing: 0.6em, .."ABC".clusters().map(letter => box(
  height: 1.5em, inset: (y: 0.15em),
  {
    circle(
      radius: 0.6em, inset: 0pt, stroke: 0.2mm, fill: if letter in (filled, cancelled) { black },
      align(center + horizon, text(0.7em, letter)),
    )
    if letter == cancelled { place(top + left, dx: -0.3em, dy: -0.3em, crossed(1.8em, 1.8em)) }
  },
))))
#let samples(shape) = (
  sample-comb("−0.25 "), sample-comb("38 36 ", struck: 2), sample-comb(shape),
  sample-bubbles("B"), sample-bubbles("C", cancelled: "A"),
)
#let advice(x, y, width, height, words, captions, shape: "") = within(x, y, width, height, top + left, context {
  set par(leading: 0.4em)
  let is-large = text.size > 10pt
  let examples = samples(shape).zip(captions).map(((sample, caption)) => grid(
    columns: (auto, 1fr), rows: 1.9em, column-gutter: 0.5em, align: horizon, sample, squeezed(text(0.85em, caption)),
  ))
  grid(
    rows: (1fr, auto), columns: 100%, align: horizon,
    squeezed(text(0.95em, words)),
    pad(y: 0.35em, grid(
      columns: if is-large { (1fr, 1.25fr, 0.95fr) } else { (1.05fr, 1.4fr, 0.9fr, 0.85fr, 0.97fr) },
      column-gutter: 0.7em, row-gutter: 0.3em, ..examples,
    )),
    grid.hline(stroke: 0.4mm),
  )
})
#let more-room(x, y, width, height, words) = within(
  x + 1, y + 0.8, width - 2, height / 4, top + left, one-line(text(0.85em, words)),
)

// A field's label. `note` says which entry it is for, or gives its unit. A question's first is easy to find.
#let tag(x, y, width, height, label, note, rank) = within(x, y, width - 0.2, height, right + horizon, context {
  let name = if rank == "entry" { text(0.8em, label) } else if rank == "part" { text(1.1em, weight: "bold", label) } else {
    box(fill: black, inset: (x: 0.12em, y: 0.25em), text(1.1em, white, weight: "bold", label))
  }
  let lines = if note == "" { (name,) } else { (name, text(0.8em, note)) }
  stack(spacing: 0.3em, ..lines.map(words => shrunk(box(words), (width - 0.2) * 1mm)))
})
// The hidden letters give all captions one baseline.
#let caption(x, y, width, height, name) = within(x, y - 0.2, width, height + 0.2, left + bottom, context {
  let words = box(text(0.9em, top-edge: "bounds", bottom-edge: "bounds", [#name#hide[lp]]))
  let size = measure(words)
  let factor = calc.min(1, width * 1mm / size.width, (height + 0.2) * 1mm / size.height)
  scale(factor * 100%, reflow: true, box(width: size.width + 0.1pt, words))
})

#let spaced(x, y, width, height, pitch, characters) = for (index, character) in characters.enumerate() {
  within(x + index * pitch, y, width, height, center + horizon, character)
}
#let letters(x, y, width, height, pitch, all, chosen) = text(width * 0.48mm, spaced(
  x, y, width, height, pitch, all.clusters().map(letter => if letter in chosen { text(white, letter) } else { letter }),
))
#let comb-key(x, y, width, height, key) = text(
  height * 0.6mm, key-colour, spaced(x, y, width, height, width, key.clusters()),
)
#let example-mark(..box) = within(..box, center + horizon, text(0.8em, key-colour, emph[e.g.]))

// A key that would be too small to read in its box is set in full after the sheet.
#let set-aside(label, key) = [#metadata((label, key))<long-key>#text(0.8em, emph[see end])]
#let long-keys = context for found in query(<long-key>) {
  let (label, key) = found.value
  block(above: 1em, grid(columns: (3em, 1fr), strong(label), text(key-colour, key)))
}
#let line-key(x, y, width, height, label, key) = within(x + 1, y, width - 2, height, left + horizon, context {
  set text(key-colour)
  let large = text(1.4em, box(key))
  let size = measure(large)
  let factor = calc.min(1, (width - 2) * 1mm / calc.max(size.width, 1pt), (height - 1) * 1mm / calc.max(size.height, 1pt))
  if factor < 0.5 { set-aside(label, key) } else {
    scale(factor * 100%, reflow: true, box(width: size.width + 0.1pt, large))
  }
})
#let prose-key(x, y, width, height, label, key) = within(x + 2, y + 2, width - 4, height - 4, top + left, context {
  set text(key-colour)
  let fits(size) = measure(text(size, key), width: (width - 4) * 1mm).height <= (height - 4) * 1mm
  let size = (1.15em, 1em, 0.8em).find(fits)
  if size == none { set-aside(label, key) } else { text(size, key) }
})
