// The weekly grid. Each day's text field is the truth; dragging on its track only rewrites it.

const DAY = 24 * 60;
const WEEK = 7 * DAY;
const CELL = 30;

function clock(minutes, halfDays) {
  const hour = minutes === DAY ? 24 : Math.floor(minutes / 60) % 24;
  const minute = String(minutes % 60).padStart(2, "0");
  if (!halfDays) return `${String(hour).padStart(2, "0")}:${minute}`;
  const isShort = minute === "00" && document.documentElement.lang === "en";
  const time = `${hour % 12 || 12}${isShort ? "" : `:${minute}`}`;
  return halfDays[hour % 24 < 12 ? 0 : 1].replace("{time}", time);
}

// From here on a range counts from Monday's midnight, so that a night is one range on two rows.
const inWeek = (days) => days.flatMap((ranges, day) => ranges.map((ends) => ends.map((end) => end + day * DAY)));

function byDay(ranges) {
  const days = Array.from({ length: 7 }, () => []);
  for (const [start, end] of ranges) {
    const day = Math.floor(start / DAY);
    days[day % 7].push([start - day * DAY, end - day * DAY]);
  }
  return days.map((each) => each.sort((a, b) => a[0] - b[0]));
}

// Sunday's night reaches into the next week's Monday.
const covers = (ranges, at) => ranges.some(([start, end]) => [at, at + WEEK].some((each) => start <= each && each < end));

function without(ranges, from, to) {
  const cut = (left, shift) =>
    left
      .flatMap(([start, end]) => [[start, Math.min(end, from + shift)], [Math.max(start, to + shift), end]])
      .filter(([start, end]) => start < end);
  return [0, WEEK].reduce(cut, ranges);
}

function joined(ranges, from, to) {
  // What goes on from last night's range belongs to that night.
  const isSundays = ranges.some(([, end]) => end > WEEK && end >= from + WEEK);
  const [first, last] = isSundays ? [from + WEEK, to + WEEK] : [from, to];
  const today = first - (first % DAY);
  const touching = ranges.filter(([start, end]) => start <= last && end >= first && end > today && start < today + DAY);
  const ends = [first, last, ...touching.flat()];
  const [start, end] = [Math.min(...ends), Math.max(...ends)];
  // A range is written as two times on the clock, so a longer one is cut at midnight.
  const cuts = end - start < DAY ? [] : [today, today + DAY].filter((at) => start < at && at < end);
  const pieces = [start, ...cuts].map((at, index) => [at, cuts[index] ?? end]);
  return [...ranges.filter((range) => !touching.includes(range)), ...pieces];
}

function bar(start, end, style) {
  const rect = document.createElementNS("http://www.w3.org/2000/svg", "rect");
  const percent = (minutes) => `${(100 * minutes) / DAY}%`;
  const shape = { x: percent(start), width: percent(end - start), height: "100%", class: style };
  for (const [name, value] of Object.entries(shape)) rect.setAttribute(name, value);
  return rect;
}

export function wireWeek(week, post, whileTyping) {
  let ranges = JSON.parse(week.dataset.ranges);
  let edits = 0;
  const drawnOn = new Set();
  const rows = [...week.querySelectorAll(".day")].sort((a, b) => a.dataset.day - b.dataset.day);
  const fields = rows.map((row) => row.querySelector("input"));
  const announce = (field) => field.dispatchEvent(new Event("input", { bubbles: true }));

  function draw() {
    rows.forEach((row, day) => {
      const overnight = ranges[(day + 6) % 7].filter(([, end]) => end > DAY);
      row.querySelector("g").replaceChildren(
        ...overnight.map(([, end]) => bar(0, end - DAY, "overnight")),
        ...ranges[day].map(([start, end]) => bar(start, Math.min(end, DAY), "on")),
      );
    });
  }

  function write(changed) {
    const halfDays = JSON.parse(week.dataset.twelveHours ?? "null");
    const text = (day) => day.map((range) => range.map((end) => clock(end, halfDays)).join("-")).join(", ");
    fields.forEach((field, day) => {
      if (text(changed[day]) === text(ranges[day])) return;
      field.value = text(changed[day]);
      announce(field);
    });
    ranges = changed;
    draw();
  }

  // A drag from empty time adds, and one from filled time clears. But hours that nobody chose give
  // way to a day's first drag.
  function paint(track, day, press) {
    const cellAt = ({ clientX }) => {
      const { left, width } = track.getBoundingClientRect();
      const cell = Math.floor((((clientX - left) / width) * DAY) / CELL) * CELL;
      return day * DAY + Math.min(Math.max(cell, 0), DAY - CELL);
    };
    const [before, first] = [inWeek(ranges), cellAt(press)];
    track.setPointerCapture(press.pointerId);
    track.onpointerup = track.onpointermove = (event) => {
      const cells = [first, cellAt(event)];
      const [from, to] = [Math.min(...cells), Math.max(...cells) + CELL];
      const isFresh = "suggested" in week.dataset && !drawnOn.has(day);
      const kept = isFresh ? without(before, day * DAY, (day + 1) * DAY) : before;
      write(byDay((covers(kept, first) ? without : joined)(kept, from, to)));
    };
    track.onlostpointercapture = () => {
      track.onpointerup = track.onpointermove = null;
      drawnOn.add(day);
    };
  }

  rows.forEach((row, day) => {
    const track = row.querySelector(".track");
    fields[day].addEventListener("change", () => drawnOn.add(day));
    track.addEventListener("pointerdown", (press) => press.button || paint(track, day, press));
  });
  week.querySelector("[data-copy-monday]").addEventListener("click", () => {
    for (const field of fields) field.value = fields[0].value;
    fields.forEach(announce);
    fields.forEach((_field, day) => drawnOn.add(day));
  });
  week.addEventListener("input", () => (edits += 1));
  whileTyping(week, async () => {
    const mine = edits;
    const response = await post(new URL("../settings/hours", import.meta.url), fields[0].form);
    const read = response?.ok && (await response.json());
    if (read && mine === edits) ranges = read;
    draw();
  });
  draw();
}
