// The list of entrants beside a round: who is still unpaired, and who fits what is being typed.
// This only helps the typing. The server decides who each name or number is.

// The server says what it folds each letter to.
const folds = JSON.parse(document.getElementById("letter-folds")?.textContent ?? "{}");

/** The words of a text, as the server folds them. */
export const fold = (text) => Array.from(text, (letter) => folds[letter] ?? letter).join("").split(" ").filter(Boolean);

const inAnyOrder = (words) => [...words].sort().join(" ");

export class Entrants {
  constructor(form) {
    this.form = form;
    this.items = [...document.querySelectorAll("[data-unpaired] li")];
    this.byText = new Map();
    this.byWords = new Map();
    for (const item of this.items) {
      this.byText.set(item.textContent, item).set(item.dataset.number, item);
      const words = inAnyOrder(item.dataset.key.split(" "));
      if (!this.byWords.has(words)) this.byWords.set(words, []);
      this.byWords.get(words).push(item);
    }
    this.keys = this.items.map((item) => ` ${item.dataset.key}`);
  }

  /** The list items that a text can mean. An exact name wins, and then the unpaired are preferred. */
  fitting(text) {
    const words = fold(text);
    if (!words.length) return [];
    const known = this.byText.get(/^\s*\d+\s*$/.test(text) ? String(+text) : text);
    if (known) return [known];
    const whole = this.byWords.get(inAnyOrder(words));
    if (whole) {
      const exact = whole.filter((item) => item.dataset.key === words.join(" "));
      return exact.length && !text.includes(",") ? exact : whole;
    }
    const all = this.items.filter((_item, index) => words.every((word) => this.keys[index].includes(` ${word}`)));
    const unpaired = all.filter((item) => !item.hidden);
    return unpaired.length ? unpaired : all;
  }

  /** Write out the entrant in a box, and say whether exactly one fits. */
  complete(input) {
    const fits = this.fitting(input.value);
    if (fits.length !== 1) return false;
    input.value = fits[0].textContent;
    fits[0].hidden = true;
    return true;
  }

  refresh(typing = "") {
    const paired = new Set([...this.form.querySelectorAll(".player")].map((input) => input.value));
    const byOthers = new Set([...this.form.querySelectorAll("[data-paired]")].flatMap((game) => game.dataset.paired.split(" ")));
    for (const item of this.items) item.hidden = paired.has(item.textContent) || byOthers.has(item.dataset.number);
    const fits = new Set(this.fitting(typing));
    for (const item of this.items) item.classList.toggle("fits", fits.has(item));
    const count = document.querySelector("[data-unpaired-count]");
    if (count) count.textContent = this.unpaired;
  }

  get unpaired() {
    return this.items.filter((item) => !item.hidden).length;
  }
}
