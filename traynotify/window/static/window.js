// Sends forms without leaving the page, keeps live parts fresh, and tells the server we are here.

import { growWithItsText, unfinished } from "./fields.js";
import * as typing from "./typing.js";
import { wireWeek } from "./week.js";

const REFRESH_MS = 5000;
const BUSY_MS = 1000;
const SLOW_MS = 400;
const TYPING_MS = 200;
const NOTICE_MS = 7000;
const LETTER_MS = 100;
const DOUBLE_PRESS_MS = 500;
const LARGEST_UPLOAD = 1000 * 1000;
const LARGEST_FILE = 64 * 1024 * 1024;

const byId = (id) => document.getElementById(id);
const drawn = new WeakMap(); // each live part's markup, as the server last sent it
let address = location.pathname + location.search;
let submissions = 0;
let unanswered = 0;
let queue = Promise.resolve(); // forms go one at a time, and none is dropped
let lastPress = {};
let version = null; // the server's name for what the page shows, if all of it is fresh

async function fetchWhole(url, options) {
  const response = await fetch(url, options);
  await response.clone().arrayBuffer(); // fails if the server goes in the middle of its reply
  return response;
}

// Null if the server has gone, or no longer knows us.
async function ask(url, options) {
  const response = await fetchWhole(url, options).catch(() => null);
  const isExpired = !response || response.status === 403;
  if (!isExpired) byId("expired").close();
  else if (!byId("expired").open) byId("expired").showModal();
  return isExpired ? null : response;
}

function bodyOf(form, button) {
  const data = new FormData(form, button);
  for (const input of unfinished(form)) data.append("unfinished", input.name);
  return form.enctype === "multipart/form-data" ? data : new URLSearchParams(data);
}

const post = (url, form) => ask(url, { method: "POST", body: bodyOf(form) });

const parse = async (response) =>
  new DOMParser().parseFromString(await response.text(), "text/html");

function whileTyping(element, action) {
  let timer;
  element.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(action, TYPING_MS);
  });
}

// Replaces markup, and keeps the user's place in it and what they have typed.
function keepingPlace(part, replace, { focusId = document.activeElement.id, key } = {}) {
  const unfolded = [...part.querySelectorAll("details[open]")].map((each) => each.id);
  const scrolled = [...part.querySelectorAll(".scroll")].map((each) => each.scrollTop);
  const { id, selectionStart, selectionEnd } = document.activeElement;
  typing.keepingTyped(replace, key);
  for (const id of unfolded) byId(id)?.setAttribute("open", "");
  part.querySelectorAll(".scroll").forEach((each, index) => (each.scrollTop = scrolled[index]));
  byId(focusId)?.focus({ preventScroll: true });
  if (selectionStart != null) byId(id)?.setSelectionRange?.(selectionStart, selectionEnd);
}

function wirePreview(form) {
  let latest = 0;
  whileTyping(form, async () => {
    const mine = ++latest;
    const response = await post(form.dataset.preview, form);
    const markup = response?.ok && (await response.text());
    if (markup && mine === latest && form.isConnected) byId("preview").innerHTML = markup;
  });
}

const liveParts = (page) => [...page.querySelectorAll("[data-live]")];

function wirePage() {
  document.querySelectorAll("textarea").forEach(growWithItsText);
  for (const form of document.querySelectorAll("[data-preview]")) wirePreview(form);
  for (const week of document.querySelectorAll(".week")) wireWeek(week);
  for (const form of document.querySelectorAll("[data-kept]")) typing.recall(form);
}

function drawAttention() {
  for (const notice of document.querySelectorAll(".notice.good")) {
    setTimeout(() => notice.remove(), Math.max(NOTICE_MS, LETTER_MS * notice.textContent.length));
  }
  const wrong = document.querySelector("[aria-invalid]") ?? document.querySelector(".error");
  wrong?.focus({ preventScroll: true });
  wrong?.scrollIntoView({ block: "center" });
}

function redraw(page, sent) {
  version = null;
  document.title = page.title;
  document.documentElement.lang = page.documentElement.lang;
  for (const part of liveParts(page)) drawn.set(part, part.innerHTML);
  const fresh = page.getElementById("shell").children;
  keepingPlace(byId("shell"), () => byId("shell").replaceChildren(...fresh), sent);
  wirePage();
}

function show(page, response, sent) {
  const hasMoved = response.redirected && response.url !== location.href.split("#")[0];
  if (hasMoved) {
    if (new URL(response.url).pathname !== location.pathname) typing.releaseAll();
    history.pushState(null, "", response.url);
    address = location.pathname + location.search;
  }
  byId("notices").replaceChildren(...page.getElementById("notices").children);
  redraw(page, sent);
  if (hasMoved) {
    scrollTo(0, 0);
    document.querySelector("[data-arrival]")?.scrollIntoView({ block: "center" });
    document.activeElement.blur();
  }
  if (document.activeElement === document.body) byId("main").focus({ preventScroll: true });
  drawAttention();
}

// The reply may have turned the button into its opposite before the second press.
function isSecondPress({ key, url }, button) {
  const press = { on: `${key} ${url} ${button?.id || button?.value}`, at: performance.now() };
  const isSecond = press.on === lastPress.on && press.at - lastPress.at < DOUBLE_PRESS_MS;
  lastPress = press;
  return isSecond;
}

function isAgreed(button) {
  const dialog = byId("question");
  dialog.querySelector("h2").textContent = button.dataset.ask;
  const label = button.textContent.trim() || button.getAttribute("aria-label");
  byId("agree").textContent = label.replace(/…$/, "");
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(false);
    dialog.onclick = ({ target }) => {
      if (!target.matches("button")) return;
      resolve(target.id === "agree");
      dialog.close();
    };
  });
}

async function submit(event) {
  event.preventDefault();
  const { target: form, submitter: button } = event;
  const sent = {
    form,
    key: typing.keyOf(form),
    url: button?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.href,
    body: bodyOf(form, button),
    focusId: button?.dataset.then,
  };
  if (button?.dataset.ask ? !(await isAgreed(button)) : isSecondPress(sent, button)) return;
  submissions += 1;
  unanswered += 1;
  const touched = typing.release(sent.key);
  const answered = () => (unanswered -= 1);
  queue = queue.then(() => send(sent, touched)).catch(reportError).then(answered);
}

// The server takes only small requests, and JSON packs well. False if a file is still too large.
async function pack({ body, form }) {
  for (const [name, file] of [...body].filter(([, value]) => value instanceof File && value.name)) {
    if (file.size > LARGEST_FILE) return false;
    const packed = await new Response(file.stream().pipeThrough(new CompressionStream("gzip"))).blob();
    if (packed.size > LARGEST_UPLOAD && !("takesLargeFiles" in form.dataset)) return false;
    body.set(name, new File([packed], file.name, { type: "application/gzip" }));
  }
  return true;
}

async function send(sent, touched) {
  if (!(await pack(sent))) return byId("notices").replaceChildren(tooLarge(sent.form));
  const stopWaiting = tellIfSlow(sent.form);
  const response = await ask(sent.url, { method: "POST", body: sent.body }).finally(stopWaiting);
  const page = response && (await parse(response));
  const isPage = Boolean(page?.getElementById("shell"));
  // A refused form comes back as it was typed, and with what has changed elsewhere. Only a field
  // that the server does not draw again, such as a secret address, is carried over.
  const refused = response?.redirected ? [] : touched;
  if (response) typing.forget(sent.key);
  typing.keep(sent.key, refused.filter((name) => !sent.body.has(`was:${name}`)));
  if (isPage) show(page, response, sent);
  else if (page) byId("notices").replaceChildren(tooLarge(sent.form));
  typing.keep(sent.key, refused);
}

function noticeOf(text, tone = "") {
  const notice = document.createElement("p");
  notice.className = `notice ${tone}`;
  notice.textContent = text;
  return notice;
}

// The server turns a huge body away before any page can answer.
const tooLarge = (form) => noticeOf(form.dataset.tooLarge ?? byId("shell").dataset.tooLarge, "bad");

// A form with data-waiting says that meanwhile. The result takes it away again.
function tellIfSlow(form) {
  const notice = noticeOf(form.dataset.waiting);
  const timer = form.dataset.waiting && setTimeout(() => byId("notices").replaceChildren(notice), SLOW_MS);
  return () => {
    clearTimeout(timer);
    notice.remove();
  };
}

const isInUse = (part) => part.querySelector(":popover-open, dialog[open]") || typing.isTypingIn(part);

async function refresh() {
  if (document.hidden || !document.querySelector("[data-refreshes]")) return ask(new URL("../alive", import.meta.url));
  const before = submissions;
  const token = document.querySelector("[name=once]")?.value ?? "none";
  const known = version && { "If-None-Match": version };
  const response = await ask(address, { headers: { "X-Refresh": token, ...known } });
  if (response?.status !== 200) return;
  const page = await parse(response);
  if (unanswered || before !== submissions) return;
  const ids = (each) => liveParts(each).map((part) => part.id).join();
  if (ids(page) !== ids(document)) return isInUse(byId("shell")) || redraw(page);
  version = response.headers.get("ETag");
  for (const part of liveParts(document)) {
    const markup = page.getElementById(part.id).innerHTML;
    if (markup === drawn.get(part)) continue;
    if (isInUse(part)) version = null;
    else {
      drawn.set(part, markup);
      keepingPlace(part, () => (part.innerHTML = markup));
    }
  }
}

// By the second click of a double click, something else may stand under the pointer.
let wasOnButton = false;
function dropSecondClick(event) {
  if (event.detail <= 1) wasOnButton = Boolean(event.target.closest("button"));
  else if (wasOnButton) {
    event.preventDefault();
    event.stopPropagation();
  }
}

addEventListener("popstate", () => {
  if (address !== location.pathname + location.search) location.reload();
});
addEventListener("beforeunload", (event) => {
  if (document.querySelector("[data-unsaved]") && !byId("expired").open) event.preventDefault();
});
document.addEventListener("submit", submit);
document.addEventListener("input", () => (lastPress = {}));
document.addEventListener("click", dropSecondClick, { capture: true });
document.addEventListener("click", ({ target }) => {
  target.closest("[data-dismiss]")?.parentElement.remove();
  if (target.closest("[data-discards]")) target.closest("form").removeAttribute("data-unsaved");
  if (target.dataset.link) location.assign(target.dataset.link); // its table has a real link
});
document.addEventListener("visibilitychange", refresh);
setInterval(refresh, REFRESH_MS);
setInterval(() => document.querySelector("[data-busy]") && refresh(), BUSY_MS);
for (const part of liveParts(document)) drawn.set(part, part.innerHTML);
const unfoldTarget = () => byId(location.hash.slice(1))?.closest("details")?.setAttribute("open", "");
addEventListener("hashchange", unfoldTarget);
unfoldTarget();
wirePage();
drawAttention();
