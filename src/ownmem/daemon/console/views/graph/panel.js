// One entity: its other names, its links and memories, and merging it with another.

import { api } from "../../api.js";
import { fill, h } from "../../dom.js";
import { count, linkTo } from "../../format.js";
import { button, problem, toastUndo } from "../../widgets.js";
import { corrections } from "./correction.js";
import { finder } from "./finder.js";
import { swatch } from "./swatch.js";
import { isSelf, otherNames, sentence, shownName } from "./wording.js";

const GONE = "This name is no longer in the graph.";
const FIRST_LINKS = 10;
const FIRST_MEMORIES = 4;

export class Panel {
  element = h("aside", { class: "graph-panel", "aria-label": "Details", tabindex: -1, hidden: true });
  #view;
  #latest;

  /** `view` has `open(id)`, `close()`, `reload(id)`, `entities()` and `isDrawn(id)`. */
  constructor(view) {
    this.#view = view;
  }

  hide() {
    this.#latest = null;
    this.element.hidden = true;
    fill(this.element);
  }

  async show(id) {
    this.element.hidden = false;
    this.element.focus({ preventScroll: true });
    const asked = (this.#latest = Promise.all([
      api.get("/entities/related", { name_or_id: id }),
      api.get("/entity-merges"),
      api.get("/entity-conflicts"),
    ]));
    const content = await asked.then(
      (answers) => this.#content(...answers),
      (error) => [this.#head("Details"), problem(error.code === "not_found" ? GONE : error.message)],
    );
    if (asked !== this.#latest) return;
    fill(this.element, content);
    this.element.scrollTop = 0;
    this.element.scrollIntoView({ block: "nearest" });
  }

  #head(title) {
    const close = { class: "graph-close", "aria-label": "Close", onclick: this.#view.close };
    return h("header", {}, h("h2", { class: "text" }, title), h("button", close, "×"));
  }

  #content({ entity, relations, co_mentions: coMentions, memories }, merges, doubts) {
    const mentions = count(entity.mentions, "mention");
    const folds = merges.filter((merge) => merge.entity_id === entity.id);
    const alike = doubts.filter((doubt) => [doubt.existing.id, doubt.new.id].includes(entity.id));
    const aliases = otherNames(entity);
    const end = (id, name) =>
      id === entity.id
        ? h("bdi", {}, name)
        : h("button", { class: "graph-link", onclick: () => this.#view.open(id) }, h("bdi", {}, name));
    const coMention = (link) => [
      end(link.target_id, shownName(link.target)),
      link.mentions > 1 && h("span", { class: "muted small" }, ` ×${link.mentions.toLocaleString()}`),
    ];
    const memory = (each) => h("a", { class: "text", href: linkTo(each) }, each.content);
    return [
      h(
        "div",
        {},
        this.#head(shownName(entity.name)),
        h("p", { class: "muted small" }, swatch(entity.type), ` ${entity.type} · ${mentions}`),
        aliases.length > 0 && h("p", { class: "muted small" }, `Also ${aliases.join(", ")}`),
      ),
      !this.#view.isDrawn(entity.id) && h("p", { class: "notice small" }, "Not among those in the picture."),
      section("Is this the same?", "graph-doubts", alike, (doubt) => this.#doubt(doubt, entity)),
      section("Relations", null, relations, (link) => sentence(link, end)),
      section("Mentioned with", "graph-chips", coMentions, coMention),
      section("Latest memories", "graph-memories", memories, memory, FIRST_MEMORIES),
      section("Merged names", "graph-folds", folds, (merge) => this.#fold(merge)),
      this.#merger(entity),
      corrections(entity, this.#view),
    ];
  }

  #doubt(doubt, entity) {
    const other = doubt.new.id === entity.id ? doubt.existing : doubt.new;
    const kept = isSelf(doubt.new) ? "new" : "existing";
    const answer = (action, id) => async () => {
      await api.post(`/conflicts/${doubt.id}/resolve`, { action });
      await this.#view.reload(id);
      toastUndo(action === "keep_both" ? "Kept apart." : "Merged.", async () => {
        await api.post(`/conflicts/${doubt.id}/revert`);
        await this.#view.reload(entity.id);
      });
    };
    return [
      h("bdi", {}, shownName(other.name)),
      button("Same", answer(`keep_${kept}`, doubt[kept].id)),
      button("Different", answer("keep_both", entity.id)),
    ];
  }

  #fold(merge) {
    const undo = async () => {
      await api.delete(`/entity-merges/${merge.id}`);
      await this.#view.reload(merge.entity_id);
    };
    return [
      h(
        "span",
        {},
        h("bdi", {}, shownName(merge.other)),
        h("span", { class: "muted" }, " into "),
        h("bdi", {}, shownName(merge.keep)),
        merge.automatic && h("span", { class: "muted" }, ", automatically"),
      ),
      button("Undo", undo, { "aria-label": `Undo the merge of ${merge.other}` }),
    ];
  }

  #merger(entity) {
    const question = h("div", { class: "stack" });
    const keeping = (keep, other) =>
      button(`Merge as ${shownName(keep.name)}`, async () => {
        const merge = await api.post("/entity-merges", { keep: keep.id, other: other.id });
        await this.#view.reload(merge.entity_id);
      });
    const box = finder({
      id: "graph-merge",
      label: "Merge with another name",
      entities: async () => (await this.#view.entities()).filter(({ id }) => id !== entity.id),
      choose(other) {
        const cancel = () => {
          fill(question);
          box.querySelector("input").focus();
        };
        fill(
          question,
          h("p", { class: "small" }, "Which name should stay? You can undo this."),
          h("div", { class: "row" }, keeping(entity, other), keeping(other, entity), button("Cancel", cancel)),
        );
        question.scrollIntoView({ block: "nearest" });
      },
    });
    return h("section", { class: "graph-merger" }, h("h3", {}, "Same as another?"), box, question);
  }
}

function section(title, className, items, draw, first = FIRST_LINKS) {
  if (items.length === 0) return null;
  const rows = (some) => some.map((item) => h("li", {}, draw(item)));
  const list = h("ul", { class: className, tabindex: -1 }, rows(items.slice(0, first)));
  const showAll = ({ currentTarget }) => {
    fill(list, rows(items)).focus({ preventScroll: true });
    currentTarget.remove();
  };
  return h(
    "section",
    { "aria-label": title },
    h("h3", {}, title),
    list,
    items.length > first &&
      h("button", { class: "graph-link", onclick: showAll }, `Show all ${items.length.toLocaleString()}`),
  );
}
