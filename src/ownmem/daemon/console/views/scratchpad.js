// What agents are working on now.

import { api, parseJson } from "../api.js";
import { fill, h } from "../dom.js";
import { moment, plain } from "../format.js";
import { ask, button, confirmLoss, empty, facts, field, pageHead } from "../widgets.js";

const LABELS = new Map([
  ["session_id", "Conversation"],
  ["active_topic", "Active topic"],
  ["last_interaction", "Last interaction"],
  ["pending_decisions", "Pending decisions"],
  ["entities_seen", "Entities seen"],
]);

export async function render(container) {
  const { updated_at, ...fields } = await api.get("/scratchpad");
  const filled = Object.entries(fields).filter(([, value]) => value !== null && value.length !== 0);
  const updated = new Date(updated_at ?? NaN); // the file may have been edited by hand
  const save = (changes) => api.patch("/scratchpad", changes).then(() => render(container));
  const clear = () => confirmLoss("Clear the scratchpad?", null, "Every field is emptied.", "Clear",
    () => save(Object.fromEntries(filled.map(([name]) => [name, null]))));
  fill(container,
    pageHead("Scratchpad", "What your agents are working on right now.",
      button("Refresh", () => render(container)),
      button("Edit", () => edit({ active_topic: null, ...Object.fromEntries(filled) }, save)),
      filled.length > 0 && button("Clear", clear, { class: "danger" })),
    filled.length
      ? h("div", { class: "card stack" },
        facts(filled.map(([name, value]) => [LABELS.get(name) ?? name, shown(value)])),
        !isNaN(updated) && h("p", { class: "muted small" }, `Updated ${moment(updated)}`))
      : empty("The scratchpad is empty", "Agents note the current topic and open decisions here as they work."));
}

function shown(value) {
  if (Array.isArray(value)) return h("ul", null, value.map((item) => h("li", null, plain(item))));
  return typeof value === "object" ? h("pre", { class: "text" }, JSON.stringify(value, null, 2)) : plain(value);
}

/** Only changed fields are sent, so what an agent writes to the others meanwhile is kept. */
function edit(fields, save) {
  const controls = Object.entries(fields).map(([name, value]) => {
    const isText = value === null || typeof value === "string";
    const area = h("textarea", { rows: 2, dir: "auto", value: isText ? value : JSON.stringify(value, null, 1) });
    return { name, isText, area, label: LABELS.get(name) ?? name, before: area.value };
  });
  const read = ({ area, isText, label }) => {
    if (!area.value.trim()) return null;
    try {
      return isText ? area.value : parseJson(area.value);
    } catch {
      throw new Error(`${label} must stay JSON, such as ["one", "two"].`);
    }
  };
  ask({
    title: "Edit the scratchpad",
    body: controls.map(({ label, area }) => field(label, area)),
    confirm: "Save",
    submit: async () => save(Object.fromEntries(
      controls.filter((each) => each.area.value !== each.before).map((each) => [each.name, read(each)]))),
  });
}
