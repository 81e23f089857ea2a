// The person's spaces, and what they have put in each.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { count, day } from "../format.js";
import { ask, button, confirmLoss, empty, longList, markGone, pageHead, toast } from "../widgets.js";

export async function render(container) {
  const spaces = await api.get("/sharing");
  fill(container,
    pageHead("Spaces", "Memory that you have in common with others. They see only what you put there."),
    spaces.length === 0 && empty("You are in no space", "Nothing of yours is shared through one. An app for a family or a team can add you."),
    spaces.map((space) => section(space, () => render(container))));
}

function section({ space, read_only, others, items }, reload) {
  const draw = (item) => row(item, space);
  return h("section", { class: "stack", "aria-label": space },
    h("div", { class: "row spread" },
      h("div", null, h("h2", null, space), h("p", { class: "muted small" }, company(others), read_only && " You may only read it.")),
      !read_only && button("Share something…", () => askToShare(space, others, reload))),
    items.length ? longList(items, draw, { "aria-label": `Shared with ${space}` }) : h("p", { class: "card muted" }, "You have shared nothing here."));
}

function company(others) {
  const named = others.filter(Boolean);
  const rest = others.length - named.length;
  const all = rest ? [...named, count(rest, "other member")] : named;
  return all.length ? `With ${new Intl.ListFormat("en").format(all)}.` : "Nobody else is in it yet.";
}

function row({ id, content, at, source_id }, space) {
  const effect = source_id ? "Your own copy stays." : "It is kept nowhere else, so it is deleted for good.";
  const takeBack = () => confirmLoss(`Take this out of ${space}?`, content, `${effect} The others may have read it.`, "Take it back", async () => {
    await api.post(`/memories/${id}/unshare`, { space_id: space });
    markGone(item, "Taken back.");
  });
  const item = h("li", { class: "entry" },
    h("div", null,
      h("p", { class: "text" }, content),
      h("p", { class: "muted small" }, `${day(at)} · ${source_id ? "A copy from your own memory" : "Written here only"}`)),
    h("p", { class: "actions" }, button("Take back", takeBack)));
  return item;
}

async function askToShare(space, others, done) {
  const [statements, spaces] = await Promise.all([api.get("/profile"), api.get("/sharing")]);
  const shared = spaces.find((each) => each.space === space)?.items.map((item) => item.source_id) ?? [];
  const offered = statements.filter(({ id }) => !shared.includes(id));
  let chosen;
  const choice = ({ id, content, is_sensitive }) => h("label", { class: "tickable" },
    h("input", { type: "radio", name: "statement", oninput: () => (chosen = id) }),
    h("span", { class: "text" }, content, " ", is_sensitive && h("span", { class: "badge sensitive" }, "Sensitive")));
  ask({
    title: `Share with ${space}`,
    body: [
      h("p", { class: "muted" }, `${company(others)} Every member, now or later, can read it until you take it back.`),
      offered.length ? h("fieldset", { class: "scrolling" }, h("legend", null, "From About you"), offered.map(choice)) : h("p", null, "About you holds nothing more to share."),
    ],
    confirm: "Share",
    isReady: () => Boolean(chosen),
    submit: async () => {
      await api.post(`/memories/${chosen}/share`, { space_id: space });
      toast("Shared.");
      await done();
    },
  });
}
