// A box that finds an entity by any part of its name or of an alias.

import { fill, h } from "../../dom.js";
import { swatch } from "./swatch.js";
import { shownName } from "./wording.js";

const SHOWN = 8;

/** `entities` is an async function, so that a long list is fetched only when someone types. */
export function finder({ id, label, entities, choose }) {
  let matches = [];
  let active = 0;
  const list = h("ul", { id: `${id}-matches`, role: "listbox", "aria-label": "Matching names" });
  const note = h("p", { class: "muted small", role: "status" });
  // A press must not take the focus, or the list would close before the click.
  const keepFocus = (event) => event.preventDefault();
  const popup = h("div", { class: "graph-matches", hidden: true, onmousedown: keepFocus }, list, note);
  const input = h("input", {
    id,
    placeholder: label,
    autocomplete: "off",
    role: "combobox",
    "aria-label": label,
    "aria-controls": list.id,
    "aria-expanded": false,
    oninput: search,
    onkeydown: press,
    onblur: () => setOpen(false),
  });

  async function search() {
    const typed = input.value;
    if (!typed.trim()) return setOpen(false);
    try {
      const all = await entities();
      if (typed !== input.value) return;
      matches = matching(all, typed).slice(0, SHOWN);
      fill(note, matches.length === 0 && "Nothing has that name.");
    } catch (error) {
      matches = [];
      fill(note, error.message);
    }
    fill(list, matches.map(option));
    setOpen(true);
    activate(0);
  }

  function option(entity, place) {
    return h(
      "li",
      { id: `${id}-${place}`, role: "option", onclick: () => pick(entity) },
      swatch(entity.type),
      h("bdi", {}, shownName(entity.name)),
    );
  }

  function press(event) {
    if (popup.hidden || event.isComposing) return;
    if (event.key === "ArrowDown") activate(Math.min(active + 1, matches.length - 1));
    else if (event.key === "ArrowUp") activate(Math.max(active - 1, 0));
    else if (event.key === "Enter" && matches[active]) pick(matches[active]);
    else if (event.key === "Escape") setOpen(false);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  function activate(place) {
    active = place;
    [...list.children].forEach((item, at) => item.setAttribute("aria-selected", at === place));
    input.setAttribute("aria-activedescendant", list.children[place]?.id ?? "");
  }

  function setOpen(open) {
    popup.hidden = !open;
    input.setAttribute("aria-expanded", open);
  }

  function pick(entity) {
    input.value = "";
    setOpen(false);
    choose(entity);
  }

  return h("div", { class: "graph-finder" }, input, popup);
}

// Whole names come first, then beginnings. Within each, the most mentioned stay first.
function matching(entities, typed) {
  const wanted = plain(typed.trim());
  const spellings = entities.map((entity) => namesOf(entity).map(plain));
  const tests = [(name) => name === wanted, (name) => name.startsWith(wanted), (name) => name.includes(wanted)];
  return [...new Set(tests.flatMap((test) => entities.filter((_, at) => spellings[at].some(test))))];
}

export function isCalled(entity, typed) {
  return namesOf(entity).some((name) => name.toLowerCase() === typed.trim().toLowerCase());
}

function namesOf({ name, aliases }) {
  return [name, ...aliases].map(shownName);
}

function plain(text) {
  return text.normalize("NFKD").replace(/\p{Diacritic}/gu, "").toLowerCase();
}
