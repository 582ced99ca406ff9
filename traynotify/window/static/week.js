// The weekly grid. Each day's text field is the truth; dragging on its track only rewrites it.

const DAY = 24 * 60;
const CELL = 30;

function clock(minutes, twelveHours) {
  const hour = minutes === DAY ? 24 : Math.floor(minutes / 60) % 24;
  const minute = String(minutes % 60).padStart(2, "0");
  if (!twelveHours) return `${String(hour).padStart(2, "0")}:${minute}`;
  return `${hour % 12 || 12}${minutes % 60 ? `:${minute}` : ""}${hour % 24 < 12 ? "am" : "pm"}`;
}

function without(ranges, from, to) {
  return ranges
    .flatMap(([start, end]) => [[start, Math.min(end, from)], [Math.max(start, to), end]])
    .filter(([start, end]) => start < end && start < DAY);
}

function joined(ranges, from, to) {
  const touching = ranges.filter(([start, end]) => start <= to && end >= from);
  const ends = [from, to, ...touching.flat()];
  const start = Math.min(...ends);
  const end = Math.max(...ends);
  const others = ranges.filter((range) => !touching.includes(range));
  // A range is written as two times on the clock, so one that runs overnight stays under a day.
  const whole = [start, end - start < DAY ? end : DAY];
  return [...others, whole].sort((a, b) => a[0] - b[0]);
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

  function paint(track, day, press) {
    const cellAt = ({ clientX }) => {
      const { left, width } = track.getBoundingClientRect();
      const cell = Math.floor((((clientX - left) / width) * DAY) / CELL) * CELL;
      return Math.min(Math.max(cell, 0), DAY - CELL);
    };
    const [before, first] = [ranges[day], cellAt(press)];
    const erases = before.some(([start, end]) => start <= first && first < end);
    track.setPointerCapture(press.pointerId);
    track.onpointerup = track.onpointermove = (event) => {
      const cells = [first, cellAt(event)];
      const change = erases ? without : joined;
      ranges[day] = change(before, Math.min(...cells), Math.max(...cells) + CELL);
      const write = (minutes) => clock(minutes, "twelveHours" in week.dataset);
      fields[day].value = ranges[day].map((range) => range.map(write).join("-")).join(", ");
      announce(fields[day]);
      draw();
    };
    track.onlostpointercapture = () => (track.onpointerup = track.onpointermove = null);
  }

  rows.forEach((row, day) => {
    const track = row.querySelector(".track");
    track.addEventListener("pointerdown", (press) => press.button || paint(track, day, press));
  });
  week.querySelector("[data-copy-monday]").addEventListener("click", () => {
    for (const field of fields) field.value = fields[0].value;
    fields.forEach(announce);
  });
  week.addEventListener("input", () => (edits += 1));
  whileTyping(week, async () => {
    const mine = edits;
    const response = await post("/settings/hours", fields[0].form);
    const read = response?.ok && (await response.json());
    if (read && mine === edits) ranges = read;
    draw();
  });
  draw();
}
