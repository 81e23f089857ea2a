// Importing a history, and saying what became of it.

import { api } from "../../api.js";
import { h } from "../../dom.js";
import { count } from "../../format.js";
import { ask, field } from "../../widgets.js";

const MOST_FAULTS = 5;

/** `done` gets the report. */
export function askToImport(done) {
  const file = h("input", { type: "file" });
  const me = h("input", { autocomplete: "off" });
  const order = h("select", null, [["", "Work it out"], ["true", "Day first"], ["false", "Month first"]]
    .map(([value, label]) => h("option", { value }, label)));
  ask({
    title: "Import a history",
    body: [field("The exported file", file),
      h("div", { class: "pair" }, field("Your name in it", me, "For WhatsApp and Telegram."), field("Dates", order))],
    confirm: "Import",
    isReady: () => file.files.length > 0,
    submit: async () => {
      const query = { name: file.files[0].name, me: me.value.trim() || null, day_first: order.value || null };
      const imported = await api.upload("/import/history/uploads", query, file.files[0]);
      // Those that are too old may have been stored for what they tell of the person.
      if (imported.past_retention) await api.post("/retention/apply");
      done(report(imported));
    },
  });
}

function report({ added, updated, unchanged, deleted, past_retention, skipped, warnings, ignored_by_reason }) {
  const lines = [
    past_retention > 0 && `Not kept: ${count(past_retention, "message")} older than the days that conversations are kept. To have them, raise that number above and import again.`,
    unchanged > deleted && `Already here: ${(unchanged - deleted).toLocaleString()}.`,
    deleted > 0 && `Deleted here before, and not brought back: ${deleted.toLocaleString()}.`,
    skipped.length > 0 && `Could not be read: ${skipped.length.toLocaleString()}.`,
    ...skipped.slice(0, MOST_FAULTS).map(({ where, reason }) => `${where}: ${reason}`),
    ...Object.entries(ignored_by_reason).map(([reason, number]) => `Left out ${reason}: ${number.toLocaleString()}.`),
    ...warnings.filter((warning) => !warning.includes("keep_turns_days")), // said above
  ];
  const came = added + updated;
  return [
    h("p", null, h("strong", null, came ? `Imported ${count(came, "item")}.` : "Nothing was imported."), " ",
      came > 0 && h("a", { href: "#/conversations" }, "See your conversations")),
    lines.filter(Boolean).map((line) => h("p", null, line)),
  ];
}
