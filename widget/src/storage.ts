import { isWayBack, scriptUrl } from "./site";
import type { Contact } from "./types";

/**
 * One saved value. It is read anew each time, since another tab or a later page may have changed it. Where the browser
 * refuses storage, it lasts as long as the page.
 */
function slot<T>(area: "localStorage" | "sessionStorage", name: string) {
  // A mailed link may be someone else's, or be opened on a borrowed computer, so its page shares and keeps nothing.
  const store = () => window[isWayBack() ? "sessionStorage" : area];
  const key = () => `sandy:${isWayBack() ? "way-back:" : ""}${name}:${scriptUrl.split("?")[0]}`;
  let value: T | undefined;
  let refused = false;
  return {
    get() {
      try {
        if (!refused) value = JSON.parse(store().getItem(key()) ?? "null") ?? undefined;
      } catch {}
      return value;
    },
    set(next?: T) {
      value = next;
      try {
        if (next) store().setItem(key(), JSON.stringify(next));
        else store().removeItem(key());
        refused = false;
      } catch {
        refused = true;
      }
    },
  };
}

/** A question with no answer yet. Sending its id again resumes the answer, and is never charged again. */
export interface Pending {
  id: string;
  message: string;
  conversation?: string;
  /** It went back to the input box, and is sent again only if the visitor says so. */
  returned?: boolean;
}

/** The form for a person, as far as it was filled in. */
export interface FormDraft extends Partial<Contact> {
  id: string;
  message?: string;
  open?: boolean;
}

export const token = slot<string>("localStorage", "conversation");
/** The tokens of conversations that were left for a new one, so that they can still be deleted. */
export const earlierTokens = slot<string[]>("localStorage", "earlier");
/** Gets a new value whenever a tab changes the conversation, which tells the others to fetch it. */
export const changeMark = slot<string>("localStorage", "changed");
/** Until when a person may write. Only until then does a page with a closed chat ask the server. */
export const awaitsReplyUntil = slot<number>("localStorage", "awaits");
export const awaitsReply = () => (awaitsReplyUntil.get() ?? 0) > Date.now();

// What the visitor typed is unmasked, and should not stay on a shared computer, so it ends with the tab.
export const pending = slot<Pending>("sessionStorage", "pending");
export const draft = slot<string>("sessionStorage", "draft");
export const formDraft = slot<FormDraft>("sessionStorage", "form");
export const typedContact = slot<Partial<Contact>>("sessionStorage", "contact");
export const wasOpen = slot<boolean>("sessionStorage", "open");
export const ticket = slot<string>("sessionStorage", "ticket");

/** Something may come that the visitor should be told of, even with the chat closed. */
export const expectsNews = () => awaitsReply() || !!pending.get();

/** Calls `look` whenever another tab, or a page that was visited since this one, may have changed what is saved. */
export function onOutsideChange(look: () => void): void {
  addEventListener("storage", ({ key }) => (!key || key.startsWith("sandy:")) && look());
  addEventListener("pageshow", ({ persisted }) => persisted && look());
  document.addEventListener("visibilitychange", look);
}
