// What agents are working on now.

import { api, parseJson } from "../api.js";
import { fill, h } from "../dom.js";
import { moment, plain } from "../format.js";
import { ask, button, empty, facts, field, pageHead } from "../widgets.js";
import { guardedEdit } from "./two-writers.js";

const LABELS = new Map([
  ["session_id", "Conversation"],
  ["active_topic", "Active topic"],
  ["last_interaction", "Last interaction"],
  ["pending_decisions", "Open decisions"],
  ["entities_seen", "Names mentioned"],
]);

const labelOf = (name) => LABELS.get(name) ?? name;
const isFilled = (value) => value != null && value.length !== 0;

async function read() {
  const { fields: { updated_at, ...fields }, version } = await api.get("/scratchpad/versioned");
  return { fields, version, updated: new Date(updated_at ?? NaN) }; // the file may have been edited by hand
}

export async function render(container) {
  const opened = await read();
  const { updated } = opened;
  const filled = Object.entries(opened.fields).filter(([, value]) => isFilled(value));
  const guard = (advice) => guardedEdit({
    opened,
    latest: read,
    write: (changes, version) => api.patch(`/scratchpad?if_version=${version}`, changes).then(() => render(container)),
    describe: (name, value) => [labelOf(name), isFilled(value) ? shown(value) : "Empty"],
    advice: `An agent has changed this meanwhile. ${advice}`,
  });
  fill(container,
    pageHead("Scratchpad", "What your agents are working on right now.",
      button("Refresh", () => render(container)),
      button("Edit", () => edit({ active_topic: null, ...Object.fromEntries(filled) }, guard("Save again to put yours in its place."))),
      filled.length > 0 && button("Clear", () => clear(filled, guard("Press Clear again to empty it anyway.")), { class: "danger" })),
    filled.length
      ? h("div", { class: "card stack" },
        facts(filled.map(([name, value]) => [labelOf(name), shown(value)])),
        !isNaN(updated) && h("p", { class: "muted small" }, `Updated ${moment(updated)}`))
      : empty("The scratchpad is empty", "Agents note the current topic and open decisions here as they work."));
}

function shown(value) {
  if (Array.isArray(value)) return h("ul", null, value.map((item) => h("li", null, plain(item))));
  return typeof value === "object" ? h("pre", { class: "text" }, JSON.stringify(value, null, 2)) : plain(value);
}

function clear(filled, { newer, save }) {
  ask({
    title: "Clear the scratchpad?",
    body: [h("p", { class: "muted" }, "Everything that it shows is emptied. This cannot be undone."), newer],
    confirm: "Clear",
    isDestructive: true,
    submit: () => save(Object.fromEntries(filled.map(([name]) => [name, null]))),
  });
}

/** Only changed fields are sent, so what an agent writes to the others meanwhile is kept. */
function edit(fields, { newer, save }) {
  const controls = Object.entries(fields).map(([name, value]) => {
    const { text, parse, hint } = asText(value, labelOf(name));
    const area = h("textarea", { rows: Math.min(text.split("\n").length + 1, 8), dir: "auto", value: text });
    return { name, area, parse, hint, label: labelOf(name), before: area.value };
  });
  const typed = ({ area, parse }) => (area.value.trim() ? parse(area.value) : null);
  ask({
    title: "Edit the scratchpad",
    body: [controls.map(({ label, area, hint }) => field(label, area, hint)), newer],
    confirm: "Save",
    submit: async () => save(Object.fromEntries(
      controls.filter((each) => each.area.value !== each.before).map((each) => [each.name, typed(each)]))),
  });
}

/** How a value is typed, and read back. */
function asText(value, label) {
  if (value === null || typeof value === "string") return { text: value ?? "", parse: String };
  if (Array.isArray(value) && value.every((item) => typeof item === "string" && !item.includes("\n"))) {
    return { text: value.join("\n"), parse: (text) => text.split("\n").filter((line) => line.trim()), hint: "One on each line." };
  }
  const parse = (text) => {
    try {
      return parseJson(text);
    } catch {
      throw new Error(`${label} must stay JSON, as the agent wrote it.`);
    }
  };
  return { text: JSON.stringify(value, null, 1), parse };
}
