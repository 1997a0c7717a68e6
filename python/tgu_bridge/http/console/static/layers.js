// What the map draws. Areas are in degrees, with north at negative y; markers and the graticule are in pixels.

import { html, legendKey, svg, swatch } from "./dom.js";

const SHADES = 5;
const SMALLEST_AREA_PIXELS = 12;

/** Rounded down, so that only a request with nothing left reads 100%. */
export const percent = (request) => `${Math.floor(request.coveredPercent * 10) / 10}%`;

const title = (request) => svg("title", {}, `${request.name ?? request.id}: ${percent(request)} covered`);
const highest = (cells) => cells.reduce((most, [, , importance]) => Math.max(most, importance), 0);

/** One path a shade, however many cells there are. Each shade is half the importance of the next. */
function priorityGrid({ cells, cellDegrees: size }) {
  const most = highest(cells);
  const paths = Array(SHADES).fill("");
  for (const [west, south, importance] of cells) {
    const shade = importance > 0 ? Math.max(SHADES - 1 - Math.floor(Math.log2(most / importance)), 0) : 0;
    paths[shade] += `M${west} ${-south}H${Math.min(west + size, 180)}V${-Math.min(south + size, 90)}H${west}Z`;
  }
  return svg("g", { class: "grid" }, paths.map((d, shade) => svg("path", { class: `cell shade-${shade}`, d })));
}

/** An even-odd fill of the area and its remainder leaves just what is covered. */
const area = (request, selected) =>
  svg("g", { "data-key": request.id, "data-request": request.id, class: request.id === selected ? "selected" : null },
    title(request),
    request.coveredPercent > 0 && svg("path", { class: "covered", d: `${request.area} ${request.remaining ?? ""}` }),
    svg("path", { class: "remaining", d: request.remaining }),
    svg("path", { class: "outline", d: request.area }));

export function areas(picture, selected) {
  const largestFirst = picture.requests.filter((request) => request.area).sort((a, b) => b.areaKm2 - a.areaKm2);
  return [0, 360].map((east) => svg("g", { transform: `translate(${east})` },
    priorityGrid(picture), largestFirst.map((request) => area(request, selected))));
}

/** A ring, filled clockwise as far as the request is covered. */
const pie = (coveredPercent) => [
  svg("circle", { class: "ring", r: 6 }),
  svg("circle", {
    class: "slice", r: 2.75, pathLength: 100, "stroke-dasharray": `${coveredPercent} 100`, transform: "rotate(-90)",
  }),
];

/** Requests too small to see at this scale. The most important lie on top. */
export function markers(requests, view, selected) {
  return requests.toReversed().map((request) => {
    const [west, south, east, north] = request.bbox;
    if (request.area && Math.max(east - west, north - south) * view.scale >= SMALLEST_AREA_PIXELS) return null;
    return svg("g", {
      class: request.id === selected ? "marker selected" : "marker",
      "data-key": request.id,
      "data-request": request.id,
      transform: `translate(${view.pixel((west + east) / 2, (south + north) / 2)})`,
    }, title(request), pie(request.coveredPercent));
  });
}

export function graticule(view) {
  const step = [30, 10, 5, 2, 1, 0.5, 0.1, 0.05, 0.01].find((degrees) => view.width / degrees >= 5) ?? 0.002;
  const multiples = (from, length) =>
    Array.from({ length: Math.ceil(length / step) }, (_, index) => (Math.floor(from / step) + 1 + index) * step);
  const name = (degrees, positive, negative) => {
    const size = Number(Math.abs(degrees).toFixed(3));
    return `${size}°${size % 180 === 0 ? "" : degrees > 0 ? positive : negative}`;
  };
  return svg("g", { class: "graticule", "aria-hidden": true },
    multiples(view.west, view.width).map((longitude) => {
      const x = (longitude - view.west) * view.scale;
      return [
        svg("line", { x1: x, x2: x, y2: "100%" }),
        svg("text", { x: x + 4, y: "100%", dy: -5 }, name(longitude > 180 ? longitude - 360 : longitude, "E", "W")),
      ];
    }),
    multiples(view.north - view.height, view.height).map((latitude) => {
      const y = (view.north - latitude) * view.scale;
      const clearOfLongitudes = y < view.height * view.scale - 16;
      return [
        svg("line", { y1: y, y2: y, x2: "100%" }),
        clearOfLongitudes && svg("text", { x: 4, y: y - 4 }, name(latitude, "N", "S")),
      ];
    }));
}

export function mapLegend({ cells, cellDegrees }) {
  const most = highest(cells);
  const shade = (_, index) => legendKey(
    `≤ ${Number((most / 2 ** (SHADES - 1 - index)).toPrecision(3))}`, swatch(`cell shade-${index}`));
  return [
    legendKey("Covered", swatch("covered")),
    legendKey("Remaining", swatch("remaining")),
    legendKey("Small request, by share covered", svg("g", { transform: "translate(14 8)" }, pie(35))),
    most > 0 && html("span", { class: "grid" },
      `Priority, in squares of ${cellDegrees}°`, Array.from({ length: SHADES }, shade)),
    html("small", {}, "Coastlines: GSHHG, Wessel and Smith"),
  ];
}
