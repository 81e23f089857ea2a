// Adding and editing a memory.

import { api, parseJson } from "../api.js";
import { h } from "../dom.js";
import { KINDS, hasExpired, moment } from "../format.js";
import { countConflicts } from "../sidebar.js";
import { ask, field, toast } from "../widgets.js";
import { guardedEdit } from "./two-writers.js";

const OUTCOMES = {
  added: "Memory added.",
  duplicate: "That was already remembered.",
  versioned: "Saved as a new version of a memory that says the same.",
  conflict: "Saved, but it disagrees with another memory.",
};

const DESCRIBED = {
  content: (text) => ["It now says", text],
  kind: (kind) => ["Kind", KINDS[kind]],
  expires_at: (time) => ["Expires", time ? moment(time) : "Never"],
  metadata: (metadata) => ["Metadata", JSON.stringify(metadata)],
};

const editable = ({ content, kind, expires_at, metadata, version }) =>
  ({ fields: { content, kind, expires_at, metadata }, version });

export function addMemory(done) {
  const blank = { content: "", kind: "fact", metadata: {}, expires_at: null };
  openForm("Add a memory", blank, (fields) => add(fields).then(done));
}

async function add(fields) {
  const saved = await api.post("/memories", fields);
  report(saved, hasExpired(fields) ? "Saved, but it has already expired, so agents do not see it." : OUTCOMES[saved.outcome]);
  return saved;
}

/** Save a memory's next version, and say how that went. With no changes, a replaced one comes back. */
export async function update(id, changes, version, done = "Saved as a new version.") {
  const saved = await api.patch(`/memories/${id}`, { ...changes, if_version: version });
  const dispute = (await api.get("/conflicts")).find((each) => [each.existing.id, each.new.id].includes(id));
  const said = saved.version === version ? "Nothing changed." : done;
  report({ conflict_id: dispute?.id, warnings: [] }, dispute ? OUTCOMES.conflict : said);
}

export function editMemory(memory, done) {
  const opened = editable(memory);
  const { newer, save } = guardedEdit({
    opened,
    latest: () => api.get(`/memories/${memory.id}`).then(editable),
    write: (changes, version) => update(memory.id, changes, version),
    describe: (name, value) => DESCRIBED[name](value),
    advice: "This was changed meanwhile. Save again to put yours in its place.",
  });
  let isDeleted = false;
  const submit = async (changes) => {
    if (isDeleted) return location.replace(`#/memories/${(await add({ ...opened.fields, ...changes })).id}`);
    if (!Object.keys(changes).length) return;
    try {
      await save(changes);
    } catch (error) {
      isDeleted = error.code === "not_found";
      if (isDeleted) throw new Error("This memory was deleted meanwhile. Save again to keep your text as a new one.");
      if (!newer.hidden) await done(); // so that Cancel leaves the other version on the page
      throw error;
    }
    await done();
  };
  openForm("Edit memory", memory, submit, newer);
}

function report({ conflict_id, warnings }, message) {
  toast([message, ...warnings].join(" "), conflict_id && h("a", { href: `#/conflicts/${conflict_id}` }, "Settle it"));
}

/** `save` gets only the fields that were changed: a control rounds times and line ends. */
function openForm(title, memory, save, newer) {
  const metadata = Object.keys(memory.metadata).length ? JSON.stringify(memory.metadata) : "";
  const controls = {
    content: h("textarea", { rows: 5, dir: "auto", value: memory.content }),
    kind: h("select", { value: memory.kind }, Object.entries(KINDS).map(([value, label]) => h("option", { value }, label))),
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
      newer,
      h("div", { class: "pair" }, field("Kind", controls.kind), field("Expires (optional)", controls.expires_at)),
      field("Metadata (optional)", controls.metadata, "Labels that programs can search by."),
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
