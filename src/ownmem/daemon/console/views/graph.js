// The entity graph: a picture to explore, and a panel for one entity.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { count } from "../format.js";
import { countConflicts } from "../sidebar.js";
import { button, empty, pageHead } from "../widgets.js";
import { finder } from "./graph/finder.js";
import { modelOf, TYPES } from "./graph/model.js";
import { Panel } from "./graph/panel.js";
import { Picture } from "./graph/picture.js";
import { swatch } from "./graph/swatch.js";
import { ZOOM_STEP } from "./graph/viewport.js";

const MOST_DRAWN = 300;
const KEYS =
  "Arrows pan, + and − zoom, 0 fits. Tab reaches the names: arrows move among them, Enter opens one.";

export async function render(container) {
  let model;
  let everyEntity;

  const picture = new Picture((id) => (id ? open(id) : deselect()));
  const panel = new Panel({
    open: goTo,
    close,
    entities,
    reload: changed,
    isDrawn: (id) => model.byId.has(id),
  });
  const summary = h("span", {}, "The people, places and things in your own words, notes and documents.");
  const legend = h("ul", { class: "graph-legend", "aria-label": "Legend" });
  const find = finder({ id: "graph-find", label: "Find a name", entities, choose: ({ id }) => goTo(id) });
  const body = h("div", {}, h("p", { class: "muted" }, "Loading…"));
  const explorer = h(
    "div",
    { class: "graph-explorer", onkeydown: (event) => event.key === "Escape" && close() },
    h(
      "div",
      { class: "graph-stage" },
      picture.element,
      h("p", { id: "graph-keys", class: "muted small" }, KEYS),
      h("footer", {}, legend, zoomButtons(picture.viewport)),
    ),
    panel.element,
  );

  function open(id) {
    panel.show(id);
    picture.select(id);
  }

  function goTo(id) {
    open(id);
    picture.frameSelection();
  }

  function deselect() {
    panel.hide();
    picture.select(null);
  }

  function close() {
    picture.focusSelection();
    deselect();
  }

  async function entities() {
    everyEntity ??= api.get("/entities").catch((error) => {
      everyEntity = undefined;
      throw error;
    });
    return everyEntity;
  }

  async function load() {
    const graph = await api.get("/graph", { limit: MOST_DRAWN });
    if (!container.isConnected) return;
    find.hidden = graph.total === 0;
    if (graph.total === 0) return fill(body, emptyState(changed));
    model = modelOf(graph);
    everyEntity = graph.entities.length < graph.total ? undefined : graph.entities;
    fill(summary, summaryOf(graph));
    fill(legend, legendOf(graph));
    fill(body, explorer);
    picture.show(model);
  }

  // Merging and indexing can settle or open conflicts, too.
  async function changed(id) {
    countConflicts();
    await load();
    if (id && explorer.isConnected) open(id);
    else panel.hide();
  }

  find.hidden = true;
  fill(container, pageHead("Graph", summary, find), body);
  await load();
  return () => picture.close();
}

function summaryOf({ entities, total }) {
  if (entities.length === total) return `${count(total, "name")}. The larger the dot, the more it comes up.`;
  const cut = h("strong", {}, `${entities.length} of ${total.toLocaleString()}`);
  return ["Showing the most mentioned ", cut, " names. Search finds the rest."];
}

function legendOf({ entities }) {
  const types = TYPES.filter((type) => entities.some((entity) => entity.type === type));
  return [
    types.map((type) => h("li", {}, swatch(type), type)),
    h("li", {}, h("span", { class: "graph-rule" }), "related"),
    h("li", {}, h("span", { class: "graph-rule is-dashed" }), "mentioned together"),
  ];
}

function zoomButtons(viewport) {
  const control = (label, text, action) => button(text, action, { "aria-label": label, title: label });
  return h(
    "div",
    { class: "graph-zoom" },
    control("Zoom out", "−", () => viewport.zoom(1 / ZOOM_STEP)),
    control("Zoom in", "+", () => viewport.zoom(ZOOM_STEP)),
    control("Fit the whole graph", "Fit", () => viewport.fit()),
  );
}

function emptyState(changed) {
  const report = h("div", { role: "status" });
  async function index() {
    fill(report, h("p", {}, "Looking…"));
    const { warnings } = await api.post("/index", {}).finally(() => fill(report));
    if ((await api.get("/entities", { limit: 1 })).length > 0) return changed();
    fill(
      report,
      h("p", {}, "No names were found. Add a memory that names someone, such as “Maya works at Acme”."),
      warnings.map((warning) => h("p", { class: "notice" }, warning)),
    );
  }
  return empty(
    "No names yet",
    "The people, places and things that you mention will appear here, with how they are related.",
    button("Look for names", index, { class: "primary" }),
    report,
  );
}
