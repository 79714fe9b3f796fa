// Search and sort a table of students. The address keeps both, so Back and a reload show the same rows.
{
  const box = document.getElementById("find");
  const body = document.querySelector(".scroll tbody");
  const heads = [...document.querySelectorAll(".scroll th")];
  const rows = [...body.rows];
  const texts = new Map(rows.map((row) => [row, plain(row.textContent)]));
  const collator = new Intl.Collator(undefined, { numeric: true });
  let sorting = ""; // a column's number, counted from 1, with a minus if it descends

  function plain(text) {
    return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  }

  function filter() {
    const words = plain(box.value).split(/[\s,]+/).filter(Boolean);
    for (const row of rows) row.hidden = !words.every((word) => texts.get(row).includes(word));
    const count = rows.filter((row) => !row.hidden).length;
    document.getElementById("found").textContent = words.length ? `${count || "None"} of ${rows.length}` : "";
    document.body.classList.toggle("searching", words.length > 0);
  }

  function sort() {
    const column = Math.abs(sorting) - 1;
    const sign = Math.sign(sorting);
    if (!heads[column]) return;
    heads.forEach((head) => head.removeAttribute("aria-sort"));
    heads[column].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const text = (row) => row.cells[column].textContent;
    rows.sort((a, b) => sign * (text(a) - text(b) || collator.compare(text(a), text(b))));
    body.replaceChildren();
    for (const row of rows) body.append(row);
  }

  function remember() {
    history.replaceState(null, "", `#${new URLSearchParams({ find: box.value, sort: sorting })}`);
  }

  box.addEventListener("input", () => {
    filter();
    remember();
  });
  heads.forEach((head, index) =>
    head.addEventListener("click", () => {
      sorting = sorting === `${index + 1}` ? `-${index + 1}` : `${index + 1}`;
      sort();
      remember();
    }),
  );
  for (const link of document.querySelectorAll(".finder a")) {
    link.addEventListener("click", () => {
      box.value = "";
      filter();
    });
  }

  const remembered = new URLSearchParams(location.hash.slice(1));
  box.value = remembered.get("find") ?? "";
  sorting = remembered.get("sort") ?? "";
  filter();
  sort();
}
