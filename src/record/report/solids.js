// The faces of each shape. A face is a list of corners.

const ROUND_SIDES = 20;
const pointOf = millimetres => scaled(millimetres, 0.1);

/** Ten numbers for each: its centre, quaternion and half sizes. */
function boxesOf(numbers) {
  const part = (box, from, to) => numbers.slice(box * 10 + from, box * 10 + to);
  return times(Math.floor(numbers.length / 10), box =>
    ({ centre: pointOf(part(box, 0, 3)), turn: unit(part(box, 3, 7)), extent: pointOf(part(box, 7, 10)) }));
}

function blendBoxes(before, after, share) {
  return before.map((box, index) => {
    const other = after[index] ?? box;
    const nearer = scaled(other.turn, dot(box.turn, other.turn) < 0 ? -1 : 1);
    return { centre: mix(box.centre, other.centre, share), turn: unit(mix(box.turn, nearer, share)), extent: box.extent };
  });
}

function inFrameOf({ centre, turn }, point) {
  return rotate([-turn[0], -turn[1], -turn[2], turn[3]], minus(point, centre));
}

/** How far `point` is outside a box. */
function gapToBox(box, point) {
  return length(inFrameOf(box, point).map((part, axis) => Math.max(Math.abs(part) - box.extent[axis], 0)));
}

/** Whether the line between two points enters a box that is grown by `margin`. */
function entersBox(box, ends, margin) {
  const within = (left, axis) =>
    [1, -1].reduce((rest, side) => clip(rest, end => box.extent[axis] + margin - side * end[axis]), left);
  return [0, 1, 2].reduce(within, ends.map(end => inFrameOf(box, end))).length > 0;
}

function circle(centre, axis, radius, sides = ROUND_SIDES) {
  const [right, up] = across(axis);
  const at = angle => add(add(centre, right, Math.cos(angle) * radius), up, Math.sin(angle) * radius);
  return times(sides + 1, side => at((side / sides) * 2 * Math.PI));
}

/** The faces between each ring and the next. */
function skin(rings) {
  const band = ([ring, next]) => times(ring.length - 1, side => [ring[side], ring[side + 1], next[side + 1], next[side]]);
  return pairs(rings).flatMap(band);
}

/** The rings of a sphere from one angle off `axis` to another. */
function dome(centre, axis, radius, [from, to], sides = ROUND_SIDES) {
  const ring = angle => circle(add(centre, axis, Math.cos(angle) * radius), axis, Math.sin(angle) * radius, sides);
  const bands = Math.ceil(sides / 4);
  return times(bands + 1, band => ring(from + ((to - from) * band) / bands));
}

function capsuleFaces(radius, halfLength, sides = ROUND_SIDES) {
  const top = dome([0, 0, halfLength], UP, radius, [0, Math.PI / 2], sides);
  return skin([...top, ...dome([0, 0, -halfLength], UP, radius, [Math.PI / 2, Math.PI], sides)]);
}

function cuboidFaces([x, y, z]) {
  const corner = bits => [bits & 1 ? x : -x, bits & 2 ? y : -y, bits & 4 ? z : -z];
  return [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]].map(face => face.map(corner));
}

/** A solid has `faces`. One that is closed also has a point `inside`, which tells their fronts from their backs. */
function solidOf(box, shape) {
  const [radius, , halfHeight] = box.extent;
  const isRound = shape === "sphere" || shape === "capsule";
  const faces = isRound ? capsuleFaces(radius, shape === "capsule" ? Math.max(halfHeight - radius, 0) : 0) : cuboidFaces(box.extent);
  return { faces: faces.map(face => face.map(corner => add(box.centre, rotate(box.turn, corner)))), inside: box.centre, isRound };
}

function ball(centre, radius, sides = ROUND_SIDES) {
  return { faces: capsuleFaces(radius, 0, sides).map(face => face.map(corner => add(centre, corner))), inside: centre, isRound: true };
}

/** The solid of a swing's cone, and the lines that show its shape. */
function coneOf(apex, tip, degrees) {
  const [axis, range] = [unit(minus(tip, apex)), distance(tip, apex)];
  const rings = dome(apex, axis, range, [0, (degrees / 360) * Math.PI], 40);
  const rim = rings.at(-1);
  const rib = side => [...rings.map(ring => ring[side]), apex];
  const solid = { faces: skin([...rings, rim.map(() => apex)]), inside: mix(apex, tip, 0.5), isRound: true };
  return { solid, lines: [rim, ...[0, 10, 20, 30].map(rib)] };
}

/** The flat fan that a blade covers, between its two rounded ends. */
function fanOf([pivot, from, to], hilt, radius) {
  const edge = reach => times(9, step => add(pivot, unit(minus(mix(from, to, step / 8), pivot)), reach));
  const [inner, outer] = [Math.max(hilt - radius, 0), distance(from, pivot) + radius].map(edge);
  return { solid: { faces: skin([inner, outer]) }, lines: [[...outer, ...inner.toReversed(), outer[0]]] };
}

function normalOf(face) {
  const spokes = face.map(corner => minus(corner, face[0]));
  return unit(pairs(spokes).reduce((sum, [spoke, next]) => add(sum, cross(spoke, next)), [0, 0, 0]));
}

/** Whether a face comes within `margin` of `point`. */
function touches(face, point, margin) {
  const normal = normalOf(face);
  const isInside = ([from, to]) => dot(unit(cross(normal, minus(to, from))), minus(point, from)) >= -margin;
  const isOnPlane = length(normal) > 0 && Math.abs(dot(normal, minus(point, face[0]))) <= margin;
  return isOnPlane && pairs([...face, face[0]]).every(isInside);
}

/** Whether a face lies between two points. */
function separates(face, from, to) {
  const normal = normalOf(face);
  const [here, there] = [from, to].map(point => dot(normal, minus(point, face[0])));
  return here * there < 0 && touches(face, mix(from, to, here / (here - there)), 0.1);
}

