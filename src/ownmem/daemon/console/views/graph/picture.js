// The graph as SVG. It is drawn in screen pixels, so text and lines keep their size at any zoom.

import { svg } from "../../dom.js";
import { placeAlong, placeLabels, shortened } from "./labels.js";
import { boundsOf, layOut } from "./layout.js";
import { Viewport } from "./viewport.js";
import { shownName } from "./wording.js";

const REACH = 14; // How far a click or a finger may miss a dot.
const SMALLEST_RADIUS = 4;
const MOST_EDGE_LABELS = 24;
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Picture {
  element = svg("svg", {
    class: "graph-picture",
    tabindex: 0,
    role: "group",
    "aria-label": "Graph of names",
    "aria-describedby": "graph-keys",
  });
  viewport = new Viewport(this.element, () => this.#redrawSoon());
  #model = { nodes: [], links: [], drawn: [] };
  #dots = new Map();
  #paths = Object.fromEntries(
    ["co-mentions", "relations", "arrows"].map((name) => [name, svg("path", { class: `graph-${name}` })]),
  );
  #faded = svg("path", { class: "graph-faded" });
  #edgeLabels = svg("g", { class: "graph-edge-labels", "aria-hidden": true });
  #captions = [];
  #selected = null;
  #frame = 0;
  #choose;

  /** `choose` is called with an entity's id, or with null for a click on nothing. */
  constructor(choose) {
    this.#choose = choose;
    this.element.addEventListener("click", (event) => {
      if (!this.viewport.dragged) choose(this.#clicked(event)?.entity.id ?? null);
    });
  }

  close() {
    this.viewport.close();
    cancelAnimationFrame(this.#frame);
  }

  show(model) {
    this.#model = model;
    this.#selected = null;
    this.#caption();
    this.viewport.measure();
    layOut(model.nodes, model.drawn, this.viewport.width / this.viewport.height || 1);
    this.#dots = new Map(model.nodes.map((node) => [node, this.#dotFor(node)]));
    const dots = [...this.#dots.values()];
    this.element.replaceChildren(
      this.#faded,
      ...Object.values(this.#paths),
      this.#edgeLabels,
      svg("g", {}, ...dots.map((dot) => dot.circle)),
      svg("g", { "aria-hidden": true }, ...dots.map((dot) => dot.label)),
    );
    for (const dot of dots) dot.labelWidth = dot.label.getComputedTextLength();
    this.#makeTabStop(model.nodes[0]);
    this.viewport.fit(boundsOf(model.nodes));
    this.#draw();
  }

  /** Highlights an entity with its neighbours, or nothing if it is not in the picture. */
  select(id) {
    this.#selected = this.#model.byId.get(id) ?? null;
    for (const [node, { circle, label }] of this.#dots) {
      const far = this.#selected !== null && !this.#isNear(node);
      circle.classList.toggle("is-far", far);
      circle.setAttribute("aria-pressed", node === this.#selected);
      label.classList.toggle("is-selected", node === this.#selected);
    }
    this.#caption();
    this.viewport.measure();
    if (this.#selected) this.viewport.reveal(this.#selected);
  }

  frameSelection() {
    if (!this.#selected) return;
    this.viewport.frame(boundsOf([this.#selected, ...this.#selected.neighbours]));
  }

  focusSelection() {
    (this.#dots.get(this.#selected)?.circle ?? this.element).focus({ preventScroll: true });
  }

  #isNear(node) {
    return node === this.#selected || this.#selected.neighbours.has(node);
  }

  // What each of the selection's relations is. Measuring text is slow, so it is done once.
  #caption() {
    const selected = this.#selected;
    const own = this.#model.links.filter(({ stated, source, target }) => stated && [source, target].includes(selected));
    const byEnd = Map.groupBy(own, ({ source, target }) => (source === selected ? target : source));
    this.#captions = [...byEnd].slice(0, MOST_EDGE_LABELS).map(([end, links]) => ({
      from: this.#dots.get(selected),
      to: this.#dots.get(end),
      label: svg("text", { class: "graph-label" }, links.map((link) => link.type.replaceAll("_", " ")).join(", ")),
    }));
    this.#edgeLabels.replaceChildren(...this.#captions.map((caption) => caption.label));
    for (const caption of this.#captions) caption.labelWidth = caption.label.getComputedTextLength();
  }

  #dotFor(node) {
    const [name, type] = [shownName(node.entity.name), node.entity.type];
    const circle = svg(
      "circle",
      { class: "graph-dot", "data-type": type, role: "button", "aria-label": name, tabindex: -1 },
      svg("title", {}, name),
    );
    circle.addEventListener("keydown", (event) => this.#key(event, node));
    circle.addEventListener("focus", () => this.#makeTabStop(node));
    return { node, circle, label: svg("text", { class: "graph-label" }, shortened(name)) };
  }

  // One Tab stop for all the entities, or there would be hundreds to get past.
  #makeTabStop(node) {
    for (const [each, { circle }] of this.#dots) circle.tabIndex = each === node ? 0 : -1;
  }

  #key(event, node) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter" || event.key === " ") {
      this.#choose(node.entity.id);
    } else if (event.key in DIRECTIONS && !event.shiftKey) {
      const next = nextToward(DIRECTIONS[event.key], node, this.#model.nodes) ?? node;
      this.viewport.reveal(next);
      this.#dots.get(next).circle.focus({ preventScroll: true });
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  #clicked(event) {
    const dots = [...this.#dots.values()];
    // A browser moves a finger's target to whatever is near, so only the position is trusted for dots.
    const labelled = dots.find(({ label }) => event.target === label);
    const at = this.viewport.locate(event);
    const miss = (dot) => Math.hypot(dot.x - at.x, dot.y - at.y) - dot.radius;
    const [nearest] = dots.filter((dot) => miss(dot) < REACH).sort((a, b) => miss(a) - miss(b));
    return (nearest && miss(nearest) <= 0 ? nearest : (labelled ?? nearest))?.node;
  }

  #redrawSoon() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    const { scale } = this.viewport;
    const size = scale < 1 ? scale ** 0.7 : scale ** 0.3;
    for (const [node, dot] of this.#dots) {
      Object.assign(dot, this.viewport.project(node), { radius: Math.max(SMALLEST_RADIUS, node.radius * size) });
      setAttributes(dot.circle, { cx: dot.x, cy: dot.y, r: dot.radius });
    }
    this.element.classList.toggle("is-crowded", scale < 0.7 && !this.#selected);
    this.#drawLinks();
    this.#drawLabels();
  }

  #drawLinks() {
    const selected = this.#selected;
    const own = ({ source, target }) => source === selected || target === selected;
    const lit = selected ? this.#model.links.filter(own) : this.#model.drawn;
    const stated = lit.filter((link) => link.stated);
    const trace = (path, links, shape) => {
      const shapes = links.map((link) => shape(this.#dots.get(link.source), this.#dots.get(link.target)));
      path.setAttribute("d", shapes.join(""));
    };
    trace(this.#faded, selected ? this.#model.drawn.filter((link) => !own(link)) : [], line);
    trace(this.#paths["co-mentions"], lit.filter((link) => !link.stated), line);
    trace(this.#paths.relations, stated, line);
    trace(this.#paths.arrows, stated, arrowhead);
  }

  #drawLabels() {
    const selected = this.#selected;
    const dots = [...this.#dots.values()];
    const wanted = selected
      ? [this.#dots.get(selected), ...dots.filter(({ node }) => node !== selected && this.#isNear(node))]
      : dots;
    const placed = placeLabels(wanted, this.viewport);
    const along = placeAlong(this.#captions, wanted, placed.values(), this.viewport);
    for (const each of [...dots, ...this.#captions]) {
      const at = placed.get(each) ?? along.get(each);
      each.label.classList.toggle("is-shown", at !== undefined);
      if (at) setAttributes(each.label, { x: at.x, y: at.y });
    }
  }
}

function nextToward([dx, dy], from, nodes) {
  const ahead = (node) => (node.x - from.x) * dx + (node.y - from.y) * dy;
  const aside = (node) => Math.abs((node.x - from.x) * dy + (node.y - from.y) * dx);
  const cost = (node) => ahead(node) + 2 * aside(node);
  return nodes.filter((node) => ahead(node) > 0).sort((a, b) => cost(a) - cost(b))[0];
}

function line(from, to) {
  return `M${from.x} ${from.y}L${to.x} ${to.y}`;
}

function arrowhead(from, to) {
  const angle = Math.atan2(from.y - to.y, from.x - to.x);
  const [x, y] = [to.x + to.radius * Math.cos(angle), to.y + to.radius * Math.sin(angle)];
  const barb = (turn) => `L${x + 8 * Math.cos(angle + turn)} ${y + 8 * Math.sin(angle + turn)}`;
  return `M${x} ${y}${barb(0.42)}${barb(-0.42)}Z`;
}

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}
