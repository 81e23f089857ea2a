// A reply from the Vercel AI SDK that knows the person, and is remembered.

import { type LanguageModel, generateText } from "ai";

import type { Memory } from "../src/index.js";

export async function reply(model: LanguageModel, mem: Memory, sessionId: string, said: string) {
  const brief = await mem.brief(said, { profile: true });
  const { text } = await generateText({ model, system: `You are a helpful assistant.\n\n${brief}`, prompt: said });
  const turns = [{ role: "user", content: said }, { role: "assistant", content: text }];
  await mem.addMessages(turns, { session_id: sessionId });
  return text;
}
