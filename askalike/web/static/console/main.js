import { Locked } from "./api.js";
import { assist, tryIt } from "./asking.js";
import { handoffs, inbox } from "./inbox.js";
import { history as changes, teach } from "./teach.js";
import { trends } from "./trends.js";
import { button, controls, field, fill, form, h, soft, submit, tell } from "./ui.js";

const PAGES = {
  inbox: ["Inbox", inbox], handoffs: ["Handoffs", handoffs], teach: ["Teach", teach], history: ["History", changes],
  try: ["Try it", tryIt], assist: ["Agent assist", assist], trends: ["Trends", trends],
};
const main = document.querySelector("main");
let newest = 0;

function signIn() {
  const enter = ({ token }) => ((sessionStorage.token = token.trim()), show());
  return h("section", null, soft(sessionStorage.token ? "That token is wrong." : "askalike serve prints it when it starts."),
    form(enter, field("Token", "input", { name: "token", type: "password", required: true }), controls(submit("Sign in"))));
}

async function show() {
  if (location.hash.startsWith("#token=")) {
    sessionStorage.token = location.hash.slice(7);
    history.replaceState(null, "", "#inbox");
  }
  const turn = ++newest, [asked, detail = ""] = location.hash.slice(1).split("/");
  const name = Object.hasOwn(PAGES, asked) ? asked : "inbox";
  let [title, page] = PAGES[name], content;
  try {
    if (!sessionStorage.token) throw new Locked();
    content = await page(decodeURIComponent(detail));
  } catch (error) {
    if (error instanceof Locked) [title, content] = ["Sign in", signIn()];
    else content = h("section", null, h("p", { className: "problem", role: "alert" }, error.message), button("Try again", show));
  }
  if (turn !== newest) return;
  document.title = `${title} · askalike`;
  const link = ([key, [text]]) => h("a", { href: `#${key}`, onclick: () => (tell(), key === name && show()), ...(key === name && { "aria-current": "page" }) }, text);
  fill(document.querySelector("nav"), Object.entries(PAGES).map(link));
  fill(main, h("h1", null, title), content);
  (main.querySelector(".group, [name=text], [name=token]") ?? main).focus({ preventScroll: true });
}

addEventListener("hashchange", show);
show();
