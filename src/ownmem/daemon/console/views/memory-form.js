// Adding and editing a memory.

import { api, parseJson } from "../api.js";
import { h } from "../dom.js";
import { KINDS, capital, hasExpired } from "../format.js";
import { countConflicts } from "../sidebar.js";
import { ask, field, toast } from "../widgets.js";

const OUTCOMES = {
  added: "Memory added.",
  duplicate: "That was already remembered.",
  versioned: "Saved as a new version of a memory that says the same.",
  conflict: "Saved, but it disagrees with another memory.",
};

export function addMemory(done) {
  const blank = { content: "", kind: "fact", metadata: {}, expires_at: null };
  openForm("Add a memory", blank, async (fields) => {
    const saved = await api.post("/memories", fields);
    report(saved, hasExpired(fields) ? "Saved, but it has already expired, so it is not recalled." : OUTCOMES[saved.outcome]);
    done();
  });
}

export function editMemory(memory, done) {
  openForm("Edit memory", memory, async (changes) => {
    if (!Object.keys(changes).length) return;
    const saved = await api.patch(`/memories/${memory.id}`, { ...changes, if_version: memory.version });
    const dispute = (await api.get("/conflicts")).find((each) => [each.existing.id, each.new.id].includes(saved.id));
    const said = saved.version === memory.version ? "Nothing changed." : "Saved as a new version.";
    report({ conflict_id: dispute?.id, warnings: [] }, dispute ? OUTCOMES.conflict : said);
    await done();
  });
}

function report({ conflict_id, warnings }, message) {
  toast([message, ...warnings].join(" "), conflict_id && h("a", { href: `#/conflicts/${conflict_id}` }, "Settle it"));
}

/** `save` gets only the fields that were changed: a control rounds times and line ends. */
function openForm(title, memory, save) {
  const metadata = Object.keys(memory.metadata).length ? JSON.stringify(memory.metadata) : "";
  const controls = {
    content: h("textarea", { rows: 5, dir: "auto", value: memory.content }),
    kind: h("select", { value: memory.kind }, KINDS.map((kind) => h("option", { value: kind }, capital(kind)))),
    expires_at: h("input", { type: "datetime-local", max: "9999-01-01T00:00", value: localTime(memory.expires_at) }),
    metadata: h("input", { class: "code", placeholder: '{"topic": "work"}', value: metadata }),
  };
  const readers = { expires_at: (text) => (text ? new Date(text).toISOString() : null), metadata: readMetadata };
  const before = Object.entries(controls).map(([name, control]) => [name, control.value]);
  const changes = () => before
    .filter(([name, value]) => controls[name].value !== value)
    .map(([name]) => [name, (readers[name] ?? String)(controls[name].value)]);
  ask({
    title,
    body: [
      field("What to remember", controls.content),
      h("div", { class: "pair" }, field("Kind", controls.kind), field("Expires (optional)", controls.expires_at)),
      field("Metadata (optional)", controls.metadata),
    ],
    confirm: "Save",
    isReady: () => controls.content.value.trim() !== "",
    submit: async () => save(Object.fromEntries(changes())).then(countConflicts),
  });
}

function readMetadata(text) {
  try {
    const metadata = parseJson(text.trim() || "{}");
    if (Object.getPrototypeOf(metadata) === Object.prototype) return metadata;
  } catch {
    // The same advice fits any mistake.
  }
  throw new Error('Metadata must be a JSON object, such as {"topic": "work"}.');
}

function localTime(time) {
  if (!time) return "";
  const date = new Date(time);
  return new Date(date - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
