// Gives each node an `x` and a `y`. Nothing is random, so a graph looks the same on every visit.

const FEW = 4;
const STEPS = 220;
const LINK_LENGTH = 46;
const REPULSION = 190;
const GRAVITY = 0.05;
const MOMENTUM = 0.6;
const CLEARANCE = 18;
const MOST_STRETCH = 1.5;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
// The room that a group leaves around itself for its labels.
const MARGIN = { x: 96, y: 64 };

/** `aspect` is the width over the height of the space to fill. */
export function layOut(nodes, links, aspect) {
  const boxes = components(nodes, [...links, ...tiesToPerson(nodes, links)]).map((group) => {
    settle(group, group.nodes.length > FEW ? aspect : 4);
    if (group.nodes.length > Math.max(FEW, nodes.length / 2)) stretchTo(aspect, group.nodes);
    return { nodes: group.nodes, ...boundsOf(group.nodes) };
  });
  pack(
    boxes.sort((a, b) => b.nodes.length - a.nodes.length),
    aspect,
  );
}

// Never drawn. They gather the separate groups around the person.
function tiesToPerson(nodes, links) {
  const person = nodes.find((node) => node.isPerson);
  const apart = person ? components(nodes, links).filter((group) => !group.nodes.includes(person)) : [];
  return apart.map((group) => ({ source: person, target: group.nodes[0] }));
}

export function boundsOf(nodes) {
  const left = Math.min(...nodes.map((node) => node.x - node.radius));
  const top = Math.min(...nodes.map((node) => node.y - node.radius));
  const width = Math.max(...nodes.map((node) => node.x + node.radius)) - left;
  const height = Math.max(...nodes.map((node) => node.y + node.radius)) - top;
  return { left, top, width, height };
}

function components(nodes, links) {
  const touching = new Map(nodes.map((node) => [node, []]));
  for (const link of links) {
    touching.get(link.source).push(link);
    touching.get(link.target).push(link);
  }
  const reached = new Set();
  const groups = [];
  for (const start of nodes) {
    if (reached.has(start)) continue;
    const members = new Set([start]);
    const within = new Set();
    for (const node of members) {
      reached.add(node);
      for (const link of touching.get(node)) {
        within.add(link);
        members.add(link.source).add(link.target);
      }
    }
    groups.push({ nodes: [...members], links: [...within], touching });
  }
  return groups;
}

function settle({ nodes, links, touching }, aspect) {
  const bodies = nodes.map((node, place) => {
    const [distance, angle] = [24 * Math.sqrt(place), place * GOLDEN_ANGLE];
    const [x, y] = [distance * Math.cos(angle), distance * Math.sin(angle)];
    return { x, y, vx: 0, vy: 0, radius: node.radius, degree: touching.get(node).length };
  });
  const bodyOf = new Map(nodes.map((node, place) => [node, bodies[place]]));
  const springs = links.map((link) => [bodyOf.get(link.source), bodyOf.get(link.target)]);
  // A small group is given more room, since all of its labels can show at once.
  const spread = 1 + Math.min(1.2, 30 / nodes.length);
  const stretch = Math.sqrt(Math.min(aspect, 4));
  for (let step = 0; step < STEPS; step++) {
    const heat = (1 - step / STEPS) ** 2;
    repel(bodies, REPULSION * spread * heat, step > STEPS / 2);
    attract(springs, LINK_LENGTH * spread, heat);
    for (const body of bodies) {
      body.vx = (body.vx - (body.x * GRAVITY * heat) / stretch) * MOMENTUM;
      body.vy = (body.vy - body.y * GRAVITY * heat * stretch) * MOMENTUM;
      body.x += body.vx;
      body.y += body.vy;
    }
  }
  for (const [node, { x, y }] of bodyOf) Object.assign(node, { x, y });
}

// Bodies are solid only once they have had time to pass each other and untangle.
function repel(bodies, strength, solid) {
  for (let i = 0; i < bodies.length; i++) {
    const a = bodies[i];
    for (let j = i + 1; j < bodies.length; j++) {
      const b = bodies[j];
      const dx = b.x - a.x || 0.01;
      const dy = b.y - a.y;
      const squared = dx * dx + dy * dy;
      const apart = a.radius + b.radius + CLEARANCE;
      let push = strength / Math.max(squared, 100);
      if (solid && squared < apart * apart) push += (apart / Math.sqrt(squared) - 1) * 0.4;
      a.vx -= dx * push;
      a.vy -= dy * push;
      b.vx += dx * push;
      b.vy += dy * push;
    }
  }
}

// The end with fewer links does most of the moving, so hubs hold still and leaves gather round.
function attract(springs, length, heat) {
  for (const [a, b] of springs) {
    const dx = b.x + b.vx - a.x - a.vx;
    const dy = b.y + b.vy - a.y - a.vy;
    const rest = length + a.radius + b.radius;
    const pull = ((1 - rest / (Math.hypot(dx, dy) || 1)) * heat) / Math.min(a.degree, b.degree);
    const share = b.degree / (a.degree + b.degree);
    a.vx += dx * pull * share;
    a.vy += dy * pull * share;
    b.vx -= dx * pull * (1 - share);
    b.vy -= dy * pull * (1 - share);
  }
}

// The main group takes the shape of the screen. It only grows, so nothing comes to overlap.
function stretchTo(aspect, nodes) {
  const { width, height } = boundsOf(nodes);
  const factor = (aspect * height) / width;
  for (const node of nodes) {
    if (factor > 1) node.x *= Math.min(factor, MOST_STRETCH);
    else node.y *= Math.min(1 / factor, MOST_STRETCH);
  }
}

// Centred rows, the biggest group first, at the row width that lets the whole be drawn largest.
function pack(boxes, aspect) {
  const widest = Math.max(...boxes.map((box) => box.width)) + MARGIN.x;
  const span = (rows) =>
    Math.max(
      ...rows.map((row) => row.width / aspect),
      rows.reduce((sum, row) => sum + row.height, 0),
    );
  const [rows] = Array.from({ length: 30 }, (_, n) => rowsOf(boxes, widest * 1.12 ** n)).sort(
    (a, b) => span(a) - span(b),
  );
  let top = 0;
  for (const row of rows) {
    let left = -row.width / 2;
    for (const box of row.boxes) {
      for (const node of box.nodes) {
        node.x += left + MARGIN.x / 2 - box.left;
        node.y += top + (row.height - box.height) / 2 - box.top;
      }
      left += box.width + MARGIN.x;
    }
    top += row.height;
  }
}

function rowsOf(boxes, limit) {
  const rows = [];
  for (const box of boxes) {
    const [width, height] = [box.width + MARGIN.x, box.height + MARGIN.y];
    let row = rows.at(-1);
    if (!row || row.width + width > limit || height < row.height / 3) {
      rows.push((row = { boxes: [], width: 0, height: 0 }));
    }
    row.boxes.push(box);
    row.width += width;
    row.height = Math.max(row.height, height);
  }
  return rows;
}
