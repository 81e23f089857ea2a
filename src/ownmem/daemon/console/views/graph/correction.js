// Renaming, retyping and removing an entity.

import { api } from "../../api.js";
import { h } from "../../dom.js";
import { capital } from "../../format.js";
import { ask, button, field, toast } from "../../widgets.js";
import { TYPES } from "./model.js";

/** `reload(id)` draws the graph again, with that entity open. */
export function corrections(entity, reload) {
  const named = { name_or_id: entity.id };
  const update = (changes) => api.patch("/entities", { ...named, ...changes }).then(() => reload(entity.id));

  function edit() {
    const name = h("input", { value: entity.name });
    const type = h("select", { value: entity.type }, TYPES.map((value) => h("option", { value }, capital(value))));
    ask({
      title: "Correct this entity",
      body: h("div", { class: "pair" }, field("Name", name), field("Type", type)),
      confirm: "Save",
      isReady: () => name.value.trim() !== "",
      submit: () => update({ name: name.value === entity.name ? null : name.value, type: type.value }),
    });
  }

  async function remove() {
    await api.post("/entities/remove", named);
    toast("Removed from the graph. The memories that name it are kept.", button("Undo", () => update({})));
    await reload();
  }

  return h("div", { class: "row" }, button("Correct…", edit), button("Remove", remove, { class: "danger" }));
}
