// One student's marked paper. Its words are passed in, already translated.

#import "paper.typ": *
#import "prose.typ"

// Typst reuses a layout from an earlier student's pages only if it does not depend on its place.
// That of `strong` does, and so does that of a block that may break.
#let strong = text.with(weight: "bold")
#let question-heading(..arguments) = { set block(breakable: false); prose.question-heading(..arguments) }

#let verdict-colours = (right: rgb("#24724d"), partial: rgb("#94690a"), wrong: rgb("#b23c22"))
#let colour-of(verdict) = verdict-colours.at(verdict, default: muted)

// Each question is (its label, points earned out of its worth, that as a share).
#let overview(total, note, ..questions) = block(width: 100%, above: 1.2em, fill: rgb("#eef3f8"), inset: 0.9em, radius: 3pt, grid(
  columns: (auto, 1fr), column-gutter: 2em, align: horizon,
  [#text(2em, accent, weight: "bold", total) #if note != "" [\ #hint(note)]],
  grid(
    columns: (1fr,) * calc.clamp(questions.pos().len(), 4, 6), gutter: 0.9em,
    ..questions.pos().map(((label, points, share)) => stack(
      spacing: 0.35em,
      text(0.9em)[#strong(label) #h(1fr) #points],
      rect(width: 100%, height: 0.35em, inset: 0pt, fill: rgb("#cfdae6"), rect(width: share * 100%, height: 100%, fill: accent)),
    )),
  ),
))

#let to-revise(heading) = block(above: 1.3em, sticky: true, text(1.15em, accent, weight: "bold", heading))

// Labels hang in the margin of their text. A grid would set each text twice, first to find its height.
#let hanging(width, label, body) = block(inset: (left: width), spacing: 0.6em, h(-width) + box(width: width, label) + body)
#let labelled(label, body) = hanging(6.2em, text(muted, label), body)
#let gap = h(0.8em)

#let weak-spot(rank, about, body) = block(breakable: false, hanging(1.4em, strong(str(rank) + "."), strong(about) + gap + body))

#let result(verdict, words, points) = box(text(colour-of(verdict), words + "  " + strong(points)))
#let part-letter(letter) = strong("(" + letter + ")")
#let one-line-part(letter, verdict, words, points, answer) = block(
  breakable: false, inset: (left: 2.4em), spacing: 0.6em,
  h(-1.7em) + box(width: 1.7em, part-letter(letter)) + answer + gap + h(1fr) + result(verdict, words, points),
)
#let marked(letter, verdict, words, points, prompt, may-break, body) = block(
  width: 100%, breakable: may-break, inset: (left: 2.4em), outset: (y: 0.2em), stroke: (left: 2pt + colour-of(verdict)),
  {
    set block(breakable: false) if not may-break
    block(width: 100%, sticky: true, below: 0.6em, inset: (right: 9em), {
      place(right, dx: 9em, result(verdict, words, points))
      h(-1.7em) + box(width: 1.7em, part-letter(letter)) + prompt
    })
    body
  },
)
