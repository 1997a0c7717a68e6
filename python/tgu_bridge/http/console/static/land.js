// Natural Earth's land, from TopoJSON, as an SVG path in degrees with north at negative y.

import { get } from "./feed.js";

const paths = {};

export async function landPath(scale, signal) {
  return (paths[scale] ??= toPath(await get(`static/land-${scale}.json`, {}, signal)));
}

function toPath({ objects, arcs, transform: { scale, translate } }) {
  const outline = (arc) => {
    let [east, north] = translate;
    const points = arc.map(([x, y], index) => {
      // A step across the antimeridian goes the short way round.
      east += index ? L.Util.wrapNum(x * scale[0], [-180, 180]) : x * scale[0];
      north += y * scale[1];
      return [east, north];
    });
    const turn = points.some(([longitude]) => longitude < -200) ? 360 : 0;
    const circlesThePole = Math.abs(east - points[0][0]) > 180;
    return `M${points.map(([x, y]) => `${(x + turn).toFixed(2)} ${-y.toFixed(2)}`).join(" ")}`
      + (circlesThePole ? `V90H${points[0][0] + turn}Z` : "Z");
  };
  // No two shores meet, so each ring is one whole arc.
  return objects.land.geometries[0].arcs.flat(2).map((index) => outline(arcs[index])).join("");
}
