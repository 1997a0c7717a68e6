// Draws the rows that marks.js describes.

import { html, legendKey, svg, swatch } from "./dom.js";
import { TOP_LANE } from "./marks.js";
import { HOUR, SIGNS, day, during, minute, phrase, shortDay } from "./words.js";

const DAY = 24 * HOUR;
const LETTER_PIXELS = 6.5;
const TICK_PIXELS = 56;
const THINNEST_PIXELS = 3;
const PASS_HEIGHT = 10;
const thumbs = matchMedia("(pointer: coarse), (max-width: 700px)");

export class Scale {
  constructor(data, pixels) {
    this.pixels = pixels;
    [this.start, this.end, this.now] = [data.start, data.end, data.now].map(Date.parse);
    const hours = [0.25, 0.5, 1, 2, 3, 6, 12].find((each) => this.x(this.start + each * HOUR) >= TICK_PIXELS) ?? 24;
    this.ticks = this.every(hours * HOUR);
    this.showsNow = this.start <= this.now && this.now <= this.end;
  }

  every(step) {
    const times = [];
    for (let time = Math.ceil(this.start / step) * step; time < this.end; time += step) times.push(time);
    return times;
  }

  x(time) {
    const share = (new Date(time) - this.start) / (this.end - this.start);
    return Math.round(10 * this.pixels * Math.min(Math.max(share, 0), 1)) / 10;
  }

  /** Something with no end runs off the right edge. */
  span({ start, end }) {
    return { x: this.x(start), width: Math.max(this.x(end ?? this.end) - this.x(start), THINNEST_PIXELS) };
  }
}

/** Each mark takes the first lane, from its own on, in which it overlaps nothing. The top lane takes any. */
function lanes(marks, scale) {
  const taken = [[], []];
  for (const mark of marks) {
    const [from, to] = [Date.parse(mark.start), mark.end ? Date.parse(mark.end) : Infinity];
    if (from >= scale.end || to <= scale.start) continue;
    let lane = mark.lane;
    while (lane !== TOP_LANE && taken[lane]?.some((other) => other.from < to && from < other.to)) lane += 1;
    (taken[lane] ??= []).push({ ...mark, from, to });
  }
  return taken.map((lane) => lane.sort((a, b) => a.from - b.from));
}

/** As many of a mark's words as fit in its bar, after its sign. An inner svg clips the first if need be. */
function label({ sign, words }, box) {
  const letters = (box.width - (sign ? 20 : 8)) / LETTER_PIXELS;
  const fitting = words.filter(Boolean).filter((_, at, all) => all.slice(0, at + 1).join(" · ").length <= letters);
  return svg("svg", box, svg("text", { x: 5, y: "52%" }, sign && [svg("tspan", {}, sign), " "], fitting.join(" · ")));
}

/** Tab stops at plans, gaps and outages; the arrows also reach the many passes and contacts. */
function bar(mark, box, row) {
  const isMinor = mark.lane === TOP_LANE;
  const opens = mark.planId ? { "data-plan": mark.planId } : { "data-row": row.key };
  return svg("g",
    { class: `bar ${mark.kind}`, role: "button", tabindex: isMinor ? -1 : 0, "data-key": mark.key, ...opens },
    svg("title", {}, `${mark.what}, ${during(mark)}`),
    svg("rect", { ...box, rx: isMinor ? 1 : 3 }),
    mark.words && label(mark, box));
}

export function drawRow(row, scale) {
  const laneHeight = thumbs.matches ? 47 : 23;
  const line = (kind, time) => svg("line", { class: kind, x1: scale.x(time), x2: scale.x(time), y2: "100%" });
  let bottom = 3;
  const drawn = lanes(row.marks, scale).map((marks, lane) => {
    const y = bottom;
    const height = marks[0]?.words ? laneHeight : PASS_HEIGHT;
    if (marks.length) bottom += height;
    return svg("g", { class: "lane" },
      marks.map((mark) => bar(mark, { ...scale.span(mark), y, height: height - 3 }, row)));
  });
  return html("div", { class: "row", "data-key": row.key, role: "group", "aria-label": row.name },
    html("button", { class: "label", "data-row": row.key },
      html("strong", {}, row.name), html("small", {}, row.note), row.badges.map((badge) => html("em", {}, badge))),
    svg("svg", { class: "track", height: Math.max(bottom, 3 + laneHeight) },
      svg("rect", { class: "past", width: scale.x(scale.now), height: "100%" }),
      scale.ticks.map((time) => line(time % DAY ? "tick" : "tick midnight", time)),
      drawn, scale.showsNow && line("now", scale.now)));
}

/** Dates have a line of their own, so that the Now flag hides none. */
export function axis(scale) {
  const nowX = Math.min(Math.max(scale.x(scale.now), 40), scale.pixels - 40);
  const isClear = (x) => x > 18 && x < scale.pixels - 18 && !(scale.showsNow && Math.abs(x - nowX) < 60);
  const days = [...new Set([scale.start, ...scale.every(DAY)])].map((time, at, all) => {
    const { x, width } = scale.span({ start: time, end: all[at + 1] });
    return [
      time % DAY === 0 && svg("line", { class: "tick midnight", x1: x, x2: x, y2: 20 }),
      width >= 42 && svg("text", { class: "day", x: x + 4, y: 15 }, width >= 80 ? day(time) : shortDay(time)),
    ];
  });
  return html("div", { class: "row axis" },
    html("small", { class: "label" }, "UTC"),
    svg("svg", { class: "track", height: 42 },
      days,
      scale.ticks.filter((time) => time % DAY && isClear(scale.x(time)))
        .map((time) => svg("text", { x: scale.x(time), y: 35 }, minute(time))),
      scale.showsNow && svg("g", { class: "flag" },
        svg("rect", { x: nowX - 40, y: 22, width: 80, height: 19, rx: 3 }),
        svg("text", { x: nowX, y: 35.5 }, `Now ${minute(scale.now)}`))));
}

export function timelineLegend() {
  const key = (name, kind, sign) =>
    legendKey(name, svg("g", { class: `bar ${kind}` }, swatch(), svg("text", { x: 12, y: 8.5 }, sign)));
  const small = (name, kind) =>
    legendKey(name, svg("g", { class: `bar ${kind}` }, svg("rect", { x: 8, y: 5, width: 9, height: 6 })));
  return [
    Object.entries(SIGNS).map(([status, sign]) => key(phrase(status), status, sign)),
    key("Upload at risk", "risk", "▲"), key("Gap", "gap"), key("Outage", "outage"),
    small("Contact", "contact"), small("Pass", "pass"), small("Pass in an outage", "pass out"),
  ];
}
