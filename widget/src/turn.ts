// One question and its answer, on the screen.
import { announce } from "./announcer";
import { paragraphs, phrase } from "./bidi";
import { button, type Child, fill, h, icon, iconButton, link, patch } from "./dom";
import { thumbs } from "./forms";
import { markdown, plainText } from "./markdown";
import { personLink } from "./person/support-link";
import { config, emit, t } from "./site";
import type { Answer } from "./types";

/** Each frame shows this share of the text that is waiting, which evens out the network's bursts. */
const REVEAL_SHARE = 1 / 6;
/** An answer that took less than this to appear was not read as it came. */
const AT_ONCE_MS = 400;

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

export interface TurnActions {
  ask(question: string): void;
  /** Opens the form that reaches the team. */
  reachTeam(): void;
  /** A new answer is complete. If it came all at once, `unread` is where to start reading. */
  answered(unread?: HTMLElement): void;
}

export function bubble(kind: "question" | "answer" | "greeting", ...children: Child[]): HTMLElement {
  const speaker = kind === "question" ? t("visitor") : config.name;
  return h(`div.bubble.${kind}`, {}, h("span.unseen", {}, `${speaker}: `), ...children);
}

export function choiceButtons(titles: string[] | undefined, ask: (question: string) => void): Child {
  const buttons = titles?.map((title) => h("button.pill", { onclick: () => ask(title) }, phrase(title))) ?? [];
  return buttons.length > 0 && h("div.choices", { role: "group", "aria-label": t("suggestions") }, ...buttons);
}

function sourceLinks({ sources = [] }: Answer): Child {
  const links = sources.map(({ title, url }) => {
    const anchor = link(url, "source", icon("page"), phrase(title));
    anchor.onclick = () => emit("source", { title, url });
    return anchor;
  });
  return (
    links.length > 0 && h("div.sources", {}, h("p.note", {}, t(links.length > 1 ? "sources" : "source")), ...links)
  );
}

/** Outside the bubble, and plain links: these are guesses, and the answer does not rest on them. */
function relatedLinks({ related = [] }: Answer): Child {
  const items = related.map(({ title, url }) => h("li", {}, link(url, undefined, phrase(title))));
  return items.length > 0 && h("div.card.related", {}, h("p.note", {}, t("related")), h("ul", {}, ...items));
}

function handoff(answer: Answer, question: string, actions: TurnActions): Child {
  const retry = answer.retry && h("button.pill.primary.retry", { onclick: () => actions.ask(question) }, t("retry"));
  // Beside an answer that may well be enough, or a second try, the offer is quieter.
  const quiet = retry || answer.sources?.length;
  const form = answer.offer_person && config.inbox && button(t("person"), actions.reachTeam, "person");
  if (form && !quiet) form.classList.add("primary");
  const support = answer.handoff_url && personLink(answer.handoff_url, quiet || form ? "pill" : "pill primary");
  const byEmail = answer.offer_person && config.reply_by_email && !config.inbox;
  const email = byEmail && button(t("leave_email"), actions.reachTeam, "mail");
  return (retry || form || support || email) && h("div.handoff", {}, retry, form, support, email);
}

async function copy(text: string, pressed: HTMLElement): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Plain-http hosts have no clipboard API.
    const box = h("textarea.unseen", { readonly: true }, text);
    pressed.after(box);
    box.select();
    const copied = document.execCommand("copy");
    box.remove();
    pressed.focus();
    if (!copied) return;
  }
  announce(t("copied"));
  fill(pressed, icon("check"));
  setTimeout(() => fill(pressed, icon("copy")), 1500);
}

function tools(answer: Answer, messageId: string): Child[] {
  if (!answer.sources?.length) return [];
  const text = [plainText(answer.text), ...answer.sources.map(({ title, url }) => `${title}: ${url}`)].join("\n\n");
  const copyButton = iconButton("copy", t("copy"), () => copy(text, copyButton));
  const comment = h("div.comment");
  return [h("div.tools", {}, copyButton, ...thumbs(messageId, answer.helpful, comment)), comment];
}

export type Turn = ReturnType<typeof createTurn>;

export function createTurn(question: string, actions: TurnActions) {
  const body = h("div.text");
  const answerBubble = bubble("answer", body);
  const statusLine = h("p.status");
  const asked = bubble("question", ...paragraphs(question));
  const element = h("div.turn", {}, asked, answerBubble, statusLine);
  let received = "";
  let revealed = 0;
  let frame = 0;
  let firstTextAt = 0;
  answerBubble.hidden = statusLine.hidden = true;

  function draw(text: string, growing: boolean): void {
    patch(body, markdown(text, growing));
    answerBubble.hidden = !body.firstChild;
  }

  function reveal(): void {
    revealed += Math.ceil((received.length - revealed) * (reducedMotion.matches ? 1 : REVEAL_SHARE));
    draw(received.slice(0, revealed), true);
    frame = revealed < received.length ? requestAnimationFrame(reveal) : 0;
  }

  function status(text: string): void {
    statusLine.hidden = !text;
    if (text && text !== statusLine.textContent) announce(text);
    fill(statusLine, h("span.dots", {}, h("i"), h("i"), h("i")), phrase(text));
  }

  return {
    element,
    status,
    isFinished: () => "outcome" in element.dataset,
    /** The whole text so far. A replay starts from the top, and what is already on the screen stays there. */
    write(text: string) {
      if (text.length <= received.length) return;
      received = text;
      firstTextAt ||= Date.now();
      statusLine.hidden = true;
      frame ||= requestAnimationFrame(reveal);
    },
    /** It went to a person, so no answer follows. */
    markForwarded() {
      statusLine.replaceWith(h("p.note.receipt", {}, icon("check"), t("forwarded")));
      element.dataset.outcome = "forwarded";
    },
    finish(answer: Answer, messageId: string, fresh: boolean) {
      cancelAnimationFrame(frame);
      draw(answer.text, false);
      const sources = sourceLinks(answer);
      if (sources) answerBubble.append(sources);
      const extras = [
        choiceButtons(answer.choices, actions.ask),
        ...tools(answer, messageId),
        relatedLinks(answer),
        handoff(answer, question, actions),
      ];
      statusLine.replaceWith(...(extras.filter(Boolean) as Node[]));
      element.dataset.outcome = answer.outcome;
      if (!fresh) return;
      announce(`${config.name}: ${plainText(answer.text)}`);
      actions.answered(firstTextAt && Date.now() - firstTextAt > AT_ONCE_MS ? undefined : element);
    },
  };
}
