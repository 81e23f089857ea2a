// Renaming, retyping and removing an entity.

import { api } from "../../api.js";
import { h } from "../../dom.js";
import { capital } from "../../format.js";
import { ask, button, field, toastUndo } from "../../widgets.js";
import { isCalled } from "./finder.js";
import { TYPES } from "./model.js";
import { isSelf, shownName } from "./wording.js";

/** `reload(id)` draws the graph again, with that entity open. `entities()` gives them all. */
export function corrections(entity, { reload, entities }) {
  const named = { name_or_id: entity.id };
  const shown = shownName(entity.name);
  const update = (changes) => api.patch("/entities", { ...named, ...changes }).then(() => reload(entity.id));

  function edit() {
    const name = h("input", { value: shown });
    const type = h("select", { value: entity.type }, TYPES.map((value) => h("option", { value }, capital(value))));
    async function submit() {
      if (name.value === shown) return update({ type: type.value });
      const twin = (await entities()).find((other) => other.id !== entity.id && isCalled(other, name.value));
      return twin ? offerToMerge(twin) : update({ name: name.value, type: type.value });
    }
    ask({
      title: "Correct this name",
      body: h("div", { class: "pair" }, field("Name", name), field("Type", type)),
      confirm: "Save",
      isReady: () => name.value.trim() !== "",
      submit,
    });
  }

  function offerToMerge(twin) {
    const [keep, other] = isSelf(entity) ? [entity, twin] : [twin, entity];
    ask({
      title: "That name is already here",
      body: h("p", { class: "text" }, `Are ${shown} and ${shownName(twin.name)} the same? You can undo a merge.`),
      confirm: "Merge them",
      submit: () => api.post("/entity-merges", { keep: keep.id, other: other.id }).then(() => reload(keep.id)),
    });
  }

  async function remove() {
    await api.post("/entities/remove", named);
    toastUndo("Removed from the graph. What was said or saved is kept.", () => update({}));
    await reload();
  }

  return h("div", { class: "row" }, button("Correct…", edit), button("Remove", remove, { class: "danger" }));
}
