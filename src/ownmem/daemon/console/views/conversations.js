// Conversations: the list, and one of them in order.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { capital, count, day, moment } from "../format.js";
import { button, confirmLoss, empty, longList, markGone, pageHead, pagedList, problem, toast } from "../widgets.js";

const TURNS_AT_ONCE = 200;
const TYPING_MILLISECONDS = 250;

let query = ""; // kept for the way back, and out of the browser's history
addEventListener("erased", () => (query = ""));

export async function render(container, { id, part }) {
  if (id) return showOne(container, id, part);
  const result = h("div", { class: "stack" });
  async function show() {
    const asked = query;
    const list = await pagedList("/sessions/find", { query: asked }, row, "Conversations", 1, api.post);
    if (asked === query) fill(result, list ?? nothing());
  }
  let typing;
  const oninput = ({ target }) => {
    query = target.value;
    clearTimeout(typing);
    typing = setTimeout(() => show().catch((error) => fill(result, problem(error.message))), TYPING_MILLISECONDS);
  };
  await show();
  fill(container,
    pageHead("Conversations", "What you and your assistants said to each other, the latest first."),
    h("div", { class: "search field" },
      h("input", { type: "search", value: query, maxlength: 500, placeholder: "Search conversations", "aria-label": "Search conversations", oninput })),
    result);
  return () => clearTimeout(typing);
}

function nothing() {
  if (query.trim()) return empty("No conversation has those words", "Try fewer words, or search Memories, which goes by meaning.");
  return empty("No conversations yet", "They appear as you chat, or when you import a history under Account.");
}

function summary({ turns, first_at, last_at }) {
  return `${[...new Set([day(first_at), day(last_at)])].join(" to ")} · ${count(turns, "message")}`;
}

function row(session) {
  const title = session.title || "Untitled";
  const remove = () => confirmDelete(session, () => markGone(item, "Conversation deleted."));
  const item = h("li", { class: "entry conversation" },
    h("div", null,
      h("a", { class: "text", href: `#/conversations/${encodeURIComponent(session.id)}` }, title),
      session.preview && h("p", { class: "text small" }, session.preview),
      h("p", { class: "muted small" }, summary(session))),
    h("p", { class: "actions" }, button("Delete", remove, { "aria-label": `Delete ${title}` })));
  return item;
}

async function showOne(container, id, markedId) {
  const [turns, { items: [session] }] =
    await Promise.all([api.get("/messages", { session_id: id }), api.post("/sessions/find", { session_id: id })]);
  const back = h("a", { class: "back", href: "#/conversations" }, "← All conversations");
  if (!session) return void fill(container, back, empty("Not found", "It may have been deleted."));
  const words = query.toLowerCase().split(" ").filter(Boolean);
  const isFound = (turn) => words.length > 0 && words.every((word) => turn.content.toLowerCase().includes(word));
  const marked = turns.findIndex((turn) => (markedId ? turn.id === markedId : isFound(turn)));
  const draw = (turn) => h("li", { class: "memory", "aria-current": turn === turns[marked] ? "true" : null },
    h("p", { class: "muted small" },
      h("strong", null, turn.name ?? (turn.role === "user" ? "You" : capital(turn.role))),
      ` · ${moment(turn.at)} · `, turn.version > 1 && "edited · ",
      h("a", { href: `#/memories/${turn.id}` }, "Edit or delete")),
    h("p", { class: "text" }, turn.content));
  const leave = () => {
    toast("Conversation deleted.");
    location.replace("#/conversations");
  };
  fill(container, back,
    pageHead(session.title || "Untitled", summary(session),
      button("Delete conversation", () => confirmDelete(session, leave), { class: "danger" })),
    longList(turns, draw, { step: marked + TURNS_AT_ONCE, "aria-label": "Messages" }));
  container.querySelector("li[aria-current]")?.scrollIntoView({ block: "center" });
}

function confirmDelete(session, done) {
  const effect = "Its messages are deleted for good, with what was learned from them. What you also said or saved elsewhere stays.";
  confirmLoss("Delete this conversation?", `${session.title}\n${summary(session)}`, effect, "Delete", async () => {
    await api.delete("/messages", { session_id: session.id });
    done();
  });
}
