// For every staff page.

// Ask before a button with data-confirm does its work.
document.addEventListener("click", (event) => {
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// The message that a round is saved names it. Only then does kept.js's copy of the typing go.
for (const message of document.querySelectorAll("[data-saved]")) {
  for (const store of [sessionStorage, localStorage]) store.removeItem(`round ${message.dataset.saved}`);
}

// A second click while the first is on its way would act on what the first has already changed.
// A download changes nothing, and the page stays to be used.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || event.submitter?.matches("[data-download]")) return;
  if (Date.now() - form.dataset.sentAt < 5000) event.preventDefault();
  else form.dataset.sentAt = Date.now();
});

// A search for an entrant that came back unsettled can be typed over.
document.querySelector("#find[autofocus]")?.select();

// One box ticks all that are held back. This comes before the form hears of the change.
document.querySelector("[data-tick-all]")?.addEventListener("change", ({ target }) => {
  for (const box of target.form.querySelectorAll("[name=tick]")) box.checked = target.checked;
});

// htmx shows no refusal by itself. That the site is busy is said until a request gets through.
document.addEventListener("htmx:afterRequest", ({ detail: { xhr, elt } }) => {
  if (elt.previousElementSibling?.matches("[data-busy]")) elt.previousElementSibling.remove();
  if (xhr.status !== 503 || !xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) return;
  const alert = Object.assign(document.createElement("div"), { className: "alert alert-danger", role: "alert" });
  alert.dataset.busy = "";
  alert.textContent = xhr.responseText;
  elt.before(alert);
});
