import { type Child, h } from "./dom";
import { config } from "./site";
import type { Direction } from "./types";

const RTL_WORD = /[\u05d0-\u05ea\u0620-\u064a]+/g;
const LTR_WORD = /[a-z\u0400-\u04ff]+/gi;

/**
 * A paragraph's direction, by its words. `dir=auto` goes by the first letter alone, and so turns round a Hebrew
 * sentence that opens with a brand name. The site's own direction holds until the other script clearly wins.
 */
export function directionOf(text: string, growing = false): Direction {
  const prose = text.replace(/`[^`]*`|https?:\/\/\S+/g, "");
  const [rtl, ltr] = [RTL_WORD, LTR_WORD].map((word) => prose.match(word)?.length ?? 0) as [number, number];
  // While text still arrives, its first few words decide nothing, or the line would jump from side to side.
  const margin = growing ? 3 : 0;
  if (config.direction === "rtl") return ltr > rtl * 5 + margin ? "ltr" : "rtl";
  return rtl * 2 > ltr + margin ? "rtl" : "ltr";
}

// Runs whose signs, spaces or slashes the browser would otherwise move to the wrong end in a Hebrew line.
const NUMBER =
  /\+\d[\d ()-]{5,18}\d|(?:\(0\d\d?\)|\b0\d\d?|\b1[ -][78]00)[ -]\d{2,3}[ -]?\d{3,4}\b|\*\d{3,5}\b|(?<![^\s(])[-+−±~#]\d+(?:[.,]\d+)*(?:%|°[CF]?)?|\b\d{1,9}\+(?![^\s.,)])/;
const ADDRESS =
  /https?:\/\/[^\s<>]{0,2000}[\p{L}\w/=]|\w[\w.+-]{0,63}@[\w.-]{0,253}\w|(?<![^\s(-])(?:[/.@#]|--)[a-zA-Z](?:[\w./:?=&%{}-]{0,200}[\w/}])?|\b[A-Z](?:\+\+|#)|\b[a-zA-Z_][\w.]{0,99}\(\)|\b[A-Z]:\\[\w\\.-]{0,200}[\w\\]/u;
// In a Hebrew line the browser lays numbers out from the right, with whatever stands between them. These are read
// from the left as one: a size or a sum, a measure, digits in groups, a range, and a code that starts with digits.
const UNIT = /(?:[kKMGT](?:i?B|bps|bit|Hz)|Hz|px|pt|r?em|dpi|fps|[kcm]?m|[km]g|ml|ms|mAh|k?W|V|[AP]M|[ap]m)\b/.source;
const AMOUNT = String.raw`\d{1,15}(?:[.,:]\d{1,15}){0,4}(?: ?${UNIT}|["%]|°[CF]?)?`;
const OPERATOR = " ?[xX×*+=÷/^≈] ?| (?::|by|of|to) ";
const FORMULA = [
  `(?:${AMOUNT} ?[-−] ?){0,4}${AMOUNT}(?:${OPERATOR})-?${AMOUNT}(?:(?:${OPERATOR}| ?[-−] ?)${AMOUNT}){0,12}`,
  String.raw`\d{4}(?: \d{4}){2,7}\b|\d{1,3}(?: \d{3}){1,4}\b`,
  `${AMOUNT}[-–]${AMOUNT}(?![-\\w])`,
  String.raw`\d{1,15}(?:[.,:]\d{1,15}){0,4} ${UNIT}(?:/s)?`,
  String.raw`\d{1,15}(?:[-/._]\d{1,15}){0,4}(?:[-/._]| [x×] )[a-zA-Z](?:[\w/.-]{0,99}\w)?`,
].join("|");
// The space between an amount and its sign. At the start of a text, the amount is in the bold or link before it.
const SIGN = /(?<=\d|^) (?:[₪$€£%](?!\d)|ש["״]ח)|[₪$€£] \d/;
const RUNS = new RegExp(
  `(${ADDRESS.source})|(${NUMBER.source})|((?<![\\w$€£₪]|\\d[.,:/-])(?:${FORMULA}))|(${SIGN.source})`,
  "u",
);

/** Plain text, with its numbers and addresses held in reading order, and each price on one line. */
export function ordered(text: string): Child[] {
  // Splitting on four groups gives text, address, number, formula, sign, text, and so on.
  return text.split(RUNS).map((part, at) => {
    const kind = at % 5;
    if (!part || !kind) return part;
    if (kind === 4) return h("span.number", {}, part);
    return h(kind === 2 ? "bdi.number" : "span.address", { dir: "ltr" }, part);
  });
}

/** Plain text as paragraphs, each in its own direction. */
export function paragraphs(text: string): HTMLElement[] {
  return text.split(/\n+/).map((line) => h("p", { dir: directionOf(line) }, ...ordered(line)));
}

/** A title or a question inside a button or a link. */
export const phrase = (text: string): HTMLElement => h("span", { dir: directionOf(text) }, ...ordered(text));
