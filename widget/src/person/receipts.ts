// Tells the server when the visitor has really had a person's reply before their eyes. One that is not seen is mailed.

const RETRY_MS = 5000;

export function createReceipts(markSeen: (messageId: string) => Promise<void>) {
  const inView = new Set<Element>();
  let unseen: string | undefined;
  let sent: string | undefined;
  // It reports nothing from a closed chat, from below the fold, or from beyond the scrolled part of the transcript.
  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) inView[isIntersecting ? "add" : "delete"](target);
    report();
  });

  function report(): void {
    if (!unseen || unseen === sent || !inView.size || document.hidden) return;
    sent = unseen;
    markSeen(unseen).catch(() => {
      sent = undefined;
      setTimeout(report, RETRY_MS);
    });
  }

  /** Waits for the last unread message, or one after it, to come into view. With no arguments, waits for nothing. */
  function watch(messageId?: string, message?: Element): void {
    observer.disconnect();
    inView.clear();
    unseen = messageId;
    for (let each: Element | null | undefined = message; each; each = each.nextElementSibling) observer.observe(each);
  }

  document.addEventListener("visibilitychange", report);
  return { watch };
}
