// Vectors as arrays. Space is Unreal's: centimetres, left-handed, with Z up.

const UP = [0, 0, 1];
const add = (a, b, scale = 1) => a.map((part, axis) => part + b[axis] * scale);
const minus = (a, b) => add(a, b, -1);
const scaled = (a, scale) => a.map(part => part * scale);
const dot = (a, b) => a.reduce((sum, part, axis) => sum + part * b[axis], 0);
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const mix = (a, b, share) => add(a, minus(b, a), share);
const length = a => Math.hypot(...a);
const distance = (a, b) => length(minus(a, b));
const unit = a => scaled(a, 1 / (length(a) || 1));
const middle = points => points.reduce((sum, point) => add(sum, point, 1 / points.length), [0, 0, 0]);
const clamp = (number, least, most) => Math.max(least, Math.min(most, number));
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const pairs = items => items.slice(1).map((item, index) => [items[index], item]);

/** `turn` is a quaternion, with W last. */
function rotate(turn, point) {
  const twist = scaled(cross(turn, point), 2);
  return add(add(point, twist, turn[3]), cross(turn, twist));
}

/** Two unit vectors at right angles to `axis` and to each other. The first is level. */
function across(axis) {
  const right = Math.hypot(axis[0], axis[1]) > 1e-4 ? unit(cross(UP, axis)) : [0, 1, 0];
  return [right, cross(axis, right)];
}

/** The part of a convex polygon on the side of a plane where `height` is positive. */
function clip(corners, height) {
  return corners.flatMap((corner, index) => {
    const next = corners[(index + 1) % corners.length];
    const [here, there] = [height(corner), height(next)];
    const kept = here >= 0 ? [corner] : [];
    return here >= 0 === there >= 0 ? kept : [...kept, mix(corner, next, here / (here - there))];
  });
}

