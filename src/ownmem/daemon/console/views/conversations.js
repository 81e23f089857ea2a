// Conversations: the list, and one of them in order.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { capital, count, day, moment } from "../format.js";
import { button, confirmLoss, empty, longList, pageHead, pagedList, toast } from "../widgets.js";

const TURNS_AT_ONCE = 200;

export async function render(container, { id, part }) {
  if (id) return showOne(container, id, part);
  const reload = () => render(container, {});
  const list = await pagedList("/sessions", {}, (session) => row(session, reload), "Conversations");
  fill(container,
    pageHead("Conversations", "What you and your assistants said to each other."),
    list ?? empty("No conversations yet", "They appear as you chat, or when you import a history under Account."));
}

function row({ id, turns, first_at, last_at }, reload) {
  const days = [...new Set([day(first_at), day(last_at)])].join(" to ");
  return h("li", { class: "entry" },
    h("div", null,
      h("a", { class: "text", href: `#/conversations/${encodeURIComponent(id)}` }, id),
      h("p", { class: "muted small" }, `${count(turns, "message")} · ${days}`)),
    button("Delete", () => confirmDelete(id, turns, reload), { "aria-label": `Delete ${id}` }));
}

async function showOne(container, id, markedId) {
  const turns = await api.get("/messages", { session_id: id });
  const step = turns.findIndex((turn) => turn.id === markedId) + TURNS_AT_ONCE;
  const draw = (turn) => h("li", { class: "memory", "aria-current": turn.id === markedId ? "true" : null },
    h("p", { class: "muted small" },
      h("strong", null, turn.name ?? capital(turn.role)), ` · ${moment(turn.at)} · `, turn.version > 1 && "edited · ",
      h("a", { href: `#/memories/${turn.id}` }, "Edit or delete")),
    h("p", { class: "text" }, turn.content));
  const leave = () => location.replace("#/conversations");
  fill(container,
    h("a", { class: "back", href: "#/conversations" }, "← All conversations"),
    pageHead("Conversation", id,
      turns.length > 0 && button("Delete conversation", () => confirmDelete(id, turns.length, leave), { class: "danger" })),
    turns.length ? longList(turns, draw, { step, "aria-label": "Messages" }) : empty("Not found", "It may have been deleted."));
  container.querySelector("li[aria-current]")?.scrollIntoView({ block: "center" });
}

function confirmDelete(id, turns, done) {
  const effect = `Its ${count(turns, "message")} and all that was learned from them are deleted for good.`;
  confirmLoss("Delete this conversation?", id, effect, "Delete", async () => {
    await api.delete("/messages", { session_id: id });
    toast("Conversation deleted.");
    await done();
  });
}
