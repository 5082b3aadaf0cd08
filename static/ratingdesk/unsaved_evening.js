// Before a club night is submitted: warn if this browser holds typing for it that is not saved.
import { keptKeys, unsavedRows } from "./kept.js";

const warning = document.querySelector("[data-unsaved-evening]");
const key = warning.dataset.unsavedEvening;
if (keptKeys().includes(key)) {
  warning.hidden = !(await unsavedRows(key, warning.querySelector("a").href).catch(() => true));
}
