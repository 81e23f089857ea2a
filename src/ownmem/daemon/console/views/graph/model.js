// The API's graph as nodes and the links worth drawing.

import { isSelf } from "./wording.js";

export const TYPES = ["person", "organization", "place", "product", "event", "thing"];

const SMALLEST = 6;
const LARGEST = 20;
const CO_MENTIONS_EACH = 2;

export function modelOf(graph) {
  const most = Math.max(8, ...graph.entities.map((entity) => entity.mentions));
  const nodes = graph.entities.map((entity) => ({
    entity,
    radius: SMALLEST + (LARGEST - SMALLEST) * Math.sqrt((entity.mentions - 1) / most),
    isPerson: isSelf(entity),
    neighbours: new Set(),
  }));
  const byId = new Map(nodes.map((node) => [node.entity.id, node]));
  const linked = (stated) => (link) => {
    const [source, target] = [byId.get(link.source_id), byId.get(link.target_id)];
    source.neighbours.add(target);
    target.neighbours.add(source);
    return { source, target, stated, mentions: link.mentions, type: link.type };
  };
  const relations = graph.relations.map(linked(true));
  const coMentions = graph.co_mentions.map(linked(false));
  const drawn = [...relations, ...strongest(coMentions)];
  return { nodes, byId, links: [...relations, ...coMentions], drawn };
}

// Each entity keeps its closest few. Closeness is relative to how often the two are named at
// all, or everything would be tied to whoever is named most.
function strongest(coMentions) {
  const closeness = ({ source, target, mentions }) =>
    mentions / Math.sqrt(source.entity.mentions * target.entity.mentions);
  const seen = new Map();
  const hasRoom = (node) => seen.set(node, (seen.get(node) ?? 0) + 1).get(node) <= CO_MENTIONS_EACH;
  return [...coMentions]
    .sort((a, b) => closeness(b) - closeness(a))
    .filter(({ source, target }) => [source, target].map(hasRoom).includes(true));
}
