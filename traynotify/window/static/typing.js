// Carries what is being typed from old markup into new.

import * as fields from "./fields.js";

const FIELDS = "input:not([type=hidden]), select, textarea";
const unsent = new Map(); // for each form's key, the names of the fields that the user has touched

// Attributes, since a field named "id" or "action" hides the form's property.
const nameOf = (form) => form.getAttribute("id") ?? form.getAttribute("action");

export function keyOf(form) {
  const alike = [...document.forms].filter((each) => nameOf(each) === nameOf(form));
  return `${nameOf(form)} ${alike.indexOf(form)}`;
}

const formAt = (key) => [...document.forms].find((form) => keyOf(form) === key);

function touch(key, names) {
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

// A field keeps its "was:" too, or a conflict would pass unseen. The form just sent gets new ones.
function snapshot(key, withBases = true) {
  const names = [...(unsent.get(key) ?? [])].flatMap((name) => (withBases ? [name, `was:${name}`] : [name]));
  return names.map((name) => [name, fields.partsOf(formAt(key), name)]);
}

// No script can read half a time or set a file, so such inputs are carried over themselves.
function uncopyable(form) {
  const files = [...form.elements].filter((each) => each.files?.length && unsent.get(keyOf(form))?.has(each.name));
  const place = (input) => [keyOf(form), input, fields.inputsOf(form, input.name).indexOf(input)];
  return [...fields.unfinished(form), ...files].map(place);
}

export function keepingTyped(replace, sentKey) {
  const kept = [...unsent.keys()].map((key) => [key, formAt(key), formAt(key) && snapshot(key, key !== sentKey)]);
  const carried = [...document.forms].flatMap(uncopyable);
  replace();
  for (const [key, old, entries] of kept) {
    const form = formAt(key);
    if (!form || !old) unsent.delete(key);
    else if (form !== old) for (const [name, parts] of entries) fields.fill(form, name, parts);
    if (form?.matches("[data-guarded]")) form.setAttribute("data-unsaved", "");
  }
  for (const [key, input, index] of carried) {
    const fresh = formAt(key) && fields.inputsOf(formAt(key), input.name)[index];
    if (!fresh || fresh === input) continue;
    for (const name of ["aria-invalid", "aria-describedby"]) {
      if (fresh.hasAttribute(name)) input.setAttribute(name, fresh.getAttribute(name));
    }
    fresh.replaceWith(input);
  }
}

// A step of the set-up can be left and come back to, so the tab keeps what is entered until it is saved.
export function recall(form) {
  for (const [name, parts] of JSON.parse(sessionStorage.getItem(keyOf(form)) ?? "[]")) {
    (name.startsWith("was:") ? fields.fill : fields.enter)(form, name, parts);
  }
  remember(form);
}

function remember(form) {
  if (form.matches("[data-kept]")) sessionStorage.setItem(keyOf(form), JSON.stringify(snapshot(keyOf(form))));
}

export function keep(key, names) {
  touch(key, names);
  if (formAt(key)) remember(formAt(key));
}

export const forget = (key) => sessionStorage.removeItem(key);

document.addEventListener("input", ({ target }) => {
  const form = target.form ?? target.closest("form");
  if (!form) return;
  touch(keyOf(form), [fields.nameOf(target)]);
  remember(form);
  if (form.matches("[data-guarded]")) form.setAttribute("data-unsaved", "");
});
