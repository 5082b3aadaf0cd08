// The page that says that the site is busy. A second click would send the form twice.

const button = document.querySelector("button");
button.hidden = false;
button.addEventListener("click", () => {
  if ("reload" in button.dataset) location.reload();
  setTimeout(() => (button.disabled = true));
  // The browser can have asked whether to send it, and been told no.
  setTimeout(() => (button.disabled = false), 6000);
});
