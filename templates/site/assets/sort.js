/* template contract 1 */
// Sorts a table by the column whose heading is pressed.
for (const table of document.querySelectorAll("table.sortable")) {
  const headings = [...table.tHead.rows[0].cells];
  const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
  headings.forEach((heading, column) => {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const sign = heading.ariaSort === "ascending" ? -1 : 1;
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
      const rows = [...table.tBodies[0].rows].sort((a, b) => sign * compare(a.cells[column], b.cells[column]));
      table.tBodies[0].append(...rows);
    });
  });

  function compare(a, b) {
    if (!a.classList.contains("number")) return collator.compare(a.textContent, b.textContent);
    return numberIn(a) - numberIn(b);
  }
}

function numberIn(cell) {
  const plain = cell.textContent.replace(" × 10", "e").normalize("NFKC").replaceAll("−", "-");
  return Number.isNaN(Number(plain)) ? -Number.MAX_VALUE : Number(plain);
}
