// The brief that an assistant would get for a message, and why each line is in it.

import { api } from "../../api.js";
import { fill, h } from "../../dom.js";
import { count } from "../../format.js";
import { button, field, problem } from "../../widgets.js";

// The library's reasons speak to a programmer, of a third person.
const AS_SAID_TO_THEM = [
  ["The person said it of themselves", "You said it of yourself"],
  ["the query", "your message"],
  ["the profile", "your profile"],
  ["a turn", "a message"],
  ["entry", "line"],
];

export function briefPreview() {
  const message = h("input", { placeholder: "Find me a restaurant for tonight", autocomplete: "off" });
  const discreet = h("input", { type: "checkbox" });
  const result = h("div", { class: "stack", role: "status" });
  const show = button("Show", async () => {
    const wanted = { query: message.value, profile: true, sensitive: !discreet.checked };
    fill(result, await api.post("/brief/parts", wanted).then(explained, (error) => problem(error.message)));
  });
  const onsubmit = (event) => {
    event.preventDefault();
    show.click();
  };
  discreet.addEventListener("change", () => result.hasChildNodes() && show.click());
  return h("form", { class: "card stack", onsubmit },
    h("h2", null, "What would an assistant be told?"),
    field("If you wrote", message),
    h("div", { class: "row spread" }, h("label", { class: "tickable small" }, discreet, "Leave out what is sensitive"), show),
    result);
}

function explained({ text, entries, left_out, pins_left_out }) {
  if (!entries.length) return h("p", { class: "muted" }, "It would be told nothing.");
  const why = (reason) => AS_SAID_TO_THEM.reduce((said, [from, to]) => said.replace(from, to), reason);
  const line = (entry) => h("li", null,
    h("p", { class: "text" }, entry.text.replace(/^- /, "")),
    h("p", { class: "muted small" }, `Why: ${why(entry.reason)} `, h("a", { href: `#/memories/${entry.source_id}` }, "Source")));
  return [
    h("ul", { class: "list", "aria-label": "What it is told" }, entries.map(line)),
    left_out > 0 && h("p", { class: "muted small" }, `There was no room for ${count(left_out, "more line")}.`,
      pins_left_out.length > 0 && ` You pinned ${pins_left_out.length} of them.`),
    h("details", null, h("summary", { class: "muted small" }, "Exactly as it is sent"), h("pre", { class: "text quote" }, text)),
  ];
}
