// The server wraps this file in a function, with STYLE and SERVER_OPTIONS defined.
const script = document.currentScript;
const base = new URL(".", script.src).href;
const pageOptions = window.askalikeOptions || {};
const options = { color: "#2753c4", ...SERVER_OPTIONS, ...pageOptions, ...script.dataset };
const strings = {
  title: "Help",
  subtitle: "An automatic assistant",
  greeting: "Hello! What can I help you with?",
  placeholder: "Type your question",
  open: "Open the chat",
  close: "Close the chat",
  send: "Send",
  restart: "Start over",
  person: "Talk to a person",
  helpful: "Helpful",
  unhelpful: "Not helpful",
  conversation: "Conversation",
  customer: "You:",
  bot: "Assistant:",
  typing: "The assistant is typing",
  offline: "The connection is lost. Your message is kept.",
  unavailable: "Sorry, I can't answer right now. Your message is kept.",
  slowDown: "That's a lot of messages. Please wait a moment.",
  tooLong: "Sorry, that message is too long. Could you shorten it?",
  retry: "Try again",
  ...SERVER_OPTIONS.strings,
  ...pageOptions.strings,
};
for (const name in strings) strings[name] = script.dataset[name] || strings[name];

const MAX_LENGTH = 2000;
const ICONS = {
  chat: "M5 4h14a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2h-8l-5 4v-4H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z",
  close: "M6 6l12 12M18 6L6 18",
  restart: "M4 4v5h5M4.6 9A8 8 0 1 1 4 13",
  send: "M5 12h14M13 6l6 6-6 6",
  thumb: "M3 10h4v11H3zM7 10l4-8c2 0 3 1 3 3l-1 4h6a2 2 0 0 1 2 2l-2 8a2 2 0 0 1-2 2H7",
};

// What survives a reload: the token, and the messages that the server has not yet confirmed.

const storageKey = `askalike ${base}`;
const identity = identityIn(options.context);
let state = { identity, outbox: [], open: script.dataset.open === "" };
try {
  const saved = JSON.parse(localStorage.getItem(storageKey));
  // After a log-out, the next person must not see this conversation.
  if (saved && saved.identity === identity) state = saved;
} catch {} // With storage blocked, the conversation lasts as long as the page.

function identityIn(token) {
  try {
    const { sub, context } = JSON.parse(atob(token.split(".")[1].replace(/-/g, "+").replace(/_/g, "/")));
    return JSON.stringify([sub, context]);
  } catch {
    return "";
  }
}

function remember() {
  try {
    localStorage.setItem(storageKey, JSON.stringify(state));
  } catch {}
}

// The page.

function make(tag, attributes = {}, ...children) {
  const drawn = tag === "svg" || tag === "path";
  const node = drawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

function iconButton(icon, label, attributes) {
  const picture = make("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, make("path", { d: ICONS[icon] }));
  return make("button", { type: "button", "aria-label": label, title: label, ...attributes }, picture);
}

const launcher = iconButton("chat", strings.open, { class: "launcher", "aria-haspopup": "dialog", onclick: () => toggle(true) });
const log = make("div", { class: "log", role: "log", tabindex: 0, "aria-label": strings.conversation });
const typing = make("div", { class: "message bot" },
  make("div", { class: "bubble typing", role: "img", "aria-label": strings.typing }, make("i"), make("i"), make("i")));
const problem = make("div", { class: "problem", role: "alert" });
const input = make("textarea", { rows: 1, dir: "auto", placeholder: strings.placeholder, "aria-label": strings.placeholder, enterkeyhint: "send" });
const form = make("form", {}, input, iconButton("send", strings.send, { class: "send", type: "submit" }));
const panel = make("div", { class: "panel", role: "dialog", "aria-label": strings.title },
  make("header", { role: "none" },
    make("div", {}, make("h2", {}, strings.title), make("p", {}, strings.subtitle)),
    iconButton("restart", strings.restart, { onclick: startOver }),
    iconButton("close", strings.close, { onclick: () => toggle(false) })),
  log, problem, form,
  make("button", { class: "person", type: "button", onclick: () => send(strings.person, "/askalike_handoff") }, strings.person));
const root = make("aside", { class: "root", "aria-label": strings.title }, launcher, panel);

function toggle(open, moveFocus = true) {
  state.open = launcher.hidden = open;
  panel.hidden = !open;
  remember();
  log.scrollTop = log.scrollHeight;
  if (moveFocus) (open ? input : launcher).focus();
}

function paint() {
  const canvas = make("canvas").getContext("2d");
  canvas.fillStyle = options.color; // turns any CSS colour into channels
  canvas.fillRect(0, 0, 1, 1);
  const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((channel) => (channel / 255) ** 2.2);
  root.style.setProperty("--brand", canvas.fillStyle);
  root.style.setProperty("--on-brand", 0.2126 * r + 0.7152 * g + 0.0722 * b > 0.179 ? "#000" : "#fff");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const apply = () => root.classList.toggle("dark", options.theme === "dark" || (options.theme !== "light" && system.matches));
  system.addEventListener("change", apply);
  apply();
  root.dir = options.dir || getComputedStyle(document.body).direction;
  if (options.lang) root.lang = options.lang;
}

function show(from, { text = "", html, buttons = [], feedback }) {
  const bubble = make("div", { class: "bubble", dir: "auto" }, text);
  // Only the server's Markdown renderer writes this, and it lets no HTML or script link through.
  if (html) bubble.innerHTML = html;
  for (const link of bubble.querySelectorAll("a")) Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  for (const image of bubble.querySelectorAll("img")) image.onload = () => reveal(message);
  const message = make("div", { class: `message ${from}` }, make("span", { class: "unseen" }, strings[from]), bubble);
  if (feedback) message.append(thumbs(feedback));
  if (buttons.length) {
    const choices = buttons.map(({ title, payload }) => make("button", { type: "button", dir: "auto", onclick: () => send(title, payload) }, title));
    message.append(make("div", { class: "choices" }, ...choices));
  }
  if (from === "customer") for (const stale of log.querySelectorAll(".choices")) stale.remove();
  log.append(message);
  reveal(message);
  return message;
}

function reveal(message) {
  log.scrollTop = message.offsetTop - 48; // a long answer is read from its top
}

function thumbs({ id, helpful: given }) {
  const pair = [true, false].map((helpful) =>
    iconButton("thumb", helpful ? strings.helpful : strings.unhelpful, {
      "aria-pressed": given === helpful,
      onclick: async ({ currentTarget }) => {
        const response = await call("feedback", { id, helpful }).catch(() => null);
        if (response?.ok) for (const button of pair) button.setAttribute("aria-pressed", button === currentTarget);
      },
    }));
  return make("div", { class: "thumbs" }, ...pair);
}

function greet() {
  const listed = options.suggestions || [];
  const suggestions = typeof listed === "string" ? listed.split("|") : listed;
  log.replaceChildren();
  show("bot", { text: strings.greeting, buttons: suggestions.map((title) => ({ title })) });
}

// The conversation.

let sending = true; // until the history is in
let restored = false;
let retryTimer;
let failures = 0;

function call(path, body) {
  return fetch(base + path, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...(state.token && { Authorization: `Bearer ${state.token}` }) },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(45000),
  });
}

function send(text, payload) {
  const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  state.outbox.push({ id, text, payload });
  remember();
  show("customer", { text });
  input.focus({ preventScroll: true });
  flush();
}

async function startConversation(mine) {
  let response = await call("conversations", { context: options.context });
  if (response.status === 401) response = await call("conversations", {}); // the context has expired
  if (!response.ok) throw response;
  mine.token = (await response.json()).token;
  remember();
}

// A message leaves the outbox only when the server confirms it. Its id makes a resend harmless.
async function flush() {
  if (sending) return;
  const mine = state;
  sending = true;
  clearTimeout(retryTimer);
  try {
    if (!restored) await restore(mine);
    while (mine === state && mine.outbox.length) {
      log.append(typing);
      reveal(typing);
      if (!mine.token) await startConversation(mine);
      const response = await call("messages", mine.outbox[0]);
      if (response.status === 401) delete mine.token;
      if (!response.ok && response.status !== 400 && response.status !== 413) throw response;
      const { replies = [] } = await response.json();
      mine.outbox.shift();
      remember();
      typing.remove();
      if (mine === state && replies.length) reveal(replies.map((reply) => show("bot", reply))[0]);
    }
    failures = 0;
    problem.replaceChildren();
  } catch ({ status }) {
    const why = status === 429 ? strings.slowDown : status ? strings.unavailable : strings.offline;
    if (status !== 401 && problem.firstChild?.data !== why && mine.outbox.length) {
      problem.replaceChildren(why, make("button", { type: "button", onclick: flush }, strings.retry));
    }
    retryTimer = setTimeout(flush, Math.min(500 * 2 ** failures++, 15000));
  }
  typing.remove();
  sending = false;
  if (mine !== state) flush();
}

async function restore(mine) {
  const response = mine.token && (await call("messages"));
  if (response?.status === 401) delete mine.token;
  else if (response && !response.ok) throw response;
  const { messages } = response?.ok ? await response.json() : { messages: [] };
  restored = true;
  if (mine !== state || !messages.length) return;
  mine.outbox = mine.outbox.filter(({ id }) => !messages.some((message) => message.id === id));
  remember();
  log.setAttribute("aria-live", "off"); // old messages are not news
  redraw(messages);
  setTimeout(() => log.removeAttribute("aria-live"), 500);
}

function redraw(messages) {
  greet();
  for (const message of messages) show(message.from, message);
  for (const { text } of state.outbox) show("customer", { text });
}

function startOver() {
  state = { identity, outbox: [], open: true };
  remember();
  problem.replaceChildren();
  greet();
  input.focus();
}

form.onsubmit = (event) => {
  event.preventDefault();
  const text = input.value.trim();
  if ([...text].length > MAX_LENGTH) problem.replaceChildren(strings.tooLong);
  else if (text) {
    input.value = "";
    send(text);
  }
};
input.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
};
panel.onkeydown = (event) => {
  event.stopPropagation(); // the host page's shortcuts must not fire while the customer types
  if (event.key === "Escape") toggle(false);
};
addEventListener("online", flush);

function start() {
  const host = make("askalike-chat");
  const shadow = host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet(); // unlike a style element, this passes a strict CSP
  sheet.replaceSync(STYLE);
  shadow.adoptedStyleSheets = [sheet];
  shadow.append(root);
  document.body.append(host);
  paint();
  redraw([]);
  toggle(state.open, false);
  sending = false;
  flush();
}

if (document.body) start();
else addEventListener("DOMContentLoaded", start);
