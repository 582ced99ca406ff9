// The weekly grid. Each day's time inputs are the truth; dragging on its track only rewrites them.
// A range is in minutes after its own day's midnight, so a night ends later than DAY.

import { enter, nameOf, partsOf } from "./fields.js";

const DAY = 24 * 60;
const CELL = 30;
const LONGEST_NIGHT = 16 * 60;

const minutes = (time) => time.split(":").reduce((sum, part, index) => sum + part * 60 ** (1 - index), 0);

function clock(at) {
  const time = new Date(Math.round(at * 60) * 1000).toISOString().slice(11, 19);
  return time.endsWith(":00") ? time.slice(0, 5) : time;
}

function rangesIn(parts) {
  const pairs = parts.flatMap((part, index) => (index % 2 ? [[parts[index - 1], part]] : []));
  return pairs
    .filter((pair) => pair.every(Boolean))
    .map((pair) => pair.map(minutes))
    .map(([start, end]) => [start, end > start ? end : end + DAY]);
}

const without = (ranges, from, to) =>
  ranges
    .flatMap(([start, end]) => [[start, Math.min(end, from)], [Math.max(start, to), end]])
    .filter(([start, end]) => start < end);

function joined(ranges, from, to) {
  const touching = ranges.filter(([start, end]) => start <= to && end >= from);
  const ends = [from, to, ...touching.flat()];
  return [...ranges.filter((each) => !touching.includes(each)), [Math.min(...ends), Math.max(...ends)]];
}

// What starts at a night's end belongs to that night, unless that would be longer than any night.
function joinNight(days, day) {
  const next = (day + 1) % 7;
  for (const morning of days[next].toSorted((a, b) => a[0] - b[0])) {
    const night = days[day].find(([, end]) => end >= morning[0] + DAY);
    if (!night || morning[1] + DAY - night[0] > LONGEST_NIGHT) return;
    days[day] = joined(days[day], morning[0] + DAY, morning[1] + DAY);
    days[next] = days[next].filter((each) => each !== morning);
  }
}

// Two times on the clock can write neither a range that starts tomorrow nor one of a day or more.
function handOn(days, day) {
  const next = (day + 1) % 7;
  for (const [start, end] of days[day].filter(([start, end]) => start >= DAY || end - start >= DAY)) {
    days[day] = without(days[day], Math.max(start, DAY), end);
    if (end > DAY) days[next] = joined(days[next], Math.max(start - DAY, 0), end - DAY);
  }
}

// A drag from filled time clears, and any other adds. Last night changes only by a drag within it.
function painted(before, day, from, to, pressed) {
  const [days, yesterday] = [[...before], (day + 6) % 7];
  if (days[yesterday].some(([, end]) => end >= to + DAY)) {
    days[yesterday] = without(days[yesterday], from + DAY, to + DAY);
    days[day] = without(days[day], from, to);
  } else if (to <= DAY && days[day].some(([start, end]) => start <= pressed && pressed < end)) {
    days[day] = without(days[day], from, to);
  } else {
    days[day] = joined(days[day], from, to);
    if (to >= DAY) joinNight(days, day);
    if (days[yesterday].some(([, end]) => end >= from + DAY)) joinNight(days, yesterday);
  }
  for (const each of [yesterday, day, (day + 1) % 7]) handOn(days, each);
  return days;
}

function bar(start, end, style) {
  const rect = document.createElementNS("http://www.w3.org/2000/svg", "rect");
  const percent = (at) => `${(100 * at) / DAY}%`;
  const shape = { x: percent(start), width: percent(end - start), height: "100%", class: style };
  for (const [name, value] of Object.entries(shape)) rect.setAttribute(name, value);
  return rect;
}

export function wireWeek(week) {
  const form = week.closest("form");
  const rows = [...week.querySelectorAll(".day")].sort((a, b) => a.dataset.day - b.dataset.day);
  const names = rows.map((row) => nameOf(row.querySelector("[data-rows]")));
  const tracks = rows.map((row) => row.querySelector(".track"));
  const read = () => names.map((name) => rangesIn(partsOf(form, name)));
  const asParts = (ranges) => ranges.toSorted((a, b) => a[0] - b[0]).flat().map(clock);
  const chosen = new Set(); // hours that nobody chose give way to a day's first drag

  function draw(days = read()) {
    days.forEach((ranges, day) => {
      const overnight = days[(day + 6) % 7].filter(([, end]) => end > DAY);
      rows[day].querySelector("g").replaceChildren(
        ...overnight.map(([, end]) => bar(0, end - DAY, "overnight")),
        ...ranges.map(([start, end]) => bar(start, Math.min(end, DAY), "on")),
      );
    });
  }

  // Only the tracks follow a drag, since a new row of inputs would move them under the pointer.
  function paint(day, press) {
    const [box, next] = [day, (day + 1) % 7].map((each) => tracks[each].getBoundingClientRect());
    const at = ({ clientX }) => Math.min(Math.max(((clientX - box.left) / box.width) * DAY, 0), DAY);
    const snapped = (event) => Math.round(at(event) / CELL) * CELL;
    const before = read();
    if ("suggested" in week.dataset && !chosen.has(day)) before[day] = [];
    const result = (event) => {
      const [first, last] = [snapped(press), snapped(event)];
      const isNight = event.clientY >= next.top && event.clientY <= next.bottom && last < first;
      const cell = Math.min(Math.floor(at(press) / CELL) * CELL, DAY - CELL);
      if (isNight) return painted(before, day, first, last + DAY, first);
      if (first === last) return painted(before, day, cell, cell + CELL, cell);
      return painted(before, day, Math.min(first, last), Math.max(first, last), first - (last < first));
    };
    const track = tracks[day];
    track.setPointerCapture(press.pointerId);
    track.onpointermove = (event) => draw(result(event));
    track.onpointerup = (event) => {
      const shown = read().map(asParts);
      result(event).map(asParts).forEach((parts, each) => {
        if (parts.join() !== shown[each].join()) enter(form, names[each], parts);
      });
      chosen.add(day);
    };
    track.onlostpointercapture = () => {
      track.onpointerup = track.onpointermove = null;
      draw();
    };
  }

  rows.forEach((row, day) => {
    row.addEventListener("input", () => chosen.add(day));
    tracks[day].addEventListener("pointerdown", (press) => press.button || paint(day, press));
  });
  week.querySelector("[data-copy-monday]").addEventListener("click", () => {
    for (const name of names.slice(1)) enter(form, name, partsOf(form, names[0]));
    chosen.add(0);
  });
  week.addEventListener("input", () => draw());
  draw();
}
