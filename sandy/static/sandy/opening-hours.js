// Says what the team's hours mean while they are being typed.
"use strict";
document.addEventListener("DOMContentLoaded", () => {
  const TYPING_PAUSE_MS = 600;
  const [box, meaning] = ["id_opening_hours", "hours-meaning"].map((id) => document.getElementById(id));
  let typing;

  async function explain() {
    const text = box.value;
    const body = new URLSearchParams({ text, csrfmiddlewaretoken: box.form.elements.csrfmiddlewaretoken.value });
    const response = await fetch(meaning.dataset.src, { method: "POST", body, redirect: "error" }).catch(() => null);
    const html = response?.ok ? await response.text() : ""; // better nothing than the meaning of an earlier text
    if (box.value === text) meaning.replaceChildren(...new DOMParser().parseFromString(html, "text/html").body.children);
  }

  box?.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(explain, TYPING_PAUSE_MS);
  });
});
