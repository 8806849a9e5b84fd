import { fill, h, icon } from "./dom";
import { t } from "./site";

export function createLauncher(onclick: () => unknown) {
  const element = h("button.launcher", { "aria-haspopup": "dialog", onclick });

  /** `unread` is how many messages came while the chat was closed. */
  function draw(opened: boolean, unread = 0): void {
    const count = opened ? 0 : unread;
    const news = t(count > 1 ? "unread_many" : "unread_one", { count });
    element.classList.toggle("unread", count > 0);
    element.setAttribute("aria-expanded", `${opened}`);
    element.setAttribute("aria-label", count ? `${t("open")}, ${news}` : t("open"));
    fill(element, icon(opened ? "down" : "chat"), count > 0 && h("span.badge", {}, `${count}`));
  }

  draw(false);
  return { element, draw };
}
