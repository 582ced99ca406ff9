// A field is all the inputs that share a name, and its parts are what they hold.

const MOST_LINES = 20;

export const inputsOf = (form, name) => [...form.elements].filter((each) => each.name === name);
export const partsOf = (form, name) => new FormData(form).getAll(name);
export const nameOf = (element) => element.dataset.rows ?? element.name;

const rowsOf = (form, name) => form.querySelector(`[data-rows="${CSS.escape(name)}"]`);

function addRow(rows) {
  const template = rows.querySelector("template");
  template.before(template.content.cloneNode(true));
  return template.previousElementSibling;
}

export function fill(form, name, parts) {
  const rows = rowsOf(form, name);
  while (rows && inputsOf(form, name).length > parts.length) rows.querySelector(".row").remove();
  while (rows && inputsOf(form, name).length < parts.length) addRow(rows);
  inputsOf(form, name).forEach((input, index) => {
    if (["checkbox", "radio"].includes(input.type)) input.checked = parts.includes(input.value);
    else if (input.type !== "file") input.value = parts[index] ?? "";
  });
}

const announce = (element) => element?.dispatchEvent(new Event("input", { bubbles: true }));

// As if the user had entered it.
export function enter(form, name, parts) {
  fill(form, name, parts);
  announce(rowsOf(form, name) ?? inputsOf(form, name)[0]);
}

// Half a time or date has no value, and must not pass for an empty one.
export const unfinished = (form) => [...form.elements].filter((each) => each.validity.badInput);

document.addEventListener("click", ({ target }) => {
  const rows = target.closest("[data-rows]");
  if (target.closest("[data-add]")) addRow(rows).querySelector("input").focus();
  if (!target.closest("[data-remove]")) return;
  target.closest(".row").remove();
  rows.querySelector("[data-add]").focus();
  announce(rows);
});

// An answer that brings others with it leaves alone what is filled in already.
document.addEventListener("change", ({ target }) => {
  const brought = JSON.parse(target.dataset.fills ?? "{}")[target.value] ?? {};
  for (const [name, parts] of Object.entries(brought)) {
    if (!partsOf(target.form, name)[0]) enter(target.form, name, parts);
  }
});

// Not every browser has `field-sizing`.
export function growWithItsText(area) {
  const least = area.rows;
  const fit = () => {
    area.rows = least;
    while (area.scrollHeight > area.clientHeight + 1 && area.rows < MOST_LINES) area.rows += 1;
  };
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(area);
  area.addEventListener("input", fit);
}

// A line of text is a textarea, so that it wraps where an input would cut it off.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || event.keyCode === 229) return;
  if (!event.target.matches("textarea.line")) return;
  event.preventDefault();
  event.target.form.requestSubmit();
});
