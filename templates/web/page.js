// The page works without this script, which adds dropping, live progress, and search in long lists of columns.
const upload = document.getElementById("upload");
const isTooLarge = (input) => input.files[0]?.size > Number(document.body.dataset.most);

for (const input of document.querySelectorAll("input[type=file]")) {
  input.addEventListener("change", () => {
    input.setCustomValidity(isTooLarge(input) ? document.body.dataset.tooLarge : "");
    input.reportValidity();
  });
}

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!upload && event.target.type === "file") return;
  event.preventDefault(); // or the browser would leave the page to show the file
  if (upload && event.dataTransfer.files.length) {
    upload.elements.file.files = event.dataTransfer.files;
    upload.elements.file.dispatchEvent(new Event("change", { bubbles: true }));
  }
});
upload?.addEventListener("change", () => upload.requestSubmit());
upload?.addEventListener("submit", () => (document.getElementById("uploading").hidden = false));

const progress = document.getElementById("progress");
async function follow() {
  const stage = document.getElementById("stage");
  try {
    const state = await (await fetch(progress.dataset.address)).json();
    if (!state.running) return location.replace(location.pathname); // a reload would keep the scroll position
    if (stage.textContent !== state.stage) stage.textContent = state.stage;
    const bar = progress.querySelector("progress");
    if (state.fraction) bar.value = state.fraction;
    else bar.removeAttribute("value");
    setTimeout(follow, 150);
  } catch {
    stage.textContent = progress.dataset.lost;
  }
}
if (progress) follow();

const choices = document.getElementById("choices");
const reading = document.getElementById("reading");
// Another sheet or header row has other columns, so the file is read again at once.
reading?.addEventListener("change", () => choices.requestSubmit(choices.elements.reread));
reading?.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target.type !== "text") return;
  event.preventDefault();
  choices.requestSubmit(choices.elements.reread);
});

const lists = [...document.querySelectorAll("fieldset.columns")].map(columnList);
if (lists.length) {
  choices.addEventListener("change", refresh);
  refresh();
}

document.getElementById("error")?.scrollIntoView({ block: "center" });

function refresh() {
  const [responses, predictors] = lists;
  const taken = new Set(responses.boxes.filter((box) => box.checked).map((box) => box.value));
  for (const name of ["id", "group"]) taken.add(choices.querySelector(`select[name=${name}]`).value);
  // Hidden, not disabled: it keeps its tick for when it is a response no longer.
  for (const box of predictors.boxes) box.parentNode.classList.toggle("taken", taken.has(box.value));
  for (const list of lists) list.count();
}

function columnList(fieldset) {
  const boxes = [...fieldset.querySelectorAll(".list input")];
  const [tools, search, output] = [".tools", "[type=search]", "output"].map((each) => fieldset.querySelector(each));
  const isFree = (box) => !box.parentNode.classList.contains("taken");
  const shown = () => boxes.filter((box) => isFree(box) && !box.parentNode.hidden);

  function count() {
    output.textContent = output.dataset.text.replace("#", boxes.filter((box) => box.checked && isFree(box)).length);
    if (boxes.length <= 20) return;
    // A long list is one stop for the Tab key; the arrow keys move within it.
    const stop = boxes.includes(document.activeElement) ? document.activeElement : shown()[0];
    for (const box of boxes) if ((box.tabIndex === 0) !== (box === stop)) box.tabIndex = box === stop ? 0 : -1;
  }

  tools.hidden = boxes.length <= 20;
  search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  search.addEventListener("input", () => {
    const matches = matcher(search.value.trim().toLowerCase());
    for (const box of boxes) box.parentNode.hidden = !matches(box.nextSibling.textContent.toLowerCase());
    count();
  });
  for (const button of tools.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      for (const box of shown()) box.checked = button.value === "all";
      count();
    });
  }
  fieldset.querySelector(".list").addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const visible = shown();
    visible[visible.indexOf(event.target) + step]?.focus();
    count();
  });
  return { boxes, count };
}

// Part of a name, or a range of wavelengths such as 1100:1800.
function matcher(text) {
  const ends = /^([\d.]+)\s*[:：]\s*([\d.]+)$/.exec(text)?.slice(1).map(Number);
  if (!ends) return (name) => name.includes(text);
  return (name) => {
    const position = parseFloat(name.replace(/^\D+/, ""));
    return position >= Math.min(...ends) && position <= Math.max(...ends);
  };
}
