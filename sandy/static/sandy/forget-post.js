// Back and a reload then open the empty form, where the browser would offer to send the last one again.
history.replaceState(null, "", location.href);
