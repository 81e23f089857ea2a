import { type Body, type Query, type Transport, segment } from "./transport.js";

/** One person's memory. Options and results are spelled as in the HTTP API. */
export class Memory {
  readonly #server: Transport;

  constructor(server: Transport) {
    this.#server = server;
  }

  async save(content: string, options: Omit<Body<"save">, "content"> = {}) {
    return this.#server.call<"save">("POST", "/memories", { json: { ...options, content } });
  }

  async saveMany(memories: Body<"save_many">["memories"]) {
    return this.#server.call<"save_many">("POST", "/memories/batch", { json: { memories } });
  }

  async memories(options: Omit<Query<"memories">, "where"> & { where?: object } = {}) {
    return this.#server.call<"memories">("GET", "/memories", { query: options });
  }

  async get(id: string) {
    return this.#server.call<"get">("GET", `/memories/${segment(id)}`);
  }

  async update(id: string, options: Body<"update"> = {}) {
    return this.#server.call<"update">("PATCH", `/memories/${segment(id)}`, { json: options });
  }

  async deleteMemory(id: string, options: Query<"delete_memory"> = {}) {
    return this.#server.call<"delete_memory">("DELETE", `/memories/${segment(id)}`, { query: options });
  }

  async history(id: string) {
    return this.#server.call<"history">("GET", `/memories/${segment(id)}/history`);
  }

  async passage(id: string) {
    return (await this.#server.call<"passage">("GET", `/passages/${segment(id)}`)).text;
  }

  async planForget(topic: string) {
    return this.#server.call<"plan_forget">("POST", "/forget/plan", { json: { topic } });
  }

  async previewForget(ids: string[]) {
    return this.#server.call<"preview_forget">("POST", "/forget/preview", { json: { ids } });
  }

  async forget(ids: string[]) {
    return (await this.#server.call<"forget">("POST", "/forget", { json: { ids } })).deleted;
  }

  async sessions(options: Query<"sessions"> = {}) {
    return this.#server.call<"sessions">("GET", "/sessions", { query: options });
  }

  async findSessions(query = "", options: Omit<Body<"find_sessions">, "query"> = {}) {
    return this.#server.call<"find_sessions">("POST", "/sessions/find", { json: { ...options, query } });
  }

  async workBrief(prompt = "", options: Omit<Body<"work_brief">, "prompt"> = {}) {
    return this.#server.call<"work_brief">("POST", "/brief/work", { json: { ...options, prompt } });
  }

  async recap(options: Query<"recap"> = {}) {
    return (await this.#server.call<"recap">("GET", "/recap", { query: options })).text;
  }

  async turnsAround(id: string, options: Query<"turns_around"> = {}) {
    return this.#server.call<"turns_around">("GET", `/messages/${segment(id)}/around`, { query: options });
  }

  async addMessages(messages: Body<"add_messages">["messages"], options: Omit<Body<"add_messages">, "messages"> = {}) {
    return this.#server.call<"add_messages">("POST", "/messages", { json: { ...options, messages } });
  }

  async receiveMessages(
    messages: Body<"receive_messages">["messages"],
    options: Omit<Body<"receive_messages">, "messages"> = {},
  ) {
    return this.#server.call<"receive_messages">("POST", "/messages/receive", { json: { ...options, messages } });
  }

  async messages(sessionId: string, options: Omit<Query<"messages">, "session_id"> = {}) {
    return this.#server.call<"messages">("GET", "/messages", { query: { ...options, session_id: sessionId } });
  }

  async deleteSession(sessionId: string) {
    return (await this.#server.call<"delete_session">("DELETE", "/messages", { query: { session_id: sessionId } })).deleted;
  }

  async recall(query: string, options: Omit<Body<"recall">, "query"> = {}) {
    return this.#server.call<"recall">("POST", "/recall", { json: { ...options, query } });
  }

  async brief(query: string, options: Omit<Body<"brief">, "query"> = {}) {
    return (await this.#server.call<"brief">("POST", "/brief", { json: { ...options, query } })).text;
  }

  async briefParts(query: string, options: Omit<Body<"brief_parts">, "query"> = {}) {
    return this.#server.call<"brief_parts">("POST", "/brief/parts", { json: { ...options, query } });
  }

  /** Its `owner_id` is what a space knows the person by. */
  async whoami() {
    return this.#server.call<"whoami">("GET", "/whoami");
  }

  async spaces() {
    return this.#server.call<"spaces">("GET", "/spaces");
  }

  async sharing() {
    return this.#server.call<"sharing">("GET", "/sharing");
  }

  async share(id: string, spaceId: string) {
    return this.#server.call<"share">("POST", `/memories/${segment(id)}/share`, { json: { space_id: spaceId } });
  }

  async unshare(id: string, spaceId: string) {
    return this.#server.call<"unshare">("POST", `/memories/${segment(id)}/unshare`, { json: { space_id: spaceId } });
  }

  async profile(options: Query<"profile"> = {}) {
    return this.#server.call<"profile">("GET", "/profile", { query: options });
  }

  async correctStatement(id: string, content: string) {
    return this.#server.call<"correct_statement">("POST", `/profile/${segment(id)}/correct`, { json: { content } });
  }

  async pin(id: string) {
    return this.#server.call<"pin">("PUT", `/pins/${segment(id)}`);
  }

  async unpin(id: string) {
    return this.#server.call<"unpin">("DELETE", `/pins/${segment(id)}`);
  }

  async dismissStatement(id: string) {
    return this.#server.call<"dismiss_statement">("DELETE", `/profile/${segment(id)}`);
  }

  async restoreStatement(id: string) {
    return this.#server.call<"restore_statement">("POST", `/profile/${segment(id)}/restore`);
  }

  async conflicts(options: Query<"conflicts"> = {}) {
    return this.#server.call<"conflicts">("GET", "/conflicts", { query: options });
  }

  async entityConflicts(options: Query<"entity_conflicts"> = {}) {
    return this.#server.call<"entity_conflicts">("GET", "/entity-conflicts", { query: options });
  }

  async resolveConflict(id: string, action: Body<"resolve_conflict">["action"], options: Omit<Body<"resolve_conflict">, "action"> = {}) {
    return this.#server.call<"resolve_conflict">("POST", `/conflicts/${segment(id)}/resolve`, { json: { ...options, action } });
  }

  async revertConflict(id: string) {
    return this.#server.call<"revert_conflict">("POST", `/conflicts/${segment(id)}/revert`);
  }

  async graph(options: Query<"graph"> = {}) {
    return this.#server.call<"graph">("GET", "/graph", { query: options });
  }

  async listEntities(options: Query<"list_entities"> = {}) {
    return this.#server.call<"list_entities">("GET", "/entities", { query: options });
  }

  async relatedEntities(nameOrId: string) {
    return this.#server.call<"related_entities">("GET", "/entities/related", { query: { name_or_id: nameOrId } });
  }

  async updateEntity(nameOrId: string, changes: { name?: string; type?: string } = {}) {
    const json = { name_or_id: nameOrId, ...changes };
    return this.#server.call<"update_entity">("PATCH", "/entities", { json });
  }

  async splitEntity(nameOrId: string, alias: string) {
    const json = { name_or_id: nameOrId, alias };
    return this.#server.call<"split_entity">("POST", "/entities/split", { json });
  }

  async removeEntity(nameOrId: string) {
    const json = { name_or_id: nameOrId };
    return this.#server.call<"remove_entity">("POST", "/entities/remove", { json });
  }

  async mergeEntities(keep: string, other: string) {
    return this.#server.call<"merge_entities">("POST", "/entity-merges", { json: { keep, other } });
  }

  async entityMerges() {
    return this.#server.call<"entity_merges">("GET", "/entity-merges");
  }

  async revertEntityMerge(id: string) {
    return this.#server.call<"revert_entity_merge">("DELETE", `/entity-merges/${segment(id)}`);
  }

  async listDocuments(options: Query<"list_documents"> = {}) {
    return this.#server.call<"list_documents">("GET", "/documents", { query: options });
  }

  async documentFiles(id: string) {
    return this.#server.call<"document_files">("GET", `/documents/${segment(id)}/files`);
  }

  async readDocument(id: string, options: Query<"read_document"> = {}) {
    return (await this.#server.call<"read_document">("GET", `/documents/${segment(id)}/text`, { query: options })).text;
  }

  async removeDocument(id: string) {
    return this.#server.call<"remove_document">("DELETE", `/documents/${segment(id)}`);
  }

  async listNotes() {
    return this.#server.call<"list_notes">("GET", "/notes");
  }

  async getNote(path: string) {
    return this.#server.call<"get_note">("GET", "/note", { query: { path } });
  }

  async readNote(path: string, options: Query<"read_note"> = {}) {
    return (await this.#server.call<"read_note">("GET", `/notes/${segment(path)}`, { query: options })).text;
  }

  async writeNote(path: string, text: string, options: Omit<Body<"write_note">, "text"> = {}) {
    return (await this.#server.call<"write_note">("PUT", `/notes/${segment(path)}`, { json: { ...options, text } })).version;
  }

  async appendNote(path: string, text: string) {
    return (await this.#server.call<"append_note">("POST", `/notes/${segment(path)}`, { json: { text } })).version;
  }

  async deleteNote(path: string, options: Query<"delete_note"> = {}) {
    return this.#server.call<"delete_note">("DELETE", `/notes/${segment(path)}`, { query: options });
  }

  async readScratchpad() {
    return this.#server.call<"read_scratchpad">("GET", "/scratchpad");
  }

  async getScratchpad() {
    return this.#server.call<"get_scratchpad">("GET", "/scratchpad/versioned");
  }

  async settings() {
    return this.#server.call<"settings">("GET", "/settings");
  }

  async setSettings(options: Body<"set_settings"> = {}) {
    return this.#server.call<"set_settings">("PATCH", "/settings", { json: options });
  }

  async applyRetention() {
    return (await this.#server.call<"apply_retention">("POST", "/retention/apply")).deleted;
  }

  async index(options: Body<"index"> = {}) {
    return this.#server.call<"index">("POST", "/index", { json: options });
  }

  async erase() {
    return this.#server.call<"erase">("DELETE", "/account");
  }

  async updateScratchpad(fields: Body<"update_scratchpad">, options: Query<"update_scratchpad"> = {}) {
    return this.#server.call<"update_scratchpad">("PATCH", "/scratchpad", { json: fields, query: options });
  }

  async uploadDocument(bytes: Uint8Array, name: string) {
    return this.#server.call<"upload_document">("POST", "/documents/uploads", { bytes, query: { name } });
  }

  /** A ZIP archive of everything. */
  async export() {
    return new Uint8Array(await (await this.#server.send("GET", "/export")).arrayBuffer());
  }

  async restore(bytes: Uint8Array) {
    return this.#server.call<"restore">("POST", "/restore", { bytes });
  }

  /** For a service: a key that acts for this person alone. */
  async createKey(options: Omit<Body<"create_key">, "kind">) {
    return this.#server.call<"create_key">("POST", "/keys", { json: options });
  }

  /** For a service: a link that opens the Console for this person, once. */
  async createConsoleLink(options: { display_name?: string } = {}) {
    return this.#server.call<"create_console_link">("POST", "/console-links", { json: options });
  }
}
