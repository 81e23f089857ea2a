// Parts that several views share.

import { fill, h } from "./dom.js";
import { capital } from "./format.js";

const TOAST_MILLISECONDS = 7000;
let fieldCount = 0;

export function pageHead(title, summary, ...actions) {
  return h("header", { class: "page-head" },
    h("div", null, h("h1", null, title), summary && h("p", null, summary)),
    h("div", { class: "row" }, actions));
}

export function empty(title, advice, ...more) {
  return h("div", { class: "empty" }, h("h2", null, title), h("p", null, advice), more);
}

export function problem(message) {
  return h("p", { class: "error", role: "alert" }, message);
}

export function field(label, control, hint) {
  control.id = `field-${++fieldCount}`;
  return h("div", { class: "field" },
    h("label", { for: control.id }, label), control, hint && h("span", { class: "muted small" }, hint));
}

export function kindBadge(kind) {
  return h("span", { class: `badge kind-${kind}` }, kind === "context" ? "Document" : capital(kind));
}

/** A list of `[name, value]` pairs, without those that have no value. */
export function facts(pairs) {
  const given = pairs.filter(([, value]) => value !== null && value !== undefined);
  return h("dl", { class: "facts" },
    given.map(([name, value]) => [h("dt", null, name), h("dd", { class: "text" }, value)]));
}

export function toast(message, action, className = "") {
  const element = h("div", { class: `toast ${className}` }, message, action);
  fill(document.querySelector("#toasts"), element);
  setTimeout(() => element.remove(), TOAST_MILLISECONDS);
}

export function toastFailure(error) {
  if (error.code !== "other_owner") toast(error.message, null, "failed"); // that one fills the page
}

/** A button that ignores clicks while its action runs, and reports a failure. */
export function button(label, action, props) {
  const element = h("button", { type: "button", ...props }, label);
  element.addEventListener("click", () => whileBusy(element, action).catch(toastFailure));
  return element;
}

async function whileBusy(element, action) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  try {
    await action();
  } finally {
    element.ariaBusy = null;
  }
}

/** A modal form. If `submit` fails, it stays open with what was typed, and says why. */
export function ask({ title, body, confirm, isDestructive, isReady = () => true, submit }) {
  const failure = h("div", { hidden: true });
  const go = h("button", { class: isDestructive ? "primary danger" : "primary" }, confirm);
  const oninput = () => (go.disabled = !isReady());
  const onsubmit = (event) => {
    event.preventDefault();
    whileBusy(go, () => submit().then(() => dialog.close())).catch((error) => {
      fill(failure, problem(error.message)).hidden = false;
    });
  };
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() },
    h("form", { class: "stack", oninput, onsubmit },
      h("h2", null, title), body, failure,
      h("footer", { class: "row" }, button("Cancel", () => dialog.close()), go)));
  oninput();
  document.body.append(dialog);
  dialog.showModal();
}

/** A list that draws its items some at a time. */
export function longList(items, draw, { step = 50, ...props } = {}) {
  const list = h("ul", { class: "list", ...props });
  const extend = () => {
    const shown = list.children.length;
    list.append(...items.slice(shown, shown + step).map(draw));
    more.hidden = list.children.length === items.length;
  };
  const more = button("Show more", extend);
  extend();
  return h("div", { class: "stack" }, list, more);
}

export function howToSwitch() {
  return h("div", { class: "switching" },
    h("p", { class: "muted" }, "To see another person’s memory, name them and open it again:"),
    h("pre", null, "export OWNMEM_USER_ID=their-id\nownmem ui"));
}
