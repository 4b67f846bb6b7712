// What is in the picture of one shot: its solids, lines and labels, and the places to look at it from.

/** The legend: each layer's colour and words. */
const LAYERS = {
  target: [[226, 222, 210], "target, as judged"],
  counted: [[80, 220, 130], "hit that counted"],
  lost: [[255, 95, 85], "hit that did not count"],
  crossed: [[255, 208, 80], "in its way at the slider's time"],
  seen: [[80, 165, 255], "in the client's view, rebuilt"],
  arrival: [[200, 150, 240], "on arrival"],
  others: [[135, 150, 175], "others"],
  cover: [[176, 138, 98], "moving cover"],
  blocker: [[255, 140, 70], "what blocked it"],
  trace: [[255, 208, 80], "trace"],
  beam: [[90, 235, 255], "beam"],
  swing: [[255, 208, 80], "swing"],
  blast: [[255, 150, 60], "blast"],
};
/** The words for each way in which something can stand before the target. */
const BLOCKS = { blocked: "blocked by", sheltered: "sheltered by", ended: "ended on" };
const LEVEL_COLOUR = [92, 102, 120];
const WHITE = [255, 255, 255];
/** Centimetres around the shot in which the level that other shots have found is drawn, and the most pieces of it. */
const LEVEL_RANGE = 3000;
const MAX_SHARED_PIECES = 2500;
/** Centimetres within which two poses are drawn as one. */
const SAME_POSE = 1;
const centresOf = boxes => boxes.map(box => box.centre);

/** Ten numbers are a wall, and nine a triangle. */
function pieceOf(numbers) {
  if (numbers.length === 10) return { ...solidOf(boxesOf(numbers)[0]), isOutlined: true };
  return { faces: [times(3, corner => pointOf(numbers.slice(3 * corner, 3 * corner + 3)))] };
}

function gapToPiece(numbers, point) {
  if (numbers.length === 10) return gapToBox(boxesOf(numbers)[0], point);
  const offs = times(3, axis => {
    const parts = [numbers[axis], numbers[axis + 3], numbers[axis + 6]];
    return point[axis] - clamp(point[axis], Math.min(...parts) / 10, Math.max(...parts) / 10);
  });
  return length(offs);
}

class Picture {
  /** `shot` is as the report has it, and `level` is what all of its shots have found. */
  constructor(shot, level, shooter) {
    Object.assign(this, { shot, shooter });
    this.bodies = shot.bodies.map(body => ({ ...body, boxes: boxesOf(body.rewound) }));
    this.subject = shot.hasSubject ? this.bodies[0] : undefined;
    const motion = (this.subject?.motion ?? []).map(([time, boxes]) => [time, boxesOf(boxes)]);
    this.keys = [[0, this.subject?.boxes ?? []], ...motion.filter(([time]) => time)].sort((a, b) => a[0] - b[0]);
    this.seen = boxesOf(shot.seen ?? []);
    this.muzzle = pointOf(shot.muzzle ?? [0, 0, 0]);
    this.paths = shot.paths.map(({ corners, heading }) => ({ corners: corners.map(pointOf), heading: heading && pointOf(heading) }));
    [this.marks, this.otherMarks] = [shot.marks, shot.otherMarks].map(marks =>
      marks.map(mark => ({ ...mark, points: mark.points.map(pointOf), radius: mark.radius / 10 })));
    this.contacts = shot.contacts.map(([name, role, point, victim]) => ({ name, role, victim, point: pointOf(point) }));
    this.blocks = this.contacts.filter(({ role }) => role in BLOCKS);
    this.gap = shot.gap && { ...shot.gap, ends: shot.gap.ends.map(pointOf) };
    const shown = this.subject?.boxes ?? this.seen;
    this.centre = shown.length ? middle(centresOf(shown)) : this.paths[0]?.corners.at(-1) ?? this.muzzle;
    this.pieces = this.findPieces(level);
    const margin = shot.radius / 10 + 1;
    const isBlocker = piece => this.blocks.some(({ point }) => piece.faces.some(face => touches(face, point, margin)));
    this.level = this.pieces.map(pieceOf).map(piece => ({ ...piece, isBlocker: isBlocker(piece) }));
  }

  findPieces(level) {
    const own = new Set(this.shot.level.map(piece => (Array.isArray(piece) ? piece : level.pieces[piece])));
    const place = this.blocks[0]?.point ?? this.centre;
    const shared = level.shared.map(number => level.pieces[number]).filter(piece => !own.has(piece));
    const near = shared.map(piece => [gapToPiece(piece, place), piece]).filter(([gap]) => gap < LEVEL_RANGE);
    const nearest = near.sort((a, b) => a[0] - b[0]).slice(0, MAX_SHARED_PIECES).map(([, piece]) => piece);
    // Had a piece been on the shot's way at the time, it would be among its own.
    const legs = this.paths.length ? this.paths.slice(0, 16).flatMap(path => pairs(path.corners).slice(-4)) : [[this.muzzle, this.centre]];
    const isInTheWay = piece => pieceOf(piece).faces.some(face => legs.some(leg => separates(face, ...leg)));
    return [...own, ...nearest.filter(piece => !isInTheWay(piece))];
  }

  /** The milliseconds from the judged time between which the subject can be shown. */
  times() {
    return [this.keys[0][0], this.keys.at(-1)[0]];
  }

  poseAt(time) {
    const next = this.keys.findIndex(([key]) => key >= time);
    if (next <= 0) return this.keys.at(next)[1];
    const [[from, before], [to, after]] = this.keys.slice(next - 1, next + 1);
    return blendBoxes(before, after, (time - from) / (to - from));
  }

  /** Lists of solids, lines, dots and labels, each of which names its layer. `eyesOf` may name a player who looks. */
  contents(time, eyesOf) {
    const contents = { bodies: [], ghosts: [], veils: [], lines: [], dots: [], labels: [], shadows: [] };
    this.addPaths(contents, time);
    this.marks.forEach(mark => this.addMark(contents, mark, true));
    this.otherMarks.forEach(mark => this.addMark(contents, mark, false));
    const isShown = body => body !== this.subject || eyesOf !== "victim";
    this.bodies.filter(isShown).forEach(body => this.addBody(contents, body, time));
    if (eyesOf) return contents;
    const shown = this.poseAt(time);
    this.addGhost(contents, "seen", this.seen, shown);
    this.addGhost(contents, "arrival", this.keys.at(-1)[1], shown);
    return contents;
  }

  layerOf(body, part) {
    const isIt = ([character, hitbox]) => character === body.name && hitbox === part;
    if (this.shot.counted.some(isIt)) return "counted";
    if (this.shot.found.some(isIt)) return "lost";
    if (this.shot.claimed.some(isIt) && !(body === this.subject && this.seen.length)) return "lost";
    if (body === this.subject) return "target";
    if (this.blocks.some(({ name }) => name === body.name)) return "blocker";
    return body.parts[0]?.[1] === "cover" ? "cover" : "others";
  }

  /** At another time than the judged one, a box lights up if the words name it for that time, or it is on a bullet's line. */
  layerWhenMoved(box, part, time) {
    if (time === this.shot.shift && part === this.shot.shiftedPart) return "crossed";
    const lines = this.paths.map(({ corners, heading }) => [corners.at(-2) ?? corners[0], heading ?? corners.at(-1)]);
    return lines.some(ends => entersBox(box, ends, this.shot.radius / 10 + 0.3)) ? "crossed" : "target";
  }

  addBody(contents, body, time) {
    const boxes = body === this.subject ? this.poseAt(time) : body.boxes;
    const isCover = body.parts[0]?.[1] === "cover";
    boxes.forEach((box, index) => {
      const [part, shape] = body.parts[index] ?? [];
      const layer = body === this.subject && time ? this.layerWhenMoved(box, part, time) : this.layerOf(body, part);
      contents.bodies.push({ ...solidOf(box, shape), layer, isCover, isOutlined: true });
    });
    if (isCover || !boxes.length) return;
    const centre = middle(centresOf(boxes));
    const top = Math.max(...boxes.map(box => box.centre[2] + Math.min(...box.extent)));
    const splash = this.shot.splashes.find(([name]) => name === body.name);
    const shelter = this.contacts.find(({ victim, role }) => victim === body.name && ["sheltered", "spared"].includes(role));
    let hurt = shelter ? `, ${shelter.role}` : "";
    if (splash) hurt = splash[1] === null ? ", already dead" : `, ${splash[1]} from the blast`;
    const layer = body === this.subject ? "target" : "others";
    contents.labels.push({ point: [centre[0], centre[1], top + 8], text: body.name + (body.isDead ? ", dead" : hurt), layer });
    contents.shadows.push(centre);
  }

  addGhost(contents, layer, boxes, shown) {
    if (boxes.every((box, index) => shown[index] && distance(box.centre, shown[index].centre) < SAME_POSE)) return;
    boxes.forEach((box, index) => {
      const [part, shape] = this.subject?.parts[index] ?? [];
      const isIt = ([character, hitbox]) => character === this.subject?.name && hitbox === part;
      const isLost = layer === "seen" && this.shot.claimed.some(isIt) && !this.shot.found.some(isIt);
      const opacity = isLost ? 0.75 : { seen: 0.4, arrival: 0.2 }[layer];
      contents.ghosts.push({ ...solidOf(box, shape), layer: isLost ? "lost" : layer, opacity, isOutlined: layer === "seen", isBackdrop: layer === "arrival" });
    });
  }

  addPaths(contents, time) {
    const { lines, dots, labels } = contents;
    const width = this.paths.length > 1 ? 1.2 : 2.2;
    const block = this.shot.hits.length ? undefined : this.blocks[0];
    if (block) labels.push({ point: block.point, text: `${BLOCKS[block.role]} ${block.name}`, layer: "blocker" });
    for (const { corners, heading } of this.paths) {
      lines.push({ corners, width, layer: "trace" });
      const end = corners.at(-1);
      const leadsOn = heading && this.gap && this.paths.length === 1 && dot(minus(this.gap.ends[0], end), minus(heading, end)) > 0;
      if (leadsOn) lines.push({ corners: [end, this.gap.ends[0]], width: 1, isDashed: true, layer: "trace" });
      if (this.shot.radius > 10) contents.bodies.push({ ...ball(end, this.shot.radius / 10), layer: "trace" });
    }
    for (const { name, role, point } of this.contacts) {
      const isBlock = role in BLOCKS;
      dots.push({ point, radius: isBlock ? 7 : 3, layer: isBlock ? "blocker" : "trace" });
      if (role === "pierced") labels.push({ point, text: `through ${name}`, layer: "trace" });
    }
    const layer = this.shot.counted.length ? "counted" : "lost";
    for (const point of time ? [] : this.shot.hits) dots.push({ point: pointOf(point), radius: 4.5, layer });
    for (const [, , point] of this.shot.splashes) dots.push({ point: pointOf(point), radius: 4, layer: "blast" });
    if (this.gap?.label && !time) {
      lines.push({ corners: this.gap.ends, width: 2, layer: "trace", colour: WHITE });
      labels.push({ point: middle(this.gap.ends), text: this.gap.label, layer: "trace", colour: WHITE });
      dots.push(...this.gap.ends.map(point => ({ point, radius: 2.5, layer: "trace", colour: WHITE })));
    }
    dots.push({ point: this.muzzle, radius: 4, layer: "trace" });
    labels.push({ point: this.muzzle, text: this.shooter ?? "muzzle", layer: "trace" });
  }

  /** A mark that `isJudged` is of the step that the words are about. */
  addMark({ veils, lines, dots, labels }, { kind, points, hilt, radius, degrees }, isJudged) {
    if (kind === "line") lines.push({ corners: points, width: 1.2, layer: "trace" });
    if (kind === "beam") lines.push(...[[11, 0.25], [4, 1]].map(([width, opacity]) => ({ corners: points, width, opacity, layer: "beam" })));
    if (kind === "impact") dots.push({ point: points[0], radius: 3, layer: "trace" });
    if (kind === "cone" || kind === "arc") {
      const shape = kind === "cone" ? coneOf(...points, degrees) : fanOf(points, hilt / 10, radius);
      veils.push({ ...shape.solid, opacity: kind === "arc" && isJudged ? 0.55 : 0.16, layer: "swing" });
      lines.push(...shape.lines.map(corners => ({ corners, width: isJudged ? 1.4 : 0.4, layer: "swing" })));
    }
    if (kind === "blast") dots.push({ point: points[0], radius: 7, layer: "blast" });
    if (kind === "blast" && !isJudged) labels.push({ point: points[0], text: "its blast, at another time", layer: "blast" });
    if (kind === "blast" && isJudged) {
      veils.push({ ...ball(points[0], radius, 48), opacity: 0.13, layer: "blast" });
      lines.push({ corners: circle(points[0], UP, radius, 48), width: 1.2, layer: "blast" });
    }
  }

  /** The points that the level must not hide. */
  sights() {
    const figures = [this.subject?.boxes ?? [], this.seen].filter(boxes => boxes.length);
    const blasts = this.marks.filter(mark => mark.kind === "blast").map(mark => add(mark.points[0], UP, 10));
    return [...figures.map(boxes => middle(centresOf(boxes))), ...blasts];
  }

  /** The point of the first bullet's last leg that is nearest to the target, if it has one. */
  nearestOfPath() {
    const [from, to] = this.paths[0]?.corners.slice(-2) ?? [];
    if (!to) return [];
    const leg = minus(to, from);
    return [mix(from, to, clamp(dot(minus(this.centre, from), leg) / (dot(leg, leg) || 1), 0, 1))];
  }

  /** The points that tell what happened. */
  keyPoints() {
    const around = (point, radius) => cuboidFaces([radius, radius, radius]).flat().map(corner => add(point, corner));
    const figure = boxes => boxes.flatMap(box => around(box.centre, Math.min(length(box.extent), 25)));
    const isNear = boxes => boxes.length && distance(middle(centresOf(boxes)), this.centre) < 600;
    const hurt = this.bodies.filter(body => this.shot.splashes.some(([name]) => name === body.name));
    const figures = [this.subject?.boxes ?? [], ...hurt.map(body => body.boxes), ...[this.seen, this.keys.at(-1)[1]].filter(isNear)];
    const areas = [...this.marks, ...this.otherMarks.filter(mark => mark.kind === "arc")].flatMap(({ kind, points, radius, degrees }) => {
      if (kind === "cone") return coneOf(...points, degrees).lines.flat();
      if (kind === "blast") return this.shot.claimed.length ? [] : circle(points[0], UP, radius);
      return kind === "arc" ? points : [];
    });
    const blocks = this.shot.hits.length ? [] : this.blocks.slice(0, 1).flatMap(({ point }) => around(point, 120));
    const points = [...figures.flatMap(figure), ...areas, ...blocks, ...(this.gap?.ends ?? this.nearestOfPath())];
    return points.length ? points : around(this.centre, 150);
  }

  /** Each place to look from, by its name. `aspect` is the picture's width over its height. */
  cameras(aspect) {
    const leg = this.paths[0]?.corners.slice(-2) ?? [];
    const isArea = this.marks.some(({ kind }) => ["cone", "arc", "blast"].includes(kind));
    const isOnLeg = leg.length === 2 && distance(...leg) > 1;
    const way = unit(isOnLeg ? minus(leg[1], leg[0]) : minus(this.centre, this.muzzle));
    const [yaw, pitch] = [Math.atan2(way[1], way[0]), clamp(Math.asin(way[2]), -1.5, 1.5)];
    const points = this.keyPoints();
    const flown = [...this.paths.flatMap(path => path.corners), ...this.otherMarks.flatMap(mark => mark.points)];
    const reach = 1.5 * distance(this.muzzle, this.centre) + 500;
    const whole = [...points, this.muzzle, ...flown.filter(point => distance(point, this.muzzle) < reach)];
    // From the line itself, a hit and a miss cannot be mistaken.
    const abreast = isOnLeg ? add(leg[1], way, dot(minus(this.centre, leg[1]), way)) : this.centre;
    return {
      "Close up": this.closeUp(points, way, isArea, aspect),
      "Along the shot": { focus: abreast, yaw, pitch, range: 420 },
      "Whole shot": fit(whole, middle([this.muzzle, this.centre]), yaw + 1.1, -0.6, aspect),
      ...this.playersCameras(),
    };
  }

  /** From the muzzle, and from the victim's highest box when the shot arrived. */
  playersCameras() {
    if (!this.subject?.boxes.length || this.shot.showsArrival) return {};
    const eye = centresOf(this.keys.at(-1)[1]).reduce((highest, centre) => (centre[2] > highest[2] ? centre : highest));
    const between = (from, focus) => {
      const way = unit(minus(focus, from));
      return { focus, yaw: Math.atan2(way[1], way[0]), pitch: clamp(Math.asin(way[2]), -1.5, 1.5), range: distance(from, focus) };
    };
    const caption = `From where ${this.subject.name} was when it arrived. `;
    return {
      "As the shooter saw it": { ...between(this.muzzle, this.centre), eyesOf: "shooter", caption: "From the muzzle, as it was judged. " },
      "As the victim saw it": { ...between(eye, this.muzzle), eyesOf: "victim", caption },
    };
  }

  /** From one side of the shot's `way`: one that is clear of walls, faces an arc, and sets the client's view apart. */
  closeUp(points, way, isArea, aspect) {
    const block = this.shot.hits.length ? undefined : this.blocks[0];
    const depths = points.map(point => dot(point, way));
    // Things that are far apart along the line of fire are seen along it, so that the first is large.
    const aside = clamp(700 / (Math.max(...depths) - Math.min(...depths)), 0.3, 1);
    const arc = this.marks.find(({ kind }) => kind === "arc");
    const pitch = isArea ? (arc ? -0.8 : -0.55) : clamp(Math.asin(way[2]) * (1 - aside) - 0.24 * aside, -1.2, 0.6);
    const turns = isArea ? [1.25, -1.25] : [0.55 * aside, -0.55 * aside];
    const views = turns.map(turn => fit(points, block?.point ?? this.centre, Math.atan2(way[1], way[0]) + turn, pitch, aspect));
    const shift = this.seen.length ? unit(minus(middle(centresOf(this.seen)), this.centre)) : [0, 0, 0];
    const merit = view => {
      const { eye, right, forward } = new Camera(view, 1, 1);
      const walls = this.level.filter(piece => !piece.isBlocker && piece.faces.some(face => separates(face, eye, this.centre)));
      const faceOn = arc ? Math.abs(dot(forward, normalOf(arc.points))) : 0;
      return Math.abs(dot(shift, right)) + 4 * faceOn - walls.length;
    };
    return merit(views[1]) > merit(views[0]) ? views[1] : views[0];
  }
}

/** The nearest camera that has all of `points` in view. It orbits at the depth of `pivot`. */
function fit(points, pivot, yaw, pitch, aspect) {
  const axes = new Camera({ focus: [0, 0, 0], yaw, pitch, range: 0 }, 1, 1);
  const local = points.map(point => axes.local(point));
  const place = (axis, tangent) => {
    const high = local.reduce((most, point) => Math.max(most, point[axis] - tangent * point[2]), -Infinity);
    const low = local.reduce((least, point) => Math.min(least, point[axis] + tangent * point[2]), Infinity);
    return { centre: (high + low) / 2, depth: (low - high) / 2 / tangent };
  };
  const [level, upright] = [place(0, HALF_VIEW * aspect * 0.88), place(1, HALF_VIEW * 0.84)];
  const depth = axes.local(pivot)[2];
  const focus = add(add(scaled(axes.right, level.centre), axes.up, upright.centre), axes.forward, depth);
  return { focus, yaw, pitch, range: Math.max(depth - Math.min(level.depth, upright.depth), 150) };
}

