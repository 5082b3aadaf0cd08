// The rows of a round, a match or a club night: Enter moves on, pasted rows spread out, and typing is kept.
import { Entrants, fold } from "./entrants.js";
import { forget, keep, keptKeys, unsavedRows } from "./kept.js";
import { showOutcome } from "./outcomes.js";

const form = document.querySelector("[data-games]");
const list = () => form.querySelector("[data-rows]");
const entrants = new Entrants(form);
const hint = Object.assign(document.createElement("p"), { className: "hint", role: "status" });

// What settles a game from its first score box: 1-0, ½-½, =, +/- or 412:377.
const RESULT = /^(=|1\/2|(\d+|½|1\/2|0[.,]5)\s*[-–:]\s*(\d+|½|1\/2|0[.,]5)|[-+]\s*[-:/]?\s*[-+])$/;
const isBye = (input) => "bye" in form.dataset && ["bye", fold(form.dataset.bye).join()].includes(fold(input.value).join());
const boxes = (row, kind = "[type=text]") => [...row.querySelectorAll(kind)];

function addRow() {
  const html = form.querySelector("[data-blank-row]").innerHTML;
  list().insertAdjacentHTML("beforeend", html.replaceAll("__prefix__", form.elements["games-TOTAL_FORMS"].value++));
  return list().lastElementChild;
}

const rowAfter = (row) => row.nextElementSibling ?? addRow();

// Typing

function focus(element) {
  element.focus();
  element.select?.();
}

/** The button that the keyboard saves with. A round is only left when everyone is paired. */
function saveButton() {
  const wanted = form.querySelector(entrants.unpaired ? "[data-stay]" : "[name=next]");
  return wanted ?? form.querySelector("[data-save]");
}

/** The first box of the next row, or nothing when the round is complete. */
function afterRow(row) {
  const allPaired = entrants.items.length && !entrants.unpaired;
  return allPaired && !row.nextElementSibling?.querySelector("[type=text]").value ? null : boxes(rowAfter(row))[0];
}

/** The box that Enter leads to, or nothing when there is no more to type. */
function following(input) {
  const row = input.closest(".game");
  if (input.matches(".outcome, [type=time]")) return afterRow(row);
  if (input.type === "checkbox") return following(input.closest(".seat").querySelector(".score"));
  const inRow = boxes(row);
  const [firstScore] = boxes(row, ".score");
  const empty = !input.value.trim();
  const isPlayer = input.matches(".player");
  if (empty && inRow.every((box) => !box.value) && (isPlayer || input === firstScore)) return null;
  const decided = RESULT.test(firstScore.value.trim()) && (isPlayer ? input !== inRow[0] : !boxes(row, ".player").length);
  const players = boxes(row, ".player");
  const byeIsTyped = players.some(isBye) && input === (isBye(players[0]) ? boxes(row, ".score")[1] : players[1]);
  const rowEnds = input === inRow.at(-1) || decided || byeIsTyped || (isPlayer && empty);
  return rowEnds ? afterRow(row) : inRow[inRow.indexOf(input) + 1];
}

/** Bring up to date whatever follows from the rows, after the script has written in them. */
const edited = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));

function complete(input) {
  const typed = input.value;
  const isClear = !typed.trim() || "anyone" in form.dataset || isBye(input) || entrants.complete(input);
  if (input.value !== typed) edited(input);
  return isClear;
}

/** Name those who fit under the row, since the list of entrants is often out of sight. */
function offer(input) {
  hint.textContent = entrants.fitting(input.value).map((item) => item.textContent).join(" · ");
  input.closest(".game").append(hint);
}

form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  const input = event.target;
  if (event.ctrlKey || event.metaKey) {
    event.preventDefault();
    if (input.matches(".player")) complete(input);
    form.requestSubmit(saveButton());
  } else if (input.matches(".game :is(input, select)")) {
    event.preventDefault();
    const unclear = input.matches(".player") && !complete(input);
    input.setAttribute("aria-invalid", unclear);
    if (unclear) offer(input);
    else focus(following(input) ?? saveButton());
  }
});

form.addEventListener("input", ({ target }) => {
  entrants.refresh(target.matches(".player") ? target.value : "");
  hint.remove();
  showOutcome(form, target.closest(".game"));
});
form.addEventListener("change", ({ target }) => target.matches(".player") && complete(target));
form.addEventListener("click", ({ target }) => target.matches("[data-add-row]") && focus(boxes(addRow())[0]));

// Pasting

const playersOf = (row) => boxes(row, ".player").map((box) => box.value.trim()).filter(Boolean).sort().join("\t");

/** A game that is pasted over another must not inherit its outcome. */
function clearMarks(row) {
  for (const field of boxes(row, ".outcome, [type=time]")) field.value = "";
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

function paste(row, cells, from) {
  if (from === 0 && cells.length > 1) for (const box of boxes(row)) box.value = "";
  // A line with more cells than a game has is put in whole, so that saving names its row.
  if (!fill(row, cells, from)) boxes(row)[from].value = cells.join(" | ");
  for (const input of boxes(row, ".player")) if (!isBye(input)) entrants.complete(input);
}

/** For each line, the one of these rows that has its players already, if any. */
function ownRows(lines, rows) {
  const byPlayers = new Map(rows.filter(playersOf).map((row) => [playersOf(row), row]));
  // At a club night the same players can meet again.
  if (!byPlayers.size || "anyone" in form.dataset) return [];
  return lines.map((cells) => {
    const spare = rows[0].cloneNode(true);
    paste(spare, cells, 0);
    const own = byPlayers.get(playersOf(spare));
    byPlayers.delete(playersOf(spare));
    return own;
  });
}

form.addEventListener("paste", async (event) => {
  const text = event.clipboardData.getData("text");
  if (!event.target.matches(".game [type=text]") || !/[\t\n]/.test(text.trim())) return;
  event.preventDefault();
  const lines = text
    .split(/\r?\n/)
    .filter((line) => line.trim())
    .map((line) => line.trimEnd().split("\t").map((cell) => cell.trim()));
  const rows = [event.target.closest(".game")];
  while (rows.length <= lines.length) rows.push(rowAfter(rows.at(-1)));
  rows.pop();
  const from = boxes(rows[0]).indexOf(event.target);
  const areGames = from === 0 && lines.every((cells) => cells.length > 1);
  const own = areGames ? ownRows(lines, rows) : [];
  const free = rows.filter((row) => !own.includes(row));
  lines.forEach((cells, index) => {
    const row = own[index] ?? free.shift();
    if (areGames && !own[index]) clearMarks(row);
    paste(row, cells, from);
  });
  edited(event.target);
  for (const row of rows.slice(1)) await showOutcome(form, row);
});

// Keeping what is typed until it is saved

/** Put the kept rows in place of the saved ones. Until then, typing would overwrite them. */
async function restore(key) {
  form.inert = true;
  try {
    const typed = await unsavedRows(key, location.href);
    if (typed) form.querySelector("[data-typed]").replaceWith(typed);
    form.querySelector("[data-restored]").hidden = !typed || Boolean(typed.querySelector(".clash"));
    form.inert = false;
  } catch {
    document.querySelector("[data-not-restored]").hidden = false;
  }
}

async function keepTyping(key) {
  if ("sent" in form.dataset) {
    keep(key, form);
    // Reloading then restores the typing, and does not send it again.
    history.replaceState(null, "", location.href);
  } else if (keptKeys().includes(key)) {
    await restore(key);
  }
  for (const change of ["input", "outcome"]) form.addEventListener(change, () => keep(key, form));
  document.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-forget]")) return;
    forget(key);
    location.assign(location.href);
  });
}

if (form.dataset.keep) {
  await keepTyping(form.dataset.keep);
  const wrong = list().querySelector(".wrong");
  const blank = boxes(list(), ".game").find((row) => boxes(row).every((box) => !box.value));
  // A clash must stay in sight. And on a slow line, someone may be typing before this script has arrived.
  if (!form.querySelector(".clash") && !list().contains(document.activeElement)) focus(boxes(wrong ?? blank ?? list())[0]);
}
entrants.refresh();
