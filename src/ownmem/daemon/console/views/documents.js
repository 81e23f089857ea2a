// Uploads, and linked files and folders.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { count, day } from "../format.js";
import { ask, button, field, longList, pageHead, problem, toast, toastFailure } from "../widgets.js";

const TYPES = { upload: "Upload", file: "Linked file", folder: "Linked folder" };
const STATES = { ok: "Ready", problems: "Has problems", missing: "Missing" };

export async function render(container) {
  const list = h("div");
  const failures = h("div", { class: "stack", hidden: true });
  const picker = h("input", { type: "file", multiple: true, hidden: true, onchange: () => upload([...picker.files]) });
  const zone = h("div", { class: "empty dropzone", ondragover: (event) => event.preventDefault(), ondrop },
    h("p", null, "Drop Markdown, text, HTML, PDF or Word files here."),
    button("Upload files", () => picker.click(), { class: "primary" }), picker);

  async function load() {
    const contexts = (await api.get("/documents")).reverse();
    fill(list, contexts.length
      ? longList(contexts, (context) => row(context, load), { "aria-label": "Documents" })
      : h("p", { class: "muted" }, "No documents yet. What you upload or link is searched along with your memories."));
  }

  function ondrop(event) {
    event.preventDefault();
    upload([...event.dataTransfer.files]);
  }

  async function upload(files) {
    picker.value = "";
    const refused = [];
    for (const file of files) {
      toast(`Reading ${file.name}…`);
      await api.upload("/documents/uploads", { name: file.name }, file).catch(({ message }) => {
        refused.push(problem(message.includes(file.name) ? message : `${file.name}: ${message}`));
      });
    }
    fill(failures, refused).hidden = !refused.length;
    toast(`Uploaded ${files.length - refused.length} of ${count(files.length, "file")}.`);
    await load().catch(toastFailure);
  }

  await load();
  fill(container,
    pageHead("Documents", "Files that your agents can search and cite.", button("Link a folder", () => askToLink(load))),
    zone, failures, list);
}

function row(context, reload) {
  const { type, path, state, files, passages, problems } = context;
  const details = [TYPES[type], type === "folder" && count(files, "file"), count(passages, "passage"), `added ${day(context.added_at)}`];
  return h("li", { class: "entry" },
    h("div", null,
      h("p", { class: "row" }, h("strong", { class: "text" }, path), h("span", { class: `badge state-${state}` }, STATES[state])),
      h("p", { class: "muted small" }, details.filter(Boolean).join(" · ")),
      problems.length > 0 && longList(problems, ({ path, reason }) =>
        h("li", null, reason.includes(path) ? reason : `${path}: ${reason}`), { step: 5, class: "notice small problems" })),
    button("Remove", () => confirmRemove(context, reload), { "aria-label": `Remove ${path}` }));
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
  const effect = type === "upload" ? "Its passages and the uploaded copy are deleted." : "Its passages are forgotten. The original is not touched.";
  ask({
    title: "Remove this from memory?",
    body: [h("p", { class: "text quote" }, path), h("p", { class: "muted" }, effect)],
    confirm: "Remove",
    isDestructive: true,
    submit: () => api.delete(`/documents/${id}`).then(reload),
  });
}
