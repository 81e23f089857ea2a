// The hash router. A view's `render(container, { id })` may be async, and may return a cleanup.

import { whoami } from "./api.js";
import { fill, h } from "./dom.js";
import { onEndedElsewhere } from "./session.js";
import { SECTIONS, countConflicts, hideOwner, markSection, showOwner } from "./sidebar.js";
import { button, empty } from "./widgets.js";

const main = document.querySelector("main");
let leaving = new AbortController();
let hasStopped = false;

async function show() {
  if (hasStopped) return;
  const [, named, id, part] = location.hash.split("/");
  const section = Object.hasOwn(SECTIONS, named) ? named : "about";
  const view = section === "memories" && id ? "memory" : section;
  const container = h("div", { class: "view", "data-view": view, "aria-busy": true });
  const signal = replaceView(container);
  markSection(section);
  try {
    const [{ render }, person] = await Promise.all([import(`./views/${view}.js`), whoami()]);
    if (signal.aborted) return;
    showOwner(person);
    if (section !== "conflicts") countConflicts();
    const cleanup = await render(container, { id: id && decodeURIComponent(id), part });
    container.ariaBusy = null;
    if (signal.aborted) cleanup?.();
    else signal.addEventListener("abort", () => cleanup?.());
  } catch (error) {
    if (error.code === "signed_out") return showSignedOut();
    fill(container, failed(error)).ariaBusy = null;
  }
}

/** Returns the signal that is aborted when this view is replaced in turn. */
function replaceView(container) {
  leaving.abort();
  leaving = new AbortController();
  document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  fill(main, container);
  scrollTo(0, 0);
  return leaving.signal;
}

function failed(error) {
  if (error.code === "not_found") {
    const back = h("a", { class: "button", href: "#/memories" }, "Back to memories");
    return empty("Not found", "It may have been deleted.", back);
  }
  // A browser remembers a failed import until the page is loaded again.
  if (error.code) return empty("This could not be loaded", error.message, button("Try again", show));
  return empty("This could not be loaded", `Check that ownmem is running. ${error.message}`, reload());
}

function reload() {
  return button("Reload", () => location.reload(), { class: "primary" });
}

/** Takes the person's memory off the page, until it is loaded again. */
function stop(title, why, ...actions) {
  hasStopped = true;
  hideOwner();
  fill(document.querySelector("#toasts"));
  replaceView(h("div", { class: "view" }, empty(title, why, ...actions)));
}

function showSignedOut() {
  stop("You are signed out", "To see your memory, open a new link from where you got the last one, or run “ownmem ui”.");
}

addEventListener("hashchange", () => {
  if (location.hash.startsWith("#link=")) return location.reload();
  main.focus({ preventScroll: true });
  show();
});
addEventListener("ownerchanged", () => {
  const why = "ownmem was restarted after this page was opened, so nothing was read or changed. Reload to see whose memory it shows now.";
  stop("This address now shows someone else’s memory", why, reload());
});
addEventListener("signedout", showSignedOut);
onEndedElsewhere(showSignedOut);
show();
