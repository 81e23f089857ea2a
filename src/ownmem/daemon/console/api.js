// The daemon's API. Paths are under /v1. The page acts for its link's person, or else the default one.

import { forPeople } from "./format.js";

/** `code` is the daemon's `error`, or "unreachable". */
export class ApiError extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export const api = {
  get: (path, query) => send("GET", path, { query }),
  post: (path, json) => send("POST", path, { json }),
  put: (path, json) => send("PUT", path, { json }),
  patch: (path, json) => send("PATCH", path, { json }),
  delete: (path, query) => send("DELETE", path, { query }),
  upload: (path, query, file) => send("POST", path, { query, file }),
  download: (path) => send("GET", path, { asBlob: true }),
};

/** Long integers, such as chat ids in metadata, keep every digit when they are shown or sent back. */
export function parseJson(text) {
  return JSON.parse(text, (_, value, context) =>
    context && Number.isInteger(value) && !Number.isSafeInteger(value) ? JSON.rawJSON(context.source) : value);
}

let person;

/** A link names its person once. From then on this tab uses the cookie that it was given. */
async function useLink() {
  const link = location.hash.match(/^#link=(.+)/)?.[1];
  if (!link) return;
  history.replaceState(null, "", "#/about");
  sessionStorage.setItem("session", "1");
  await request("POST", "/console-session", {}, { json: { link } });
}

/** Whose memory the page shows. It is asked once, and holds until the page is loaded again. */
export function whoami() {
  person ??= useLink().then(() => request("GET", "/whoami", {})).catch((error) => {
    person = undefined;
    throw error;
  });
  return person;
}

async function send(method, path, options) {
  // The daemon refuses the request if it has been restarted for someone else.
  const headers = { "X-Ownmem-Expected-Owner": (await whoami()).owner_id };
  return request(method, path, headers, options);
}

async function request(method, path, headers, { query = {}, json, file, asBlob } = {}) {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));
  if (json || file) headers["Content-Type"] = json ? "application/json" : "application/octet-stream";
  if (sessionStorage.getItem("session")) headers["X-Ownmem-Session"] = "1";
  const options = { method, headers, body: file ?? JSON.stringify(json) };
  const response = await fetch(`/v1${path}${search.size ? `?${search}` : ""}`, options).catch(() => {
    throw new ApiError("unreachable", "The daemon is not answering. Start it with “ownmem ui”, then try again.");
  });
  if (response.status === 204) return null;
  if (response.ok && asBlob) return response.blob();
  if (!response.headers.get("Content-Type")?.includes("json")) {
    throw new ApiError("server", `The server failed (${response.status}). Try again in a moment.`);
  }
  const answer = parseJson(await response.text());
  if (response.ok) return answer;
  if (answer.error === "other_owner") dispatchEvent(new Event("ownerchanged"));
  throw new ApiError(answer.error, forPeople(String(answer.detail)));
}
