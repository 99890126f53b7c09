// Helps to write a line of marks: ticks or points, then a comment, then ## and a note. Nothing here is saved.

const TICKS = /^\d( *\d)*(?= *($|[:;]|##))|^\d+(?= )/;
const POINTS = /^#?[\d.,]+%?(?= *($|[:;]|##)| )/;

export function ticksIn(text) {
  return text.match(TICKS)?.[0] ?? "";
}

function parts(text) {
  const mark = ticksIn(text) || (text.match(POINTS)?.[0] ?? "");
  const [, comment, note = ""] = text.slice(mark.length).match(/^[ :;]*(.*?) *(##.*)?$/s);
  return { mark, comment, note };
}

function joined({ mark, comment, note }) {
  return [comment ? `${mark}: ${comment}` : mark, note].filter(Boolean).join(" ");
}

// The line with this criterion ticked, or no longer ticked. Ticks take the place of points.
export function toggled(text, criterion) {
  const met = new Set(ticksIn(text).replace(/[ 0]/g, ""));
  if (!met.delete(criterion)) met.add(criterion);
  return joined({ ...parts(text), mark: [...met].sort().join("") || "0" });
}

// The line with an earlier comment. Where it has no mark yet, it gets the one that went with the comment.
export function commented(text, remark) {
  const line = parts(text);
  return joined({ ...line, mark: line.mark || remark.mark, comment: remark.comment });
}

// The earlier comment that Tab leads to: the first that holds what is typed, or else the one after it.
export function nextRemark(text, remarks) {
  const { comment } = parts(text);
  const same = remarks.findIndex((remark) => remark.comment === comment);
  if (same >= 0) return remarks[(same + 1) % remarks.length];
  return remarks.find((remark) => remark.comment.toLowerCase().includes(comment.toLowerCase()));
}
