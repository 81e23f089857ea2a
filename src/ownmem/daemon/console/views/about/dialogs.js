// Correcting and forgetting a statement, wherever it was said.

import { api } from "../../api.js";
import { h } from "../../dom.js";
import { ask, field } from "../../widgets.js";
import { confirmForget, tickable } from "../forgetting.js";

const MOST_OFFERED = 8;

const planFor = ({ id }) => api.post("/forget/plan", { topic: id });

/** `done` gets the memory that holds the correction. */
export async function askToCorrect(statement, statements, done) {
  const { items } = await planFor(statement);
  const mentionOf = ({ source_id, content }) => items.find((item) =>
    (item.part_of ?? item.id) === source_id && (item.content.includes(content) || content.includes(item.content)));
  // The server replaces the sure repeats, which are found for the same reason as the statement itself.
  const others = statements.filter((each) => each.source_id !== statement.source_id && mentionOf(each));
  const isRepeat = (each) => mentionOf(each).reason === mentionOf(statement)?.reason;
  const alike = others.filter((each) => !isRepeat(each)).slice(0, MOST_OFFERED);
  const wrong = new Set();
  const text = h("textarea", { rows: 3, value: statement.content });
  ask({
    title: "Correct this",
    body: [
      field("What is true", text, "Write it as a whole sentence. Past conversations stay as they were."),
      others.filter(isRepeat).map(({ content }) => h("p", { class: "muted small text" }, "It also replaces: ", h("del", null, content))),
      alike.length > 0 && h("fieldset", null, h("legend", null, "Are these wrong too?"),
        alike.map((each) => tickable(each, wrong))),
    ],
    confirm: "Save",
    isReady: () => !["", statement.content].includes(text.value.trim()),
    submit: async () => {
      for (const id of wrong) await api.delete(`/profile/${id}`);
      await done(await api.post(`/profile/${statement.id}/correct`, { content: text.value }));
    },
  });
}

export async function askToForget(statement, done) {
  const { items, notes } = await planFor(statement);
  const { true: sure = [], false: maybe = [] } = Object.groupBy(items, (item) => item.sure);
  const links = notes.map((path) => [" ", h("a", { href: `#/notes/${encodeURIComponent(path)}` }, path)]);
  const inNotes = notes.length > 0 && h("p", { class: "notice" }, "It stays in your notes until you remove it there:", links);
  if (!sure.length && inNotes) {
    const submit = async () => location.assign(`#/notes/${encodeURIComponent(notes[0])}`);
    return ask({ title: "This is in a note", body: inNotes, confirm: "Open the note", submit });
  }
  const choose = items.length > 1 && h("a", { class: "small", href: `#/forget/${statement.id}` },
    maybe.length > MOST_OFFERED ? `See all ${maybe.length} that may say the same` : "Choose what goes, sentence by sentence");
  return confirmForget(sure.map((item) => item.id), done, { maybe: maybe.slice(0, MOST_OFFERED), remarks: [inNotes, choose] });
}
