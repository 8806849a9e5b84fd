// A chat that fills the screen looks like a page, so Back should close it. It gets an entry in the history for that,
// with the page's own address and state. A router that hears the step back finds itself where it already is.

const MARK = "sandyChat";

function fingerprint(state: unknown): string {
  try {
    return JSON.stringify(state) ?? "";
  } catch {
    return "";
  }
}

const isOnOwnEntry = () => history.state?.[MARK] !== undefined;

/** `close` is called when the visitor leaves the entry of an open chat. */
export function createBackButton(close: () => void) {
  /** How things stood on the chat's entry. A page that has since added entries of its own must hear of every step. */
  let entry: { url: string; length: number; below: string } | undefined;
  let held = false;
  let leaving = false;

  function noteEntry(): void {
    entry = isOnOwnEntry() ? { url: location.href, length: history.length, below: history.state[MARK] } : undefined;
  }

  const isUntouched = () => entry?.url === location.href && entry.length === history.length;

  function hold(): void {
    held = true;
    if (leaving) return;
    if (!isOnOwnEntry()) {
      const state = history.state?.constructor === Object ? history.state : {};
      // Routers and analytics wrap `history.pushState`, and would count a page view.
      History.prototype.pushState.call(history, { ...state, [MARK]: fingerprint(history.state) }, "");
    }
    noteEntry();
  }

  /**
   * Takes the entry away if `now`. A script that closes the chat may be about to navigate, which going back would
   * cancel, so then the entry stays, and is stepped over later.
   */
  function release(now: boolean): void {
    if (held && now && !leaving && isOnOwnEntry() && isUntouched()) {
      leaving = true;
      history.back();
    }
    held = false;
  }

  function onpopstate(event: PopStateEvent): void {
    const steppedDown = isUntouched() && entry?.below === fingerprint(history.state);
    const asked = leaving;
    leaving = false;
    noteEntry();
    if (steppedDown) event.stopImmediatePropagation();
    if (asked) {
      if (held) hold();
    } else if (held) {
      held = false;
      close();
    } else if (steppedDown) history.back();
  }

  noteEntry();
  addEventListener("popstate", onpopstate, true);
  return { hold, release };
}
