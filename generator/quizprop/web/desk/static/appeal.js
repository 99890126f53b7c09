// The page has a tab of its own, with no way to the desk: neither a link nor a history.
document.getElementById("print").addEventListener("click", () => print());
addEventListener("keydown", (event) => event.key === "Escape" && close());
