// Keeps a pool's named choice and its numbers in step. Without this, the server names any that disagree.

const fold = document.querySelector("[data-presets]");
const presets = JSON.parse(fold.dataset.presets);
const form = fold.closest("form");
const fields = form.elements;

// What was typed comes back with "Own numbers", after a look at the other choices.
const typed = () => Object.fromEntries([...fold.querySelectorAll("[name]")].map(({ name, value }) => [name, value]));
let own = fields.preset.value === "own" ? typed() : {};

form.addEventListener("input", ({ target }) => {
  if (target.name === "preset") {
    if (!(target.value in presets)) fold.open = true;
    for (const [name, value] of Object.entries(presets[target.value] ?? own)) fields[name].value = value ?? "";
  } else if (fold.contains(target)) {
    const fits = (settings) => Object.entries(settings).every(([name, value]) => fields[name].value === String(value ?? ""));
    fields.preset.value = Object.keys(presets).find((name) => fits(presets[name])) ?? "own";
    own = typed();
  }
});

// The browser cannot point at a wrong number that is folded away.
fold.addEventListener("invalid", () => (fold.open = true), true);
