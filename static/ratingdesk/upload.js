// The page that takes files of results.

const form = document.querySelector("[name=folder]").form;
const { files, folder, pasted, paths } = form.elements;

// The server is told only the last part of a file's name, and two folders can both have an "a.t".
form.addEventListener("submit", () => {
  paths.value = [...folder.files].map((file) => file.webkitRelativePath || file.name).join("\n");
});

// The server would refuse too many files too, but only after they were sent.
form.addEventListener("change", () => {
  const areTooMany = files.files.length + folder.files.length > files.dataset.most;
  files.setCustomValidity(areTooMany ? document.querySelector("[data-too-many]").textContent : "");
});

// Likewise a text above 2.5 MB, in which a line break is two bytes.
pasted.addEventListener("input", () => {
  const isTooLong = new Blob([pasted.value.replaceAll("\n", "\r\n")]).size > 2_000_000;
  pasted.setCustomValidity(isTooLong ? document.querySelector("[data-too-long]").textContent : "");
});
