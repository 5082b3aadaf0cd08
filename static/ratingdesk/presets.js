// Keeps a pool's named choice and its numbers in step. Without this, the server names any that disagree.

const fold = document.querySelector("[data-presets]");
const presets = JSON.parse(fold.dataset.presets);
const form = fold.closest("form");
const fields = form.elements;

const typed = () => Object.fromEntries([...fold.querySelectorAll("[name]")].map(({ name, value }) => [name, value]));
const fits = (settings) => Object.entries(settings).every(([name, value]) => fields[name].value === String(value ?? ""));
const fitting = () => Object.keys(presets).find((name) => fits(presets[name]));

// What was typed comes back with "Own numbers", after a look at the other choices.
let own = {};

form.addEventListener("input", ({ target }) => {
  if (target.name === "preset") {
    if (!fitting()) own = typed();
    if (!(target.value in presets)) fold.open = true;
    for (const [name, value] of Object.entries(presets[target.value] ?? own)) fields[name].value = value ?? "";
  } else if (fold.contains(target)) {
    fields.preset.value = fitting() ?? "own";
  }
});

// The browser cannot point at a wrong number that is folded away.
fold.addEventListener("invalid", () => (fold.open = true), true);
