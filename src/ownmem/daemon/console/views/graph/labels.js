// Chooses which labels fit, and where. Zooming in opens gaps, so more of them appear.

const HEIGHT = 16;
const GAP = 3;
const LONGEST = 26;
const PIXELS_EACH = 5000;
const FEWEST_TRIED = 30;
const LEADING_SHARE = 0.5;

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
  const discs = visible.map(({ x, y, radius }) => ({ x, y, rx: radius, ry: radius }));
  const leaders = discs.slice(0, most * LEADING_SHARE);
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

function candidates({ x, y, radius, labelWidth }) {
  const [rx, ry] = [labelWidth / 2 + 2, HEIGHT / 2];
  const [across, down] = [radius + GAP + rx, radius + GAP / 2 + ry];
  return [
    { x, y: y + down, rx, ry },
    { x: x + across, y, rx, ry },
    { x: x - across, y, rx, ry },
    { x, y: y - down, rx, ry },
  ];
}

function overlap(a, b) {
  return Math.abs(a.x - b.x) < a.rx + b.rx && Math.abs(a.y - b.y) < a.ry + b.ry;
}

function inside({ x, y, rx, ry }, { width, height }) {
  return x >= rx && y >= ry && x + rx <= width && y + ry <= height;
}
