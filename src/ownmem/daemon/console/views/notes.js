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
  const saveButton = button("Save", save, { class: "primary" });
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

  async function write(over, text = area.value) {
    area.value = text;
    base = { text, ...(await api.put(route(path), { text, if_version: over.version })) };
    track();
    area.focus();
  }

  async function save() {
    try {
      return await write(base);
    } catch (error) {
      if (error.code !== "stale") throw error;
    }
    const theirs = (await read(path)) ?? EMPTY;
    ask({
      title: "This note has changed",
      body: [
        h("p", null, "An agent or an editor changed it after you opened it."),
        h("div", { class: "sides" }, [["Theirs", theirs.text], ["Yours", area.value]].map(([whose, text]) =>
          h("section", { class: "side", "aria-label": whose }, h("h3", null, whose), h("pre", { class: "text" }, text)))),
      ],
      confirm: "Keep both",
      submit: () => write(theirs, both(theirs.text, area.value)),
      also: { "Replace it": () => write(theirs) },
    });
  }

  track();
  return h("div", { class: "stack" }, area,
    h("div", { class: "row spread" },
      h("div", { class: "row" }, saveButton, discardButton, state),
      path !== MAIN && button("Delete note", () => confirmDelete(path), { class: "danger" })));
}

/** Their text, and after it the lines of yours that it lacks. */
function both(theirs, yours) {
  const known = new Set(theirs.split("\n"));
  return [theirs.trimEnd(), ...yours.split("\n").filter((line) => !known.has(line))].join("\n");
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

function confirmDelete(path) {
  confirmLoss("Delete this note?", path, "This cannot be undone.", "Delete", async () => {
    if ((await read(path)) !== null) await api.delete(route(path));
    drafts.delete(path);
    toast("Note deleted.");
    location.replace("#/notes");
  });
}
