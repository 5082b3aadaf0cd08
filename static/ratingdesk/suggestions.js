// Names to choose from under a player's box: first those on this page, then the register's.
// This only helps the typing. Nothing is filled in unless it is chosen, and Enter never waits for the site.

const list = Object.assign(document.createElement("ul"), { id: "suggestions", className: "suggestions", role: "listbox" });
let box = null;

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();
const withoutId = (text) => text.replace(/ \(\S+\)$/, "");
const marked = () => list.querySelector("[aria-selected=true]");

function close() {
  list.remove();
  list.replaceChildren();
  for (const name of ["role", "aria-expanded", "aria-controls", "aria-activedescendant"]) box?.removeAttribute(name);
  box = null;
}

function mark(item) {
  for (const each of list.children) each.ariaSelected = each === item;
  box.setAttribute("aria-activedescendant", item.id);
}

/** Offer these names, each with its club, unless the box already has the only one that it can mean. */
function show(input, offers) {
  const kept = marked()?.dataset.name;
  const typed = plain(input.value);
  const exact = [...offers.keys()].filter((name) => [name, withoutId(name)].map(plain).includes(typed));
  close();
  if (!offers.size || exact.length === 1) return;
  box = input;
  for (const [name, club] of [...offers].slice(0, 8)) {
    const item = Object.assign(document.createElement("li"), { id: `suggestion-${list.children.length}`, role: "option" });
    item.dataset.name = name;
    item.append(name, Object.assign(document.createElement("small"), { textContent: club }));
    list.append(item);
    if (name === kept) mark(item);
  }
  list.ariaLabel = input.ariaLabel;
  Object.assign(input, { role: "combobox", ariaExpanded: "true" }).setAttribute("aria-controls", list.id);
  input.after(list);
}

function onThisPage(input) {
  const words = plain(input.value).split(/\s+/);
  const fits = (name) => words.every((word) => ` ${plain(name)}`.includes(` ${word}`));
  const others = [...input.form.querySelectorAll(".player")].filter((each) => each !== input);
  return others.map((each) => each.value.trim()).filter(fits);
}

async function inRegister(address, text) {
  const response = await fetch(`${address}?${new URLSearchParams({ q: text })}`);
  const options = new DOMParser().parseFromString(await response.text(), "text/html").querySelectorAll("option");
  return [...options].map((each) => [each.value, each.textContent]);
}

async function suggest(input, address) {
  const text = input.value;
  const isStale = () => input.value !== text || document.activeElement !== input;
  close();
  await new Promise((resolve) => setTimeout(resolve, 120));
  if (!text.trim() || isStale()) return;
  const found = await inRegister(address, text).catch(() => []);
  if (isStale()) return;
  // A name that was typed in full further up stands for the register's player of that name.
  const here = onThisPage(input).flatMap((name) => {
    const same = found.filter(([label]) => plain(withoutId(label)) === plain(name));
    return same.length ? same : [[name, ""]];
  });
  show(input, new Map([...here, ...found]));
}

function choose(item) {
  const input = box;
  input.value = item.dataset.name;
  close();
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

function onKey(event) {
  if (event.target !== box || event.isComposing) return;
  const forward = event.key === "ArrowDown" || (event.key === "Tab" && !event.shiftKey);
  const back = event.key === "ArrowUp" || (event.key === "Tab" && event.shiftKey);
  const next = forward ? (marked() ? marked().nextElementSibling : list.firstElementChild) : back && marked()?.previousElementSibling;
  if (next) {
    event.preventDefault();
    mark(next);
  } else if (event.key === "Enter" && marked()) {
    choose(marked());
  } else if (event.key === "Escape") {
    close();
  }
}

export function offerSuggestions(form, address) {
  form.addEventListener("input", ({ target, isTrusted }) => isTrusted && target.matches(".player") && suggest(target, address));
  // Before the rows' own Enter, which then moves on.
  form.addEventListener("keydown", onKey, { capture: true });
  form.addEventListener("focusout", ({ target }) => target === box && close());
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", ({ target }) => {
    const score = box.closest(".seat").querySelector(".score");
    choose(target.closest("li"));
    score.focus();
  });
}
