// The last look before anything is forgotten: every sentence that will go, and what will stay.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { count, day, excerpt, origin } from "../format.js";
import { countConflicts } from "../sidebar.js";
import { ask, problem, toast } from "../widgets.js";

const SHORT = 160;

/** `maybe` are more items, which can be ticked. Only ids whose effect is on the page are sent. */
export async function confirmForget(given, done, { maybe = [], remarks } = {}) {
  const ids = new Set(given);
  // What a tick adds goes below the checkboxes, so that they stay where they are.
  const [effect, further] = [h("div", { class: "stack" }), h("div", { class: "stack" })];
  let shown = null;
  let touchedAtFirst;
  async function look() {
    const asked = [...ids];
    const cuts = await api.post("/forget/preview", { ids: asked });
    if (String(asked) !== String([...ids])) return;
    shown = asked;
    touchedAtFirst ??= new Set(cuts.map((cut) => cut.memory.id));
    const { true: first = [], false: added = [] } = Object.groupBy(cuts, (cut) => touchedAtFirst.has(cut.memory.id));
    fill(effect, cutList(first, "will go"));
    fill(further, cutList(added, "will go too"));
    effect.dispatchEvent(new Event("input", { bubbles: true }));
  }
  const onchange = () => {
    shown = null;
    effect.dispatchEvent(new Event("input", { bubbles: true }));
    look().catch((error) => fill(further, problem(error.message)));
  };
  await look();
  ask({
    title: "Forget this?",
    body: [
      // Focused, so that a long list is read from its start.
      h("p", { class: "muted", tabindex: -1, autofocus: true },
        "What is struck out is deleted for good, also from copies that you shared."),
      effect,
      maybe.length > 0 && h("fieldset", { onchange }, h("legend", null, "Forget these too?"),
        maybe.map((item) => tickable(item, ids, item.reason))),
      further,
      remarks,
    ],
    confirm: "Forget",
    isDestructive: true,
    isReady: () => shown?.length > 0,
    submit: async () => {
      await api.post("/forget", { ids: shown });
      toast("Forgotten.");
      countConflicts();
      await done();
    },
  });
}

/** A checkbox with an item's words, which keeps the item's id in `ids`. */
export function tickable({ id, content }, ids, note) {
  const onchange = ({ target }) => ids[target.checked ? "add" : "delete"](id);
  return h("label", { class: "tickable" }, h("input", { type: "checkbox", onchange }),
    h("span", { class: "text" }, content, note && h("span", { class: "muted small" }, `\n${note}`)));
}

export function whereSaid(memory, space) {
  return `${space ? `Written in ${space}` : origin(memory)} · ${day(memory.at)}`;
}

export function whatStays(text) {
  if (!/[\p{L}\p{N}]/u.test(text)) return h("p", { class: "muted small" }, "Nothing of it stays.");
  const start = [h("strong", null, "Stays: "), excerpt(text.replace(/\s+/g, " ").trim(), SHORT)];
  if (text.length <= SHORT) return h("p", { class: "small stays" }, start);
  return h("details", { class: "small stays" }, h("summary", null, start), h("p", { class: "text" }, text));
}

function cutList(cuts, verb) {
  return cuts.length > 0 && [
    h("h3", null, `${count(cuts.flatMap((cut) => cut.goes).length, "sentence")} ${verb}`),
    h("ul", { class: "list", "aria-label": `What ${verb}` }, cuts.map(cutRow)),
  ];
}

function cutRow({ memory, goes, stays, space }) {
  return h("li", { class: "cut" },
    h("p", { class: "muted small" }, whereSaid(memory, space)),
    goes.map((sentence) => h("del", { class: "text" }, sentence)),
    whatStays(stays));
}
