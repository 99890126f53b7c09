// Keeps loaded scans from one screen to the next. The server lets no cache hold them, and a crop that was shown
// small under "Next" must be there at once when its turn comes.

const MOST_KEPT = 300;
const kept = new Map(); // by address, the latest last

export function withKeptPictures(html) {
  const template = document.createElement("template"); // in which nothing loads
  template.innerHTML = html;
  const used = new Set();
  for (const fresh of template.content.querySelectorAll("img")) {
    const address = fresh.getAttribute("src");
    if (used.has(address)) continue;
    used.add(address);
    const old = kept.get(address);
    const isUsable = old && (!old.complete || old.naturalWidth > 0);
    kept.delete(address);
    kept.set(address, isUsable ? old : fresh);
    if (isUsable) fresh.dataset.kept = address;
  }
  for (const address of [...kept.keys()].slice(0, -MOST_KEPT)) if (!used.has(address)) kept.delete(address);
  // An image that moves to another document loads again, so the kept ones go in only once this is the page's.
  const marks = [...template.content.querySelectorAll("img[data-kept]")];
  for (const mark of marks) mark.removeAttribute("src");
  const screen = document.adoptNode(template.content);
  for (const mark of marks) mark.replaceWith(kept.get(mark.dataset.kept));
  return screen;
}

export function turn(picture) {
  picture.dataset.turns = (Number(picture.dataset.turns ?? 0) + 1) % 4;
}
