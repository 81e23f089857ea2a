// Whose memory this is, their settings, importing, taking a copy of it, and erasing it.

import { api, whoami } from "../api.js";
import { fill, h } from "../dom.js";
import { nameOf } from "../format.js";
import { showConflictCount } from "../sidebar.js";
import { ask, button, facts, field, howToSwitch, pageHead } from "../widgets.js";
import { askToImport } from "./account/importing.js";
import { settingsForm } from "./account/settings.js";

const CONFIRMATION = "erase everything";

export async function render(container) {
  const [person, settings] = await Promise.all([whoami(), api.get("/settings")]);
  const [imported, erased] = [outcome(), outcome()];
  let form = settingsForm(settings);
  const afterErasing = async () => {
    erased.report("Erased. Your memory is empty.");
    imported.row.hidden = true;
    const fresh = settingsForm(await api.get("/settings"));
    form.replaceWith(fresh);
    form = fresh;
  };
  fill(container,
    pageHead("Account", `This is the memory of ${nameOf(person)}.`),
    h("h2", null, "Settings"),
    form,
    h("h2", null, "Your data"),
    h("ul", { class: "list" },
      action("Import a history",
        "An export from ChatGPT, Claude, WhatsApp or Telegram. Importing it again adds only what is new.",
        button("Import…", () => askToImport(imported.report))),
      imported.row,
      action("Download my data",
        "Everything that is kept, as one ZIP archive that you can read or restore elsewhere.",
        button("Download", download)),
      action("Erase everything",
        "Deletes every memory, conversation, note and upload, the scratchpad, and all that you shared. Linked files stay where they are.",
        button("Erase…", () => confirmErase(person, afterErasing), { class: "danger" })),
      erased.row),
    h("details", null, h("summary", { class: "muted small" }, "Technical details"),
      h("div", { class: "card stack" },
        facts([["Your apps call you", person.user_id], ["Account number", h("code", null, person.owner_id)]]),
        howToSwitch())));
}

/** A row that says how the action above it went. */
function outcome() {
  const said = h("div", { class: "notice small", role: "status" });
  const row = h("li", { hidden: true }, said);
  const report = (lines) => {
    fill(said, lines);
    Object.assign(row, { hidden: false }).scrollIntoView({ block: "nearest" });
  };
  return { row, report };
}

function action(title, effect, control) {
  return h("li", { class: "entry" },
    h("div", null, h("h3", null, title), h("p", { class: "muted small" }, effect)), control);
}

// Through the API and not a plain link, so that the daemon checks whose page this is.
async function download() {
  const href = URL.createObjectURL(await api.download("/export"));
  h("a", { href, download: "ownmem-export.zip" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function confirmErase(person, done) {
  const typed = h("input", { autocomplete: "off", autocapitalize: "none", spellcheck: "false" });
  ask({
    title: `Erase the memory of ${nameOf(person)}?`,
    body: [
      h("p", null, "It is deleted at once, and cannot be brought back."),
      field(`Type “${CONFIRMATION}” to confirm`, typed),
    ],
    confirm: "Erase for good",
    isDestructive: true,
    isReady: () => typed.value.trim().toLowerCase() === CONFIRMATION,
    submit: async () => {
      await api.delete("/account");
      dispatchEvent(new Event("erased")); // the other views drop what they hold
      showConflictCount(0);
      await done();
    },
  });
}
