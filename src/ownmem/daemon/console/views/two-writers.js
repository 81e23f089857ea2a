// A form's edit of something that an agent may change while the form is open.

import { fill, h } from "../dom.js";
import { facts } from "../widgets.js";

const same = (a, b) => JSON.stringify(a ?? null) === JSON.stringify(b ?? null);

/**
 * `opened`, and what `latest()` gives, are `{ fields, version }`. `save(changes)` goes through if
 * others changed only other fields. If not, it shows theirs in `newer`, as `describe` words each
 * field, and fails with `advice`. The form keeps what was typed, and the next save goes over theirs.
 */
export function guardedEdit({ opened, latest, write, describe, advice }) {
  const newer = h("section", { class: "side", "aria-label": "Changed meanwhile", hidden: true });
  let held = opened;

  async function save(changes) {
    try {
      return await write(changes, held.version);
    } catch (error) {
      if (error.code !== "stale") throw error;
    }
    const before = held.fields;
    held = await latest();
    const theirs = Object.keys({ ...before, ...held.fields }).filter((name) => !same(before[name], held.fields[name]));
    if (theirs.every((name) => !(name in changes) || same(changes[name], held.fields[name]))) return save(changes);
    fill(newer, h("h3", null, "Changed meanwhile"), facts(theirs.map((name) => describe(name, held.fields[name]))));
    newer.hidden = false;
    throw new Error(advice);
  }

  return { newer, save };
}
