// Parts that several views share.

import { api } from "./api.js";
import { fill, h } from "./dom.js";
import { capital, excerpt } from "./format.js";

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

/**
 * A modal form. If `submit` fails, it stays open with what was typed, and says why. It cannot be
 * left while `submit` runs, and asks before dropping typed text. `also` are other ways to finish.
 */
export function ask({ title, body, confirm, isDestructive, isReady = () => true, submit, also = {} }) {
  const failure = h("div", { hidden: true });
  const go = h("button", { class: isDestructive ? "primary danger" : "primary" }, confirm);
  const cancel = button("Cancel", () => dialog.close());
  let hasTyped = false;
  const oninput = (event) => {
    hasTyped ||= event?.target.tagName === "TEXTAREA";
    go.disabled = !isReady();
  };
  const finish = (action) => whileBusy(go, async () => {
    cancel.disabled = true;
    await action().finally(() => (cancel.disabled = false));
    dialog.close();
  }).catch((error) => (fill(failure, problem(error.message)).hidden = false));
  const onsubmit = (event) => {
    event.preventDefault();
    finish(submit);
  };
  const onkeydown = (event) => {
    if (event.key !== "Escape" || !(hasTyped || cancel.disabled)) return;
    event.preventDefault();
    if (!cancel.disabled) fill(failure, problem("This is not saved. Press Cancel to drop what you typed.")).hidden = false;
  };
  const opener = document.activeElement;
  const onclose = () => {
    dialog.remove();
    if (!opener.isConnected) document.querySelector("main").focus({ preventScroll: true });
  };
  const others = Object.entries(also).map(([label, action]) => button(label, () => finish(action)));
  const dialog = h("dialog", { "aria-label": title, onclose, onkeydown },
    h("form", { class: "stack", oninput, onsubmit },
      h("h2", null, title), body, failure,
      h("footer", { class: "row" }, cancel, others, go)));
  oninput();
  document.body.append(dialog);
  dialog.showModal();
}

/** Ask before something that cannot be undone. `quoted` is the text that it concerns. */
export function confirmLoss(title, quoted, effect, confirm, submit) {
  const body = [quoted && h("p", { class: "text quote" }, excerpt(quoted)), h("p", { class: "muted" }, effect)];
  ask({ title, body, confirm, isDestructive: true, submit });
}

/** Add rows to a list. If that was asked for, the keyboard goes on from the first of them. */
export function appendRows(list, rows) {
  const isMore = list.children.length > 0 && list.isConnected;
  list.append(...rows);
  if (isMore && rows.length) Object.assign(rows[0], { tabIndex: -1 }).focus({ preventScroll: true });
}

/** A list that fetches its pages from `path`. It holds at least `least` rows, if there are so many. */
export async function pagedList(path, query, draw, label, least = 1) {
  const list = h("ul", { class: "list", "aria-label": label });
  const more = button("Show more", extend);
  let after;
  async function extend() {
    const page = await api.get(path, { ...query, after });
    appendRows(list, page.items.map(draw));
    after = page.next;
    more.hidden = after === null;
  }
  do await extend();
  while (after && list.children.length < least);
  return list.children.length ? [list, more] : null;
}

/** A list that draws its items some at a time. */
export function longList(items, draw, { step = 50, ...props } = {}) {
  const list = h("ul", { class: "list", ...props });
  const extend = () => {
    const shown = list.children.length;
    appendRows(list, items.slice(shown, shown + step).map(draw));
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
