// Building the page. Text always goes in as text, so a learner's code can never become markup.

export const byId = (id) => document.getElementById(id);

// Children that are false or empty are left out, so `isShown && child` is a child.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat().filter(Boolean));
  return made;
}

export function button(label, onclick) {
  return element("button", { onclick }, label);
}

// Messages in one place on the page, at most one on each topic.
export class Notices {
  shown = new Map();

  constructor(id) {
    this.place = byId(id);
  }

  // `actions` has a function for each button's label. A press also puts the notice away.
  show(topic, text, actions = { OK() {} }) {
    if (this.shown.get(topic)?.firstChild.textContent === text) return;
    this.hide(topic);
    const buttons = Object.entries(actions).map(([label, action]) =>
      button(label, () => {
        this.place.closest("[tabindex]")?.focus({ preventScroll: true }); // or the focus would vanish with the button
        this.hide(topic);
        action();
      }),
    );
    const notice = element("div", { className: `notice ${topic}` }, element("p", {}, text), buttons);
    this.shown.set(topic, notice);
    this.place.append(notice);
  }

  hide(topic) {
    this.shown.get(topic)?.remove();
    this.shown.delete(topic);
  }
}
