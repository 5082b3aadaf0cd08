// The typing of a round or a club night, which the browser keeps until it is saved.

const PREFIX = "round ";

// The tab's own copy comes first, since another tab can have the same round open.
const STORES = [sessionStorage, localStorage];

export const forget = (key) => STORES.forEach((store) => store.removeItem(PREFIX + key));

export const keptKeys = () =>
  [...new Set(STORES.flatMap(Object.keys))]
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => key.slice(PREFIX.length));

/** Keep the rows, and the round as they were opened with it, so that later saves are noticed. */
export function keep(key, form) {
  const values = {};
  for (const field of form.querySelectorAll("[data-typed] :is(input, select)")) {
    if (field.type === "radio" && !field.checked) continue;
    const value = field.type === "checkbox" ? field.checked : field.value;
    // An empty hidden field says something, and an empty box does not.
    if (value || field.type === "hidden") values[field.name] = value;
  }
  const typing = JSON.stringify({ rows: +values["games-TOTAL_FORMS"], values });
  for (const store of STORES) store.setItem(PREFIX + key, typing);
}

/** Ask a round's page about these fields. */
export async function ask(address, fields) {
  const csrfmiddlewaretoken = document.querySelector("[name=csrfmiddlewaretoken]").value;
  const body = new URLSearchParams({ ...fields, csrfmiddlewaretoken });
  const response = await fetch(address, { method: "POST", body, redirect: "error" });
  if (!response.ok) throw new Error(response.statusText);
  return response.text();
}

/**
 * The kept rows as the server shows them now, with any clash.
 * Typing that would change nothing is forgotten, and gives null.
 */
export async function unsavedRows(key, address) {
  const { rows, values } = JSON.parse(STORES.map((store) => store.getItem(PREFIX + key)).find(Boolean));
  const page = await ask(address, { ...values, "games-TOTAL_FORMS": rows, "games-INITIAL_FORMS": 0, look: "" });
  const typed = new DOMParser().parseFromString(page, "text/html").querySelector("[data-typed]");
  if ("unsaved" in typed.dataset) return typed;
  forget(key);
  return null;
}

// A page that Back brings back whole knows nothing of what was saved or typed since.
addEventListener("pageshow", (event) => {
  if (event.persisted && document.querySelector("[data-keep], [data-unsaved-rounds]")) location.replace(location.href);
});
