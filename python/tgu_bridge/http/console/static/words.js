// How times, numbers and statuses are written. Times are UTC whatever the browser's zone.

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;

const iso = (time) => new Date(time).toISOString();
export const day = (time) => iso(time).slice(0, 10);
export const shortDay = (time) =>
  new Date(time).toLocaleDateString("en-GB", { day: "numeric", month: "short", timeZone: "UTC" });
export const minute = (time) => iso(time).slice(11, 16);
export const dayAndMinute = (time) => `${day(time)} ${minute(time)}`;
export const moment = (time) => `${day(time)} ${iso(time).slice(11, 19)}`;
export const period = (start, end) =>
  `${dayAndMinute(start)} to ${day(start) === day(end) ? minute(end) : dayAndMinute(end)}`;

export const during = ({ start, end }) =>
  (end ? `${period(start, end)} UTC` : `from ${dayAndMinute(start)} UTC, with no end`);
export const length = ({ start, end }) => duration(Date.parse(end) - Date.parse(start));

export function duration(milliseconds) {
  const minutes = Math.floor(milliseconds / MINUTE);
  if (minutes < 1) return `${Math.floor(milliseconds / 1000)} s`;
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
  return `${Math.floor(minutes / 1440)} days`;
}

export const count = (number) => number.toLocaleString("en", { maximumFractionDigits: 0 });

/** Only nothing at all reads as 0. */
export const area = (km2) =>
  `${km2 < 100 ? km2.toLocaleString("en", { maximumSignificantDigits: 2 }) : count(km2)} km²`;

/** Rounded down, so that only a request with nothing left reads 100%. */
export const percent = (number) => (number > 0 && number < 0.1 ? "<0.1%" : `${Math.floor(number * 10 + 1e-9) / 10}%`);

/** START_AMBIGUOUS as "Start ambiguous". */
export const phrase = (code) => code[0] + code.slice(1).toLowerCase().replaceAll("_", " ");

/** Each plan status has a sign as well as a colour. */
export const SIGNS = {
  PLANNED: "○",
  ISSUING: "↑",
  WAITING_DECISION: "…",
  START_AMBIGUOUS: "?",
  ACCEPTED: "✓",
  EXPIRED: "×",
  REJECTED: "⊘",
  SUPERSEDED: "»",
};
