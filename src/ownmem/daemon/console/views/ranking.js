// Why a hit ranked where it did: each signal's share of its score.

import { h } from "../dom.js";
import { capital } from "../format.js";

const SIGNALS = {
  meaning: "How close it is in meaning",
  keywords: "The words it shares with the search",
  nearby: "Matching words in it or in nearby turns",
  reply: "Whether it answers a matching question",
  "stands alone": "Its match counts again, as it needs no conversation around it",
  substance: "Short turns count for less",
  entity: "It mentions someone or something that you named",
  speaker: "Whether the speaker you named said it",
  date: "Whether it is from the time that you named",
  voice: "Your own words count for more than an assistant’s, unless you ask what it said",
  sentence: "One of its sentences matches well",
  statement: "It is on this subject, and was saved or says something lasting about you",
  document: "You asked about conversations, so documents count for less",
  later: "It is newer than a matching statement on the same subject",
  rewording: "It repeats a result above",
  variety: "It says something else than the results above",
};

export function ranking(hit, rank, bestScore) {
  const shares = Object.entries(hit.role ? hit.explain : withoutConversation(hit.explain))
    .filter(([, share]) => Math.abs(share) >= 0.005)
    .sort(([, a], [, b]) => b - a);
  const largest = Math.max(...shares.map(([, share]) => Math.abs(share)));
  return h("details", { class: "ranking small" },
    h("summary", null,
      `Why it is number ${rank}`,
      bar(bestScore > 0 ? hit.score / bestScore : 0),
      `score ${hit.score.toFixed(2)}`),
    h("table", null, h("tbody", null, shares.map(([signal, share]) =>
      h("tr", null,
        h("th", { scope: "row" }, capital(signal)),
        h("td", null, bar(Math.abs(share) / largest, share < 0)),
        h("td", { class: "share" }, `${share < 0 ? "−" : "+"}${Math.abs(share).toFixed(2)}`),
        h("td", { class: "muted" }, SIGNALS[signal]))))));
}

// What is not a turn is ranked as its own conversation, where these two names would only puzzle.
function withoutConversation({ nearby = 0, reply = 0, ...others }) {
  return { ...others, "stands alone": nearby + reply };
}

function bar(fraction, isPenalty) {
  const style = { "--filled": `${Math.max(fraction, 0) * 100}%` };
  return h("span", { class: isPenalty ? "bar penalty" : "bar", style, "aria-hidden": true });
}
