// MEMORY.md and the notes under memory/.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { ask, button, confirmLoss, field, pageHead, problem, toast } from "../widgets.js";

const MAIN = "MEMORY.md";
const EMPTY = { text: "", version: "empty" };

// By path: the unsaved `text`, and the `base` note that it was typed over. They outlive the view.
const drafts = new Map();
addEventListener("beforeunload", (event) => drafts.size && event.preventDefault());
addEventListener("erased", () => drafts.clear());

// Slashes are encoded too, or the browser would follow a ".." to another route.
const route = (path) => `/notes/${encodeURIComponent(path)}`;
const link = (path) => `#/notes/${encodeURIComponent(path)}`;

export async function render(container, { id }) {
  const path = id || MAIN;
  const [paths, pane] = await Promise.all([
    api.get("/notes"),
    read(path).then((note) => editor(path, note), (error) => problem(error.message)),
  ]);
  fill(container,
    pageHead("Notes", "Markdown files that you and your agents both read and write.", button("New note", askForName)),
    h("div", { class: "notes" },
      h("nav", { "aria-label": "Notes" }, [...new Set([MAIN, ...paths, ...drafts.keys()])].map((each) =>
        h("a", { href: link(each), "aria-current": each === path ? "page" : null }, each))),
      pane));
}

/** A note's `text` and `version`, or null if there is no such note. */
async function read(path) {
  try {
    return await api.get("/note", { path });
  } catch (error) {
    if (error.code === "not_found") return null;
    throw error;
  }
}

function editor(path, stored) {
  if (stored === null && !drafts.has(path)) return problem("There is no such note. It may have been deleted.");
  let { base, text } = drafts.get(path) ?? { base: stored, text: stored.text };
  const state = h("span", { class: "muted small" });
  const saveButton = button("Save", () => save(), { class: "primary" });
  const area = h("textarea", {
    class: "code", "aria-label": `Text of ${path}`, dir: "auto", value: text, oninput: track,
    placeholder: "Write what your agents should know.",
    onkeydown: (event) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      saveButton.click();
    },
  });
  const discardButton = button("Discard changes", () =>
    confirmLoss("Discard your changes?", null, "What you typed since the last save is lost.", "Discard", async () => {
      base = (await read(path)) ?? EMPTY;
      area.value = base.text;
      track();
    }));

  function track() {
    const isSaved = area.value === base.text;
    if (isSaved) drafts.delete(path);
    else drafts.set(path, { base, text: area.value });
    saveButton.disabled = discardButton.hidden = isSaved;
    fill(state, isSaved ? "Saved" : "Unsaved changes");
  }

  /** The editor then shows what was stored, which may be merged, or lack a private span. */
  async function write(terms) {
    const text = area.value;
    base = { text, ...(await api.put(route(path), { text, ...terms })) };
    const stored = await read(path);
    if (stored && area.value === text) {
      base = stored;
      if (stored.text !== text) area.value = stored.text;
    }
    track();
    area.focus();
  }

  async function save(over = base) {
    try {
      return await write({ if_version: over.version });
    } catch (error) {
      if (error.code !== "stale") throw error;
    }
    const theirs = await read(path);
    if (theirs === null) {
      const body = h("p", null, "An agent or an editor deleted it after you opened it.");
      return ask({ title: "This note was deleted", body, confirm: "Save it again", submit: () => save(EMPTY) });
    }
    ask({
      title: "This note has changed",
      body: [
        h("p", null, "An agent or an editor changed it after you opened it."),
        h("p", { class: "muted small" }, "“Keep both” makes their changes and yours. “Replace it” drops theirs."),
        h("div", { class: "sides" }, side("Theirs", theirs.text, base.text), side("Yours", area.value, base.text)),
      ],
      confirm: "Keep both",
      submit: () => write({ base: base.text }),
      also: { "Replace it": () => save(theirs) },
    });
  }

  track();
  return h("div", { class: "stack" }, area,
    h("div", { class: "row spread" },
      h("div", { class: "row" }, saveButton, discardButton, state),
      path !== MAIN && button("Delete note", () => confirmDelete(path, base), { class: "danger" })));
}

/** A text, with the lines that are new since `before` marked, and the first of them in view. */
function side(whose, text, before) {
  const known = new Set(before.split("\n"));
  const lines = h("pre", { class: "text", tabindex: 0 },
    text.split("\n").map((line) => [known.has(line) || !line ? line : h("mark", null, line), "\n"]));
  requestAnimationFrame(() => lines.querySelector("mark")?.scrollIntoView({ block: "nearest" }));
  return h("section", { class: "side", "aria-label": whose }, h("h3", null, whose), lines);
}

function askForName() {
  const name = h("input", { placeholder: "projects/garden" });
  ask({
    title: "New note",
    body: field("Name", name, "It is kept as a Markdown file under memory/."),
    confirm: "Create",
    isReady: () => name.value.trim() !== "",
    submit: async () => {
      const path = `memory/${name.value.trim().replace(/^memory\/|\.md$/gi, "")}.md`;
      if ((await api.get("/notes")).includes(path)) throw new Error(`${path} already exists. Choose another name.`);
      await api.put(route(path), { text: "", if_version: EMPTY.version });
      location.hash = link(path);
    },
  });
}

function confirmDelete(path, seen) {
  confirmLoss("Delete this note?", path, "This cannot be undone.", "Delete", () => remove(path, seen));
}

async function remove(path, seen) {
  try {
    await api.delete(route(path), { if_version: seen.version });
  } catch (error) {
    if (!["stale", "not_found"].includes(error.code)) throw error;
    const now = await read(path);
    if (now) {
      return ask({
        title: "This note has changed",
        body: [h("p", null, "An agent or an editor changed it after you opened it."), side("It now says", now.text, seen.text)],
        confirm: "Delete it anyway",
        isDestructive: true,
        submit: () => remove(path, now),
      });
    }
  }
  drafts.delete(path);
  toast("Note deleted.");
  location.replace("#/notes");
}
