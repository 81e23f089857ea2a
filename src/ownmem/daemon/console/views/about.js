// The profile: what is known of the person, and putting it right.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { capital, day, excerpt } from "../format.js";
import { button, empty, markGone, pageHead, toast } from "../widgets.js";
import { briefPreview } from "./about/brief.js";
import { askToCorrect, askToForget } from "./about/dialogs.js";

const SENSITIVE = "It may touch on health, relationships, money, faith, politics or the law. Apps can leave these out.";

export async function render(container) {
  const known = await load();
  const list = new Rows(known);
  const topics = Map.groupBy(known.statements, (statement) => statement.topic);
  const preview = briefPreview();
  fill(container,
    pageHead("About you", "What your assistants know of you, in your own words.",
      topics.size > 0 && button("See what they are told", () => preview.querySelector("input").focus())),
    topics.size === 0 && firstSteps(),
    [...topics].map(([topic, statements]) => h("section", { class: "stack" },
      h("h2", null, capital(topic)),
      h("ul", { class: "list", "aria-label": capital(topic) }, statements.map((each) => list.draw(each))))),
    known.statements.some((each) => each.is_sensitive) && h("p", { class: "muted small" }, sensitiveBadge(), " ", SENSITIVE),
    preview);
}

async function load() {
  const [statements, spaces] = await Promise.all([api.get("/profile"), api.get("/sharing")]);
  return { statements, copies: spaces.flatMap(({ space, items }) => items.map((item) => ({ space, ...item }))) };
}

function firstSteps() {
  return empty("Nothing is known yet", "What you tell an assistant about yourself appears here.",
    h("p", null, "To connect an agent, run ", h("code", null, "ownmem setup"), "."),
    h("a", { class: "button", href: "#/account" }, "Import a chat history"));
}

function sensitiveBadge() {
  return h("span", { class: "badge sensitive", title: SENSITIVE }, "Sensitive");
}

/** The rows, which follow each change where they stand. The page is sorted again when it is next opened. */
class Rows {
  #rows = new Map();
  #known;

  constructor(known) {
    this.#known = known;
  }

  draw(statement, row = h("li", { tabindex: -1 })) {
    const { id, content, at, source_id, replaces, name, asked, is_pinned, is_sensitive } = statement;
    const spaces = this.#known.copies.filter((copy) => [id, source_id].includes(copy.source_id));
    this.#rows.set(id, Object.assign(row, { className: "entry statement" }));
    row.style.minHeight = null;
    return fill(row,
      h("div", null,
        asked && h("p", { class: "muted small text" }, `Asked: ${asked}`),
        h("p", { class: "text" }, content),
        replaces.map((earlier) => h("p", { class: "muted small text" }, "Replaced: ", h("del", null, earlier))),
        h("p", { class: "row muted small" },
          h("span", null, name && `${name} · `, `${day(at)} · `, h("a", { href: `#/memories/${source_id}` }, "Source")),
          is_pinned && h("span", { class: "badge pinned" }, "Pinned"),
          is_sensitive && sensitiveBadge(),
          spaces.map(({ space }) => h("span", { class: "badge" }, `Shared with ${space}`)))),
      h("p", { class: "actions" },
        button("Correct", () => this.#correct(statement, row)),
        button(is_pinned ? "Unpin" : "Pin", () => this.#pin(statement, row), { class: "pin" }),
        button("That’s wrong", () => this.#dismiss(statement, row)),
        button("Forget", () => askToForget(statement, () => this.#follow(row, "Forgotten.")), { class: "danger" })));
  }

  /** One change may take out several statements, and bring back what they had replaced. */
  async #follow(row, message, correctionId) {
    this.#known = await load();
    const { statements } = this.#known;
    const correction = statements.find((each) => each.source_id === correctionId && !this.#rows.has(each.id));
    for (const [id, each] of this.#rows) {
      if (correction && each === row) this.#rows.delete(id);
      else if (!statements.some((statement) => statement.id === id) && !each.matches(".gone")) markGone(each, message);
    }
    const isNew = (statement) => statement !== correction && !this.#rows.has(statement.id);
    const added = statements.filter(isNew);
    for (const each of statements) this.draw(each, each === correction ? row : this.#rows.get(each.id));
    row.after(...added.map((each) => this.#rows.get(each.id)));
    row.focus({ preventScroll: true });
    return added;
  }

  #correct(statement, row) {
    return askToCorrect(statement, this.#known.statements, async (memory) => {
      await this.#follow(row, "Replaced by your correction.", memory.id);
      toast("Corrected.");
    });
  }

  async #pin({ id, is_pinned }, row) {
    await api[is_pinned ? "delete" : "put"](`/pins/${id}`);
    await this.#follow(row, "No longer in your profile.");
    toast(is_pinned ? "Unpinned." : "Pinned. Assistants are told this first.");
  }

  async #dismiss({ id, content }, row) {
    const { copies } = this.#known;
    await api.delete(`/profile/${id}`);
    this.#rows.delete(id); // it is marked below, with its Undo
    const added = await this.#follow(row, "Taken out too: it said the same.");
    const withdrawn = copies.filter((copy) => !this.#known.copies.some((each) => each.id === copy.id));
    const undo = async () => {
      await api.post(`/profile/${id}/restore`);
      for (const copy of withdrawn) await api.post(`/memories/${copy.source_id}/share`, { space_id: copy.space });
      this.#rows.set(id, row);
      await this.#follow(row, "Replaced again.");
    };
    const from = ["your profile", ...new Set(withdrawn.map((copy) => copy.space))].join(" and ");
    markGone(row, `Taken out of ${from}: “${excerpt(content, 50)}”`, undo);
    if (added.length) toast("What it had replaced counts again, and is shown below it.");
  }
}
