// Keeps the number of waiting visitors fresh in the menu and the tab's title, in a hidden tab too.
"use strict";
document.addEventListener("DOMContentLoaded", async () => {
  const PAUSE_MS = 5000;
  const IN_MENU = / \((\d+|\?)\)$/;
  const inbox = document.querySelector('a[href$="/sandy/inboxthread/"]');
  if (!inbox || inbox.dataset.counted) return; // a site's own template may load this script as well
  inbox.dataset.counted = "yes";
  const menu = [...document.querySelectorAll("tr.model-inboxthread th a")];

  function show(count) {
    for (const link of menu) link.textContent = link.textContent.replace(IN_MENU, "") + (count ? ` (${count})` : "");
    document.title = (count ? `(${count}) ` : "") + document.title.replace(/^\((\d+|\?)\) /, "");
  }

  if (menu.length) show(menu[0].textContent.match(IN_MENU)?.[1]);
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    try {
      const response = await fetch(`${inbox.href}count/`, { redirect: "error", signal: AbortSignal.timeout(30_000) });
      show((await response.json()).waiting);
    } catch {
      show("?"); // an old number, or none, would say that nobody is waiting
    }
  }
});
