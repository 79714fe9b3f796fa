// An exercise's page. The lesson is in its HTML. The pictures are drawn first, and Python and the editor come after.

import { Desk } from "./desk.js";
import { byId } from "./elements.js";
import { typesetFormulas } from "./formulas.js";
import { downloadsAreKept, drawPlaygroundsAndStartPython, tellOfMissingPart } from "./site.js";

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.platform);

// Each is pressed with Ctrl, or with Command. The name is that of a button, and of the desk's method.
const SHORTCUTS = {
  run: { key: "Enter", shiftKey: false, altKey: false },
  check: { key: "Enter", shiftKey: true, altKey: false },
  hint: { key: "Enter", shiftKey: false, altKey: true },
  stop: { key: ".", altKey: false }, // on some keyboards it needs Shift
};

function connectButton(name, shortcut, desk) {
  const keys = [IS_APPLE ? "Meta" : "Control", shortcut.shiftKey && "Shift", shortcut.altKey && "Alt", shortcut.key];
  const words = keys.filter(Boolean).join("+");
  byId(name).setAttribute("aria-keyshortcuts", words);
  byId(name).querySelector("kbd").textContent = abbreviated(words);
  byId(name).title = abbreviated(words); // a narrow button has no room for it
  byId(name).onclick = () => desk[name]();

  addEventListener("keydown", (event) => {
    const isPressed = Object.entries(shortcut).every(([field, value]) => event[field] === value);
    if (!isPressed || !(event.ctrlKey || event.metaKey)) return;
    if (event.target.closest("a, dialog")) return; // on a link it opens a new tab
    event.preventDefault();
    desk[name]();
  });
}

function abbreviated(words) {
  const forApple = { Meta: "⌘", Shift: "⇧", Alt: "⌥", Enter: "↩" };
  if (IS_APPLE) return words.replace(/(\w+)\+?/g, (_, word) => forApple[word]);
  return words.replace("Control", "Ctrl");
}

// A link within the page moves the focus, and adds nothing to the history: Back still leads to the page before.
function followLinkWithinPage(event, desk) {
  const address = event.target.closest("a")?.getAttribute("href");
  const place = address?.startsWith("#") && byId(address.slice(1));
  if (!place) return;
  event.preventDefault();
  place.scrollIntoView({ block: place.id === "desk" ? "nearest" : "start" });
  const isByKeyboard = event.detail === 0; // a touch must not bring up the screen's keyboard
  if (place.id === "desk" && isByKeyboard && desk.editor) desk.editor.focus();
  else place.focus({ preventScroll: true });
}

const { exercise, starter } = byId("exercise").dataset;
const desk = new Desk(exercise, starter, drawPlaygroundsAndStartPython());
for (const [name, shortcut] of Object.entries(SHORTCUTS)) connectButton(name, shortcut, desk);
addEventListener("click", (event) => followLinkWithinPage(event, desk));
typesetFormulas().catch(tellOfMissingPart);
downloadsAreKept.then(() => desk.openEditor()).catch(tellOfMissingPart);
