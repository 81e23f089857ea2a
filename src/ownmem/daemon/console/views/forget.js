// Forgetting a topic, or the statement `id`: see all that concerns it, and tick what goes.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { linkTo } from "../format.js";
import { button, empty, field, longList, pageHead } from "../widgets.js";
import { whatStays, whereSaid } from "./forgetting.js";
import { selection } from "./selection.js";

export async function render(container, { id }) {
  const topic = h("input", { placeholder: "A name, a place or a subject", autocomplete: "off" });
  const result = h("div", { class: "stack" });
  const show = async (wanted, done) => fill(result, listed(await api.post("/forget/plan", { topic: wanted }), done));
  const look = (wanted) => show(wanted, () => look(wanted));
  const find = button("Find", () => topic.value.trim() && look(topic.value), { class: "primary" });
  const onsubmit = (event) => {
    event.preventDefault();
    find.click();
  };
  if (id) await show(id, () => location.replace("#/about"));
  fill(container,
    pageHead(id ? "Choose what to forget" : "Forget a topic", "Nothing is deleted until you have seen the list and confirmed."),
    !id && h("form", { class: "stack", onsubmit }, field("What should be forgotten?", topic), h("div", null, find)),
    result);
}

function listed({ items, sources, notes, documents, scratchpad }, done) {
  const picked = selection(done);
  const parts = Map.groupBy(items, (item) => item.part_of ?? item.id);
  const { true: sure = [], false: near = [] } =
    Object.groupBy(sources, (source) => parts.get(source.id).some((item) => item.sure));
  const draw = (source) => row(source, parts.get(source.id), picked);
  const group = (title, some, step) => some.length > 0 && [h("h2", null, title), longList(some, draw, { step, "aria-label": title })];
  const own = [
    ...notes.map((path) => [`Note: ${path}`, `#/notes/${encodeURIComponent(path)}`]),
    ...documents.map((path) => [`Document: ${path}`, "#/documents"]),
    ...scratchpad.map((name) => [`Scratchpad: ${name.replaceAll("_", " ")}`, "#/scratchpad"]),
  ];
  return [
    sure.length + own.length === 0 && empty("Nothing names it", "No memory, conversation, note or document does."),
    own.length > 0 && [
      h("h2", null, "Yours to edit"),
      h("p", { class: "muted small" }, "These mention it too. Forgetting does not change them."),
      longList(own, ([label, href]) => h("li", null, h("a", { href }, label)), { "aria-label": "Yours to edit" }),
    ],
    group("These are about it", sure, sure.length), // all at once, since they are ticked
    group("These may be about it", near),
    picked.action,
  ];
}

/** A memory or a message, with each of its sentences that is listed. */
function row(source, items, { box, ids }) {
  const sentences = items.map((item) => h("label", { class: "tickable" }, box(item, item.sure),
    h("span", { class: "text" }, item.content, h("span", { class: "muted small" }, `\n${item.reason}`))));
  const stays = h("div");
  const onchange = () => {
    const going = items.filter((item) => ids.has(item.id)).map((item) => item.content);
    fill(stays, going.length > 0 && whatStays(going.reduce((text, each) => text.replaceAll(each, ""), source.content)));
  };
  onchange();
  const [{ space }] = items;
  return h("li", { class: "cut", onchange },
    h("p", { class: "muted small" }, whereSaid(source, space), " · ", h("a", { href: space ? "#/spaces" : linkTo(source) }, "Open")),
    sentences, stays);
}
