// Draws a page of the fleet. Positions are percentages of the time shown, so it fits any width.

import { html, legendKey, svg, swatch } from "./dom.js";
import { HOUR, SIGNS, day, dayAndMinute, duration, minute, period, phrase } from "./words.js";

const LETTER_PIXELS = 6.5;
const TRACK_SHARE = 0.84;
const PASSES = { y: 3, height: 6 };
const CHAIN = { y: 11, height: 20 };
// Plans that left the chain overlap those that took their place, so they have a lane below it.
const LEFT_CHAIN = { y: 33, height: 13 };
const hasLeftChain = (plan) => ["EXPIRED", "REJECTED", "SUPERSEDED"].includes(plan.status);

class Scale {
  constructor(data, pixels) {
    this.pixels = pixels;
    [this.start, this.end, this.now] = [data.start, data.end, data.now].map(Date.parse);
    const step = HOUR * ([0.5, 1, 2, 6, 12].find((hours) => (this.end - this.start) / HOUR / hours <= 14) ?? 24);
    this.ticks = [];
    for (let time = Math.ceil(this.start / step) * step; time < this.end; time += step) this.ticks.push(time);
  }

  percent(time) {
    return 100 * Math.min(Math.max((new Date(time) - this.start) / (this.end - this.start), 0), 1);
  }

  x(time) {
    return `${this.percent(time).toFixed(2)}%`;
  }

  /** Something with no end runs off the right edge, and the shortest pass is still wide enough to see. */
  span({ start, end }) {
    const width = this.percent(end ?? this.end) - this.percent(start);
    return { x: this.x(start), width: `${Math.max(width, 0.15).toFixed(2)}%` };
  }

  /** As many of the words as fit in a bar, beside its sign. */
  fitting(times, words) {
    const letters = (parseFloat(this.span(times).width) / 100 * this.pixels - 20) / LETTER_PIXELS;
    return words.filter((_, index) => words.slice(0, index + 1).join(" · ").length <= letters).join(" · ");
  }

  get showsNow() {
    return this.start <= this.now && this.now <= this.end;
  }

  track(height, ...shapes) {
    const line = (kind, time) => svg("line", { class: kind, x1: this.x(time), x2: this.x(time), y2: "100%" });
    return svg("svg", { class: "track", height },
      svg("rect", { class: "past", width: this.x(this.now), height: "100%" }),
      this.ticks.map((time) => line("tick", time)), shapes, this.showsNow && line("now", this.now));
  }
}

/** A labelled bar. An inner svg clips its label. */
function bar(kind, box, label, title, attributes = { role: "img" }) {
  return svg("g", { class: `bar ${kind}`, ...attributes },
    svg("title", {}, title),
    svg("rect", { ...box, rx: 3 }),
    svg("svg", box, svg("text", { x: 6, y: "52%" }, label)));
}

function planBar(plan, scale) {
  const status = phrase(plan.status);
  const words = [plan.status !== "PLANNED" && status, plan.kppId, plan.attempts > 1 && `attempt ${plan.attempts}`];
  return bar(
    plan.status,
    { ...scale.span(plan), ...(hasLeftChain(plan) ? LEFT_CHAIN : CHAIN) },
    [svg("tspan", {}, SIGNS[plan.status]), ` ${scale.fitting(plan, words.filter(Boolean))}`],
    `${status}: ${period(plan.start, plan.end)} UTC, uploaded by ${plan.kppId}`,
    { role: "button", tabindex: 0, "data-plan": plan.planId, "data-key": plan.planId },
  );
}

function gapBar(gap, scale) {
  const label = scale.fitting(gap, gap.end ? ["Gap", duration(Date.parse(gap.end) - Date.parse(gap.start))] : ["Gap"]);
  return bar("gap", { ...scale.span(gap), ...CHAIN }, label, `No plan: ${during(gap)}`);
}

const during = ({ start, end }) => (end ? `${period(start, end)} UTC` : `from ${dayAndMinute(start)} UTC, with no end`);

/** A pass during an outage is hollow. */
const passMark = (pass, scale) =>
  svg("rect", { class: pass.out ? "pass out" : "pass", ...scale.span(pass), ...PASSES },
    svg("title", {}, `Pass over ${pass.kppId}: ${during(pass)}${pass.out ? "; the station is out" : ""}`));

function row(key, name, note, track) {
  return html("div", { class: "row", "data-key": key, role: "group", "aria-label": name },
    html("div", { class: "label" }, html("strong", { title: name }, name), html("small", {}, note)), track);
}

function spacecraftRow(craft, scale) {
  const note = [
    craft.name && craft.spacecraftId,
    !craft.active && html("em", {}, "Inactive"),
    craft.holdNote !== null && html("em", { title: craft.holdNote }, "Held"),
  ];
  return row(`spacecraft ${craft.spacecraftId}`, craft.name || craft.spacecraftId, note, scale.track(
    craft.plans.some(hasLeftChain) ? 49 : 36,
    svg("g", { "aria-hidden": true }, craft.passes.map((pass) => passMark(pass, scale))),
    craft.gaps.map((gap) => gapBar(gap, scale)),
    craft.plans.map((plan) => planBar(plan, scale)),
  ));
}

function stationRow(station, scale) {
  const bars = station.outages.map((outage) => bar(
    "outage", { ...scale.span(outage), ...CHAIN, y: 8 }, `Outage · ${outage.note}`,
    `Out ${during(outage)}: ${outage.note}`));
  return row(`station ${station.kppId}`, station.kppId, "Station", scale.track(36, bars));
}

function axis(scale) {
  const clear = (time) => scale.percent(time) > 2.5 && scale.percent(time) < 97.5
    && !(scale.showsNow && Math.abs(scale.percent(time) - scale.percent(scale.now)) < 4.5);
  const labelled = scale.ticks.filter(clear);
  const label = (time) => minute(time) === "00:00"
    ? svg("text", { class: "day", x: scale.x(time), y: 16 }, day(time))
    : svg("text", { x: scale.x(time), y: 16 }, minute(time));
  return html("div", { class: "row axis" },
    html("div", { class: "label" }, html("small", {}, `${day(labelled[0])} UTC`)),
    svg("svg", { class: "track", height: 24 },
      labelled.map(label),
      scale.showsNow && svg("svg", { class: "flag", x: scale.x(scale.now) },
        svg("rect", { x: -36, y: 3, width: 72, height: 19, rx: 3 }),
        svg("text", { y: 16.5 }, `Now ${minute(scale.now)}`))));
}

export function timeline(data, search, pixels) {
  const scale = new Scale(data, pixels * TRACK_SHARE);
  return [
    axis(scale),
    data.stations.map((station) => stationRow(station, scale)),
    data.items.map((craft) => spacecraftRow(craft, scale)),
    !data.total && html("p", { class: "empty" },
      search ? `No spacecraft matches “${search}”.` : "No spacecraft yet."),
  ];
}

export function timelineLegend() {
  const mark = (kind) => svg("rect", { class: kind, x: 8, y: 5, width: 9, height: 6 });
  return [
    Object.entries(SIGNS).map(([status, sign]) => legendKey(phrase(status),
      svg("g", { class: `bar ${status}` }, swatch(), svg("text", { x: 12, y: 8.5 }, sign)))),
    legendKey("Gap", svg("g", { class: "bar gap" }, swatch())),
    legendKey("Outage", svg("g", { class: "bar outage" }, swatch())),
    legendKey("Pass", mark("pass")),
    legendKey("Pass in an outage", mark("pass out")),
  ];
}
