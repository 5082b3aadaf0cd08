// What a club night adds to the rows of a round: suggestions, and questions that Tab and Enter answer.
import "./games.js";
import { forget, keptKeys, unsavedRows } from "./kept.js";
import { offerSuggestions } from "./suggestions.js";

const form = document.querySelector("[data-games]");
offerSuggestions(form, form.dataset.anyone);

/** The first choice of the first open question, or else the button that saves. */
function nextToAnswer() {
  return form.querySelector(".doubt:not(:has(:checked)) [type=radio]") ?? form.querySelector("[name=next]");
}

form.addEventListener("keydown", (event) => {
  const input = event.target;
  if (event.ctrlKey || event.metaKey) return;
  if (event.key === "Enter" && input.name === "day") {
    event.preventDefault();
    form.querySelector(".player").focus();
  } else if (event.key === "Enter" && input.type === "radio") {
    event.preventDefault();
    input.click();
    nextToAnswer().focus();
  } else if (event.key === "Tab" && input.type === "radio") {
    // A browser's own Tab skips the other choices of a question.
    const choices = [...form.querySelectorAll("[type=radio]")];
    const next = choices[choices.indexOf(input) + (event.shiftKey ? -1 : 1)];
    if (next) event.preventDefault();
    next?.focus();
  }
});

// Every name that is asked about must come into sight, also one that is plainly new.
const firstQuestion = form.querySelector(".doubt");
if (firstQuestion && !form.querySelector(".wrong") && "sent" in form.dataset) {
  (firstQuestion.querySelector(":checked") ?? firstQuestion.querySelector("[type=radio]")).focus();
  firstQuestion.scrollIntoView({ block: "center" });
}

// A new evening has a new address, so one that was left unsaved must be pointed out.
const notice = document.querySelector("[data-other-evening]");
const own = form.dataset.keep;
const prefix = own.slice(0, own.lastIndexOf("/") + 1);
const others = notice ? keptKeys().filter((key) => key.startsWith(prefix) && key !== own) : [];
for (const key of others) {
  const address = location.pathname.replace(own.slice(prefix.length), key.slice(prefix.length));
  if (!(await unsavedRows(key, address).catch(() => true))) continue;
  notice.querySelector("a").href = address;
  notice.querySelector("button").addEventListener("click", () => {
    forget(key);
    notice.hidden = true;
  });
  notice.hidden = false;
  break;
}
