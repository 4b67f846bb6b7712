// Drawing lit solids with a depth buffer. It needs no graphics card, so a report looks the same everywhere.

const NEAR = 8;
/** The tangent of half of the view's height. */
const HALF_VIEW = 0.36;
const SUN = unit([0.45, 0.3, 0.85]);
const SKY = [27, 33, 45];
/** Centimetres beyond the focus over which the level fades into the sky. */
const HAZE = 3200;
const SHADOW_RADIUS = 55;

class Camera {
  constructor({ focus, yaw, pitch, range }, width, height) {
    this.forward = [Math.cos(yaw) * Math.cos(pitch), Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch)];
    [this.right, this.up] = across(this.forward);
    this.eye = add(focus, this.forward, -range);
    Object.assign(this, { range, width, height, zoom: height / 2 / HALF_VIEW });
  }

  turn(vector) {
    return [dot(vector, this.right), dot(vector, this.up), dot(vector, this.forward)];
  }

  /** Right, up and depth. */
  local(point) {
    return this.turn(minus(point, this.eye));
  }

  /** Pixels, and one over the depth. */
  onScreen([x, y, depth]) {
    return [this.width / 2 + (x / depth) * this.zoom, this.height / 2 - (y / depth) * this.zoom, 1 / depth];
  }

  /** The part of a polygon or a line that is in view, on the screen. */
  project(corners) {
    const wide = this.width / 2 / this.zoom;
    const planes = [[0, 0, 1, -NEAR], [1, 0, wide, 0], [-1, 0, wide, 0], [0, 1, HALF_VIEW, 0], [0, -1, HALF_VIEW, 0]];
    const within = (left, plane) => clip(left, corner => dot(corner, plane) + plane[3]);
    return planes.reduce(within, corners.map(corner => this.local(corner))).map(corner => this.onScreen(corner));
  }
}

/** For each pixel, the nearest face of some solids. */
class Layer {
  constructor(camera, solids) {
    this.camera = camera;
    this.nearness = new Float32Array(camera.width * camera.height);
    this.numbers = new Int32Array(camera.width * camera.height);
    // Number 0 is no face.
    this.faces = [null];
    for (const solid of solids) solid.faces.forEach(face => this.add(solid, face));
  }

  add(solid, face) {
    const { camera } = this;
    const toEye = minus(camera.eye, face[0]);
    let normal = normalOf(face);
    if (dot(normal, solid.inside ? minus(face[0], solid.inside) : toEye) < 0) normal = scaled(normal, -1);
    const corners = dot(normal, toEye) > 0 ? camera.project(face) : [];
    if (corners.length < 3) return;
    const light = 0.42 + 0.38 * Math.max(dot(normal, SUN), 0) + 0.28 * Math.max(-dot(normal, camera.forward), 0);
    const flattest = normal.map(Math.abs).indexOf(Math.max(...normal.map(Math.abs)));
    this.faces.push({ solid, colour: scaled(solid.colour, light), flattest, isFloor: normal[2] > 0.7 });
    this.fill(corners, scaled(camera.turn(normal), -1 / dot(normal, toEye)));
  }

  /** One over the depth is linear on the screen, with the slopes of `plane`. */
  fill(corners, plane) {
    const { width, height, zoom } = this.camera;
    const { nearness, numbers } = this;
    const number = this.faces.length - 1;
    const edges = pairs([...corners, corners[0]]);
    const heights = corners.map(corner => corner[1]);
    const end = Math.min(Math.round(Math.max(...heights)), height);
    for (let y = Math.max(Math.round(Math.min(...heights)), 0); y < end; y++) {
      let left = width;
      let right = 0;
      for (const [from, to] of edges) {
        if (from[1] <= y + 0.5 === to[1] <= y + 0.5) continue;
        const x = Math.round(from[0] + ((y + 0.5 - from[1]) / (to[1] - from[1])) * (to[0] - from[0]));
        left = Math.max(Math.min(left, x), 0);
        right = Math.min(Math.max(right, x), width);
      }
      const slope = plane[0] / zoom;
      const first = slope * (0.5 - width / 2) + (plane[1] * (height / 2 - y - 0.5)) / zoom + plane[2];
      for (let x = left, pixel = y * width + left; x < right; x++, pixel++) {
        if (first + slope * x <= nearness[pixel]) continue;
        nearness[pixel] = first + slope * x;
        numbers[pixel] = number;
      }
    }
  }

  /** Whether a pixel is on the outline of its solid, or on an edge of a box. */
  isOnEdge(pixel) {
    const { width } = this.camera;
    return this.differs(pixel, pixel - 1) || this.differs(pixel, pixel - width);
  }

  differs(pixel, other) {
    if (other < 0 || this.numbers[pixel] === this.numbers[other]) return false;
    const { solid } = this.faces[this.numbers[pixel]];
    return !solid.isRound || this.faces[this.numbers[other]]?.solid !== solid;
  }
}

/**
 * `level` is opaque, and has squares of a metre. `bodies` are opaque, but show faintly through the level. `ghosts` and
 * `veils` are tints, each with its `opacity`. One that `isBackdrop` leaves the bodies alone.
 * `shadows` are the places under which the floor is darker.
 */
class Rendering {
  constructor(camera, { level, bodies, ghosts, veils, shadows }) {
    Object.assign(this, { camera, shadows });
    [this.level, this.bodies, this.ghosts, this.veils] = [level, bodies, ghosts, veils].map(solids => new Layer(camera, solids));
    this.image = new ImageData(camera.width, camera.height);
    this.colour = new Float32Array(3);
    this.point = new Float64Array(3);
    for (let y = 0; y < camera.height; y++) {
      for (let x = 0; x < camera.width; x++) this.shade(x, y);
    }
  }

  /** Whether nothing opaque is before a point on the screen. */
  shows([x, y, nearness]) {
    const { width, height } = this.camera;
    const pixel = clamp(Math.floor(y), 0, height - 1) * width + clamp(Math.floor(x), 0, width - 1);
    return nearness * 1.004 >= Math.max(this.level.nearness[pixel], this.bodies.nearness[pixel]);
  }

  tint(colour, brightness, opacity) {
    for (let part = 0; part < 3; part++) this.colour[part] += (colour[part] * brightness - this.colour[part]) * opacity;
  }

  shade(x, y) {
    const { level, bodies, colour, image } = this;
    const pixel = y * this.camera.width + x;
    this.tint(SKY, 1, 1);
    if (level.numbers[pixel]) this.shadeLevel(x, y, pixel);
    if (bodies.numbers[pixel]) {
      const opacity = bodies.nearness[pixel] >= level.nearness[pixel] ? 1 : 0.3;
      this.tint(bodies.faces[bodies.numbers[pixel]].colour, bodies.isOnEdge(pixel) ? 0.6 : 1, opacity);
    }
    this.shadeTint(this.ghosts, pixel, 0.4);
    this.shadeTint(this.veils, pixel, 0);
    for (let part = 0; part < 3; part++) image.data[4 * pixel + part] = colour[part];
    image.data[4 * pixel + 3] = 255;
  }

  /** `whenHidden` is the share of it that shows through something opaque. */
  shadeTint(layer, pixel, whenHidden) {
    if (!layer.numbers[pixel]) return;
    const { colour, solid } = layer.faces[layer.numbers[pixel]];
    if (solid.isBackdrop && this.bodies.numbers[pixel]) return;
    const isOutlined = solid.isOutlined && layer.isOnEdge(pixel);
    const isHidden = layer.nearness[pixel] < Math.max(this.level.nearness[pixel], this.bodies.nearness[pixel]);
    const share = isHidden ? whenHidden : 1;
    this.tint(isOutlined ? solid.colour : colour, 1, (isOutlined ? 0.85 : solid.opacity) * share);
  }

  shadeLevel(x, y, pixel) {
    const { eye, forward, right, up, width, height, zoom, range } = this.camera;
    const { level, point } = this;
    const face = level.faces[level.numbers[pixel]];
    const depth = 1 / level.nearness[pixel];
    let squares = 0;
    for (let axis = 0; axis < 3; axis++) {
      const sideways = (right[axis] * (x - width / 2) + up[axis] * (height / 2 - y)) / zoom;
      point[axis] = eye[axis] + (forward[axis] + sideways) * depth;
      if (axis !== face.flattest) squares += Math.floor(point[axis] / 100);
    }
    let brightness = squares & 1 ? 1.05 : 0.95;
    if (face.solid.isOutlined && level.isOnEdge(pixel)) brightness = 1.3;
    for (let index = 0; face.isFloor && index < this.shadows.length; index++) {
      const feet = this.shadows[index];
      const off = ((point[0] - feet[0]) ** 2 + (point[1] - feet[1]) ** 2) / SHADOW_RADIUS ** 2;
      if (off < 1 && point[2] < feet[2]) brightness *= 0.6 + 0.4 * off;
    }
    this.tint(face.colour, brightness, 1 - clamp((depth - range) / HAZE, 0, 1));
  }
}

