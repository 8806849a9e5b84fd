// The page that a mailed reply links to. Its address ends with a ticket, which is exchanged for the conversation.
import { refusalOf, request } from "../api";
import { button } from "../dom";
import type { Notice } from "../notice";
import { t } from "../site";
import { ticket, token } from "../storage";
import type { Conversation } from "./conversation";

export function followWayBack(conversation: Conversation, notice: Notice): void {
  async function redeem(): Promise<void> {
    if (location.hash.length > 1) {
      // Kept until it is exchanged, so that a reload after a failure still has it.
      ticket.set(location.hash.slice(1));
      history.replaceState(null, "", location.pathname + location.search);
    }
    if (!ticket.get() && token.get()) return;
    notice.hide();
    try {
      const reply = await (await request("way-back", { ticket: ticket.get() ?? "" })).json();
      ticket.set();
      conversation.switchTo(reply.conversation);
      conversation.refresh();
    } catch (error) {
      const { code, message } = refusalOf(error);
      const expired = code === "link_expired";
      if (expired) ticket.set();
      notice.show(message || t("offline"), !expired && button(t("retry"), redeem));
    }
  }

  addEventListener("hashchange", redeem);
  redeem();
}
