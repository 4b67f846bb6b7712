// The canvas on which a picture is shown, and the mouse, fingers and keys that move its camera.

/** The pixels that solids are drawn at, for each of the page's, while the camera moves and once it has stopped. */
const QUICK = 0.7;
const FINE = 2;
const MAX_PIXELS = 2e6;
const SETTLE_MS = 120;
const NO_PICTURE = "The record has no path for this shot, so there is nothing to draw.";
const css = (colour, opacity = 1) => `rgb(${colour.join(" ")} / ${opacity})`;

class Viewer {
  constructor(canvas) {
    Object.assign(this, { canvas, pen: canvas.getContext("2d"), hidden: new Set(), time: 0, pointers: new Map() });
    canvas.onclick = () => canvas.focus({ preventScroll: true });
    canvas.onpointerdown = event => {
      if (event.pointerType === "touch" && document.activeElement !== canvas) return;
      canvas.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, [event.clientX, event.clientY]);
    };
    canvas.onpointerup = canvas.onpointercancel = event => this.pointers.delete(event.pointerId);
    canvas.onpointermove = event => this.drag(event);
    canvas.onkeydown = event => this.press(event);
    canvas.addEventListener("wheel", event => {
      if (document.activeElement !== canvas) return;
      event.preventDefault();
      this.zoom(Math.exp(event.deltaY / 600));
    }, { passive: false });
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  /** One pointer orbits, and two pinch. */
  drag(event) {
    const [before, now] = [this.pointers.get(event.pointerId), [event.clientX, event.clientY]];
    if (!before) return;
    this.pointers.set(event.pointerId, now);
    const other = [...this.pointers.values()].find(pointer => pointer !== now);
    if (other) this.zoom((distance(before, other) + 1) / (distance(now, other) + 1));
    else this.orbit((now[0] - before[0]) / 150, (before[1] - now[1]) / 150);
  }

  press(event) {
    const actions = {
      ArrowLeft: () => this.orbit(0.15, 0),
      ArrowRight: () => this.orbit(-0.15, 0),
      ArrowUp: () => this.orbit(0, -0.1),
      ArrowDown: () => this.orbit(0, 0.1),
      "+": () => this.zoom(0.85),
      "=": () => this.zoom(0.85),
      "-": () => this.zoom(1 / 0.85),
    };
    if (!Object.hasOwn(actions, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  }

  orbit(yaw, pitch) {
    if (!this.view) return;
    this.view = { ...this.view, eyesOf: undefined, caption: undefined, yaw: this.view.yaw + yaw, pitch: clamp(this.view.pitch + pitch, -1.5, 1.5) };
    this.drawQuickly();
  }

  zoom(factor) {
    if (!this.view) return;
    this.view = { ...this.view, range: clamp(this.view.range * factor, 30, 60000) };
    this.drawQuickly();
  }

  /** Returns the cameras of `picture`, and looks from the first. Without a picture it says so. */
  show(picture) {
    const cameras = picture?.cameras(this.canvas.clientWidth / this.canvas.clientHeight) ?? {};
    Object.assign(this, { picture, time: 0 });
    this.lookFrom(Object.values(cameras)[0]);
    return cameras;
  }

  lookFrom(view) {
    this.view = view;
    this.draw();
  }

  /** The layers that the picture has something in. */
  layers() {
    const contents = this.picture ? [0, this.picture.shot.shift ?? 0].flatMap(time => Object.values(this.picture.contents(time)).flat()) : [];
    return Object.keys(LAYERS).filter(layer => contents.some(item => item.layer === layer));
  }

  drawQuickly() {
    this.draw(QUICK);
    this.settling = setTimeout(() => this.draw(), SETTLE_MS);
  }

  draw(detail = FINE) {
    clearTimeout(this.settling);
    const { canvas, pen, picture } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    if (!width || !height) return;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { fillStyle: css(SKY), font: "12px system-ui, sans-serif", lineJoin: "round" }).fillRect(0, 0, width, height);
    if (!picture) {
      canvas.setAttribute("aria-label", NO_PICTURE);
      return this.caption(NO_PICTURE);
    }

    this.scale = Math.min(detail, Math.sqrt(MAX_PIXELS / (width * height)));
    const camera = new Camera(this.view, Math.ceil(width * this.scale), Math.ceil(height * this.scale));
    const contents = this.visible(picture.contents(this.time, this.view.eyesOf));
    this.rendering = new Rendering(camera, this.solids(contents, camera));
    const sheet = html("canvas", { width: camera.width, height: camera.height });
    sheet.getContext("2d").putImageData(this.rendering.image, 0, 0);
    pen.drawImage(sheet, 0, 0, camera.width / this.scale, camera.height / this.scale);
    contents.lines.forEach(line => this.drawLine(line));
    contents.dots.forEach(mark => this.drawDot(mark));
    const written = [];
    contents.labels.forEach(text => this.drawLabel(text, written));
    const note = this.view.caption ?? (picture.shot.showsArrival ? "Everyone is shown as on arrival. " : "");
    this.caption(`${note}A square is ${picture.shot.square}.`);
    canvas.setAttribute("aria-label", `The shot in 3D: ${note}${written.map(({ text }) => text).join("; ")}`);
  }

  /** What is in no hidden layer, with its colour. */
  visible(contents) {
    const coloured = items => items.filter(item => !this.hidden.has(item.layer)).map(item => ({ colour: LAYERS[item.layer][0], ...item }));
    return Object.fromEntries(Object.entries(contents).map(([kind, items]) => [kind, kind === "shadows" ? items : coloured(items)]));
  }

  /** Walls and cover that would hide the target become veils, except in what a player saw. */
  solids({ bodies, ghosts, veils, shadows }, camera) {
    const sights = this.picture.sights();
    const hides = solid => solid.faces.some(face => sights.some(sight => separates(face, camera.eye, sight)));
    const blocker = mix(LEVEL_COLOUR, LAYERS.blocker[0], this.hidden.has("blocker") ? 0 : 0.55);
    const pieces = this.picture.level.map(piece => ({ ...piece, colour: piece.isBlocker ? blocker : LEVEL_COLOUR }));
    const walls = [...pieces, ...bodies.filter(body => body.isCover)];
    const hiding = new Set(this.view.eyesOf ? [] : walls.filter(hides));
    const veiled = [...hiding].map(wall => ({ ...wall, opacity: wall.isBlocker || wall.layer === "blocker" ? 0.6 : 0.25 }));
    return {
      level: walls.filter(wall => !hiding.has(wall)),
      bodies: bodies.filter(body => !body.isCover),
      ghosts,
      veils: [...veils, ...veiled],
      shadows,
    };
  }

  /** It is faint where something opaque is before it. */
  drawLine({ corners, width, colour, opacity = 1, isDashed }) {
    const { pen, rendering, scale } = this;
    const [shown, hidden] = [new Path2D(), new Path2D()];
    for (const leg of pairs(corners)) {
      const [from, ...others] = rendering.camera.project(leg);
      if (!from) continue;
      const to = others.reduce((furthest, other) => (distance(other, from) > distance(furthest, from) ? other : furthest), from);
      const steps = Math.ceil(distance(from, to) / scale / 4);
      for (let step = 0; step < steps; step += isDashed ? 2 : 1) {
        const path = rendering.shows(mix(from, to, (step + 0.5) / steps)) ? shown : hidden;
        path.moveTo(...scaled(mix(from, to, step / steps), 1 / scale));
        path.lineTo(...scaled(mix(from, to, (step + 1) / steps), 1 / scale));
      }
    }
    Object.assign(pen, { strokeStyle: css(colour, 0.35 * opacity), lineWidth: width }).stroke(hidden);
    Object.assign(pen, { strokeStyle: css(colour, opacity) }).stroke(shown);
  }

  onCanvas(point) {
    const [projected] = this.rendering.camera.project([point]);
    return projected && scaled(projected.slice(0, 2), 1 / this.scale);
  }

  drawDot({ point, radius, colour }) {
    const [pen, place] = [this.pen, this.onCanvas(point)];
    if (!place) return;
    Object.assign(pen, { fillStyle: css(colour), strokeStyle: radius > 4 ? css(WHITE) : css(SKY), lineWidth: 1.5 }).beginPath();
    pen.arc(...place, radius, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }

  /** Above its point, and above any of those `written` so far that it would cover. */
  drawLabel({ point, text, colour }, written) {
    const [pen, place] = [this.pen, this.onCanvas(point)];
    if (!place) return;
    const width = Math.min(pen.measureText(text).width, 240) + 12;
    const left = clamp(place[0] - width / 2, 2, this.canvas.clientWidth - width - 2);
    let top = Math.max(place[1] - 30, 2);
    const covers = other => Math.abs(other.top - top) < 20 && left < other.left + other.width && other.left < left + width;
    const shift = top > 80 ? -21 : 21;
    for (let tries = 0; tries < 4 && written.some(covers); tries++) top += shift;
    written.push({ left, top, width, text });
    Object.assign(pen, { fillStyle: "rgb(12 15 20 / 0.8)" }).beginPath();
    pen.roundRect(left, top, width, 19, 5);
    pen.fill();
    Object.assign(pen, { fillStyle: css(colour) }).fillText(text, left + 6, top + 14, 240);
  }

  caption(text) {
    Object.assign(this.pen, { fillStyle: "#c3cad5" }).fillText(text, 10, this.canvas.clientHeight - 10, this.canvas.clientWidth - 20);
  }
}

