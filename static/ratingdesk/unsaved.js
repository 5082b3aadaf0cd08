// Before a draft is submitted: warn of each round that is typed in this browser and not saved.
import { keptKeys, unsavedRows } from "./kept.js";

const warning = document.querySelector("[data-unsaved-rounds]");
const form = document.querySelector("[data-submits]");
const allClear = document.querySelectorAll("[data-all-clear]");

const rounds = [];
for (const section of warning.querySelectorAll("data")) {
  for (const key of keptKeys().filter((each) => each.startsWith(section.value))) {
    const round = key.slice(section.value.length);
    const address = `${section.dataset.address}?${new URLSearchParams({ round })}`;
    rounds.push({ key, round, address, section: section.dataset.name });
  }
}
rounds.sort((one, other) => one.address.localeCompare(other.address, "en", { numeric: true }));

/** A list item that leads to the round, unless its typing is saved. Without an answer, it is not. */
async function itemFor({ key, round, address, section }) {
  const title = await unsavedRows(key, address).then((rows) => rows?.dataset.typed, () => round || "?");
  if (!title) return [];
  const item = document.createElement("li");
  const textContent = section ? `${section}: ${title}` : title;
  item.append(Object.assign(document.createElement("a"), { href: address, textContent }));
  return [item];
}

if (rounds.length) {
  for (const each of allClear) each.hidden = true;
  if (form) form.inert = true;
  const items = (await Promise.all(rounds.map(itemFor))).flat();
  warning.querySelector("ul").append(...items);
  warning.hidden = !items.length;
  for (const each of allClear) each.hidden = items.length > 0;
  if (items.length) form?.prepend(warning.querySelector("template").content);
  if (form) form.inert = false;
}
