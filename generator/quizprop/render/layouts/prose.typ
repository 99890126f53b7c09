// The page, and what Markdown is made of. Lengths are in em, so that large print only changes the size.

#import "figures.typ": *

#let accent = rgb("#1f4e79")
#let muted = luma(95)
#let hairline = 0.5pt + luma(170)
#let mono-font = "DejaVu Sans Mono"
// Any other installed font is tried after these.
#let text-fonts = (
  "Libertinus Serif", "New Computer Modern Math",
  "Noto Serif Thai", "Noto Serif Khmer", "Noto Serif CJK SC",
)

// Typst reuses the layout of content that it has met before, but only if the content comes from the same
// place in the source and has the same styles. `eval` gives all of a paper one place, and the footer
// looks its text up instead of holding it. Together they halve the cost of a class's papers.
#let typeset(module, source) = eval(source, mode: "markup", scope: dictionary(module))

// A very long name or title wraps anywhere rather than run off the page.
#let wrapping(words) = words.replace(regex("[!-~À-ɏ]{26,}"), word => word.text.clusters().join("\u{200b}"))

// The layouts hold no words that a student reads: they get them translated, as arguments.
// This puts content in place of each {name} in such a text.
#let filled(pattern, ..values) = pattern.split(regex("[{}]")).enumerate().map(((index, piece)) => (
  if calc.odd(index) { values.named().at(piece, default: piece) } else { piece }
)).sum()
#let paper-code(label, code, ..style) = filled(label, code: text(font: mono-font, weight: "bold", ..style, code))
#let boxed-code(label, code, size) = box(stroke: 0.8pt, inset: 0.55em, radius: 2pt, paper-code(label, code, size: size))

#let page-footer = context {
  let (footer, code, code-label, page-label) = query(<footer>).map(found => found.value).at(0, default: ("",) * 4)
  text(0.85em, muted, grid(
    columns: (1fr, auto, auto),
    column-gutter: 2em,
    wrapping(footer),
    if code != "" { paper-code(code-label, code, fill: black) },
    filled(page-label, page: counter(page).display(), pages: str(counter(page).final().first())),
  ))
}

#let sheet(
  title: "", footer: "", code: "", code-label: "", page-label: "", paper: "a4", size: 10.5pt, watermark: none, body,
) = {
  set document(title: title)
  set text(font: text-fonts, size: size)
  set par(leading: 0.6em, spacing: 0.85em, linebreaks: "simple")
  set block(spacing: 0.85em)
  set list(indent: 0.4em, spacing: 0.65em)
  set enum(indent: 0.4em, spacing: 0.65em)
  set page(
    paper: paper,
    margin: (x: 18mm, top: 17mm, bottom: 20mm),
    background: if watermark != none { rotate(-50deg, text(110pt, luma(228), watermark)) },
    footer: page-footer,
  )
  [#metadata((footer, code, code-label, page-label))<footer>]
  body
}

#let masthead(title, subtitle, code, code-label) = block(
  width: 100%, inset: (bottom: 0.7em), stroke: (bottom: 1.2pt + accent),
  grid(
    columns: (1fr, auto), column-gutter: 1em, align: bottom,
    [#text(1.9em, accent, weight: "bold", wrapping(title)) #v(0.8em, weak: true) #text(muted, wrapping(subtitle))],
    if code != "" { boxed-code(code-label, code, 1.15em) },
  ),
)

#let question-heading(name, topic, points) = block(
  width: 100%, above: 1.5em, sticky: true, inset: (bottom: 0.4em), stroke: (bottom: hairline),
  [#text(1.15em, accent, weight: "bold", name) #h(0.7em) #text(muted, topic) #h(1fr) #text(muted, points)],
)

#let subheading(body) = block(sticky: true, strong(body))
#let mono = text.with(font: mono-font, size: 0.82em)
#let tall = box.with(inset: (y: 0.25em))

#let code-comment = text.with(fill: luma(105))
#let code-string = text.with(fill: rgb("#1d6b3a"))
#let code-number = text.with(fill: rgb("#a8430f"))
#let code-keyword = text.with(fill: rgb("#6a2f9e"))
#let code-blank(letter) = h(0.15em) + box(
  width: 4.6em, outset: (y: 0.28em), fill: white, stroke: 0.6pt + accent, radius: 1.5pt,
  align(center, text(accent, weight: "bold", "(" + letter + ")")),
) + h(0.15em)

// Each line is (indent, code). One that is too long wraps, further indented.
#let listing(..lines) = block(breakable: lines.pos().len() > 25, width: 100%, fill: luma(246), inset: 0.7em, radius: 3pt, {
  set text(font: mono-font, size: 0.8em)
  set par(leading: 0.55em, spacing: 0.78em)
  for (indent, code) in lines.pos() {
    par(hanging-indent: (indent + 6) * 0.602em, "\u{a0}" * indent + if code == [] { "\u{a0}" } else { code })
  }
})

#let data-table(columns, ..cells) = align(center, block(breakable: cells.pos().len() > 15 * columns, whole-maths(table(
  columns: columns, align: center + horizon, inset: (x: 0.6em, y: 0.42em), stroke: hairline,
  fill: (_, row) => if row == 0 { luma(243) },
  ..cells,
))))

// Maths shrinks rather than run off the page.
#let shrunk(body, room) = {
  let width = measure(body).width
  if width <= room { body } else { scale(room / width * 100%, reflow: true, box(width: width, body)) }
}
#let fit(body) = block(width: 100%, layout(room => align(center, shrunk(body, room.width))))
#let fit-inline(body) = context {
  let room = page.width - 50mm
  if measure(body).width <= room { body } else { box(shrunk(body, room)) }
}
