// The 3D view of one shot, as wireframes on a 2D canvas. Space is Unreal's: left-handed, Z up.

const LAYERS = {
  seen: ["#5aa9ff", "as the shooter saw"],
  rewound: ["#5fd08a", "as rewound"],
  arrival: ["#ff7b72", "on arrival"],
  scrubbed: ["#ffffff", "at the slider's time"],
  others: ["#c792ea", "others"],
  cover: ["#6b7686", "cover"],
  trace: ["#f2c14e", "trace"],
};
const add = (a, b, scale = 1) => a.map((part, axis) => part + b[axis] * scale);
const dot = (a, b) => a.reduce((sum, part, axis) => sum + part * b[axis], 0);
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const mix = (a, b, share) => add(a, add(b, a, -1), share);
const unit = a => a.map(part => part / (Math.hypot(...a) || 1));

function unpack(numbers) {
  const part = (at, length, scale) => numbers.slice(at, at + length).map(number => number / scale);
  return Array.from({ length: numbers.length / 10 }, (_, index) =>
    ({ centre: part(index * 10, 3, 10), turn: unit(part(index * 10 + 3, 4, 1000)), extent: part(index * 10 + 7, 3, 10) }));
}

/** Pairs of points, in the shape's own frame. */
function edges(shape, [x, y, z]) {
  if (shape !== "sphere" && shape !== "capsule") {
    const corner = bits => [bits & 1 ? x : -x, bits & 2 ? y : -y, bits & 4 ? z : -z];
    return [0, 1, 2, 3, 4, 5, 6, 7].flatMap(bits => [1, 2, 4].filter(bit => !(bits & bit)).map(bit => [corner(bits), corner(bits | bit)]));
  }
  const half = shape === "capsule" ? Math.max(z - x, 0) : 0;
  const rings = [(c, s) => [c, s, half], (c, s) => [c, s, -half], (c, s) => [c, 0, s + Math.sign(s) * half], (c, s) => [0, c, s + Math.sign(s) * half]];
  const point = (ring, step) => ring(Math.cos((step + 0.5) / 10 * Math.PI) * x, Math.sin((step + 0.5) / 10 * Math.PI) * x);
  return rings.flatMap(ring => Array.from({ length: 20 }, (_, step) => [point(ring, step), point(ring, step + 1)]));
}

function place({ centre, turn }, point) {
  const twist = cross(turn, point).map(part => 2 * part);
  return add(add(add(centre, point), twist, turn[3]), cross(turn, twist));
}

class Viewer {
  constructor(canvas) {
    Object.assign(this, { canvas, pen: canvas.getContext("2d"), hidden: new Set(), time: 0 });
    canvas.onpointerdown = event => canvas.setPointerCapture(event.pointerId);
    canvas.onpointermove = event => {
      if (!event.buttons) return;
      this.yaw += event.movementX / 150;
      this.pitch = Math.max(-1.5, Math.min(1.5, this.pitch - event.movementY / 150));
      this.draw();
    };
    canvas.addEventListener("wheel", event => {
      event.preventDefault();
      this.distance = Math.max(30, Math.min(30000, this.distance * Math.exp(event.deltaY / 600)));
      this.draw();
    }, { passive: false });
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  /** Looks at the subject from beside the shooter's line. Returns the times that it can be scrubbed between. */
  show(shot) {
    const subject = shot.bodies?.[0], path = shot.paths?.[0] ?? [[0, 0, 0]];
    const rewound = unpack(subject?.rewound ?? []), motion = (subject?.motion ?? []).map(([time, boxes]) => [time, unpack(boxes)]);
    const middle = boxes => boxes.reduce((sum, box) => add(sum, box.centre, 1 / boxes.length), [0, 0, 0]);
    const then = rewound.length ? middle(rewound) : path[0], now = motion.length ? middle(motion.at(-1)[1]) : then;
    const line = add(path.at(-1), path[0], -1), moved = Math.hypot(...add(now, then, -1));
    const keys = [[0, rewound], ...motion.filter(([time]) => time)].sort((a, b) => a[0] - b[0]);
    Object.assign(this, { shot, keys, time: 0, yaw: Math.atan2(line[1], line[0]) + 0.45, pitch: -0.2, distance: 370 });
    this.focus = add(mix(then, now, moved < 300 ? 0.4 : 0), [0, 0, -10]);
    this.draw();
    return [keys[0][0], keys.at(-1)[0]];
  }

  at(time) {
    const next = Math.max(this.keys.findIndex(([key]) => key >= time), 1), [from, before] = this.keys[next - 1];
    const [to, after] = this.keys[next] ?? [from + 1, before], share = (time - from) / (to - from);
    return before.map(({ centre, turn, extent }, index) => {
      const other = after[index], nearer = other.turn.map(part => dot(turn, other.turn) < 0 ? -part : part);
      return { centre: mix(centre, other.centre, share), turn: unit(mix(turn, nearer, share)), extent };
    });
  }

  project(point) {
    const forward = [Math.cos(this.yaw) * Math.cos(this.pitch), Math.sin(this.yaw) * Math.cos(this.pitch), Math.sin(this.pitch)];
    const right = [-Math.sin(this.yaw), Math.cos(this.yaw), 0], offset = add(point, this.focus, -1);
    return [dot(offset, right), dot(offset, cross(forward, right)), dot(offset, forward) + this.distance];
  }

  toScreen([x, y, depth]) {
    const { width, height } = this.canvas;
    return [width / 2 + x / depth * height * 1.4, height / 2 - y / depth * height * 1.4];
  }

  lines(colour, width, segments) {
    const NEAR = 10, pen = this.pen;
    Object.assign(pen, { strokeStyle: colour, lineWidth: width * devicePixelRatio }).beginPath();
    for (const segment of segments) {
      const [near, far] = segment.map(point => this.project(point)).sort((a, b) => a[2] - b[2]);
      if (far[2] <= NEAR) continue;
      pen.moveTo(...this.toScreen(near[2] < NEAR ? mix(near, far, (NEAR - near[2]) / (far[2] - near[2])) : near));
      pen.lineTo(...this.toScreen(far));
    }
    pen.stroke();
  }

  boxes(layer, boxes, parts, width = 1, opacity = "ff") {
    const outline = (box, index) => edges(parts?.[index]?.[1], box.extent).map(edge => edge.map(point => place(box, point)));
    if (!this.hidden.has(layer)) this.lines(LAYERS[layer][0] + opacity, width, boxes.flatMap(outline));
  }

  /** The first triangle is filled: if the shot met any, it met that one. */
  level(triangles) {
    if (this.hidden.has("cover")) return;
    const corners = triangles[0].map(point => this.project(point)), pen = this.pen;
    if (corners.every(corner => corner[2] > 10)) {
      Object.assign(pen, { fillStyle: LAYERS.cover[0] + "55" }).beginPath();
      corners.forEach(corner => pen.lineTo(...this.toScreen(corner)));
      pen.fill();
    }
    this.lines(LAYERS.cover[0], 1, triangles.flatMap(([a, b, c]) => [[a, b], [b, c], [c, a]]));
  }

  draw() {
    const { canvas, shot, pen } = this;
    [canvas.width, canvas.height] = [canvas.clientWidth, canvas.clientHeight].map(size => size * devicePixelRatio);
    if (!shot?.bodies) return;
    const [x, y] = this.focus.map(part => Math.round(part / 100) * 100), steps = Array.from({ length: 21 }, (_, step) => step * 100 - 1000);
    if (shot.triangles.length) this.level(shot.triangles);
    else this.lines("#1d232d", 1, steps.flatMap(step => [[[x + step, y - 1000, 0], [x + step, y + 1000, 0]], [[x - 1000, y + step, 0], [x + 1000, y + step, 0]]]));
    // A floor's edges are kilometres away.
    this.boxes("cover", unpack(shot.walls).filter(wall => Math.min(wall.extent[0], wall.extent[1]) < 1e4));
    shot.bodies.slice(1).forEach(({ rewound, parts }) => this.boxes(parts[0]?.[1] === "cover" ? "cover" : "others", unpack(rewound), parts));

    const { name, parts } = shot.bodies[0] ?? {}, rewound = this.at(0);
    this.boxes("arrival", this.keys.at(-1)[1], parts, 1, "aa");
    if (shot.knowsSeen) this.boxes("seen", shot.seen ? unpack(shot.seen) : rewound, parts, shot.seen ? 1 : 3.5, shot.seen ? "ff" : "77");
    this.boxes("rewound", rewound, parts);
    if (this.time) this.boxes("scrubbed", this.at(this.time), parts);
    if (this.hidden.has("trace")) return;
    rewound.forEach((box, index) => {
      if (shot.hits.some(hit => hit.character === name && hit.box === parts[index][0])) this.boxes("trace", [box], [parts[index]], 2);
    });
    this.lines(LAYERS.trace[0], shot.paths.length > 1 ? 0.8 : 1.5, shot.paths.flatMap(path => path.slice(1).map((end, index) => [path[index], end])));
    for (const point of shot.hits.map(({ location: { x, y, z } }) => this.project([x, y, z])).filter(point => point[2] > 10)) {
      Object.assign(pen, { fillStyle: "#fff" }).beginPath();
      pen.arc(...this.toScreen(point), 3.5 * devicePixelRatio, 0, 7);
      pen.fill();
    }
  }
}
