// The time zone, and how long conversations are kept.

import { api } from "../../api.js";
import { fill, h } from "../../dom.js";
import { count } from "../../format.js";
import { button, confirmLoss, field, toast } from "../../widgets.js";

const BROWSERS_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

export function settingsForm(saved) {
  const { search, missing, zone } = zonePicker(saved.time_zone ?? BROWSERS_ZONE);
  const unsaved = h("span", { hidden: saved.time_zone !== null }, " This is your browser’s, and is not saved yet.");
  const days = h("input", { type: "number", min: 1, value: saved.keep_turns_days, placeholder: "No limit of my own" });
  const keep = h("input", { type: "checkbox", checked: saved.keep_statements });
  async function write() {
    const isChosen = days.value || keep.checked !== Boolean(saved.keep_statements); // or the service's choice holds
    saved = await api.patch("/settings", {
      time_zone: zone.value || null,
      keep_turns_days: days.valueAsNumber || null,
      keep_statements: isChosen ? keep.checked : undefined,
    });
    unsaved.hidden = true;
  }
  async function writeAndDelete() {
    await write();
    const { deleted } = await api.post("/retention/apply");
    toast(`Settings saved. ${deleted ? `Deleted ${count(deleted, "message")}.` : "No message is that old."}`);
  }
  function save() {
    if (!days.reportValidity()) return undefined;
    if (!(days.valueAsNumber < (saved.keep_turns_days ?? Infinity))) return write().then(() => toast("Settings saved."));
    const learned = keep.checked ? "What they told about you is kept." : "What they told about you goes too, unless it is pinned.";
    const effect = `Messages older than ${count(days.valueAsNumber, "day")} are deleted now, for good. ${learned}`;
    return confirmLoss("Delete older messages?", null, effect, "Delete them", writeAndDelete);
  }
  return h("section", { class: "card stack" },
    h("div", { class: "pair" },
      field("Find your city or region", search, missing),
      field("Time zone", zone, ["What “yesterday” means for you.", unsaved])),
    field("Days to keep conversations", days,
      "A message that gets older is hidden at once, and deleted at the next clean-up, usually within a day. Left empty, the service’s own limit holds, if it has one."),
    h("label", { class: "tickable small" }, keep, "Keep what is under About you when its messages go"),
    h("div", null, button("Save settings", save)));
}

/** A search box, and the list that it narrows. */
function zonePicker(chosen) {
  const names = new Set([BROWSERS_ZONE, chosen, "UTC", ...Intl.supportedValuesOf("timeZone")]);
  const zones = [...names].map((name) => ({ name, label: labelOf(name) }));
  const option = ({ name, label }) => h("option", { value: name }, label);
  const unset = { name: "", label: "Not set" };
  const zone = h("select", { value: chosen, onchange: () => (chosen = zone.value) }, [...zones, unset].map(option));
  const oninput = ({ target }) => {
    const words = plain(target.value).split(" ").filter(Boolean);
    const found = zones.filter(({ name, label }) => words.every((word) => ` ${plain(`${name} ${label}`)}`.includes(` ${word}`)));
    const isNarrowed = words.length > 0 && found.length > 0;
    fill(zone, (isNarrowed ? found : [...zones, unset]).map(option));
    if (!isNarrowed || found.some(({ name }) => name === chosen)) zone.value = chosen;
    fill(missing, words.length > 0 && !isNarrowed && "None has that name. Try a large city nearby.");
  };
  const missing = h("span", { role: "status" });
  return { search: h("input", { type: "search", autocomplete: "off", oninput }), missing, zone };
}

function plain(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ");
}

/** Such as "New York (Eastern Time)". The server may know a zone that the browser does not. */
function labelOf(name) {
  const city = name.split("/").at(-1).replaceAll("_", " ");
  try {
    const parts = new Intl.DateTimeFormat("en", { timeZone: name, timeZoneName: "longGeneric" }).formatToParts();
    return name === "UTC" ? name : `${city} (${parts.find((part) => part.type === "timeZoneName").value})`;
  } catch {
    return name;
  }
}
