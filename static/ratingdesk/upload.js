// The page that takes files of results.

const form = document.querySelector("[name=folder]").form;
const { files, folder, paths } = form.elements;

// The server is told only the last part of a file's name, and two folders can both have an "a.t".
form.addEventListener("submit", () => {
  paths.value = [...folder.files].map((file) => file.webkitRelativePath || file.name).join("\n");
});

// The server would refuse too many files before it could say why.
form.addEventListener("change", () => {
  const areTooMany = files.files.length + folder.files.length > files.dataset.most;
  files.setCustomValidity(areTooMany ? document.querySelector("[data-too-many]").textContent : "");
});
