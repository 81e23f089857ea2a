// Settling conflicts between memories and between entities, one at a time.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { capital, count, excerpt, moment } from "../format.js";
import { showConflictCount } from "../sidebar.js";
import { ask, button, empty, field, kindBadge, longList, pageHead, toast } from "../widgets.js";

const RESOLUTIONS = {
  keep_existing: "Kept the existing",
  keep_new: "Kept the new",
  keep_both: "Kept both",
  merge: "Merged",
};

const isAboutEntities = (conflict) => "aliases" in conflict.new;
const outcome = (conflict, action) =>
  isAboutEntities(conflict) && action !== "keep_both" ? "Merged the two names" : RESOLUTIONS[action];

export async function render(container, { id }) {
  const undoable = []; // the ids settled since this view opened, the latest last
  let open, settled;
  let asked; // the conflict that a link named, if it is no longer open
  let position = 0;
  let isBusy = false;

  async function load(shownId) {
    [open, settled] = await Promise.all([false, true].map(fetchConflicts));
    showConflictCount(open.length);
    const found = open.findIndex((conflict) => conflict.id === shownId);
    asked = shownId && found < 0 ? (settled.find((conflict) => conflict.id === shownId) ?? "gone") : null;
    move(found < 0 ? position : found);
  }

  // One change at a time: a second key press must not settle a conflict that is not yet shown.
  async function exclusively(work) {
    if (isBusy) return;
    isBusy = true;
    await work().finally(() => (isBusy = false));
  }

  const resolve = (conflict, action, content) => exclusively(async () => {
    try {
      await api.post(`/conflicts/${conflict.id}/resolve`, { action, content, if_version: conflict.version });
      undoable.push(conflict.id);
    } finally {
      await load(); // after a failure too: it may have been settled elsewhere
    }
    toast(`${outcome(conflict, action)}.`, button("Undo", () => undo(conflict.id)));
  });

  const undo = (conflictId) => exclusively(async () => {
    await api.post(`/conflicts/${conflictId}/revert`);
    if (undoable.includes(conflictId)) undoable.splice(undoable.indexOf(conflictId), 1);
    await load(conflictId);
    toast("Undone. The conflict is open again.");
  });

  function move(to) {
    position = Math.max(0, Math.min(to, open.length - 1));
    const focusedKey = document.activeElement.ariaKeyShortcuts;
    const recency = (conflict) => undoable.indexOf(conflict.id);
    if (asked) return void fill(container, pageHead("Conflicts"), noLongerOpen(asked, undo));
    fill(container,
      pageHead("Conflicts", "When two things disagree, both are kept until you decide.",
        undoable.length > 0 && keyed("U", "Undo last", () => undo(undoable.at(-1)))),
      open.length
        ? comparison(open[position], resolve, pager(position, open.length, move))
        : empty("Nothing to settle", "Memories that disagree, and names that may mean the same thing, appear here."),
      settled.length > 0 && [
        h("h2", null, "Settled"),
        longList(settled.toSorted((a, b) => recency(b) - recency(a)), (conflict) => settledRow(conflict, undo),
          { step: 20, "aria-label": "Settled" }),
      ]);
    buttonFor(focusedKey)?.focus();
  }

  function buttonFor(key) {
    return [...container.querySelectorAll("[aria-keyshortcuts]")]
      .find((element) => element.ariaKeyShortcuts.toLowerCase() === key?.toLowerCase());
  }

  function onKey(event) {
    const isPlain = !(event.repeat || event.ctrlKey || event.metaKey || event.altKey);
    const target = isPlain && !document.querySelector("dialog[open]") && buttonFor(event.key);
    if (!target) return;
    event.preventDefault();
    target.click();
  }

  await load(id);
  addEventListener("keydown", onKey);
  return () => removeEventListener("keydown", onKey);
}

function noLongerOpen(conflict, undo) {
  return [
    h("p", { class: "notice" }, "That conflict is no longer open. ", h("a", { href: "#/conflicts" }, "See the others")),
    conflict !== "gone" && h("ul", { class: "list", "aria-label": "Settled" }, settledRow(conflict, undo)),
  ];
}

async function fetchConflicts(resolved) {
  const lists = await Promise.all(["/conflicts", "/entity-conflicts"].map((path) => api.get(path, { resolved })));
  return lists.flat();
}

function keyed(key, label, action) {
  // The second half of a double click would land on the next conflict.
  const onclick = (event) => event.detail > 1 && event.stopImmediatePropagation();
  return button([label, h("kbd", { "aria-hidden": true }, key)], action, { "aria-keyshortcuts": key, onclick });
}

function pager(position, total, move) {
  const step = (arrow, label, key, to) =>
    button(arrow, () => move(to), { "aria-label": label, "aria-keyshortcuts": key, disabled: to < 0 || to >= total });
  return h("div", { class: "row muted small" },
    step("←", "Previous conflict", "ArrowLeft", position - 1),
    h("span", null, `${position + 1} of ${total}`),
    step("→", "Next conflict", "ArrowRight", position + 1));
}

function comparison(conflict, resolve, paging) {
  const ofEntities = isAboutEntities(conflict);
  const side = (key, which) => h("section", { class: "side", "aria-label": capital(which) },
    h("h3", { class: "muted" }, capital(which)),
    (ofEntities ? entitySide : memorySide)(conflict[which]),
    keyed(key, ofEntities ? `Use ${which} name` : `Keep ${which}`, () => resolve(conflict, `keep_${which}`)));
  return h("article", { class: "card stack" },
    h("div", { class: "row spread" },
      h("div", { "aria-live": "polite" },
        h("h2", null, ofEntities ? "Are these the same?" : "Which is right?"),
        h("p", { class: "muted" }, conflict.reason)),
      paging),
    h("div", { class: "sides" }, side("1", "existing"), side("2", "new")),
    h("div", { class: "row centred" },
      keyed("3", ofEntities ? "They are different" : "Keep both", () => resolve(conflict, "keep_both")),
      !ofEntities && keyed("4", "Merge…", () => askToMerge(conflict, resolve))));
}

function memorySide(memory) {
  return [
    h("a", { class: "text lead", href: `#/memories/${memory.id}` }, excerpt(memory.content, 1000)),
    h("p", { class: "row muted small" }, kindBadge(memory.kind), moment(memory.at)),
  ];
}

function entitySide({ name, type, mentions, aliases }) {
  return [
    h("p", { class: "text lead" }, name),
    h("p", { class: "row muted small" },
      h("span", { class: "badge" }, capital(type)), count(mentions, "mention"),
      aliases.length > 0 && ` · also ${aliases.join(", ")}`),
  ];
}

function askToMerge(conflict, resolve) {
  const text = h("textarea", { rows: 5, dir: "auto", value: `${conflict.existing.content}\n${conflict.new.content}` });
  ask({
    title: "Merge into one memory",
    body: field("Merged wording", text, "This takes the place of both."),
    confirm: "Merge",
    isReady: () => text.value.trim() !== "",
    submit: () => resolve(conflict, "merge", text.value),
  });
}

function settledRow(conflict, undo) {
  const line = (side, isDropped) =>
    h(isDropped ? "del" : "p", { class: "text" }, isAboutEntities(conflict)
      ? side.name
      : h("a", { class: "text", href: `#/memories/${side.id}` }, excerpt(side.content, 160)));
  return h("li", { class: "entry" },
    h("div", null,
      h("p", { class: "muted small" }, outcome(conflict, conflict.resolution)),
      line(conflict.existing, conflict.resolution === "keep_new"),
      line(conflict.new, ["keep_existing", "merge"].includes(conflict.resolution))),
    button("Undo", () => undo(conflict.id)));
}
