// The navigation, and whose memory this is.

import { api, signOut } from "./api.js";
import { fill, h, svg } from "./dom.js";
import { nameOf } from "./format.js";
import { button } from "./widgets.js";

// Each has a title and an icon's path.
export const SECTIONS = {
  about: ["About you", "M3 5h18v14H3zM9 9a2 2 0 1 0 0 4 2 2 0 0 0 0-4m5 1h4m-4 4h4"],
  memories: ["Memories", "M6 3h12v18l-6-4-6 4z"],
  conversations: ["Conversations", "M4 4h16v12H10l-6 5z"],
  forget: ["Forget", "M4 7h16M9 7V4h6v3M6 7l1 14h10l1-14"],
  spaces: ["Spaces", "M9 6a6 6 0 1 0 0 12A6 6 0 0 0 9 6m6 0a6 6 0 1 0 0 12 6 6 0 0 0 0-12"],
  conflicts: ["Conflicts", "M12 21v-8L5 5m7 8 7-8M4 10V4h6m10 6V4h-6"],
  graph: ["Graph", "M3 3h5v5H3zM16 7h5v5h-5zM7 16h5v5H7zM8 6l8 3M6 8l3 8m8-4-5 5"],
  documents: ["Documents", "M3 5h6l2 3h10v11H3z"],
  notes: ["Notes", "M5 3h14v18H5zM9 8h6m-6 4h6m-6 4h3"],
  scratchpad: ["Scratchpad", "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4"],
  account: ["Account", "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M4 21c1-7 15-7 16 0"],
};

const nav = document.querySelector("nav");
const conflictCount = h("span", { class: "badge disputed", hidden: true });
const signOutButton = button("Sign out", signOut, { hidden: true });
const owner = document.querySelector("#owner");
document.querySelector(".sidebar").append(signOutButton);

for (const [name, [title, path]] of Object.entries(SECTIONS)) {
  const icon = svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: path }));
  nav.append(h("a", { href: `#/${name}` }, icon, title, name === "conflicts" && conflictCount));
}

// A notice belongs to the view that the person is leaving.
nav.addEventListener("click", () => fill(document.querySelector("#toasts")));

export function markSection(name) {
  document.title = `${SECTIONS[name][0]} · ownmem`;
  for (const link of nav.children) link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
}

export function showOwner(person) {
  fill(owner, nameOf(person)).title = nameOf(person);
  signOutButton.hidden = !person.is_session;
}

export function hideOwner() {
  fill(owner, "nobody").title = "";
  signOutButton.hidden = true;
  showConflictCount(0);
}

export function showConflictCount(count) {
  fill(conflictCount, count).hidden = !count;
}

export function countConflicts() {
  Promise.all([api.get("/conflicts"), api.get("/entity-conflicts")]).then(
    (lists) => showConflictCount(lists.flat().length),
    () => showConflictCount(0), // the view itself says what is wrong
  );
}
