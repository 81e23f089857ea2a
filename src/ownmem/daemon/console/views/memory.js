// One memory, with its versions as a timeline.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { count, hasExpired, moment, origin } from "../format.js";
import { countConflicts } from "../sidebar.js";
import { button, confirmLoss, facts, kindBadge, longList, pageHead, toast } from "../widgets.js";
import { editMemory, update } from "./memory-form.js";

const FIELDS = { content: "wording", kind: "kind", metadata: "metadata", expires_at: "expiry" };

export async function render(container, { id }) {
  const key = encodeURIComponent(id);
  const versions = await api.get(`/memories/${key}/history`).catch((error) => {
    if (error.code !== "not_found") throw error;
  });
  if (!versions) {
    const passage = await api.get(`/passages/${key}`);
    const more = h("a", { class: "button", href: "#/documents" }, "Documents");
    return void fill(container, pageHead("From a document", "Part of a document or a note.", more), h("p", { class: "card text" }, passage.text));
  }
  const memory = versions.at(-1);
  const steps = versions.map((version, index) => [version, versions[index - 1]]).reverse();
  const turns = memory.source_turns.map((turn, index) => [h("a", { href: `#/memories/${turn}` }, `Message ${index + 1}`), " "]);
  const reload = () => render(container, { id });
  const bringBack = () => update(id, {}, memory.version, "Your agents see it again.").finally(reload).then(countConflicts);
  fill(container,
    h("a", { class: "back", href: "#/memories" }, "← All memories"),
    pageHead("Memory", null,
      button("Edit", () => editMemory(memory, reload)),
      button("Delete", () => confirmDelete(memory, reload), { class: "danger" })),
    memory.superseded_at && h("p", { class: "notice row spread" },
      "This memory was replaced, so your agents no longer see it.", button("Bring it back", bringBack)),
    hasExpired(memory) && h("p", { class: "notice" }, "This memory has expired, so your agents no longer see it. To keep it, edit its date."),
    h("article", { class: "card stack" },
      h("p", { class: "text lead" }, memory.content),
      facts([
        ["Kind", memory.role ? "Message" : kindBadge(memory.kind)],
        ["Source", [origin(memory), " ", turns]],
        ["Conversation", memory.session_id && h("a", { href: `#/conversations/${encodeURIComponent(memory.session_id)}/${id}` }, "Open it")],
        ["Date", moment(memory.at)],
        ["Expires", memory.expires_at && moment(memory.expires_at)],
        ["Metadata", Object.keys(memory.metadata).length ? h("code", null, JSON.stringify(memory.metadata)) : null],
        ["Id", h("code", null, memory.id)],
      ])),
    h("h2", null, count(versions.length, "version")),
    longList(steps, step, { class: "timeline", "aria-label": "Versions" }));
}

function step([version, earlier]) {
  const differs = (name) => JSON.stringify(version[name]) !== JSON.stringify(earlier[name]);
  const changed = earlier && Object.keys(FIELDS).filter(differs).map((name) => FIELDS[name]);
  const what = !changed ? "first saved" : changed.length ? `new ${changed.join(", ")}` : "saved again";
  return h("li", null,
    h("p", { class: "row small" },
      h("strong", null, `Version ${version.version}`),
      h("span", { class: "muted" }, `${moment(version.recorded_at)} · ${what}`),
      earlier && differs("kind") && [kindBadge(earlier.kind), "→", kindBadge(version.kind)]),
    h("p", { class: "text" }, version.content));
}

function confirmDelete(memory, reload) {
  const effect = "Every version goes, with all that was learned from it. This cannot be undone.";
  confirmLoss("Delete this memory?", memory.content, effect, "Delete", async () => {
    try {
      await api.delete(`/memories/${memory.id}`, { if_version: memory.version });
    } catch (error) {
      if (error.code === "stale") return reload().then(() => toast("It was changed meanwhile, so it was not deleted. This is what it says now."));
      if (error.code !== "not_found") throw error;
    }
    toast("Memory deleted.");
    location.replace("#/memories");
  });
}
