// One student's marked paper. Its words are passed in, already translated.

#import "paper.typ": *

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

// Each line is (what it is, its text).
#let marked(letter, prompt, verdict, words, points, ..lines) = block(
  width: 100%, inset: (left: 0.8em, y: 0.3em), stroke: (left: 2pt + colour-of(verdict)),
  {
    block(sticky: true, below: 0.7em, grid(
      columns: (1.7em, 1fr, auto), inset: (column, _) => if column == 1 { (right: 1em) } else { 0pt },
      strong("(" + letter + ")"), prompt, text(colour-of(verdict))[#words #h(0.5em) *#points*],
    ))
    pad(left: 1.7em, grid(
      columns: (auto, 1fr), column-gutter: 0.8em, row-gutter: 0.6em,
      ..lines.pos().map(((what, body)) => (text(muted, what), body)).flatten(),
    ))
  },
)

#let worked(heading, body) = {
  block(sticky: true, above: 1.1em, text(accent, weight: "bold", heading))
  body
}
