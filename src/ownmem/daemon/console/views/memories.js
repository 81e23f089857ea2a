// Browsing and searching.

import { api, whoami } from "../api.js";
import { fill, h } from "../dom.js";
import { count, day, excerpt, hasExpired, linkTo, nameOf, origin, plain } from "../format.js";
import { button, empty, howToSwitch, kindBadge, pageHead, pagedList, problem } from "../widgets.js";
import { addMemory } from "./memory-form.js";
import { ranking } from "./ranking.js";
import { selection } from "./selection.js";

const PAGE = 50;
const HITS = 20;
const MOST_HITS = 1000;
const TYPING_MILLISECONDS = 250;
const SHOWN_CHARACTERS = 320;
const FILTERS = { fact: "Facts", preference: "Preferences", episode: "Chats and events", procedure: "How-tos", context: "Documents" };
const STATES = { retired: "Replaced", expired: "Expired" };
const EVERYTHING = { query: "", kind: null, state: null, session: null, where: new Map() };

// Kept here and not in the URL, so that a search stays out of the browser's history.
const wanted = { ...EVERYTHING };
let place = null; // where the list was left, so that Back returns there
addEventListener("erased", () => Object.assign(wanted, EVERYTHING));

export function render(container) {
  const filters = h("div", { class: "row", role: "group", "aria-label": "Filters" });
  const onclick = ({ target }) => {
    if (target.closest("a")) place = { top: scrollY, rows: results.querySelectorAll(".memory").length };
  };
  const results = h("div", { class: "stack", tabindex: -1, onclick });
  const input = h("input", {
    type: "search", "aria-label": "Search", value: wanted.query, autocomplete: "off",
    placeholder: "Search by meaning or keyword",
    oninput: () => {
      clearTimeout(typing);
      typing = setTimeout(change, TYPING_MILLISECONDS);
    },
  });
  let typing;
  let latest;

  async function load(make) {
    const mine = (latest = Symbol());
    results.ariaBusy = "true";
    const shown = await make().catch((error) => [problem(error.message), button("Try again", change)]);
    if (mine !== latest) return;
    const hadFocus = results.contains(document.activeElement);
    fill(results, shown).ariaBusy = null;
    if (hadFocus) results.focus({ preventScroll: true });
    if (place) scrollTo(0, place.top);
    place = null;
  }

  function change(changes) {
    clearTimeout(typing);
    Object.assign(wanted, { query: input.value }, changes);
    const focused = [...filters.children].indexOf(document.activeElement);
    fill(filters, filterChips(change)).children[focused]?.focus();
    load(() => (wanted.query.trim() ? search(Math.max(HITS, place?.rows ?? 0), change, load) : browse(change)));
  }

  function showAdded() {
    input.value = "";
    change(EVERYTHING);
  }

  const onsubmit = (event) => {
    event.preventDefault();
    change();
  };
  fill(container,
    pageHead("Memories", "What your agents remember about you.",
      button("Add memory", () => addMemory(showAdded), { class: "primary" })),
    h("form", { class: "stack search", role: "search", onsubmit }, input, filters),
    results);
  change();
  return () => clearTimeout(typing);
}

function filterChips(change) {
  const chip = (label, isOn, changes) =>
    button(label, () => change(changes), { class: "chip", "aria-pressed": isOn });
  const kind = (label, kind) => chip(label, wanted.kind === kind, { kind });
  const without = (key) => new Map([...wanted.where].filter(([other]) => other !== key));
  return [
    kind("All", null),
    Object.entries(FILTERS).map(([name, label]) => kind(label, name)),
    !wanted.query.trim() && Object.entries(STATES).map(([state, label]) =>
      chip(label, wanted.state === state, { state: wanted.state === state ? null : state })),
    wanted.session !== null && chip("One conversation ×", true, { session: null }),
    [...wanted.where].map(([key, value]) => chip(`${tagLabel(key, value)} ×`, true, { where: without(key) })),
  ];
}

async function browse(change) {
  if (wanted.kind === "context") {
    const link = h("a", { class: "button", href: "#/documents" }, "See all documents");
    return empty("Search inside documents", "Type above to search your files and notes.", link);
  }
  const where = wanted.where.size ? JSON.stringify(Object.fromEntries(wanted.where)) : null;
  const query = { kinds: wanted.kind, session_id: wanted.session, state: wanted.state, where, limit: PAGE };
  const disputes = new Map((await api.get("/conflicts")).flatMap(({ id, existing, new: other }) =>
    [existing, other].map((side) => [side.id, [id]])));
  const { box, action } = selection(change);
  const draw = (memory) => row({ ...memory, conflict_ids: disputes.get(memory.id) }, change, box);
  const list = await pagedList("/memories", query, draw, "Memories", place?.rows);
  if (list) return [list, action];
  if (wanted.kind || wanted.state || wanted.session !== null || where) return empty("Nothing matches", "Try fewer filters.");
  const advice = "Memories appear here as agents save them. You can also add one yourself.";
  return empty(`No memories yet for ${nameOf(await whoami())}`, advice, howToSwitch());
}

async function search(limit, change, load) {
  const hits = await api.post("/recall", {
    query: wanted.query,
    limit,
    kinds: wanted.kind && [wanted.kind],
    session_id: wanted.session,
    where: wanted.where.size ? Object.fromEntries(wanted.where) : null,
  });
  if (!hits.length) return empty("Nothing found", "Try fewer filters, or add a memory.");
  const further = () => load(() => search(Math.min(limit * 2, MOST_HITS), change, load));
  const { box, action } = selection(change);
  // None is hidden for being weak: a right answer in other words often is.
  const summary = hits.every((hit) => hit.is_weak) ? "Nothing matches closely. These are the nearest." : "The closest first.";
  return [
    h("p", { class: "muted small", role: "status" }, summary),
    h("ul", { class: "list", "aria-label": "Results" },
      hits.map((hit, place) => row(hit, change, box, ranking(hit, place + 1, hits[0].score)))),
    hits.length === limit && limit < MOST_HITS && button("Show more", further),
    action,
  ];
}

function row(item, change, box, why) {
  const tag = (label, changes) =>
    button(label, () => change(changes()), { class: "tag", title: "Show only these" });
  return h("li", { class: "memory" },
    item.kind === "context" ? passage(item) : h("a", { class: "text", href: linkTo(item) }, shortened(item)),
    h("div", { class: "row muted small" },
      item.kind !== "context" && box(item),
      !item.role && kindBadge(item.kind),
      item.conflict_ids?.length > 0 &&
        h("a", { class: "badge disputed", href: `#/conflicts/${item.conflict_ids[0]}` }, "Disputed"),
      h("span", null, [
        (why || item.role) && origin(item),
        day(item.at),
        item.version > 1 && count(item.version, "version"),
        item.expires_at && `${hasExpired(item) ? "expired" : "expires"} ${day(item.expires_at)}`,
      ].filter(Boolean).join(" · ")),
      item.session_id !== null && wanted.session === null && tag("Only this conversation", () => ({ session: item.session_id })),
      Object.entries(item.metadata).slice(0, 6).map(([key, value]) =>
        tag(tagLabel(key, value), () => ({ where: new Map(wanted.where).set(key, value) })))),
    why);
}

/** A long hit from where it matches, and any other long text from its start. */
function shortened({ content, excerpt: match = "" }) {
  const start = Math.max(content.indexOf(match), 0);
  if (start + match.length <= SHOWN_CHARACTERS) return excerpt(content, SHOWN_CHARACTERS);
  return `${start ? "…" : ""}${excerpt(content.slice(start), Math.max(match.length, SHOWN_CHARACTERS))}`;
}

function passage(hit) {
  const bare = (text) => text.replace(/^(#{1,6} .*\n+)+(?=.)/, ""); // the citation has the headings
  const [part, whole] = [shortened(hit), hit.content].map(bare);
  const shown = h("p", { class: "text" }, part);
  if (part !== whole) shown.append(" ", button("Read all", () => fill(shown, whole), { class: "tag" }));
  return shown;
}

const tagLabel = (key, value) => excerpt(`${key}: ${plain(value)}`, 36);
