// What the map draws. Areas are in degrees, with north at negative y; markers and the graticule are in pixels.

import { html, legendKey, svg, swatch } from "./dom.js";
import { percent } from "./words.js";

const SHADES = 5;
const NARROWEST_PIXELS = 8;
const MARKER_PIXELS = 9;

const title = (request) =>
  svg("title", {}, `${request.name ?? request.id}: ${percent(request.coveredPercent)} covered`);

/** One path a shade, however many cells there are. The scale is that of all open requests, whatever is in view. */
function priorityGrid({ cells, cellDegrees: size, topImportance }) {
  const paths = Array(SHADES).fill("");
  for (const [west, south, importance] of cells) {
    const halvings = importance > 0 ? Math.floor(Math.log2(topImportance / importance)) : SHADES;
    const shade = Math.min(Math.max(SHADES - 1 - halvings, 0), SHADES - 1);
    paths[shade] += `M${west} ${-south}H${Math.min(west + size, 180)}V${-Math.min(south + size, 90)}H${west}Z`;
  }
  return svg("g", { class: "grid" }, paths.map((d, shade) => svg("path", { class: `cell shade-${shade}`, d })));
}

/** All that remains lies over all that is covered, so a place is green only if no request here still lacks it. */
function shapes(kind, requests) {
  const path = (name, request, d) => svg("path", { class: name, "data-key": request.id, d });
  return svg("g", { class: kind, "data-key": kind },
    // An even-odd fill of the area and its remainder leaves just what is covered.
    requests.map((request) =>
      request.coveredPercent > 0 && path("covered", request, `${request.area} ${request.remaining ?? ""}`)),
    requests.map((request) => request.remaining && path("remaining", request, request.remaining)),
    requests.map((request) => svg("g", { "data-key": request.id, "data-request": request.id },
      title(request), path("target", request, request.area),
      path("outline", request, request.outline ?? request.area))));
}

export function areas(picture, selected) {
  const others = picture.requests.filter((request) => request.area && request !== selected)
    .reverse().sort((a, b) => b.areaKm2 - a.areaKm2);
  return [0, 360].map((east) => svg("g", { transform: `translate(${east})` },
    priorityGrid(picture),
    svg("g", { class: "shapes" }, shapes("others", others), selected?.area && shapes("selected", [selected]))));
}

/** A ring, filled clockwise as far as the request is covered. */
const pie = (coveredPercent) => [
  svg("circle", { class: "ring", r: 6 }),
  svg("circle", {
    class: "slice", r: 2.75, pathLength: 100, "stroke-dasharray": `${coveredPercent} 100`, transform: "rotate(-90)",
  }),
];

/** The parts too narrow to see at this scale. Where several meet, the selected one wins, then the least covered. */
export function markers(requests, view, selected) {
  const height = view.height * view.scale;
  const byPlace = new Map();
  const lastWins = (a, b) => (a === selected) - (b === selected) || b.coveredPercent - a.coveredPercent;
  for (const request of requests.toReversed().sort(lastWins)) {
    for (const [longitude, latitude, breadth] of request.spots) {
      const [x, y] = view.pixel(longitude, latitude);
      if (breadth * view.scale >= NARROWEST_PIXELS || y < 0 || y > height) continue;
      const spot = `${Math.round(x / MARKER_PIXELS)} ${Math.round(y / MARKER_PIXELS)}`;
      byPlace.delete(spot);
      byPlace.set(spot, svg("g", {
        class: request === selected ? "marker selected" : "marker others",
        "data-key": request.id,
        "data-request": request.id,
        transform: `translate(${x} ${Math.min(Math.max(y, MARKER_PIXELS), height - MARKER_PIXELS)})`,
      }, title(request), svg("circle", { class: "target" }), pie(request.coveredPercent)));
    }
  }
  return [...byPlace.values()];
}

export function graticule(view) {
  const step = [0.002, 0.01, 0.05, 0.1, 0.5, 1, 2, 5, 10, 30].find((degrees) => degrees * view.scale >= 64) ?? 60;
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
    multiples(view.north - view.height, view.height).filter((latitude) => Math.abs(latitude) < 90).map((latitude) => {
      const y = (view.north - latitude) * view.scale;
      const clearOfLongitudes = y > 14 && y < view.height * view.scale - 16;
      return [
        svg("line", { y1: y, y2: y, x2: "100%" }),
        clearOfLongitudes && svg("text", { x: 4, y: y - 4 }, name(latitude, "N", "S")),
      ];
    }));
}

export function mapLegend({ cellDegrees, topImportance }) {
  const shade = (_, index) => legendKey("", swatch(`cell shade-${index}`));
  return [
    legendKey("Covered", swatch("covered")),
    legendKey("Not covered", swatch("remaining")),
    legendKey("Small part, by share covered", svg("g", { transform: "translate(14 8)" }, pie(35))),
    topImportance > 0 && html("span", { class: "grid" },
      html("span", {}, "Priority: low", Array.from({ length: SHADES }, shade), "high."),
      `The importance of the open requests in each ${cellDegrees}° square, by how much of it they take up. `,
      `Each shade doubles; the brightest is over half of the highest importance, ${topImportance}.`),
    html("small", {}, "Made with Natural Earth and Leaflet"),
  ];
}
