// Chooses which labels fit, and where. Zooming in opens gaps, so more of them appear.

const HEIGHT = 18;
const GAP = 3;
const LONGEST = 26;
const PIXELS_EACH = 5000;
const FEWEST_TRIED = 30;
const ALONG = [0.5, 0.6, 0.4, 0.7, 0.3];
const LEADERS = 3;

export function shortened(name) {
  const letters = Array.from(new Intl.Segmenter().segment(name), (each) => each.segment);
  return letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1).join("")}…` : name;
}

/**
 * `dots` are `{x, y, radius, labelWidth}` on screen, the most important first. Returns a map
 * from each dot whose label fits to the label's centre. The leading few may cover lesser dots,
 * or a hub would go unnamed because of the crowd around it.
 */
export function placeLabels(dots, screen) {
  const most = Math.max(FEWEST_TRIED, (screen.width * screen.height) / PIXELS_EACH);
  const visible = dots.filter(({ x, y }) => inside({ x, y, rx: 0, ry: 0 }, screen));
  const discs = visible.map(discOf);
  const leaders = discs.slice(0, LEADERS);
  const clearOf = (boxes) => (box) => !boxes.some((other) => overlap(box, other));
  const placed = new Map();
  visible.slice(0, most).forEach((dot, rank) => {
    const open = candidates(dot)
      .filter((box) => inside(box, screen))
      .filter(clearOf([...placed.values()]));
    const box = open.find(clearOf(discs)) ?? (rank < leaders.length && open.find(clearOf(leaders)));
    if (box) placed.set(dot, box);
  });
  return placed;
}

/**
 * Places `{from, to, labelWidth}` along their lines, where they cover no dot and no other label.
 * `taken` are the boxes of the names. One that fits nowhere is left out: the panel has it.
 */
export function placeAlong(lines, dots, taken, screen) {
  const boxes = [...taken, ...dots.map(discOf)];
  const placed = new Map();
  for (const line of lines) {
    const { from, to, labelWidth } = line;
    const at = (share) => ({ x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) });
    const box = ALONG.map((share) => ({ ...at(share), rx: labelWidth / 2 + 2, ry: HEIGHT / 2 })).find(
      (each) => inside(each, screen) && !boxes.some((other) => overlap(each, other)),
    );
    if (box) boxes.push(placed.set(line, box).get(line));
  }
  return placed;
}

function discOf({ x, y, radius }) {
  return { x, y, rx: radius, ry: radius };
}

function candidates({ x, y, radius, labelWidth }) {
  const [rx, ry] = [labelWidth / 2 + 2, HEIGHT / 2];
  const [across, down] = [radius + GAP + rx, radius + GAP / 2 + ry];
  return [
    { x, y: y + down, rx, ry },
    { x: x + across, y, rx, ry },
    { x: x - across, y, rx, ry },
    { x, y: y - down, rx, ry },
    ...[down, -down].flatMap((dy) => [rx - GAP, GAP - rx].map((dx) => ({ x: x + dx, y: y + dy, rx, ry }))),
  ];
}

function overlap(a, b) {
  return Math.abs(a.x - b.x) < a.rx + b.rx && Math.abs(a.y - b.y) < a.ry + b.ry;
}

function inside({ x, y, rx, ry }, { width, height }) {
  return x >= rx && y >= ry && x + rx <= width && y + ry <= height;
}
