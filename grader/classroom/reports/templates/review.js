// Save a form, and get about by keyboard. Every mark is worked out by the server.
{
  const root = document.querySelector(".bar").dataset.root;
  const marker = document.getElementById("marker");
  const form = document.getElementById("marks");
  const fields = form ? [...form.querySelectorAll("input, textarea")].filter((field) => !field.disabled) : [];
  const changedFields = () => fields.filter((field) => field.value !== field.defaultValue);
  let isSaving = false;

  // Send a form's content. If it is refused, the form says why and keeps what was typed.
  async function send(from, address, content) {
    const alert = from.querySelector("[role=alert]");
    alert.textContent = "";
    try {
      const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(content) };
      const response = await fetch(address, options);
      if (response.ok) return await response.json();
      alert.textContent = `Not saved. ${await response.text()}`;
    } catch {
      alert.textContent = `Not saved: the server has stopped. Run gdlab review with --port ${location.port}, and save again.`;
    }
    return null;
  }

  // `address` is where to go afterwards. By default the server chooses.
  async function save(address) {
    if (isSaving) return;
    isSaving = true;
    const changes = changedFields().map((field) => [field.name, [field.defaultValue, field.value]]);
    const content = { by: marker.value, work: form.dataset.work ?? "", fields: Object.fromEntries(changes) };
    const answer = await send(form, location.pathname, content);
    isSaving = answer !== null;
    if (!answer) return;
    sessionStorage.said = answer.said;
    location.href = address ?? answer.next;
  }

  function reuse(button) {
    const comment = form.elements.comment;
    if (!button || comment.disabled) return;
    comment.value = `${comment.value.trim()}\n${button.value}`.trim();
  }

  // In a long notebook, go to where a task is answered, if a heading has its name.
  function showHeadingOf(task) {
    const words = (text) => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;
    const headings = [...document.querySelectorAll(".prose :is(h1, h2, h3, h4, h5, h6)")];
    const heading = headings.findLast((one) => words(one.textContent).includes(words(task)));
    if (heading?.getBoundingClientRect().top > innerHeight / 2) heading.scrollIntoView();
  }

  function onKey(event) {
    const isTyping = event.target.matches("input, textarea");
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      (event.target.form ?? form)?.requestSubmit();
    } else if (event.altKey && !event.ctrlKey && /^Digit[1-9]$/.test(event.code) && form) {
      const button = form.querySelectorAll(".reuse")[event.code.at(-1) - 1];
      if (!button) return;
      reuse(button);
    } else if (event.key === "Escape") {
      event.target.blur();
    } else if (isTyping || event.ctrlKey || event.metaKey || event.altKey) {
      return;
    } else {
      const target = [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key === event.key);
      if (!target) return;
      target.focus();
      target.click();
    }
    event.preventDefault();
  }

  async function showOutputs() {
    const outputs = document.getElementById("outputs");
    try {
      const { busy, fault } = await (await fetch(`${root}status`)).json();
      const done = fault ? `The reports and uploads are out of date: ${fault}` : "The reports and uploads are up to date.";
      outputs.textContent = busy ? "Updating the reports and uploads…" : done;
      outputs.role = fault && !busy ? "alert" : null;
      if (busy) setTimeout(showOutputs, 300);
    } catch {
      outputs.textContent = "The server has stopped.";
    }
  }

  marker.value = sessionStorage.marker ?? marker.value;
  marker.addEventListener("input", () => (sessionStorage.marker = marker.value));
  document.getElementById("start")?.addEventListener("click", ({ target }) => {
    target.search = new URLSearchParams({ by: marker.value });
  });
  document.getElementById("said").textContent = sessionStorage.said ?? "";
  sessionStorage.removeItem("said");
  addEventListener("keydown", onKey);
  addEventListener("pageshow", (event) => event.persisted && location.reload());
  showOutputs();

  if (form) {
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      save();
    });
    for (const button of form.querySelectorAll(".reuse")) button.addEventListener("click", () => reuse(button));
    // Following a link saves what was typed, and closing the tab asks first.
    for (const link of document.querySelectorAll("a:not([href^='#'])")) {
      link.addEventListener("click", (event) => {
        if (!changedFields().length) return;
        event.preventDefault();
        save(link.href);
      });
    }
    addEventListener("beforeunload", (event) => {
      if (changedFields().length && !isSaving) event.preventDefault();
    });
    document.getElementById(document.querySelector(".panel").dataset.line)?.scrollIntoView();
    const first = fields.find((field) => !field.value) ?? fields[0];
    const focused = first?.closest("details") ? fields[0] : first;
    focused?.focus({ preventScroll: true });
    if (focused?.matches("input")) focused.select();
    if (focused?.name.startsWith("tasks.")) showHeadingOf(focused.name.slice("tasks.".length));
  }

  document.getElementById("known")?.addEventListener("submit", async (event) => {
    event.preventDefault();
    const known = event.target;
    const status = known.querySelector("[role=status]");
    status.textContent = "Trying it…";
    const answer = await send(known, `${location.pathname}/known`, Object.fromEntries(new FormData(known)));
    status.textContent = answer?.said ?? "";
  });
}
