// Has the browser restore these on Back, with the rest of the form. See sandy_forms/tracking.py.
document.addEventListener("DOMContentLoaded", () => {
  for (const input of document.querySelectorAll("[data-shown]")) input.value += " ";
});
