// Settling conflicts between memories and between entities, one at a time.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { capital, count, excerpt, moment } from "../format.js";
import { showConflictCount } from "../sidebar.js";
import { ask, button, empty, field, kindBadge, longList, pageHead, toast } from "../widgets.js";
import { guardedEdit } from "./two-writers.js";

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
  const recent = id ? [id] : []; // the ids that were linked to or settled here, the latest last
  const refused = new Set(); // of names, only an attempt shows that they have changed since
  const canUndo = (conflict) => conflict.can_revert !== false && !refused.has(conflict.id);
  const isOpen = (conflictId) => open.some((conflict) => conflict.id === conflictId);
  let open, settled;
  let position = 0;
  let isBusy = false;

  async function load(shownId) {
    [open, settled] = await Promise.all([false, true].map(fetchConflicts));
    settled.sort((a, b) => recent.lastIndexOf(b.id) - recent.lastIndexOf(a.id));
    showConflictCount(open.length);
    move(isOpen(shownId) ? open.findIndex((conflict) => conflict.id === shownId) : position);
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
      recent.push(conflict.id);
    } catch (error) {
      await load(conflict.id);
      if (!isOpen(conflict.id)) error.message = "That was settled or deleted meanwhile, so nothing was changed.";
      else if (error.code === "stale") error.message = "One of the two was changed meanwhile. Read it, and choose again.";
      throw error;
    }
    await load();
    toast(`${outcome(conflict, action)}.`, button("Undo", () => undo(conflict.id)));
  });

  const undo = (conflictId) => exclusively(async () => {
    try {
      await api.post(`/conflicts/${conflictId}/revert`);
    } catch (error) {
      if (!["invalid_input", "not_found"].includes(error.code)) throw error;
      await load(conflictId);
      if (isOpen(conflictId)) return toast("That was undone already.");
      refused.add(conflictId);
      move(position);
      throw new Error("That cannot be undone, since one of the two has changed or gone.");
    }
    await load(conflictId);
    scrollTo(0, 0);
    toast(isOpen(conflictId) ? "Undone. The conflict is open again." : "Undone. One of the two is no longer in use, so there is nothing to settle.");
  });

  function move(to) {
    position = Math.max(0, Math.min(to, open.length - 1));
    const focusedKey = document.activeElement.ariaKeyShortcuts;
    const last = settled.find((conflict) => recent.includes(conflict.id) && canUndo(conflict));
    fill(container,
      pageHead("Conflicts", "When two things disagree, both are kept until you decide.",
        keyed("U", "Undo last", () => undo(last.id), { disabled: !last })),
      open.length
        ? comparison(open[position], resolve, pager(position, open.length, move))
        : empty("Nothing to settle", "Memories that disagree, and names that may mean the same thing, appear here."),
      settled.length > 0 && [
        h("h2", null, "Settled"),
        longList(settled, (conflict) => settledRow(conflict, canUndo(conflict) && undo), { step: 20, "aria-label": "Settled" }),
      ]);
    buttonFor(focusedKey)?.focus({ preventScroll: true });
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
  if (id && !isOpen(id)) container.firstChild.after(h("p", { class: "notice" }, "That conflict is no longer open."));
  addEventListener("keydown", onKey);
  return () => removeEventListener("keydown", onKey);
}

async function fetchConflicts(resolved) {
  const lists = await Promise.all(["/conflicts", "/entity-conflicts"].map((path) => api.get(path, { resolved })));
  return lists.flat();
}

function keyed(key, label, action, props) {
  return button([label, h("kbd", { "aria-hidden": true }, key)], action, { "aria-keyshortcuts": key, ...props });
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
  const sidesOf = ({ existing, new: other, version }) => ({ fields: { existing: existing.content, new: other.content }, version });
  const { newer, save } = guardedEdit({
    opened: sidesOf(conflict),
    latest: async () => sidesOf((await api.get("/conflicts")).find(({ id }) => id === conflict.id) ?? conflict),
    write: (changes, version) => resolve({ ...conflict, version }, "merge", changes.new),
    describe: (which, content) => [capital(which), content],
    advice: "One of the two was changed meanwhile. Check your wording, and press Merge again.",
  });
  const text = h("textarea", { rows: 5, dir: "auto", value: `${conflict.existing.content}\n${conflict.new.content}` });
  ask({
    title: "Merge into one memory",
    body: [field("Merged wording", text, "This takes the place of both."), newer],
    confirm: "Merge",
    isReady: () => text.value.trim() !== "",
    submit: () => save({ existing: text.value, new: text.value }),
  });
}

/** Without `undo`, it says what can be done instead. */
function settledRow(conflict, undo) {
  const line = (side, isDropped) =>
    h(isDropped ? "del" : "p", { class: "text" }, isAboutEntities(conflict)
      ? side.name
      : h("a", { class: undo && "text", href: `#/memories/${side.id}` }, excerpt(side.content, 160)));
  return h("li", { class: "entry" },
    h("div", null,
      h("p", { class: "muted small" }, outcome(conflict, conflict.resolution)),
      line(conflict.existing, conflict.resolution === "keep_new"),
      line(conflict.new, ["keep_existing", "merge"].includes(conflict.resolution)),
      !undo && h("p", { class: "muted small" }, "One of these has changed since, so this cannot be undone. ",
        isAboutEntities(conflict) ? h("a", { href: "#/graph" }, "Correct it in the graph.") : "Open either to edit it or bring it back.")),
    undo && button("Undo", () => undo(conflict.id)));
}
