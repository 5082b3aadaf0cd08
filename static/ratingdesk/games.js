// The rows of a round or a match: Enter moves on, pasted rows spread out, and typing is kept.
import { Entrants } from "./entrants.js";

const form = document.querySelector("[data-games]");
const list = form.querySelector("[data-rows]");
const total = form.elements["games-TOTAL_FORMS"];
const entrants = new Entrants(form);
const hint = Object.assign(document.createElement("p"), { className: "hint", role: "status" });

// What settles a game from its first score box: 1-0, ½-½, =, +/- or 412:377.
const RESULT = /^(=|1\/2|(\d+|½|1\/2|0[.,]5)\s*[-–:]\s*(\d+|½|1\/2|0[.,]5)|[-+]\s*[-:/]?\s*[-+])$/;
const isBye = (input) => ["bye", form.dataset.bye].includes(input.value.trim().toLowerCase());
const boxes = (row, kind = "[type=text]") => [...row.querySelectorAll(kind)];

function addRow() {
  const html = form.querySelector("[data-blank-row]").innerHTML;
  list.insertAdjacentHTML("beforeend", html.replaceAll("__prefix__", total.value++));
  return list.lastElementChild;
}

const rowAfter = (row) => row.nextElementSibling ?? addRow();

// Typing

function focus(element) {
  element.focus();
  element.select?.();
}

/** The box that Enter leads to, or nothing when the round is complete. */
function following(input) {
  const row = input.closest(".game");
  const inRow = boxes(row);
  const [firstScore] = boxes(row, ".score");
  const empty = !input.value.trim();
  const isPlayer = input.matches(".player");
  if (empty && inRow.every((box) => !box.value) && (isPlayer || input === firstScore)) return null;
  const decided = RESULT.test(firstScore.value.trim()) && (isPlayer ? input !== inRow[0] : !boxes(row, ".player").length);
  const rowEnds = input === inRow.at(-1) || decided || (isPlayer && (empty || isBye(input)));
  if (!rowEnds) return inRow[inRow.indexOf(input) + 1];
  const allPaired = entrants.items.length && !entrants.unpaired;
  return allPaired && !boxes(row.nextElementSibling ?? document.createElement("li"))[0]?.value
    ? null
    : boxes(rowAfter(row))[0];
}

/** Name those who fit under the row, since the list of entrants is often out of sight. */
function offer(input) {
  hint.textContent = entrants.fitting(input.value).map((item) => item.textContent).join(" · ");
  input.closest(".game").append(hint);
}

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  const input = event.target;
  const save = form.querySelector("[data-save]");
  if (event.ctrlKey || event.metaKey) {
    event.preventDefault();
    focus(save);
    form.requestSubmit(save);
  } else if (input.matches(".game [type=text]")) {
    event.preventDefault();
    const unclear = input.matches(".player") && input.value && !isBye(input) && !entrants.complete(input);
    input.setAttribute("aria-invalid", Boolean(unclear));
    if (unclear) offer(input);
    else focus(following(input) ?? save);
  }
});

form.addEventListener("input", ({ target }) => entrants.refresh(target.matches(".player") ? target.value : ""));
form.addEventListener("input", () => hint.remove());
form.addEventListener("focusout", ({ target }) => target.matches(".player") && !isBye(target) && entrants.complete(target));
form.querySelector("[data-add-row]").addEventListener("click", () => focus(boxes(addRow())[0]));

// Pasting

/** A game that is pasted over another must not inherit its outcome. */
function clear(row) {
  for (const field of boxes(row, "[type=text], select")) field.value = "";
  for (const tick of boxes(row, "[type=checkbox]")) tick.checked = false;
}

/** Names go to the player boxes and the rest to the scores. With only numbers, position decides. */
function fill(row, cells, from) {
  const isName = (cell) => /\p{L}/u.test(cell);
  const put = (inputs, values) => inputs.forEach((input, index) => (input.value = values[index] ?? ""));
  if (from === 0 && cells.filter(isName).length >= 2) {
    const names = cells.filter(isName);
    let others = cells.filter((cell) => cell && !isName(cell));
    // One cell too many, before the first name, is a board number. So is one beside a result.
    const hasBoard = others.length > names.length || (others.length > 1 && RESULT.test(others.at(-1)));
    if (hasBoard && !isName(cells[0])) others = others.slice(1);
    // A lone score belongs to the name that it follows.
    if (others.length === 1 && !RESULT.test(others[0]) && !isName(cells.at(-1))) others = ["", ...others];
    put(boxes(row, ".player"), names);
    put(boxes(row, ".score"), others);
    return names.length <= boxes(row, ".player").length && others.length <= names.length;
  }
  // Two start numbers and then their result.
  if (from === 0 && cells.length === 3 && RESULT.test(cells[2])) cells = [cells[0], cells[2], cells[1]];
  put(boxes(row).slice(from, from + cells.length), cells);
  return from + cells.length <= boxes(row).length;
}

form.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  if (!event.target.matches(".game [type=text]") || !/[\t\n]/.test(text.trim())) return;
  event.preventDefault();
  let row = event.target.closest(".game");
  const from = boxes(row).indexOf(event.target);
  for (const line of text.split(/\r?\n/).filter((each) => each.trim())) {
    const cells = line.trimEnd().split("\t").map((cell) => cell.trim());
    if (from === 0 && cells.length > 1) clear(row);
    // A line with more cells than a game has is put in whole, so that saving names its row.
    if (!fill(row, cells, from)) boxes(row)[from].value = cells.join(" | ");
    for (const input of boxes(row, ".player")) if (!isBye(input)) entrants.complete(input);
    row = rowAfter(row);
  }
  form.dispatchEvent(new Event("input"));
});

// Keeping what is typed until it is saved

function keepTyping(key) {
  const fields = () => [...list.querySelectorAll("input, select"), form.elements.seen];
  const read = (field) => (field.type === "checkbox" ? field.checked : field.value);
  const keep = () => {
    const values = Object.fromEntries(fields().map((field) => [field.name, read(field)]));
    localStorage.setItem(key, JSON.stringify({ rows: list.children.length, values }));
  };
  const kept = JSON.parse(localStorage.getItem(key));
  if ("sent" in form.dataset) {
    keep();
  } else if (kept) {
    // The stamp comes back too, so that a round saved by someone else since is still noticed.
    while (list.children.length < kept.rows) addRow();
    for (const field of fields()) field[field.type === "checkbox" ? "checked" : "value"] = kept.values[field.name] ?? "";
    form.querySelector("[data-restored]").hidden = false;
  }
  form.addEventListener("input", keep);
  form.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-forget]")) return;
    localStorage.removeItem(key);
    location.assign(location.href);
  });
}

if (form.dataset.keep) {
  keepTyping(`round ${form.dataset.keep}`);
  const wrong = list.querySelector(".wrong");
  const blank = boxes(list, ".game").find((row) => boxes(row).every((box) => !box.value));
  // On a slow line, someone may be typing before this script has arrived.
  if (!list.contains(document.activeElement)) focus(boxes(wrong ?? blank ?? list)[0]);
}
entrants.refresh();
