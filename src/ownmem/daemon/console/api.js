// The daemon's API. Paths are under /v1. The page acts for its link's person, or for the
// default one in a browser that has opened no link.

import { forPeople } from "./format.js";
import * as session from "./session.js";

const EXPECTED = "X-Ownmem-Expected-Owner";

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
let link = location.hash.match(/^#link=(.*)/)?.[1]; // kept until it has worked
if (link !== undefined) history.replaceState(null, "", "#/about");

/** A link names its person once. From then on the browser uses the cookie that it was given. */
async function identify() {
  const headers = {};
  if (link !== undefined) {
    session.end();
    await request("POST", "/console-session", {}, { json: { link } });
    link = undefined;
  } else if (session.hasEnded()) {
    if (session.wasEndedHere()) await request("DELETE", "/console-session", {}); // it may not have heard
    throw new ApiError("signed_out", "You are signed out.");
  } else if (session.usesLinks()) {
    headers[EXPECTED] = session.expectedOwner();
  }
  const found = await request("GET", "/whoami", headers);
  if (found.is_session) session.begin(found.owner_id);
  return found;
}

/** Whose memory the page shows. It is asked once, and holds until the page is loaded again. */
export function whoami() {
  person ??= identify().catch((error) => {
    person = undefined;
    throw error;
  });
  return person;
}

export async function signOut() {
  session.end();
  await request("DELETE", "/console-session", {}).finally(() => dispatchEvent(new Event("signedout")));
}

async function send(method, path, options) {
  // The daemon refuses the request if it would now act for someone else.
  const headers = { [EXPECTED]: (await whoami()).owner_id };
  return request(method, path, headers, options);
}

async function request(method, path, headers, { query = {}, json, file, asBlob } = {}) {
  const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));
  if (json || file) headers["Content-Type"] = json ? "application/json" : "application/octet-stream";
  if (session.usesLinks()) headers["X-Ownmem-Session"] = "1";
  const options = { method, headers, body: file ?? JSON.stringify(json) };
  const response = await fetch(`/v1${path}${search.size ? `?${search}` : ""}`, options).catch(() => {
    throw new ApiError("unreachable", "ownmem is not answering. Check your connection or, if it runs on this computer, start it with “ownmem ui”.");
  });
  if (response.status === 204) return null;
  if (response.ok && asBlob) return response.blob();
  if (!response.headers.get("Content-Type")?.includes("json")) {
    throw new ApiError("server", `The server failed (${response.status}). Try again in a moment.`);
  }
  const answer = parseJson(await response.text());
  if (response.ok) return answer;
  if (answer.error === "other_owner") dispatchEvent(new Event(session.usesLinks() ? "signedout" : "ownerchanged"));
  if (response.status === 401 && link === undefined) dispatchEvent(new Event("signedout"));
  throw new ApiError(answer.error, forPeople(String(answer.detail)));
}
