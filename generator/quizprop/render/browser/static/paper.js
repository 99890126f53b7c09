// Keeps what is typed in this browser, and saves it as a file to hand in.
const form = document.querySelector("#answers");
const inPage = document.querySelector("meta[name=quizprop-answers]"); // so that "Save page as" keeps it too
const [name, picker, progress, status] = ["name", "file", "progress", "status"].map((id) => document.getElementById(id));
const blank = { ...JSON.parse(inPage.content), name: "", answers: {} };
let isAtRisk = false; // something is typed that neither the browser nor a file has

const parts = new Map();
for (const box of form.querySelectorAll("[name]")) parts.set(box.name, [...(parts.get(box.name) ?? []), box]);

const isOption = (box) => box.type === "radio" || box.type === "checkbox";
const valuesOf = (boxes) => boxes.filter((box) => !isOption(box) || box.checked).map((box) => box.value);
const isAnswered = (values) => values.length > 0 && values.every((value) => value.trim());

function typed() {
  const answers = Object.fromEntries([...parts].map(([label, boxes]) => [label, valuesOf(boxes)]));
  return JSON.stringify({ ...blank, name: name?.value ?? "", answers });
}

function fill(saved) {
  if (name) name.value = saved.name ?? "";
  for (const [label, boxes] of parts) {
    const values = [saved.answers[label] ?? []].flat();
    boxes.forEach((box, index) => {
      if (isOption(box)) box.checked = values.includes(box.value);
      else box.value = values[index] ?? "";
    });
  }
  showProgress();
}

function showProgress() {
  inPage.content = typed();
  const done = [...parts.values()].map(valuesOf).filter(isAnswered).length;
  progress.textContent = progress.dataset.text.replace("{done}", done);
  status.textContent = "";
}

// A private window, or a file that was opened from another app, may have no storage.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    document.querySelector("#not-kept").hidden = false;
    return null;
  }
}

function keep() {
  showProgress();
  isAtRisk = withStorage((storage) => storage.setItem(form.dataset.storage, typed())) === null;
}

function answersIn(text) {
  try {
    const saved = JSON.parse(text);
    return saved.paper === blank.paper && saved.answers ? saved : null;
  } catch {
    return null;
  }
}

function save({ currentTarget: button }) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([typed()], { type: "application/json" }));
  link.download = form.dataset.file;
  link.click();
  isAtRisk = false;
  status.textContent = button.dataset.done;
}

async function open() {
  const saved = answersIn(await picker.files[0]?.text());
  const isEmpty = ![...parts.values()].flatMap(valuesOf).some(Boolean);
  picker.value = "";
  if (!saved) status.textContent = picker.dataset.refused;
  else if (isEmpty || confirm(picker.dataset.ask)) {
    fill(saved);
    keep();
  }
}

function clear({ currentTarget: button }) {
  if (!confirm(button.dataset.ask)) return;
  fill(blank);
  keep();
}

fill(answersIn(withStorage((storage) => storage.getItem(form.dataset.storage))) ?? answersIn(inPage.content));
form.addEventListener("input", ({ target }) => target !== picker && keep());
form.addEventListener("submit", (event) => event.preventDefault());
document.querySelector("#save").addEventListener("click", save);
document.querySelector("#open").addEventListener("click", () => picker.click());
document.querySelector("#clear").addEventListener("click", clear);
picker.addEventListener("change", open);
addEventListener("beforeunload", (event) => isAtRisk && event.preventDefault());
// Or a tab that was left open would put its older answers back.
addEventListener("storage", ({ key, newValue }) => key === form.dataset.storage && newValue && fill(answersIn(newValue)));
