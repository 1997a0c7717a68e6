// Which part of the earth the map shows, in plain longitude and latitude, and the gestures that move it.
// `west` stays in [-180, 180), so a view needs only the world and one copy of it to the east.

const NARROWEST = 0.02;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const wrap = (longitude) => ((longitude + 180) % 360 + 360) % 360 - 180;

export class Viewport {
  west = -180;
  north = 90;
  width = 360;

  constructor(element, onMove) {
    Object.assign(this, { element, onMove });
    new ResizeObserver(() => this.move(this.west, this.north, this.width)).observe(element);
    element.addEventListener("keydown", (event) => this.press(event));
    element.addEventListener("dblclick", (event) => this.zoom(0.5, ...this.under(event)));
    element.addEventListener("pointerdown", (event) => this.drag(event));
    // Until the map has the focus, the wheel scrolls the page.
    element.addEventListener("wheel", (event) => {
      if (document.activeElement !== element && !event.ctrlKey) return;
      event.preventDefault();
      this.zoom(2 ** clamp(event.deltaY / 250, -1, 1), ...this.under(event));
    }, { passive: false });
  }

  /** Pixels to a degree. The style sheet keeps the map twice as wide as it is high. */
  get scale() {
    return Math.max(this.element.clientWidth, 1) / this.width;
  }

  get height() {
    return this.width / 2;
  }

  /** West, south, east, north. Across the antimeridian, east is less than west. */
  get bbox() {
    const east = this.west + this.width;
    const [from, to] = this.width > 359.9 ? [-180, 180] : [this.west, east > 180 ? east - 360 : east];
    return [from, this.north - this.height, to, this.north].map((degrees) => degrees.toFixed(5)).join();
  }

  pixel(longitude, latitude) {
    return [((longitude - this.west + 720) % 360) * this.scale, (this.north - latitude) * this.scale];
  }

  move(west, north, width) {
    this.width = width;
    this.west = wrap(west);
    this.north = clamp(north, this.height - 90, 90);
    this.onMove();
  }

  /** The point at these shares of the width and height stays where it is. */
  zoom(factor, across = 0.5, down = 0.5) {
    const width = clamp(this.width * factor, NARROWEST, 360);
    const lost = this.width - width;
    this.move(factor === Infinity ? -180 : this.west + lost * across, this.north - lost * down / 2, width);
  }

  fit([west, south, east, north]) {
    const width = clamp(1.5 * Math.max(east - west, 2 * (north - south)), NARROWEST, 360);
    this.move((west + east - width) / 2, (south + north) / 2 + width / 4, width);
  }

  under(event) {
    const box = this.element.getBoundingClientRect();
    return [(event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height];
  }

  drag(down) {
    if (down.button) return;
    const { west, north } = this;
    const dragging = new AbortController();
    const options = { signal: dragging.signal };
    addEventListener("pointermove", (event) => {
      const [right, below] = [event.clientX - down.clientX, event.clientY - down.clientY];
      if (Math.hypot(right, below) < 4) return;
      // The capture also keeps the end of a drag from counting as a click on a request.
      this.element.setPointerCapture(event.pointerId);
      this.move(west - right / this.scale, north + below / this.scale, this.width);
    }, options);
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => dragging.abort(), options);
  }

  press(event) {
    const pan = (east, north) => () =>
      this.move(this.west + east * this.width / 8, this.north + north * this.width / 8, this.width);
    const zoom = (factor) => () => this.zoom(factor);
    const act = {
      ArrowLeft: pan(-1, 0), ArrowRight: pan(1, 0), ArrowUp: pan(0, 1), ArrowDown: pan(0, -1),
      "+": zoom(0.5), "=": zoom(0.5), "-": zoom(2), 0: zoom(Infinity),
    }[event.key];
    if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    act();
  }
}
