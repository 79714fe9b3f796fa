// Sliders, menus and tick boxes, from the records of controls.py. Each is made once, so that it keeps the focus.

import { html, show } from "./player/dom.js";

class Slider {
  constructor({ name, label }, session) {
    this.range = html("input", { type: "range", id: name, min: 0 });
    this.box = html("input", { id: `${name}-box`, "aria-label": `${label}, as a number`, enterkeyhint: "done" });
    Object.assign(this.box, { autocomplete: "off", autocapitalize: "off", spellcheck: false });
    this.element = html("div", { class: "control slider" }, html("label", { for: name }, label), this.range, this.box);

    this.range.addEventListener("input", () => {
      const [value] = this.options[this.range.value];
      this.showValue(value);
      session.drag(name, value);
    });
    // A drag that ends where it began has no change event.
    for (const type of ["change", "pointerup", "blur"]) this.range.addEventListener(type, () => session.endDrag());
    this.box.addEventListener("input", () => (this.isBeingTyped = true));
    this.box.addEventListener("blur", () => (this.isBeingTyped = false));
    this.box.addEventListener("change", () => {
      this.isBeingTyped = false;
      session.change(name, this.box.value);
    });
  }

  show({ value, options, place }) {
    this.options = options;
    this.range.max = options.length - 1;
    this.range.value = place;
    if (!this.isBeingTyped) this.showValue(value);
  }

  showValue(value) {
    this.box.value = value;
    this.range.setAttribute("aria-valuetext", value);
  }
}

class Choice {
  constructor({ name, label }, session) {
    this.menu = html("select", { id: `${name}-menu` });
    this.menu.addEventListener("change", () => session.change(name, this.menu.value));
    this.element = html("div", { class: "control" }, html("label", { for: this.menu.id }, label), this.menu);
  }

  show({ value, options }) {
    show(this.menu, options.map(([value, text]) => html("option", { value }, text)));
    this.menu.value = value;
  }
}

class Several {
  constructor({ name, label }, session) {
    this.boxes = html("div", { class: "ticks", id: name, role: "group", "aria-label": label });
    this.boxes.addEventListener("change", () => {
      const ticked = [...this.boxes.querySelectorAll(":checked")];
      session.change(name, ticked.map((box) => box.value).join(","));
    });
    this.element = html("div", { class: "control several" }, html("span", {}, label), this.boxes);
  }

  show({ value, options }) {
    const tickBox = ([value, text]) => html("label", {}, html("input", { type: "checkbox", value }), text);
    show(this.boxes, options.map(tickBox));
    const ticked = value.split(",");
    for (const box of this.boxes.querySelectorAll("input")) box.checked = ticked.includes(box.value);
  }
}

const KINDS = { slider: Slider, choice: Choice, several: Several };

// Give an element these children, in order. Those that it has already are not moved, which would take their focus.
export function arrange(element, children) {
  for (const child of [...element.children]) {
    if (!children.includes(child)) child.remove();
  }
  children.forEach((child, i) => {
    if (element.children[i] !== child) element.insertBefore(child, element.children[i] ?? null);
  });
}

export class Controls {
  made = new Map();

  constructor(element, session) {
    this.element = element;
    this.session = session;
  }

  show(records) {
    const elements = records.map((record) => {
      if (!this.made.has(record.name)) this.made.set(record.name, new KINDS[record.kind](record, this.session));
      const control = this.made.get(record.name);
      control.show(record);
      control.element.inert = Boolean(record.isIdle);
      return control.element;
    });
    arrange(this.element, elements);
  }
}
