// Uploads, and linked files and folders.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { count, day } from "../format.js";
import { ask, button, confirmLoss, field, longList, markGone, pageHead, problem, toast, toastFailure } from "../widgets.js";

const TYPES = { upload: "Upload", file: "Linked file", folder: "Linked folder" };
const STATES = { ok: "Ready", problems: "Has problems", missing: "Missing", detached: "Not linked" };
const REFRESH_MILLISECONDS = 5000;

// These outlive the view, as an upload does.
const progress = h("p", { class: "notice", role: "status", hidden: true });
const failures = h("div", { class: "stack", hidden: true });
let refresh = async () => {};
addEventListener("erased", () => (fill(failures).hidden = true));

export async function render(container) {
  const list = h("div");
  const picker = h("input", { type: "file", multiple: true, hidden: true, onchange: () => offer([...picker.files]) });
  const zone = h("div", { class: "empty dropzone", ondragover: (event) => event.preventDefault(), ondrop },
    h("p", null, "Drop Markdown, text, HTML, PDF or Word files here."),
    button("Upload files", () => picker.click(), { class: "primary" }), picker);
  const shown = new Map(); // by id: each document as it was listed, and its row once that is drawn

  async function load() {
    const documents = (await api.get("/documents")).reverse();
    shown.clear();
    for (const entry of documents) shown.set(entry.id, { entry });
    fill(list, documents.length
      ? longList([...shown.values()], (each) => (each.row = row(each.entry)), { "aria-label": "Documents" })
      : h("p", { class: "muted" }, "No documents yet. What you upload or link is searched along with your memories."));
  }

  /** Show what others change, with every row left in its place. */
  async function follow() {
    const now = new Map((await api.get("/documents")).map((entry) => [entry.id, entry]));
    if (!shown.size) return now.size && load();
    for (const [id, each] of shown) {
      const entry = now.get(id);
      if (each.row?.matches(".gone") || JSON.stringify(entry) === JSON.stringify(each.entry)) continue;
      if (entry) each.entry = entry;
      if (each.row && entry) each.row.replaceWith((each.row = row(entry)));
      else if (each.row) markGone(each.row, `Removed ${each.entry.path}.`);
    }
    const added = [...now.values()].filter(({ id }) => !shown.has(id));
    for (const entry of added) shown.set(entry.id, { entry });
    if (added.length) toast(`${count(added.length, "new document")}.`, button("Show", load));
  }

  function ondrop(event) {
    event.preventDefault();
    if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
      fill(failures, problem("A folder cannot be dropped. Drop its files, or use “Link a folder”.")).hidden = false;
    } else {
      offer([...event.dataTransfer.files]);
    }
  }

  function offer(files) {
    picker.value = "";
    askIfTaken(files).catch(toastFailure);
  }

  await (refresh = load)();
  fill(container,
    pageHead("Documents", "Files that your agents can search and cite.", button("Link a folder", () => askToLink(load))),
    zone, progress, failures, list);
  const timer = setInterval(() => follow().catch(() => clearInterval(timer)), REFRESH_MILLISECONDS);
  return () => clearInterval(timer);
}

const folded = (name) => name.normalize().toLowerCase();

/** Names that differ only in letter case count as one. No file replaces another of its own batch. */
async function askIfTaken(files) {
  const stored = (await api.get("/documents")).filter(({ type }) => type === "upload").map(({ path }) => path);
  const twinOf = (name) => stored.find((each) => each === name.normalize()) ?? stored.find((each) => folded(each) === folded(name));
  const names = (replaces) => {
    const [taken, replaced] = [new Set(stored.map(folded)), new Set()];
    return files.map(({ name }) => {
      const twin = twinOf(name);
      if (replaces && twin && !replaced.has(twin)) return replaced.add(twin) && twin;
      let free = name;
      for (let n = 2; taken.has(folded(free)); n++) free = name.replace(/(\.[^.]*)?$/, ` (${n})$1`);
      taken.add(folded(free));
      return free;
    });
  };
  const clashing = [...new Set(files.map(({ name }) => twinOf(name)).filter(Boolean))];
  if (!clashing.length) return upload(files, names(false));
  return ask({
    title: "That name is taken",
    body: [
      h("p", { class: "text quote" }, clashing.join("\n")),
      h("p", { class: "muted" }, "“Keep both” gives the new file a number. “Replace” deletes the old one, which cannot be undone."),
    ],
    confirm: "Keep both",
    submit: async () => void upload(files, names(false)),
    also: { Replace: async () => void upload(files, names(true)) },
  });
}

async function upload(files, names) {
  const refused = [];
  for (const [place, file] of files.entries()) {
    fill(progress, `Reading ${file.name} (${place + 1} of ${files.length})…`).hidden = false;
    await api.upload("/documents/uploads", { name: names[place] }, file).catch(({ message }) => {
      refused.push(problem(message.includes(names[place]) ? message : `${file.name}: ${message}`));
    });
  }
  progress.hidden = true;
  fill(failures, refused).hidden = !refused.length;
  toast(`Uploaded ${files.length - refused.length} of ${count(files.length, "file")}.`);
  await refresh().catch(toastFailure);
}

function row(entry) {
  const { id, type, path, state, files, passages, problems, skipped } = entry;
  const within = (file) => (file.startsWith(path) && file.slice(path.length + 1)) || file;
  const details = [TYPES[type], type === "folder" && count(files, "file"), state === "ok" && !passages && "no text", `added ${day(entry.added_at)}`];
  const contents = h("div", null, type === "folder" && button("Show files", async () => {
    const paths = await api.get(`/documents/${id}/files`);
    fill(contents, longList(paths, (each) => h("li", null, within(each)), { class: "small", "aria-label": "Files" }));
  }, { class: "tag" }));
  const element = h("li", { class: "entry" },
    h("div", null,
      h("p", { class: "row" }, h("strong", { class: "text" }, path), h("span", { class: `badge state-${state}` }, STATES[state])),
      h("p", { class: "muted small" }, details.filter(Boolean).join(" · ")),
      state === "detached" && h("p", { class: "notice small" }, "It came from an archive. Link it again to follow its changes."),
      problems.length > 0 && longList(problems, ({ path, reason }) =>
        h("li", null, reason.includes(path) ? reason : `${within(path)}: ${reason}`), { step: 5, class: "notice small problems" }),
      skipped.length > 0 && h("details", { class: "skipped small", open: skipped.length <= 5 },
        h("summary", null, "Some files were skipped"),
        [...Map.groupBy(skipped, ({ reason }) => reason)].map(([reason, some]) =>
          h("p", null, some.map((each) => within(each.path)).join(", "), h("span", { class: "muted" }, ` – ${reason}`)))),
      contents),
    button("Remove", () => confirmRemove(entry, element), { "aria-label": `Remove ${path}` }));
  return element;
}

function askToLink(reload) {
  const path = h("input", { class: "code", spellcheck: "false" });
  ask({
    title: "Link a folder or file",
    body: field("Full path", path, "It stays where it is, and changes to it are picked up."),
    confirm: "Link",
    isReady: () => path.value.trim() !== "",
    // Windows copies a path with quotes around it.
    submit: () => api.post("/documents", { path: path.value.trim().replace(/^"(.*)"$/, "$1") }).then(reload),
  });
}

function confirmRemove({ id, type, path }, element) {
  const effect = type === "upload"
    ? "The uploaded copy is deleted, and your agents can no longer search it. This cannot be undone."
    : "Your agents can no longer search it, unless another link holds the same files. The original is not touched.";
  confirmLoss("Remove this from memory?", path, effect, "Remove", async () => {
    await api.delete(`/documents/${id}`);
    markGone(element, `Removed ${path}.`);
  });
}
