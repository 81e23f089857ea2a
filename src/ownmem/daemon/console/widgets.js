// Parts that several views share.
//
// A removal either asks first (`confirmLoss`), or is done at once and offers the call that reverses
// it (`markGone` in a list, `toastUndo` elsewhere). None is put off, so closing the tab changes nothing.

import { api } from "./api.js";
import { fill, h } from "./dom.js";
import { KINDS, excerpt } from "./format.js";

const TOAST_MILLISECONDS = 12_000;
const DOUBLE_TAP_MILLISECONDS = 500;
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
  return h("span", { class: `badge kind-${kind}` }, KINDS[kind] ?? "Document");
}

/** A list of `[name, value]` pairs, without those that have no value. */
export function facts(pairs) {
  const given = pairs.filter(([, value]) => value !== null && value !== undefined);
  return h("dl", { class: "facts" },
    given.map(([name, value]) => [h("dt", null, name), h("dd", { class: "text" }, value)]));
}

/** A notice, in the bar that is kept free for it. A phone has room for about 100 characters. */
export function toast(message, action, className = "") {
  const element = h("div", { class: `toast ${className}` }, h("span", null, message), action);
  fill(document.querySelector("#toasts"), element);
  setTimeout(() => element.remove(), TOAST_MILLISECONDS);
}

export function toastFailure(error) {
  if (error.code !== "other_owner") toast(error.message, null, "failed"); // that one fills the page
}

/** A notice of something that is done, and that `undo` reverses. */
export function toastUndo(message, undo) {
  const action = button("Undo", async () => {
    await undo();
    action.parentElement.remove();
  });
  toast(message, action);
}

/**
 * Say in `row` that its item has been removed. It keeps its height, so no other row moves.
 * `undo`, if given, reverses the removal, and then the row shows what it showed before.
 */
export function markGone(row, message, undo) {
  const before = [...row.childNodes];
  document.querySelector(".toast.failed")?.remove(); // of an earlier try
  const restore = async () => {
    await undo();
    fill(row, before).classList.remove("gone");
    row.style.minHeight = null;
    row.focus({ preventScroll: true });
  };
  row.style.minHeight = `${row.getBoundingClientRect().height}px`;
  fill(row, h("p", { role: "status" }, message), undo && button("Undo", restore)).classList.add("gone");
  Object.assign(row, { tabIndex: -1 }).focus({ preventScroll: true });
}

/** A button that is safe against a double tap, and reports a failure. */
export function button(label, action, props) {
  const element = h("button", { type: "button", ...props }, label);
  element.addEventListener("click", () => whileBusy(element, action).catch(toastFailure));
  return element;
}

async function whileBusy(element, action) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  const lift = shield(element);
  try {
    await action();
  } finally {
    element.ariaBusy = null;
    lift();
  }
}

/** Covers where `element` is. If it has gone by the end, a second tap must not hit what came instead. */
function shield(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const style = { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
  const cover = document.body.appendChild(h("div", { class: "shield", style }));
  return () => {
    if (element.checkVisibility() && element.getBoundingClientRect().y === y) cover.remove();
    else setTimeout(() => cover.remove(), DOUBLE_TAP_MILLISECONDS);
  };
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
    if (!opener.isConnected && document.activeElement === document.body) document.querySelector("main").focus({ preventScroll: true });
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
export async function pagedList(path, query, draw, label, least = 1, send = api.get) {
  const list = h("ul", { class: "list", "aria-label": label });
  const more = button("Show more", extend);
  let after;
  async function extend() {
    const page = await send(path, { ...query, after });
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
    h("p", { class: "muted" }, "To see another person’s memory on this computer, run this in a terminal:"),
    h("pre", null, "export OWNMEM_USER_ID=their-id\nownmem ui"));
}
