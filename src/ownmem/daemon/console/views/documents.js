// Uploads, and linked files and folders.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { count, day } from "../format.js";
import { ask, button, confirmLoss, field, longList, pageHead, problem, toast, toastFailure } from "../widgets.js";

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
  let shown;

  async function load() {
    const documents = (await api.get("/documents")).reverse();
    if (shown === (shown = JSON.stringify(documents))) return;
    fill(list, documents.length
      ? longList(documents, (each) => row(each, load), { "aria-label": "Documents" })
      : h("p", { class: "muted" }, "No documents yet. What you upload or link is searched along with your memories."));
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
  const timer = setInterval(() => load().catch(() => clearInterval(timer)), REFRESH_MILLISECONDS);
  return () => clearInterval(timer);
}

async function askIfTaken(files) {
  const taken = new Set((await api.get("/documents")).map(({ path }) => path.toLowerCase()));
  const clashing = files.map(({ name }) => name).filter((name) => taken.has(name.toLowerCase()));
  if (!clashing.length) return upload(files, (name) => name);
  const unused = (name) => {
    let free = name;
    for (let n = 2; taken.has(free.toLowerCase()); n++) free = name.replace(/(\.[^.]*)?$/, ` (${n})$1`);
    taken.add(free.toLowerCase());
    return free;
  };
  return ask({
    title: "That name is taken",
    body: h("p", { class: "text quote" }, clashing.join("\n")),
    confirm: "Keep both",
    submit: async () => void upload(files, unused),
    also: { Replace: async () => void upload(files, (name) => name) },
  });
}

async function upload(files, nameFor) {
  const refused = [];
  for (const [place, file] of files.entries()) {
    fill(progress, `Reading ${file.name} (${place + 1} of ${files.length})…`).hidden = false;
    await api.upload("/documents/uploads", { name: nameFor(file.name) }, file).catch(({ message }) => {
      refused.push(problem(message.includes(file.name) ? message : `${file.name}: ${message}`));
    });
  }
  progress.hidden = true;
  fill(failures, refused).hidden = !refused.length;
  toast(`Uploaded ${files.length - refused.length} of ${count(files.length, "file")}.`);
  await refresh().catch(toastFailure);
}

function row(entry, reload) {
  const { id, type, path, state, files, passages, problems } = entry;
  const details = [TYPES[type], type === "folder" && count(files, "file"), count(passages, "passage"), `added ${day(entry.added_at)}`];
  const contents = h("div", null, type === "folder" && button("Show files", async () => {
    const paths = await api.get(`/documents/${id}/files`);
    fill(contents, longList(paths, (each) => h("li", null, each), { class: "small", "aria-label": "Files" }));
  }, { class: "tag" }));
  return h("li", { class: "entry" },
    h("div", null,
      h("p", { class: "row" }, h("strong", { class: "text" }, path), h("span", { class: `badge state-${state}` }, STATES[state])),
      h("p", { class: "muted small" }, details.filter(Boolean).join(" · ")),
      state === "detached" && h("p", { class: "notice small" }, "It came from an archive. Link it again to follow its changes."),
      problems.length > 0 && longList(problems, ({ path, reason }) =>
        h("li", null, reason.includes(path) ? reason : `${path}: ${reason}`), { step: 5, class: "notice small problems" }),
      contents),
    button("Remove", () => confirmRemove(entry, reload), { "aria-label": `Remove ${path}` }));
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

function confirmRemove({ id, type, path }, reload) {
  const effect = type === "upload"
    ? "Its passages and the uploaded copy are deleted."
    : "Its passages are forgotten, unless another link holds the same files. The original is not touched.";
  confirmLoss("Remove this from memory?", path, effect, "Remove", () => api.delete(`/documents/${id}`).then(reload));
}
