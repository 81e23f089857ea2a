import type { operations } from "./schema.js";

export type Name = keyof operations;
type Json<T> = T extends { content: { "application/json": infer Value } } ? Value : undefined;
export type Body<N extends Name> = NonNullable<Json<NonNullable<operations[N]["requestBody"]>>>;
export type Query<N extends Name> = NonNullable<operations[N]["parameters"]["query"]>;
export type Result<N extends Name> = Json<operations[N]["responses"][keyof operations[N]["responses"]]>;

/** `code` is the server's `error`, such as "not_found", "stale" or "unauthorized". */
export class OwnmemError extends Error {
  override name = "OwnmemError";

  constructor(readonly code: string, message: string, readonly status?: number) {
    super(message);
  }
}

export interface Options {
  key?: string;
  fetch?: typeof fetch;
}

export interface Sent {
  json?: object;
  query?: object;
  bytes?: Uint8Array;
}

export class Transport {
  readonly #url: string;
  readonly #options: Options;
  readonly #headers: Record<string, string>;

  constructor(url: string, options: Options, headers: Record<string, string> = {}) {
    this.#url = url.replace(/\/+$/, "");
    this.#options = options;
    this.#headers = options.key ? { ...headers, Authorization: `Bearer ${options.key}` } : headers;
  }

  async call<N extends Name>(method: string, path: string, sent: Sent = {}): Promise<Result<N>> {
    const response = await this.send(method, path, sent);
    return (response.status === 204 ? undefined : await response.json()) as Result<N>;
  }

  async send(method: string, path: string, { json, query = {}, bytes }: Sent = {}): Promise<Response> {
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries(query)) {
      const values: unknown[] = Array.isArray(value) ? (value.length ? value : [""]) : [value];
      for (const each of values.filter((each) => each != null)) {
        search.append(name, typeof each === "object" ? JSON.stringify(each) : String(each));
      }
    }
    const type = bytes ? "application/octet-stream" : "application/json";
    const response = await (this.#options.fetch ?? fetch)(`${this.#url}/v1${path}?${search}`, {
      method,
      headers: { ...this.#headers, "Content-Type": type },
      body: (bytes as BodyInit | undefined) ?? JSON.stringify(json),
      redirect: "error",
    });
    if (response.ok) return response;
    const failure = (await response.json().catch(() => ({}))) as { error?: string; detail?: string };
    const detail = failure.detail ?? `The server answered HTTP ${response.status}.`;
    throw new OwnmemError(failure.error ?? "unreachable", detail, response.status);
  }
}

/** Text as one segment of a path. Dots alone would climb to another route. */
export function segment(text: string): string {
  if (/^\.*$/.test(text)) throw new OwnmemError("invalid_input", "An id or a path cannot be blank.");
  return encodeURIComponent(text);
}
