// While a saved game is typed over, show the outcome that it will get. The server says which.
import { ask } from "./kept.js";

export async function showOutcome(form, row) {
  if (!row?.matches("[data-saved-outcome]")) return;
  const select = row.querySelector(".outcome");
  const shown = row.querySelector("[name$=-shown]");
  const typed = () => {
    const fields = [...row.querySelectorAll("input, select")].filter((field) => field.type !== "checkbox" || field.checked);
    return Object.fromEntries(fields.map((field) => [field.name, field.value]));
  };
  const fields = typed();
  const isStale = () => JSON.stringify(typed()) !== JSON.stringify(fields);
  // An outcome that the user chose is left alone.
  if (select.value !== shown.value) return;
  await new Promise((resolve) => setTimeout(resolve, 150));
  if (isStale()) return;
  const question = { ...fields, seen: form.elements.seen.value, row: select.name.split("-")[1] };
  const outcome = await ask(location.href, question).catch(() => null);
  if (outcome === null || isStale()) return;
  select.value = shown.value = outcome;
  form.dispatchEvent(new Event("outcome"));
}
