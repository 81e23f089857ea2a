// Ticking memories, and forgetting the ticked ones.

import { fill, h } from "../dom.js";
import { excerpt } from "../format.js";
import { button } from "../widgets.js";
import { confirmForget } from "./forgetting.js";

/** `box(item)` makes an item's checkbox, and `action` shows while any is ticked. Only a box can tick. */
export function selection(done) {
  const ids = new Set();
  const action = button("", () => confirmForget(ids, done), { class: "primary danger forget-ticked", hidden: true });

  function tick(id, isTicked) {
    ids[isTicked ? "add" : "delete"](id);
    fill(action, `Forget ${ids.size.toLocaleString()} selected`).hidden = ids.size === 0;
  }

  function box({ id, content }, checked = ids.has(id)) {
    tick(id, checked);
    const onchange = ({ target }) => tick(id, target.checked);
    return h("input", { type: "checkbox", checked, "aria-label": `Select: ${excerpt(content, 60)}`, onchange });
  }

  return { box, action, ids };
}
