// Shows the analyst's tool calls as they are made. The page also works without it, one whole answer at a time.
(() => {
  const LIVE = "application/x-ndjson";
  const byId = (id) => document.getElementById(id);

  async function* lines(response) {
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      const parts = (rest + piece.value).split("\n");
      rest = parts.pop();
      yield* parts;
    }
  }

  // The server has escaped every text in the turn.
  function show(html, shown) {
    const turn = new DOMParser().parseFromString(html, "text/html").querySelector(".analyst-turn");
    const steps = turn.querySelectorAll("details");
    shown?.querySelectorAll("details").forEach((step, at) => steps[at]?.toggleAttribute("open", step.open));
    if (shown) shown.replaceWith(turn);
    else byId("analyst-turns").append(turn);
    turn.scrollIntoView({ block: "nearest" });
    return turn;
  }

  async function ask(form, body) {
    const response = await fetch(form.action, { method: "POST", body, headers: { Accept: LIVE } });
    if (!response.ok) throw new Error(response.statusText);
    // A server that cannot stream has answered whole, or the login has run out.
    if (response.headers.get("Content-Type") !== LIVE) return location.reload();
    let turn;
    for await (const line of lines(response)) turn = show(JSON.parse(line), turn);
    if (!turn?.dataset.outcome) throw new Error("cut");
    if (byId("analyst-question").value.trim() === body.get("question").trim()) byId("analyst-question").value = "";
    turn.querySelector(".analyst-answer").focus({ preventScroll: true });
  }

  document.addEventListener("submit", async (event) => {
    if (!event.target.matches(".analyst-asks")) return;
    event.preventDefault();
    const chat = event.target.closest(".analyst");
    if (chat.ariaBusy === "true") return;
    chat.ariaBusy = "true";
    byId("analyst-fault").hidden = true;
    try {
      await ask(event.target, new FormData(event.target, event.submitter));
    } catch {
      byId("analyst-fault").hidden = false;
    }
    chat.ariaBusy = "false";
  });

  document.addEventListener("keydown", (event) => {
    if (event.target.id !== "analyst-question" || event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  });

  document.addEventListener("click", (event) => {
    const figure = event.target.closest("a.analyst-figure");
    const source = figure && byId(figure.getAttribute("href").slice(1));
    if (!source) return;
    event.preventDefault();
    for (let fold = source.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    source.focus({ preventScroll: true });
    source.scrollIntoView({ block: "center", inline: "nearest" });
  });
})();
