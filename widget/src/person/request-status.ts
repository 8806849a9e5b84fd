// The strip under the header that says where the request for a person stands.
import { ordered } from "../bidi";
import { hasOpenRequest } from "../conversation/conversation";
import { fill, h, patch } from "../dom";
import { config, t } from "../site";
import type { Transcript } from "../types";

/** Someone who wrote this recently is there, whatever the hours say. */
const PRESENT_MS = 15 * 60_000;

const hasJustWritten = ({ messages }: Transcript) =>
  messages.some((message) => message.role === "staff" && Date.now() - Date.parse(message.at) < PRESENT_MS);

export function createRequestStatus(change: () => void, withdraw: () => void) {
  const words = h("div");
  const cancel = h("button", { onclick: withdraw });
  const actions = h("div.actions", {}, h("button", { onclick: change }, t("request_change")), cancel);
  const offline = h("p.problem");
  const element = h("div.request", { hidden: true }, words, offline, actions);

  function draw(stored: Transcript): void {
    element.hidden = !hasOpenRequest(stored);
    const { phone, email } = stored.request ?? {};
    const waiting = stored.state === "waiting";
    const reach = t("request_contact", { contact: [phone, email].filter(Boolean).join(", ") });
    const where = t(email && config.mails_replies ? "request_mailed" : "request_here");
    const lines = waiting
      ? [stored.team?.text, `${where} ${t("request_meanwhile")}`, reach]
      : [stored.team?.is_in === false && !hasJustWritten(stored) && stored.team.text];
    const title = h("h3", {}, t(waiting ? "request_waiting" : "request_taken"));
    patch(words, h("div", {}, title, ...lines.map((line) => line && h("p.note", {}, ...ordered(line)))));
    cancel.textContent = t(waiting ? "request_cancel" : "request_end");
  }

  return { element, draw, setConnected: (connected: boolean) => fill(offline, !connected && t("request_offline")) };
}
