// Keyboard shortcuts and the "read as" line. Every page works without them.
const form = document.querySelector("#answers");

if (form) {
  const boxes = [...form.querySelectorAll("input:not([type=hidden]), select, textarea")];
  const invalid = form.querySelector("[aria-invalid]");
  if (invalid) invalid.focus();
  else if (matchMedia("(pointer: fine)").matches) boxes[0]?.focus({ preventScroll: true });

  // Enter would submit a half-answered question, and a question counts only once.
  form.addEventListener("keydown", (event) => {
    const box = event.target;
    if (event.key !== "Enter" || event.isComposing) return;
    if (event.ctrlKey || event.metaKey) {
      event.preventDefault();
      form.requestSubmit();
    } else if (box.matches("input, select")) {
      event.preventDefault();
      const isOption = box.matches("[type=radio], [type=checkbox]");
      const next = boxes.slice(boxes.indexOf(box) + 1).find((other) => !isOption || other.name !== box.name);
      (next ?? form.querySelector("button")).focus();
    }
  });

  const latest = new Map();
  form.addEventListener("input", ({ target }) => {
    target.removeAttribute("aria-invalid");
    const echo = document.getElementById(`echo-${target.name}`);
    if (!echo) return;
    clearTimeout(latest.get(echo));
    const timer = setTimeout(async () => {
      const body = new URLSearchParams(new FormData(form));
      const reply = await fetch(echo.dataset.source, { method: "POST", body }).catch(() => null);
      const html = reply?.ok ? await reply.text() : "";
      if (latest.get(echo) === timer) echo.innerHTML = html;
    }, 150);
    latest.set(echo, timer);
  });
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const links = [...document.querySelectorAll("[data-key]")];
  links.find((link) => link.dataset.key === event.key.toLowerCase())?.click();
});
