// Records as words.

export const KINDS = { fact: "Fact", preference: "Preference", episode: "Event", procedure: "How-to" };

const SPEAKERS = { user: "you", assistant: "the assistant" };

const NIL_UUID = "00000000-0000-0000-0000-000000000000";
const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const day = (time) => DAY.format(new Date(time));
export const moment = (time) => MOMENT.format(new Date(time));
export const capital = (word) => word[0].toUpperCase() + word.slice(1);
export const count = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
export const plain = (value) => (typeof value === "string" ? value : JSON.stringify(value));

export function nameOf({ display_name, user_id, owner_id }) {
  return display_name ?? user_id ?? (owner_id === NIL_UUID ? "this computer’s user" : `account ${owner_id.slice(0, 8)}`);
}

export function excerpt(text, length = 320) {
  return text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…` : text;
}

export function citation({ path, headings, page, lines }) {
  const place = [path, ...headings].join(" › ");
  if (page !== null) return `${place}, page ${page}`;
  if (!lines) return place;
  return lines[0] === lines[1] ? `${place}, line ${lines[0]}` : `${place}, lines ${lines.join("–")}`;
}

/** Where a memory or a hit came from. */
export function origin({ source, role, name, source_turns, version }) {
  if (source) return citation(source);
  if (role) return `${version > 1 ? "Edited. First said" : "Said"} by ${name ?? SPEAKERS[role] ?? "someone else"}`;
  return source_turns.length ? "Learned from a conversation" : "Saved memory";
}

/** An error's message without its advice to programmers, and with sizes as people say them. */
export function forPeople(message) {
  const sentences = message.split(/(?<=\.) (?=[A-Z`])/);
  const kept = sentences.filter((sentence, place) => place === 0 || !/\w\(\)/.test(sentence));
  return kept.join(" ").replace(/\b(\d[\d,]{4,}) bytes/g, (_, digits) => {
    const kilobytes = Number(digits.replaceAll(",", "")) / 1024;
    return kilobytes < 1024 ? `${Math.round(kilobytes)} KB` : `${Math.round(kilobytes / 1024)} MB`;
  });
}

export const hasExpired = ({ expires_at }) => Boolean(expires_at) && new Date(expires_at) <= new Date();

/** Where a memory is read. A turn opens in its conversation. */
export function linkTo({ id, session_id, role }) {
  return role && session_id ? `#/conversations/${encodeURIComponent(session_id)}/${id}` : `#/memories/${id}`;
}
