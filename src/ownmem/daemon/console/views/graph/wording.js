// Names and relations as they are said to the person whom they are about.

const SELF = "User";
const NO_ROLES = ["part_of", "member_of"];

export const isSelf = ({ name, aliases }) => [name, ...aliases].includes(SELF);
export const shownName = (name) => (name === SELF ? "You" : name);
export const otherNames = ({ aliases }) => aliases.filter((alias) => alias !== SELF);

/** `end(id, words)` draws one of the two: "You work at Acme", "Ana is your sister". */
export function sentence({ source, source_id, type, target, target_id }, end) {
  const words = type.replaceAll("_", " ");
  const isOwn = source === SELF;
  const subject = end(source_id, shownName(source));
  if (!type.endsWith("_of") || NO_ROLES.includes(type)) {
    const verb = isOwn ? words.replace(/^studies\b/, "study").replace(/^(\w+[^s\W])s\b/, "$1") : words;
    return [subject, ` ${verb} `, end(target_id, target === SELF ? "you" : target)];
  }
  const owner = target === SELF ? end(target_id, "your") : [end(target_id, target), "’s"];
  return [subject, isOwn ? " are " : " is ", owner, ` ${words.slice(0, -" of".length)}`];
}
