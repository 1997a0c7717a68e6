// Which part of the earth the map shows, in plain longitude and latitude. Leaflet moves it; layers.js draws it.

const WORLD_PIXELS = 512; // at zoom 0
const NARROWEST = 0.02;
const element = document.querySelector(".chart");
const wrap = (longitude) => L.Util.wrapNum(longitude, [-180, 180]);
const zoomFor = (degrees) => Math.log2(360 / degrees * element.clientWidth / WORLD_PIXELS);

export const map = L.map(element, {
  crs: L.CRS.EPSG4326,
  center: [0, 0],
  zoom: zoomFor(360),
  zoomSnap: 0,
  maxBounds: [[-90, -1e5], [90, 1e5]],
  maxBoundsViscosity: 1,
  bounceAtZoomLimits: false,
  zoomAnimation: false,
  trackResize: false,
  scrollWheelZoom: false,
  zoomControl: false,
  attributionControl: false,
});

// Until the map has the focus, the wheel scrolls the page.
map.on("focus", () => map.scrollWheelZoom.enable()).on("blur", () => map.scrollWheelZoom.disable());

/** `west` is in [-180, 180), so a view needs only the world and one copy of it to the east. */
export function currentView() {
  const bounds = map.getBounds();
  const scale = WORLD_PIXELS * 2 ** map.getZoom() / 360; // pixels to a degree
  const { x, y } = map.getSize();
  const [west, north] = [wrap(bounds.getWest()), bounds.getNorth()];
  const pixel = (longitude, latitude) => [((longitude - west + 720) % 360) * scale, (north - latitude) * scale];
  return { west, north, width: x / scale, height: y / scale, scale, pixel };
}

/** West, south, east, north. Across the antimeridian, east is less than west. */
export function bbox() {
  const { west, north, width, height } = currentView();
  if (width > 359.9) return "-180,-90,180,90";
  return [west, Math.max(north - height, -90), wrap(west + width), Math.min(north, 90)]
    .map((at) => at.toFixed(5)).join();
}

/** The centre's latitude and longitude, and the width in degrees, which suit any screen. Empty for the world. */
export function viewText() {
  const { lat, lng } = map.getCenter();
  const { width, scale } = currentView();
  if (width > 359.9 && Math.abs(wrap(lng)) * scale < 2) return "";
  return [lat, wrap(lng), width].map((degrees) => Number(degrees.toFixed(width > 10 ? 2 : 5))).join();
}

function readView(text) {
  const [latitude, longitude, width] = text.split(",").map(parseFloat);
  return Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 && width > 0 ? { latitude, longitude, width } : null;
}

export const isView = (text) => !text || readView(text) !== null;

/** Shows what viewText described, or else the world. */
export function showView(text) {
  const { latitude, longitude, width } = readView(text) ?? { latitude: 0, longitude: 0, width: 360 };
  Object.assign(map.options, { minZoom: zoomFor(360), maxZoom: zoomFor(NARROWEST) });
  map.setView([latitude, longitude], zoomFor(width), { animate: false });
}

export function fit([west, south, east, north]) {
  const { x, y } = map.getSize();
  const width = Math.max(1.5 * (east - west), 1.5 * (north - south) * x / y, NARROWEST);
  showView([(south + north) / 2, width >= 360 ? 0 : wrap((west + east) / 2), width].join());
}
