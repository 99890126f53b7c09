// Browsers print the page's address in the margin, and the student must not be handed the token.
history.replaceState(null, "", location.pathname);

addEventListener("keydown", (event) => event.key === "Escape" && document.getElementById("back").click());
