// Starts a draft from the link that editor.py made. The questions stay out of the form: erasure cannot reach history.
{
  const draft = new URLSearchParams(location.hash.slice(1));
  const box = document.getElementById("asked");
  const title = document.getElementById("id_title");
  const isStart = draft.has("title");
  if (isStart && title && !title.value) {
    title.value = draft.get("title");
    document.getElementById("id_published").checked = false;
  }
  // A save's redirect inherits the fragment. That keeps the questions beside this article, but not beside the next.
  const questions = title?.value ? draft.getAll("question") : [];
  for (const question of questions) box.querySelector("ul").appendChild(document.createElement("li")).append(question);
  box.hidden = !questions.length;
  if (isStart) {
    draft.delete("title");
    history.replaceState(null, "", `#${draft}`);
  }
}
