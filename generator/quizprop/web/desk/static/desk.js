// Turns keys into steps, and shows what the server makes of them. What a key means never depends on the screen.

import { commented, nextRemark, ticksIn, toggled } from "./marks.js";
import { turn, withKeptPictures } from "./pictures.js";
import { Queue } from "./queue.js";

const LOOK_MS = 2000; // how soon a corrected key or a merged log reaches an idle screen
const AT_ONCE = { " ": "space", "/": "blank", ">": "carried" };
const MOVES = { ArrowUp: "back", ArrowLeft: "back", ArrowDown: "forward", ArrowRight: "forward" };
const CLICKABLE = "[data-go], [data-line], [data-key], [data-turn], [data-criterion], [data-comment]";
const NAMES = { line: "Enter", space: "Space", blank: "/", carried: ">", back: "↑", forward: "↓", undo: "Undo", redo: "Redo", close: "Esc", go: "click" };

const element = (id) => document.getElementById(id);
const line = element("line");
const queue = new Queue(showScreen, showSaving);

function showScreen({ html, link }) {
  element("screen").replaceChildren(withKeptPictures(html));
  const { asking, hint } = element("screen").firstElementChild.dataset;
  element("asking").textContent = asking;
  line.placeholder = hint;
  const current = document.querySelector(".board [aria-current]");
  if (!current) scrollTo(0, 0);
  // Space confirms a whole question, so all of it should be in sight.
  for (const shown of [current?.closest(".row"), current]) shown?.scrollIntoView({ block: "nearest" });
  showLine();
  // A student looks at that page, so it gets neither this tab's history nor its address.
  if (link) open(link, "_blank", "noreferrer");
}

function described(steps) {
  return steps.map((step) => (step.key === "line" && step.text ? `“${step.text}”` : NAMES[step.key])).join(", ");
}

function showSaving() {
  const waiting = queue.typed;
  const problem = queue.refusal ? `${queue.refusal} Press Esc to go on.` : queue.trouble;
  element("alarm").hidden = !problem;
  element("problem").textContent = problem;
  element("held").textContent = waiting.length ? `Not saved: ${described(waiting)}` : "";
  const state = problem ? "stopped" : waiting.length ? "saving" : "saved";
  const words = { stopped: "Stopped", saving: `Saving ${waiting.length}…`, saved: "✓ Saved" };
  element("saving").dataset.state = state;
  element("saving").textContent = words[state];
}

async function showLine() {
  const text = line.value;
  const ticked = ticksIn(text);
  for (const item of document.querySelectorAll("[data-criterion]")) {
    item.classList.toggle("met", ticked.includes(item.dataset.criterion));
  }
  let matches = "";
  if (element("asking").textContent === "Find" && /^[^:@]/.test(text) && !queue.typed.length) {
    const response = await fetch(`/matches${location.search}&text=${encodeURIComponent(text)}`).catch(() => null);
    matches = response?.ok ? await response.text() : "";
  }
  if (line.value === text) element("matches").innerHTML = matches;
}

function setLine(text) {
  line.value = text;
  showLine();
}

function enterLine() {
  queue.add("line", line.value.trim());
  setLine("");
}

// Puts a reading into the line, with the first entry of an array that is not the key's selected.
function edit({ reading, differing = "" }) {
  setLine(reading);
  const entries = reading.split(" ");
  const index = differing.length > 1 ? differing.indexOf("1") : -1;
  const end = entries.slice(0, index + 1).join(" ").length;
  if (index >= 0) line.setSelectionRange(end - entries[index].length, end);
}

// Tab offers a reading to edit, or an earlier comment after a mark. With neither, it moves the focus as ever.
function complete() {
  const offered = document.querySelector("[data-reading]");
  if (offered && !line.value) {
    if (!queue.typed.length) edit(offered.dataset); // or it would be that of an answer already settled
    return true;
  }
  const remarks = [...document.querySelectorAll("[data-comment]")].map((item) => item.dataset);
  const remark = /^[\d#]/.test(line.value) && nextRemark(line.value, remarks);
  if (remark) setLine(commented(line.value, remark));
  return Boolean(remark);
}

function act(event) {
  if (event.key === "Enter") {
    enterLine();
  } else if (event.key === "Escape") {
    if (queue.refusal) {
      const [refused, ...behind] = queue.dropRefused();
      const lost = described(behind.filter((step) => step.key !== "look"));
      element("dropped").textContent = lost && `Not entered, so type these again: ${lost}. Esc hides this.`;
      setLine(refused.key === "line" ? refused.text : "");
    } else if (line.value) setLine("");
    else if (element("dropped").textContent) element("dropped").textContent = "";
    else queue.add("close");
  } else if (line.value) {
    return false;
  } else if (event.key in MOVES && !event.altKey && !event.metaKey) {
    queue.add(MOVES[event.key]);
  } else if (/^[zy]$/i.test(event.key) && (event.ctrlKey || event.metaKey)) {
    queue.add(event.key.toLowerCase() === "z" && !event.shiftKey ? "undo" : "redo");
  } else {
    return false;
  }
  return true;
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Tab" && !event.shiftKey && event.target === line && complete()) event.preventDefault();
  if (event.isComposing || event.key === "Tab" || event.target.closest("a:not([tabindex])")) return;
  if (!event.ctrlKey && !event.metaKey) line.focus(); // but text on the screen can still be copied
  // A key that is held down must not confirm answers that nobody has looked at.
  const heldDown = event.repeat && !line.value && !(event.key in MOVES);
  if (heldDown || act(event)) event.preventDefault();
});

// Characters are taken as text, not as keys, so that they work on every keyboard layout.
line.addEventListener("beforeinput", (event) => {
  if (line.value || !Object.hasOwn(AT_ONCE, event.data)) return;
  event.preventDefault();
  queue.add(AT_ONCE[event.data]);
});
line.addEventListener("input", showLine);

element("screen").addEventListener("click", (event) => {
  const clicked = event.target.closest(CLICKABLE)?.dataset;
  if (!clicked) return;
  line.focus();
  if (clicked.criterion) setLine(toggled(line.value, clicked.criterion));
  else if (clicked.comment) setLine(commented(line.value, clicked));
  else if ("turn" in clicked) turn(event.target.closest(".sheet").querySelector("img"));
  else if (event.detail > 1) return; // a double click must not also settle what moves under the pointer
  else if (clicked.go) queue.add("go", clicked.go);
  else if (clicked.line) queue.add("line", clicked.line);
  else queue.add(clicked.key);
});
element("enter").addEventListener("click", (event) => {
  if (event.detail < 2) enterLine();
  line.focus();
});
addEventListener("beforeunload", (event) => queue.typed.length && event.preventDefault());
setInterval(() => queue.steps.length || queue.add("look"), LOOK_MS);
queue.add("look");
