// The list of entrants beside a round: who is still unpaired, and who fits what is being typed.
// This only helps the typing. The server decides who each name or number is.

const fold = (text) =>
  text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().split(/[\p{P}\s]+/u).filter(Boolean);

export class Entrants {
  constructor(form) {
    this.form = form;
    this.items = [...document.querySelectorAll("[data-unpaired] li")];
    this.byLabel = new Map(this.items.map((item) => [item.textContent, item]));
  }

  /** The list items that a text can mean. The unpaired are preferred, and a whole name wins. */
  fitting(text) {
    const words = fold(text);
    if (!words.length) return [];
    if (this.byLabel.has(text)) return [this.byLabel.get(text)];
    if (/^\d+$/.test(text.trim())) return this.items.filter((item) => +item.dataset.number === +text);
    const parts = (item) => fold(item.dataset.key);
    const all = this.items.filter((item) => words.every((word) => parts(item).some((part) => part.startsWith(word))));
    const whole = all.filter((item) => parts(item).sort().join() === [...words].sort().join());
    if (whole.length) return whole;
    const unpaired = all.filter((item) => !item.hidden);
    return unpaired.length ? unpaired : all;
  }

  /** Write out the entrant in a box, and say whether exactly one fits. */
  complete(input) {
    const fits = this.fitting(input.value);
    if (fits.length === 1) input.value = fits[0].textContent;
    this.refresh(fits.length === 1 ? "" : input.value);
    return fits.length === 1;
  }

  refresh(typing = "") {
    const paired = new Set([...this.form.querySelectorAll(".player")].map((input) => input.value));
    for (const item of this.items) item.hidden = paired.has(item.textContent);
    const fits = new Set(this.fitting(typing));
    for (const item of this.items) item.classList.toggle("fits", fits.has(item));
    const count = document.querySelector("[data-unpaired-count]");
    if (count) count.textContent = this.unpaired;
  }

  get unpaired() {
    return this.items.filter((item) => !item.hidden).length;
  }
}
