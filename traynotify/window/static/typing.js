// Carries what is being typed from old markup into new.

const FIELDS = "input:not([type=hidden]), select, textarea";
const unsent = new Map(); // for each form's key, the names of the fields that the user has touched

// Attributes, since a field named "id" or "action" hides the form's property.
const nameOf = (form) => form.getAttribute("id") ?? form.getAttribute("action");

export function keyOf(form) {
  const alike = [...document.forms].filter((each) => nameOf(each) === nameOf(form));
  return `${nameOf(form)} ${alike.indexOf(form)}`;
}

const formAt = (key) => [...document.forms].find((form) => keyOf(form) === key);
const fieldsNamed = (form, name) => [...form.elements].filter((each) => each.name === name);
const isTicked = (field) => ["checkbox", "radio"].includes(field.type);

export function touch(key, names) {
  if (names.length) unsent.set(key, new Set([...(unsent.get(key) ?? []), ...names]));
}

// The names that were touched, which from now on are not.
export function release(key) {
  const names = [...(unsent.get(key) ?? [])];
  unsent.delete(key);
  return names;
}

export const releaseAll = () => unsent.clear();

// Replacing such a field would end a composition, or close a list.
export function isTypingIn(part) {
  const field = document.activeElement;
  if (!part.contains(field) || !field.matches(FIELDS) || !field.form) return false;
  return field.matches("select") || Boolean(unsent.get(keyOf(field.form))?.has(field.name));
}

function copy(old, form, name) {
  fieldsNamed(form, name).forEach((field, index) => {
    const source = old[index];
    if (!source || source === field) return;
    if (isTicked(field)) field.checked = old.some((each) => each.checked && each.value === field.value);
    else if (field.type === "file") field.files = source.files;
    else field.value = source.value;
  });
}

// A field keeps its "was:" too, or a conflict would pass unseen. The form just sent gets new ones.
export function keepingTyped(replace, sentKey) {
  const kept = [...unsent].flatMap(([key, touched]) => {
    const form = formAt(key);
    const bases = key === sentKey ? [] : [...touched].map((name) => `was:${name}`);
    return form ? [...touched, ...bases].map((name) => [key, name, fieldsNamed(form, name)]) : [];
  });
  replace();
  for (const [key, name, old] of kept) {
    const form = formAt(key);
    if (!form) unsent.delete(key);
    else copy(old, form, name);
    if (form?.matches("[data-guarded]")) form.setAttribute("data-unsaved", "");
  }
}

document.addEventListener("input", ({ target }) => {
  if (!target.form) return;
  touch(keyOf(target.form), [target.name]);
  if (target.form.matches("[data-guarded]")) target.form.setAttribute("data-unsaved", "");
});
